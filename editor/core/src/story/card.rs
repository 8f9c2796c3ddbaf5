//! What the graph shows of a node.

use cartouche_formats::FilePath;
use cartouche_formats::yarn::{Kind, Node, Part, Script, Statement};
use cartouche_runtime::knowledge::Knowledge;

use super::phrase::Effect;
use super::{Exit, Source, Status, phrase, shown_words};

/// Names a card across edits. `nth` tells apart the nodes of one file that share a title.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CardId {
    pub file: FilePath,
    pub title: String,
    pub nth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardKind {
    Talk,
    Dilemma,
    Topic,
    Goal,
    Item,
    Quest,
    Achievement,
    Hub,
    Ending,
    Note,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub id: CardId,
    pub kind: CardKind,
    pub status: Status,
    pub open_comments: usize,
    /// Its `color:` header.
    pub colour: Option<String>,
    pub cluster: Option<String>,
    pub stakes: Option<String>,
    /// When it plays, in words, if it is one of a node group.
    pub when: Option<String>,
    pub position: Option<[f32; 2]>,
    /// Each line's speaker and words.
    pub lines: Vec<(Option<String>, String)>,
    /// The facts that can be learned here.
    pub learns: Vec<String>,
    /// What each of its `<<battle>>` commands names.
    pub battles: Vec<String>,
    /// A moral choice's options that have no socket.
    pub weighed: Vec<Exit>,
    pub exits: Vec<Exit>,
}

impl CardId {
    pub fn new(file: &FilePath, title: &str) -> Self {
        Self { file: file.clone(), title: title.into(), nth: 0 }
    }

    /// The card whose text holds an offset, or else the one before it.
    pub fn at(file: &FilePath, script: &Script, offset: usize) -> Option<Self> {
        Some(Self::of(file, script, script.node_near(offset)?))
    }

    /// The card of a script's node, by its index.
    pub fn of(file: &FilePath, script: &Script, index: usize) -> Self {
        let title = script.nodes()[index].title();
        Self { nth: script.titled(title).partition_point(|&other| other < index), ..Self::new(file, title) }
    }

    pub fn index(&self, script: &Script) -> Option<usize> {
        script.titled(&self.title).get(self.nth).copied()
    }

    pub fn node<'a>(&self, script: &'a Script) -> Option<&'a Node> {
        Some(&script.nodes()[self.index(script)?])
    }
}

impl CardKind {
    pub fn of(node: &Node) -> Self {
        match node.value("kind") {
            Some("dilemma") => Self::Dilemma,
            Some("topic") => Self::Topic,
            Some("goal") => Self::Goal,
            Some("item") => Self::Item,
            Some("quest") => Self::Quest,
            Some("achievement") => Self::Achievement,
            Some("hub") => Self::Hub,
            _ if node.value("style") == Some("note") => Self::Note,
            _ if node.value("tags").is_some_and(|tags| tags.split([' ', ',']).any(|tag| tag == "ending")) => {
                Self::Ending
            }
            _ => Self::Talk,
        }
    }

    /// Whether play goes through such a card, so that it has sockets.
    pub fn is_played(self) -> bool {
        matches!(self, Self::Talk | Self::Dilemma | Self::Hub | Self::Ending)
    }
}

impl Source<'_> {
    /// One card for each node, in the script's order.
    pub fn cards(&self, knowledge: &Knowledge) -> Vec<Card> {
        (0..self.script.nodes().len()).map(|index| self.card(index, knowledge)).collect()
    }

    pub fn card(&self, index: usize, knowledge: &Knowledge) -> Card {
        let (script, node) = (self.script, &self.script.nodes()[index]);
        let header = |key: &str| node.value(key).filter(|value| !value.is_empty()).map(String::from);
        let when: Vec<String> = node.conditions.iter().map(|guard| phrase::guard(script, guard, knowledge)).collect();
        let kind = CardKind::of(node);
        let spoken = node.statements().filter(|statement| !matches!(statement.kind, Kind::Options(_)));
        let lines = spoken.flat_map(|statement| statement.lines());
        let mut learns: Vec<String> = Vec::new();
        for statement in node.statements() {
            if let Some(Effect::Learns(fact)) = Effect::of(script, statement, knowledge)
                && !learns.iter().any(|known| known == fact)
            {
                learns.push(fact.into());
            }
        }
        let exits = if kind.is_played() { self.exits(node, knowledge) } else { Vec::new() };
        Card {
            id: CardId::of(self.file, script, index),
            kind,
            status: Status::of(node),
            open_comments: node.values("comment").count(),
            colour: header("color"),
            cluster: header("cluster"),
            stakes: header("stakes"),
            when: (!when.is_empty()).then(|| when.join(", ")),
            position: node.value("position").and_then(parse_position),
            lines: lines
                .map(|line| (self.speaker(line).map(String::from), shown_words(script.slice(&line.words))))
                .collect(),
            learns,
            battles: node.statements().filter_map(foe_of).map(String::from).collect(),
            weighed: if kind == CardKind::Dilemma { self.weighty_options(node, &exits, knowledge) } else { Vec::new() },
            exits,
        }
    }
}

/// What a `<<battle>>` names, up to any value in braces.
pub(super) fn foe_of(statement: &Statement) -> Option<&str> {
    let Kind::Command(parts) = &statement.kind else { return None };
    let Some(Part::Text(text)) = parts.first() else { return None };
    let rest = text.strip_prefix("battle").filter(|rest| rest.is_empty() || rest.starts_with(char::is_whitespace))?;
    Some(rest.trim())
}

pub(super) fn parse_position(text: &str) -> Option<[f32; 2]> {
    const FARTHEST: f32 = 1e7;
    let coordinate = |text: &str| text.trim().parse().ok().filter(|value: &f32| value.abs() < FARTHEST);
    let (x, y) = text.split_once(',')?;
    Some([coordinate(x)?, coordinate(y)?])
}
