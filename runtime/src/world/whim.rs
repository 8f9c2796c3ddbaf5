//! A player with no plan, who tries what is new and fights as the computer does. It tests builds.

use cartouche_formats::map::Cell;

use super::{Game, Input};
use crate::battle::{Command, Phase};
use crate::noise::Dice;

impl Game {
    /// An input that can be given now. It follows from the state alone, so a game that is loaded goes on the same way.
    #[doc(hidden)]
    pub fn whim(&self) -> Input {
        let mut dice = Dice::new(Cell::new(self.profile.statistics.moves as i32, 0), self.seed() as u32, 2);
        if let Some(talk) = self.talk() {
            let mut open: Vec<_> =
                talk.options.iter().filter(|option| option.open).map(|option| &option.line.origin).collect();
            if dice.index(4) > 0 && open.iter().any(|option| !self.profile.has_seen(option)) {
                open.retain(|option| !self.profile.has_seen(option));
            }
            return open.get(dice.index(open.len())).map_or(Input::Advance, |&option| Input::Choose(option.clone()));
        }
        if let Some(fight) = self.fight() {
            return match fight.battle.phase() {
                _ if !fight.talks.is_empty() => Input::Interrupt,
                Phase::Over(_) => Input::LeaveFight,
                Phase::Deploying => Input::Order(Command::Begin),
                Phase::Turn(_) => Input::Order(fight.battle.suggestion().unwrap_or(Command::Defend)),
            };
        }
        if self.is_in_battle() {
            return Input::Wait(super::STEPS_PER_SECOND as u8);
        }
        if self.ending().is_none() {
            if self.party().is_some_and(|party| !party.path.is_empty()) {
                return Input::Step;
            }
            let mut goals: Vec<Cell> =
                self.entities().filter(|(_, own)| self.responds(own)).map(|(id, own)| self.cell_of(id, own)).collect();
            let first = dice.index(goals.len());
            goals.rotate_left(first);
            if let Some(goal) = goals.into_iter().find(|&goal| self.path_to(goal).is_some()) {
                return Input::Walk(goal);
            }
        }
        let index = dice.index(self.profile.checkpoints.len());
        let has_state = self.profile.checkpoints.get(index).is_some_and(|checkpoint| checkpoint.state.is_some());
        if has_state { Input::Rewind(index) } else { Input::Restart }
    }
}
