//! Turns each node into a flat list of instructions, checking its statements on the way.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::yarn::{
    self, Branch, Choice, Destination, Expression, ExpressionKind, Kind, Operator, Part, Statement,
};
use cartouche_formats::{Span, Value, did_you_mean};

use super::marks::Marks;
use super::{Report, Source, check, nodes};
use crate::story::Program;
use crate::story::code::{Formula, Guard, Instruction, Operation, Phrase, Piece, Target, Way, Wording};
use crate::story::landmark::{Fingerprint, Landmark, Role};
use crate::story::program::Block;
use crate::story::symbols::Type;

/// Each source comes with the index of its body.
pub(super) fn lower<'a>(
    sources: impl IntoIterator<Item = (usize, Source<'a>)>,
    program: &mut Program,
    report: &mut Report,
) {
    let mut marks = Marks::new(program.marks.clone());
    for (index, source) in sources {
        let mut lowering = Lowering {
            source,
            program,
            report,
            marks: &mut marks,
            code: Vec::with_capacity(source.node.body.len()),
            landmarks: Vec::with_capacity(source.node.body.len()),
            blocks: Vec::new(),
            twins: twins(source),
            wording: Wording { title: source.node.title().into(), text: source.slice(&source.node.span).into() }.into(),
        };
        let entry = lowering.entry();
        lowering.block(&source.node.body);
        let Lowering { code, landmarks, blocks, .. } = lowering;
        let body = Arc::make_mut(&mut program.bodies[index]);
        (body.code, body.landmarks, body.blocks) = (code, landmarks, blocks);
        body.is_ending =
            source.node.value("tags").is_some_and(|tags| tags.split([' ', ',']).any(|tag| tag == "ending"));
        if nodes::is_member(source)
            && let Some(ways) = Arc::make_mut(&mut program.titles).get_mut(&body.title)
            && let Ok(member) = ways.binary_search_by_key(&index, |way| way.to)
        {
            ways[member].guard = entry;
        }
    }
    program.marks = marks.names;
}

/// For each line with no id, how many before it say the same.
fn twins(source: Source<'_>) -> HashMap<usize, usize> {
    if source.node.lines().all(|line| source.script.line_id(line).is_some()) {
        return HashMap::new();
    }
    let mut lines: Vec<&yarn::Line> = source.node.lines().collect();
    lines.sort_by_key(|line| line.text.start);
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let count = |line: &yarn::Line| {
        (line.text.start, *counts.entry(source.slice(&line.text)).and_modify(|count| *count += 1).or_default())
    };
    lines.into_iter().map(count).collect()
}

struct Lowering<'a> {
    source: Source<'a>,
    program: &'a Program,
    report: &'a mut Report,
    marks: &'a mut Marks,
    code: Vec<Instruction>,
    landmarks: Vec<Landmark>,
    blocks: Vec<Block>,
    /// By where each line starts.
    twins: HashMap<usize, usize>,
    wording: Arc<Wording>,
}

impl Lowering<'_> {
    /// The guard that a node's `when:` headers make.
    fn entry(&mut self) -> Guard {
        let node = self.source.node;
        self.check_visits(node.conditions.iter().flat_map(|when| &when.condition));
        let once = node.conditions.iter().any(|when| when.once);
        let mut guard = self.guard(once, node.conditions.iter().flat_map(|when| &when.condition));
        if node.headers.iter().filter(|header| header.key == "when").count() > node.conditions.len() {
            guard.conditions.push(never());
        }
        Guard { mark: nodes::is_member(self.source).then(|| self.marks.member(self.source)), ..guard }
    }

    fn block(&mut self, block: &[Statement]) {
        for (index, statement) in block.iter().enumerate() {
            self.check_visits(statement.expressions());
            match &statement.kind {
                Kind::Line(line) => {
                    let guard = self.line_guard(line, false);
                    self.line(line, guard);
                    let next = block[index + 1..].iter().find(|next| !next.is_trivia());
                    if let (Some(Kind::Options(_)), Some(Instruction::Line(phrase, _))) =
                        (next.map(|next| &next.kind), self.code.last_mut())
                    {
                        phrase.tags.push("lastline".into());
                    }
                }
                Kind::Options(choices) => self.options(choices),
                Kind::LineGroup(choices) => self.line_group(choices),
                Kind::Branches { branches, .. } => self.branches(branches),
                kind => {
                    let Some(instruction) = self.command(kind) else { continue };
                    let is_exit = matches!(kind, Kind::Jump(_) | Kind::Return | Kind::Stop);
                    self.landmark(if is_exit { Role::Exit } else { Role::Effect }, None, &statement.row.content);
                    self.code.push(instruction);
                }
            }
        }
    }

    fn command(&mut self, kind: &Kind) -> Option<Instruction> {
        Some(match kind {
            Kind::Set { variable, operator, value } => {
                let checked =
                    check::assignment(&self.program.symbols, (self.source.slice(variable), variable), *operator, value);
                let (slot, value) = self.report.accept(self.source, checked)?;
                Instruction::Set { slot, value }
            }
            Kind::Call(call) => Instruction::Call(self.formula(call, Type::Unknown)?),
            Kind::Command(parts) => {
                let pieces = Vec::from_iter(parts.iter().map(|part| self.piece(part)));
                Instruction::Command(pieces.into_iter().collect::<Result<_, _>>().ok()?)
            }
            Kind::Jump(destination) => Instruction::Jump(self.target(destination)?),
            Kind::Detour(destination) => Instruction::Detour(self.target(destination)?),
            Kind::Return => Instruction::Return,
            Kind::Stop => Instruction::Stop,
            _ => return None,
        })
    }

    fn line(&mut self, line: &yarn::Line, guard: Guard) {
        self.line_landmark(Role::Line, line);
        let phrase = self.phrase(line);
        self.code.push(Instruction::Line(phrase.into(), guard));
    }

    fn options(&mut self, choices: &[Choice]) {
        choices.iter().for_each(|choice| self.line_landmark(Role::Option, &choice.line));
        let (at, ways) = self.ways(choices, false);
        self.code[at] =
            Instruction::Options(choices.iter().map(|choice| self.phrase(&choice.line)).zip(ways).collect());
    }

    fn line_group(&mut self, choices: &[Choice]) {
        let (at, ways) = self.ways(choices, true);
        self.code[at] = Instruction::Pick(ways);
    }

    /// Lays out the blocks of a group, after a place for the instruction that chooses among them.
    fn ways(&mut self, choices: &[Choice], is_line_group: bool) -> (usize, Vec<Way>) {
        let at = self.reserve();
        let mut exits = vec![self.reserve()];
        let mut ways: Vec<Way> = Vec::new();
        for choice in choices {
            ways.push(Way { guard: self.line_guard(&choice.line, is_line_group), to: self.code.len() });
            let opener = self.landmarks.len();
            self.line_landmark(Role::Boundary, &choice.line);
            if is_line_group {
                self.line(&choice.line, Guard::default());
            }
            self.block(&choice.body);
            exits.push(self.close(opener));
        }
        self.join(exits);
        (at, ways)
    }

    fn branches(&mut self, branches: &[Branch]) {
        let mut exits: Vec<usize> = Vec::new();
        for branch in branches {
            let mark = branch.once.then(|| self.marks.block(self.source, &branch.body));
            let guard = Guard { mark, ..self.guard(branch.once, &branch.condition) };
            let (test, opener) = (self.reserve(), self.landmarks.len());
            self.landmark(Role::Boundary, None, &branch.row.content);
            self.block(&branch.body);
            exits.push(self.close(opener));
            self.code[test] = Instruction::Test { guard, otherwise: self.code.len() };
        }
        self.join(exits);
    }

    /// Holds a place for an instruction whose target is not yet known.
    fn reserve(&mut self) -> usize {
        self.code.push(Instruction::Stop);
        self.code.len() - 1
    }

    /// Ends the block that began at a landmark, and holds a place for its way out.
    fn close(&mut self, opener: usize) -> usize {
        let exit = self.reserve();
        self.blocks.push(Block { opener, code: self.landmarks[opener].at..exit + 1 });
        exit
    }

    fn join(&mut self, exits: Vec<usize>) {
        let end = self.code.len();
        exits.into_iter().for_each(|exit| self.code[exit] = Instruction::Goto(end));
        self.landmarks.push(Landmark { print: Fingerprint::join(), text: None, at: end });
    }

    fn landmark(&mut self, role: Role, id: Option<&str>, text: &Span) {
        let text = self.source.slice(text);
        let print = Fingerprint::new(role, id, text);
        self.landmarks.push(Landmark { print, text: id.is_none().then(|| text.into()), at: self.code.len() });
    }

    fn line_landmark(&mut self, role: Role, line: &yarn::Line) {
        self.landmark(role, self.source.script.line_id(line), &line.text);
    }

    fn line_guard(&mut self, line: &yarn::Line, counts_views: bool) -> Guard {
        let once = line.guard.as_ref().is_some_and(|guard| guard.once);
        let mark = (once || counts_views).then(|| self.marks.line(self.source, line));
        Guard { mark, ..self.guard(once, line.condition()) }
    }

    fn guard<'e>(&mut self, once: bool, conditions: impl IntoIterator<Item = &'e Expression>) -> Guard {
        let is_logic = |part: &&Expression| {
            matches!(part.kind, ExpressionKind::Binary(_, Operator::And | Operator::Or | Operator::Xor, _))
        };
        let mut guard = Guard { once, complexity: once.into(), ..Guard::default() };
        for condition in conditions {
            guard.conditions.reserve_exact(1);
            if guard.conditions.is_empty() {
                let start = self.source.node.span.start;
                guard.span = condition.span.start - start..condition.span.end - start;
            }
            guard.complexity += 1 + condition.walk().filter(is_logic).count();
            guard.conditions.push(self.formula(condition, Type::Bool).unwrap_or_else(never));
        }
        guard
    }

    fn phrase(&mut self, line: &yarn::Line) -> Phrase {
        let source = self.source;
        let (id, start) = (source.script.line_id(line), source.node.span.start);
        let within_node = |span: &Span| span.start - start..span.end - start;
        Phrase {
            pieces: match line.is_plain() {
                true => Vec::new(),
                false => {
                    source.script.parts(line).iter().map(|part| self.piece(part).unwrap_or_else(Piece::Text)).collect()
                }
            },
            node: self.wording.clone(),
            span: within_node(&line.text),
            id_span: line.tags.iter().find(|tag| Some(source.slice(tag)) == id).map(within_node),
            twins: self.twins.get(&line.text.start).copied().filter(|_| id.is_none()).unwrap_or(0),
            origin: Default::default(),
            shown: Default::default(),
            tags: line
                .tags
                .iter()
                .map(|tag| source.slice(tag))
                .filter(|&tag| Some(tag) != id)
                .map(String::from)
                .collect(),
        }
    }

    /// A value that is at fault is given as it was written.
    fn piece(&mut self, part: &Part) -> Result<Piece, String> {
        match part {
            Part::Text(text) => Ok(Piece::Text(text.clone())),
            Part::Expression(value) => self
                .formula(value, Type::Unknown)
                .map(Piece::Value)
                .ok_or_else(|| format!("{{{}}}", self.source.slice(&value.span))),
        }
    }

    fn formula(&mut self, expression: &Expression, expected: Type) -> Option<Formula> {
        self.report.accept(self.source, check::formula(&self.program.symbols, expression, expected))
    }

    fn target(&mut self, destination: &Destination) -> Option<Target> {
        let (title, span) = match destination {
            Destination::Node(span) => (self.source.slice(span), span),
            Destination::Computed(Expression { kind: ExpressionKind::Text(title), span, .. }) => (title.as_str(), span),
            Destination::Computed(title) => {
                return self
                    .report
                    .accept(self.source, check::title(&self.program.symbols, title))
                    .map(Target::Computed);
            }
        };
        let index = self.program.titles.get_index_of(title);
        if index.is_none() {
            let hint = did_you_mean(title, self.program.titles());
            let advice = if hint.is_empty() { " Add it, or name another." } else { &hint };
            self.report.error(self.source, span, "unknown-node", format!("There is no node “{title}”.{advice}"));
        }
        index.map(Target::Title)
    }

    /// Yarn lets a script ask about a node that does not exist, but it is nearly always a slip.
    fn check_visits<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression>) {
        for part in expressions.into_iter().flat_map(Expression::walk) {
            if let ExpressionKind::Call { function, arguments } = &part.kind
                && matches!(function.as_str(), "visited" | "visited_count" | "has_any_content")
                && let [Expression { kind: ExpressionKind::Text(title), span, .. }] = &arguments[..]
                && !self.program.visits.contains(title)
            {
                let hint = did_you_mean(title, self.program.visits.iter().map(String::as_str));
                let message = format!("There is no node “{title}”, so the answer never changes.{hint}");
                self.report.warning(self.source, span, "unknown-visited-node", message);
            }
        }
    }
}

/// Stands for a condition that is at fault.
fn never() -> Formula {
    vec![Operation::Push(Value::Bool(false))]
}
