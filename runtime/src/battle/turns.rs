//! Whose turn it is, and when the battle is over.

use std::cmp::Reverse;

use cartouche_formats::pack::{Stat, Trait};

use super::setup::Cue;
use super::{Battle, Event, Outcome, Phase, Side, StackId};

/// A battle is called off after this many rounds, or after so many in which nobody is hurt.
const MOST_ROUNDS: u32 = 100;
const MOST_QUIET_ROUNDS: u32 = 15;
const MOST_ESSENCE: u32 = 99;

impl Battle {
    /// The stack whose turn it is, those after it in this round, and then all in the order of the next. Each with its round.
    pub fn queue(&self) -> Vec<(StackId, u32)> {
        let mut waiting: Vec<StackId> = self.waiting.iter().copied().filter(|&id| self.stacks[id].health > 0).collect();
        waiting.sort_by_key(|&id| self.rank(id, self.round));
        let mut next: Vec<StackId> = self.standing().map(|(id, _)| id).collect();
        next.sort_by_key(|&id| self.rank(id, self.round + 1));
        let now = self.active().into_iter().chain(waiting).map(|id| (id, self.round));
        now.chain(next.into_iter().map(|id| (id, self.round + 1))).collect()
    }

    /// Of two that are as quick, the attacker's goes first in odd rounds.
    fn rank(&self, id: StackId, round: u32) -> (Reverse<u32>, bool, StackId) {
        let stack = &self.stacks[id];
        (Reverse(stack.stat(Stat::Initiative)), (stack.side == Side::Attacker) == round.is_multiple_of(2), id)
    }

    pub(super) fn traits(&self, id: StackId) -> impl Iterator<Item = &Trait> {
        self.stacks[id].unit.traits.iter().filter_map(|name| self.art.definitions().traits.get(name))
    }

    /// Ends the turn that is under way, if any, and begins the next in which someone can act.
    pub(super) fn pass_turn(&mut self) {
        self.active().into_iter().for_each(|id| self.wear_off(id));
        while !self.judge() {
            self.waiting.retain(|&id| self.stacks[id].health > 0);
            let Some(id) = self.waiting.iter().copied().min_by_key(|&id| self.rank(id, self.round)) else {
                self.begin_round();
                continue;
            };
            self.waiting.retain(|&other| other != id);
            self.stacks[id].boosts.retain(|boost| boost.turns > 0);
            if self.stacks[id].stunned > 0 {
                self.stacks[id].stunned -= 1;
                self.events.push(Event::Stunned(id));
                self.wear_off(id);
                continue;
            }
            (self.phase, self.has_moved, self.has_cast) = (Phase::Turn(id), false, false);
            self.events.push(Event::TurnBegan(id));
            let essence = &mut self.essence[self.stacks[id].side as usize];
            *essence = (*essence + u32::from(self.stacks[id].unit.essence)).min(MOST_ESSENCE);
            let effects: Vec<_> = self.traits(id).flat_map(|own| own.each_turn.iter().cloned()).collect();
            self.apply(id, &effects, self.stacks[id].cell, &[id]);
            if self.stacks[id].health > 0 {
                self.judge();
                return;
            }
        }
    }

    fn wear_off(&mut self, id: StackId) {
        self.stacks[id].boosts.retain_mut(|boost| {
            let lasts = boost.turns != 1;
            boost.turns = boost.turns.saturating_sub(1);
            lasts
        });
    }

    fn begin_round(&mut self) {
        if self.round >= MOST_ROUNDS || self.round - self.last_blood >= MOST_QUIET_ROUNDS {
            return self.end(Outcome::Stalemate);
        }
        self.round += 1;
        self.waiting = self.standing().map(|(id, _)| id).collect();
        self.stacks.iter_mut().for_each(|stack| stack.retaliations = 0);
        self.events.push(Event::RoundBegan(self.round));
        let round = self.round;
        self.cue(|cue| *cue == Cue::Round(round));
    }

    /// Ends the battle if a side has nobody left. Returns whether it is over.
    pub(super) fn judge(&mut self) -> bool {
        let beaten = Side::BOTH.into_iter().find(|&side| self.standing().all(|(_, stack)| stack.side != side));
        if let Some(side) = beaten.filter(|_| self.outcome().is_none()) {
            self.end(Outcome::Won(side.other()));
        }
        self.outcome().is_some()
    }

    pub(super) fn end(&mut self, outcome: Outcome) {
        self.phase = Phase::Over(outcome);
        self.events.push(Event::Ended(outcome));
    }

    /// Ends it unfought.
    pub(crate) fn settle(&mut self, winner: Side) {
        self.phase = Phase::Over(Outcome::Won(winner));
    }

    /// The nodes of the scripted events that are still to come.
    pub(crate) fn cues(&self) -> impl Iterator<Item = &str> {
        self.cues.iter().map(|(_, node)| node.as_str())
    }

    /// Counts a scripted event as having happened. Returns whether it was still to come.
    pub(crate) fn drop_cue(&mut self, node: &str) -> bool {
        let index = self.cues().position(|own| own == node);
        index.map(|index| self.cues.remove(index)).is_some()
    }

    /// Sets off the scripted events that wait for this, once each.
    pub(super) fn cue(&mut self, is_due: impl Fn(&Cue) -> bool) {
        self.events.extend(self.cues.extract_if(.., |(cue, _)| is_due(cue)).map(|(_, node)| Event::Talk(node)));
    }
}
