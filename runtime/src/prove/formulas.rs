//! Turns the story's formulas, guards and groups into terms.

use std::cmp::Reverse;
use std::collections::HashMap;

use cartouche_formats::yarn::Operator;

use super::Doubt;
use super::guess::Guess;
use super::term::{Form, Term, Terms, Variable};
use crate::story::builtin::Function;
use crate::story::code::{Guard, Operation, Way};
use crate::story::symbols::Type;
use crate::story::{Program, Saliency};

/// Smart variables within smart variables, and groups that ask about groups.
const DEEPEST: usize = 200;

pub struct Formulas<'a> {
    pub program: &'a Program,
    pub terms: Terms,
    /// Smart variables and, with `true`, whether titles have content. `None` while one is being worked out.
    known: HashMap<(bool, usize), Option<Term>>,
    depth: usize,
}

impl<'a> Formulas<'a> {
    pub fn new(program: &'a Program, terms: Terms) -> Self {
        Self { program, terms, known: HashMap::new(), depth: 0 }
    }

    pub fn slot(&mut self, slot: usize) -> Term {
        let declared = &self.program.symbols.slots[slot];
        let Some(initial) = &declared.variable.initial else {
            // One roll serves every use in a formula, which terms cannot say.
            return self.once((false, slot), |own| own.looked_at(&declared.formula));
        };
        self.terms.variables.entry(Variable::Slot(slot)).or_insert_with(|| initial.into());
        self.terms.read(Variable::Slot(slot))
    }

    fn once(&mut self, key: (bool, usize), work: impl FnOnce(&mut Self) -> Term) -> Term {
        match self.known.get(&key) {
            Some(Some(term)) => *term,
            None if self.depth < DEEPEST => {
                self.known.insert(key, None);
                self.depth += 1;
                let term = work(self);
                self.depth -= 1;
                self.known.insert(key, Some(term));
                term
            }
            _ => self.terms.unknown(Guess::Wild, Doubt::Nesting),
        }
    }

    pub fn term(&mut self, formula: &[Operation]) -> Term {
        self.lower(formula, true)
    }

    /// As [`Self::term`], where the player cannot count on a fresh roll of any die.
    pub fn looked_at(&mut self, formula: &[Operation]) -> Term {
        self.lower(formula, false)
    }

    fn lower(&mut self, formula: &[Operation], rolls: bool) -> Term {
        let mut stack: Vec<Term> = Vec::new();
        for operation in formula {
            let count = match operation {
                Operation::Push(_) | Operation::Load(_) | Operation::Decide { .. } => 0,
                Operation::Not | Operation::Negate => 1,
                Operation::Binary(_) => 2,
                Operation::Builtin(builtin) => builtin.parameters.len(),
                Operation::Call(index) => self.program.symbols.functions[*index].parameters.len(),
            };
            let arguments = stack.split_off(stack.len() - count);
            stack.push(match *operation {
                Operation::Decide { .. } => continue,
                Operation::Push(ref value) => self.terms.given(value.into()),
                Operation::Load(slot) => self.slot(slot),
                Operation::Not => self.terms.not(arguments[0]),
                Operation::Negate => match self.terms.constant(arguments[0]) {
                    Some(Guess::Number(own)) => self.terms.given(Guess::number(-own.low())),
                    _ => {
                        let zero = self.terms.number(0);
                        self.terms.add(Form::Binary(zero, Operator::Subtract, arguments[0]))
                    }
                },
                Operation::Binary(Operator::And) => self.terms.and(arguments[0], arguments[1]),
                Operation::Binary(Operator::Or) => self.terms.or(arguments[0], arguments[1]),
                Operation::Binary(operator) => self.terms.add(Form::Binary(arguments[0], operator, arguments[1])),
                Operation::Builtin(builtin) => match builtin.function {
                    Function::Visited | Function::VisitedCount | Function::HasAnyContent => {
                        self.about_node(builtin.function, arguments[0])
                    }
                    _ => self.terms.add(Form::Builtin(builtin.name, arguments, rolls)),
                },
                Operation::Call(index) => self.call(index, &arguments),
            });
        }
        stack.pop().unwrap_or(Term::TRUE)
    }

    fn call(&mut self, index: usize, arguments: &[Term]) -> Term {
        let symbols = &self.program.symbols;
        let can_fail = arguments.iter().any(|own| self.terms.fails(*own) != Term::FALSE);
        let guess = match Type::of(&symbols.default_value(symbols.functions[index].gives)) {
            _ if can_fail => Guess::Wild,
            Type::Bool => Guess::Maybe,
            Type::Number => Guess::any_number(false),
            _ => Guess::AnyText,
        };
        self.terms.unknown(guess, Doubt::Function(symbols.functions.keys()[index].clone()))
    }

    /// For a title that is worked out, it adds up the answers for every title.
    fn about_node(&mut self, function: Function, title: Term) -> Term {
        let (program, is_count) = (self.program, matches!(function, Function::VisitedCount));
        let mut total = if is_count { self.terms.number(0) } else { Term::FALSE };
        let answer = |own: &mut Self, name: &str| match function {
            Function::HasAnyContent => Some(own.has_content(program.titles.get_index_of(name)?)),
            _ if is_count => Some(own.terms.read(Variable::Visits(program.visits.get_index_of(name)?))),
            _ => Some(own.terms.read(Variable::Visited(program.visits.get_index_of(name)?))),
        };
        if let Some(Guess::Text(name)) = self.terms.constant(title).cloned() {
            return answer(self, &name).unwrap_or(total);
        }
        for name in program.visits.iter() {
            let (Some(own), is_it) = (answer(self, name), self.is_text(title, name)) else { continue };
            total = if is_count {
                let weight = self.terms.add(Form::Builtin("number", vec![is_it], true));
                let part = self.terms.add(Form::Binary(weight, Operator::Multiply, own));
                self.terms.add(Form::Binary(total, Operator::Add, part))
            } else {
                let part = self.terms.and(is_it, own);
                self.terms.or(total, part)
            };
        }
        total
    }

    pub fn is_text(&mut self, term: Term, text: &str) -> Term {
        let text = self.terms.given(Guess::Text(text.into()));
        self.terms.add(Form::Binary(term, Operator::Equal, text))
    }

    fn has_content(&mut self, title: usize) -> Term {
        self.once((true, title), |own| {
            let open: Vec<Term> = own.program.titles[title].iter().map(|way| own.guard(&way.guard)).collect();
            match open.iter().any(|open| own.terms.fails(*open) != Term::FALSE) {
                true => own.terms.unknown(Guess::Wild, Doubt::Nesting),
                false => own.terms.any(open),
            }
        })
    }

    pub fn is_unspent(&mut self, mark: Option<usize>) -> Term {
        let is_spent = mark.map_or(Term::FALSE, |mark| self.terms.read(Variable::Mark(mark)));
        self.terms.not(is_spent)
    }

    pub fn guard(&mut self, guard: &Guard) -> Term {
        let mut parts = vec![self.is_unspent(guard.mark.filter(|_| guard.once))];
        parts.extend(guard.conditions.iter().map(|condition| self.term(condition)));
        self.terms.all(parts)
    }

    /// When each way of a group is the one taken, and when none is open.
    pub fn salient(&mut self, ways: &[Way], saliency: Saliency) -> (Vec<Term>, Term) {
        let counts = matches!(saliency, Saliency::BestLeastRecentlySeen | Saliency::RandomBestLeastRecentlySeen)
            && ways.len() > 1;
        let draws = matches!(saliency, Saliency::Random | Saliency::RandomBestLeastRecentlySeen);
        let is_plain = matches!(saliency, Saliency::First | Saliency::Random);
        let rank = |index: usize| {
            (Reverse(if is_plain { 0 } else { ways[index].guard.complexity }), if draws { 0 } else { index })
        };
        let open: Vec<Term> = ways.iter().map(|way| self.guard(&way.guard)).collect();
        let mut order: Vec<usize> = (0..ways.len()).collect();
        order.sort_by_key(|&index| rank(index));
        let (mut taken, mut better) = (open.clone(), Term::FALSE);
        for equals in order.chunk_by(|&one, &other| rank(one) == rank(other)) {
            let before = better;
            for &index in equals {
                let is_unseen = self.is_unspent(ways[index].guard.mark.filter(|_| counts));
                let is_due = self.terms.and(open[index], is_unseen);
                (taken[index], better) = (self.terms.and_not(is_due, before), self.terms.or(better, is_due));
            }
        }
        // Only whether each has been seen is kept, and not how often. Once all have, any may be the least seen.
        for (index, way) in ways.iter().enumerate().filter(|(_, way)| counts && !way.guard.once) {
            let is_seen = way.guard.mark.map_or(Term::FALSE, |mark| self.terms.read(Variable::Mark(mark)));
            let parts = [is_seen, open[index], self.terms.not(better), self.terms.maybe(Doubt::Saliency)];
            let again = self.terms.all(parts);
            taken[index] = self.terms.or(taken[index], again);
        }
        let any = self.terms.any(open);
        (taken, self.terms.not(any))
    }
}
