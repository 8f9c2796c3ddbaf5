//! The computer's choice of command. It looks one turn ahead, and weighs everything in the damage that it saves or does.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::{Effect, Power, Stat, Target};

use super::{Battle, Command, Phase, Source, Stack, StackId};
use crate::world::Terrain;

impl Battle {
    /// What the computer would do now; `None` once the battle is over.
    pub fn suggestion(&self) -> Option<Command> {
        let id = match self.phase {
            Phase::Deploying => return Some(Command::Begin),
            Phase::Turn(id) => id,
            Phase::Over(_) => return None,
        };
        let ready = self.powers(id).into_iter().filter(|&power| self.readiness(id, power).is_ok());
        let uses: Vec<(i64, Source, &str, Cell)> = ready
            .filter_map(|(source, name, power)| {
                self.best_aim(id, power).map(|(worth, cell)| (worth, source, name, cell))
            })
            .collect();
        let best = |wanted: Source| {
            let found = uses.iter().filter(|own| own.1 == wanted).max_by_key(|own| own.0);
            found.map(|&(worth, source, name, cell)| (worth, Command::Use { source, name: name.into(), cell }))
        };
        if let Some((_, spell)) = best(Source::Spell) {
            return Some(spell);
        }
        let cells: Vec<Cell> = self.reach(id).into_iter().map(|reached| reached.cell).collect();
        let attack = self.best_attack(id, &cells);
        // With nobody to strike, a stack first walks, and can use an ability after.
        let approach = || self.approach(id, &cells).filter(|&cell| cell != self.stacks[id].cell).map(Command::Move);
        Some(match (attack, best(Source::Ability)) {
            (Some(attack), Some(ability)) if ability.0 > attack.0 => ability.1,
            (Some((_, attack)), _) => attack,
            (None, ability) => approach().or(ability.map(|(_, ability)| ability)).unwrap_or(Command::Defend),
        })
    }

    fn foes(&self, id: StackId) -> impl Iterator<Item = (StackId, &Stack)> {
        self.standing().filter(move |(_, other)| other.side != self.stacks[id].side)
    }

    fn best_attack(&self, id: StackId, cells: &[Cell]) -> Option<(i64, Command)> {
        let (stack, grid) = (&self.stacks[id], self.board.grid());
        let range = stack.stat(Stat::Range).max(1);
        let mut best: Option<(i64, Command)> = None;
        for (target, foe) in self.foes(id) {
            for &from in cells.iter().filter(|&&from| grid.distance(from, foe.cell) <= range) {
                let Ok(forecast) = self.forecast(id, from, target) else { continue };
                let mean = |[least, most]: [u32; 2]| least / 2 + most.div_ceil(2);
                let done = harm(foe, mean(forecast.damage))
                    * i64::from(100 - forecast.dodge)
                    * i64::from(200 - forecast.block)
                    / 20_000;
                let taken = forecast.retaliation.map_or(0, |damage| harm(stack, mean(damage)) / 2);
                // Among equals, it stands high and, if it shoots, far off.
                let distance = if forecast.is_shot {
                    self.foes(id).map(|(_, other)| grid.distance(from, other.cell)).min().unwrap_or(0)
                } else {
                    0
                };
                let worth =
                    done - taken + done * (i64::from(self.board.level(from)) * 4 + i64::from(distance) * 2) / 100;
                if best.as_ref().is_none_or(|(most, _)| worth > *most) {
                    best = Some((worth, Command::Attack { target, from }));
                }
            }
        }
        best
    }

    /// The cell that is nearest to a foe on foot, or failing that as the crow flies. Height is worth a step.
    fn approach(&self, id: StackId, cells: &[Cell]) -> Option<Cell> {
        let grid = self.board.grid();
        let away = |cell: Cell, foe: &Stack| {
            self.board.walk(foe.cell, cell).map_or(1_000_000 + i64::from(grid.distance(cell, foe.cell)) * 20, i64::from)
        };
        cells.iter().copied().min_by_key(|&cell| {
            self.foes(id).map(|(_, foe)| away(cell, foe)).min().unwrap_or(0) - i64::from(self.board.level(cell)) * 15
        })
    }

    /// The cell at which a power does most good, if it does any.
    fn best_aim(&self, id: StackId, power: &Power) -> Option<(i64, Cell)> {
        let mut aims: Vec<Cell> = self.standing().map(|(_, stack)| stack.cell).collect();
        if power.target == Target::Cell && power.area > 0 {
            aims.extend(self.foes(id).flat_map(|(_, foe)| self.board.grid().neighbours(foe.cell)));
        }
        let worth = |cell: Cell| {
            let touched = self.touched(id, power, cell).ok()?;
            Some((power.effects.iter().map(|effect| self.worth(id, effect, &touched)).sum(), cell))
        };
        aims.into_iter().filter_map(worth).filter(|(worth, _)| *worth > 0).max_by_key(|(worth, _)| *worth)
    }

    fn worth(&self, user: StackId, effect: &Effect, touched: &[StackId]) -> i64 {
        if let Effect::Summon { unit, count } = effect {
            let unit = self.art.definitions().units.get(unit);
            return unit
                .map_or(0, |unit| i64::from(*count) * (i64::from(unit.damage[0]) + i64::from(unit.damage[1])) * WHOLE);
        }
        let for_its_side = |stack: &Stack| {
            let might = stack.might() as i64 * WHOLE;
            match *effect {
                Effect::Damage { amount } => -harm(stack, amount.into()),
                // A heal that is mostly wasted is saved for later.
                Effect::Heal { amount } if (stack.full_health() - stack.health) * 2 >= amount.into() => {
                    harm(stack, u32::from(amount).min(stack.full_health() - stack.health))
                }
                Effect::Stun { turns } if stack.stunned == 0 => -might * i64::from(turns.min(2)) / 3,
                Effect::Push { .. } => -might / 30,
                Effect::Boost { stat, amount, turns }
                    if stack.boosts.iter().all(|boost| (boost.stat, boost.amount) != (stat, amount)) =>
                {
                    let each = if matches!(stat, Stat::Dodge | Stat::Block) { 4 } else { 12 };
                    might / 1000 * i64::from(amount.clamp(-100, 100)) * i64::from(turns.clamp(1, 3)) * each
                }
                _ => 0,
            }
        };
        touched
            .iter()
            .map(|&id| {
                for_its_side(&self.stacks[id]) * if self.stacks[id].side == self.stacks[user].side { 1 } else { -1 }
            })
            .sum()
    }
}

/// Worths are counted in thousandths.
const WHOLE: i64 = 1000;

/// The might that a stack loses with so much health. Those who shoot count for more.
fn harm(stack: &Stack, damage: u32) -> i64 {
    let each = (i64::from(stack.unit.damage[0]) + i64::from(stack.unit.damage[1])).max(1)
        * if stack.unit.range > 0 { WHOLE * 3 / 2 } else { WHOLE };
    i64::from(damage.min(stack.health)) * each / i64::from(stack.unit.health)
}
