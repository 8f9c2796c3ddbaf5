//! What is known of a value: the value itself, or bounds on it. Operations on bounds never leave a true result out.

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_formats::Value;
use cartouche_formats::yarn::Operator;

use crate::story::Runner;
use crate::story::builtin::{Builtin, Function};
use crate::story::code::Operation;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    Bool(bool),
    /// True or false.
    Maybe,
    Number(Bounds),
    Text(Arc<str>),
    /// A text that the story nowhere spells out.
    OtherText,
    AnyText,
    /// Working it out stops the story.
    Fault,
    /// Any value, or a fault.
    Wild,
}

/// Both ends are included. They are held as bits, to be hashed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    ends: [u32; 2],
    pub is_whole: bool,
}

impl Bounds {
    pub fn low(self) -> f32 {
        f32::from_bits(self.ends[0])
    }

    pub fn high(self) -> f32 {
        f32::from_bits(self.ends[1])
    }

    pub fn exact(self) -> Option<f32> {
        (self.ends[0] == self.ends[1]).then(|| self.low())
    }

    pub fn meets(self, other: Self) -> bool {
        let (low, high) = (self.low().max(other.low()), self.high().min(other.high()));
        if self.is_whole || other.is_whole { low.ceil() <= high } else { low <= high }
    }

    fn has(self, number: f32) -> bool {
        (self.low()..=self.high()).contains(&number)
    }
}

impl From<&Value> for Guess {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Number(number) => Self::number(*number as f32),
            Value::Text(text) => Self::Text(text.clone()),
        }
    }
}

impl Guess {
    pub fn number(number: f32) -> Self {
        Self::spanning([number], false)
    }

    pub fn any_number(is_whole: bool) -> Self {
        Self::spanning([f32::MIN, f32::MAX], is_whole)
    }

    /// From the least to the greatest.
    pub fn spanning(numbers: impl IntoIterator<Item = f32>, is_whole: bool) -> Self {
        let ends = numbers.into_iter().fold([f32::MAX, f32::MIN], |[low, high], own| [low.min(own), high.max(own)]);
        // Adding zero turns a negative zero into a plain one.
        let [low, high] = ends.map(|end| end.clamp(f32::MIN, f32::MAX) + 0.0);
        Self::Number(Bounds {
            ends: [low, high].map(f32::to_bits),
            is_whole: if low == high { low.fract() == 0.0 } else { is_whole },
        })
    }

    pub fn value(&self) -> Option<Value> {
        match self {
            Self::Bool(truth) => Some(Value::Bool(*truth)),
            Self::Number(bounds) => bounds.exact().map(|number| Value::Number(number.into())),
            Self::Text(text) => Some(Value::Text(text.clone())),
            _ => None,
        }
    }

    pub fn is_exact(&self) -> bool {
        *self == Self::Fault || self.value().is_some()
    }

    fn truth(is_possible: bool, is_certain: bool) -> Self {
        if is_possible == is_certain { Self::Bool(is_certain) } else { Self::Maybe }
    }

    pub fn not(&self) -> Self {
        if let Self::Bool(truth) = self { Self::Bool(!truth) } else { self.clone() }
    }

    pub fn fails(&self) -> Self {
        Self::truth(matches!(self, Self::Fault | Self::Wild), *self == Self::Fault)
    }
}

/// Exact values go through a real runner, so that they cannot differ from play's.
pub struct Arithmetic {
    pub runner: Runner,
    /// All that the story spells out.
    pub texts: BTreeSet<Arc<str>>,
}

impl Arithmetic {
    fn exactly(&self, arguments: &[&Guess], operation: Operation) -> Option<Guess> {
        let pushes = arguments.iter().map(|own| own.value().map(Operation::Push));
        let formula: Vec<Operation> = pushes.chain([Some(operation)]).collect::<Option<_>>()?;
        Some(self.runner.peek(&formula).map_or(Guess::Fault, |value| Guess::from(&value)))
    }

    pub fn binary(&self, left: &Guess, operator: Operator, right: &Guess) -> Guess {
        use Guess::*;
        use Operator::*;
        let decider = Bool(operator == Or);
        match (left, operator, right) {
            (Fault | Wild, ..) => left.clone(),
            (_, And | Or, _) if *left == decider => decider,
            (Bool(_), And | Or, _) => right.clone(),
            (_, And | Or, Fault) | (.., Wild) => Wild,
            (.., Fault) => Fault,
            (_, And | Or, _) if *right == decider => decider,
            _ if let Some(exact) = self.exactly(&[left, right], Operation::Binary(operator)) => exact,
            (_, NotEqual, _) => self.binary(left, Equal, right).not(),
            (Number(left), _, Number(right)) => on_bounds(*left, operator, *right),
            (OtherText, Equal, Text(text)) | (Text(text), Equal, OtherText) if self.texts.contains(text) => Bool(false),
            (_, Add, _) => AnyText,
            _ => Maybe,
        }
    }

    /// Each result that it can have. With `rolls`, a die gives each of its faces, and not their bounds.
    pub fn builtin(&self, builtin: &'static Builtin, arguments: &[&Guess], rolls: bool) -> Vec<Guess> {
        use Guess::*;
        const MOST_FACES: f32 = 128.0;
        if let Some(&broken) = arguments.iter().find(|own| matches!(own, Fault | Wild)) {
            return vec![broken.clone()];
        }
        let between = |from: Bounds, to: Bounds| {
            let (low, high) = (from.low().ceil(), to.high().floor());
            match () {
                () if low > high => vec![Fault],
                () if from.high().ceil() > to.low().floor() => vec![Wild],
                () if rolls && from.exact().and(to.exact()).is_some() && high - low < MOST_FACES => {
                    (low as i32..=high as i32).map(|face| Guess::number(face as f32)).collect()
                }
                () => vec![Guess::spanning([low, high], true)],
            }
        };
        vec![match (builtin.function, arguments) {
            (Function::Dice, [Number(sides)]) => {
                return between(Bounds { ends: [1.0_f32.to_bits(); 2], is_whole: true }, *sides);
            }
            (Function::RandomRange, [Number(low), Number(high)]) => return between(*low, *high),
            (Function::Random, _) => Guess::spanning([0.0, 1.0_f32.next_down()], false),
            // Rounding can carry the result a little past an end.
            (Function::RandomRangeFloat, [Number(from), Number(to)]) => {
                let spread = [to.low() - from.high(), 0.0, to.high() - from.low()];
                Guess::spanning(spread.into_iter().flat_map(|gain| [from.low() + gain, from.high() + gain]), false)
            }
            _ if let Some(exact) = self.exactly(arguments, Operation::Builtin(builtin)) => exact,
            (Function::ToNumber, [Maybe]) => Guess::spanning([0.0, 1.0], true),
            (Function::ToBool, [Number(bounds)]) => Guess::truth(true, !bounds.has(0.0)),
            (Function::ToNumber, [own @ Number(_)])
            | (Function::ToBool, [own @ Maybe])
            | (Function::ToText, [own @ OtherText]) => (*own).clone(),
            (Function::ToText | Function::Format, _) => AnyText,
            (Function::OfOne(_), _) if builtin.name == "decimal" => Guess::spanning([-1.0, 1.0], false),
            // The others never fall as their arguments rise.
            (Function::OfOne(function), [Number(own)]) => Guess::spanning([own.low(), own.high()].map(function), true),
            (Function::OfTwo(_), _) if builtin.name == "round_places" => Guess::any_number(false),
            (Function::OfTwo(function), [Number(a), Number(b)]) => {
                Guess::spanning([function(a.low(), b.low()), function(a.high(), b.high())], a.is_whole && b.is_whole)
            }
            _ => Wild,
        }]
    }
}

/// Rounding keeps order, so results at the corners bound all others.
fn on_bounds(left: Bounds, operator: Operator, right: Bounds) -> Guess {
    let corners = |function: fn(f32, f32) -> f32, is_whole: bool| {
        let results = [left.low(), left.high()].map(|own| [function(own, right.low()), function(own, right.high())]);
        Guess::spanning(results.into_iter().flatten(), is_whole && left.is_whole && right.is_whole)
    };
    match operator {
        Operator::Equal => Guess::truth(left.meets(right), false),
        Operator::Less => Guess::truth(left.low() < right.high(), left.high() < right.low()),
        Operator::LessOrEqual => Guess::truth(left.low() <= right.high(), left.high() <= right.low()),
        Operator::Greater => on_bounds(right, Operator::Less, left),
        Operator::GreaterOrEqual => on_bounds(right, Operator::LessOrEqual, left),
        Operator::Add => corners(|a, b| a + b, true),
        Operator::Subtract => corners(|a, b| a - b, true),
        Operator::Multiply => corners(|a, b| a * b, true),
        Operator::Divide if !right.has(0.0) => corners(|a, b| a / b, false),
        Operator::Remainder if right.low() > 0.5 || right.high() < -0.5 => {
            let most = right.low().abs().max(right.high().abs()).round_ties_even().next_down().floor();
            Guess::spanning([left.low().floor().clamp(-most, 0.0), left.high().ceil().clamp(0.0, most)], true)
        }
        _ => Guess::Wild,
    }
}
