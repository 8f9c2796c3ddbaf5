//! What a playthrough remembers: variables, visits and marks. In play they are in slots; in a save, under names.

use std::collections::BTreeMap;

use cartouche_formats::Value;
use cartouche_formats::renames::{self, Rename};
use serde::{Deserialize, Serialize};

use crate::story::Program;
use crate::story::code::Guard;
use crate::story::renaming::{replace_word, respelt};
use crate::story::symbols::{Symbols, Type, tidy};

#[derive(Clone, Debug)]
pub(super) struct Memory {
    /// `None` where the variable was never set, so that its declaration still rules it.
    pub values: Vec<Option<Value>>,
    pub visits: Vec<u32>,
    pub marks: Vec<u32>,
    /// What the present program has no place for. A half-typed edit must not wipe the playthrough.
    unclaimed: Named,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub variables: BTreeMap<String, Value>,
    visits: BTreeMap<String, u32>,
    marks: BTreeMap<String, u32>,
}

impl Named {
    pub fn follow(&mut self, rename: &Rename) {
        if rename.kind == renames::Named::Variable
            && let Some(value) = self.variables.remove(&rename.old)
        {
            self.variables.insert(rename.new.clone(), value);
        }
        // The editor writes these two, and renames the titles in them.
        for (_, hub) in
            self.variables.iter_mut().filter(|(name, _)| ["$this_hub", "$last_hub"].contains(&name.as_str()))
        {
            if rename.kind == renames::Named::Node && hub.as_text() == Some(&rename.old) {
                *hub = rename.new.as_str().into();
            }
        }
        // A name is a title, which a mark may follow with a line.
        let renamed = |name: &str| {
            let (head, line) = name.split_once(": ").map_or((name, None), |(head, line)| (head, Some(line)));
            let (title, subtitle) = head.split_at(head.find('.').unwrap_or(head.len()));
            let title = if rename.kind == renames::Named::Node {
                replace_word(title, &rename.old, &rename.new)
            } else {
                title.into()
            };
            line.into_iter().fold(title + subtitle, |head, line| format!("{head}: {}", respelt(line, rename)))
        };
        for counts in [&mut self.visits, &mut self.marks] {
            let moved: Vec<(String, u32)> = counts.extract_if(.., |name, _| renamed(name) != *name).collect();
            counts.extend(moved.into_iter().map(|(name, count)| (renamed(&name), count)));
        }
    }
}

impl Memory {
    pub fn from_names(program: &Program, mut named: Named) -> Self {
        let symbols = &program.symbols;
        let values = symbols.slots.iter().map(|(name, slot)| {
            let value = load(symbols, slot.holds, named.variables.get(name).filter(|_| !slot.is_smart())?)?;
            named.variables.remove(name);
            Some(value)
        });
        let visits = program.visits.iter().map(|name| named.visits.remove(name).unwrap_or(0));
        let marks = program
            .marks
            .iter()
            .map(|(name, former)| named.marks.remove(name).or_else(|| named.marks.remove(former)).unwrap_or(0));
        Self { values: values.collect(), visits: visits.collect(), marks: marks.collect(), unclaimed: named }
    }

    pub fn to_names(&self, program: &Program) -> Named {
        let counted = |(name, &count): (&String, &u32)| (count > 0).then(|| (name.clone(), count));
        let mut named = self.unclaimed.clone();
        for ((name, slot), value) in program.symbols.slots.iter().zip(&self.values) {
            named
                .variables
                .extend(value.as_ref().map(|value| (name.clone(), store(&program.symbols, slot.holds, value))));
        }
        named.visits.extend(program.visits.iter().zip(&self.visits).filter_map(counted));
        named.marks.extend(program.marks.keys().zip(&self.marks).filter_map(counted));
        named
    }

    pub fn times_passed(&self, guard: &Guard) -> u32 {
        guard.mark.map_or(0, |mark| self.marks[mark])
    }

    pub fn pass(&mut self, guard: &Guard) {
        if let Some(mark) = guard.mark {
            self.marks[mark] = self.marks[mark].saturating_add(1);
        }
    }
}

/// A case is saved by its name, because its raw value may be no more than its position.
fn store(symbols: &Symbols, holds: Type, value: &Value) -> Value {
    let value = tidy(value.clone());
    let Type::Enum(index) = holds else { return value };
    symbols.enums[index].iter().find(|(_, raw)| **raw == value).map_or(value, |(name, _)| name.as_str().into())
}

fn load(symbols: &Symbols, holds: Type, saved: &Value) -> Option<Value> {
    match holds {
        Type::Enum(index) => symbols.enums[index].get(saved.as_text()?).cloned(),
        _ => symbols.admits(holds, saved).then(|| saved.clone()),
    }
}
