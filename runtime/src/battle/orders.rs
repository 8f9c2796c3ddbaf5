//! Checks commands, and carries them out.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::Stat;

use super::setup::Cue;
use super::{Battle, Boost, Command, Event, Outcome, Phase, Source, StackId};
use crate::world::{GROUND_COST, Reached, TENTHS, Terrain};

/// What defending adds to a stack's defence.
const GUARD: i16 = 4;

/// Why a command was refused. The battle is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("That cannot be done at this point of the battle.")]
    WrongPhase,
    #[error("That stack cannot be deployed there.")]
    NotDeployable,
    #[error("It cannot get there in this turn.")]
    OutOfReach,
    #[error("There is nobody there to aim at.")]
    NoTarget,
    #[error("That is out of range.")]
    OutOfRange,
    #[error("That is out of sight.")]
    OutOfSight,
    #[error("It has no “{0}”.")]
    UnknownPower(String),
    #[error("It needs {0} essence.")]
    Essence(u16),
    #[error("It is ready again in round {0}.")]
    Cooling(u32),
    #[error("Only one spell can be cast in a turn.")]
    AlreadyCast,
}

impl Battle {
    /// Carries out a command, and returns all that follows from it, up to the next turn.
    pub fn command(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        match (self.phase, command) {
            (Phase::Over(_), _) => return Err(Refusal::WrongPhase),
            (_, Command::Concede(side)) => {
                for id in (0..self.stacks.len())
                    .filter(|&id| self.stacks[id].side == *side && self.stacks[id].health > 0)
                    .collect::<Vec<StackId>>()
                {
                    self.stacks[id].health = 0;
                    self.events.push(Event::Fell(id));
                }
                self.end(Outcome::Won(side.other()));
            }
            (Phase::Deploying, &Command::Deploy { stack, cell }) => self.deploy(stack, cell)?,
            (Phase::Deploying, Command::Begin) => self.pass_turn(),
            (Phase::Turn(id), &Command::Move(cell)) => {
                let path = self.path(cell).filter(|path| !path.is_empty()).ok_or(Refusal::OutOfReach)?;
                self.march(id, path);
            }
            (Phase::Turn(id), &Command::Attack { target, from }) => {
                let path = self.path(from).ok_or(Refusal::OutOfReach)?;
                let is_shot = self.aim(id, from, target)?;
                self.march(id, path);
                self.attack(id, target, is_shot);
                self.pass_turn();
            }
            (Phase::Turn(id), Command::Use { source, name, cell }) => {
                self.use_power(id, *source, name, *cell)?;
                if *source == Source::Ability || self.stacks[id].health == 0 {
                    self.pass_turn();
                } else {
                    self.judge();
                }
            }
            (Phase::Turn(id), Command::Defend) => {
                self.stacks[id].boosts.push(Boost { stat: Stat::Defence, amount: GUARD, turns: 0 });
                self.events.push(Event::Boosted { stack: id, stat: Stat::Defence, amount: GUARD });
                self.pass_turn();
            }
            _ => return Err(Refusal::WrongPhase),
        }
        Ok(std::mem::take(&mut self.events))
    }

    fn deploy(&mut self, id: StackId, cell: Cell) -> Result<(), Refusal> {
        let stack = self.stacks.get(id).filter(|stack| stack.entity.is_none()).ok_or(Refusal::NotDeployable)?;
        let (side, left, other) = (stack.side, stack.cell, self.stack_at(cell));
        let is_fixed = |other: StackId| self.stacks[other].entity.is_some() || self.stacks[other].side != side;
        if !self.board.deployment(side).contains(&cell) || other.is_some_and(is_fixed) {
            return Err(Refusal::NotDeployable);
        }
        for (stack, cell) in other.map(|other| (other, left)).into_iter().chain([(id, cell)]) {
            self.stacks[stack].cell = cell;
            self.events.push(Event::Shifted { stack, cell });
        }
        Ok(())
    }

    /// Where a stack could go in one turn, its own cell first. The one that has moved in this turn can go nowhere else.
    pub fn reach(&self, id: StackId) -> Vec<Reached> {
        let stack = &self.stacks[id];
        let cells = if self.has_moved && self.active() == Some(id) { 0 } else { stack.stat(Stat::Movement) };
        let mut is_taken = vec![false; self.board.area()];
        self.standing()
            .filter(|(other, _)| *other != id)
            .filter_map(|(_, other)| self.board.index(other.cell))
            .for_each(|index| is_taken[index] = true);
        self.board.reach(stack.cell, u64::from(cells * GROUND_COST) * TENTHS, |cell| {
            self.board.index(cell).is_some_and(|index| is_taken[index])
        })
    }

    /// The way that the stack whose turn it is would take, without the cell that it stands on.
    pub fn path(&self, to: Cell) -> Option<Vec<Cell>> {
        let id = self.active()?;
        if self.stacks[id].cell == to {
            return Some(Vec::new());
        }
        let reach = self.reach(id);
        let find = |cell: Cell| reach.iter().find(|reached| reached.cell == cell);
        let back = std::iter::successors(Some(find(to)?), |reached| find(reached.from?));
        let mut path: Vec<Cell> = back.filter(|reached| reached.from.is_some()).map(|reached| reached.cell).collect();
        path.reverse();
        Some(path)
    }

    fn march(&mut self, id: StackId, path: Vec<Cell>) {
        let Some(&end) = path.last() else { return };
        (self.stacks[id].cell, self.has_moved) = (end, true);
        self.events.push(Event::Moved { stack: id, path: path.clone() });
        path.into_iter().for_each(|cell| self.enter(id, cell));
    }

    pub(super) fn enter(&mut self, id: StackId, cell: Cell) {
        let side = self.stacks[id].side;
        self.cue(|cue| *cue == Cue::Entry(cell, None) || *cue == Cue::Entry(cell, Some(side)));
    }
}
