//! The expressions of the model, over the story's variables and the world's. Equal ones are stored once.

use std::collections::HashSet;

use cartouche_formats::yarn::Operator;
use indexmap::{IndexMap, IndexSet};

use super::Doubt;
use super::guess::Guess;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(usize);

/// One part of a state. Those that name an entity do so by its index among the world's things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Slot(usize),
    Visited(usize),
    Visits(usize),
    /// Whether a mark has been made.
    Mark(usize),
    Ended,
    /// Where the party stands during a talk. Like each number below, it is 0 for none.
    Zone,
    /// A command has done something to the world that the model cannot follow.
    Astray,
    /// The title of the hub that last brought the party to its map, while its talk goes on.
    Hub,
    Challenger,
    Departure,
    /// The stage of a battle that waits for the talk to end.
    Resume,
    /// Whether it has been removed or, if a script spawns it, whether it is there.
    Toggled(usize),
    Unlocked(usize),
    Site(usize),
    /// By the first thing that is this character.
    Joined(usize),
    Terrain(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// With the reason why it is not exact, if it is not.
    Given(Guess, Option<Doubt>),
    /// By its index among the variables.
    Read(usize),
    Not(Term),
    Binary(Term, Operator, Term),
    /// The truth says whether a die is rolled for good, and not only looked at.
    Builtin(&'static str, Vec<Term>, bool),
    Fails(Term),
    IsTitle(Term),
}

impl Form {
    pub fn parts(&self) -> Vec<Term> {
        match self {
            Self::Given(..) | Self::Read(_) => Vec::new(),
            Self::Not(own) | Self::Fails(own) | Self::IsTitle(own) => vec![*own],
            Self::Binary(left, _, right) => vec![*left, *right],
            Self::Builtin(_, arguments, _) => arguments.clone(),
        }
    }
}

pub struct Terms {
    forms: IndexSet<Form>,
    /// For each, whether it is a text, and whether it could stop the story.
    traits: Vec<(bool, bool)>,
    /// Each with its first value.
    pub variables: IndexMap<Variable, Guess>,
}

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self { forms: IndexSet::new(), traits: Vec::new(), variables: IndexMap::new() };
        [false, true].into_iter().for_each(|truth| _ = terms.given(Guess::Bool(truth)));
        terms
    }

    pub fn form(&self, term: Term) -> &Form {
        &self.forms[term.0]
    }

    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        self.forms.iter()
    }

    pub fn constant(&self, term: Term) -> Option<&Guess> {
        if let Form::Given(guess, None) = self.form(term) { Some(guess) } else { None }
    }

    pub fn add(&mut self, form: Form) -> Term {
        if let Some(index) = self.forms.get_index_of(&form) {
            return Term(index);
        }
        let is_text = |guess: &Guess| matches!(guess, Guess::Text(_) | Guess::AnyText | Guess::Wild);
        let from_one = |term: &Term| matches!(self.constant(*term), Some(Guess::Number(own)) if own.low() >= 1.0);
        let (text, fails) = match &form {
            Form::Given(guess, _) => (is_text(guess), *guess == Guess::Wild),
            Form::Read(index) => (is_text(&self.variables[*index]), false),
            Form::Binary(left, Operator::Add, _) => (self.traits[left.0].0, false),
            Form::Binary(_, Operator::Divide | Operator::Remainder, right) => (false, !from_one(right)),
            Form::Builtin("number" | "bool", arguments, _) => (false, self.traits[arguments[0].0].0),
            Form::Builtin("dice", arguments, _) => (false, !from_one(&arguments[0])),
            Form::Builtin(name, ..) => (*name == "string" || name.starts_with("format"), *name == "random_range"),
            _ => (false, false),
        };
        let inherits = !matches!(form, Form::Fails(_)) && form.parts().iter().any(|part| self.traits[part.0].1);
        self.traits.push((text, fails || inherits));
        Term(self.forms.insert_full(form).0)
    }

    pub fn given(&mut self, guess: Guess) -> Term {
        self.add(Form::Given(guess, None))
    }

    pub fn number(&mut self, number: usize) -> Term {
        self.given(Guess::number(number as f32))
    }

    pub fn unknown(&mut self, guess: Guess, doubt: Doubt) -> Term {
        self.add(Form::Given(guess, Some(doubt)))
    }

    pub fn maybe(&mut self, doubt: Doubt) -> Term {
        self.unknown(Guess::Maybe, doubt)
    }

    /// Its index. A slot must have been given its first value.
    pub fn index(&mut self, variable: Variable) -> usize {
        use Variable::*;
        let entry = self.variables.entry(variable);
        let index = entry.index();
        entry.or_insert(match variable {
            Visits(_) | Zone | Hub | Challenger | Departure | Resume | Site(_) | Terrain(_) => Guess::number(0.0),
            _ => Guess::Bool(false),
        });
        index
    }

    pub fn read(&mut self, variable: Variable) -> Term {
        let index = self.index(variable);
        self.add(Form::Read(index))
    }

    pub fn compare(&mut self, variable: Variable, operator: Operator, number: usize) -> Term {
        let form = Form::Binary(self.read(variable), operator, self.number(number));
        self.add(form)
    }

    pub fn is(&mut self, variable: Variable, number: usize) -> Term {
        self.compare(variable, Operator::Equal, number)
    }

    pub fn not(&mut self, term: Term) -> Term {
        match (term, self.form(term)) {
            (Term::TRUE, _) => Term::FALSE,
            (Term::FALSE, _) => Term::TRUE,
            (_, Form::Not(inner)) => *inner,
            _ => self.add(Form::Not(term)),
        }
    }

    pub fn and(&mut self, left: Term, right: Term) -> Term {
        self.logic(left, Operator::And, right, [Term::TRUE, Term::FALSE])
    }

    pub fn and_not(&mut self, left: Term, right: Term) -> Term {
        let right = self.not(right);
        self.and(left, right)
    }

    pub fn or(&mut self, left: Term, right: Term) -> Term {
        self.logic(left, Operator::Or, right, [Term::FALSE, Term::TRUE])
    }

    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::TRUE, |all, own| self.and(all, own))
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        terms.into_iter().fold(Term::FALSE, |any, own| self.or(any, own))
    }

    fn logic(&mut self, left: Term, operator: Operator, right: Term, [neutral, decider]: [Term; 2]) -> Term {
        match () {
            () if left == decider || right == neutral => left,
            () if left == neutral || (right == decider && !self.traits[left.0].1) => right,
            () => self.add(Form::Binary(left, operator, right)),
        }
    }

    pub fn is_number(&self, term: Term) -> bool {
        use Operator::*;
        match self.form(term) {
            Form::Read(index) => matches!(self.variables[*index], Guess::Number(_)),
            Form::Given(guess, _) => matches!(guess, Guess::Number(_)),
            Form::Binary(_, operator, _) => {
                matches!(operator, Add | Subtract | Multiply | Divide | Remainder) && !self.traits[term.0].0
            }
            Form::Builtin(name, ..) => *name != "bool" && !self.traits[term.0].0,
            _ => false,
        }
    }

    /// Whether working it out stops the story.
    pub fn fails(&mut self, term: Term) -> Term {
        if self.traits[term.0].1 { self.add(Form::Fails(term)) } else { Term::FALSE }
    }

    /// The variables that a term reads, and the numbers in it.
    pub fn leaves(&self, term: Term) -> (Vec<usize>, Vec<f32>) {
        let (mut seen, mut pending) = (HashSet::from([term]), vec![term]);
        let (mut variables, mut numbers) = (Vec::new(), Vec::new());
        while let Some(own) = pending.pop() {
            match self.form(own) {
                Form::Read(index) => variables.push(*index),
                Form::Given(Guess::Number(bounds), _) => numbers.extend(bounds.exact()),
                form => pending.extend(form.parts().into_iter().filter(|part| seen.insert(*part))),
            }
        }
        (variables, numbers)
    }
}
