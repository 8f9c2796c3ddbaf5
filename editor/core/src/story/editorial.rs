//! A card's status and comments, which are headers of its node.

use cartouche_formats::Span;
use cartouche_formats::yarn::{Header, Node, Script};

use super::Source;
use crate::Edit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Draft,
    Review,
    Final,
    /// Its title and body refuse edits.
    Locked,
}

pub struct Comment<'a> {
    pub text: &'a str,
    pub is_resolved: bool,
    pub header: &'a Header,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Draft, Self::Review, Self::Final, Self::Locked];

    /// As the `status:` header has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Draft => "draft",
            Self::Review => "review",
            Self::Final => "final",
            Self::Locked => "locked",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|status| status.name().eq_ignore_ascii_case(name))
    }

    pub fn of(node: &Node) -> Self {
        node.value("status").and_then(Self::named).unwrap_or_default()
    }
}

impl<'a> Source<'a> {
    pub fn comments(self, node: &'a Node) -> impl Iterator<Item = Comment<'a>> {
        let headers = node.headers.iter().filter(|header| matches!(header.key.as_str(), "comment" | "resolved"));
        headers.map(move |header| Comment {
            text: self.script.slice(&header.value),
            is_resolved: header.key == "resolved",
            header,
        })
    }

    /// Resolves an open comment, or opens a resolved one.
    pub fn toggle_comment(&self, comment: &Comment<'_>) -> Edit {
        let Header { line, key, .. } = comment.header;
        let start = line.start + self.script.slice(line).find(key.as_str()).unwrap_or_default();
        self.replace(&(start..start + key.len()), if comment.is_resolved { "comment" } else { "resolved" })
    }
}

/// The title of a locked card that replacing `range` would change. Headers other than the title stay free.
pub(crate) fn locked_card<'a>(script: &'a Script, range: &Span) -> Option<&'a str> {
    let nodes = &script.nodes()[script.nodes().partition_point(|node| node.span.end <= range.start)..];
    let touched = nodes.iter().take_while(|node| node.span.start < range.end);
    let is_changed = |node: &&Node| {
        let spares_title =
            node.header("title").is_none_or(|title| range.end <= title.line.start || title.line.end <= range.start);
        !(spares_title && node.open.as_ref().is_some_and(|open| range.end <= open.start))
    };
    touched.filter(|node| Status::of(node) == Status::Locked).find(is_changed).map(Node::title)
}
