//! Small edits to one script that leave every other byte as it was.

use cartouche_formats::yarn::{Header, Node, Row, Script};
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
        Self::all(project)
            .find_map(|source| Some((source, &source.script.nodes()[*source.script.titled(title).first()?])))
    }

    pub fn replace(&self, range: &Span, text: impl Into<String>) -> Edit {
        Edit::Text { file: self.file.clone(), range: range.clone(), text: text.into() }
    }

    /// Sets a header's value. An empty value removes the header.
    pub fn set_header(&self, node: &Node, key: &str, value: &str) -> Edit {
        match node.header(key) {
            Some(header) if value.trim().is_empty() => self.remove(&header.line),
            Some(header) => self.set_value(header, value),
            None => self.add_header(node, key, value),
        }
    }

    pub fn set_value(&self, header: &Header, value: &str) -> Edit {
        let is_tight = self.script.text()[..header.value.start].ends_with(':');
        self.replace(&header.value, format!("{}{}", if is_tight { " " } else { "" }, header_value(value)))
    }

    /// Adds a header after the others, unless its value is empty.
    pub fn add_header(&self, node: &Node, key: &str, value: &str) -> Edit {
        let offset = node
            .headers
            .iter()
            .rfind(|header| !header.key.is_empty())
            .map_or(node.span.start, |header| header.line.end);
        let row = (!value.trim().is_empty()).then(|| format!("{key}: {}", header_value(value)));
        self.insert(&Gap { offset, indent: String::new() }, row.as_slice())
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

    /// A run of whole lines as a text box shows it: with plain line ends, and no byte order mark.
    pub fn shown(&self, part: &Span) -> String {
        self.script.slice(part).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
    }

    /// The edit that makes [`Self::shown`] read as `typed`. Line ends outside the change stay as they are.
    pub fn retype(&self, part: &Span, typed: &str) -> Edit {
        match Edit::text_change(self.file, &self.shown(part), &typed.replace("\r\n", "\n").replace('\r', "\n")) {
            Edit::Text { range, text, .. } => self.replace(
                &(self.real_offset(part, range.start)..self.real_offset(part, range.end)),
                text.replace('\n', self.script.line_end()),
            ),
            other => other,
        }
    }

    /// Where an offset of the script lies in [`Self::shown`].
    pub fn shown_offset(&self, part: &Span, offset: usize) -> usize {
        self.shown_bytes(part).take_while(|&real| real < offset).count()
    }

    /// Where an offset of [`Self::shown`] lies in the script.
    pub fn real_offset(&self, part: &Span, shown: usize) -> usize {
        self.shown_bytes(part).nth(shown).unwrap_or(part.end)
    }

    /// For each byte of [`Self::shown`], where it begins in the script.
    fn shown_bytes(&self, part: &Span) -> impl Iterator<Item = usize> {
        let (bytes, start) =
            (self.script.text().as_bytes(), part.end - self.script.slice(part).trim_start_matches('\u{feff}').len());
        (start..part.end).filter(move |&at| !(bytes[at] == b'\n' && bytes[..at].ends_with(b"\r")))
    }

    pub(super) fn starts_line(&self, offset: usize) -> bool {
        self.script.line_start(offset) == offset || &self.script.text()[..offset] == "\u{feff}"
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
        let line = &self.script.text()[self.script.line_start(row.content.start)..row.content.start];
        &line[..line.len() - line.trim_start().len()]
    }
}

/// A text as a header can hold it.
pub(crate) fn header_value(text: &str) -> String {
    // Two slashes would begin a comment, unless they follow a colon, as in a web address.
    let parts =
        text.trim().split("://").map(|part| part.replace(['\r', '\n'], " ").replace("//", "/ /").replace("//", "/ /"));
    parts.collect::<Vec<_>>().join("://")
}

/// A part of a text that begins at `start`, after edits that are in order from back to front.
pub(crate) fn applied(part: &str, start: usize, edits: Vec<Edit>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for edit in edits.into_iter().rev() {
        if let Edit::Text { range, text, .. } = edit
            && let Some(kept) = part.get(done..range.start - start)
        {
            result += kept;
            result += &text;
            done = range.end - start;
        }
    }
    result + &part[done..]
}

/// Orders edits that were all made against the same texts so that none moves the place of the next.
pub fn back_to_front(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_cached_key(|edit| match edit {
        Edit::Text { file, range, .. } => (Some(file.clone()), std::cmp::Reverse((range.start, range.end))),
        _ => (None, std::cmp::Reverse((0, 0))),
    });
    edits
}
