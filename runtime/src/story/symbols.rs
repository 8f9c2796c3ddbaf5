//! The names that expressions use (variables, enums and the game's functions) and their types.

use cartouche_formats::{Value, stand_ins};
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::code::Formula;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// With its `$`.
    pub name: String,
    /// `None` for a smart variable.
    pub initial: Option<Value>,
    /// Its `///` comment, above the declaration or after it.
    pub description: String,
    /// Whether a `<<declare>>` or a stand-in introduces it. If not, it is known only from its use.
    pub declared: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Symbols {
    /// A variable's index here is its slot.
    pub slots: IndexMap<String, Slot, RandomState>,
    /// Each enum's cases, with their raw values.
    pub enums: IndexMap<String, IndexMap<String, Value>>,
    pub functions: IndexMap<String, Signature>,
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub variable: Variable,
    pub holds: Type,
    /// What a smart variable stands for.
    pub formula: Formula,
    /// Whether `<<give>>` and `<<take>>` change it.
    pub is_item: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub parameters: Vec<Type>,
    pub gives: Type,
    pub stand_in: Option<Value>,
    pub computed: Option<super::stand_in::Computed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Number,
    Text,
    Enum(usize),
    /// Not inferred. As a parameter, it takes anything.
    Unknown,
}

impl Type {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::Text(_) => Self::Text,
        }
    }

    pub fn agrees_with(self, other: Self) -> bool {
        self == other || self == Self::Unknown || other == Self::Unknown
    }
}

impl From<stand_ins::Type> for Type {
    fn from(declared: stand_ins::Type) -> Self {
        match declared {
            stand_ins::Type::Bool => Self::Bool,
            stand_ins::Type::Number => Self::Number,
            stand_ins::Type::String => Self::Text,
        }
    }
}

impl Slot {
    pub fn new(name: &str, holds: Type, initial: Option<Value>, declared: bool) -> Self {
        let variable = Variable { name: name.into(), initial, description: String::new(), declared };
        Self { variable, holds, formula: Formula::new(), is_item: false }
    }

    /// One that is known only from its use, before its type is inferred.
    pub fn untyped(name: &str) -> Self {
        Self::new(name, Type::Unknown, Some("".into()), false)
    }

    pub fn is_smart(&self) -> bool {
        self.variable.initial.is_none()
    }
}

impl Signature {
    /// That of a function with no stand-in, before its types are inferred.
    pub fn untyped() -> Self {
        Self { parameters: Vec::new(), gives: Type::Unknown, stand_in: None, computed: None }
    }

    pub fn is_untyped(&self) -> bool {
        self.parameters.is_empty() && self.gives == Type::Unknown && self.stand_in.is_none()
    }
}

impl Symbols {
    pub fn default_value(&self, of: Type) -> Value {
        match of {
            Type::Bool => Value::Bool(false),
            Type::Number => Value::Number(0.0),
            Type::Text | Type::Unknown => "".into(),
            Type::Enum(index) => self.enums[index].values().next().cloned().unwrap_or(Value::Number(0.0)),
        }
    }

    /// Whether `value` is one of that type's.
    pub fn admits(&self, of: Type, value: &Value) -> bool {
        match (of, value) {
            (Type::Enum(index), _) => self.enums[index].values().any(|raw| *raw == tidy(value.clone())),
            (_, Value::Number(number)) if !(*number as f32).is_finite() => false,
            _ => of.agrees_with(Type::of(value)),
        }
    }

    /// The enums that have a case of this name.
    pub fn enums_with(&self, case: &str) -> Vec<usize> {
        (0..self.enums.len()).filter(|&index| self.enums[index].contains_key(case)).collect()
    }

    /// A type as a sentence names it.
    pub fn describe(&self, of: Type) -> String {
        match of {
            Type::Bool => "true or false".into(),
            Type::Number => "a number".into(),
            Type::Text => "a text".into(),
            Type::Enum(index) => format!("a case of {}", self.enums.keys()[index]),
            Type::Unknown => "a value".into(),
        }
    }
}

/// Gives a number the digits that it prints with, so that the game sees 0.1 and not 0.10000000149.
pub(crate) fn tidy(value: Value) -> Value {
    match value {
        Value::Number(number) => Value::Number(value.to_string().parse().unwrap_or(number)),
        other => other,
    }
}
