//! What a designer wants to know of a field: its high ground and its choke points.

use std::collections::BTreeSet;

use cartouche_formats::map::Cell;

use super::Board;
use crate::world::{Search, Terrain};

/// A gap is a choke point if going round it takes more steps than this.
const SHORTEST_DETOUR: usize = 7;

/// Each open cell that is higher or lower than most of the field, and by how many levels.
pub fn heights(board: &Board) -> Vec<(Cell, i32)> {
    let open: Vec<(Cell, i32)> =
        board.cells().filter(|&cell| board.cost(cell).is_some()).map(|cell| (cell, board.level(cell).into())).collect();
    let usual = (0..8).rev().max_by_key(|&level| open.iter().filter(|own| own.1 == level).count()).unwrap_or(0);
    open.into_iter().map(|(cell, level)| (cell, level - usual)).filter(|own| own.1 != 0).collect()
}

/// The cells of each gap, one or two wide, that cannot be gone round quickly.
pub fn choke_points(board: &Board) -> BTreeSet<Cell> {
    let open = || board.cells().filter(|&cell| board.cost(cell).is_some());
    let mut found = choking(board, open().map(|cell| vec![cell]));
    let pairs = open().flat_map(|cell| {
        board.grid().neighbours(cell).filter(move |&next| next > cell).map(move |next| vec![cell, next])
    });
    let pairs: Vec<Vec<Cell>> = pairs
        .filter(|pair| {
            board.step_cost(pair[0], pair[1], |_| false).is_some() && pair.iter().all(|cell| !found.contains(cell))
        })
        .collect();
    found.extend(choking(board, pairs.into_iter()));
    found
}

fn choking(board: &Board, gaps: impl Iterator<Item = Vec<Cell>>) -> BTreeSet<Cell> {
    let searches: Vec<Search> = gaps
        .flat_map(|gap| {
            let mouths = mouths(board, &gap);
            (1..mouths.len()).map(move |index| Search {
                from: mouths[index - 1],
                to: mouths[index],
                avoided: gap.clone(),
            })
        })
        .collect();
    let ways = searches.iter().zip(board.paths(&searches));
    ways.filter(|(_, way)| way.as_ref().is_none_or(|way| way.len() > SHORTEST_DETOUR))
        .flat_map(|(search, _)| search.avoided.clone())
        .collect()
}

/// A cell from each separate group of those beside a gap, but for nooks that lead nowhere.
fn mouths(board: &Board, gap: &[Cell]) -> Vec<Cell> {
    let is_gap = |cell: Cell| gap.contains(&cell);
    let mut ring: BTreeSet<Cell> = gap
        .iter()
        .flat_map(|&cell| board.steps(cell, |_| false))
        .map(|(cell, _)| cell)
        .filter(|&cell| !is_gap(cell))
        .collect();
    let mut mouths: Vec<Cell> = Vec::new();
    while let Some(&first) = ring.first() {
        board
            .reach(first, u64::MAX, |cell| !ring.contains(&cell))
            .into_iter()
            .for_each(|reached| _ = ring.remove(&reached.cell));
        mouths.push(first);
    }
    if mouths.len() > 1 {
        mouths.retain(|&mouth| board.reach(mouth, 160, is_gap).len() > 4);
    }
    mouths
}
