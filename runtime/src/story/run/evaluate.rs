//! Works out formulas, guards and the text of lines. It reads the memory and never writes it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use cartouche_formats::Value;
use cartouche_formats::yarn::Operator;

use super::error::Cause;
use super::memory::Memory;
use super::random::Random;
use crate::story::code::{Guard, Operation, Phrase, Piece, Way};
use crate::story::symbols::tidy;
use crate::story::{Line, Program, Saliency, markup};

pub(super) const LONGEST_TEXT_BYTES: usize = 64 * 1024;
/// The most work that may go into one event, or into one question from the game.
pub(super) const MOST_STEPS: usize = 2_000_000;

type Function = Arc<dyn Fn(&[Value]) -> Result<Value, String> + Send + Sync>;

/// What the game has set on a runner.
#[derive(Clone, Default)]
pub(super) struct Host {
    pub functions: HashMap<String, Function>,
    pub language: Option<String>,
    pub saliency: Saliency,
    pub watch: Option<super::watch::Watch>,
}

pub(super) struct Evaluator<'a> {
    pub program: &'a Program,
    pub memory: &'a Memory,
    pub host: &'a Host,
    pub random: &'a mut Random,
    pub steps: &'a mut usize,
    /// How many calls of `has_any_content` are under way.
    pub depth: usize,
}

impl Evaluator<'_> {
    pub fn value(&mut self, formula: &[Operation]) -> Result<Value, Cause> {
        let program = self.program;
        let mut stack: Vec<Value> = Vec::new();
        let mut rest = formula;
        // Smart variables nest through this list, not through recursion, and each is worked out only once.
        let mut waiting: Vec<(usize, &[Operation])> = Vec::new();
        let mut known: HashMap<usize, Value> = HashMap::new();
        loop {
            let Some(operation) = rest.split_off_first() else {
                let Some((slot, caller)) = waiting.pop() else { return pop(&mut stack) };
                known.extend(stack.last().map(|value| (slot, value.clone())));
                rest = caller;
                continue;
            };
            self.spend(1)?;
            let value = match *operation {
                Operation::Push(ref value) => value.clone(),
                Operation::Load(slot) => {
                    let declared = &program.symbols.slots[slot];
                    let stored = self.memory.values[slot].as_ref().or(declared.variable.initial.as_ref());
                    let Some(value) = stored.or_else(|| known.get(&slot)) else {
                        waiting.push((slot, std::mem::replace(&mut rest, &declared.formula)));
                        continue;
                    };
                    value.clone()
                }
                Operation::Not => Value::Bool(!truth(&pop(&mut stack)?)?),
                Operation::Negate => finite(-number(&pop(&mut stack)?)?)?,
                Operation::Binary(operator) => {
                    let right = pop(&mut stack)?;
                    binary(&pop(&mut stack)?, operator, &right)?
                }
                Operation::Decide { when, skip } => {
                    if stack.last() == Some(&Value::Bool(when)) {
                        rest = &rest[skip..];
                    }
                    continue;
                }
                Operation::Builtin(builtin) => self.builtin(builtin, &take(&mut stack, builtin.parameters.len()))?,
                Operation::Call(index) => {
                    self.call(index, take(&mut stack, program.symbols.functions[index].parameters.len()))?
                }
            };
            // TOML lets a stand-in be `inf` or `nan`.
            if let Value::Number(number) = value {
                finite(number as f32)?;
            }
            // Long texts are slow to copy and compare, so they count for more.
            self.spend(value.as_text().map_or(0, |text| text.len() / 64))?;
            stack.push(value);
        }
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Cause> {
        *self.steps += steps;
        if *self.steps > MOST_STEPS { Err("this takes too long to work out.".into()) } else { Ok(()) }
    }

    fn call(&self, index: usize, arguments: Vec<Value>) -> Result<Value, Cause> {
        let symbols = &self.program.symbols;
        let (name, signature) = (&symbols.functions.keys()[index], &symbols.functions[index]);
        let arguments: Vec<Value> = arguments.into_iter().map(tidy).collect();
        let result = match (self.host.functions.get(name), &signature.computed) {
            (Some(function), _) => function(&arguments),
            (None, Some(computed)) => computed.call(&arguments),
            (None, None) => {
                return Ok(signature.stand_in.clone().unwrap_or_else(|| symbols.default_value(signature.gives)));
            }
        };
        let value = result.map_err(|cause| format!("the function “{name}” failed: {cause}"))?;
        if symbols.admits(signature.gives, &value) {
            return Ok(value);
        }
        Err(format!("the function “{name}” gave “{value}”, where {} is needed.", symbols.describe(signature.gives)))
    }

    pub fn is_open(&mut self, guard: &Guard) -> Result<bool, Cause> {
        self.spend(1)?;
        if guard.once && self.memory.times_passed(guard) > 0 {
            return Ok(false);
        }
        for condition in &guard.conditions {
            if !truth(&self.value(condition)?)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn open_ways<'w>(&mut self, ways: &'w [Way]) -> Result<Vec<&'w Way>, Cause> {
        ways.iter()
            .filter_map(|way| self.is_open(&way.guard).map(|is_open| is_open.then_some(way)).transpose())
            .collect()
    }

    pub fn most_salient<'w>(&mut self, ways: &'w [Way]) -> Result<Option<&'w Way>, Cause> {
        let (memory, saliency, mut open) = (self.memory, self.host.saliency, self.open_ways(ways)?);
        let rank = |way: &&Way| match saliency {
            Saliency::First | Saliency::Random => (0, Reverse(0)),
            Saliency::Best => (0, Reverse(way.guard.complexity)),
            _ => (memory.times_passed(&way.guard), Reverse(way.guard.complexity)),
        };
        let best = open.iter().map(rank).min();
        open.retain(|way| Some(rank(way)) == best);
        let is_drawn = open.len() > 1 && matches!(saliency, Saliency::Random | Saliency::RandomBestLeastRecentlySeen);
        Ok(open.get(if is_drawn { self.random.below(open.len() as u64) as usize } else { 0 }).copied())
    }

    pub fn text(&mut self, pieces: &[Piece]) -> Result<String, Cause> {
        self.fill(pieces, |_| {})
    }

    /// `note` is told of each value as it is written.
    fn fill(&mut self, pieces: &[Piece], mut note: impl FnMut(&str)) -> Result<String, Cause> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Text(plain) => text.push_str(plain),
                Piece::Value(formula) => {
                    let (value, start) = (self.value(formula)?, text.len());
                    write!(text, "{value}").map_err(|error| error.to_string())?;
                    check_length(text.len())?;
                    note(&text[start..]);
                }
            }
        }
        Ok(text)
    }

    pub fn line(&mut self, phrase: &Phrase) -> Result<Arc<Line>, Cause> {
        if let Some(line) = phrase.shown.get() {
            return Ok(line.clone());
        }
        let mut values: Vec<String> = Vec::new();
        let text = match phrase.pieces.is_empty() {
            true => phrase.text().into(),
            false => self.fill(&phrase.pieces, |value| values.push(value.into()))?,
        };
        // Those two kinds of markup follow the runner's language.
        let is_fixed = values.is_empty() && !text.contains("plural") && !text.contains("ordinal");
        let line = markup::read(&text, self.host.language.as_deref().unwrap_or("en"));
        let line = Line {
            id: phrase.id().map(String::from),
            tags: phrase.tags.clone(),
            origin: phrase.origin().clone(),
            values,
            ..line
        };
        Ok(if is_fixed { phrase.shown.get_or_init(|| line.into()).clone() } else { line.into() })
    }
}

fn pop(stack: &mut Vec<Value>) -> Result<Value, Cause> {
    stack.pop().ok_or_else(|| "an expression has no value.".into())
}

fn take(stack: &mut Vec<Value>, count: usize) -> Vec<Value> {
    stack.split_off(stack.len().saturating_sub(count))
}

fn binary(left: &Value, operator: Operator, right: &Value) -> Result<Value, Cause> {
    let numbers = || Ok::<_, Cause>((number(left)?, number(right)?));
    let holds = match (operator, left, right) {
        (Operator::And, ..) => truth(left)? & truth(right)?,
        (Operator::Or, ..) => truth(left)? | truth(right)?,
        (Operator::Xor, ..) => truth(left)? ^ truth(right)?,
        (Operator::Equal, ..) => equal(left, right),
        (Operator::NotEqual, ..) => !equal(left, right),
        (Operator::Less, ..) => numbers().map(|(a, b)| a < b)?,
        (Operator::LessOrEqual, ..) => numbers().map(|(a, b)| a <= b)?,
        (Operator::Greater, ..) => numbers().map(|(a, b)| a > b)?,
        (Operator::GreaterOrEqual, ..) => numbers().map(|(a, b)| a >= b)?,
        (Operator::Add, Value::Text(a), Value::Text(b)) => {
            return check_length(a.len() + b.len()).map(|()| Value::Text(format!("{a}{b}").into()));
        }
        (Operator::Add, ..) => return numbers().and_then(|(a, b)| finite(a + b)),
        (Operator::Subtract, ..) => return numbers().and_then(|(a, b)| finite(a - b)),
        (Operator::Multiply, ..) => return numbers().and_then(|(a, b)| finite(a * b)),
        (Operator::Divide, ..) => return numbers().and_then(|(a, b)| finite(a / divisor(b)?)),
        // Yarn Spinner rounds both sides to whole numbers first.
        (Operator::Remainder, ..) => {
            return numbers().and_then(|(a, b)| finite(a.round_ties_even() % divisor(b.round_ties_even())?));
        }
    };
    Ok(Value::Bool(holds))
}

fn divisor(number: f32) -> Result<f32, Cause> {
    if number == 0.0 { Err("a number is divided by zero.".into()) } else { Ok(number) }
}

fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(a), Value::Number(b)) => *a as f32 == *b as f32,
        _ => left == right,
    }
}

pub(super) fn truth(value: &Value) -> Result<bool, Cause> {
    if let Value::Bool(truth) = value { Ok(*truth) } else { Err(format!("“{value}” is neither true nor false.")) }
}

pub(super) fn number(value: &Value) -> Result<f32, Cause> {
    if let Value::Number(number) = value { Ok(*number as f32) } else { Err(format!("“{value}” is not a number.")) }
}

/// Infinity could be neither shown sensibly nor saved.
pub(super) fn finite(number: f32) -> Result<Value, Cause> {
    if number.is_finite() {
        Ok(Value::Number(number.into()))
    } else {
        Err("a number has grown too large to hold.".into())
    }
}

pub(super) fn check_length(bytes: usize) -> Result<(), Cause> {
    if bytes > LONGEST_TEXT_BYTES { Err(format!("a text has grown past {LONGEST_TEXT_BYTES} bytes.")) } else { Ok(()) }
}
