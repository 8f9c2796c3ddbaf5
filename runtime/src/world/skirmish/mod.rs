//! A fight in real time on the party's own map, with the units and the damage rules of a hex battle.

mod arena;
mod blows;
mod fighter;
mod muster;
mod step;

pub(super) use arena::Arena;
use cartouche_formats::Id;
use cartouche_formats::map::Cell;
pub use fighter::{Fighter, SCAN_CELLS};
use serde::{Deserialize, Serialize};

use super::clock::STEPS_PER_SECOND;
use super::fight::Venue;
use super::{Game, Land};
use crate::battle::Side;
use crate::noise::Dice;

/// The field that makes an encounter a skirmish.
#[doc(hidden)]
pub const SKIRMISH_FIELD: &str = "skirmish";
const SECOND: u32 = STEPS_PER_SECOND as u32;
/// So long with no blow, and the party has lost, as it has a stalemate on hexes.
const STALEMATE: u32 = 60 * SECOND;
/// From the last blow until the story goes on.
const LULL: u32 = 2 * SECOND;
const MOST_EVENTS: usize = 512;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skirmish {
    pub fighters: Vec<Fighter>,
    /// Where the party's fighters have been told to stand.
    pub rally: Option<Cell>,
    /// Whether the party won, once the story has gone on. Those who stand stay until they have healed.
    pub outcome: Option<bool>,
    /// Since it began.
    pub steps: u32,
    pub(crate) encounter: Id,
    /// Where the party stood.
    middle: Cell,
    last_blow: u32,
    dice: Dice,
}

/// Something to show over a fighter, by its place among them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Happening {
    /// The target, and whether it is shot at.
    Strikes(usize, bool),
    Dodges,
    /// The damage, and whether half of it was blocked.
    IsHurt(u32, bool),
    Heals(u32),
    Improves(cartouche_formats::pack::Stat),
    Earns(u32),
}

type Happenings = Vec<(usize, Happening)>;

impl Skirmish {
    /// The entities that its fighters stand for.
    pub fn entities(&self) -> impl Iterator<Item = &Id> {
        let encounter = self.outcome.is_none().then_some(&self.encounter);
        self.fighters.iter().filter_map(|own| own.entity.as_ref()).chain(encounter)
    }

    /// What each side has left.
    pub fn health(&self) -> [u32; 2] {
        Side::BOTH.map(|side| {
            self.fighters.iter().filter(|own| own.side == side).map(|own| own.health).fold(0, u32::saturating_add)
        })
    }
}

impl Game {
    pub fn skirmish(&self) -> Option<&Skirmish> {
        self.world.skirmish.as_ref()
    }

    /// Whether a hex battle or a skirmish is being fought.
    pub fn is_in_battle(&self) -> bool {
        self.fight.is_some() || self.skirmish().is_some_and(|own| own.outcome.is_none())
    }

    /// What has happened in the skirmish since this was last called.
    pub fn take_happenings(&mut self) -> Vec<(usize, Happening)> {
        std::mem::take(&mut self.happenings)
    }

    /// On an enemy, all go for that one. Elsewhere they stand and fight there, and with no cell they charge.
    pub(super) fn rally(&mut self, cell: Option<Cell>) -> bool {
        let Some(own) = self.world.skirmish.as_mut().filter(|own| own.outcome.is_none()) else { return false };
        let is_foe = |foe: &Fighter| foe.side == Side::Defender && foe.health > 0 && Some(foe.stride.cell) == cell;
        let foe = own.fighters.iter().position(is_foe);
        own.rally = cell.filter(|_| foe.is_none());
        own.fighters.iter_mut().filter(|own| own.side == Side::Attacker).for_each(|own| own.single_out(foe));
        true
    }

    pub(super) fn step_skirmish(&mut self) {
        let (Some(map), art) = (self.land.clone().filter(|_| self.world.skirmish.is_some()), self.build.art.clone())
        else {
            return;
        };
        let Some(arena) = self
            .arena
            .take()
            .or_else(|| self.skirmish().map(|own| self.survey(own.middle, own.fighters.len(), own.entities())))
        else {
            return;
        };
        let (level, Some(own)) = (self.level(), &mut self.world.skirmish) else { return };
        own.step(Land { map: &map, art: &art }, &arena, level, &mut self.happenings);
        self.happenings.drain(..self.happenings.len().saturating_sub(MOST_EVENTS));
        let ([ours, theirs], quiet) = (own.health(), own.steps.saturating_sub(own.last_blow));
        self.arena = Some(arena);
        match own.outcome {
            None if quiet >= STALEMATE || (quiet >= LULL && ours.min(theirs) == 0) => {
                _ = self.end_skirmish(theirs == 0)
            }
            Some(_) if own.fighters.iter().all(|own| own.is_rested(&art)) => {
                (self.world.skirmish, self.arena) = (None, None)
            }
            _ => {}
        }
    }

    pub(super) fn end_skirmish(&mut self, has_won: bool) -> bool {
        let Some(own) = self.world.skirmish.as_mut().filter(|own| own.outcome.is_none()) else { return false };
        (own.outcome, own.rally) = (Some(has_won), None);
        let mut experience = 0;
        for fighter in &mut own.fighters {
            fighter.single_out(None);
            if fighter.side == Side::Attacker && fighter.entity.is_none() {
                experience += u64::from(fighter.experience);
                let practice = self.world.practice.entry(fighter.unit.clone()).or_default();
                *practice = [0, 1].map(|index| practice[index].max(fighter.practice[index]));
            } else if fighter.side == Side::Defender {
                fighter.has_left = fighter.health > 0;
            }
        }
        let venue = Venue::of_skirmish(self.world.party.as_ref(), &own.encounter);
        if own.fighters.iter().any(|own| own.side == Side::Attacker && !own.is_rested(&self.build.art)) {
            self.mention("The army rests here until its wounded have healed.");
        }
        self.earn(if has_won { experience.div_ceil(100).try_into().unwrap_or(u32::MAX) } else { 0 });
        self.count_battle(has_won);
        self.sounds.push(if has_won { "victory" } else { "defeat" }.into());
        self.go_on_after(&venue, has_won);
        true
    }
}
