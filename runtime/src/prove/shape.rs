//! What the graph's edges alone tell: an order in which to search it, and what may have been written at each location.

use std::rc::Rc;

use super::graph::{Graph, Location, Step};

pub struct Shape {
    pub predecessors: Vec<Vec<Location>>,
    /// Its loop and its place in that. But for edges that close a loop, a location comes after those that it leads to.
    /// `None` where no edges lead from the beginning.
    pub ranks: Vec<Option<(usize, usize)>>,
    /// A bit for each variable that may differ from its first value.
    pub written: Vec<Rc<Vec<u64>>>,
}

impl Shape {
    pub fn of(graph: &Graph) -> Self {
        let (count, finished) = (graph.steps.len(), postorder(graph));
        let mut predecessors: Vec<Vec<Location>> = vec![Vec::new(); count];
        let mut places = vec![0; count];
        for (place, &from) in finished.iter().enumerate() {
            graph.steps[from].successors().for_each(|to| predecessors[to].push(from));
            places[from] = place;
        }
        let none = Rc::new(vec![0; graph.terms.variables.len().div_ceil(64)]);
        let mut shape = Self { predecessors, ranks: vec![None; count], written: vec![none; count] };
        // Kosaraju's second pass, which finds the loops from the beginning on.
        for &root in finished.iter().rev() {
            if shape.ranks[root].is_some() {
                continue;
            }
            let (mut members, mut next) = (vec![root], 0);
            shape.ranks[root] = Some((places[root], places[root]));
            while let Some(&own) = members.get(next) {
                for &from in &shape.predecessors[own] {
                    if shape.ranks[from].is_none() {
                        shape.ranks[from] = Some((places[root], places[from]));
                        members.push(from);
                    }
                }
                next += 1;
            }
            shape.gather_writes(graph, &members);
        }
        shape
    }

    fn gather_writes(&mut self, graph: &Graph, members: &[Location]) {
        let sources = || members.iter().flat_map(|&own| &self.predecessors[own]);
        let mut written = self.written[*sources().next().unwrap_or(&members[0])].clone();
        for &from in sources() {
            let other = &self.written[from];
            if !Rc::ptr_eq(other, &written) && other.iter().zip(written.iter()).any(|(other, own)| other & !own != 0) {
                Rc::make_mut(&mut written).iter_mut().zip(other.iter()).for_each(|(own, other)| *own |= other);
            }
            let variables = match &graph.steps[from] {
                Step::Set { variable, .. } => std::slice::from_ref(variable),
                Step::Free { .. } => &graph.game_variables,
                Step::Fork(_) => &[],
            };
            for &variable in variables {
                if !has(&written, variable) {
                    Rc::make_mut(&mut written)[variable / 64] |= 1 << (variable % 64);
                }
            }
        }
        members.iter().for_each(|&own| self.written[own] = written.clone());
    }
}

pub fn has(bits: &[u64], index: usize) -> bool {
    bits[index / 64] >> (index % 64) & 1 == 1
}

fn postorder(graph: &Graph) -> Vec<Location> {
    let (mut is_seen, mut finished) = (vec![false; graph.steps.len()], Vec::new());
    let mut path = vec![(0, graph.steps[0].successors())];
    is_seen[0] = true;
    while let Some((own, successors)) = path.last_mut() {
        match successors.find(|&to| !std::mem::replace(&mut is_seen[to], true)) {
            Some(to) => path.push((to, graph.steps[to].successors())),
            None => {
                finished.push(*own);
                path.pop();
            }
        }
    }
    finished
}
