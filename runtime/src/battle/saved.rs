//! A battle at one moment, which can be taken up again on a field and with units that have been edited since.

use std::collections::BTreeMap;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Map};
use cartouche_formats::renames::{Named, Rename};
use serde::{Deserialize, Serialize};

use super::setup::Cue;
use super::{Battle, Board, Phase, Side, Stack, StackId};
use crate::art::Art;
use crate::noise::Dice;
use crate::world::Terrain;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct SavedBattle {
    stacks: Vec<Stack>,
    phase: Phase,
    round: u16,
    waiting: Vec<StackId>,
    has_moved: bool,
    has_cast: bool,
    essence: [u16; 2],
    last_blood: u16,
    cues: Vec<(Cue, String)>,
    dice: Dice,
}

impl SavedBattle {
    pub(crate) fn follow(&mut self, rename: &Rename) {
        self.cues.iter_mut().for_each(|(_, node)| rename.follow(Named::Node, node));
    }
}

fn small(number: u32) -> u16 {
    number.try_into().unwrap_or(u16::MAX)
}

impl Battle {
    #[doc(hidden)]
    pub fn saved(&self) -> SavedBattle {
        SavedBattle {
            stacks: self.stacks.clone(),
            phase: self.phase,
            round: small(self.round),
            waiting: self.waiting.clone(),
            has_moved: self.has_moved,
            has_cast: self.has_cast,
            essence: self.essence.map(small),
            last_blood: small(self.last_blood),
            cues: self.cues.clone(),
            dice: self.dice.clone(),
        }
    }

    /// A stack whose cell is now blocked stands on the nearest free one. `None` if the field has no room for them all.
    #[doc(hidden)]
    pub fn restored(saved: &SavedBattle, map: &Map, art: Arc<Art>) -> Option<Self> {
        let board = Board::new(map, &art)?;
        let mut stacks: Vec<Stack> = Vec::new();
        for old in &saved.stacks {
            let unit = art.definitions().units.get(&*old.kind).unwrap_or(&old.unit);
            let fresh = Stack::new(&old.kind, unit, small(old.full_count).max(1), old.side, old.cell);
            let is_free = |cell: &Cell| {
                let is_on = |other: &Stack| other.health > 0 && other.cell == *cell;
                let is_left = *cell == old.cell || !saved.stacks.iter().any(is_on);
                board.cost(*cell).is_some() && (old.health == 0 || (is_left && !stacks.iter().any(is_on)))
            };
            let nearest = || board.cells().filter(is_free).min_by_key(|&cell| board.grid().distance(cell, old.cell));
            let cell = Some(old.cell).filter(is_free).or_else(nearest)?;
            let (health, level) = (old.health.min(fresh.health), small(old.level).into());
            stacks.push(Stack { cell, health, level, unit: fresh.unit, full_count: fresh.full_count, ..old.clone() });
        }
        let active = if let Phase::Turn(id) = saved.phase { Some(id) } else { None };
        let is_whole = saved.waiting.iter().all(|&id| id < stacks.len())
            && active.is_none_or(|id| stacks.get(id).is_some_and(|stack| stack.health > 0))
            && (matches!(saved.phase, Phase::Over(_))
                || Side::BOTH.iter().all(|&side| stacks.iter().any(|own| own.side == side && own.health > 0)));
        is_whole.then(|| Self {
            board: board.into(),
            art,
            stacks,
            phase: saved.phase,
            round: saved.round.into(),
            waiting: saved.waiting.clone(),
            has_moved: saved.has_moved,
            has_cast: saved.has_cast,
            essence: saved.essence.map(u32::from),
            last_blood: saved.last_blood.min(saved.round).into(),
            cues: saved.cues.clone(),
            dice: saved.dice.clone(),
            events: Vec::new(),
        })
    }

    /// Gives the attacker's stacks the ability that is listed for their unit, beside their own.
    #[doc(hidden)]
    pub fn teach(&mut self, abilities: &BTreeMap<String, String>) {
        for stack in self.stacks.iter_mut().filter(|stack| stack.side == Side::Attacker) {
            if let Some(ability) = abilities.get(&*stack.kind).filter(|own| !stack.unit.abilities.contains(own)) {
                Arc::make_mut(&mut stack.unit).abilities.push(ability.clone());
            }
        }
    }
}
