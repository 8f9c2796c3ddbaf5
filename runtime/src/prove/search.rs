//! Searches backward: from where a question is met, to every state that can get there.
//!
//! A set holds only the variables that the question depends on, since the rest never enter it. A variable leaves it
//! at the assignment that decides it, or where nothing can have written it yet.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::rc::Rc;
use std::time::Instant;

use super::graph::{Graph, Location, Step};
use super::set::Set;
use super::shape::{Shape, has};
use super::space::{Reading, Space};
use super::{Control, Doubt};

/// The nodes of all the sets of one search, at about 12 bytes each.
const MOST_NODES: usize = 12_000_000;

/// For each location, the states that can reach the goal: each time that they grew, with when.
/// From a state that was added at one time, a step leads to one that was added earlier.
pub struct Plan(Vec<Vec<(usize, Set)>>);

impl Plan {
    pub fn states(&self, location: Location) -> Set {
        self.0[location].last().map(|(_, set)| set.clone()).unwrap_or_default()
    }

    /// The first of a location's sets that `holds`.
    pub fn earliest(&self, location: Location, mut holds: impl FnMut(&Set) -> bool) -> Option<&(usize, Set)> {
        self.0[location].get(self.0[location].partition_point(|(_, set)| !holds(set)))
    }

    pub fn has_beginning(&self) -> bool {
        !self.0[0].is_empty()
    }
}

pub struct Goal {
    pub states: Vec<(Location, Set)>,
    /// At these locations, only these states may be passed through.
    pub within: HashMap<Location, Set>,
    /// Whether it is enough to know that the beginning can reach it.
    pub stops_early: bool,
}

impl Goal {
    pub fn new(states: Vec<(Location, Set)>) -> Self {
        Self { states, within: HashMap::new(), stops_early: true }
    }
}

pub struct Search<'a> {
    pub graph: &'a Graph,
    pub shape: &'a Shape,
    pub space: &'a mut Space,
    /// The locations that play is known not to reach.
    pub dead: &'a [bool],
    pub control: &'a Control,
    pub deadline: Instant,
}

impl Search<'_> {
    pub fn run(&mut self, goal: &Goal, reading: Reading) -> Result<Plan, Doubt> {
        let (shape, count) = (self.shape, self.graph.steps.len());
        let (mut plan, mut is_queued) = (Plan(vec![Vec::new(); count]), vec![false; count]);
        let mut seeds: HashMap<Location, Set> = HashMap::new();
        let mut queue: BinaryHeap<Reverse<(usize, usize, usize, Location)>> = BinaryHeap::new();
        for (location, set) in goal.states.iter().filter(|(own, set)| !self.dead[*own] && !set.is_empty()) {
            let Some((circle, place)) = shape.ranks[*location] else { continue };
            let seed = seeds.entry(*location).or_default();
            *seed = seed.or(set);
            if !std::mem::replace(&mut is_queued[*location], true) {
                queue.push(Reverse((circle, 0, place, *location)));
            }
        }
        let (mut time, mut nodes) = (0, 0);
        while let Some(Reverse((circle, sweep, place, location))) = queue.pop() {
            is_queued[location] = false;
            let (old, seed) = (plan.states(location), seeds.get(&location));
            // A seed stands alone at first, so that a state at the goal is not sent on a round.
            let is_first = seed.is_some() && plan.0[location].is_empty();
            let mut new = seed.cloned().filter(|_| is_first).unwrap_or_else(|| {
                let before = self.before(location, &plan, reading);
                goal.within.get(&location).map_or(before.clone(), |allowed| before.and(allowed))
            });
            let successors = || self.graph.steps[location].successors();
            let passes_through =
                |to: Location| Rc::ptr_eq(&shape.written[to], &shape.written[location]) && plan.states(to).is(&new);
            if !successors().any(passes_through) {
                new = self.with_first_values(location, &new);
            }
            new = if seed.is_some() { new.or(&old) } else { new };
            // A set that only passes through stays shared, which spares the forks before it their work.
            let is_shared = seed.is_none() && successors().any(|to| plan.states(to).is(&new));
            let has_grown = !new.is(&old) && (is_shared || !new.without(&old).is_empty());
            nodes += if has_grown && !is_shared { new.size() } else { 0 };
            if matches!(new, Set::TooLarge) || nodes > MOST_NODES {
                return Err(Doubt::Size);
            } else if (!is_shared || time % 1024 == 0)
                && (self.control.is_cancelled() || Instant::now() > self.deadline)
            {
                return Err(Doubt::Time);
            } else if is_first && !has_grown {
                seeds.remove(&location);
            }
            if has_grown {
                time += 1;
                plan.0[location].push((time, new));
                if location == 0 && goal.stops_early {
                    break;
                }
            }
            let predecessors = shape.predecessors[location].iter().copied().filter(|_| has_grown);
            for from in predecessors.chain(is_first.then_some(location)).filter(|&from| !self.dead[from]) {
                if let Some((own_circle, own_place)) =
                    shape.ranks[from].filter(|_| !std::mem::replace(&mut is_queued[from], true))
                {
                    let own_sweep = if own_circle != circle { 0 } else { sweep + usize::from(own_place < place) };
                    queue.push(Reverse((own_circle, own_sweep, own_place, from)));
                }
            }
        }
        Ok(plan)
    }

    /// Takes out the variables that nothing can have written before a location.
    fn with_first_values(&self, location: Location, set: &Set) -> Set {
        let owners = set.bits().iter().map(|&bit| (bit, self.space.owners[usize::from(bit)]));
        let unwritten = owners.filter(|(_, owner)| !has(&self.shape.written[location], *owner));
        set.given(unwritten.map(|(bit, owner)| (bit, self.space.bit_of(bit, self.space.first[owner]))))
    }

    /// The states at a location from which one step leads into the plan.
    fn before(&mut self, location: Location, plan: &Plan, reading: Reading) -> Set {
        let graph = self.graph;
        let edges = match &graph.steps[location] {
            &Step::Set { variable, value, next } => {
                return self.space.before_set(graph, (variable, value), &plan.states(next), reading);
            }
            Step::Free { is_sure: false, next } if reading == Reading::Must => return plan.states(*next),
            Step::Free { is_sure, next } => {
                let before = self.space.freeing(&plan.states(*next), &graph.game_variables);
                self.space.doubts.extend((!is_sure && !before.is(&plan.states(*next))).then_some(Doubt::GameVariable));
                return before;
            }
            Step::Fork(edges) => edges,
        };
        let afters: Vec<Set> = edges.iter().map(|edge| plan.states(edge.to)).collect();
        if afters.iter().all(|own| own.is(&afters[0])) {
            return afters.into_iter().next().unwrap_or_default();
        }
        let leading = edges.iter().zip(&afters).filter(|(_, after)| !after.is_empty());
        let by_choice =
            Set::union(leading.map(|(edge, after)| self.space.truth(graph, edge.when, reading).and(after)).collect());
        if reading == Reading::May {
            return by_choice;
        }
        // Where it is not known which edge is taken, it is enough that all lead on.
        let astray = edges
            .iter()
            .zip(&afters)
            .map(|(edge, after)| self.space.truth(graph, edge.when, Reading::May).without(after));
        by_choice.or(&Set::union(astray.collect()).not())
    }
}
