//! What a player keeps from one road to another: checkpoints, unlocked battles, achievements and statistics.

use std::sync::Arc;

use cartouche_formats::Value;
use cartouche_formats::renames::{Named, Rename};
use serde::{Deserialize, Serialize};

use super::fight::Venue;
use super::{Game, Input, NoticeKind, State};
use crate::knowledge::label;
use crate::story::Origin;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Profile {
    /// A tree, in which each comes after its parent.
    pub checkpoints: Vec<Checkpoint>,
    pub battles: Vec<Unlocked>,
    /// Their variables, in the order in which they were earned.
    pub achievements: Vec<String>,
    pub statistics: Statistics,
    /// The lines that have been read, as sorted hashes.
    seen: Vec<u64>,
}

/// The first arrival at a hub on one road, or the ending of that road.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Checkpoint {
    pub title: String,
    /// The one before it on its road.
    pub parent: Option<usize>,
    /// The last choice on the way.
    pub after: String,
    /// An ending has none.
    pub state: Option<Arc<State>>,
}

/// A battle that has been met, and can be fought again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Unlocked {
    pub name: String,
    pub is_won: bool,
    pub(super) venue: Venue,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Statistics {
    /// Inputs of any sort.
    pub moves: u32,
    pub lines: u32,
    pub choices: u32,
    pub steps: u32,
    pub battles_won: u32,
    pub battles_lost: u32,
    pub rewinds: u32,
}

pub(super) fn add_one(count: &mut u32) {
    *count = count.saturating_add(1);
}

impl Profile {
    /// The checkpoint at `index` and those before it on its road, the latest first.
    pub fn road(&self, index: Option<usize>) -> impl Iterator<Item = usize> {
        let parent = |&index: &usize| self.checkpoints[index].parent.filter(|&parent| parent < index);
        std::iter::successors(index.filter(|&index| index < self.checkpoints.len()), parent)
    }

    /// Whether a line has been read, or an option taken, in its present words.
    pub fn has_seen(&self, line: &Origin) -> bool {
        self.seen.binary_search(&line.reading()).is_ok()
    }

    /// Returns whether it had been read before.
    pub(super) fn read(&mut self, line: &Origin, is_choice: bool) -> bool {
        add_one(if is_choice { &mut self.statistics.choices } else { &mut self.statistics.lines });
        self.seen.binary_search(&line.reading()).map_err(|place| self.seen.insert(place, line.reading())).is_ok()
    }

    pub(super) fn count(&mut self, input: &Input) {
        if !matches!(input, Input::Wait(_)) {
            add_one(&mut self.statistics.moves);
        }
        match input {
            Input::Step => add_one(&mut self.statistics.steps),
            Input::Rewind(_) => add_one(&mut self.statistics.rewinds),
            _ => {}
        }
    }

    /// The state of each checkpoint follows by itself, when it is restored.
    pub(crate) fn follow(&mut self, rename: &Rename) {
        self.checkpoints.iter_mut().for_each(|checkpoint| rename.follow(Named::Node, &mut checkpoint.title));
        self.achievements.iter_mut().for_each(|variable| rename.follow(Named::Variable, variable));
        self.battles.iter_mut().for_each(|battle| battle.venue.follow(rename));
    }
}

impl Game {
    /// The last checkpoint on the road that is being played.
    pub fn checkpoint(&self) -> Option<usize> {
        self.world.checkpoint
    }

    /// Counts what another profile has read as read here too.
    #[doc(hidden)]
    pub fn remember_reading(&mut self, earlier: &Profile) {
        if let Some(talk) = &mut self.talk {
            talk.is_seen = talk.line.as_ref().is_some_and(|line| earlier.has_seen(&line.origin));
        }
        self.profile.seen.extend(&earlier.seen);
        self.profile.seen.sort_unstable();
        self.profile.seen.dedup();
    }

    /// Adds to the profile whatever play has just earned.
    pub(super) fn take_stock(&mut self) {
        if self.world.suspended.is_some() {
            return;
        }
        for variable in &self.build.knowledge.clone().achievements {
            if !self.profile.achievements.contains(variable) && self.runner.get(variable) == Some(Value::Bool(true)) {
                self.profile.achievements.push(variable.clone());
                self.tell(NoticeKind::Achieved, format!("Achievement: {}", label(variable)));
                self.sounds.push("achievement".into());
            }
        }
        let hub = self.talk().filter(|talk| talk.is_hub && talk.pause.is_none()).map(|talk| talk.node.as_str());
        let (parent, checkpoints) = (self.world.checkpoint, &self.profile.checkpoints);
        let is_new = |title: &&str| self.profile.road(parent).all(|index| checkpoints[index].title != *title);
        let Some(title) = hub.or(self.ending()).filter(is_new).map(String::from) else { return };
        let mut state = hub.map(|_| State { backlog: Vec::new(), ..self.state() });
        let is_same = |old: &Checkpoint| {
            (old.parent, &old.title) == (parent, &title)
                && old.state.as_ref().map(|own| own.story.variables())
                    == state.as_ref().map(|own| own.story.variables())
        };
        let index = checkpoints.iter().position(is_same).unwrap_or(checkpoints.len());
        self.world.checkpoint = Some(index);
        if index == checkpoints.len() {
            state.iter_mut().for_each(|state| state.world.checkpoint = Some(index));
            let after = self.world.last_choice.clone();
            self.profile.checkpoints.push(Checkpoint { title, parent, after, state: state.map(Arc::new) });
        }
    }
}
