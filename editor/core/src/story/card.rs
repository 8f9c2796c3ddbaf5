//! What the graph shows of a node.

use std::collections::HashMap;

use cartouche_formats::yarn::{Kind, Node, Script};
use cartouche_formats::{FilePath, Span};
use cartouche_runtime::knowledge::Knowledge;

use super::phrase::Effect;
use super::{Exit, Source, shown_words};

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
    Hub,
    Ending,
    Note,
}

#[derive(Clone, Debug)]
pub struct Card {
    pub id: CardId,
    pub kind: CardKind,
    pub span: Span,
    pub position: Option<[f32; 2]>,
    /// Each line's speaker and words.
    pub lines: Vec<(Option<String>, String)>,
    /// The facts that can be learned here.
    pub learns: Vec<String>,
    pub exits: Vec<Exit>,
}

impl CardId {
    pub fn new(file: &FilePath, title: &str) -> Self {
        Self { file: file.clone(), title: title.into(), nth: 0 }
    }

    /// The card whose text holds an offset, or else the one before it.
    pub fn at(file: &FilePath, script: &Script, offset: usize) -> Option<Self> {
        let before = script.nodes().partition_point(|node| node.span.start <= offset).max(1);
        let (node, earlier) = script.nodes().get(..before)?.split_last()?;
        let title = script.title(node);
        Some(Self {
            nth: earlier.iter().filter(|other| script.title(other) == title).count(),
            ..Self::new(file, title)
        })
    }

    pub fn node<'a>(&self, script: &'a Script) -> Option<&'a Node> {
        script.nodes().iter().filter(|node| script.title(node) == self.title).nth(self.nth)
    }
}

impl CardKind {
    pub fn of(script: &Script, node: &Node) -> Self {
        match script.header(node, "kind") {
            Some("dilemma") => Self::Dilemma,
            Some("topic") => Self::Topic,
            Some("goal") => Self::Goal,
            Some("hub") => Self::Hub,
            _ if script.header(node, "style") == Some("note") => Self::Note,
            _ if script.header(node, "tags").is_some_and(|tags| tags.split([' ', ',']).any(|tag| tag == "ending")) => {
                Self::Ending
            }
            _ => Self::Talk,
        }
    }

    /// Whether play goes through such a card, so that it has sockets.
    pub fn is_played(self) -> bool {
        !matches!(self, Self::Topic | Self::Goal | Self::Note)
    }
}

impl Source<'_> {
    /// One card for each node, in the script's order.
    pub fn cards(&self, knowledge: &Knowledge) -> Vec<Card> {
        let script = self.script;
        let mut counts: HashMap<&str, usize> = HashMap::new();
        let card = |node: &Node| {
            let title = script.title(node);
            let nth = *counts.entry(title).and_modify(|count| *count += 1).or_default();
            let kind = CardKind::of(script, node);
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
            Card {
                id: CardId { nth, ..CardId::new(self.file, title) },
                kind,
                span: node.span.clone(),
                position: script.header(node, "position").and_then(parse_position),
                lines: lines
                    .map(|line| (self.speaker(line).map(String::from), shown_words(script.slice(&line.words))))
                    .collect(),
                learns,
                exits: if kind.is_played() { self.exits(node, knowledge) } else { Vec::new() },
            }
        };
        script.nodes().iter().map(card).collect()
    }
}

pub(super) fn parse_position(text: &str) -> Option<[f32; 2]> {
    const FARTHEST: f32 = 1e7;
    let coordinate = |text: &str| text.trim().parse().ok().filter(|value: &f32| value.abs() < FARTHEST);
    let (x, y) = text.split_once(',')?;
    Some([coordinate(x)?, coordinate(y)?])
}
