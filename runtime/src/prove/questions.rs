//! Lists what there is to ask of a game, and where each subject is written.

use cartouche_formats::yarn::{self, Kind, Node, Operator, Script, Statement};
use cartouche_formats::{FilePath, Span, Value, did_you_mean};

use super::opening::{is_played, sources};
use crate::knowledge::{Topic, label, words};
use crate::story::code::{Formula, Guard, Instruction, Operation, Phrase};
use crate::story::symbols::Type;
use crate::story::{Ask, Spot};
use crate::world::meeting::entity_hash;
use crate::world::{Build, NEEDS_FIELD};

/// Something in a script.
#[derive(Clone)]
pub struct Written<'a> {
    pub file: &'a FilePath,
    pub script: &'a Script,
    pub node: &'a Node,
    pub body: usize,
    pub span: Span,
    pub phrase: Option<&'a Phrase>,
}

/// Each names its questions by their numbers.
pub enum Subject<'a> {
    Node(Written<'a>, usize),
    Line {
        at: Written<'a>,
        shown: usize,
        is_option: bool,
    },
    /// Whether it can be false, and whether it can be true. A line's own condition is `inline`.
    Condition {
        at: Written<'a>,
        outcomes: [usize; 2],
        inline: bool,
    },
    /// A line that is shown without what it assumes. The error is that of a tag that names nothing.
    Assumption(Written<'a>, Result<(String, usize), String>),
    Keyword(Written<'a>, String, &'a Topic, usize),
    Entity {
        map: &'a str,
        id: &'a cartouche_formats::Id,
        met: usize,
        unlocked: Option<usize>,
    },
}

#[derive(Default)]
pub struct Questions<'a> {
    pub asks: Vec<(Spot, Ask)>,
    pub subjects: Vec<Subject<'a>>,
}

/// Each line and option of the nodes that are played, with its spot.
pub fn phrases(build: &Build) -> impl Iterator<Item = (Spot, &Phrase)> {
    let bodies = build.program.bodies.iter().enumerate().zip(sources(build)).filter(|(_, (.., node))| is_played(node));
    bodies.flat_map(|((body, own), _)| {
        let code = own.code.iter().enumerate();
        code.flat_map(move |(at, own)| {
            own.phrases().enumerate().map(move |(index, phrase)| (Spot::Shown(body, at, index), phrase))
        })
    })
}

pub fn negated(mut formula: Formula) -> Formula {
    formula.push(Operation::Not);
    formula
}

/// Joins formulas with `and` or `or`.
fn joined(operator: Operator, formulas: impl IntoIterator<Item = Formula>) -> Formula {
    let join = |left: Formula, right: Formula| {
        let decide = Operation::Decide { when: operator == Operator::Or, skip: right.len() + 1 };
        [left, vec![decide], right, vec![Operation::Binary(operator)]].concat()
    };
    formulas.into_iter().reduce(join).unwrap_or_else(|| vec![Operation::Push(Value::Bool(operator == Operator::And))])
}

impl<'a> Questions<'a> {
    pub fn ask(&mut self, spot: Spot, formula: Formula) -> usize {
        self.asks.push((spot, Ask { unspent: None, formula }));
        self.asks.len() - 1
    }

    pub fn about_all(build: &'a Build) -> Self {
        let (mut questions, program) = (Self::default(), &build.program);
        for (body, (file, script, node)) in sources(build).enumerate().filter(|(_, (.., node))| is_played(node)) {
            let span = node.header("title").map_or(node.span.clone(), |title| title.value.clone());
            let whole = Written { file, script, node, body, span, phrase: None };
            let Some((title, _, ways)) = program.titles.get_full(node.title()) else { continue };
            if program.bodies[body].is_ending || !program.bodies[body].code.is_empty() {
                let entered = questions.ask(Spot::Entered(body), Formula::new());
                questions.subjects.push(Subject::Node(whole.clone(), entered));
            }
            ways.iter()
                .filter(|way| way.to == body)
                .for_each(|way| questions.about_condition(&whole, Spot::Entering(title), &way.guard, true));
            for (at, instruction) in program.bodies[body].code.iter().enumerate() {
                let guards: Vec<&Guard> = match instruction {
                    Instruction::Line(_, guard) | Instruction::Test { guard, .. } => vec![guard],
                    Instruction::Options(options) => options.iter().map(|(_, way)| &way.guard).collect(),
                    Instruction::Pick(ways) => ways.iter().map(|way| &way.guard).collect(),
                    _ => Vec::new(),
                };
                let inline = !matches!(instruction, Instruction::Test { .. });
                guards
                    .into_iter()
                    .for_each(|guard| questions.about_condition(&whole, Spot::Before(body, at), guard, inline));
                for (index, phrase) in instruction.phrases().enumerate() {
                    let start = node.span.start + phrase.span.start;
                    let line =
                        Written { span: start..start + phrase.text().len(), phrase: Some(phrase), ..whole.clone() };
                    let (spot, is_option) =
                        (Spot::Shown(body, at, index), matches!(instruction, Instruction::Options(_)));
                    let shown = questions.ask(spot, Formula::new());
                    questions.subjects.push(Subject::Line { at: line.clone(), shown, is_option });
                    questions.about_knowledge(build, &line, phrase, spot);
                }
            }
        }
        for (map, land) in build.project.maps().filter(|(_, map)| map.is_land() && !map.is_fresh()) {
            for (id, entity) in land.entities().filter(|(_, entity)| build.responds(entity)) {
                let met = questions.ask(Spot::Met(entity_hash(map, id)), Formula::new());
                let unlocked = entity
                    .text(NEEDS_FIELD)
                    .map(|_| questions.ask(Spot::Unlocked(entity_hash(map, id)), Formula::new()));
                questions.subjects.push(Subject::Entity { map, id, met, unlocked });
            }
        }
        questions
    }

    /// A plain `true` or `false` is meant to be constant.
    fn about_condition(&mut self, whole: &Written<'a>, spot: Spot, guard: &Guard, inline: bool) {
        if guard.conditions.iter().all(|formula| matches!(formula[..], [Operation::Push(_)])) {
            return;
        }
        let holds = joined(Operator::And, guard.conditions.iter().cloned());
        let outcomes = [negated(holds.clone()), holds].map(|formula| self.ask(spot, formula));
        outcomes.iter().for_each(|&own| self.asks[own].1.unspent = guard.mark.filter(|_| guard.once));
        let span = whole.node.span.start + guard.span.start..whole.node.span.start + guard.span.end;
        self.subjects.push(Subject::Condition { at: Written { span, ..whole.clone() }, outcomes, inline });
    }

    fn about_knowledge(&mut self, build: &'a Build, line: &Written<'a>, phrase: &Phrase, spot: Spot) {
        let assumed =
            phrase.tags.iter().filter_map(|tag| tag.strip_prefix("assumes:")).flat_map(|names| names.split(','));
        for name in assumed {
            let asked = assumption(build, name).map(|(meaning, formula)| (meaning, self.ask(spot, negated(formula))));
            self.subjects.push(Subject::Assumption(line.clone(), asked));
        }
        for topic in build.knowledge.topics.iter().filter(|topic| !topic.keywords.is_empty()) {
            let text = phrase.text().to_lowercase();
            if let Some(keyword) = topic.keywords.iter().find(|own| has_word(&text, &own.to_lowercase()))
                && !teaches(line, topic)
            {
                let facts = topic.facts.iter().filter_map(|fact| build.program.condition(&fact.variable).ok());
                let asked = self.ask(spot, negated(joined(Operator::Or, facts)));
                self.subjects.push(Subject::Keyword(line.clone(), keyword.clone(), topic, asked));
            }
        }
    }
}

/// What an `#assumes` tag means, in words and as a condition.
fn assumption(build: &Build, name: &str) -> Result<(String, Formula), String> {
    let (subject, tier) = name.split_once('.').map_or((name, None), |(subject, tier)| (subject, Some(tier)));
    let (variable, program) = (format!("${}", subject.trim_start_matches('$')), &build.program);
    let Some(slot) = program.symbols.slots.get(&variable) else {
        let hint = did_you_mean(subject, program.variables().map(|own| &own.name[1..]));
        return Err(format!("This line assumes “{subject}”, which is no fact or topic.{hint}"));
    };
    let tiers = build.knowledge.topic(&variable).map_or(&[][..], |topic| &topic.tiers);
    let (meaning, condition) = match (tier, slot.holds) {
        (Some(tier), _) if let Some((own, from)) = tiers.iter().find(|(own, _)| words(own) == words(tier)) => {
            (format!("{}: {own}", label(subject)), format!("{variable} >= {from}"))
        }
        (Some(tier), _) => {
            let hint = did_you_mean(tier, tiers.iter().map(|(own, _)| own.as_str()));
            return Err(format!("This line assumes the tier “{tier}”, which {} does not have.{hint}", label(subject)));
        }
        (None, Type::Bool) => (words(subject), variable),
        (None, Type::Number) => (words(subject), format!("{variable} > 0")),
        _ => return Err(format!("This line assumes {variable}, which is neither a fact nor a number.")),
    };
    Ok((meaning, program.condition(&condition)?))
}

fn has_word(text: &str, word: &str) -> bool {
    // Scripts without spaces have no edges to their words.
    let joins = |next: Option<char>| next.is_some_and(|own| own.is_lowercase() || own.is_numeric());
    text.match_indices(word)
        .any(|(at, _)| !joins(text[..at].chars().next_back()) && !joins(text[at + word.len()..].chars().next()))
}

/// Whether the block that a line stands in, or what plays under it, sets a fact of a topic.
fn teaches(line: &Written<'_>, topic: &Topic) -> bool {
    let is_it = |own: &yarn::Line| own.text.start == line.span.start;
    let nested = line.node.statements().flat_map(Statement::blocks).map(|(_, block)| block);
    let own = nested.chain([&line.node.body[..]]).find(|block| block.iter().flat_map(Statement::lines).any(is_it));
    let under = line.node.statements().flat_map(Statement::choices).find(|choice| is_it(&choice.line));
    let mut statements =
        own.into_iter().flatten().chain(under.into_iter().flat_map(|choice| Statement::walk(&choice.body)));
    statements.any(|own| matches!(&own.kind, Kind::Set { variable, .. } if topic.facts.iter().any(|fact| fact.variable == line.script.slice(variable))))
}
