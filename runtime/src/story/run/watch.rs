//! Lets the prover see what a real playthrough does, from inside the runner.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::Value;

use super::Runner;
use crate::story::code::Formula;

/// A moment in play. The first two numbers of each are a body and an instruction of it, and a third is an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Spot {
    /// Before an instruction is carried out.
    Before(usize, usize),
    /// A line is shown, or an option is open.
    Shown(usize, usize, usize),
    Chosen(usize, usize, usize),
    /// Before a member of this title is picked.
    Entering(usize),
    Entered(usize),
    /// The party meets an entity, by the hash of its map and id.
    Met(u64),
    Unlocked(u64),
}

/// What is worked out at a spot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ask {
    /// It is asked only while this mark has not been made.
    pub unspent: Option<usize>,
    /// An empty one is true.
    pub formula: Formula,
}

#[derive(Clone, Default)]
pub(crate) struct Watch {
    pub asks: Arc<HashMap<Spot, Vec<(usize, Ask)>>>,
    /// The number of each ask that was not false, with its value.
    pub answers: Vec<(usize, Value)>,
    /// The frames, as they were at the last `<<battle>>`.
    pub before_battle: Vec<(usize, usize)>,
}

impl Runner {
    pub(crate) fn note(&mut self, spot: Spot) {
        let Some(asks) = self.host.watch.as_ref().and_then(|watch| watch.asks.get(&spot)) else { return };
        let due = asks.iter().filter(|(_, ask)| ask.unspent.is_none_or(|mark| self.memory.marks[mark] == 0));
        let values = due.filter_map(|(number, ask)| {
            let value = if ask.formula.is_empty() { Value::Bool(true) } else { self.peek(&ask.formula).ok()? };
            (value != Value::Bool(false)).then_some((*number, value))
        });
        let values: Vec<(usize, Value)> = values.collect();
        self.host.watch.iter_mut().for_each(|watch| watch.answers.extend_from_slice(&values));
    }

    pub(crate) fn watch(&mut self) -> &mut Option<Watch> {
        &mut self.host.watch
    }

    /// The body and the instruction of each node in play.
    pub(crate) fn frames(&self) -> Vec<(usize, usize)> {
        self.frames.iter().map(|frame| (frame.body, frame.at)).collect()
    }

    #[cfg(feature = "prove")]
    pub(crate) fn frames_before_battle(&self) -> &[(usize, usize)] {
        self.host.watch.as_ref().map_or(&[], |watch| &watch.before_battle)
    }

    /// How often each title has been left, and each mark made.
    #[cfg(feature = "prove")]
    pub(crate) fn counts(&self) -> (&[u32], &[u32]) {
        (&self.memory.visits, &self.memory.marks)
    }
}
