//! Soldiers of one unit, who stand on one cell and act as one.

use std::sync::Arc;

use cartouche_formats::Id;
use cartouche_formats::map::Cell;
use cartouche_formats::pack::{Stat, Unit};
use serde::{Deserialize, Serialize};

use super::Side;

/// The highest chance to dodge or to block: nothing is sure to turn a blow aside.
pub(crate) const SUREST: u32 = 90;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stack {
    /// Its unit's name in the pack.
    pub kind: Arc<str>,
    pub unit: Arc<Unit>,
    pub side: Side,
    pub cell: Cell,
    /// Of all its soldiers together. At 0 it has fallen.
    pub health: u32,
    /// How many it began with.
    pub full_count: u32,
    /// Added to its offence and its defence.
    pub level: u32,
    pub boosts: Vec<Boost>,
    /// Turns that it will miss.
    pub stunned: u16,
    /// The troop on the map that it stands for. Such a stack is not deployed.
    pub entity: Option<Id>,
    pub is_summoned: bool,
    /// In this round.
    pub(super) retaliations: u16,
    /// The round from which each used ability is ready again.
    pub(super) ready: Vec<(String, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Boost {
    pub stat: Stat,
    pub amount: i16,
    /// It lasts until the stack has ended this many more turns. At 0 it goes as the next begins.
    pub turns: u16,
}

impl Stack {
    pub(super) fn new(kind: &str, unit: &Unit, count: u16, side: Side, cell: Cell) -> Self {
        let mut unit = unit.clone();
        unit.health = unit.health.max(1);
        unit.damage.sort_unstable();
        Self {
            kind: kind.into(),
            health: u32::from(count) * u32::from(unit.health),
            unit: unit.into(),
            side,
            cell,
            full_count: count.into(),
            level: 0,
            boosts: Vec::new(),
            stunned: 0,
            entity: None,
            is_summoned: false,
            retaliations: 0,
            ready: Vec::new(),
        }
    }

    pub fn count(&self) -> u32 {
        self.count_at(self.health)
    }

    /// How many would stand at this health.
    pub fn count_at(&self, health: u32) -> u32 {
        health.div_ceil(self.unit.health.into())
    }

    pub fn full_health(&self) -> u32 {
        self.full_count * u32::from(self.unit.health)
    }

    /// With its boosts and its level.
    pub fn stat(&self, stat: Stat) -> u32 {
        let boosts: i64 =
            self.boosts.iter().filter(|boost| boost.stat == stat).map(|boost| i64::from(boost.amount)).sum();
        let level = if matches!(stat, Stat::Offence | Stat::Defence) { self.level } else { 0 };
        let most = if matches!(stat, Stat::Dodge | Stat::Block) { SUREST.into() } else { u16::MAX.into() };
        (i64::from(stat.of(&self.unit)) + boosts + i64::from(level)).clamp(0, most) as u32
    }

    /// The mean damage of a blow from all of it, in halves, before anything changes that.
    pub(super) fn might(&self) -> u64 {
        u64::from(self.count()) * (u64::from(self.unit.damage[0]) + u64::from(self.unit.damage[1]))
    }
}
