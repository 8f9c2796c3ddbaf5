//! Works out the names again after an edit, and finds the nodes that use one whose meaning has changed.
//!
//! Every variable, enum and function keeps its place, so the code of all other nodes still holds.

use std::collections::BTreeSet;

use cartouche_formats::Project;
use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::{Expression, ExpressionKind, Kind, Node};

use super::patch::{Patch, members};
use super::{Report, Source, declarations, enums, infer, smart, statements};
use crate::story::symbols::{Signature, Slot, Symbols, Type};

pub(super) struct Redeclaration<'a> {
    pub symbols: Symbols,
    /// The edited nodes, and those that must be compiled with them.
    pub titles: BTreeSet<&'a str>,
    pub report: Report,
}

impl<'a> Redeclaration<'a> {
    /// With `infers`, the undeclared names in the edited nodes may take other types too.
    pub fn of(patch: &Patch<'a>, before: &Symbols, infers: bool) -> Self {
        let (mut titles, mut stale) = (patch.titles.clone(), changed_stand_ins(&patch.stand_ins));
        if infers {
            stale.extend(undeclared_names(&sources(patch.new, &titles), before));
        }
        let mut news = stale.clone();
        loop {
            titles.extend(news.iter().flat_map(|name| users(patch.new, name)));
            let attempt = Self::attempt(patch, before.clone(), titles, &stale);
            news = &changed_names(before, &attempt.symbols) - &stale;
            if news.is_empty() {
                return attempt;
            }
            stale.extend(news.iter().cloned());
            titles = attempt.titles;
        }
    }

    fn attempt(patch: &Patch<'a>, mut symbols: Symbols, titles: BTreeSet<&'a str>, stale: &BTreeSet<String>) -> Self {
        let (are, stand_ins, mut report) = (sources(patch.new, &titles), &patch.stand_ins[1], Report::default());
        for (source, statement) in statements(&sources(patch.old, &titles)) {
            match &statement.kind {
                Kind::Declare { variable, .. } if let Some(slot) = symbols.slots.get_mut(source.slice(variable)) => {
                    slot.variable.declared = false
                }
                Kind::Enum { name, .. } if let Some(cases) = symbols.enums.get_mut(source.slice(name)) => cases.clear(),
                _ => {}
            }
        }
        for name in stale {
            symbols.slots.get_mut(name).into_iter().for_each(|slot| *slot = Slot::untyped(name));
            symbols.functions.get_mut(name).into_iter().for_each(|signature| *signature = Signature::untyped());
        }
        for (source, statement) in statements(&are) {
            if let Kind::Declare { variable, .. } = &statement.kind
                && let Some(slot) = symbols.slots.get(source.slice(variable)).filter(|slot| slot.variable.declared)
                && !stand_ins.variables.keys().any(|own| own.trim_start_matches('$') == &slot.variable.name[1..])
            {
                report.error(source, variable, "duplicate-variable", "It is already declared.");
            }
        }
        enums::collect(&are, &mut symbols, &mut report);
        let smart_variables = declarations::collect(&are, stand_ins, &mut symbols, &mut report);
        infer::infer(&are, &smart_variables, &mut symbols, &mut report);
        declarations::supply(stand_ins, &mut symbols);
        smart::define(&smart_variables, &mut symbols, &mut report);
        Self { symbols, titles, report }
    }
}

fn sources<'a>(project: &'a Project, titles: &BTreeSet<&str>) -> Vec<Source<'a>> {
    titles.iter().flat_map(|title| members(project, title)).collect()
}

/// The titles of the nodes that have a name as a word. One that has it in a spoken line is compiled for nothing.
fn users<'a>(project: &'a Project, name: &str) -> Vec<&'a str> {
    let scripts = project.scripts().filter(|(_, script)| script.text().contains(name));
    let nodes = scripts.flat_map(|(_, script)| {
        let goes_on = |at: usize| {
            script.text()[at + name.len()..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
        };
        let places = script.text().match_indices(name).filter(move |(at, _)| !goes_on(*at));
        places.filter_map(|(at, _)| Some(&script.nodes()[script.node_near(at)?]))
    });
    nodes.map(Node::title).collect()
}

fn changed_stand_ins([old, new]: &[StandIns; 2]) -> BTreeSet<String> {
    let variables = old.variables.keys().chain(new.variables.keys());
    let variables = variables.filter(|name| old.variables.get(*name) != new.variables.get(*name));
    let functions = old.functions.keys().chain(new.functions.keys());
    let functions = functions.filter(|name| old.functions.get(*name) != new.functions.get(*name));
    variables.map(|name| format!("${}", name.trim_start_matches('$'))).chain(functions.cloned()).collect()
}

/// The variables whose types or declarations differ, and the enums whose cases do, with those cases.
fn changed_names(before: &Symbols, after: &Symbols) -> BTreeSet<String> {
    let differs = |index: usize| before.enums.get_index(index).is_some_and(|(_, cases)| *cases != after.enums[index]);
    let mut names: BTreeSet<String> = BTreeSet::new();
    for (_, (name, cases)) in before.enums.iter().enumerate().filter(|(index, _)| differs(*index)) {
        names.extend(cases.keys().map(|case| format!(".{case}")).chain([name.clone()]));
    }
    for ((name, old), new) in before.slots.iter().zip(after.slots.values()) {
        if (old.holds, old.is_smart()) != (new.holds, new.is_smart())
            || (old.variable.declared && !new.variable.declared)
            || matches!(old.holds, Type::Enum(index) if differs(index))
        {
            names.insert(name.clone());
        }
    }
    names
}

fn undeclared_names(sources: &[Source<'_>], symbols: &Symbols) -> Vec<String> {
    let mut names: Vec<&str> = Vec::new();
    for (source, statement) in statements(sources) {
        if let Kind::Set { variable, .. } = &statement.kind {
            names.push(source.slice(variable));
        }
        names.extend(statement.expressions().into_iter().flat_map(Expression::walk).filter_map(
            |part| match &part.kind {
                ExpressionKind::Variable(name) | ExpressionKind::Call { function: name, .. } => Some(name.as_str()),
                _ => None,
            },
        ));
    }
    let is_undeclared = |name: &&str| {
        symbols.slots.get(*name).is_some_and(|slot| !slot.variable.declared)
            || symbols.functions.get(*name).is_some_and(|signature| signature.stand_in.is_none())
    };
    names.into_iter().filter(is_undeclared).map(String::from).collect()
}
