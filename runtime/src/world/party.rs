//! The party's place on a map, and its walk.

use std::collections::VecDeque;

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Facing, Grid};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(super) const CELLS_PER_SECOND: f32 = 4.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Party {
    pub map: String,
    /// The last cell reached.
    pub cell: Cell,
    #[serde(skip)]
    pub position: Vec2,
    pub facing: Facing,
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
            facing: Facing::East,
            path: VecDeque::new(),
            meeting: None,
        }
    }

    /// Where a new path begins: a step once begun is finished.
    pub(super) fn next_cell(&self) -> Cell {
        self.path.front().copied().unwrap_or(self.cell)
    }

    pub(super) fn face(&mut self, toward: Vec2) {
        let way = toward - self.position;
        self.facing = match way.y.abs() > way.x.abs() * 2.0 {
            _ if way.length() < 0.01 => self.facing,
            true if way.y < 0.0 => Facing::North,
            true => Facing::South,
            false if way.x < 0.0 => Facing::West,
            false => Facing::East,
        };
    }

    /// Walks toward the next cell. If it gets there, returns the seconds left over.
    pub(super) fn approach(&mut self, grid: Grid, seconds: f32) -> Option<f32> {
        let goal = grid.centre(*self.path.front()?);
        self.face(goal);
        let spare = seconds - self.position.distance(goal) / CELLS_PER_SECOND;
        if spare < 0.0 {
            self.position = self.position.move_towards(goal, seconds * CELLS_PER_SECOND);
            return None;
        }

        Some(spare)
    }
}
