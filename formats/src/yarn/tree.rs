//! The shape of a parsed script.

use super::{Expression, Line, Operator, Part};
use crate::Span;

/// What a [`super::Node`] holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Tree {
    pub(super) extent: Span,
    pub(super) faults: Vec<super::Fault>,
    /// Blank lines, comments and stray text before the first header.
    pub leading: Vec<Span>,
    /// Every line before the `---`. One that is not a header has an empty key.
    pub headers: Vec<Header>,
    /// The `---` line.
    pub open: Option<Span>,
    pub body: Vec<Statement>,
    /// The `===` line.
    pub close: Option<Span>,
    /// Its `when:` headers.
    pub conditions: Vec<super::Guard>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Header {
    pub line: Span,
    pub key: String,
    pub value: Span,
}

/// A line of a body or, where several commands share a line, one part of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Row {
    /// Every byte, with the indentation and the line end.
    pub span: Span,
    /// The statement itself, without indentation or a trailing comment.
    pub content: Span,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Statement {
    /// The statement's first row.
    pub row: Row,
    /// Every byte, with whatever is nested in it.
    pub span: Span,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Kind {
    Blank,
    Comment,
    /// A row that could not be understood.
    Invalid,
    Line(Line),
    /// `->` options, among which the player chooses.
    Options(Vec<Choice>),
    /// `=>` lines, among which the game chooses.
    LineGroup(Vec<Choice>),
    /// `<<if>>` or `<<once>>`, with the branches that follow and the row that ends it.
    Branches {
        branches: Vec<Branch>,
        end: Option<Row>,
    },
    /// `operator` is that of `+=` and its like.
    Set {
        variable: Span,
        operator: Option<Operator>,
        value: Expression,
    },
    Declare {
        variable: Span,
        value: Expression,
        type_name: Option<Span>,
    },
    Enum {
        name: Span,
        cases: Vec<Case>,
        end: Option<Row>,
    },
    Jump(Destination),
    Detour(Destination),
    Return,
    Stop,
    Call(Expression),
    /// Any other command, which goes to the game.
    Command(Vec<Part>),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Choice {
    pub row: Row,
    pub line: Line,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Branch {
    pub row: Row,
    pub once: bool,
    /// `None` for `<<else>>` and a plain `<<once>>`.
    pub condition: Option<Expression>,
    pub body: Vec<Statement>,
}

/// A row inside an `<<enum>>`. A blank line or a comment has no name.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Case {
    pub row: Row,
    pub name: Option<Span>,
    pub value: Option<Expression>,
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Destination {
    Node(Span),
    Computed(Expression),
}

impl Tree {
    pub fn header(&self, key: &str) -> Option<&Header> {
        self.headers.iter().find(|header| header.key == key)
    }

    /// Every statement, nested ones included, in the order of the text.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        Statement::walk(&self.body)
    }

    /// Every line and option, at any depth.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.statements().flat_map(Statement::lines)
    }

    pub(super) fn leaves<'a>(&'a self, leaves: &mut Vec<&'a Span>) {
        leaves.extend(&self.leading);
        leaves.extend(self.headers.iter().map(|header| &header.line));
        leaves.extend(&self.open);
        self.body.iter().for_each(|statement| statement.leaves(leaves));
        leaves.extend(&self.close);
    }
}

impl Choice {
    /// The option's row and everything under it.
    pub fn span(&self) -> Span {
        self.row.span.start..self.body.last().map_or(self.row.span.end, |last| last.span.end)
    }
}

impl Statement {
    /// Every statement of a block, nested ones included, in the order of the text.
    pub fn walk(block: &[Self]) -> impl Iterator<Item = &Self> {
        let (mut current, mut pending) = (block, Vec::<&[Self]>::new());
        std::iter::from_fn(move || {
            while current.is_empty() {
                current = pending.pop()?;
            }
            let statement = current.split_off_first()?;
            if matches!(statement.kind, Kind::Options(_) | Kind::LineGroup(_) | Kind::Branches { .. }) {
                pending.push(std::mem::take(&mut current));
                pending.extend(statement.blocks().rev().map(|(_, block)| block));
            }
            Some(statement)
        })
    }

    /// The blocks nested directly in this statement, each with the row that opens it.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (&Row, &[Self])> {
        let branches: &[Branch] = match &self.kind {
            Kind::Branches { branches, .. } => branches,
            _ => &[],
        };
        let choices = self.choices().iter().map(|choice| (&choice.row, &choice.body[..]));
        choices.chain(branches.iter().map(|branch| (&branch.row, &branch.body[..])))
    }

    /// The items of an option group or a line group.
    pub fn choices(&self) -> &[Choice] {
        match &self.kind {
            Kind::Options(choices) | Kind::LineGroup(choices) => choices,
            _ => &[],
        }
    }

    /// The lines and options that this statement itself shows.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        let own = if let Kind::Line(line) = &self.kind { Some(line) } else { None };
        own.into_iter().chain(self.choices().iter().map(|choice| &choice.line))
    }

    /// The expressions that this statement itself evaluates.
    pub fn expressions(&self) -> Vec<&Expression> {
        match &self.kind {
            Kind::Branches { branches, .. } => branches.iter().flat_map(|branch| &branch.condition).collect(),
            Kind::Set { value, .. }
            | Kind::Declare { value, .. }
            | Kind::Call(value)
            | Kind::Jump(Destination::Computed(value))
            | Kind::Detour(Destination::Computed(value)) => vec![value],
            Kind::Command(parts) => parts.iter().filter_map(Part::expression).collect(),
            Kind::Line(line) => line.expressions().collect(),
            _ => self.lines().flat_map(Line::expressions).collect(),
        }
    }

    /// Whether it is only a blank line or a comment.
    pub fn is_trivia(&self) -> bool {
        matches!(self.kind, Kind::Blank | Kind::Comment)
    }

    fn leaves<'a>(&'a self, leaves: &mut Vec<&'a Span>) {
        if self.blocks().next().is_none() {
            leaves.push(&self.row.span);
        }
        for (row, block) in self.blocks() {
            leaves.push(&row.span);
            block.iter().for_each(|statement| statement.leaves(leaves));
        }
        if let Kind::Enum { cases, .. } = &self.kind {
            leaves.extend(cases.iter().map(|case| &case.row.span));
        }
        if let Kind::Branches { end: Some(end), .. } | Kind::Enum { end: Some(end), .. } = &self.kind {
            leaves.push(&end.span);
        }
    }
}
