//! The names and types of the functions that Yarn itself supplies.

use super::symbols::Type::{self, Bool, Number, Text, Unknown};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub function: Function,
    pub parameters: &'static [Type],
    pub gives: Type,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Function {
    Visited,
    VisitedCount,
    HasAnyContent,
    Random,
    RandomRange,
    RandomRangeFloat,
    Dice,
    ToText,
    ToNumber,
    ToBool,
    Format,
    OfOne(fn(f32) -> f32),
    OfTwo(fn(f32, f32) -> f32),
}

const fn builtin(name: &'static str, function: Function, parameters: &'static [Type], gives: Type) -> Builtin {
    Builtin { name, function, parameters, gives }
}

const fn arithmetic(name: &'static str, function: fn(f32) -> f32) -> Builtin {
    builtin(name, Function::OfOne(function), &[Number], Number)
}

pub(crate) const BUILTINS: &[Builtin] = &[
    builtin("visited", Function::Visited, &[Text], Bool),
    builtin("visited_count", Function::VisitedCount, &[Text], Number),
    builtin("has_any_content", Function::HasAnyContent, &[Text], Bool),
    builtin("random", Function::Random, &[], Number),
    builtin("random_range", Function::RandomRange, &[Number, Number], Number),
    builtin("random_range_float", Function::RandomRangeFloat, &[Number, Number], Number),
    builtin("dice", Function::Dice, &[Number], Number),
    builtin("string", Function::ToText, &[Unknown], Text),
    builtin("number", Function::ToNumber, &[Unknown], Number),
    builtin("bool", Function::ToBool, &[Unknown], Bool),
    builtin("format_invariant", Function::ToText, &[Number], Text),
    builtin("format", Function::Format, &[Text, Unknown], Text),
    builtin("min", Function::OfTwo(f32::min), &[Number, Number], Number),
    builtin("max", Function::OfTwo(f32::max), &[Number, Number], Number),
    builtin("round_places", Function::OfTwo(round_places), &[Number, Number], Number),
    // Yarn Spinner rounds as .NET does: a half goes to the even side.
    arithmetic("round", f32::round_ties_even),
    arithmetic("floor", f32::floor),
    arithmetic("ceil", f32::ceil),
    arithmetic("inc", |number| number.floor() + 1.0),
    arithmetic("dec", |number| number.ceil() - 1.0),
    arithmetic("decimal", f32::fract),
    arithmetic("int", f32::trunc),
];

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Self> {
        BUILTINS.iter().find(|builtin| builtin.name == name)
    }
}

fn round_places(number: f32, places: f32) -> f32 {
    let scale = 10_u64.pow(places.clamp(0.0, 15.0) as u32) as f64;
    ((f64::from(number) * scale).round_ties_even() / scale) as f32
}
