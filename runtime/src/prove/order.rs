//! The order of the variables in a diagram, on which its size depends.

use super::graph::Graph;
use super::term::Variable;

/// Those that say where play is come first. The rest stand as the scripts first use them, which keeps a talk's together.
pub fn order(graph: &Graph) -> Vec<usize> {
    use Variable::*;
    let variables = &graph.terms.variables;
    let mut order: Vec<usize> = (0..variables.len()).collect();
    order.sort_by_key(|&index| {
        !matches!(variables.keys()[index], Ended | Astray | Resume | Challenger | Departure | Hub | Zone)
    });
    order
}
