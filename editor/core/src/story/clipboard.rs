//! Cards as Yarn text for the clipboard, and such text as cards of a script.

use std::collections::{HashMap, HashSet};

use cartouche_formats::yarn::{self, Kind, Node, Script};
use cartouche_formats::{Id, Project};

use super::card::parse_position;
use super::source::{Gap, applied};
use super::topics::is_declared;
use super::{CardId, Source, Status, Symbol, back_to_front, line_ids, mentions};
use crate::Edit;

impl Source<'_> {
    pub fn copy_cards(&self, cards: &[CardId]) -> String {
        let nodes = cards.iter().filter_map(|card| card.node(self.script));
        let texts =
            nodes.map(|node| format!("{}\n", self.script.slice(&node.span).trim_start_matches('\u{feff}').trim_end()));
        texts.collect::<Vec<_>>().join("\n").replace("\r\n", "\n").replace('\r', "\n")
    }

    /// Removes cards and nothing else, so that the wires to them hold again once they are pasted.
    pub fn cut_cards(&self, cards: &[CardId]) -> Vec<Edit> {
        back_to_front(
            cards.iter().filter_map(|card| card.node(self.script)).map(|node| self.remove_node(node)).collect(),
        )
    }

    /// Adds the nodes of `text` at the end, with their top left at `corner`. `None` if it holds no node.
    ///
    /// A title or a line id that the project has is changed, and wires among the new cards follow. A variable that
    /// it has is not declared again. A member of a node group keeps its title, and so joins the group.
    pub fn paste_cards(&self, project: &Project, text: &str, corner: Option<[f32; 2]>) -> Option<(Vec<CardId>, Edit)> {
        let script = Script::parse(text.replace("\r\n", "\n").replace('\r', "\n") + "\n");
        let pasted = Source { file: self.file, script: &script };
        let nodes: Vec<&Node> =
            script.nodes().iter().filter(|node| node.open.is_some() && yarn::is_name(node.title())).collect();
        let (titles, ids) = (new_titles(project, &nodes), line_ids(project));
        let position = |node: &Node| node.value("position").and_then(parse_position);
        let origin = nodes.iter().filter_map(|node| position(node)).reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]);

        let (mut cards, mut rows): (Vec<CardId>, Vec<String>) = Default::default();
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for (index, node) in nodes.iter().enumerate() {
            let offset = position(node).zip(origin).map(|([x, y], [left, top])| [x - left, y - top]);
            let [right, down] = offset.unwrap_or([index as f32 * 380.0, 0.0]);
            let mut edits = match corner {
                Some([x, y]) => pasted.move_cards([(*node, [x + right, y + down])]),
                None => vec![pasted.set_header(node, "position", "")],
            };
            edits.extend(pasted.made_unique(project, node, &titles, &ids));
            let text = applied(&script.text()[node.span.clone()], node.span.start, back_to_front(edits));
            rows.extend((!rows.is_empty() || !self.script.nodes().is_empty()).then(String::new));
            rows.extend(text.trim_start_matches('\u{feff}').trim_end().lines().map(String::from));
            rows.extend(node.close.is_none().then(|| "===".into()));
            let title = titles.get(node.title()).map_or(node.title(), String::as_str);
            let nth = *counts.entry(title).and_modify(|count| *count += 1).or_insert(self.script.titled(title).len());
            cards.push(CardId { nth, ..CardId::new(self.file, title) });
        }
        let end = Gap { offset: self.script.text().len(), indent: String::new() };
        (!cards.is_empty()).then(|| (cards, self.insert(&end, &rows)))
    }

    fn made_unique(
        &self,
        project: &Project,
        node: &Node,
        titles: &HashMap<&str, String>,
        ids: &HashSet<&str>,
    ) -> Vec<Edit> {
        let script = self.script;
        let renames = mentions::in_node(script, node).into_iter().filter_map(|mention| {
            let Symbol::Card(title) = &mention.symbol else { return None };
            Some(self.replace(&mention.name, titles.get(title.as_str())?))
        });
        let mut edits: Vec<Edit> = renames.collect();
        if Source::find(project, node.title()).is_some() {
            let stale = ["subtitle"].into_iter().chain((Status::of(node) == Status::Locked).then_some("status"));
            edits.extend(stale.filter_map(|key| Some(self.remove(&node.header(key)?.line))));
        }
        for statement in node.statements() {
            let is_known = match &statement.kind {
                Kind::Declare { variable, .. } => is_declared(project, script.slice(variable)),
                Kind::Enum { .. } => {
                    Source::all(project).any(|other| other.script.text().contains(script.slice(&statement.row.content)))
                }
                _ => false,
            };
            edits.extend(is_known.then(|| self.remove(&self.with_description(node, statement))));
            let taken = statement.lines().flat_map(|line| &line.tags).filter(|tag| ids.contains(script.slice(tag)));
            edits.extend(taken.map(|tag| self.replace(tag, format!("line:{}", Id::random()))));
        }
        edits
    }
}

/// What each title that the project already has is changed to.
fn new_titles<'a>(project: &Project, nodes: &[&'a Node]) -> HashMap<&'a str, String> {
    let mut taken: HashSet<String> = nodes.iter().map(|node| node.title().into()).collect();
    let mut titles: HashMap<&str, String> = HashMap::new();
    for node in nodes {
        let is_member = |node: &Node| node.value("when").is_some();
        if Source::find(project, node.title()).is_some_and(|(_, other)| !(is_member(node) && is_member(other))) {
            let stem = node.title().trim_end_matches(|c: char| c.is_ascii_digit());
            let mut numbered = (2..).map(|number| format!("{stem}{number}"));
            let title = numbered.find(|title| Source::find(project, title).is_none() && taken.insert(title.clone()));
            titles.insert(node.title(), title.unwrap_or_default());
        }
    }
    titles
}
