//! How a playthrough goes into a battle, through the parts of a stage, and back to the story.

use std::collections::VecDeque;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::pack::Recruit;
use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::{Id, Value};
use serde::{Deserialize, Serialize};

use super::matchup::{enter_from, is_skirmish};
use super::profile::add_one;
use super::{FightError, Game, Matchup, NoticeKind, Unlocked, name_of};
use crate::battle::{Battle, Command, Event, NEXT_PART_KIND, Outcome, Refusal, SavedBattle, Setup, Side, TROOP_KIND};
use crate::generate::Site;
use crate::knowledge::label;
use crate::story::{Resumed, renaming};

/// The variable that tells the story how the last battle went.
#[doc(hidden)]
pub const BATTLE_WON: &str = "$battle_won";
/// The party reaches level n at this much experience, times n squared.
const LEVEL_EXPERIENCE: u32 = 50;
/// The party's steps in which it is left alone after a battle.
const TRUCE: u8 = 6;

/// A battle in a playthrough.
#[non_exhaustive]
pub struct Fight {
    pub battle: Battle,
    /// The field in its scenery.
    pub map: Arc<Map>,
    /// From 1, in a stage of several.
    pub part: u32,
    /// The nodes that the battle has asked for, and that have yet to be played.
    pub talks: VecDeque<String>,
    pub(crate) venue: Venue,
    /// The entities of the field whose conditions did not hold when it began.
    absent: Vec<Id>,
}

/// All that it takes to lay a battle out again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Venue {
    pub matchup: Matchup,
    /// The party's map, the cell of the fight there, and the party's own.
    site: Option<(String, Cell, Cell)>,
    pub encounter: Option<Id>,
    /// Its stage's place among the profile's battles.
    unlocked: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedFight {
    venue: Venue,
    part: u16,
    talks: VecDeque<String>,
    absent: Vec<Id>,
    battle: SavedBattle,
}

impl Venue {
    pub(super) fn of_skirmish(party: Option<&super::Party>, encounter: &Id) -> Self {
        let site = party.map(|party| (party.map.clone(), party.cell, party.cell));
        Self { site, encounter: Some(encounter.clone()), ..Self::default() }
    }

    pub fn follow(&mut self, rename: &Rename) {
        let maps = self.matchup.map.iter_mut().chain(self.site.iter_mut().map(|(map, ..)| map));
        maps.for_each(|map| rename.follow(Named::Map, map));
    }
}

impl Fight {
    pub(super) fn saved(&self) -> SavedFight {
        let (venue, talks, absent) = (self.venue.clone(), self.talks.clone(), self.absent.clone());
        SavedFight { venue, part: self.part as u16, talks, absent, battle: self.battle.saved() }
    }
}

impl SavedFight {
    pub fn follow(&mut self, rename: &Rename) {
        self.venue.follow(rename);
        self.battle.follow(rename);
        self.talks.iter_mut().for_each(|node| rename.follow(Named::Node, node));
    }
}

impl Game {
    pub fn fight(&self) -> Option<&Fight> {
        self.fight.as_ref()
    }

    /// Why the last battle could not begin, if so.
    pub fn fight_failure(&self) -> Option<&FightError> {
        self.failure.as_ref()
    }

    /// What the party has earned in battle. All its stacks share it.
    pub fn experience(&self) -> u32 {
        self.world.experience
    }

    /// Added to the offence and defence of the party's stacks.
    pub fn level(&self) -> u32 {
        (self.world.experience / LEVEL_EXPERIENCE).isqrt()
    }

    /// Whether a win here leads on to another part of the stage.
    pub fn has_next_part(&self) -> bool {
        self.next_part().is_some()
    }

    pub(super) fn command(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        let fight = self.fight.as_mut().ok_or(Refusal::WrongPhase)?;
        let events = fight.battle.command(command)?;
        fight.talks.extend(
            events.iter().filter_map(|event| if let Event::Talk(node) = event { Some(node.clone()) } else { None }),
        );
        Ok(events)
    }

    pub(super) fn close_fight(&mut self) -> bool {
        let (next, is_over) = (self.next_part(), |fight: &mut Fight| fight.battle.outcome().is_some());
        let Some(fight) = self.fight.take_if(is_over) else { return false };
        self.talk = None;
        let mut has_won = fight.battle.outcome() == Some(Outcome::Won(Side::Attacker));
        if has_won && self.world.suspended.is_none() {
            self.earn(fight.battle.experience(Side::Attacker));
        }
        if let Some((matchup, talk)) = next.filter(|_| has_won) {
            has_won = self.open(Venue { matchup, ..fight.venue.clone() }, Some(&fight));
            if has_won {
                talk.into_iter().for_each(|node| self.begin_talk(&node));
                return true;
            }
        }
        self.count_battle(has_won);
        let unlocked = fight.venue.unlocked.and_then(|index| self.profile.battles.get_mut(index));
        unlocked.into_iter().for_each(|battle| battle.is_won |= has_won);
        self.go_on_after(&fight.venue, has_won);
        true
    }

    pub(super) fn earn(&mut self, experience: u32) {
        let level = self.level();
        self.world.experience = self.world.experience.saturating_add(experience);
        if self.level() > level {
            self.tell(NoticeKind::Served, format!("The party reaches level {}", self.level()));
        }
    }

    pub(super) fn count_battle(&mut self, has_won: bool) {
        let statistics = &mut self.profile.statistics;
        add_one(if has_won { &mut statistics.battles_won } else { &mut statistics.battles_lost });
    }

    pub(super) fn go_on_after(&mut self, venue: &Venue, has_won: bool) {
        if let Some(state) = self.world.suspended.take() {
            return self.restore(&state);
        }
        self.record(has_won);
        let encounter = self.entities().find(|(id, _)| Some(*id) == venue.encounter.as_ref());
        let after =
            encounter.and_then(|(_, entity)| entity.text(if has_won { "won" } else { "lost" })).map(String::from);
        if let Some(((map, ..), id)) = venue.site.as_ref().zip(venue.encounter.as_ref()).filter(|_| has_won) {
            self.change_entity(map, id, |change| change.is_gone = true);
        }
        match (self.world.paused.take(), after) {
            (Some(paused), _) => {
                let renames = renaming::unseen(self.build.program.renames(), &paused.renames);
                if let Resumed::Moved(text) = self.runner.resume(&paused, &renames) {
                    self.complain(text);
                }
                self.run(|_| Ok(()));
            }
            (None, Some(node)) => self.begin_talk(&node),
            (None, None) => self.depart(),
        }
    }

    fn next_part(&self) -> Option<(Matchup, Option<String>)> {
        let (_, marker) = self
            .fight()?
            .map
            .entities()
            .find(|(_, entity)| entity.kind == NEXT_PART_KIND && entity.text("map").is_some())?;
        let [map, defender, talk] = ["map", "army", "talk"].map(|field| marker.text(field).map(String::from));
        Some((Matchup { attacker: None, defender, map }, talk))
    }

    pub(super) fn record(&mut self, has_won: bool) {
        // A story that never asks has no such variable.
        self.runner.set(BATTLE_WON, Value::Bool(has_won)).ok();
        self.world.truce = TRUCE;
    }

    /// Starts the fight of the encounter that was met, unless its talk has made its condition false.
    pub(super) fn answer_challenge(&mut self) -> bool {
        let challenger = self.world.challenger.take().filter(|_| self.world.ending.is_none());
        self.world.truce = if challenger.is_some() { TRUCE } else { self.world.truce };
        let Some((id, entity)) = self.entities().find(|(id, _)| Some(*id) == challenger.as_ref()) else { return false };
        self.challenge(&id.clone(), &entity.clone())
    }

    pub(super) fn challenge(&mut self, id: &Id, encounter: &Entity) -> bool {
        match is_skirmish(encounter) {
            true => self.begin_skirmish(id, encounter),
            false => self
                .begin_fight(Matchup::of_encounter(encounter), Some((Some(id.clone()), self.cell_of(id, encounter)))),
        }
    }

    /// Returns whether it could begin. If not, the player is told why, and it counts as lost.
    pub(super) fn begin_fight(&mut self, matchup: Matchup, encounter: Option<(Option<Id>, Cell)>) -> bool {
        let (encounter, cell) = encounter.unzip();
        let site = self.party().map(|party| (party.map.clone(), cell.unwrap_or(party.cell), party.cell));
        self.world.party.iter_mut().for_each(|party| party.path.clear());
        let mut venue = Venue { matchup, site, encounter: encounter.flatten(), unlocked: None };
        let is_same = |old: &Unlocked| (&old.venue.matchup, &old.venue.encounter) == (&venue.matchup, &venue.encounter);
        let index = self.profile.battles.iter().position(is_same).unwrap_or(self.profile.battles.len());
        venue.unlocked = Some(index);
        let has_begun = self.open(venue.clone(), None);
        if !has_begun {
            self.record(false);
        } else if index == self.profile.battles.len() {
            let met = venue.encounter.as_ref().and_then(|id| self.map()?.entity(id)).map(name_of);
            let name = met.or(venue.matchup.map.as_deref().or(venue.matchup.defender.as_deref()).map(label));
            self.profile.battles.push(Unlocked {
                name: name.unwrap_or_else(|| "Skirmish".into()),
                is_won: false,
                venue,
            });
        }
        has_begun
    }

    pub(super) fn fight_again(&mut self, index: usize) -> bool {
        let Some(battle) = self.profile.battles.get(index).filter(|_| !self.is_in_battle()) else { return false };
        let (venue, state) = (battle.venue.clone(), self.state());
        if self.open(venue, None) {
            self.runner.stop();
            (self.world.suspended, self.talk, self.world.ending) = (Some(state.into()), None, None);
        }
        true
    }

    fn open(&mut self, venue: Venue, before: Option<&Fight>) -> bool {
        add_one(&mut self.world.fought);
        match self.muster(venue, before) {
            Ok(fight) => (self.fight, self.failure) = (Some(fight), None),
            Err(error) => {
                self.complain(format!("The battle cannot begin. {error}"));
                self.failure = Some(error);
            }
        }
        self.failure.is_none()
    }

    /// Where the field has no room for it any more, the battle begins again.
    pub(super) fn resume_fight(&mut self, saved: SavedFight) {
        let SavedFight { venue, part, talks, absent, battle } = saved;
        let map = self.lay_out(&venue, |id, _| absent.contains(id)).ok().map(|(setup, _)| setup.map);
        if let Some((mut battle, map)) =
            map.and_then(|map| Battle::restored(&battle, &map, self.build.art.clone()).zip(Some(map)))
        {
            battle.teach(&self.world.abilities);
            self.fight = Some(Fight { battle, map: map.into(), part: part.into(), talks, venue, absent });
        } else if self.open(venue.clone(), None) {
            self.complain("The battlefield has changed too much, so the battle begins again.");
        } else {
            self.go_on_after(&venue, false);
        }
    }

    /// Returns the entities that were left out, too.
    fn lay_out(&self, venue: &Venue, is_absent: impl Fn(&Id, &Entity) -> bool) -> Result<(Setup, Vec<Id>), FightError> {
        let land = venue.site.as_ref().and_then(|(name, cell, from)| Some((self.changed_map(name)?, *cell, *from)));
        let mut setup =
            self.build.setup(&venue.matchup, land.as_ref().map(|(map, cell, _)| Site { map, cell: *cell, seed: 0 }))?;
        let absent: Vec<Id> =
            setup.map.entities().filter(|(id, entity)| is_absent(id, entity)).map(|(id, _)| id.clone()).collect();
        absent.iter().for_each(|id| drop(setup.map.replace_entity(id, None)));
        let is_generated = venue.matchup.map.is_none() && setup.map.entities().all(|(_, own)| own.kind != TROOP_KIND);
        if let Some((map, cell, from)) = land.filter(|_| is_generated) {
            enter_from(&mut setup.map, map.grid().centre(from) - map.grid().centre(cell));
        }
        Ok((setup, absent))
    }

    fn muster(&self, venue: Venue, before: Option<&Fight>) -> Result<Fight, FightError> {
        if self.is_in_battle() {
            return Err(FightError::Busy);
        }
        let (mut setup, absent) = self.lay_out(&venue, |_, entity| !self.is_there(entity))?;
        setup.levels[0] = self.level();
        if let Some(before) = before {
            let survivors = before
                .battle
                .standing()
                .map(|(_, stack)| stack)
                .filter(|stack| stack.side == Side::Attacker && !stack.is_summoned);
            setup.armies[0] =
                survivors.map(|stack| Recruit { unit: stack.kind.to_string(), count: stack.count() as u16 }).collect();
        }

        let mut battle =
            Battle::new(&setup, self.build.art.clone(), self.world.seed.wrapping_add(self.world.fought.into()))?;
        battle.teach(&self.world.abilities);
        let part = before.map_or(1, |before| before.part + 1);
        Ok(Fight { battle, map: setup.map.into(), part, talks: VecDeque::new(), venue, absent })
    }
}
