//! The names that a node mentions, each with the bytes that spell it.

use cartouche_formats::Span;
use cartouche_formats::command::{self, Signature, Sort};
use cartouche_formats::yarn::{Destination, Expression, ExpressionKind, Kind, Line, Node, Script, Statement};

use super::hubs::is_hub_variable;

/// The built-in functions whose argument is a node's title.
const TAKE_A_TITLE: [&str; 3] = ["visited", "visited_count", "has_any_content"];

/// Something that is known by its name throughout a project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Symbol {
    Card(String),
    /// With its `$`.
    Variable(String),
    Character(String),
    Location(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Defines,
    /// A jump, a detour, an entity's talk or the project's start.
    Leads,
    Sets,
    /// Sets it to false.
    Clears,
    Reads,
    /// A topic's total adds it up.
    Counts,
    Speaks,
    /// Any other mention, which has no effect on play.
    Names,
}

pub(super) struct Mention {
    pub symbol: Symbol,
    /// The name alone, without `$` or quotes.
    pub name: Span,
    pub usage: Usage,
    /// The line or the command in which it stands.
    pub row: Span,
}

impl Symbol {
    pub fn name(&self) -> &str {
        match self {
            Self::Card(name) | Self::Variable(name) | Self::Character(name) | Self::Location(name) => name,
        }
    }

    /// One of the same sort with another name.
    pub fn named(&self, name: &str) -> Self {
        match self {
            Self::Card(_) => Self::Card(name.into()),
            Self::Variable(_) => Self::Variable(format!("${}", name.trim_start_matches('$'))),
            Self::Character(_) => Self::Character(name.into()),
            Self::Location(_) => Self::Location(name.into()),
        }
    }

    pub fn sort(&self) -> &'static str {
        match self {
            Self::Card(_) => "card",
            Self::Variable(_) => "variable",
            Self::Character(_) => "character",
            Self::Location(_) => "location",
        }
    }
}

struct Finder<'a> {
    text: &'a str,
    row: Span,
    found: Vec<Mention>,
}

/// What stands between the brackets of a command that goes to the game.
pub fn command_span(script: &Script, statement: &Statement) -> Option<Span> {
    let (Kind::Command(_), content) = (&statement.kind, &statement.row.content) else { return None };
    let inside = script.slice(content).strip_prefix("<<")?;
    Some(content.start + 2..content.start + 2 + inside.rfind(">>")?)
}

/// Each argument of a command that has a signature, with its sort and the command's name.
pub(super) fn arguments<'a>(
    script: &Script,
    statement: &Statement,
    signatures: &'a [Signature],
) -> Vec<(&'a str, Sort, Span)> {
    let Some(whole) = command_span(script, statement) else { return Vec::new() };
    let mut spans = command::word_spans(script.slice(&whole))
        .into_iter()
        .map(|span| whole.start + span.start..whole.start + span.end);
    let signature = spans.next().and_then(|name| signatures.iter().find(|own| own.name == script.slice(&name)));
    let sorts = signature.into_iter().flat_map(|own| own.parameters.iter().map(|(_, sort)| (own.name.as_str(), *sort)));
    sorts
        .zip(spans)
        .filter(|(_, span)| !script.slice(span).contains('{'))
        .map(|((name, sort), span)| (name, sort, span))
        .collect()
}

/// Those in the arguments of a node's commands. An entity is a character where `is_cast` says so.
pub(super) fn in_commands(
    script: &Script,
    node: &Node,
    signatures: &[Signature],
    is_cast: impl Fn(&str) -> bool,
) -> Vec<Mention> {
    let mut finder = Finder { text: script.text(), row: 0..0, found: Vec::new() };
    for statement in node.statements() {
        finder.row = statement.row.content.clone();
        for (command, sort, span) in arguments(script, statement, signatures) {
            match sort {
                Sort::Node => finder.push(Symbol::Card, span, Usage::Leads),
                Sort::Character | Sort::Entity | Sort::Place | Sort::Thing if is_cast(script.slice(&span)) => {
                    finder.push(Symbol::Character, span, Usage::Names)
                }
                Sort::Item => {
                    let usage = match command {
                        "give" => Usage::Sets,
                        "take" => Usage::Clears,
                        _ => Usage::Names,
                    };
                    finder
                        .bare_variable(span.start + usize::from(script.slice(&span).starts_with('$'))..span.end, usage);
                }
                _ => {}
            }
        }
    }
    finder.found
}

pub(super) fn in_node(script: &Script, node: &Node) -> Vec<Mention> {
    let mut finder = Finder { text: script.text(), row: 0..0, found: Vec::new() };
    for header in node.headers.iter().filter(|header| !header.value.is_empty()) {
        finder.row = header.value.clone();
        match header.key.as_str() {
            "title" => finder.push(Symbol::Card, header.value.clone(), Usage::Defines),
            "location" => finder.push(Symbol::Location, header.value.clone(), Usage::Names),
            "waive" => finder.variable(&header.value, Usage::Names),
            _ => {}
        }
    }
    for condition in node.conditions.iter().flat_map(|guard| &guard.condition) {
        finder.row = condition.span.clone();
        finder.expression(condition, Usage::Reads);
    }
    let is_topic = node.value("kind") == Some("topic");
    for statement in node.statements() {
        statement.lines().for_each(|line| finder.line(line));
        finder.row = statement.row.content.clone();
        match &statement.kind {
            Kind::Line(_) | Kind::Options(_) | Kind::LineGroup(_) => {}
            Kind::Branches { branches, .. } => {
                for branch in branches {
                    finder.row = branch.row.content.clone();
                    branch.condition.iter().for_each(|condition| finder.expression(condition, Usage::Reads));
                }
            }
            Kind::Jump(destination) | Kind::Detour(destination) => match destination {
                Destination::Node(title) => finder.push(Symbol::Card, title.clone(), Usage::Leads),
                Destination::Computed(title) => {
                    finder.quoted(title, Usage::Leads);
                    finder.expression(title, Usage::Reads);
                }
            },
            Kind::Set { variable, value, .. } => {
                let usage = if value.kind == ExpressionKind::Bool(false) { Usage::Clears } else { Usage::Sets };
                finder.variable(variable, usage);
                finder.expression(value, Usage::Reads);
                if is_hub_variable(script.slice(variable)) {
                    finder.quoted(value, Usage::Names);
                }
            }
            Kind::Declare { variable, value, .. } => {
                finder.variable(variable, Usage::Defines);
                finder.expression(value, if is_topic { Usage::Counts } else { Usage::Reads });
            }
            _ => statement.expressions().into_iter().for_each(|own| finder.expression(own, Usage::Reads)),
        }
    }
    finder.found
}

/// Those of a condition that stands alone, such as an entity's.
pub(super) fn in_condition(text: &str) -> Vec<Mention> {
    let mut finder = Finder { text, row: 0..text.len(), found: Vec::new() };
    Expression::parse(text).iter().for_each(|condition| finder.expression(condition, Usage::Reads));
    finder.found
}

impl Finder<'_> {
    fn push(&mut self, sort: impl Fn(String) -> Symbol, name: Span, usage: Usage) {
        if !name.is_empty() {
            self.found.push(Mention {
                symbol: sort(self.text[name.clone()].into()),
                name,
                usage,
                row: self.row.clone(),
            });
        }
    }

    fn bare_variable(&mut self, within: Span, usage: Usage) {
        let rest = &self.text[within.clone()];
        let length = rest.find(|c: char| c.is_whitespace() || ").".contains(c)).unwrap_or(rest.len());
        self.push(|name| Symbol::Variable(format!("${name}")), within.start..within.start + length, usage);
    }

    /// The first variable in a span, which may have brackets around it.
    fn variable(&mut self, span: &Span, usage: Usage) {
        if let Some(at) = self.text[span.clone()].find('$') {
            self.bare_variable(span.start + at + 1..span.end, usage);
        }
    }

    /// The title inside a text's quotes, without any `.subtitle`.
    fn quoted(&mut self, expression: &Expression, usage: Usage) {
        if let ExpressionKind::Text(_) = expression.kind
            && let Some(quote) = self.text[expression.span.clone()].find('"')
            && let start = expression.span.start + quote + 1
            && let Some(length) = self.text[start..].find(['"', '.'])
        {
            self.push(Symbol::Card, start..start + length, usage);
        }
    }

    fn expression(&mut self, expression: &Expression, usage: Usage) {
        for part in expression.walk() {
            match &part.kind {
                ExpressionKind::Variable(_) => self.variable(&part.span, usage),
                ExpressionKind::Call { function, arguments } if TAKE_A_TITLE.contains(&function.as_str()) => {
                    arguments.first().into_iter().for_each(|title| self.quoted(title, Usage::Reads));
                }
                ExpressionKind::Binary(left, _, right) => {
                    for (one, other) in [(left, right), (right, left)] {
                        if matches!(&one.kind, ExpressionKind::Variable(name) if is_hub_variable(name)) {
                            self.quoted(other, Usage::Reads);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn line(&mut self, line: &Line) {
        self.row = line.text.clone();
        line.speaker.iter().for_each(|speaker| self.push(Symbol::Character, speaker.clone(), Usage::Speaks));
        line.expressions().for_each(|expression| self.expression(expression, Usage::Reads));
        for tag in &line.tags {
            if let Some(assumed) = self.text[tag.clone()].strip_prefix("assumes:") {
                let mut end = tag.end;
                for name in assumed.rsplit(',') {
                    self.bare_variable(end - name.trim_start_matches('$').len()..end, Usage::Names);
                    end -= name.len() + 1;
                }
            }
        }
    }
}
