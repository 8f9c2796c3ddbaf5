//! Adding, moving and deleting whole cards.

use std::collections::HashSet;

use cartouche_formats::Project;
use cartouche_formats::yarn::{self, Kind, Node};
use cartouche_runtime::knowledge::Knowledge;

use super::card::parse_position;
use super::rows::new_line;
use super::source::{Gap, back_to_front};
use super::{CardId, CardKind, Source, declarations, variable_from};
use crate::Edit;

/// What a writer typed as a title that Yarn allows: "the old mill" gives `TheOldMill`.
pub fn title_from(typed: &str) -> String {
    let typed = typed.trim();
    if yarn::is_name(typed) {
        return typed.into();
    }
    let words = typed.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c));
    let capitalised = words.flat_map(|word| {
        let mut letters = word.chars().filter(|c| c.is_alphanumeric());
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    });
    let title: String = capitalised.collect();
    if title.starts_with(|c: char| c.is_ascii_digit()) { format!("_{title}") } else { title }
}

/// `wanted`, with a number after it if a node has that title.
pub fn fresh_title(project: &Project, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned())
        .chain(numbered)
        .find(|title| Source::find(project, title).is_none())
        .unwrap_or_default()
}

/// Adds a card at the end of a script, ready to be written in.
pub fn add_card(
    source: &Source<'_>,
    kind: CardKind,
    title: &str,
    position: Option<[f32; 2]>,
    speaker: Option<&str>,
) -> Edit {
    let line = || new_line(speaker, "");
    let declared = |value: &str| format!("<<declare {} = {value}>>", variable_from(title));
    let option = || format!("-> {}", new_line(None, ""));
    let (headers, body): (&[&str], Vec<String>) = match kind {
        CardKind::Talk => (&[], vec![line()]),
        CardKind::Dilemma => (&["kind: dilemma"], vec![line(), option(), option()]),
        CardKind::Topic => (&["kind: topic", "tiers: rumour 1"], Vec::new()),
        CardKind::Goal => (&["kind: goal"], vec![declared("0")]),
        CardKind::Item => (&["kind: item"], vec![declared("0")]),
        CardKind::Quest => {
            (&["kind: quest"], vec![declared("0"), new_line(None, "It has begun."), new_line(None, "It is done.")])
        }
        CardKind::Achievement => (&["kind: achievement"], vec![declared("false")]),
        CardKind::Hub => (&["kind: hub"], vec![line()]),
        CardKind::Ending => (&["tags: ending"], vec![line()]),
        CardKind::Note => (&["style: note"], vec![line()]),
    };
    source.append_node(title, headers, position, body)
}

impl Source<'_> {
    pub(super) fn append_node(
        &self,
        title: &str,
        headers: &[&str],
        position: Option<[f32; 2]>,
        body: Vec<String>,
    ) -> Edit {
        let mut rows: Vec<String> = Vec::new();
        if !self.script.nodes().is_empty() {
            rows.push(String::new());
        }
        rows.push(format!("title: {title}"));
        rows.extend(headers.iter().map(|&header| header.into()));
        rows.extend(position.map(|position| format!("position: {}", position_text(position))));
        rows.push("---".into());
        rows.extend(body);
        rows.push("===".into());
        self.insert(&Gap { offset: self.script.text().len(), indent: String::new() }, &rows)
    }

    /// Removes a node, with the blank line before it.
    pub(super) fn remove_node(&self, node: &Node) -> Edit {
        let blank = node.leading.last().filter(|line| self.script.slice(line).trim().is_empty());
        self.remove(&(blank.map_or(node.span.start, |line| line.start)..node.span.end))
    }

    /// A place for a new card: to the right of `beside`, or else under the first column.
    /// `None` in a script whose cards have no positions, where the graph lays them out.
    pub fn free_position(&self, beside: Option<&Node>) -> Option<[f32; 2]> {
        self.free_slot(beside, if beside.is_some() { 1.0 } else { 0.0 }, 260.0)
    }

    /// As [`Self::free_position`], for a topic or a goal. These stand to the left of the first card, out of the wires' way.
    pub fn margin_position(&self) -> Option<[f32; 2]> {
        self.free_slot(None, -1.0, 180.0)
    }

    fn free_slot(&self, beside: Option<&Node>, columns: f32, height: f32) -> Option<[f32; 2]> {
        const COLUMN: f32 = 380.0;
        let position = |node: &Node| node.value("position").and_then(parse_position);
        let placed = || self.script.nodes().iter().filter_map(|node| Some((position(node)?, node)));
        let first = if self.script.nodes().is_empty() { [0.0, 0.0] } else { placed().next()?.0 };
        let [x, mut y] = beside.and_then(position).unwrap_or(first);
        let x = x + columns * COLUMN;
        let mut column: Vec<(f32, &Node)> = placed()
            .filter(|([left, _], _)| (left - x).abs() < COLUMN - 40.0)
            .map(|([_, top], node)| (top, node))
            .collect();
        column.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (top, node) in column {
            if top < y + height {
                y = y.max(top + room_for(node));
            }
        }
        Some([x, y])
    }

    /// The edits that make a played card a talk, a moral choice, a hub or an ending.
    pub fn set_kind(&self, node: &Node, kind: CardKind) -> Vec<Edit> {
        let header = match kind {
            CardKind::Dilemma => "dilemma",
            CardKind::Hub => "hub",
            _ => "",
        };
        let mut edits = vec![self.set_header(node, "kind", header)];
        let tags: Vec<&str> =
            node.value("tags").unwrap_or_default().split([' ', ',']).filter(|tag| !tag.is_empty()).collect();
        if tags.contains(&"ending") != (kind == CardKind::Ending) {
            let kept =
                tags.into_iter().filter(|tag| *tag != "ending").chain((kind == CardKind::Ending).then_some("ending"));
            edits.push(self.set_header(node, "tags", &kept.collect::<Vec<_>>().join(" ")));
        }
        back_to_front(edits)
    }

    /// The edits that move some of this script's cards.
    pub fn move_cards<'a>(&self, moves: impl IntoIterator<Item = (&'a Node, [f32; 2])>) -> Vec<Edit> {
        back_to_front(
            moves.into_iter().map(|(node, to)| self.set_header(node, "position", &position_text(to))).collect(),
        )
    }
}

/// No less than the height of a node's card on the graph, with a gap under it.
fn room_for(node: &Node) -> f32 {
    let rows = node.statements().map(|own| match own.kind {
        Kind::Jump(_) | Kind::Detour(_) | Kind::Declare { .. } => 1,
        _ => own.choices().len(),
    });
    let lines = node.statements().filter(|own| matches!(own.kind, Kind::Line(_))).take(4).count();
    130.0 + 40.0 * (lines + rows.sum::<usize>()) as f32
}

fn position_text([x, y]: [f32; 2]) -> String {
    format!("{},{}", x.round() as i64, y.round() as i64)
}

/// Deletes cards, with the wires that lead to them from any script. Variables that are still used are kept.
pub fn delete_cards(project: &Project, knowledge: &Knowledge, cards: &[CardId]) -> Vec<Edit> {
    let chosen: HashSet<*const Node> =
        cards.iter().filter_map(|card| card.node(project.script(&card.file)?)).map(std::ptr::from_ref).collect();
    let all = Source::all(project).flat_map(|source| source.script.nodes().iter().map(move |node| (source, node)));
    let (doomed, kept): (Vec<_>, Vec<_>) = all.partition(|(_, node)| chosen.contains(&std::ptr::from_ref(*node)));
    // A wire stays while another node of a group still answers to the title.
    let mut gone: HashSet<&str> = doomed.iter().map(|(_, node)| node.title()).collect();
    kept.iter().for_each(|(_, node)| _ = gone.remove(node.title()));
    let is_gone = |title: &str| gone.contains(title);
    let mut edits: Vec<Edit> = Vec::new();
    for (source, node) in &doomed {
        edits.push(source.remove_node(node));
    }
    for (source, node) in &kept {
        let exits = source.exits(node, knowledge);
        let wires = exits.iter().filter(|exit| exit.target.title().is_some_and(is_gone));
        edits.extend(wires.filter_map(|exit| source.unwire(exit)));
    }
    edits.extend(declarations::rehome(project, &doomed, &kept));
    back_to_front(edits)
}
