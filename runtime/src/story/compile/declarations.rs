//! Gives slots to the variables that are declared, and takes in the stand-ins.

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::{Expression, ExpressionKind, Kind, Row, Script};
use cartouche_formats::{Span, Value, did_you_mean};
use foldhash::{HashMap, HashMapExt};

use super::smart::SmartVariable;
use super::{Report, Source, check, enums, statements};
use crate::story::stand_in::Computed;
use crate::story::symbols::{Signature, Slot, Symbols, Type};

/// Returns the smart variables, whose formulas must wait until types are inferred.
pub(super) fn collect<'a>(
    sources: &[Source<'a>],
    stand_ins: &StandIns,
    symbols: &mut Symbols,
    report: &mut Report,
) -> Vec<SmartVariable<'a>> {
    let mut smart_variables: Vec<SmartVariable<'a>> = Vec::new();
    let mut places: HashMap<&str, (Source<'a>, &Span)> = HashMap::new();
    for (source, statement) in statements(sources) {
        let Kind::Declare { variable, value, type_name } = &statement.kind else { continue };
        let name = source.slice(variable);
        if let Some((first, span)) = places.get(name) {
            let message = format!("{name} is already declared, at {}. Use <<set>> to change it.", first.place(span));
            report.error(source, variable, "duplicate-variable", message);
            continue;
        }
        places.insert(name, (source, variable));
        let stated = type_name.as_ref().map_or(Type::Unknown, |span| named_type(source, span, symbols, report));
        let mut slot = match constant(symbols, value, stated) {
            Some(checked) => {
                let (holds, initial) =
                    report.accept(source, checked).unwrap_or((stated, symbols.default_value(stated)));
                Slot::new(name, holds, Some(initial), true)
            }
            None => {
                let slot = symbols.slots.get_index_of(name).unwrap_or(symbols.slots.len());
                smart_variables.push(SmartVariable { source, name: variable, slot, value });
                Slot::new(name, stated, None, true)
            }
        };
        slot.variable.description = description(source.script, &statement.row);
        slot.is_item = !slot.is_smart() && source.node.value("kind") == Some("item");
        symbols.slots.insert(name.into(), slot);
    }

    for (name, value) in &stand_ins.variables {
        let name = format!("${}", name.trim_start_matches('$'));
        let declared = symbols.slots.get(&name).filter(|slot| slot.variable.declared);
        if declared.is_none() {
            symbols.slots.insert(name.clone(), Slot::new(&name, Type::of(value), Some(value.clone()), true));
        } else if declared.is_some_and(|slot| !slot.is_smart() && symbols.admits(slot.holds, value)) {
            symbols.slots[&name].variable.initial = Some(value.clone());
        } else if let Some(&(source, span)) = places.get(name.as_str()) {
            let message =
                format!("{name} cannot hold its stand-in's value, “{value}”. Change the stand-in or this declaration.");
            report.error(source, span, "type-mismatch", message);
        }
    }
    for (name, function) in stand_ins.functions.iter().filter(|(_, function)| !function.inferred) {
        let parameters = function.parameters.iter().map(|&parameter| parameter.into()).collect();
        let signature = Signature {
            parameters,
            gives: Type::of(&function.value),
            stand_in: Some(function.value.clone()),
            computed: None,
        };
        symbols.functions.insert(name.clone(), signature);
    }
    smart_variables
}

/// Gives the functions their stand-ins' results, once the types of all are known.
pub(super) fn supply(stand_ins: &StandIns, symbols: &mut Symbols) {
    for (name, function) in &stand_ins.functions {
        if let Some(signature) = symbols.functions.get_mut(name) {
            (signature.stand_in, signature.computed) =
                (Some(function.value.clone()), Computed::new(function).ok().flatten());
        }
    }
}

/// `None` if the expression has to be worked out, which makes its variable a smart one.
fn constant(symbols: &Symbols, value: &Expression, stated: Type) -> Option<Result<(Type, Value), check::Problem>> {
    let found = match &value.kind {
        ExpressionKind::Case { enumeration, name } => {
            check::case(symbols, enumeration.as_deref(), name, stated, &value.span)
        }
        _ => Ok(enums::literal(value).map(|literal| (Type::of(&literal), literal))?),
    };
    Some(
        found.and_then(|(holds, initial)| check::agree(symbols, holds, stated, &value.span).map(|()| (holds, initial))),
    )
}

fn named_type(source: Source<'_>, span: &Span, symbols: &Symbols, report: &mut Report) -> Type {
    let name = source.slice(span);
    match (symbols.enums.get_index_of(name), name) {
        (Some(index), _) => Type::Enum(index),
        (_, "bool" | "Bool") => Type::Bool,
        (_, "number" | "Number") => Type::Number,
        (_, "string" | "String") => Type::Text,
        _ => {
            let hint = did_you_mean(name, symbols.enums.keys().map(String::as_str).chain(["bool", "number", "string"]));
            let message = format!("“{name}” is not a type. Use bool, number, string or the name of an enum.{hint}");
            report.error(source, span, check::UNKNOWN_TYPE, message);
            Type::Unknown
        }
    }
}

/// The `///` comment after a declaration, or else those on the lines above it.
fn description(script: &Script, row: &Row) -> String {
    let comment = |span: Span| script.slice(&span).trim().strip_prefix("///").map(str::trim);
    if let Some(after) = comment(row.content.end..row.span.end) {
        return after.into();
    }
    let mut above: Vec<&str> = Vec::new();
    let mut end = row.span.start;
    while let Some(start) = end.checked_sub(1).map(|last| script.line_start(last))
        && let Some(text) = comment(start..end)
    {
        above.push(text);
        end = start;
    }
    above.reverse();
    above.join(" ")
}
