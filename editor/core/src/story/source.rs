//! Small edits to one script that leave every other byte as it was.

use cartouche_formats::yarn::{Node, Row, Script};
use cartouche_formats::{FilePath, Project, Span};

use crate::Edit;

/// A script, with the file that its edits go to.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: &'a FilePath,
    pub script: &'a Script,
}

/// A place between two rows, and how a row there is indented.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Gap {
    pub offset: usize,
    pub indent: String,
}

impl<'a> Source<'a> {
    pub fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        project.scripts().map(|(file, script)| Self { file, script })
    }

    /// The first node of this title in the project.
    pub fn find(project: &'a Project, title: &str) -> Option<(Self, &'a Node)> {
        Self::all(project).find_map(|source| {
            Some((source, source.script.nodes().iter().find(|node| source.script.title(node) == title)?))
        })
    }

    pub fn replace(&self, range: &Span, text: impl Into<String>) -> Edit {
        Edit::Text { file: self.file.clone(), range: range.clone(), text: text.into() }
    }

    /// Sets a header's value. An empty value removes the header.
    pub fn set_header(&self, node: &Node, key: &str, value: &str) -> Edit {
        let value = value.replace(['\r', '\n'], " ");
        // Two slashes would begin a comment.
        let value = value.trim().replace("//", "/ /");
        match node.header(key) {
            Some(header) if value.is_empty() => self.remove(&header.line),
            Some(header) if header.value.is_empty() => self.replace(&header.value, format!(" {value}")),
            Some(header) => self.replace(&header.value, value),
            None => {
                let offset = node
                    .headers
                    .iter()
                    .rfind(|header| !header.key.is_empty())
                    .map_or(node.span.start, |header| header.line.end);
                let rows = if value.is_empty() { Vec::new() } else { vec![format!("{key}: {value}")] };
                self.insert(&Gap { offset, indent: String::new() }, &rows)
            }
        }
    }

    /// Removes whole rows. Where a row shares its line with another command, the line stays.
    pub fn remove(&self, span: &Span) -> Edit {
        let text = self.script.slice(span);
        let range =
            match (self.starts_line(span.start), self.starts_line(span.end) || span.end == self.script.text().len()) {
                (true, true) => span.end - text.trim_start_matches('\u{feff}').len()..span.end,
                (true, false) => span.end - text.trim_start().len()..span.end,
                (false, _) => span.start..span.start + text.trim_end_matches(['\r', '\n']).len(),
            };
        self.replace(&range, "")
    }

    /// The text as a text box shows it: with plain line ends, and no byte order mark.
    pub fn shown(&self) -> String {
        self.script.text().trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    }

    /// The edit that makes [`Self::shown`] read as `typed`. Line ends outside the change stay as they are.
    pub fn retype(&self, typed: &str) -> Edit {
        match Edit::text_change(self.file, &self.shown(), &typed.replace("\r\n", "\n").replace('\r', "\n")) {
            Edit::Text { range, text, .. } => self.replace(
                &(self.real_offset(range.start)..self.real_offset(range.end)),
                text.replace('\n', self.script.line_end()),
            ),
            other => other,
        }
    }

    /// Where an offset of the script lies in [`Self::shown`].
    pub fn shown_offset(&self, offset: usize) -> usize {
        self.shown_bytes().take_while(|&real| real < offset).count()
    }

    /// Where an offset of [`Self::shown`] lies in the script.
    pub fn real_offset(&self, shown: usize) -> usize {
        self.shown_bytes().nth(shown).unwrap_or(self.script.text().len())
    }

    /// For each byte of [`Self::shown`], where it begins in the script.
    fn shown_bytes(&self) -> impl Iterator<Item = usize> {
        let text = self.script.text();
        let (bytes, start) = (text.as_bytes(), text.len() - text.trim_start_matches('\u{feff}').len());
        (start..bytes.len()).filter(move |&at| !(bytes[at] == b'\n' && bytes[..at].ends_with(b"\r")))
    }

    pub(super) fn starts_line(&self, offset: usize) -> bool {
        self.script.lines().line_start(offset) == offset || &self.script.text()[..offset] == "\u{feff}"
    }

    /// Inserts rows, which may carry further indentation of their own.
    pub(super) fn insert(&self, gap: &Gap, rows: &[String]) -> Edit {
        let end = self.script.line_end();
        let mut text: String = rows.iter().map(|row| format!("{}{row}{end}", gap.indent)).collect();
        if !rows.is_empty() && !self.starts_line(gap.offset) {
            text = format!("{end}{text}{}", if gap.offset < self.script.text().len() { &gap.indent } else { "" });
        }
        self.replace(&(gap.offset..gap.offset), text)
    }

    pub(super) fn indent(&self, row: &Row) -> &'a str {
        let line = &self.script.text()[self.script.lines().line_start(row.content.start)..row.content.start];
        &line[..line.len() - line.trim_start().len()]
    }

    /// One level of indentation, as this script writes it.
    pub(super) fn indent_step(&self) -> &'static str {
        if self.script.text().contains("\n\t") { "\t" } else { "    " }
    }
}

/// Orders edits that were all made against the same texts so that none moves the place of the next.
pub fn back_to_front(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| match edit {
        Edit::Text { range, .. } => std::cmp::Reverse((range.start, range.end)),
        _ => std::cmp::Reverse((0, 0)),
    });
    edits
}
