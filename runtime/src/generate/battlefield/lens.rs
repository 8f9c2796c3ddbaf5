//! How a battlefield magnifies the land: directions are kept, and the nearest cells take up most of it.

use cartouche_formats::map::{Cell, Map};
use glam::Vec2;

use super::Site;
use crate::noise;

/// How many cells of the adventure map lie between the middle of the field and its edge, and in each further such step.
const EDGE: f32 = 2.9;
const BEYOND: f32 = 4.0;
/// No further than this is read.
pub const REACH: f32 = 8.0;

pub struct Lens<'a> {
    pub site: Site<'a>,
    middle: Vec2,
    half: Vec2,
    seed: u32,
}

impl<'a> Lens<'a> {
    pub fn new(site: Site<'a>, field: &Map) -> Self {
        let [first, last] = field.field().map(|cell| field.grid().centre(cell));
        Self { site, middle: first.midpoint(last), half: (last - first) / 2.0 + 0.5, seed: field.seed() }
    }

    /// A point of the battlefield, as a share of the way from the middle to the field's edges.
    pub fn outward(&self, point: Vec2) -> Vec2 {
        (point - self.middle) / self.half
    }

    pub fn point(&self, outward: Vec2) -> Vec2 {
        self.middle + outward * self.half
    }

    /// The cell of the adventure map that shows at a point. Borders wander a little.
    pub fn source(&self, point: Vec2) -> Cell {
        let wander = noise::smooth(point * 0.3, self.seed);
        let outward = self.outward(point + Vec2::new(wander.x, wander.y) * 0.9);
        let (grid, length) = (self.site.map.grid(), outward.length());
        grid.cell_at(grid.centre(self.site.cell) + outward.normalize_or_zero() * cells_at(length).min(REACH))
    }

    /// From the site to a cell of the adventure map, in its cells.
    pub fn apart(&self, source: Cell) -> Vec2 {
        self.site.map.grid().centre(source) - self.site.map.grid().centre(self.site.cell)
    }

    /// Where a cell of the adventure map shows, as [`Self::outward`] gives it.
    pub fn image(&self, source: Cell) -> Vec2 {
        let (apart, mut range) = (self.apart(source), [0.0_f32, 4.0]);
        for _ in 0..12 {
            let middle = range[0].midpoint(range[1]);
            range[usize::from(cells_at(middle) > apart.length())] = middle;
        }
        apart.normalize_or_zero() * range[0]
    }

    /// The cells of the adventure map that can show.
    pub fn sources(&self) -> impl Iterator<Item = Cell> {
        self.site.map.grid().disc(self.site.cell, REACH).filter(|&cell| self.site.map.contains(cell))
    }
}

fn cells_at(outward: f32) -> f32 {
    if outward < 1.0 {
        0.5 * outward + (EDGE - 0.5) * outward * outward * outward
    } else {
        EDGE + (outward - 1.0) * BEYOND
    }
}
