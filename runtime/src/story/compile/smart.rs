//! Gives smart variables their formulas, and refuses those that depend on themselves.

use std::collections::HashMap;

use cartouche_formats::Span;
use cartouche_formats::yarn::Expression;

use super::{Report, Source, check};
use crate::story::code::Operation;
use crate::story::symbols::Symbols;

pub(super) struct SmartVariable<'a> {
    pub source: Source<'a>,
    pub name: &'a Span,
    pub slot: usize,
    pub value: &'a Expression,
}

/// One that is at fault stands for its type's default.
pub(super) fn define(variables: &[SmartVariable<'_>], symbols: &mut Symbols, report: &mut Report) {
    for (variable, loops_through) in variables.iter().zip(loops(variables)) {
        let SmartVariable { source, name, slot, value } = *variable;
        let holds = symbols.slots[slot].holds;
        let formula = match loops_through {
            Some(other) => {
                let message = format!(
                    "{} depends on itself, by reading {other}. Take a step out of the loop.",
                    source.slice(name)
                );
                report.error(source, name, "smart-variable-loop", message);
                None
            }
            None => report.accept(source, check::formula(symbols, value, holds)),
        };
        symbols.slots[slot].formula = formula.unwrap_or_else(|| vec![Operation::Push(symbols.default_value(holds))]);
    }
}

/// For each variable, what it reads that closes a loop. The search keeps its own stack, as a chain can be long.
fn loops<'a>(variables: &[SmartVariable<'a>]) -> Vec<Option<&'a str>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Progress {
        Unseen,
        OnPath,
        Done,
    }
    let indices: HashMap<&str, usize> =
        variables.iter().enumerate().map(|(index, variable)| (variable.source.slice(variable.name), index)).collect();
    let mut progress = vec![Progress::Unseen; variables.len()];
    let mut closers = vec![None; variables.len()];
    for root in 0..variables.len() {
        if progress[root] != Progress::Unseen {
            continue;
        }
        let mut path = vec![(root, variables[root].value.variables())];
        while let Some((index, reads)) = path.last_mut() {
            progress[*index] = Progress::OnPath;
            let Some(name) = reads.next() else {
                progress[*index] = Progress::Done;
                path.pop();
                continue;
            };
            match indices.get(name).map(|&next| (next, progress[next])) {
                Some((next, Progress::Unseen)) => path.push((next, variables[next].value.variables())),
                Some((_, Progress::OnPath)) => closers[*index] = Some(name),
                _ => {}
            }
        }
    }
    closers
}
