//! Carries out the functions that Yarn itself supplies.

use cartouche_formats::Value;

use super::error::Cause;
use super::evaluate::{Evaluator, check_length, finite, number};
use crate::story::builtin::{Builtin, Function};

/// A `when:` header may ask whether another group has content, and so may that group's.
const DEEPEST_CONTENT_QUERY: usize = 32;

impl Evaluator<'_> {
    pub fn builtin(&mut self, builtin: &Builtin, arguments: &[Value]) -> Result<Value, Cause> {
        match (builtin.function, arguments) {
            (Function::Visited, [Value::Text(title)]) => Ok(Value::Bool(self.visits(title) > 0)),
            (Function::VisitedCount, [Value::Text(title)]) => finite(self.visits(title) as f32),
            (Function::HasAnyContent, [Value::Text(title)]) => self.has_any_content(title).map(Value::Bool),
            (Function::Random, []) => finite(self.random.fraction()),
            (Function::RandomRange, [low, high]) => self
                .whole_between(number(low)?, number(high)?)
                .ok_or_else(|| format!("random_range({low}, {high}) has no whole number to choose.")),
            (Function::RandomRangeFloat, [low, high]) => {
                finite(number(low)? + (number(high)? - number(low)?) * self.random.fraction())
            }
            (Function::Dice, [sides]) => {
                self.whole_between(1.0, number(sides)?).ok_or_else(|| format!("dice({sides}) needs at least one side."))
            }
            (Function::ToText, [value]) => Ok(value.to_string().as_str().into()),
            (Function::ToNumber, [Value::Bool(truth)]) => finite(u8::from(*truth).into()),
            (Function::ToNumber, [Value::Text(text)]) => {
                let number = text.trim().parse().ok().filter(|number: &f32| !number.is_nan());
                finite(number.ok_or_else(|| format!("“{text}” is not a number."))?)
            }
            (Function::ToBool, [Value::Number(number)]) => Ok(Value::Bool(*number != 0.0)),
            (Function::ToBool, [Value::Text(text)]) => text
                .trim()
                .to_lowercase()
                .parse()
                .map(Value::Bool)
                .map_err(|_| format!("“{text}” is neither true nor false.")),
            (Function::ToNumber | Function::ToBool, [value]) => Ok(value.clone()),
            (Function::Format, [Value::Text(pattern), value]) => format(pattern, value),
            (Function::OfOne(function), [a]) => finite(function(number(a)?)),
            (Function::OfTwo(function), [a, b]) => finite(function(number(a)?, number(b)?)),
            _ => Err(format!("“{}” was given the wrong kind of value.", builtin.name)),
        }
    }

    fn visits(&self, title: &str) -> u32 {
        self.program.visits.get_index_of(title).map_or(0, |index| self.memory.visits[index])
    }

    fn has_any_content(&mut self, title: &str) -> Result<bool, Cause> {
        let Some(ways) = self.program.titles.get(title) else { return Ok(false) };
        if self.depth == DEEPEST_CONTENT_QUERY {
            return Err(format!("whether “{title}” has any content depends on itself."));
        }
        self.depth += 1;
        let found = self.open_ways(ways);
        self.depth -= 1;
        Ok(!found?.is_empty())
    }

    /// Both ends are included.
    fn whole_between(&mut self, low: f32, high: f32) -> Option<Value> {
        let (low, high) = (i64::from(low.ceil() as i32), i64::from(high.floor() as i32));
        let spread = u64::try_from(high - low).ok()?;
        finite((low + self.random.below(spread + 1) as i64) as f32).ok()
    }
}

/// Fills in `{0}`, and .NET's `{0:F2}` (decimal places) and `{0:D2}` (digits). Other forms print the value plainly.
fn format(pattern: &str, value: &Value) -> Result<Value, Cause> {
    let mut text = String::new();
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once("{0")
        && let Some((style, after)) = after.split_once('}')
    {
        let style = style
            .split_at_checked(2)
            .and_then(|(letter, digits)| Some((letter, usize::from(digits.parse::<u8>().ok()?))));
        text += before;
        text += &match (style, value) {
            (Some((":F" | ":f", places)), Value::Number(number)) => format!("{number:.places$}"),
            (Some((":D" | ":d", digits)), Value::Number(number)) => {
                format!("{}{:0digits$.0}", if *number < 0.0 { "-" } else { "" }, number.abs())
            }
            _ => value.to_string(),
        };
        check_length(text.len())?;
        rest = after;
    }
    Ok(Value::Text((text + rest).into()))
}
