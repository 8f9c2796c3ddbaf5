//! A node: its place and headers, which are always at hand, and its tree, which is parsed when first read.
//!
//! An edit moves every later node, and with it each span of that node's tree. Dropping those trees,
//! rather than mending them, keeps a keystroke in a long script as cheap as one in a short one.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::{Tree, document};
use crate::Span;

#[derive(Clone)]
pub struct Node {
    /// From the first header to the end of the `===` line.
    pub span: Span,
    outline: Arc<Outline>,
    text: Arc<String>,
    tree: OnceLock<Box<Tree>>,
}

/// What stays the same wherever the node stands.
struct Outline {
    /// The bytes of blank lines, comments and stray text before the first header.
    leading_length: usize,
    /// Each key, and its value's place from the node's start.
    headers: Vec<(String, Span)>,
    is_closed: bool,
}

impl Node {
    pub(super) fn new(text: &Arc<String>, tree: Tree) -> Self {
        let start = tree.extent.start;
        let headers = tree.headers.iter().map(|own| (own.key.clone(), own.value.start - start..own.value.end - start));
        let outline = Outline {
            leading_length: tree.leading.first().map_or(0, |line| start - line.start),
            headers: headers.collect(),
            is_closed: tree.close.is_some(),
        };
        Self { span: tree.extent.clone(), outline: outline.into(), text: text.clone(), tree: Box::new(tree).into() }
    }

    /// The same node, some bytes further on in another text.
    pub(super) fn moved(&self, text: &Arc<String>, by: isize) -> Self {
        let span = self.span.start.wrapping_add_signed(by)..self.span.end.wrapping_add_signed(by);
        Self { span, outline: self.outline.clone(), text: text.clone(), tree: OnceLock::new() }
    }

    /// Where its leading lines begin.
    pub(super) fn start(&self) -> usize {
        self.span.start - self.outline.leading_length
    }

    pub(super) fn is_closed(&self) -> bool {
        self.outline.is_closed
    }

    /// Whether both are one node that no edit has touched.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.outline, &other.outline)
    }

    /// The value of each header with this key.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        let text = &self.text[self.span.start..];
        self.outline.headers.iter().filter(move |(own, _)| own == key).map(|(_, value)| &text[value.clone()])
    }

    /// The value of the first header with this key.
    pub fn value(&self, key: &str) -> Option<&str> {
        self.values(key).next()
    }

    /// Empty if it has none.
    pub fn title(&self) -> &str {
        self.value("title").unwrap_or_default()
    }

    /// Whether its syntax has no error.
    #[doc(hidden)]
    pub fn is_sound(&self) -> bool {
        self.faults.iter().all(|fault| fault.severity != crate::Severity::Error)
    }
}

impl Deref for Node {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        let parse = || document::parse(&self.text, self.start()..self.span.end).trees.pop().unwrap_or_default().into();
        self.tree.get_or_init(parse)
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Node").field(&self.span).field(&self.outline.headers).field(&**self).finish()
    }
}
