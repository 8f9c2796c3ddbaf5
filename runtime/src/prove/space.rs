//! Lays the variables out as bits, and gives the states from which one step leads into a set.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::Doubt;
use super::cases::{Cases, Valuer};
use super::domain::{Domain, Grain, domains};
use super::graph::Graph;
use super::guess::{Arithmetic, Guess};
use super::set::{MOST_BITS, Set};
use super::term::{Form, Term, Variable};
use crate::story::Runner;

/// Where the model is not exact, it can be read in two ways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Reading {
    /// It leaves out nothing that can happen. What it cannot reach, play cannot.
    May,
    /// It claims nothing that cannot happen.
    Must,
}

pub struct Space {
    pub domains: Vec<Domain>,
    pub bits: Vec<Range<u16>>,
    /// The variable of each bit.
    pub owners: Vec<usize>,
    /// The cell of each variable's first value.
    pub first: Vec<usize>,
    /// Why the variables that are read are not exact.
    pub doubts: BTreeSet<Doubt>,
    arithmetic: Arithmetic,
    valuer: Valuer,
    truths: HashMap<(Term, Reading), Set>,
}

impl Space {
    /// `None` if there are too many variables.
    pub fn new(graph: &Graph, runner: Runner, grain: Grain) -> Option<Self> {
        let given =
            graph.terms.forms().filter_map(|form| if let Form::Given(guess, _) = form { Some(guess) } else { None });
        let texts = given
            .chain(graph.terms.variables.values())
            .filter_map(|own| if let Guess::Text(text) = own { Some(text.clone()) } else { None });
        let arithmetic = Arithmetic { runner, texts: texts.collect() };
        let domains = domains(graph, &arithmetic, grain);
        let (mut bits, mut owners) = (vec![0..0; domains.len()], Vec::new());
        for index in super::order::order(graph) {
            let start = owners.len();
            owners.resize(start + domains[index].cells.len().next_power_of_two().ilog2() as usize, index);
            bits[index] = start as u16..owners.len() as u16;
        }
        let first =
            graph.terms.variables.values().zip(&domains).map(|(initial, domain)| domain.cells_of(initial)[0]).collect();
        let (doubts, valuer, truths) = Default::default();
        (owners.len() <= MOST_BITS).then_some(Self { domains, bits, owners, first, doubts, arithmetic, valuer, truths })
    }

    /// The value of one of its variable's bits in a cell.
    pub fn bit_of(&self, bit: u16, cell: usize) -> bool {
        cell >> (self.bits[self.owners[usize::from(bit)]].end - 1 - bit) & 1 == 1
    }

    /// The states that are in a set once a variable is in a cell.
    pub fn given(&self, set: &Set, variable: usize, cell: usize) -> Set {
        set.given(self.bits[variable].clone().map(|bit| (bit, self.bit_of(bit, cell))))
    }

    pub fn cases(&mut self, graph: &Graph, term: Term) -> Rc<Cases> {
        let read = |index: usize| {
            let halve = |sets: Vec<Set>, bit: u16| {
                let set = Set::bit(bit);
                sets.iter().flat_map(|own| [own.without(&set), own.and(&set)]).collect()
            };
            let (mut sets, cells): (Vec<Set>, _) =
                (self.bits[index].clone().fold(vec![Set::All], halve), &self.domains[index].cells);
            // The patterns that are left over stand for the last cell.
            let last = Set::union(sets.split_off(cells.len() - 1));
            let program = self.arithmetic.runner.program();
            let doubt = (!cells.iter().all(Guess::is_exact)).then(|| match graph.terms.variables.keys()[index] {
                Variable::Slot(slot) => Doubt::Unbounded(program.symbols.slots.keys()[slot].clone()),
                Variable::Visits(title) => {
                    Doubt::Unbounded(format!("the count of visits to {}", program.visits[title]))
                }
                _ => Doubt::Size,
            });
            Cases {
                all: cells.iter().cloned().zip(sets.into_iter().chain([last])).collect(),
                doubts: doubt.into_iter().collect(),
            }
        };
        let cases = self.valuer.cases(&graph.terms, &self.arithmetic, term, read);
        self.doubts.extend(cases.doubts.iter().cloned());
        cases
    }

    /// The states in which a term is true.
    pub fn truth(&mut self, graph: &Graph, term: Term, reading: Reading) -> Set {
        if term == Term::TRUE {
            return Set::All;
        }
        let cases = self.cases(graph, term);
        let holds = |guess: &Guess| {
            *guess == Guess::Bool(true) || (reading == Reading::May && matches!(guess, Guess::Maybe | Guess::Wild))
        };
        self.truths.entry((term, reading)).or_insert_with(|| cases.states(holds)).clone()
    }

    /// The states that are in `after` once a variable has been given a value.
    pub fn before_set(
        &mut self,
        graph: &Graph,
        (variable, value): (usize, Term),
        after: &Set,
        reading: Reading,
    ) -> Set {
        if !after.reads(&self.bits[variable]) {
            return after.clone();
        }
        let (cases, domain) = (self.cases(graph, value), &self.domains[variable]);
        let mut rests: HashMap<usize, Set> = HashMap::new();
        let parts = cases.all.iter().filter(|(guess, _)| *guess != Guess::Fault).map(|(guess, states)| {
            let cells = domain.cells_of(guess).into_iter();
            let rests =
                cells.map(|cell| rests.entry(cell).or_insert_with(|| self.given(after, variable, cell)).clone());
            states.and(&match reading {
                Reading::May => Set::union(rests.collect()),
                Reading::Must => rests.reduce(|all, own| all.and(&own)).unwrap_or_default(),
            })
        });
        Set::union(parts.collect())
    }

    /// The states that are in `after` for some values of these variables.
    pub fn freeing(&self, after: &Set, variables: &[usize]) -> Set {
        let read = variables.iter().filter(|&&own| after.reads(&self.bits[own]));
        after.freeing(read.flat_map(|&own| self.bits[own].clone()))
    }
}
