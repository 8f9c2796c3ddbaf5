//! The pathfinder, for adventure maps and battlefields alike.

use cartouche_formats::map::{Cell, Grid};
use pathfinding::prelude::{astar, dijkstra_reach};

use crate::parallel;

/// Costs are counted in tenths, so that a diagonal can be longer than a side.
#[doc(hidden)]
pub const TENTHS: u64 = 10;

/// A cell that can be reached, by the cheapest way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Reached {
    pub cell: Cell,
    /// `None` for the cell that the search began at.
    pub from: Option<Cell>,
    /// In [`TENTHS`].
    pub cost: u64,
}

/// One of many searches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Search {
    pub from: Cell,
    pub to: Cell,
    pub avoided: Vec<Cell>,
}

/// Anything that can be walked on.
#[doc(hidden)]
pub trait Terrain: Sync {
    fn grid(&self) -> Grid;

    /// The cost of stepping into a cell, from 1 up; `None` if it is not passable.
    fn cost(&self, cell: Cell) -> Option<u32>;

    fn level(&self, cell: Cell) -> u8;

    /// Whether no cliff lies between two neighbours.
    fn is_level(&self, from: Cell, to: Cell) -> bool {
        self.level(from).abs_diff(self.level(to)) <= 1
    }

    /// The cost of one of the grid's steps. It climbs no cliff, enters no cell that is `occupied`, and on squares cuts no
    /// blocked corner.
    fn step_cost(&self, from: Cell, to: Cell, occupied: impl Fn(Cell) -> bool) -> Option<u32> {
        let entry = |to: Cell| self.cost(to).filter(|_| self.is_level(from, to) && !occupied(to));
        let sides = [Cell::new(to.x, from.y), Cell::new(from.x, to.y)];
        entry(to).filter(|_| !is_diagonal(self.grid(), from, to) || sides.into_iter().all(|side| entry(side).is_some()))
    }

    /// Each step that can be taken from a cell, with its cost in [`TENTHS`].
    fn steps(&self, from: Cell, occupied: impl Fn(Cell) -> bool) -> impl Iterator<Item = (Cell, u64)> {
        self.grid().steps(from).filter_map(move |to| {
            let length = if is_diagonal(self.grid(), from, to) { 14 } else { TENTHS };
            Some((to, u64::from(self.step_cost(from, to, &occupied)?) * length))
        })
    }

    /// The cheapest walk from `from` to `to`, without `from`; or, with `stop_beside`, to a cell next to `to`.
    fn path(&self, from: Cell, to: Cell, stop_beside: bool, occupied: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
        let (grid, occupied) = (self.grid(), &occupied);
        if !stop_beside && self.step_cost(to, to, occupied).is_none() {
            return None;
        }
        let length = |cell: Cell| (grid.centre(cell).distance(grid.centre(to)) * TENTHS as f32).round() as u64;
        // A little under the length of a road straight there, less the last step if that is not taken.
        let estimate = |&cell: &Cell| (length(cell) * 49 / 50).saturating_sub(if stop_beside { 15 } else { 1 });
        let arrived =
            |&cell: &Cell| cell == to || (stop_beside && self.is_level(cell, to) && grid.distance(cell, to) == 1);
        astar(&from, |&cell| self.steps(cell, occupied), estimate, arrived).map(|(path, _)| path[1..].to_vec())
    }

    /// Every cell that costs no more than `budget` [`TENTHS`] to reach, the cheapest first.
    fn reach(&self, from: Cell, budget: u64, occupied: impl Fn(Cell) -> bool) -> Vec<Reached> {
        let found = dijkstra_reach(&from, |&cell| self.steps(cell, &occupied));
        let within = found.take_while(|item| item.total_cost <= budget);
        within.map(|item| Reached { cell: item.node, from: item.parent, cost: item.total_cost }).collect()
    }

    /// As [`Self::path`] for each search, on all cores.
    fn paths(&self, searches: &[Search]) -> Vec<Option<Vec<Cell>>> {
        parallel::map(searches, |search| {
            self.path(search.from, search.to, false, |cell| search.avoided.contains(&cell))
        })
    }
}

fn is_diagonal(grid: Grid, from: Cell, to: Cell) -> bool {
    grid == Grid::Square && to.x != from.x && to.y != from.y
}
