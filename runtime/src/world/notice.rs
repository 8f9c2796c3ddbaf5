//! Short messages about what the story just did.

use cartouche_formats::Value;

use crate::knowledge::{Knowledge, label, words};
use crate::story::Runner;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notice {
    pub kind: NoticeKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    Learned,
    Served,
    Cost,
    /// A command that is the game's own to carry out.
    Command,
    Problem,
}

/// The facts known and the standing of each goal, to compare before and after the story runs.
pub(super) struct Standing {
    facts: Vec<(String, bool)>,
    goals: Vec<(String, f32)>,
}

impl Standing {
    pub fn of(knowledge: &Knowledge, runner: &Runner) -> Self {
        let facts = knowledge.topics.iter().flat_map(|topic| &topic.facts).map(|fact| &fact.variable);
        let mut facts: Vec<(String, bool)> =
            facts.map(|name| (name.clone(), runner.get(name) == Some(Value::Bool(true)))).collect();
        facts.sort();
        facts.dedup();
        let number = |name: &str| if let Some(Value::Number(value)) = runner.get(name) { value as f32 } else { 0.0 };
        Self {
            facts,
            goals: knowledge.goals.iter().map(|goal| (goal.variable.clone(), number(&goal.variable))).collect(),
        }
    }

    pub fn changes_since(&self, before: &Self, runner: &Runner) -> Vec<Notice> {
        let learned =
            self.facts.iter().zip(&before.facts).filter(|(now, then)| now.1 && !then.1).map(|((name, _), _)| {
                let description = runner.program().variable(name).map(|variable| variable.description.as_str());
                let text = description.filter(|text| !text.is_empty()).map_or_else(|| words(name), String::from);
                Notice { kind: NoticeKind::Learned, text: format!("Learned: {text}") }
            });
        let moved = self.goals.iter().zip(&before.goals).filter(|(now, then)| now.1 != then.1).map(
            |((name, now), (_, then))| {
                let kind = if now > then { NoticeKind::Served } else { NoticeKind::Cost };
                Notice { kind, text: format!("{} {:+}", label(name), now - then) }
            },
        );
        learned.chain(moved).collect()
    }
}
