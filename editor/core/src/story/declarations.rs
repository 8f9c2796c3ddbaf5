//! Keeps the variables and enums that a deleted card declared, where the rest of the project needs them.

use std::collections::HashSet;

use cartouche_formats::Project;
use cartouche_formats::yarn::{Kind, Node, Statement};

use super::Source;
use crate::Edit;

type Card<'a> = (Source<'a>, &'a Node);

struct Declaration<'a> {
    /// A variable's name, or those of an enum and its cases.
    names: Vec<&'a str>,
    needs: HashSet<&'a str>,
    /// Its text, under its description.
    rows: Vec<String>,
}

/// The edits that move each declaration of `doomed` that is still used to the first of `kept` to use it.
pub(super) fn rehome(project: &Project, doomed: &[Card<'_>], kept: &[Card<'_>]) -> Vec<Edit> {
    let mut homeless: Vec<Declaration<'_>> = doomed.iter().flat_map(|&card| declarations(card)).collect();
    let entities = project.maps().flat_map(|(_, map)| map.entities());
    let on_maps = entities.flat_map(|(_, entity)| entity.fields.values()).filter_map(|value| value.as_text());
    // What only a map's conditions use goes to the first card.
    let mut on_maps: Option<Vec<&str>> =
        Some(on_maps.flat_map(names_in).filter(|name| name.starts_with('$')).collect());
    let mut edits: Vec<Edit> = Vec::new();
    for &(source, node) in kept {
        if homeless.is_empty() {
            break;
        }
        let conditions = node.conditions.iter().flat_map(|guard| &guard.condition);
        let mut needed: HashSet<&str> = node.statements().flat_map(|statement| used_by(source, statement)).collect();
        needed.extend(conditions.flat_map(|condition| names_in(source.script.slice(&condition.span))));
        needed.extend(on_maps.take().into_iter().flatten());
        let mut rows: Vec<String> = Vec::new();
        while let Some(index) = homeless.iter().rposition(|own| own.names.iter().any(|name| needed.contains(name))) {
            let declaration = homeless.remove(index);
            needed.extend(declaration.needs);
            rows.splice(0..0, declaration.rows);
        }
        edits.extend((!rows.is_empty()).then(|| source.insert(&source.gap_at_top(node), &rows)));
    }
    edits
}

fn declarations((source, node): Card<'_>) -> impl Iterator<Item = Declaration<'_>> {
    node.statements().filter_map(move |statement| {
        let names = match &statement.kind {
            Kind::Declare { variable, .. } => vec![variable],
            Kind::Enum { name, cases, .. } => cases.iter().flat_map(|case| &case.name).chain([name]).collect(),
            _ => return None,
        };
        let rows = source
            .script
            .slice(&source.with_description(node, statement))
            .split(['\r', '\n'])
            .filter(|row| !row.is_empty());
        Some(Declaration {
            names: names.into_iter().map(|name| source.script.slice(name)).collect(),
            needs: used_by(source, statement).collect(),
            rows: rows.map(|row| row.strip_prefix(source.indent(&statement.row)).unwrap_or(row).into()).collect(),
        })
    })
}

/// The names that a statement itself reads or sets.
fn used_by<'a>(source: Source<'a>, statement: &'a Statement) -> impl Iterator<Item = &'a str> {
    let own = match &statement.kind {
        Kind::Set { variable, .. } => Some(variable),
        Kind::Declare { type_name, .. } => type_name.as_ref(),
        _ => None,
    };
    let spans = statement.expressions().into_iter().map(|expression| &expression.span).chain(own);
    spans.flat_map(move |span| names_in(source.script.slice(span)))
}

fn names_in(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && !"$_".contains(c))
}
