//! One playthrough: a party on a map, and the story that it walks into.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cartouche_formats::map::{Cell, Map};
use cartouche_formats::{Id, Value};
use glam::Vec2;

use super::state::World;
use super::{
    Build, ENCOUNTER_KIND, Fight, FightError, Matchup, Move, Notice, NoticeKind, Party, Profile, Said, State, Talk,
};
use crate::knowledge::Knowledge;
use crate::language::{PSEUDO, Phrasebook};
use crate::save::Save;
use crate::story::{Origin, RunError, Runner};

/// Where a playthrough begins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Start {
    /// The project's own start.
    Beginning,
    Node(String),
    /// A line, or the group of an option.
    Line(Origin),
    /// Where a map marks its start, with no talk.
    Map(String),
    /// A fight at a cell of an adventure map.
    Fight {
        map: String,
        cell: Cell,
    },
    /// A cell, or the nearest free one.
    Cell {
        map: String,
        cell: Cell,
    },
}

pub struct Game {
    pub(super) build: Build,
    pub(super) phrasebook: Arc<Phrasebook>,
    pub(crate) runner: Runner,
    pub(crate) world: World,
    /// The party's map, with all that play has changed on it.
    pub(super) land: Option<Arc<Map>>,
    pub(super) talk: Option<Talk>,
    pub(crate) fight: Option<Fight>,
    /// Why the last battle could not begin.
    pub(super) failure: Option<FightError>,
    pub(super) backlog: VecDeque<Arc<Said>>,
    pub(super) profile: Profile,
    /// The states to step back to.
    pub(super) past: VecDeque<State>,
    /// Where this sitting began, and every input since.
    pub(super) first: Save,
    pub(super) moves: Vec<Move>,
    pub(super) sitting: Id,
    /// What the screen has yet to show or play.
    pub(super) notices: Vec<Notice>,
    pub(super) sounds: Vec<String>,
    pub(super) camera_move: Option<String>,
    /// How far behind its cell each entity that has moved still is.
    pub(super) lags: BTreeMap<Id, Vec2>,
    pub(super) happenings: Vec<(usize, super::Happening)>,
    pub(super) part_of_step: f32,
    /// What follows from the state, and is kept so as not to be worked out again: the skirmish's cells, and the level of this visit.
    pub(super) arena: Option<super::skirmish::Arena>,
    pub(super) built: Option<(String, Arc<Map>)>,
    /// Nobody watches or saves it, so it keeps no backlog, profile or recording.
    pub(crate) is_unseen: bool,
    /// What last broke a talk off.
    pub(crate) stopped_by: Option<RunError>,
}

impl Game {
    pub fn new(build: Build, start: &Start, seed: u64) -> Self {
        Self::knowing(build, start, seed, &BTreeMap::new())
    }

    /// As [`Self::new`], with some variables set first. The player is told of any that cannot be.
    #[doc(hidden)]
    pub fn knowing(build: Build, start: &Start, seed: u64, variables: &BTreeMap<String, Value>) -> Self {
        let mut game = Self::blank(build, seed);
        for (name, value) in variables {
            game.runner.set(name, value.clone()).unwrap_or_else(|error| game.complain(error));
        }
        game.begin(start);
        game.take_stock();
        game.first = game.save();
        game
    }

    /// What the screen shows its text through.
    pub fn phrasebook(&self) -> &Arc<Phrasebook> {
        &self.phrasebook
    }

    /// With none, or one that the project has no table for, the game is in the story's own.
    pub fn set_language(&mut self, language: Option<&str>) {
        let is_known = |code: &&str| *code == PSEUDO || self.build.project.translation(code).is_some();
        if language.filter(is_known).map(str::to_lowercase) != self.phrasebook.language().map(str::to_lowercase) {
            self.phrasebook = Phrasebook::new(&self.build, language.unwrap_or_default()).into();
        }
    }

    pub(crate) fn blank(build: Build, seed: u64) -> Self {
        let mut runner = Runner::new(build.program.clone(), seed);
        runner.configure(&build.project);
        Self {
            phrasebook: Arc::default(),
            first: Save::of(&build.project, State::default(), Profile::default()),
            build,
            runner,
            world: World::new(seed),
            land: None,
            talk: None,
            fight: None,
            failure: None,
            backlog: VecDeque::new(),
            profile: Profile::default(),
            past: VecDeque::new(),
            moves: Vec::new(),
            sitting: Id::random(),
            notices: Vec::new(),
            sounds: Vec::new(),
            camera_move: None,
            lags: BTreeMap::new(),
            happenings: Vec::new(),
            part_of_step: 0.0,
            arena: None,
            built: None,
            is_unseen: false,
            stopped_by: None,
        }
    }

    pub(crate) fn begin(&mut self, start: &Start) {
        let first_map = self.build.first_map();
        let (map, cell) = match start {
            Start::Beginning => (first_map, None),
            Start::Node(node) | Start::Line(Origin { node, .. }) => {
                let (map, cell) = self.build.home_of(node).unzip();
                (map.or(first_map), cell)
            }
            Start::Map(map) => (Some(map.clone()), None),
            Start::Cell { map, cell } | Start::Fight { map, cell } => (Some(map.clone()), Some(*cell)),
        };
        let is_arena = |name: &String| self.build.project.map(name).is_some_and(|map| map.battle.is_some());
        let arena = map.clone().filter(is_arena);
        if let Some(name) = map.filter(|name| arena.is_none() && self.build.project.map(name).is_some()) {
            // A tester who points at a cell of a level means the one that is stored.
            if matches!(start, Start::Cell { .. } | Start::Fight { .. }) {
                self.world.party = Some(Party::new(&name, cartouche_formats::map::Grid::Square, Cell::default()));
            }
            self.arrive(&name, cell);
        }
        match (start, self.build.first_node(), arena) {
            (Start::Beginning, Some(node), _) => self.begin_talk(&node),
            (Start::Node(node), ..) => self.begin_talk(node),
            (Start::Line(line), ..) => self.run(|runner| runner.start_at(line)),
            (_, _, Some(map)) => _ = self.begin_fight(Matchup::on_map(&map), None),
            (&Start::Fight { cell, .. }, ..) if let Some(map) = self.land.clone() => {
                let encounter = map.entities().find(|(_, entity)| entity.cell == cell && entity.kind == ENCOUNTER_KIND);
                match encounter {
                    Some((id, entity)) => self.challenge(id, entity),
                    None => self.begin_fight(Matchup::default(), Some((None, cell))),
                };
            }
            _ => {}
        }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.build.knowledge
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Supplies one of the game's functions, as [`Runner::register_function`] does.
    pub fn register_function(
        &mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        self.runner.register_function(name, function);
    }

    /// `None` in a story that has no map.
    pub fn party(&self) -> Option<&Party> {
        self.world.party.as_ref()
    }

    /// The party's map, as play has changed it.
    pub fn map(&self) -> Option<&Arc<Map>> {
        self.land.as_ref()
    }

    pub fn talk(&self) -> Option<&Talk> {
        self.talk.as_ref()
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    /// The ending that closed the game, if one has.
    pub fn ending(&self) -> Option<&str> {
        self.world.ending.as_deref().filter(|_| self.talk.is_none() && !self.is_in_battle())
    }

    /// What has happened since this was last called.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// The effects to play, by their names in the pack, since this was last called.
    pub fn take_sounds(&mut self) -> Vec<String> {
        std::mem::take(&mut self.sounds)
    }

    /// The motion that a `<<camera>>` command has asked for since this was last called.
    pub fn take_camera_move(&mut self) -> Option<String> {
        self.camera_move.take()
    }

    pub(super) fn tell(&mut self, kind: NoticeKind, text: String) {
        self.notices.push(Notice { kind, text });
    }

    /// Tells the player of something that is not the story's.
    pub fn mention(&mut self, news: impl ToString) {
        self.tell(NoticeKind::News, news.to_string());
    }

    /// Tells the player of something that went wrong.
    pub fn complain(&mut self, problem: impl ToString) {
        self.tell(NoticeKind::Problem, problem.to_string());
    }
}
