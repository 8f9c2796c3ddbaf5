//! Stops play at a chosen line, and when a chosen variable changes.

use std::collections::BTreeMap;

use cartouche_formats::Value;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::Game;

use crate::window::testing::Testing;

#[derive(Default)]
pub struct Breaks {
    /// Why play stands still, if it does.
    pub held: Option<String>,
    /// How many moves had been made at the last look, and the values then.
    seen: Option<(usize, BTreeMap<String, Option<Value>>)>,
}

impl Breaks {
    /// What the tester has just changed by hand is no news.
    pub fn forget(&mut self) {
        self.held = None;
        self.seen.iter_mut().for_each(|(moves, values)| (*moves, *values) = (*moves + 1, BTreeMap::new()));
    }

    pub fn watch(&mut self, game: &Game, testing: &Testing) {
        let values = testing.break_variables.iter().map(|name| (name.clone(), game.runner().get(name)));
        let (moves, values): (usize, BTreeMap<String, Option<Value>>) = (game.recording().1.len(), values.collect());
        let (earlier, before) = self.seen.replace((moves, values.clone())).unzip();
        if earlier == Some(moves) {
            return;
        }
        let change = before.into_iter().flatten().find_map(|(name, old)| {
            let (old, new) = old.zip(values.get(&name)?.clone()).filter(|(old, new)| old != new)?;
            Some(format!("Stopped: {} changed from {old} to {new}.", label(&name)))
        });
        let shown = game.talk().into_iter().flat_map(|talk| {
            talk.line.iter().filter(|_| talk.options.is_empty()).chain(talk.options.iter().map(|option| &*option.line))
        });
        let mut marked = shown.filter(|line| testing.break_lines.iter().any(|own| own.is(&line.origin)));
        self.held = change.or(marked.next().map(|line| format!("Stopped at “{line}”."))).or(self.held.take());
    }
}
