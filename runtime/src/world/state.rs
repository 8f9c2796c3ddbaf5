//! A playthrough at one moment, and how it is taken up again in content that may have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cartouche_formats::Id;
use cartouche_formats::map::Cell;
use cartouche_formats::renames::{Named, Rename};
use serde::{Deserialize, Serialize};

use super::changes::Changes;
use super::fight::SavedFight;
use super::{Actor, Build, Game, Party, Said, Skirmish, Talk};
use crate::noise::Dice;
use crate::save::Save;
use crate::story::{Line, Resumed, Runner, Snapshot, renaming};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    pub story: Snapshot,
    pub(super) world: World,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) talk: Option<Talk>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fight: Option<SavedFight>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) backlog: Vec<Arc<Said>>,
}

/// All that is not the story's, or a battle's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct World {
    pub seed: u64,
    pub party: Option<Party>,
    /// By map.
    pub changes: BTreeMap<String, Arc<Changes>>,
    /// The title of the last ending entered, which closes the game once its talk is over.
    pub ending: Option<String>,
    /// The map and entrance that the party goes on to once its talk is over.
    pub departure: Option<(String, Option<Id>)>,
    /// The encounter that fights once its talk is over.
    pub challenger: Option<Id>,
    /// The story, where a `<<battle>>` left it.
    pub paused: Option<Snapshot>,
    /// The playthrough that waits while an unlocked battle is fought again.
    pub suspended: Option<Arc<State>>,
    pub companions: Vec<String>,
    pub unlocked: BTreeSet<String>,
    /// By unit, the unlocked ability that it has been given.
    pub abilities: BTreeMap<String, String>,
    pub experience: u32,
    pub fought: u32,
    /// The party's steps before any encounter attacks again.
    pub truce: u8,
    pub dice: Dice,
    /// On the party's map: where those who go about are, a skirmish or what is left of one, and the seed that built the level.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub actors: BTreeMap<Id, Actor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skirmish: Option<Skirmish>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level_seed: Option<u32>,
    /// By unit, the blows that the party's have given and taken in skirmishes.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub practice: BTreeMap<String, [u16; 2]>,
    /// What `<<music>>`, `<<pan>>` and `<<fade>>` have asked for.
    pub music: Option<String>,
    pub focus: Option<Cell>,
    pub is_dark: bool,
    pub is_revealed: bool,
    /// The last one passed, and the last choice made.
    pub checkpoint: Option<usize>,
    pub last_choice: String,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self { seed, dice: Dice::new(Cell::default(), seed as u32, 1), ..Self::default() }
    }

    fn follow(&mut self, rename: &Rename) {
        let party = self.party.iter_mut().map(|party| &mut party.map);
        party.chain(self.departure.iter_mut().map(|(map, _)| map)).for_each(|map| rename.follow(Named::Map, map));
        self.ending.iter_mut().for_each(|title| rename.follow(Named::Node, title));
        self.companions.iter_mut().for_each(|name| rename.follow(Named::Character, name));
        self.changes.values_mut().for_each(|changes| Arc::make_mut(changes).follow(rename));
        if rename.kind == Named::Map
            && let Some(changes) = self.changes.remove(&rename.old)
        {
            self.changes.insert(rename.new.clone(), changes);
        }
    }
}

impl State {
    /// The map and the cell of the party.
    pub fn place(&self) -> Option<(&str, Cell)> {
        self.world.party.as_ref().map(|party| (party.map.as_str(), party.cell))
    }

    /// The line on show.
    pub fn line(&self) -> Option<&Line> {
        self.talk.as_ref()?.line.as_ref()
    }

    pub fn is_in_battle(&self) -> bool {
        self.fight.is_some() || self.world.skirmish.as_ref().is_some_and(|own| own.outcome.is_none())
    }

    fn follow(&mut self, rename: &Rename) {
        self.world.follow(rename);
        self.fight.iter_mut().for_each(|fight| fight.follow(rename));
        self.talk.iter_mut().for_each(|talk| talk.follow(rename));
    }

    /// The same world, with the story where `runner` has taken it.
    pub(crate) fn with_story(mut self, runner: &Runner) -> Self {
        renaming::unseen(runner.program().renames(), &self.story.renames).iter().for_each(|rename| self.follow(rename));
        Self { story: runner.snapshot(), talk: None, ..self }
    }
}

impl Game {
    pub fn state(&self) -> State {
        let mut world = self.world.clone();
        // A step that is under way is taken again from its start.
        world.party.iter_mut().for_each(|party| party.position = Default::default());
        State {
            story: self.runner.snapshot(),
            world,
            talk: self.talk.as_ref().map(Talk::saved),
            fight: self.fight.as_ref().map(|fight| fight.saved()),
            backlog: self.backlog.iter().cloned().collect(),
        }
    }

    /// It shares most of what it holds, so it can be taken after every move and written elsewhere.
    pub fn save(&self) -> Save {
        Save::of(&self.build.project, self.state(), self.profile.clone())
    }

    /// Where the saved place is gone, [`Self::take_notices`] says so.
    pub fn load(build: Build, save: &Save) -> Self {
        let mut game = Self::blank(build, 0);
        game.profile = save.profile.clone();
        let renames = renaming::unseen(game.build.program.renames(), &save.state.story.renames);
        renames.iter().for_each(|rename| game.profile.follow(rename));
        game.restore(&save.state);
        game.first = game.save();
        game
    }

    pub(super) fn restore(&mut self, state: &State) {
        let mut state = state.clone();
        renaming::unseen(self.build.program.renames(), &state.story.renames).iter().for_each(|own| state.follow(own));
        let resumed = self.runner.return_to(&state.story);
        (self.world, self.talk, self.backlog) = (state.world, state.talk, state.backlog.into());
        (self.fight, self.failure, self.lags, self.happenings) = Default::default();
        self.refit_land();
        if let Some((party, map)) = self.world.party.as_mut().zip(self.land.as_ref()) {
            party.position = map.grid().centre(party.cell);
        }
        state.fight.into_iter().for_each(|fight| self.resume_fight(fight));
        self.resume_talk(resumed);
    }

    /// Carries on with edited content, keeping the party's place, the story's and the battle's.
    pub fn reload(&mut self, build: Build) {
        let old = std::mem::replace(&mut self.build, build);
        if let Some(language) = self.phrasebook.language() {
            self.phrasebook = crate::language::Phrasebook::new(&self.build, language).into();
        }
        self.runner.configure(&self.build.project);
        let has_new_rules = !Arc::ptr_eq(&old.art, &self.build.art);
        let maps = |build: &Build| Vec::from_iter(build.project.maps().map(|(_, map)| Arc::as_ptr(map)));
        let renames = renaming::between(old.program.renames(), self.build.program.renames());
        let is_repainted = has_new_rules || !renames.is_empty() || maps(&old) != maps(&self.build);
        let mut fight = self.fight.take_if(|_| is_repainted).map(|fight| fight.saved());
        for rename in &renames {
            self.world.follow(rename);
            self.profile.follow(rename);
            self.talk.iter_mut().for_each(|talk| talk.follow(rename));
            fight.iter_mut().for_each(|fight| fight.follow(rename));
        }
        let resumed =
            (!Arc::ptr_eq(&old.program, &self.build.program)).then(|| self.runner.reload(self.build.program.clone()));
        if is_repainted {
            self.refit_land();
        }
        fight.into_iter().for_each(|fight| self.resume_fight(fight));
        resumed.into_iter().for_each(|resumed| self.resume_talk(resumed));
    }

    fn resume_talk(&mut self, resumed: Resumed) {
        if let Resumed::Moved(text) = resumed {
            self.complain(text);
        }
        if self.talk.is_some() || self.runner.is_running() {
            self.show_again();
        }
    }
}
