//! One soldier in a skirmish, with whom it holds a grudge against.

use std::sync::LazyLock;

use cartouche_formats::Id;
use cartouche_formats::pack::{Stat, Unit};
use serde::{Deserialize, Serialize};

use super::SECOND;
use crate::art::Art;
use crate::battle::Side;
use crate::world::clock::Stride;

/// How far it looks for enemies, unless it shoots farther.
pub const SCAN_CELLS: u32 = 6;
/// Another enemy must have this many hundredths of its target's threat to become its target.
const SWITCH: u64 = 130;
const MOST_THREATS: usize = 6;
/// Offence, or defence, rises by n after this many blows given, or taken, times n squared.
const PRACTICE: u16 = 6;
const MOST_FROM_PRACTICE: u16 = 5;
/// The steps after its last blow from which it heals.
pub(super) const RESPITE: u32 = 5 * SECOND;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fighter {
    /// Its name in the pack.
    pub unit: String,
    pub side: Side,
    pub stride: Stride,
    /// The soldiers that it stands for: one, but in a great crowd.
    pub count: u16,
    pub health: u32,
    /// By their places among the fighters: its target, and each enemy that it has noticed, with its threat.
    pub target: Option<usize>,
    pub threats: Vec<(usize, u32)>,
    /// The blows that it has given, and taken.
    pub practice: [u16; 2],
    /// In hundredths.
    pub experience: u32,
    /// The bystander that it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entity: Option<Id>,
    /// It is back in its encounter, and no longer shows.
    pub has_left: bool,
    /// In steps: until it can strike again, and since it last gave or took a blow.
    pub(super) cooldown: u8,
    pub(super) calm: u32,
}

impl Fighter {
    pub(super) fn new(art: &Art, unit: &str, count: u16, side: Side, stride: Stride) -> Self {
        let (health, target, threats, practice, experience, entity, has_left, cooldown, calm) = Default::default();
        let own = Self {
            unit: unit.into(),
            side,
            stride,
            count,
            health,
            target,
            threats,
            practice,
            experience,
            entity,
            has_left,
            cooldown,
            calm,
        };
        Self { health: own.full_health(art), ..own }
    }

    /// One that the pack has lost fights on as a plain one.
    pub fn definition<'a>(&self, art: &'a Art) -> &'a Unit {
        static PLAIN: LazyLock<Unit> = LazyLock::new(Unit::default);
        art.definitions().units.get(&self.unit).unwrap_or(&PLAIN)
    }

    pub fn full_health(&self, art: &Art) -> u32 {
        u32::from(self.count) * u32::from(self.definition(art).health.max(1))
    }

    /// What practice has added to its offence, and to its defence.
    pub fn skill(&self) -> [u16; 2] {
        self.practice.map(|blows| (blows / PRACTICE).isqrt().min(MOST_FROM_PRACTICE))
    }

    /// `level` is the party's.
    pub(super) fn stat(&self, unit: &Unit, stat: Stat, level: u32) -> u32 {
        let level = if self.side == Side::Attacker && self.entity.is_none() { level } else { 0 };
        let own = u32::from(stat.of(unit));
        match stat {
            Stat::Offence => own + level + u32::from(self.skill()[0]),
            Stat::Defence => own + level + u32::from(self.skill()[1]),
            Stat::Dodge | Stat::Block => own.min(crate::battle::SUREST),
            _ => own,
        }
    }

    pub(super) fn is_rested(&self, art: &Art) -> bool {
        self.calm >= RESPITE && (self.health == 0 || self.has_left || self.health >= self.full_health(art))
    }

    pub(super) fn add_threat(&mut self, foe: usize, amount: u32) {
        match self.threats.iter_mut().find(|(own, _)| *own == foe) {
            Some((_, threat)) => *threat = threat.saturating_add(amount),
            None => self.threats.push((foe, amount)),
        }
        self.threats.sort_by_key(|&(own, threat)| (Some(own) != self.target, std::cmp::Reverse(threat)));
        self.threats.truncate(MOST_THREATS);
    }

    /// Forgets those who are gone, and switches only to one who is clearly the greater threat.
    pub(super) fn choose_target(&mut self, is_foe: impl Fn(usize) -> bool) {
        self.threats.retain(|&(own, threat)| threat > 0 && is_foe(own));
        let present = self.threats.iter().find(|(own, _)| Some(*own) == self.target);
        let greatest = self.threats.iter().rev().max_by_key(|(_, threat)| *threat);
        let switches =
            |other: &&(usize, u32)| present.is_none_or(|own| u64::from(other.1) * 100 > u64::from(own.1) * SWITCH);
        self.target = greatest.filter(switches).or(present).map(|(own, _)| *own);
    }

    pub(super) fn single_out(&mut self, foe: Option<usize>) {
        (self.target, self.threats) = (foe, Vec::from_iter(foe.map(|foe| (foe, 1 << 16))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_is_kept_until_another_passes_the_threshold_or_it_is_gone() {
        let mut own = Fighter::new(&Art::built_in(), "militia", 1, Side::Attacker, Stride::default());
        let mut after = |foe: usize, threat: u32, gone: usize| {
            own.add_threat(foe, threat);
            own.choose_target(|own| own != gone);
            own.target.unwrap()
        };
        assert_eq!(
            [after(1, 100, 0), after(2, 130, 0), after(2, 1, 0), after(1, 60, 0), after(3, 5, 2)],
            [1, 1, 2, 2, 1]
        );
    }
}
