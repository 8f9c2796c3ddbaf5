//! Yarn Spinner 3 scripts, as a tree that keeps every byte and survives errors.
//!
//! Parsing has three layers: `document` finds nodes and headers, `row` reads each line of a body
//! by itself, and `block` nests the rows by their indentation and their `<<if>>`s.

mod block;
mod cursor;
mod document;
mod expression;
mod line;
mod row;
mod tree;

use std::fmt;

pub use expression::{Expression, ExpressionKind, Operator};
pub use line::{Guard, Line, Part, escape};
pub use tree::{Branch, Case, Choice, Destination, Header, Kind, Node, Row, Statement};

use crate::{Diagnostic, FilePath, LineIndex, Severity, Span};

/// A script's text and its tree. Every span in the tree is a range of that text.
#[derive(Clone, Debug)]
pub struct Script {
    text: String,
    lines: LineIndex,
    nodes: Vec<Node>,
    /// Lines after the last node.
    trailing: Vec<Span>,
    faults: Vec<Fault>,
}

/// Something wrong with the syntax.
#[derive(Clone, Debug, PartialEq)]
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
        let lines = LineIndex::new(&text);
        let mut faults: Vec<Fault> = Vec::new();
        let (nodes, trailing) = document::parse(&text, &lines, &mut faults);
        faults.sort_by_key(|fault| fault.span.start);
        Self { text, lines, nodes, trailing, faults }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    pub fn lines(&self) -> &LineIndex {
        &self.lines
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The value of a node's first header with this key.
    pub fn header(&self, node: &Node, key: &str) -> Option<&str> {
        node.header(key).map(|header| self.slice(&header.value))
    }

    /// A node's title, which is empty if it has none.
    pub fn title(&self, node: &Node) -> &str {
        self.header(node, "title").unwrap_or_default()
    }

    /// A line's `#line:` tag, without the `#`.
    pub fn line_id(&self, line: &Line) -> Option<&str> {
        line.tags.iter().map(|tag| self.slice(tag)).find(|tag| tag.starts_with("line:"))
    }

    /// The line end that this script uses.
    pub fn line_end(&self) -> &'static str {
        match self.text.find(['\r', '\n']).map(|at| &self.text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Points a diagnostic at a part of this script.
    pub fn locate(&self, diagnostic: Diagnostic, span: &Span) -> Diagnostic {
        diagnostic.at(&self.text, &self.lines, span.clone())
    }

    /// What is wrong with the syntax. Types and references are the compiler's concern.
    pub fn diagnostics(&self, file: &FilePath) -> Vec<Diagnostic> {
        let report = |fault: &Fault| match fault.severity {
            Severity::Error => Diagnostic::error(file, "syntax", &fault.message),
            Severity::Warning => Diagnostic::warning(file, "indentation", &fault.message),
        };
        self.faults.iter().map(|fault| self.locate(report(fault), &fault.span)).collect()
    }
}

/// Prints the tree, leaf by leaf, which gives back the text that was parsed.
impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut leaves: Vec<&Span> = Vec::new();
        for node in &self.nodes {
            node.leaves(&mut leaves);
        }
        leaves.into_iter().chain(&self.trailing).try_for_each(|span| f.write_str(self.slice(span)))
    }
}

/// Whether Yarn allows `name` for a node or, after the `$`, for a variable.
pub fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with(|c: char| c.is_ascii_digit()) && name.chars().all(cursor::is_name_character)
}

#[cfg(test)]
mod tests;
