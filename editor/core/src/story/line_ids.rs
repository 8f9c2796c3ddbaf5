//! Gives lines the ids by which saves and translations know them.

use std::collections::HashSet;

use cartouche_formats::yarn::{Line, Script};
use cartouche_formats::{Id, Project};

use super::{CardKind, Source, back_to_front};
use crate::Edit;

fn lines(script: &Script) -> impl Iterator<Item = &Line> {
    script.nodes().iter().flat_map(|node| node.lines())
}

/// Each with its `line:`.
pub(super) fn line_ids(project: &Project) -> HashSet<&str> {
    project.scripts().flat_map(|(_, script)| lines(script).filter_map(|line| script.line_id(line))).collect()
}

/// A shadow line has its source's.
fn needs_id(script: &Script, line: &Line) -> bool {
    ["line:", "shadow:"].iter().all(|prefix| script.tag(line, prefix).is_none())
}

/// Of the cards that are played. Saves find their place less surely in these.
pub fn lines_without_ids(project: &Project) -> usize {
    let count = |script: &Script| {
        let played = script.nodes().iter().filter(|node| CardKind::of(node).is_played());
        played.flat_map(|node| node.lines()).filter(|line| needs_id(script, line)).count()
    };
    project.scripts().map(|(_, script)| count(script)).sum()
}

/// One edit for each line that has no id.
pub fn tag_lines(project: &Project) -> Vec<Edit> {
    let mut taken: HashSet<String> = line_ids(project).into_iter().map(String::from).collect();
    let mut fresh = std::iter::repeat_with(|| format!("line:{}", Id::random())).filter(|id| taken.insert(id.clone()));
    let mut edits: Vec<Edit> = Vec::new();
    for source in Source::all(project) {
        for (line, id) in lines(source.script).filter(|line| needs_id(source.script, line)).zip(&mut fresh) {
            edits.push(source.add_tag(line, &id));
        }
    }
    back_to_front(edits)
}

impl Source<'_> {
    pub fn add_tag(&self, line: &Line, tag: &str) -> Edit {
        let end = line.tags.last().or(line.guard.as_ref().map(|guard| &guard.span)).unwrap_or(&line.text).end;
        // A comment right against the tag would read as part of it in other tools.
        let gap = if self.script.text()[end..].starts_with("//") { " " } else { "" };
        self.replace(&(end..end), format!(" #{tag}{gap}"))
    }

    pub fn remove_tag(&self, tag: &cartouche_formats::Span) -> Edit {
        self.replace(&(self.script.text()[..tag.start - 1].trim_end().len()..tag.end), "")
    }

    /// Sets or removes the tag with a prefix such as `mood:`.
    pub fn set_tag(&self, line: &Line, prefix: &str, value: Option<&str>) -> Option<Edit> {
        let tag = value.map(|value| format!("{prefix}{}", tag_from(value)));
        match (line.tags.iter().find(|own| self.script.slice(own).starts_with(prefix)), tag) {
            (Some(old), Some(tag)) => Some(self.replace(old, tag)),
            (Some(old), None) => Some(self.remove_tag(old)),
            (None, tag) => Some(self.add_tag(line, &tag?)),
        }
    }
}

/// What was typed, as a tag can hold it.
pub fn tag_from(typed: &str) -> String {
    typed.trim().replace(|c: char| c.is_whitespace() || "#$</".contains(c), "-")
}
