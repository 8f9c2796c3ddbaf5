//! Short messages about what the story just did.

use cartouche_formats::Value;

use super::Game;
use crate::knowledge::{label, words};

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
    Item,
    Locked,
    Quest,
    Party,
    Achieved,
    News,
    /// A command that is the game's own to carry out.
    Command,
    Problem,
}

/// All that the journal shows, to compare before and after the story runs.
pub(super) struct Standing {
    facts: Vec<(String, bool)>,
    goals: Vec<f64>,
    items: Vec<f64>,
    /// How many stages of each have been reached.
    quests: Vec<usize>,
}

impl Standing {
    pub fn of(game: &Game) -> Self {
        let (knowledge, runner) = (game.knowledge(), game.runner());
        let facts = knowledge.topics.iter().flat_map(|topic| &topic.facts).map(|fact| &fact.variable);
        let mut facts: Vec<(String, bool)> =
            facts.map(|name| (name.clone(), runner.get(name) == Some(Value::Bool(true)))).collect();
        facts.sort();
        facts.dedup();
        Self {
            facts,
            goals: knowledge.goals.iter().map(|goal| game.count_of(&goal.variable)).collect(),
            items: knowledge.items.iter().map(|item| game.count_of(item)).collect(),
            quests: knowledge.quests.iter().map(|quest| quest.reached(runner.get(&quest.variable)).len()).collect(),
        }
    }
}

impl Game {
    /// A variable's `///` comment.
    pub fn description(&self, variable: &str) -> Option<&str> {
        Some(self.build.program.variable(variable)?.description.as_str()).filter(|text| !text.is_empty())
    }

    /// Tells the player of what has changed.
    pub(super) fn announce(&mut self, before: &Standing) {
        let (now, knowledge, count) = (Standing::of(self), self.build.knowledge.clone(), self.notices.len());
        let book = self.phrasebook.clone();
        let lower = |name: &str| {
            Some(book.name(&label(name)).to_owned()).filter(|own| *own != label(name)).unwrap_or_else(|| words(name))
        };
        for ((name, _), _) in now.facts.iter().zip(&before.facts).filter(|(now, then)| now.1 && !then.1) {
            self.tell(
                NoticeKind::Learned,
                format!("Learned: {}", self.description(name).map_or_else(|| lower(name), |own| book.name(own).into())),
            );
        }
        let gains =
            |now: &[f64], then: &[f64]| Vec::from_iter(now.iter().zip(then).map(|(now, then)| (now - then) as f32));
        for (goal, gain) in
            knowledge.goals.iter().zip(gains(&now.goals, &before.goals)).filter(|(_, gain)| *gain != 0.0)
        {
            self.tell(
                if gain > 0.0 { NoticeKind::Served } else { NoticeKind::Cost },
                format!("{} {gain:+}", book.name(&label(&goal.variable))),
            );
        }
        for (item, gain) in
            knowledge.items.iter().zip(gains(&now.items, &before.items)).filter(|(_, gain)| *gain != 0.0)
        {
            let times = if gain.abs() == 1.0 { String::new() } else { format!(" × {}", gain.abs()) };
            self.tell(
                NoticeKind::Item,
                format!("{}: {}{times}", if gain > 0.0 { "Gained" } else { "Gave up" }, lower(item)),
            );
        }
        for (quest, (now, _)) in
            knowledge.quests.iter().zip(now.quests.iter().zip(&before.quests)).filter(|(_, (now, then))| now > then)
        {
            self.tell(
                NoticeKind::Quest,
                format!("{}: {}", book.name(&self.build.caption(&quest.title)), book.name(&quest.stages[now - 1])),
            );
        }
        let has = |kind: NoticeKind| self.notices[count..].iter().any(|notice| notice.kind == kind);
        let sounds = [(NoticeKind::Item, "item"), (NoticeKind::Learned, "learn"), (NoticeKind::Quest, "learn")];
        self.sounds.extend(sounds.into_iter().find(|(kind, _)| has(*kind)).map(|(_, sound)| sound.into()));
    }
}
