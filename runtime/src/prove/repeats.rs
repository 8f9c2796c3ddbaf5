//! Settles a comparison of variables that repeats one just made, which ranges cannot do for counters with no bound.

use std::collections::HashSet;

use cartouche_formats::yarn::Operator;

use super::graph::{Graph, Location, Step};
use super::shape::Shape;
use super::term::{Form, Term, Terms};

/// How many locations are looked back through.
const FARTHEST: usize = 2000;

/// A term, and whether it is true.
type Claim = (Term, bool);

/// All that must be so for a claim to hold.
fn parts(terms: &Terms, claim: Claim) -> Vec<Claim> {
    let (mut pending, mut parts) = (vec![claim], Vec::new());
    while let Some((term, truth)) = pending.pop() {
        match (terms.form(term), truth) {
            (Form::Not(inner), _) => pending.push((*inner, !truth)),
            (Form::Binary(left, Operator::And, right), true) | (Form::Binary(left, Operator::Or, right), false) => {
                pending.extend([(*left, truth), (*right, truth)])
            }
            _ => parts.push((term, truth)),
        }
    }
    parts
}

/// Whether what every way to a location has tested rules a term out there.
pub fn is_ruled_out(graph: &Graph, shape: &Shape, location: Location, term: Term) -> bool {
    parts(&graph.terms, (term, true)).into_iter().any(|(term, truth)| {
        let Form::Binary(left, _, right) = *graph.terms.form(term) else { return false };
        let variables = [left, right].map(|side| if let Form::Read(own) = graph.terms.form(side) { Some(*own) } else { None });
        matches!(variables, [Some(left), Some(right)] if was_tested(graph, shape, location, (term, !truth), [left, right]))
    })
}

fn was_tested(graph: &Graph, shape: &Shape, location: Location, claim: Claim, variables: [usize; 2]) -> bool {
    let (mut pending, mut seen) = (vec![location], HashSet::from([location]));
    while let Some(to) = pending.pop() {
        if to == 0 || seen.len() > FARTHEST {
            return false;
        }
        for &from in &shape.predecessors[to] {
            let is_tested = match &graph.steps[from] {
                Step::Fork(edges) => edges
                    .iter()
                    .filter(|edge| edge.to == to)
                    .all(|edge| parts(&graph.terms, (edge.when, true)).contains(&claim)),
                Step::Set { variable, .. } if variables.contains(variable) => return false,
                Step::Free { .. } if variables.iter().any(|own| graph.game_variables.contains(own)) => return false,
                _ => false,
            };
            pending.extend((!is_tested && seen.insert(from)).then_some(from));
        }
    }
    true
}

/// Closes the edges that are ruled out.
pub fn prune(graph: &mut Graph, shape: &Shape) {
    let edges = graph.steps.iter().enumerate().flat_map(|(location, step)| {
        let edges = if let Step::Fork(edges) = step { &edges[..] } else { &[] };
        edges.iter().enumerate().map(move |(index, edge)| (location, index, edge.when))
    });
    let closed = Vec::from_iter(edges.filter(|&(location, _, when)| is_ruled_out(graph, shape, location, when)));
    for (location, index, _) in closed {
        if let Step::Fork(edges) = &mut graph.steps[location] {
            edges[index].when = Term::FALSE;
        }
    }
}
