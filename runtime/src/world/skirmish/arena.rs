//! The cells on which a skirmish is fought.

use std::collections::{HashSet, VecDeque};

use cartouche_formats::Id;
use cartouche_formats::map::Cell;
use indexmap::IndexSet;

use crate::world::{Game, Land, Terrain};

/// It follows from the state, and is not saved.
pub(crate) struct Arena {
    /// The nearest to the party first.
    pub(super) cells: IndexSet<Cell>,
    /// For each, those that a step leads to.
    pub(super) steps: Vec<Vec<usize>>,
}

impl Arena {
    /// For each cell, the steps to the nearest of some.
    pub(super) fn distances(&self, goals: impl Iterator<Item = usize>) -> Vec<u16> {
        let (mut distances, mut pending) = (vec![u16::MAX; self.cells.len()], VecDeque::from_iter(goals));
        pending.iter().for_each(|&goal| distances[goal] = 0);
        while let Some(from) = pending.pop_front() {
            for &next in &self.steps[from] {
                if distances[next] == u16::MAX {
                    distances[next] = distances[from].saturating_add(1);
                    pending.push_back(next);
                }
            }
        }
        distances
    }

    /// The cell, or else the nearest.
    pub(super) fn place(&self, cell: Cell) -> usize {
        let nearest = || {
            (0..self.cells.len())
                .min_by_key(|&own| self.cells[own].x.abs_diff(cell.x) + self.cells[own].y.abs_diff(cell.y))
        };
        self.cells.get_index_of(&cell).or_else(nearest).unwrap_or(0)
    }
}

impl Game {
    /// All that can be walked to from the middle, as far as so many fighters need. Those who fight are in nobody's way.
    pub(super) fn survey<'a>(&self, middle: Cell, fighters: usize, entities: impl Iterator<Item = &'a Id>) -> Arena {
        let mut arena = Arena { cells: [middle].into(), steps: Vec::new() };
        let Some(map) = self.map() else { return Arena { steps: vec![Vec::new()], ..arena } };
        let (land, radius, mut occupied) =
            (Land { map, art: &self.build.art }, 12 + fighters.isqrt() as u32, self.occupied());
        let vacated = HashSet::<Cell>::from_iter(entities.filter_map(|id| Some(map.entity(id)?.cell)));
        occupied.retain(|cell| !vacated.contains(cell));
        while let Some(&from) = arena.cells.get_index(arena.steps.len()) {
            let steps = land
                .steps(from, |cell| occupied.contains(&cell))
                .filter(|(to, _)| map.grid().distance(*to, middle) <= radius);
            arena.steps.push(steps.map(|(to, _)| arena.cells.insert_full(to).0).collect());
        }
        arena
    }
}
