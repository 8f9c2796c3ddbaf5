//! Plays a game at random many times, on all cores, and counts what comes up.

use std::collections::{BTreeMap, HashMap};

use super::Control;
use super::questions::phrases;
use super::table::{Asks, Table};
use crate::parallel;
use crate::story::{Ask, Origin, Spot};
use crate::world::{Build, Input, Start};

/// The inputs after which a playthrough is given up.
const LONGEST: usize = 100_000;
/// The runs that one core takes at a time.
const BATCH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Simulation {
    pub runs: usize,
    /// Of all of them. A step is a line or a choice.
    pub steps: usize,
    /// The steps of each playthrough that came to an end, in order.
    pub lengths: Vec<usize>,
    /// How many ended at each node. In a story that marks endings, these are those, and all of them.
    pub endings: BTreeMap<String, usize>,
    /// How many stopped after each node that is no ending.
    pub dead_ends: BTreeMap<String, usize>,
    /// How many were given up.
    pub unfinished: usize,
    /// In how many each line was shown, or each option taken.
    pub lines: Vec<(Origin, usize)>,
}

struct Run {
    steps: usize,
    /// The last body entered, and the ending; `None` if it was given up.
    end: Option<(Option<usize>, Option<String>)>,
}

/// The same seed gives the same result on any number of cores.
pub fn simulate(build: &Build, start: &Start, runs: usize, seed: u64, control: &Control) -> Simulation {
    let bodies = &build.program.bodies;
    let (spots, origins): (Vec<Spot>, Vec<&Origin>) =
        phrases(build).map(|(spot, phrase)| (spot, phrase.origin())).unzip();
    let taken = spots.into_iter().map(|spot| match spot {
        Spot::Shown(body, at, index)
            if matches!(bodies[body].code[at], crate::story::code::Instruction::Options(_)) =>
        {
            Spot::Chosen(body, at, index)
        }
        _ => spot,
    });
    let asks = taken
        .chain((0..bodies.len()).map(Spot::Entered))
        .enumerate()
        .map(|(number, spot)| (spot, vec![(number, Ask::default())]));
    let asks: Asks = HashMap::from_iter(asks).into();
    let has_endings = bodies.iter().any(|body| body.is_ending);
    let mut simulation =
        Simulation { lines: origins.into_iter().map(|own| (own.clone(), 0)).collect(), ..Simulation::default() };
    simulation.endings.extend(bodies.iter().filter(|body| body.is_ending).map(|body| (body.title.clone(), 0)));
    control.expect(runs);
    // In rounds, so that the counts of all the batches are never held at once.
    for first in (0..runs).step_by(BATCH * 256).take_while(|_| !control.is_cancelled()) {
        let batches: Vec<usize> = (first..runs.min(first + BATCH * 256)).step_by(BATCH).collect();
        let results = parallel::map(&batches, |&first| {
            let mut counts = vec![(0, usize::MAX); simulation.lines.len()];
            let numbers = (first..runs.min(first + BATCH)).take_while(|_| !control.is_cancelled());
            let seed_of = |number: usize| seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(number as u64);
            let played = numbers
                .map(|number| play(Table::new(build, seed_of(number), &asks), start, (number, &mut counts), control));
            (Vec::from_iter(played), counts)
        });
        for (played, counts) in results {
            simulation.lines.iter_mut().zip(counts).for_each(|((_, total), (count, _))| *total += count);
            for Run { steps, end } in played {
                (simulation.runs, simulation.steps) = (simulation.runs + 1, simulation.steps + steps);
                simulation.lengths.extend(end.is_some().then_some(steps));
                let title = |body: Option<usize>| body.map_or_else(String::new, |body| bodies[body].title.clone());
                *match end {
                    None => &mut simulation.unfinished,
                    Some((_, Some(ending))) => simulation.endings.entry(ending).or_default(),
                    Some((body, None)) if has_endings => simulation.dead_ends.entry(title(body)).or_default(),
                    Some((body, None)) => simulation.endings.entry(title(body)).or_default(),
                } += 1;
            }
        }
    }
    simulation
}

/// `counts` has, for each line, how many runs have had it, and the number of the last that did.
fn play(mut table: Table, start: &Start, (number, counts): (usize, &mut [(usize, usize)]), control: &Control) -> Run {
    let (mut steps, mut last) = (0, None);
    table.begin(start);
    control.advance();
    for _ in (0..LONGEST).take_while(|_| !control.is_cancelled()) {
        for (question, _) in table.answers() {
            match counts.get_mut(question) {
                Some(own) => (steps, *own) = (steps + 1, (own.0 + usize::from(own.1 != number), number)),
                None => last = Some(question - counts.len()),
            }
        }
        let input: Option<Input> = table.whim(&[]);
        if !input.is_some_and(|input| table.give(input)) {
            return Run { steps, end: (!table.is_caught()).then(|| (last, table.game.ending().map(String::from))) };
        }
        table.path.inputs.clear();
    }
    Run { steps, end: None }
}
