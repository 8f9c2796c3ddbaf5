//! Joins road cells into curves.

use cartouche_formats::map::{Cell, Grid};
use cartouche_formats::pack::Shape;
use glam::Vec2;

use crate::render::palette::Look;
use crate::render::patch::Patch;
use crate::render::relief::Near;

pub const HALF_WIDTH: f32 = 0.27;

/// The pieces of the roads' middle lines that lie in each tile.
pub struct Roads(Vec<Vec<[Vec2; 2]>>);

impl Roads {
    pub fn new(patch: &Patch, looks: &[Look]) -> Self {
        Self(patch.all().map(|tile| pieces(patch, looks, tile)).collect())
    }

    /// How far a bent point is from the middle of a road; 1 if none is near.
    pub fn distance(&self, patch: &Patch, near: &Near, point: Vec2) -> f32 {
        let mut least = 1.0_f32;
        for &(tile, _) in near.cells() {
            for &[from, to] in &self.0[patch.index(tile)] {
                let along = ((point - from).dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
                least = least.min(point.distance_squared(from.lerp(to, along)));
            }
        }
        least.sqrt()
    }
}

fn pieces(patch: &Patch, looks: &[Look], tile: Cell) -> Vec<[Vec2; 2]> {
    let is_way = |tile: Cell| patch.look(looks, tile).road || patch.look(looks, tile).shape == Some(Shape::Deck);
    if !patch.look(looks, tile).road {
        return Vec::new();
    }
    let (grid, centre) = (patch.grid, patch.grid.centre(tile));
    let cuts_corner = |next: Cell| {
        let is_diagonal = grid == Grid::Square && next.x != tile.x && next.y != tile.y;
        is_diagonal && (is_way(Cell::new(next.x, tile.y)) || is_way(Cell::new(tile.x, next.y)))
    };
    let mut exits: Vec<Cell> = grid.steps(tile).filter(|&next| is_way(next) && !cuts_corner(next)).collect();
    if exits.len() < 2 {
        exits.extend(grid.neighbours(tile).find(|&next| !is_way(next) && patch.look(looks, next).paint.is_paved()));
    }
    let ends: Vec<Vec2> = exits
        .iter()
        .map(|&next| centre.lerp(grid.centre(next), if patch.look(looks, next).road { 0.5 } else { 0.65 }))
        .collect();
    match ends[..] {
        [] => vec![[centre - Vec2::X * 0.1, centre + Vec2::X * 0.1]],
        [from, to] => {
            let curve = |step: u8| {
                let along = f32::from(step) / 4.0;
                from.lerp(centre, along).lerp(centre.lerp(to, along), along)
            };
            (0..4).map(|step| [curve(step), curve(step + 1)]).collect()
        }
        _ => ends.iter().map(|&end| [centre, end]).collect(),
    }
}
