//! Attacks: who can strike whom, how hard, and what comes back.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::Stat;

use super::setup::Cue;
use super::{Battle, Event, Refusal, Stack, StackId};
use crate::world::Terrain;

/// In hundredths: for each point of offence over defence, and for each level of height, up to two.
const FOR_SKILL: i64 = 5;
const FOR_HEIGHT: i64 = 25;

/// What an attack would do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forecast {
    pub is_shot: bool,
    /// The least and the most, if it is neither dodged nor blocked.
    pub damage: [u32; 2],
    pub kills: [u32; 2],
    /// Chances in a hundred.
    pub dodge: u32,
    pub block: u32,
    /// What the ground adds or takes, in hundredths.
    pub height: i32,
    /// The least and the most that the survivors would do in return, if they might.
    pub retaliation: Option<[u32; 2]>,
}

/// All that decides the damage of a blow that lands, on hexes and in a skirmish.
pub(crate) struct Blow {
    /// The soldiers who strike, and what each rolled.
    pub count: u32,
    pub hundredths: u64,
    pub offence: u32,
    pub defence: u32,
    pub armour: u32,
    /// From [`height_bonus`].
    pub height: i64,
    /// Those who shoot are half as good with an enemy at their elbow.
    pub is_pressed: bool,
}

pub(crate) fn height_bonus(from: u8, to: u8) -> i64 {
    (i64::from(from) - i64::from(to)).clamp(-2, 2) * FOR_HEIGHT
}

impl Blow {
    pub fn damage(&self) -> u32 {
        let skill = (100 + (i64::from(self.offence) - i64::from(self.defence)) * FOR_SKILL).clamp(30, 300);
        // Armour never stops more than three quarters of a blow.
        let landed = self.hundredths.saturating_sub(u64::from(self.armour) * 100).max(self.hundredths / 4);
        let total = (u64::from(self.count) * landed).saturating_mul((skill * (100 + self.height)) as u64)
            / if self.is_pressed { 2_000_000 } else { 1_000_000 };
        total.clamp((self.count > 0 && self.hundredths > 0).into(), u32::MAX.into()) as u32
    }
}

impl Battle {
    /// Whether a stack that stood at `from` would shoot, and not strike, its target.
    pub(super) fn aim(&self, id: StackId, from: Cell, target: StackId) -> Result<bool, Refusal> {
        let stack = &self.stacks[id];
        let foe =
            self.stacks.get(target).filter(|foe| foe.health > 0 && foe.side != stack.side).ok_or(Refusal::NoTarget)?;
        if self.board.touch(from, foe.cell) {
            Ok(false)
        } else if self.board.grid().distance(from, foe.cell) > stack.stat(Stat::Range) {
            Err(Refusal::OutOfRange)
        } else if self.board.sees(foe.cell, from) {
            Ok(true)
        } else {
            Err(Refusal::OutOfSight)
        }
    }

    pub fn forecast(&self, id: StackId, from: Cell, target: StackId) -> Result<Forecast, Refusal> {
        let is_shot = self.aim(id, from, target)?;
        let (stack, foe) = (&self.stacks[id], &self.stacks[target]);
        let damage = stack
            .unit
            .damage
            .map(|blow| self.damage(stack, stack.count(), u64::from(blow) * 100, [from, foe.cell], foe));
        let left = damage.map(|damage| foe.count_at(foe.health.saturating_sub(damage)));
        let back = |count: u32, blow: u16| self.damage(foe, count, u64::from(blow) * 100, [foe.cell, from], stack);
        Ok(Forecast {
            is_shot,
            damage,
            kills: left.map(|left| foe.count() - left),
            dodge: foe.stat(Stat::Dodge),
            block: foe.stat(Stat::Block),
            height: self.height_bonus(from, foe.cell) as i32,
            retaliation: (!is_shot && left[0] > 0 && self.answers(target, id))
                .then(|| [back(left[1], foe.unit.damage[0]), back(left[0], foe.unit.damage[1])]),
        })
    }

    fn height_bonus(&self, from: Cell, to: Cell) -> i64 {
        height_bonus(self.board.level(from), self.board.level(to))
    }

    /// What `count` soldiers do, each with a blow of so many hundredths.
    fn damage(&self, stack: &Stack, count: u32, blow: u64, [from, to]: [Cell; 2], foe: &Stack) -> u32 {
        let is_pressed = stack.unit.range > 0
            && self.standing().any(|(_, other)| {
                other.side != stack.side
                    && self.board.touch(from, if std::ptr::eq(other, foe) { to } else { other.cell })
            });
        let (offence, defence, armour) = (stack.stat(Stat::Offence), foe.stat(Stat::Defence), foe.stat(Stat::Armour));
        Blow { count, hundredths: blow, offence, defence, armour, height: self.height_bonus(from, to), is_pressed }
            .damage()
    }

    fn answers(&self, id: StackId, attacker: StackId) -> bool {
        let most = self.traits(id).map(|own| own.retaliations).fold(1, u16::saturating_add);
        self.stacks[id].stunned == 0
            && self.stacks[id].retaliations < most
            && self.traits(attacker).all(|own| !own.unanswered)
    }

    pub(super) fn attack(&mut self, id: StackId, target: StackId, is_shot: bool) {
        if self.strike(id, target, is_shot) {
            let effects: Vec<_> = self.traits(id).flat_map(|own| own.on_hit.iter().cloned()).collect();
            self.apply(id, &effects, self.stacks[target].cell, &[target]);
        }
        if self.stacks[target].health > 0
            && self.board.touch(self.stacks[target].cell, self.stacks[id].cell)
            && self.answers(target, id)
        {
            self.stacks[target].retaliations += 1;
            self.strike(target, id, false);
        }
    }

    /// Returns whether it landed.
    fn strike(&mut self, id: StackId, target: StackId, is_shot: bool) -> bool {
        self.events.push(Event::Attacked { stack: id, target, is_shot });
        if self.roll(100) < self.stacks[target].stat(Stat::Dodge) {
            self.events.push(Event::Dodged(target));
            return false;
        }
        let [least, most] = self.stacks[id].unit.damage.map(|blow| u32::from(blow) * 100);
        let (blow, is_blocked) =
            (least + self.roll(most - least + 1), self.roll(100) < self.stacks[target].stat(Stat::Block));
        let (stack, foe) = (&self.stacks[id], &self.stacks[target]);
        let damage = self.damage(stack, stack.count(), blow.into(), [stack.cell, foe.cell], foe);
        self.hurt(target, if is_blocked { damage.div_ceil(2) } else { damage }, is_blocked);
        true
    }

    pub(super) fn hurt(&mut self, id: StackId, damage: u32, is_blocked: bool) {
        let stack = &mut self.stacks[id];
        stack.health = stack.health.saturating_sub(damage);
        self.events.push(Event::Hurt { stack: id, damage, is_blocked, health: stack.health });
        self.last_blood = if damage > 0 { self.round } else { self.last_blood };
        if stack.health == 0 {
            self.events.push(Event::Fell(id));
            stack
                .entity
                .clone()
                .into_iter()
                .for_each(|entity| self.cue(|cue| matches!(cue, Cue::Death(own) if *own == entity)));
        }
    }
}
