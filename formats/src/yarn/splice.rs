//! Edits a script, parsing again only the nodes that the edit touches.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::{Node, Script, document};
use crate::Span;

impl Script {
    /// The script with `range` replaced, just as parsing the new text would give it.
    /// `None` if the range is not one of the text's.
    #[doc(hidden)]
    pub fn spliced(&self, range: Span, new: &str) -> Option<Self> {
        self.text.get(range.clone())?;
        let text = Arc::new([&self.text[..range.start], new, &self.text[range.end..]].concat());
        let growth = new.len() as isize - range.len() as isize;

        // The parser begins afresh after each `===` line, so those that the edit does not touch bound the work.
        let before = self.nodes.partition_point(|node| node.span.end < range.start);
        let first = self.nodes[..before].iter().rposition(Node::is_closed).map_or(0, |index| index + 1);
        let start = self.nodes[..first].last().map_or(0, |node| node.span.end);
        let mut resumed = self.nodes.partition_point(|node| node.span.end <= range.end) + 1;
        let parsed = loop {
            let Some(next) = self.nodes.get(resumed) else { break document::parse(&text, start..text.len()) };
            let parsed = document::parse(&text, start..next.start().wrapping_add_signed(growth));
            if parsed.trailing.is_empty() && parsed.trees.last().is_none_or(|tree| tree.close.is_some()) {
                break parsed;
            }
            resumed += resumed - first;
        };
        let (old, kept) = self.nodes[first..].split_at(resumed.min(self.nodes.len()) - first);
        let fresh: Vec<Node> = parsed.trees.into_iter().map(|tree| Node::new(&text, tree)).collect();
        let has_same_titles = old.iter().map(Node::title).eq(fresh.iter().map(Node::title));
        let earlier = self.nodes[..first].iter().map(|node| node.moved(&text, 0));
        Some(Self {
            nodes: earlier.chain(fresh).chain(kept.iter().map(|node| node.moved(&text, growth))).collect(),
            lines: OnceLock::new(),
            titles: if has_same_titles { self.titles.clone() } else { Arc::default() },
            uses_tabs: self.uses_tabs || new.contains('\t'),
            text,
        })
    }

    /// Which nodes of `old` have given way to which of these. Those before and after them are untouched.
    #[doc(hidden)]
    pub fn changes_since(&self, old: &Self) -> (Range<usize>, Range<usize>) {
        let is_same = |(old, new): &(&Node, &Node)| old.is_same(new);
        let before = old.nodes.iter().zip(&self.nodes).take_while(is_same).count();
        let after = old.nodes[before..].iter().rev().zip(self.nodes[before..].iter().rev()).take_while(is_same).count();
        (before..old.nodes.len() - after, before..self.nodes.len() - after)
    }
}
