//! Works a term out for all states at once: each value that it can have, with the states in which it can.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use indexmap::IndexMap;

use super::Doubt;
use super::guess::{Arithmetic, Guess};
use super::set::Set;
use super::term::{Form, Term, Terms};
use crate::story::builtin::Builtin;

/// The most pairs of values that one operation tries.
const MOST_PAIRS: usize = 70_000;

/// Two cases share a state only where a die decides between them.
#[derive(Clone, Default)]
pub struct Cases {
    pub all: Vec<(Guess, Set)>,
    /// Why some are not exact, or overlap.
    pub doubts: BTreeSet<Doubt>,
}

impl Cases {
    pub fn states(&self, is_wanted: impl Fn(&Guess) -> bool) -> Set {
        Set::union(self.all.iter().filter(|(guess, _)| is_wanted(guess)).map(|(_, set)| set.clone()).collect())
    }

    /// At most about `most` of them, with neighbouring numbers taken together.
    fn coarser(&self, most: usize) -> Vec<(Guess, Set)> {
        let bounds = |guess: &Guess| if let Guess::Number(bounds) = guess { Some(*bounds) } else { None };
        let (mut numbers, others): (Vec<_>, Vec<_>) =
            self.all.iter().cloned().partition(|(own, _)| bounds(own).is_some());
        numbers.sort_by(|(a, _), (b, _)| {
            bounds(a).zip(bounds(b)).map_or(std::cmp::Ordering::Equal, |(a, b)| a.low().total_cmp(&b.low()))
        });
        let merged = numbers.chunks(numbers.len().div_ceil(most).max(1)).map(|chunk| {
            let all = || chunk.iter().filter_map(|(own, _)| bounds(own));
            let guess = Guess::spanning(all().flat_map(|own| [own.low(), own.high()]), all().all(|own| own.is_whole));
            (guess, Set::union(chunk.iter().map(|(_, set)| set.clone()).collect()))
        });
        merged.chain(others).collect()
    }
}

fn gather(cases: impl IntoIterator<Item = (Guess, Set)>) -> Vec<(Guess, Set)> {
    let mut groups: IndexMap<Guess, Vec<Set>> = IndexMap::new();
    for (guess, set) in cases.into_iter().filter(|(_, set)| !set.is_empty()) {
        groups.entry(guess).or_default().push(set);
    }
    groups.into_iter().map(|(guess, sets)| (guess, Set::union(sets))).collect()
}

/// Remembers the terms that it has worked out.
#[derive(Default)]
pub struct Valuer(HashMap<Term, Rc<Cases>>);

impl Valuer {
    /// `read` gives a variable's cases. It keeps its own stack, as terms can be deep.
    pub fn cases(
        &mut self,
        terms: &Terms,
        arithmetic: &Arithmetic,
        term: Term,
        read: impl Fn(usize) -> Cases,
    ) -> Rc<Cases> {
        let mut pending = vec![term];
        while let Some(&own) = pending.last().filter(|_| !self.0.contains_key(&term)) {
            let (form, count) = (terms.form(own), pending.len());
            pending.extend(form.parts().into_iter().filter(|part| !self.0.contains_key(part)));
            if pending.len() == count && pending.pop().is_some() && !self.0.contains_key(&own) {
                let parts: Vec<&Cases> = form.parts().iter().map(|part| &*self.0[part]).collect();
                let cases = if let Form::Read(index) = form { read(*index) } else { combine(arithmetic, form, &parts) };
                self.0.insert(own, cases.into());
            }
        }
        self.0[&term].clone()
    }
}

fn combine(arithmetic: &Arithmetic, form: &Form, parts: &[&Cases]) -> Cases {
    let mut doubts: BTreeSet<Doubt> = parts.iter().flat_map(|part| part.doubts.iter().cloned()).collect();
    let results = |arguments: &[&Guess]| match (form, arguments) {
        (Form::Given(guess, _), _) => vec![guess.clone()],
        (Form::Not(_), [own]) => vec![own.not()],
        (Form::Fails(_), [own]) => vec![own.fails()],
        (Form::IsTitle(_), [Guess::Text(title)]) => vec![Guess::Bool(arithmetic.runner.program().has_node(title))],
        (Form::IsTitle(_), [Guess::OtherText | Guess::Fault]) => vec![Guess::Bool(false)],
        (Form::Binary(_, operator, _), [left, right]) => vec![arithmetic.binary(left, *operator, right)],
        (Form::Builtin(name, _, rolls), _) if let Some(builtin) = Builtin::named(name) => {
            arithmetic.builtin(builtin, arguments, *rolls)
        }
        _ => vec![Guess::Maybe],
    };
    let each = |cases: &[(Guess, Set)], first: Option<&Guess>| {
        gather(cases.iter().flat_map(|(guess, set)| {
            let arguments: Vec<&Guess> = first.into_iter().chain([guess]).collect();
            results(&arguments).into_iter().map(|result| (result, set.clone()))
        }))
    };
    let all = match parts {
        [only] => each(&only.all, None),
        [left, right] => {
            let is_large = left.all.len() * right.all.len() > MOST_PAIRS;
            doubts.extend(is_large.then_some(Doubt::Size));
            let [left, right] =
                [left, right].map(|own| if is_large { own.coarser(MOST_PAIRS.isqrt()) } else { own.all.clone() });
            gather(left.iter().flat_map(|(guess, set)| {
                each(&right, Some(guess)).into_iter().map(|(result, own)| (result, set.and(&own)))
            }))
        }
        _ => results(&[]).into_iter().map(|result| (result, Set::All)).collect(),
    };
    match form {
        Form::Given(_, doubt) => doubts.extend(doubt.clone()),
        Form::Builtin(name, ..) if *name == "dice" || name.starts_with("random") => _ = doubts.insert(Doubt::Random),
        _ => {}
    }
    if all.iter().all(|(guess, _)| guess.is_exact()) {
        doubts.retain(|doubt| *doubt == Doubt::Random);
    }
    Cases { all, doubts }
}
