//! Works out the types of undeclared variables and functions from how they are used.
//!
//! Where uses disagree the first one wins, silently: `check` reports the others, at their places.

use std::collections::HashMap;

use cartouche_formats::did_you_mean;
use cartouche_formats::yarn::{Destination, Expression, ExpressionKind, Kind, Operator, Statement};

use super::smart::SmartVariable;
use super::{Report, Source};
use crate::story::builtin::{BUILTINS, Builtin};
use crate::story::symbols::{Signature, Slot, Symbols, Type};

pub(super) fn infer<'a>(
    sources: &[Source<'a>],
    smart_variables: &[SmartVariable<'a>],
    symbols: &mut Symbols,
    report: &mut Report,
) {
    let mut terms = Terms::default();
    let slots = symbols.slots.values().map(|slot| terms.add(slot.holds)).collect();
    let mut inference = Inference {
        symbols,
        report,
        terms,
        slots,
        functions: HashMap::new(),
        cases: Vec::new(),
        arguments: Vec::new(),
    };
    for smart in smart_variables {
        let value = inference.expression(smart.source, smart.value);
        inference.terms.unite(inference.slots[smart.slot], value);
    }
    for &source in sources {
        for condition in source.node.conditions.iter().flat_map(|guard| &guard.condition) {
            inference.expect(source, condition, Type::Bool);
        }
        source.node.statements().for_each(|statement| inference.statement(source, statement));
    }
    inference.finish();
}

/// An index into [`Terms`].
type Term = usize;

/// Sets of things that have one type, as a union-find forest. A root holds its set's type.
#[derive(Default)]
struct Terms {
    parents: Vec<Term>,
    types: Vec<Type>,
}

impl Terms {
    fn add(&mut self, known: Type) -> Term {
        self.parents.push(self.types.len());
        self.types.push(known);
        self.types.len() - 1
    }

    fn root(&mut self, mut term: Term) -> Term {
        while self.parents[term] != term {
            self.parents[term] = self.parents[self.parents[term]];
            term = self.parents[term];
        }
        term
    }

    fn get(&mut self, term: Term) -> Type {
        let root = self.root(term);
        self.types[root]
    }

    fn suggest(&mut self, term: Term, suggested: Type) {
        let root = self.root(term);
        if self.types[root] == Type::Unknown {
            self.types[root] = suggested;
        }
    }

    fn unite(&mut self, a: Term, b: Term) {
        let (a, b) = (self.root(a), self.root(b));
        if self.types[a] == Type::Unknown {
            self.parents[a] = b;
        } else if self.types[b] == Type::Unknown {
            self.parents[b] = a;
        }
    }
}

struct Inference<'a, 'b> {
    symbols: &'b mut Symbols,
    report: &'b mut Report,
    terms: Terms,
    slots: Vec<Term>,
    /// For each function whose types are inferred, by its index: its result, then its parameters.
    functions: HashMap<usize, Vec<Term>>,
    /// Cases written without their enum.
    cases: Vec<(Term, &'a str)>,
    /// Arguments with their parameters' types. These wait, because an enum passes for its raw value.
    arguments: Vec<(Term, Type)>,
}

impl<'a> Inference<'a, '_> {
    fn statement(&mut self, source: Source<'a>, statement: &'a Statement) {
        match &statement.kind {
            Kind::Declare { .. } => {}
            Kind::Set { variable, operator, value } => {
                let (variable, value) = (self.variable(source.slice(variable)), self.expression(source, value));
                if operator.is_some_and(|operator| operator != Operator::Add) {
                    self.terms.suggest(variable, Type::Number);
                }
                self.terms.unite(variable, value);
            }
            Kind::Jump(Destination::Computed(title)) | Kind::Detour(Destination::Computed(title)) => {
                let title = self.expression(source, title);
                self.arguments.push((title, Type::Text));
            }
            Kind::Branches { .. } => {
                statement.expressions().into_iter().for_each(|condition| self.expect(source, condition, Type::Bool))
            }
            Kind::Line(_) | Kind::Options(_) | Kind::LineGroup(_) => {
                for line in statement.lines() {
                    line.values().for_each(|value| self.expect(source, value, Type::Unknown));
                    line.condition().into_iter().for_each(|condition| self.expect(source, condition, Type::Bool));
                }
            }
            _ => statement.expressions().into_iter().for_each(|value| self.expect(source, value, Type::Unknown)),
        }
    }

    fn expect(&mut self, source: Source<'a>, expression: &'a Expression, expected: Type) {
        let term = self.expression(source, expression);
        self.terms.suggest(term, expected);
    }

    fn variable(&mut self, name: &str) -> Term {
        if let Some(slot) = self.symbols.slots.get_index_of(name) {
            return self.slots[slot];
        }
        self.symbols.slots.insert(name.into(), Slot::untyped(name));
        let term = self.terms.add(Type::Unknown);
        self.slots.push(term);
        term
    }

    fn expression(&mut self, source: Source<'a>, expression: &'a Expression) -> Term {
        let known = match &expression.kind {
            ExpressionKind::Bool(_) => Type::Bool,
            ExpressionKind::Number(_) => Type::Number,
            ExpressionKind::Text(_) => Type::Text,
            ExpressionKind::Invalid => Type::Unknown,
            ExpressionKind::Variable(name) => return self.variable(name),
            ExpressionKind::Case { enumeration: Some(name), .. } => {
                self.symbols.enums.get_index_of(name).map_or(Type::Unknown, Type::Enum)
            }
            ExpressionKind::Case { enumeration: None, name } => {
                let term = self.terms.add(Type::Unknown);
                self.cases.push((term, name));
                return term;
            }
            ExpressionKind::Call { function, arguments } => return self.call(source, expression, function, arguments),
            ExpressionKind::Not(inner) => {
                self.expect(source, inner, Type::Bool);
                Type::Bool
            }
            ExpressionKind::Negate(inner) => {
                self.expect(source, inner, Type::Number);
                Type::Number
            }
            ExpressionKind::Binary(left, operator, right) => {
                let (left, right) = (self.expression(source, left), self.expression(source, right));
                let (takes, gives) = super::check::operator_types(*operator);
                self.terms.suggest(left, takes);
                self.terms.suggest(right, takes);
                self.terms.unite(left, right);
                if gives == Type::Unknown {
                    return left;
                }
                gives
            }
        };
        self.terms.add(known)
    }

    fn call(&mut self, source: Source<'a>, call: &Expression, name: &str, arguments: &'a [Expression]) -> Term {
        let arguments: Vec<Term> = arguments.iter().map(|argument| self.expression(source, argument)).collect();
        let (parameters, gives) = match (self.symbols.functions.get_full(name), Builtin::named(name)) {
            (Some((index, ..)), _) if let Some(terms) = self.functions.get(&index) => {
                terms[1..]
                    .iter()
                    .zip(arguments)
                    .for_each(|(&parameter, argument)| self.terms.unite(parameter, argument));
                return terms[0];
            }
            (Some((.., signature)), _) if !signature.is_untyped() => (&signature.parameters[..], signature.gives),
            (_, Some(builtin)) => (builtin.parameters, builtin.gives),
            (_, None) => return self.new_function(source, call, name, arguments),
        };
        self.arguments.extend(arguments.into_iter().zip(parameters.iter().copied()));
        self.terms.add(gives)
    }

    fn new_function(&mut self, source: Source<'a>, call: &Expression, name: &str, mut terms: Vec<Term>) -> Term {
        let known =
            self.symbols.functions.keys().map(String::as_str).chain(BUILTINS.iter().map(|builtin| builtin.name));
        let message = format!(
            "The function “{name}” has no stand-in, so a preview takes it to give false, 0 or an empty text. \
             If the game supplies it, describe it under [stand-ins.functions].{}",
            did_you_mean(name, known)
        );
        self.report.warning(source, &call.span, "unknown-function", message);
        let (index, _) = self.symbols.functions.insert_full(name.into(), Signature::untyped());
        let result = self.terms.add(Type::Unknown);
        terms.insert(0, result);
        self.functions.insert(index, terms);
        result
    }

    fn finish(self) {
        let Self { symbols, mut terms, .. } = self;
        for (term, name) in self.cases {
            if let [only] = symbols.enums_with(name)[..] {
                terms.suggest(term, Type::Enum(only));
            }
        }
        self.arguments.into_iter().for_each(|(term, parameter)| terms.suggest(term, parameter));
        for (index, term) in self.slots.into_iter().enumerate() {
            let holds = terms.get(term);
            let default = symbols.default_value(holds);
            let slot = &mut symbols.slots[index];
            if std::mem::replace(&mut slot.holds, holds) == Type::Unknown && !slot.is_smart() {
                slot.variable.initial = Some(default);
            }
        }
        for (index, function) in self.functions {
            let signature = &mut symbols.functions[index];
            signature.gives = terms.get(function[0]);
            signature.parameters = function[1..].iter().map(|&parameter| terms.get(parameter)).collect();
        }
    }
}
