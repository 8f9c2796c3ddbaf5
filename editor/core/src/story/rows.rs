//! Edits inside a card: its lines, options, conditions and effects.

use cartouche_formats::yarn::{self, Kind, Line, Node, Row, Statement};
use cartouche_formats::{Id, Span};

use super::Source;
use super::source::Gap;
use crate::Edit;

/// Yarn has no empty line or option, so this stands in until the writer has typed something.
pub const EMPTY_WORDS: &str = "…";

/// The statements of a card, an option or a branch.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub statements: &'a [Statement],
    /// The option or `<<if>>` that they stand under.
    opener: Option<&'a Row>,
    start: usize,
}

impl<'a> Block<'a> {
    pub fn of(node: &'a Node) -> Self {
        let last_header = node.headers.last().map(|header| &header.line);
        Self {
            statements: &node.body,
            opener: None,
            start: node.open.as_ref().or(last_header).map_or(node.span.start, |line| line.end),
        }
    }

    pub fn under(opener: &'a Row, statements: &'a [Statement]) -> Self {
        Self { statements, opener: Some(opener), start: opener.span.end }
    }

    /// The part of the block up to one of its statements, with the effects and the way out that follow it. What is added
    /// to that comes after those effects, and before the way out.
    pub fn up_to(&self, statement: &Statement) -> Self {
        let mut rest = self.statements.iter().skip_while(|own| !std::ptr::eq(*own, statement)).skip(1).peekable();
        while rest.next_if(|own| matches!(own.kind, Kind::Set { .. })).is_some() {}
        rest.next_if(|own| is_exit(own));
        Self { statements: &self.statements[..self.statements.len() - rest.count()], ..*self }
    }

    /// Where its text ends.
    pub fn end(&self) -> usize {
        self.statements.last().map_or(self.start, |last| last.span.end)
    }

    /// The jump, stop or return that ends it.
    pub fn exit(&self) -> Option<&'a Statement> {
        self.last().filter(|last| is_exit(last))
    }

    /// The last statement that is not a blank line or a comment.
    pub fn last(&self) -> Option<&'a Statement> {
        self.statements.iter().rfind(|statement| !statement.is_trivia())
    }
}

pub(crate) fn is_exit(statement: &Statement) -> bool {
    matches!(statement.kind, Kind::Jump(_) | Kind::Stop | Kind::Return)
}

/// A line's words as a writer sees them, without the backslashes that only Yarn needs.
pub fn shown_words(written: &str) -> String {
    let written = written.strip_prefix("{\"\"}").filter(|rest| rest.starts_with(['=', '-'])).unwrap_or(written);
    // Braces and backslashes keep their backslash only where they would mean something else without one.
    let safe = unescaped(written, "#/<>:");
    let mut barer = ["#/<>:{}\\", "#/<>:{}"].into_iter().map(|signs| unescaped(written, signs));
    let shown = barer.find(|bare| *bare == safe || yarn::escape(bare) == yarn::escape(&safe)).unwrap_or(safe);
    if shown == EMPTY_WORDS { String::new() } else { shown }
}

/// A line as it is written, but without its markup.
pub fn plain_words(written: &str) -> String {
    cartouche_runtime::language::read(&unescaped(written, "#/<>{}"), &[], false, "en").text
}

fn unescaped(written: &str, signs: &str) -> String {
    let mut shown = String::new();
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        let escaped = (character == '\\').then(|| characters.next()).flatten();
        if !escaped.is_some_and(|escaped| signs.contains(escaped)) {
            shown.push(character);
        }
        shown.extend(escaped);
    }
    shown
}

/// The text of a line. Words with no speaker must not read as one, or as the start of something else.
fn line_text(speaker: Option<&str>, words: &str) -> String {
    let words = if words.trim().is_empty() { EMPTY_WORDS } else { words.trim() };
    let text = match speaker {
        Some(speaker) => format!("{speaker}: {words}"),
        None => {
            let mut text = words.to_owned();
            while let Some(colon) = first_colon(&text) {
                text.insert(colon, '\\');
            }
            text
        }
    };
    match text.as_bytes() {
        [b'-' | b'=', b'>', ..] => format!("{}\\{}", &text[..1], &text[1..]),
        [b'=', b'=', b'=', ..] | [b'-', b'-', b'-', ..] => format!("{{\"\"}}{text}"),
        _ => text,
    }
}

/// Where the parser would end a speaker's name.
fn first_colon(text: &str) -> Option<usize> {
    const HEAD: &str = "title: A\n---\n-> ";
    let script = yarn::Script::parse(format!("{HEAD}{text}\n===\n"));
    let end = script.nodes().first()?.body.first()?.lines().next()?.speaker.as_ref()?.end - HEAD.len();
    text[end..].find(':').map(|at| end + at)
}

/// What a writer typed, as the text of a line.
pub(super) fn written_line(speaker: Option<&str>, words: &str) -> String {
    line_text(speaker, &yarn::escape(words))
}

/// A new line, with an id.
pub(super) fn new_line(speaker: Option<&str>, words: &str) -> String {
    format!("{} #line:{}", written_line(speaker, words), Id::random())
}

impl Source<'_> {
    pub fn speaker(&self, line: &Line) -> Option<&str> {
        line.speaker.as_ref().map(|speaker| self.script.slice(speaker))
    }

    /// Replaces what is said with what a writer typed.
    pub fn set_words(&self, line: &Line, typed: &str) -> Edit {
        let text = line_text(self.speaker(line), &yarn::escape(typed));
        // A tag may have stood right against the old words.
        let is_tight = self.script.text()[line.text.end..].starts_with(['<', '/']);
        self.replace(&line.text, if is_tight { text + " " } else { text })
    }

    /// Sets who speaks and what they say.
    pub fn set_line(&self, line: &Line, speaker: Option<&str>, typed: &str) -> Edit {
        let speaker = speaker.map(|name| yarn::escape(name.trim()).replace(':', "")).filter(|name| !name.is_empty());
        self.replace(&line.text, line_text(speaker.as_deref(), &yarn::escape(typed)))
    }

    /// Sets when a line plays or an option is open.
    pub fn set_guard(&self, line: &Line, once: bool, condition: Option<&str>) -> Edit {
        let guard = match (once, condition) {
            (false, None) => String::new(),
            (true, None) => " <<once>>".into(),
            (false, Some(condition)) => format!(" <<if {condition}>>"),
            (true, Some(condition)) => format!(" <<once if {condition}>>"),
        };
        self.replace(&(line.text.end..line.guard.as_ref().map_or(line.text.end, |guard| guard.span.end)), guard)
    }

    pub(super) fn gap_after(&self, statement: &Statement) -> Gap {
        Gap { offset: statement.span.end, indent: self.indent(&statement.row).into() }
    }

    pub(super) fn gap_before(&self, row: &Row) -> Gap {
        Gap { offset: row.span.start, indent: self.indent(row).into() }
    }

    pub(super) fn gap_at_top(&self, node: &Node) -> Gap {
        node.body.first().map_or_else(|| self.gap_at_end(&Block::of(node)), |first| self.gap_before(&first.row))
    }

    pub(super) fn gap_at_end(&self, block: &Block<'_>) -> Gap {
        match (block.last(), block.opener) {
            (Some(last), _) => self.gap_after(last),
            (None, Some(opener)) => {
                Gap { offset: block.start, indent: format!("{}{}", self.indent(opener), self.script.indent_step()) }
            }
            (None, None) => Gap { offset: block.start, indent: String::new() },
        }
    }

    /// The end of a block, but before the options or the jump that close it: nothing would play after a jump.
    pub(super) fn gap_before_exit(&self, block: &Block<'_>) -> Gap {
        match block.last() {
            Some(last) if is_exit(last) || matches!(last.kind, Kind::Options(_)) => self.gap_before(&last.row),
            _ => self.gap_at_end(block),
        }
    }

    /// Adds an empty line to a block.
    pub fn add_line(&self, block: &Block<'_>, speaker: Option<&str>) -> Edit {
        self.insert(&self.gap_before_exit(block), &[new_line(speaker, "")])
    }

    /// Leaves `head` in a line, and gives `tail` a line of its own, with the same speaker and condition.
    pub fn split_line(&self, statement: &Statement, line: &Line, head: &str, tail: &str) -> [Edit; 2] {
        let guard = line.guard.as_ref().map(|guard| format!(" {}", self.script.slice(&guard.span))).unwrap_or_default();
        let row = format!("{}{guard} #line:{}", written_line(self.speaker(line), tail), Id::random());
        [self.insert(&self.gap_after(statement), &[row]), self.set_words(line, head)]
    }

    /// Adds a command, such as `set $seen to true`, to a block.
    pub fn add_command(&self, block: &Block<'_>, command: &str) -> Edit {
        self.insert(&self.gap_before_exit(block), &[format!("<<{command}>>")])
    }

    /// Adds a command that leaves the block, such as a jump, at its very end, in the place of any that is there.
    pub fn add_exit(&self, block: &Block<'_>, command: &str) -> Edit {
        match block.exit() {
            Some(old) => self.replace(&old.row.content, format!("<<{command}>>")),
            None => self.insert(&self.gap_at_end(block), &[format!("<<{command}>>")]),
        }
    }

    /// Adds an `<<if>>`, or a `<<once>>` if there is no condition, with a line in it and in its `<<else>>`.
    pub fn add_branch(&self, block: &Block<'_>, condition: Option<&str>, speaker: Option<&str>) -> Edit {
        let line = || format!("{}{}", self.script.indent_step(), new_line(speaker, ""));
        let (open, close) = condition
            .map_or(("<<once>>".into(), "<<endonce>>"), |condition| (format!("<<if {condition}>>"), "<<endif>>"));
        self.insert(&self.gap_before_exit(block), &[open, line(), "<<else>>".into(), line(), close.into()])
    }

    /// Adds an empty option to the end of a block. A jump that ended the block becomes the option's own.
    pub fn add_option(&self, block: &Block<'_>) -> Edit {
        let option = format!("-> {}", new_line(None, ""));
        match block.exit() {
            Some(last) if self.starts_line(last.span.start) => {
                let (start, indent) = (last.span.start, self.indent(&last.row));
                self.replace(
                    &(start..start),
                    format!("{indent}{option}{}{}", self.script.line_end(), self.script.indent_step()),
                )
            }
            _ => self.insert(&self.gap_at_end(block), &[option]),
        }
    }

    /// Adds a group of two empty lines, of which the game plays one.
    pub fn add_line_group(&self, block: &Block<'_>, speaker: Option<&str>) -> Edit {
        self.insert(&self.gap_before_exit(block), &[(); 2].map(|()| format!("=> {}", new_line(speaker, ""))))
    }

    /// Adds an `<<elseif>>`, or with no condition an `<<else>>`, with a line in it.
    /// `None` where Yarn allows no such branch.
    pub fn add_further_branch(
        &self,
        statement: &Statement,
        condition: Option<&str>,
        speaker: Option<&str>,
    ) -> Option<Edit> {
        let Kind::Branches { branches, end: Some(end) } = &statement.kind else { return None };
        let has_else = branches[1..].iter().any(|branch| branch.condition.is_none());
        if (condition.is_some() && branches[0].once) || (condition.is_none() && has_else) {
            return None;
        }
        let before = branches[1..].iter().find(|branch| branch.condition.is_none()).map_or(end, |branch| &branch.row);
        let open = condition.map_or("<<else>>".into(), |condition| format!("<<elseif {condition}>>"));
        Some(self.insert(
            &self.gap_before(before),
            &[open, format!("{}{}", self.script.indent_step(), new_line(speaker, ""))],
        ))
    }

    /// Turns a line into an option, or back.
    pub fn set_arrow(&self, row: &Row, line: &Line, is_option: bool) -> Edit {
        self.replace(&(row.content.start..line.text.start), if is_option { "-> " } else { "" })
    }

    /// A statement's rows, from the `///` comment above it if it has one.
    pub fn with_description(&self, node: &Node, statement: &Statement) -> Span {
        let index = node.body.iter().position(|own| std::ptr::eq(own, statement));
        index.map_or(statement.span.start, |index| self.description(&node.body, index).1.start)..statement.span.end
    }

    /// Adds an empty option or line of a group right after another.
    pub fn add_option_after(&self, choice: &yarn::Choice) -> Edit {
        let row = match self.script.slice(&choice.row.content).starts_with("=>") {
            true => format!("=> {}", new_line(self.speaker(&choice.line), "")),
            false => format!("-> {}", new_line(None, "")),
        };
        let gap = Gap { offset: choice.span().end, indent: self.indent(&choice.row).into() };
        self.insert(&gap, &[row])
    }

    /// Exchanges two runs of whole lines, `first` being the earlier. `None` if either shares a line with something else.
    pub fn swap(&self, first: &Span, second: &Span) -> Option<Edit> {
        let are_whole =
            [first.start, first.end, second.start, second.end].into_iter().all(|offset| self.starts_line(offset));
        let parts = [second, &(first.end..second.start), first].map(|span| self.script.slice(span));
        are_whole.then(|| self.replace(&(first.start..second.end), parts.concat()))
    }

    /// The `///` comment above a declaration, and the rows that hold it.
    pub fn description(&self, block: &[Statement], index: usize) -> (String, Span) {
        let text_of =
            |statement: &Statement| self.script.slice(&statement.row.content).strip_prefix("///").map(str::trim);
        let first = index - block[..index].iter().rev().take_while(|statement| text_of(statement).is_some()).count();
        let text: Vec<&str> = block[first..index].iter().filter_map(text_of).collect();
        (text.join(" "), block[first].span.start..block[index].span.start)
    }

    pub fn set_description(&self, block: &[Statement], index: usize, typed: &str) -> Edit {
        let (indent, text) = (self.indent(&block[index].row), typed.replace(['\r', '\n'], " "));
        let row = format!("{indent}/// {}{}", text.trim(), self.script.line_end());
        self.replace(&self.description(block, index).1, if text.trim().is_empty() { String::new() } else { row })
    }
}
