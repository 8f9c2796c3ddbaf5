//! The party's place on a map, and its walk.

use std::collections::VecDeque;

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Grid};
use glam::Vec2;

const CELLS_PER_SECOND: f32 = 4.5;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Party {
    pub map: String,
    /// The last cell reached.
    pub cell: Cell,
    pub position: Vec2,
    pub faces_west: bool,
    /// The cells still to walk.
    pub path: VecDeque<Cell>,
    /// Whom the party will talk to at the end of the path.
    pub(super) meeting: Option<Id>,
}

impl Party {
    pub(super) fn new(map: &str, grid: Grid, cell: Cell) -> Self {
        Self {
            map: map.into(),
            cell,
            position: grid.centre(cell),
            faces_west: false,
            path: VecDeque::new(),
            meeting: None,
        }
    }

    /// Where a new path begins: a step once begun is finished.
    pub(super) fn next_cell(&self) -> Cell {
        self.path.front().copied().unwrap_or(self.cell)
    }

    pub(super) fn face(&mut self, toward: Vec2) {
        if (toward.x - self.position.x).abs() > 0.01 {
            self.faces_west = toward.x < self.position.x;
        }
    }

    /// Walks toward the next cell. If it gets there, returns the seconds left over.
    pub(super) fn step(&mut self, grid: Grid, seconds: f32) -> Option<f32> {
        let goal = grid.centre(*self.path.front()?);
        self.face(goal);
        let spare = seconds - self.position.distance(goal) / CELLS_PER_SECOND;
        if spare < 0.0 {
            self.position = self.position.move_towards(goal, seconds * CELLS_PER_SECOND);
            return None;
        }
        (self.cell, self.position) = (self.path.pop_front()?, goal);
        Some(spare)
    }
}
