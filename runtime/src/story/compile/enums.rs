//! Collects enums, and gives each case its raw value.

use cartouche_formats::Value;
use cartouche_formats::yarn::{Case, Expression, ExpressionKind, Kind};
use indexmap::IndexMap;

use super::{Report, Source, statements};
use crate::story::symbols::{Symbols, Type, tidy};

pub(super) fn collect(sources: &[Source<'_>], symbols: &mut Symbols, report: &mut Report) {
    for (source, statement) in statements(sources) {
        let Kind::Enum { name: span, cases, .. } = &statement.kind else { continue };
        let name = source.slice(span);
        let cases = raw_values(source, cases, report);
        if cases.is_empty() {
            report.error(source, span, "invalid-enum", format!("“{name}” has no cases. Add one: <<case Name>>."));
        }
        if symbols.enums.get(name).is_some_and(|cases| !cases.is_empty()) {
            report.error(
                source,
                span,
                "duplicate-enum",
                format!("There is already an enum “{name}”. Rename one of them."),
            );
        } else {
            symbols.enums.insert(name.into(), cases);
        }
    }
}

/// The value of a plain number, text or truth.
pub(super) fn literal(expression: &Expression) -> Option<Value> {
    match &expression.kind {
        ExpressionKind::Bool(value) => Some(Value::Bool(*value)),
        ExpressionKind::Text(text) => Some(text.as_str().into()),
        _ => expression.number().map(|number| tidy(Value::Number(number.into()))),
    }
}

/// A case whose value is at fault is kept, so that its uses give no further errors.
fn raw_values(source: Source<'_>, cases: &[Case], report: &mut Report) -> IndexMap<String, Value> {
    let has_values = cases.iter().any(|case| case.value.is_some());
    let mut values: IndexMap<String, Value> = IndexMap::new();
    let mut raw_type: Option<Type> = None;
    for case in cases {
        let Some(name_span) = &case.name else { continue };
        let name = source.slice(name_span);
        if values.contains_key(name) {
            report.error(
                source,
                name_span,
                "invalid-enum",
                format!("This enum already has a case “{name}”. Remove one."),
            );
            continue;
        }
        let written = case.value.as_ref().and_then(literal).filter(|value| !matches!(value, Value::Bool(_)));
        let fault = match &written {
            None if case.value.is_some() => Some("A case's value must be a plain number or a text in quotes."),
            None => has_values.then_some("Give this case a value: if one case has a value, all need one."),
            Some(value) if *raw_type.get_or_insert(Type::of(value)) != Type::of(value) => {
                Some("Make the values of an enum's cases all numbers or all texts.")
            }
            Some(value) => values
                .values()
                .any(|other| other == value)
                .then_some("Another case has this value. Change one of them."),
        };
        if let Some(message) = fault {
            report.error(source, case.value.as_ref().map_or(name_span, |value| &value.span), "invalid-enum", message);
        }
        values.insert(name.into(), written.unwrap_or(Value::Number(values.len() as f64)));
    }
    values
}
