//! Yarn Spinner 3 scripts, as a tree that keeps every byte and survives errors.
//!
//! Parsing has three layers: `document` finds nodes and headers, `row` reads each line of a body
//! by itself, and `block` nests the rows by their indentation and their `<<if>>`s.

mod block;
mod cursor;
mod document;
mod expression;
mod line;
mod node;
mod row;
mod splice;
mod tree;

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

pub use expression::{Expression, ExpressionKind, Operator};
pub use line::{Guard, Line, Part, escape};
pub use node::Node;
pub use tree::{Branch, Case, Choice, Destination, Header, Kind, Row, Statement, Tree};

use crate::{Diagnostic, FilePath, LineIndex, Severity, Span};

/// A script's text and its tree. Every span in the tree is a range of that text.
#[derive(Clone, Debug)]
pub struct Script {
    text: Arc<String>,
    nodes: Vec<Node>,
    lines: OnceLock<LineIndex>,
    /// The nodes of each title. Edits that change no title share it.
    titles: Arc<OnceLock<HashMap<String, Vec<usize>>>>,
    uses_tabs: bool,
}

/// Something wrong with the syntax.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Fault {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
}

impl Fault {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, span, message: message.into() }
    }
}

impl Script {
    pub fn parse(text: String) -> Self {
        let text = Arc::new(text);
        let nodes =
            document::parse(&text, 0..text.len()).trees.into_iter().map(|tree| Node::new(&text, tree)).collect();
        Self { nodes, lines: OnceLock::new(), titles: Arc::default(), uses_tabs: text.contains("\n\t"), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    #[inline]
    pub fn slice(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    #[doc(hidden)]
    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    /// Where the line that holds `offset` starts. Unlike [`Self::lines`], this reads only that line.
    #[doc(hidden)]
    pub fn line_start(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let ends_line = |at: &usize| bytes[*at] == b'\n' || (bytes[*at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        (0..offset).rfind(ends_line).map_or(0, |at| at + 1)
    }

    /// One level of indentation, as this script writes it.
    #[doc(hidden)]
    pub fn indent_step(&self) -> &'static str {
        if self.uses_tabs { "\t" } else { "    " }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The indices of the nodes with this title.
    pub fn titled(&self, title: &str) -> &[usize] {
        let index = || {
            let mut titles: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, node) in self.nodes.iter().enumerate() {
                titles.entry(node.title().into()).or_default().push(index);
            }
            titles
        };
        self.titles.get_or_init(index).get(title).map_or(&[], Vec::as_slice)
    }

    /// The index of the node that holds an offset, or else of the one before it, or else of the first.
    #[doc(hidden)]
    pub fn node_near(&self, offset: usize) -> Option<usize> {
        (!self.nodes.is_empty()).then(|| self.nodes.partition_point(|node| node.span.start <= offset).max(1) - 1)
    }

    /// A line's speaker and words, as pieces of text and the values between them.
    #[doc(hidden)]
    pub fn parts<'a>(&self, line: &'a Line) -> Cow<'a, [Part]> {
        if line.is_plain() { vec![Part::Text(self.slice(&line.text).into())].into() } else { line.parts[..].into() }
    }

    /// What follows `prefix` in the first of a line's tags to have it.
    #[doc(hidden)]
    pub fn tag(&self, line: &Line, prefix: &str) -> Option<&str> {
        line.tags.iter().find_map(|tag| self.slice(tag).strip_prefix(prefix))
    }

    /// A line's `#line:` tag, without the `#`.
    #[doc(hidden)]
    pub fn line_id(&self, line: &Line) -> Option<&str> {
        line.tags.iter().map(|tag| self.slice(tag)).find(|tag| tag.starts_with("line:"))
    }

    /// The line end that this script uses.
    #[doc(hidden)]
    pub fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Points a diagnostic at a part of this script.
    #[doc(hidden)]
    pub fn locate(&self, diagnostic: Diagnostic, span: &Span) -> Diagnostic {
        diagnostic.at(&self.text, self.lines(), span.clone())
    }

    /// What is wrong with the syntax. Types and references are the compiler's concern.
    pub fn diagnostics(&self, file: &FilePath) -> Vec<Diagnostic> {
        let report = |fault: &Fault| match fault.severity {
            Severity::Error => Diagnostic::error(file, "syntax", &fault.message),
            Severity::Warning => Diagnostic::warning(file, "indentation", &fault.message),
        };
        let trailing = self.trailing().trailing_faults;
        let mut faults: Vec<&Fault> = self.nodes.iter().flat_map(|node| &node.faults).chain(&trailing).collect();
        faults.sort_by_key(|fault| fault.span.start);
        faults.into_iter().map(|fault| self.locate(report(fault), &fault.span)).collect()
    }

    fn trailing(&self) -> document::Parsed {
        document::parse(&self.text, self.nodes.last().map_or(0, |last| last.span.end)..self.text.len())
    }
}

/// Prints the tree, leaf by leaf, which gives back the text that was parsed.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut leaves: Vec<&Span> = Vec::new();
        for node in &self.nodes {
            node.leaves(&mut leaves);
        }
        leaves.into_iter().chain(&self.trailing().trailing).try_for_each(|span| f.write_str(self.slice(span)))
    }
}

/// Whether Yarn allows `name` for a node or, after the `$`, for a variable.
#[doc(hidden)]
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with(|c: char| c.is_ascii_digit()) && name.chars().all(cursor::is_name_character)
}

#[cfg(test)]
mod tests;
