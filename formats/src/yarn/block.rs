//! Nests a body's rows: options by their indentation, `<<if>>` and `<<once>>` by their ends.

use std::collections::VecDeque;

use super::row::{Scanned, Token};
use super::{Branch, Case, Choice, Expression, Fault, Kind, Line, Row, Statement};
use crate::{Severity, Span};

/// Keeps every recursive walk of a body well inside a thread's stack.
const DEEPEST: usize = 100;

pub(super) fn nest(rows: &mut VecDeque<Scanned>, faults: &mut Vec<Fault>) -> Vec<Statement> {
    Nester { rows, faults, end: 0, depth: 0 }.block(0, false)
}

struct Nester<'a> {
    rows: &'a mut VecDeque<Scanned>,
    faults: &'a mut Vec<Fault>,
    /// Where the last row taken ends.
    end: usize,
    depth: usize,
}

fn is_trivia(scanned: &Scanned) -> bool {
    matches!(scanned.token, Token::Statement(Kind::Blank | Kind::Comment))
}

impl Nester<'_> {
    fn take(&mut self) -> Option<Scanned> {
        self.rows.pop_front().inspect(|scanned| self.end = scanned.row.span.end)
    }

    fn fault(&mut self, span: &Span, message: impl Into<String>) {
        self.faults.push(Fault::new(span.clone(), message));
    }

    /// Statements indented by at least `margin`, up to the end of the branch if `in_branch`.
    fn block(&mut self, margin: usize, in_branch: bool) -> Vec<Statement> {
        let mut block: Vec<Statement> = Vec::with_capacity(self.length_ahead(margin, in_branch));
        self.depth += 1;
        loop {
            self.trivia(margin, &mut block);
            let belongs = self.rows.front().is_some_and(|next| {
                let ends_branch = in_branch && matches!(next.token, Token::Else(_) | Token::Close { .. });
                next.indent >= margin && !ends_branch && !is_trivia(next)
            });
            let Some(Scanned { row, indent, token }) = belongs.then(|| self.take()).flatten() else { break };
            let kind = self.statement(&row, indent, token, margin);
            block.push(Statement { span: row.span.start..self.end, row, kind });
        }
        self.depth -= 1;
        block
    }

    /// A guess at how many statements a block has, so that none is given room for many more.
    fn length_ahead(&self, margin: usize, in_branch: bool) -> usize {
        let is_inside = |next: &&Scanned| {
            next.indent >= margin && !(in_branch && matches!(next.token, Token::Else(_) | Token::Close { .. }))
        };
        if self.depth == 0 { self.rows.len() } else { self.rows.iter().take(4).take_while(is_inside).count() }
    }

    /// Takes the blank lines and comments that belong to a block with this margin.
    fn trivia(&mut self, margin: usize, block: &mut Vec<Statement>) {
        let count = self.rows.iter().take_while(|scanned| is_trivia(scanned)).count();
        let goes_on = margin == 0 || self.rows.get(count).is_some_and(|next| next.indent >= margin);
        let mut warned = false;
        for _ in 0..count {
            let is_inside = |next: &Scanned| next.indent >= margin && !next.row.content.is_empty();
            if !goes_on && !self.rows.front().is_some_and(is_inside) {
                return;
            }
            if let Some(Scanned { row, indent, token: Token::Statement(kind) }) = self.take() {
                if indent < margin && !std::mem::replace(&mut warned, true) {
                    let message = "This line is not indented, so Yarn Spinner ends the option here, though its \
                                   lines go on below. Remove or indent it, and the option plays the same everywhere.";
                    self.faults.push(Fault { severity: Severity::Warning, ..Fault::new(row.content.clone(), message) });
                }
                block.push(Statement { span: row.span.clone(), row, kind });
            }
        }
    }

    fn statement(&mut self, row: &Row, indent: usize, token: Token, margin: usize) -> Kind {
        let stray = match token {
            Token::Statement(kind) => return kind,
            _ if self.depth > DEEPEST => &format!("Options and conditions can nest at most {DEEPEST} deep."),
            Token::Option(line) => return Kind::Options(self.choices(row, indent, line, margin, true)),
            Token::GroupItem(line) => return Kind::LineGroup(self.choices(row, indent, line, margin, false)),
            Token::Open { once, condition } => return self.branches(row, once, condition, margin),
            Token::Enum(name) => return self.enumeration(row, name),
            Token::Else(_) | Token::Close { once: false } => {
                "No <<if>> is open here. Inside an option, an <<if>> and its end are both indented."
            }
            Token::Close { once: true } => "No <<once>> is open here.",
            Token::Case(..) | Token::EndEnum => "No <<enum>> is open here.",
        };
        self.fault(&row.content, stray);
        Kind::Invalid
    }

    fn choices(&mut self, row: &Row, indent: usize, line: Line, margin: usize, are_options: bool) -> Vec<Choice> {
        let is_next_item = |next: &Scanned| {
            next.indent >= margin
                && if are_options {
                    matches!(next.token, Token::Option(_))
                } else {
                    matches!(next.token, Token::GroupItem(_))
                }
        };
        let mut choices: Vec<Choice> = Vec::new();
        let mut item = Some((row.clone(), indent, line));
        while let Some((row, indent, line)) = item.take() {
            let first = self.rows.iter().find(|next| !is_trivia(next)).filter(|next| next.indent > indent);
            let mut body = self.block(first.map_or(indent + 1, |first| first.indent), false);
            if let [only] = self.rows.make_contiguous()
                && body.is_empty()
                && only.row.content.is_empty()
                && only.indent > indent
            {
                let span = only.row.content.clone();
                self.fault(&span, "This line is indented under an option, but empty. Remove its spaces.");
            }
            // A comment between two items leaves them in one group; a blank line parts them.
            let comments =
                self.rows.iter().take_while(|next| matches!(next.token, Token::Statement(Kind::Comment))).count();
            if self.rows.get(comments).is_some_and(is_next_item) {
                self.trivia(0, &mut body);
                if let Some(Scanned { row, indent, token: Token::Option(line) | Token::GroupItem(line) }) = self.take()
                {
                    item = Some((row, indent, line));
                }
            }
            choices.push(Choice { row, line, body });
        }
        choices
    }

    fn branches(&mut self, opener: &Row, once: bool, condition: Option<Expression>, margin: usize) -> Kind {
        let (name, end_name) = if once { ("<<once>>", "<<endonce>>") } else { ("<<if>>", "<<endif>>") };
        let mut branches = vec![Branch { row: opener.clone(), once, condition, body: self.block(margin, true) }];
        let mut has_else = false;
        while self.rows.front().is_some_and(|next| next.indent >= margin && !is_trivia(next)) {
            match self.take() {
                Some(Scanned { row, token: Token::Else(condition), .. }) => {
                    if has_else {
                        self.fault(&row.content, format!("This can never play: the {name} already has its <<else>>."));
                    } else if once && condition.is_some() {
                        self.fault(&row.content, "A <<once>> can have an <<else>>, but no <<elseif>>.");
                    }
                    has_else |= condition.is_none();
                    branches.push(Branch { row, once: false, condition, body: self.block(margin, true) });
                }
                Some(Scanned { row, token, .. }) => {
                    if matches!(token, Token::Close { once: closes_once } if closes_once != once) {
                        self.fault(&row.content, format!("The open {name} ends with {end_name}."));
                    }
                    return Kind::Branches { branches, end: Some(row) };
                }
                None => break,
            }
        }
        self.fault(&opener.content, format!("This {name} has no {end_name}."));
        Kind::Branches { branches, end: None }
    }

    fn enumeration(&mut self, opener: &Row, name: Span) -> Kind {
        let mut cases: Vec<Case> = Vec::new();
        let is_part = |next: &Scanned| {
            is_trivia(next) || matches!(next.token, Token::Case(..) | Token::EndEnum | Token::Statement(Kind::Invalid))
        };
        while self.rows.front().is_some_and(is_part) {
            match self.take() {
                Some(Scanned { row, token: Token::EndEnum, .. }) => return Kind::Enum { name, cases, end: Some(row) },
                Some(Scanned { row, token: Token::Case(name, value), .. }) => {
                    cases.push(Case { row, name: Some(name), value })
                }
                other => cases.extend(other.map(|scanned| Case { row: scanned.row, name: None, value: None })),
            }
        }
        self.fault(&opener.content, "This <<enum>> has no <<endenum>> after its cases.");
        Kind::Enum { name, cases, end: None }
    }
}
