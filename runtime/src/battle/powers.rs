//! Abilities and spells: who can use them on what, and what their effects do.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::{Effect, PackFile, Power, Target};

use super::{Battle, Boost, Event, Refusal, Stack, StackId};
use crate::world::Terrain;

/// No more are summoned once a battle has had this many stacks.
const MOST_STACKS: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Source {
    Ability,
    Spell,
}

impl Source {
    pub fn find<'a>(self, pack: &'a PackFile, name: &str) -> Option<&'a Power> {
        if self == Self::Ability { &pack.abilities } else { &pack.spells }.get(name)
    }
}

impl Battle {
    /// A stack's abilities, then the spells of every faction that stands on its side.
    pub fn powers(&self, id: StackId) -> Vec<(Source, &str, &Power)> {
        let (pack, stack) = (self.art.definitions(), &self.stacks[id]);
        let factions = pack
            .factions
            .iter()
            .filter(|(name, _)| self.standing().any(|(_, own)| own.side == stack.side && own.unit.faction == **name));
        let spells = factions.flat_map(|(_, faction)| &faction.spells).map(|name| (Source::Spell, name));
        let mut powers: Vec<(Source, &str, &Power)> = Vec::new();
        for (source, name) in stack.unit.abilities.iter().map(|name| (Source::Ability, name)).chain(spells) {
            let is_new = powers.iter().all(|own| (own.0, own.1) != (source, name));
            powers.extend(source.find(pack, name).filter(|_| is_new).map(|power| (source, name.as_str(), power)));
        }
        powers
    }

    /// Whether a stack can use one of its [`Self::powers`] now, on anything.
    pub fn readiness(&self, id: StackId, (source, name, power): (Source, &str, &Power)) -> Result<(), Refusal> {
        let stack = &self.stacks[id];
        match stack.ready.iter().find(|(own, round)| source == Source::Ability && own == name && *round > self.round) {
            Some((_, round)) => Err(Refusal::Cooling(*round)),
            None if source == Source::Spell && self.has_cast => Err(Refusal::AlreadyCast),
            None if u32::from(power.cost) > self.essence(stack.side) => Err(Refusal::Essence(power.cost)),
            None => Ok(()),
        }
    }

    /// The stacks that a power would touch if it were aimed at a cell.
    pub fn touched(&self, id: StackId, power: &Power, cell: Cell) -> Result<Vec<StackId>, Refusal> {
        let (user, grid) = (&self.stacks[id], self.board.grid());
        let suits = |stack: &Stack| match power.target {
            Target::Enemy => stack.side != user.side,
            Target::Cell => true,
            _ => stack.side == user.side,
        };
        let is_aimed = match power.target {
            Target::Cell => self.board.index(cell).is_some(),
            Target::Itself => cell == user.cell,
            _ => self.stack_at(cell).is_some_and(|other| suits(&self.stacks[other])),
        };
        if !is_aimed {
            return Err(Refusal::NoTarget);
        } else if power.range > 0 && grid.distance(user.cell, cell) > power.range.into() {
            return Err(Refusal::OutOfRange);
        } else if power.range > 0 && !self.board.sees(user.cell, cell) {
            return Err(Refusal::OutOfSight);
        }
        Ok(self
            .standing()
            .filter(|(_, stack)| suits(stack) && grid.distance(stack.cell, cell) <= power.area.into())
            .map(|(id, _)| id)
            .collect())
    }

    pub(super) fn use_power(&mut self, id: StackId, source: Source, name: &str, cell: Cell) -> Result<(), Refusal> {
        let found = self
            .powers(id)
            .into_iter()
            .find(|own| (own.0, own.1) == (source, name))
            .ok_or_else(|| Refusal::UnknownPower(name.into()))?;
        self.readiness(id, found)?;
        let power = found.2.clone();
        let touched = self.touched(id, &power, cell)?;
        self.essence[self.stacks[id].side as usize] -= u32::from(power.cost);
        match source {
            Source::Spell => self.has_cast = true,
            Source::Ability => self.stacks[id].ready.push((name.into(), self.round + u32::from(power.cooldown) + 1)),
        }
        self.events.push(Event::Used { stack: id, source, name: name.into(), cell });
        self.apply(id, &power.effects, cell, &touched);
        Ok(())
    }

    /// `middle` is the cell that was aimed at.
    pub(super) fn apply(&mut self, user: StackId, effects: &[Effect], middle: Cell, touched: &[StackId]) {
        for effect in effects {
            if let Effect::Summon { unit, count } = effect {
                self.summon(user, unit, *count, middle);
            }
            for &id in touched {
                let stack = &mut self.stacks[id];
                match *effect {
                    _ if stack.health == 0 => {}
                    Effect::Damage { amount } => self.hurt(id, amount.into(), false),
                    Effect::Heal { amount } if stack.health < stack.full_health() => {
                        let amount = u32::from(amount).min(stack.full_health() - stack.health);
                        stack.health += amount;
                        self.events.push(Event::Healed { stack: id, amount, health: stack.health });
                    }
                    Effect::Stun { turns } if turns > 0 => {
                        stack.stunned = stack.stunned.max(turns);
                        self.events.push(Event::Stunned(id));
                    }
                    Effect::Push { cells } => {
                        let from = if stack.cell == middle { self.stacks[user].cell } else { middle };
                        self.push(id, from, cells);
                    }
                    Effect::Boost { stat, amount, turns } => {
                        // The same boost again lasts longer, and is no stronger.
                        stack.boosts.retain(|boost| (boost.stat, boost.amount) != (stat, amount));
                        stack.boosts.push(Boost { stat, amount, turns: turns.max(1) });
                        self.events.push(Event::Boosted { stack: id, stat, amount });
                    }
                    _ => {}
                }
            }
        }
    }

    /// Straight on, until something is in the way.
    fn push(&mut self, id: StackId, from: Cell, cells: u16) {
        let (grid, start) = (self.board.grid(), self.stacks[id].cell);
        let Some(before) = grid.line(start, from).nth(1) else { return };
        let way = grid.centre(start) - grid.centre(before);
        let mut cell = start;
        for _ in 0..cells {
            let next = grid.cell_at(grid.centre(cell) + way);
            if self.board.step_cost(cell, next, |cell| self.stack_at(cell).is_some()).is_none() {
                break;
            }
            cell = next;
        }
        if cell != start {
            self.stacks[id].cell = cell;
            self.events.push(Event::Shifted { stack: id, cell });
            self.enter(id, cell);
        }
    }

    fn summon(&mut self, user: StackId, name: &str, count: u16, near: Cell) {
        let free = self.board.cells().filter(|&cell| self.board.cost(cell).is_some() && self.stack_at(cell).is_none());
        let cell = free
            .min_by_key(|&cell| self.board.grid().distance(cell, near))
            .filter(|_| self.stacks.len() < MOST_STACKS && count > 0);
        if let Some((cell, unit)) = cell.zip(self.art.definitions().units.get(name)) {
            let stack = Stack { is_summoned: true, ..Stack::new(name, unit, count, self.stacks[user].side, cell) };
            self.events.push(Event::Summoned { stack: self.stacks.len(), cell, health: stack.health });
            self.stacks.push(stack);
        }
    }
}
