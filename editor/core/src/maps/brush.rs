//! Which cells a brush touches.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, Grid};
use cartouche_runtime::noise::{self, Dice};

use super::area::block;

use super::Area;

/// The widest brush, in cells.
pub const LARGEST_BRUSH: u32 = 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tip {
    Round,
    Square,
    Diamond,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// The width in cells, which is odd.
    pub size: u32,
    pub tip: Tip,
    /// The share of the cells that take paint, up to 1.
    pub density: f32,
    /// How far the edge wanders, from 0 to 1.
    pub ragged: f32,
    /// Whether a rectangle or an ellipse is only its outline.
    pub is_hollow: bool,
}

impl Default for Brush {
    fn default() -> Self {
        Self { size: 3, tip: Tip::Round, density: 1.0, ragged: 0.0, is_hollow: false }
    }
}

impl Brush {
    /// The cells under the tip as it goes from one cell to another. `seed` decides the ragged edge.
    pub(super) fn swept(&self, grid: Grid, from: Cell, to: Cell, seed: u32) -> Vec<Cell> {
        let radius = self.size.min(LARGEST_BRUSH) as f32 / 2.0 - 0.05;
        let (wander, reach) = (self.ragged * radius * 0.75, (radius * (1.2 + self.ragged)) as i32 + 1);
        let dab = |middle: Cell| {
            let around = [-reach, reach].map(|step| Cell::new(middle.x + step, middle.y + step));
            block(around).filter(move |&cell| {
                let apart = (grid.centre(cell) - grid.centre(middle)).abs();
                let distance = match self.tip {
                    Tip::Round => apart.length(),
                    Tip::Square => apart.max_element(),
                    Tip::Diamond => apart.element_sum(),
                };
                let bulge =
                    |point: glam::Vec2| noise::smooth(point * 0.37, seed).x + noise::smooth(point * 0.9, seed).y * 0.6;
                cell == middle
                    || distance
                        <= radius + if wander > 0.0 { wander * bulge(grid.centre(cell)).clamp(-1.0, 1.0) } else { 0.0 }
            })
        };
        grid.line(from, to).flat_map(dab).collect::<BTreeSet<Cell>>().into_iter().collect()
    }

    /// A rectangle or an ellipse, with its edge wandering as far as the brush is ragged.
    pub(super) fn frayed(&self, grid: Grid, cells: Vec<Cell>, seed: u32) -> Vec<Cell> {
        const REACH: i32 = 3;
        let Some(area) = Area::new(&cells).filter(|_| self.ragged > 0.0) else { return cells };
        let [first, last] = area.bounds();
        let source = |cell: Cell| {
            let point = grid.centre(cell);
            let bulge = noise::smooth(point * 0.37, seed) + noise::smooth(point * 0.9, seed) * 0.6;
            grid.cell_at(point + glam::vec2(bulge.x, bulge.y).clamp_length_max(1.0) * self.ragged * (REACH - 1) as f32)
        };
        let around = [Cell::new(first.x - REACH, first.y - REACH), Cell::new(last.x + REACH, last.y + REACH)];
        block(around).filter(|&cell| area.contains(source(cell))).collect()
    }

    /// Leaves the share of the cells that the density asks for. With one seed, a cell is always in or always out.
    pub(super) fn thinned(&self, mut cells: Vec<Cell>, seed: u32) -> Vec<Cell> {
        if self.density < 1.0 {
            cells.retain(|&cell| Dice::new(cell, seed, 0).between(0.0, 1.0) < self.density);
        }
        cells
    }
}
