//! The values that each variable can have, cut into cells: one for each value, and one for each stretch beyond those.

use std::collections::HashMap;

use cartouche_formats::Value;
use indexmap::IndexSet;

use super::cases::{Cases, Valuer};
use super::graph::{Graph, Step};
use super::guess::{Arithmetic, Guess};
use super::set::Set;
use super::term::{Term, Variable};

/// How finely numbers are told apart.
#[derive(Clone, Copy)]
pub struct Grain {
    /// How far past the numbers that a variable is compared with.
    margin: f32,
    most_values: usize,
}

/// Each is tried on the questions that the one before has left open.
pub const GRAINS: [Grain; 3] = [
    Grain { margin: 8.0, most_values: 40 },
    Grain { margin: 60.0, most_values: 120 },
    Grain { margin: 2000.0, most_values: 500 },
];

pub struct Domain {
    pub cells: IndexSet<Guess>,
}

impl Domain {
    /// The cells that a value can lie in.
    pub fn cells_of(&self, guess: &Guess) -> Vec<usize> {
        if let Some(index) = self.cells.get_index_of(guess) {
            return vec![index];
        }
        let holds = |cell: &Guess| match (cell, guess) {
            (Guess::Number(cell), Guess::Number(own)) => cell.meets(*own),
            (_, Guess::Text(_)) => *cell == Guess::OtherText,
            _ => matches!(guess, Guess::Maybe | Guess::AnyText | Guess::Wild),
        };
        (0..self.cells.len()).filter(|&index| holds(&self.cells[index])).collect()
    }

    /// A value in a cell.
    pub fn example(&self, cell: usize) -> Value {
        self.cells[cell].value().unwrap_or_else(|| match &self.cells[cell] {
            Guess::Number(own) if own.low() == f32::MIN => Value::Number((own.high().floor() - 1.0).into()),
            Guess::Number(own) => Value::Number(
                [own.low().ceil(), own.low() / 2.0 + own.high() / 2.0][usize::from(own.low().ceil() > own.high())]
                    .into(),
            ),
            _ => {
                let mut texts = (1..).map(|count: usize| "?".repeat(count));
                let unused = texts.find(|text| !self.cells.contains(&Guess::Text(text.as_str().into())));
                unused.unwrap_or_default().as_str().into()
            }
        })
    }
}

/// What has been found of one variable's values so far.
struct Found {
    values: IndexSet<Guess>,
    /// Stands for those that were too many to list.
    rest: Option<Guess>,
    /// The numbers that stand in the same terms.
    numbers: Vec<f32>,
    is_limited: bool,
}

impl Found {
    /// Returns whether that is news.
    fn admit(&mut self, guess: &Guess, grain: Grain) -> bool {
        let is_number = matches!(self.values[0], Guess::Number(_));
        let has_room = |number: f32| {
            let is_near = |way: f32| self.numbers.iter().any(|own| (number - own) * way <= grain.margin);
            self.values.len() < grain.most_values && is_near(1.0) && is_near(-1.0)
        };
        let rest = match guess {
            _ if *guess == Guess::Fault || self.values.contains(guess) => return false,
            Guess::Number(own) if let Some(number) = own.exact() => match !self.is_limited || has_room(number) {
                true => return self.values.insert(guess.clone()),
                false => Guess::any_number(own.is_whole),
            },
            Guess::Number(own)
                if own.is_whole && own.high() - own.low() < grain.most_values as f32 && own.low().abs() < 1e6 =>
            {
                let numbers = (own.low() as i32..=own.high() as i32).map(|number| Guess::number(number as f32));
                return numbers.filter(|number| self.admit(number, grain)).count() > 0;
            }
            Guess::Number(own) => Guess::any_number(own.is_whole),
            Guess::Text(_) if self.values.len() < grain.most_values => return self.values.insert(guess.clone()),
            _ if is_number => Guess::any_number(false),
            _ => Guess::AnyText,
        };
        let is_news = self.rest.as_ref().is_none_or(|old| *old != rest && *old == Guess::any_number(true));
        if is_news {
            self.rest = Some(rest);
        }
        is_news
    }

    fn domain(self, arithmetic: &Arithmetic) -> Domain {
        let cells = match self.rest {
            None => self.values,
            Some(Guess::Number(rest)) => {
                let listed =
                    self.values.iter().filter_map(|own| if let Guess::Number(own) = own { own.exact() } else { None });
                let mut points: Vec<f32> =
                    listed.chain(self.numbers.iter().flat_map(|&own| [own - 1.0, own, own + 1.0])).collect();
                points.sort_by(f32::total_cmp);
                let (mut cells, mut low) = (IndexSet::new(), f32::MIN);
                for point in points.into_iter().chain([f32::INFINITY]) {
                    let gap =
                        if rest.is_whole { [low.ceil(), point.next_down().floor()] } else { [low, point.next_down()] };
                    cells.extend((gap[0] <= gap[1]).then(|| Guess::spanning(gap, rest.is_whole)));
                    cells.extend(point.is_finite().then(|| Guess::number(point)));
                    low = point.next_up();
                }
                cells
            }
            Some(_) => arithmetic.texts.iter().cloned().map(Guess::Text).chain([Guess::OtherText]).collect(),
        };
        Domain { cells }
    }
}

/// Applies every assignment to all values found so far, in any order, until nothing is new.
pub fn domains(graph: &Graph, arithmetic: &Arithmetic, grain: Grain) -> Vec<Domain> {
    let (terms, symbols) = (&graph.terms, &arithmetic.runner.program().symbols);
    let first = |(variable, initial): (&Variable, &Guess)| {
        let values = if let Guess::Bool(_) = initial {
            vec![Guess::Bool(false), Guess::Bool(true)]
        } else {
            vec![initial.clone()]
        };
        let numbers = if let Guess::Number(own) = initial { vec![own.low()] } else { Vec::new() };
        let is_limited = matches!(variable, Variable::Slot(_) | Variable::Visits(_));
        Found { values: values.into_iter().collect(), rest: None, numbers, is_limited }
    };
    let mut found: Vec<Found> = terms.variables.iter().map(first).collect();
    // An enum's cases are all that it can hold, and truths are only two.
    let mut is_closed: Vec<bool> = terms.variables.values().map(|initial| matches!(initial, Guess::Bool(_))).collect();
    for (index, variable) in terms.variables.keys().enumerate() {
        if let Variable::Slot(slot) = variable
            && let crate::story::symbols::Type::Enum(holds) = symbols.slots[*slot].holds
        {
            found[index].values.extend(symbols.enums[holds].values().map(Guess::from));
            is_closed[index] = true;
        }
    }
    for &index in graph.game_variables.iter().filter(|&&index| !is_closed[index]) {
        found[index].admit(&Guess::Wild, grain);
    }
    let mut assignments: IndexSet<(usize, Term)> = IndexSet::new();
    let mut roots: IndexSet<(Option<usize>, Term)> = graph.asked.iter().map(|&term| (None, term)).collect();
    for step in &graph.steps {
        match step {
            Step::Fork(edges) => roots.extend(edges.iter().map(|edge| (None, edge.when))),
            &Step::Set { variable, value, .. } => {
                roots.insert((Some(variable), value));
                assignments.extend((!is_closed[variable]).then_some((variable, value)));
            }
            Step::Free { .. } => {}
        }
    }
    let mut reads: HashMap<Term, Vec<usize>> = HashMap::new();
    for (target, term) in roots {
        let (variables, numbers) = terms.leaves(term);
        for &index in variables.iter().chain(&target).filter(|&&index| !is_closed[index]) {
            let news: Vec<f32> = numbers.iter().copied().filter(|own| !found[index].numbers.contains(own)).collect();
            found[index].numbers.extend(news);
        }
        reads.insert(term, variables);
    }
    let mut has_grown = vec![true; found.len()];
    for round in 0.. {
        let grown = std::mem::replace(&mut has_grown, vec![false; found.len()]);
        for &(variable, value) in
            assignments.iter().filter(|(_, value)| round == 0 || reads[value].iter().any(|&own| grown[own]))
        {
            let read = |index: usize| {
                let all = found[index].values.iter().chain(&found[index].rest).map(|own| (own.clone(), Set::All));
                Cases { all: all.collect(), ..Cases::default() }
            };
            for (guess, _) in &Valuer::default().cases(terms, arithmetic, value, read).all {
                has_grown[variable] |= found[variable].admit(guess, grain);
            }
        }
        if !has_grown.contains(&true) {
            break;
        }
    }
    found.into_iter().map(|own| own.domain(arithmetic)).collect()
}
