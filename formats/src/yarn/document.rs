//! Splits a script into nodes, and reads their headers.

use std::collections::VecDeque;

use super::cursor::Cursor;
use super::row::{self, Scanned};
use super::{Fault, Guard, Header, Tree, block, expression, is_name};
use crate::{LineIndex, Span};

pub(super) struct Parsed {
    pub trees: Vec<Tree>,
    /// The lines after the last node, and what is wrong with them.
    pub trailing: Vec<Span>,
    pub trailing_faults: Vec<Fault>,
}

/// Parses a run of whole lines that begins between two nodes.
pub(super) fn parse(text: &str, range: Span) -> Parsed {
    let index = LineIndex::new(&text[range.clone()]);
    let lines: Vec<Span> =
        index.spans(range.len()).map(|line| range.start + line.start..range.start + line.end).collect();
    let mut reader = Reader { text, lines: &lines, end: range.end, rows: VecDeque::new(), faults: &mut Vec::new() };
    let mut trees: Vec<Tree> = Vec::new();
    loop {
        let leading = reader.leading();
        if reader.lines.is_empty() {
            return Parsed { trees, trailing: leading, trailing_faults: std::mem::take(reader.faults) };
        }
        let tree = reader.node(leading);
        trees.push(Tree { faults: std::mem::take(reader.faults), ..tree });
    }
}

struct Reader<'a> {
    text: &'a str,
    /// The lines not yet read.
    lines: &'a [Span],
    /// Where the last of them ends.
    end: usize,
    /// Those of the body that is being read.
    rows: VecDeque<Scanned>,
    faults: &'a mut Vec<Fault>,
}

impl<'a> Reader<'a> {
    /// A line without its margins. Joining two files leaves a byte order mark in the middle of one.
    fn trimmed(&self, line: &Span) -> Span {
        let content = self.text[line.clone()].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let start = line.end - content.len();
        start..start + content.trim_end().len()
    }

    fn content(&self, line: &Span) -> &'a str {
        &self.text[self.trimmed(line)]
    }

    fn take_if(&mut self, wanted: impl Fn(&Self, &Span) -> bool) -> Option<Span> {
        let (first, rest) = self.lines.split_first().filter(|(first, _)| wanted(self, first))?;
        self.lines = rest;
        Some(first.clone())
    }

    fn is_trivia(&self, line: &Span) -> bool {
        Cursor::new(self.text, self.trimmed(line)).is_done()
    }

    fn is_mark(&self, line: &Span, mark: char) -> bool {
        let mut cursor = Cursor::new(self.text, self.trimmed(line));
        cursor.take_while(|c| c == mark).len() == 3 && cursor.is_done()
    }

    fn header(&self, line: &Span) -> Option<Header> {
        let mut cursor = Cursor::new(self.text, self.trimmed(line));
        let key = cursor.name().filter(|_| cursor.eat(":"))?;
        cursor.skip_spaces();
        let (key, rest) = (&self.text[key], cursor.rest());
        let comment =
            rest.match_indices("//").map(|(at, _)| at).find(|&at| key == "title" || !rest[..at].ends_with(':'));
        let length = if key == "when" { rest.len() } else { rest[..comment.unwrap_or(rest.len())].trim_end().len() };
        Some(Header { line: line.clone(), key: key.into(), value: cursor.at..cursor.at + length })
    }

    /// Whether the lines ahead are headers, a title among them, and then `---`.
    fn node_starts_here(&self) -> bool {
        const MOST_HEADERS: usize = 32;
        let mut has_title = false;
        for line in self.lines.iter().take(MOST_HEADERS) {
            match self.header(line) {
                Some(header) if has_title || header.key == "title" => has_title = true,
                _ => return has_title && self.is_mark(line, '-'),
            }
        }
        false
    }

    fn leading(&mut self) -> Vec<Span> {
        let mut leading: Vec<Span> = Vec::new();
        let mut reported = false;
        while let Some(line) = self.take_if(|reader, line| reader.header(line).is_none() && !reader.is_mark(line, '-'))
        {
            let is_file_tag = self.content(&line).starts_with('#');
            if !self.is_trivia(&line) && !is_file_tag && !std::mem::replace(&mut reported, true) {
                let message = "This is outside any node. A node begins with “title: Name” and a line of “---”.";
                self.faults.push(Fault::new(self.trimmed(&line), message));
            }
            leading.push(line);
        }
        leading
    }

    fn node(&mut self, leading: Vec<Span>) -> Tree {
        let first = self.lines[0].clone();
        let mut node = Tree { leading, ..Tree::default() };
        self.headers(&mut node);
        node.open = self.take_if(|reader, line| reader.is_mark(line, '-'));
        let in_body = |reader: &Self, line: &Span| {
            let content = reader.content(line);
            !(content.starts_with("===") || (content.starts_with("title") && reader.node_starts_here()))
        };
        let syntax_faults = self.faults.len();
        let body_start = self.lines.first().map_or(self.end..self.end, |line| self.trimmed(line));
        while let Some(line) = self.take_if(in_body) {
            row::scan(self.text, line, &mut self.rows, self.faults);
        }
        node.body = block::nest(&mut self.rows, self.faults);
        node.close = self.take_if(|reader, line| reader.content(line).starts_with("==="));
        node.extent = first.start..self.lines.first().map_or(self.end, |next| next.start);
        let body_start = body_start.start.min(node.extent.end)..body_start.end.min(node.extent.end);

        let place = node.header("title").map_or(self.trimmed(&first), |title| title.value.clone());
        let title = node.header("title").map(|title| &self.text[title.value.clone()]);
        let mut fault =
            |span: &Span, message: String| self.faults.insert(syntax_faults, Fault::new(span.clone(), message));
        match title {
            None | Some("") => fault(&place, "This node has no title. Give it a header such as “title: Start”.".into()),
            Some(title) if !is_name(title) => {
                fault(
                    &place,
                    format!("“{title}” cannot be a title: use letters, digits and _, and begin with a letter."),
                );
            }
            Some(_) => {}
        }
        if node.open.is_none() {
            fault(&body_start, "Expected a line of “---” here, between the node's headers and its lines.".into());
        } else if node.close.is_none() {
            fault(&place, "This node has no end. Add a line of “===” after it.".into());
        }
        if let Some(close) = node.close.as_ref().filter(|close| !self.is_mark(close, '=')) {
            self.faults.push(Fault::new(self.trimmed(close), "A node ends with exactly “===”, on a line of its own."));
        }
        node
    }

    fn headers(&mut self, node: &mut Tree) {
        while let Some(line) = self.lines.first() {
            let header = match self.header(line) {
                Some(header) if header.key == "title" && node.header("title").is_some() => return,
                Some(header) => header,
                None if self.is_trivia(line) => {
                    Header { line: line.clone(), key: String::new(), value: line.end..line.end }
                }
                None => return,
            };
            if header.key == "when" {
                match when(self.text, header.value.clone()) {
                    Ok(guard) => node.conditions.push(guard),
                    Err(fault) => self.faults.push(fault),
                }
            }
            node.headers.push(header);
            self.lines = &self.lines[1..];
        }
    }
}

/// `always`, `once`, `once if …` or a condition.
fn when(text: &str, span: Span) -> Result<Guard, Fault> {
    let mut cursor = Cursor::new(text, span.clone());
    if cursor.is_done() {
        return Err(cursor.expected("“always”, “once” or a condition after “when:”"));
    }
    let once = cursor.eat_word("once");
    let has_condition = if once { cursor.eat_word("if") } else { !cursor.eat_word("always") };
    let condition = has_condition.then(|| expression::parse(&mut cursor)).transpose()?;
    if cursor.is_done() { Ok(Guard { span, once, condition }) } else { Err(cursor.expected("the end of the line")) }
}
