//! Problems found in a file, and where they are.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use crate::FilePath;
use crate::map::Cell;

/// A range of bytes in a file's text.
pub type Span = Range<usize>;

/// One problem: what happened, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// A stable name for the kind of problem, such as `unknown-node`.
    pub code: &'static str,
    pub message: String,
    pub file: FilePath,
    #[serde(flatten)]
    pub position: Position,
    /// The bytes at fault, in a text file.
    #[serde(skip)]
    pub span: Option<Span>,
    /// The cell at fault, in a map.
    #[serde(skip)]
    pub cell: Option<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a text. Both numbers count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Default for Position {
    fn default() -> Self {
        Self { line: 1, column: 1 }
    }
}

impl Diagnostic {
    pub fn error(file: &FilePath, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            file: file.clone(),
            position: Position::default(),
            span: None,
            cell: None,
        }
    }

    pub fn warning(file: &FilePath, code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(file, code, message) }
    }

    /// Points at a range of `text`, which `lines` indexes.
    #[doc(hidden)]
    pub fn at(self, text: &str, lines: &LineIndex, span: Span) -> Self {
        Self { position: lines.position(text, span.start), span: Some(span), ..self }
    }

    pub fn at_position(self, position: Position) -> Self {
        Self { position, ..self }
    }

    pub fn at_cell(self, cell: Cell) -> Self {
        Self { cell: Some(cell), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.position;
        write!(f, "{}:{line}:{column}: {}", self.file, self.message)
    }
}

/// Where each line of a text starts. A line ends at LF, CRLF or a lone CR.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct LineIndex {
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect() }
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = text[self.starts[line - 1]..offset].trim_start_matches('\u{feff}');
        Position { line, column: before.chars().count() + 1 }
    }

    /// Where the line that holds `offset` starts.
    pub fn line_start(&self, offset: usize) -> usize {
        self.starts[self.starts.partition_point(|&start| start <= offset) - 1]
    }

    /// Each line with its line end, for a text of `length` bytes.
    pub(crate) fn spans(&self, length: usize) -> impl Iterator<Item = Span> {
        let ends = self.starts.iter().skip(1).copied().chain([length]);
        self.starts.iter().zip(ends).map(|(&start, end)| start..end).filter(|span| !span.is_empty())
    }
}

/// A sentence that offers the known name nearest to a misspelt one, or nothing if none is near.
#[doc(hidden)]
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let lower = wrong.to_lowercase();
    known
        .into_iter()
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= (wrong.len() / 4).max(1))
        .min()
        .map_or_else(String::new, |(_, name)| format!(" Did you mean “{name}”?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_and_skip_the_byte_order_mark() {
        let text = "\u{feff}ab\r\n門x\rz";
        let lines = LineIndex::new(text);
        let at = |needle| lines.position(text, text.find(needle).unwrap());
        assert_eq!(at('b'), Position { line: 1, column: 2 });
        assert_eq!(at('x'), Position { line: 2, column: 2 });
        assert_eq!(at('z'), Position { line: 3, column: 1 });
    }

    #[test]
    fn only_near_names_are_offered() {
        assert_eq!(did_you_mean("Gaet", ["Gate", "Mill"]), " Did you mean “Gate”?");
        assert_eq!(did_you_mean("Harbour", ["Gate", "Mill"]), "");
    }
}
