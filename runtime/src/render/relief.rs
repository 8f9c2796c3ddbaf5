//! The shape of the land: a smooth surface from the heights of cells, with slopes, cliffs and level water.

use cartouche_formats::map::{Cell, Grid, HIGHEST, LayerId, Map};
use cartouche_formats::pack::Shape;
use glam::{FloatExt, Vec2, Vec4Swizzles, vec2};

use super::scenery::deck;
use crate::art::{Art, DEEP_WATER, NO_COVER, VOID, WATER};
use crate::noise;

/// The rise of one level, in cells.
pub const STEP: f32 = 0.42;
/// The underside of the slab.
pub const FLOOR: f32 = -1.0;
/// No ground is higher.
pub const SUMMIT: f32 = HIGHEST as f32 * STEP + OUTCROP + 0.1;
/// The share of water around a point at which the water begins. Under a half, so that diagonals join.
pub const WATERLINE: f32 = 0.45;
const OUTCROP: f32 = 0.8;
const BANK: f32 = 0.09;

/// The height at which something stands at `position`: on the ground, the water or a bridge.
/// Void and the land beyond the map count as ground.
pub fn ground_height(map: &Map, art: &Art, position: Vec2) -> f32 {
    let position = position.clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
    let near = Near::new(map.grid(), bend(position, map.seed()));
    let ground = Relief::new(&near, |cell| Footing::of(map, art, cell)).height;
    deck::height(map, art, position).map_or(ground, |deck| deck.max(ground))
}

/// The north-west and south-east corners of the slab.
pub fn bounds(map: &Map) -> [Vec2; 2] {
    let last = vec2(map.width() as f32 - 1.0, map.height() as f32 - 1.0) * map.grid().pitch();
    let shift = match map.grid() {
        Grid::Square => Vec2::ZERO,
        Grid::HexRows(_) => vec2(0.5, 0.0),
        Grid::HexColumns(_) => vec2(0.0, 0.5),
    };
    [Vec2::splat(-0.6), last + shift + 0.6]
}

pub fn shape_at(map: &Map, art: &Art, cell: Cell) -> Option<Shape> {
    let cover = &**map.get(LayerId::COVER, cell);
    if cover == NO_COVER { None } else { shape(art, map.get(LayerId::BIOME, cell), cover) }
}

pub fn shape(art: &Art, biome: &str, cover: &str) -> Option<Shape> {
    art.cover_look(biome, cover)?.shape.or(Some(art.cover(cover)?.shape))
}

/// Nudges a point, so that borders between cells wander.
pub fn bend(point: Vec2, seed: u32) -> Vec2 {
    point + noise::smooth(point * 0.8, seed).xy() * 0.17 + noise::smooth(point * 2.7, seed ^ 1).xy() * 0.06
}

/// What a cell adds to the shape of the land.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footing {
    pub level: u8,
    pub water: bool,
    pub void: bool,
    pub outcrop: bool,
}

impl Footing {
    pub fn of(map: &Map, art: &Art, cell: Cell) -> Self {
        Self::new(map.level(cell), map.get(LayerId::GROUND, cell), shape_at(map, art, cell))
    }

    pub fn new(level: u8, ground: &str, shape: Option<Shape>) -> Self {
        let outcrop = shape == Some(Shape::Outcrop);
        Self { level, water: !outcrop && matches!(ground, WATER | DEEP_WATER), void: ground == VOID, outcrop }
    }
}

/// The cells around a point, with weights that fall smoothly to nothing and add up to one.
pub struct Near {
    cells: [(Cell, f32); 9],
    count: usize,
}

impl Near {
    pub fn new(grid: Grid, point: Vec2) -> Self {
        // As far as a weight can reach without touching a cell outside the nine.
        let reach_squared = if grid == Grid::Square { 1.7 } else { 1.33 };
        let middle = grid.cell_at(point);
        let mut near = Self { cells: [(middle, 0.0); 9], count: 0 };
        let mut total = 0.0;
        for index in 0..9 {
            let cell = Cell::new(middle.x + index % 3 - 1, middle.y + index / 3 - 1);
            let closeness = 1.0 - grid.centre(cell).distance_squared(point) / reach_squared;
            if closeness > 0.0 {
                let weight = closeness * closeness * if grid == Grid::Square { closeness } else { 1.0 };
                near.cells[near.count] = (cell, weight);
                near.count += 1;
                total += weight;
            }
        }
        for (_, weight) in &mut near.cells {
            *weight /= total;
        }
        near
    }

    #[inline]
    pub fn cells(&self) -> &[(Cell, f32)] {
        &self.cells[..self.count]
    }
}

/// The land at one point.
#[derive(Clone, Copy, Default)]
pub struct Relief {
    pub height: f32,
    /// The height if cliffs were slopes: above `height` at a cliff's foot, and below it at the rim.
    pub softened: f32,
    /// The shares of water and of void around the point.
    pub water: f32,
    pub void: f32,
}

impl Relief {
    pub fn new(near: &Near, footing: impl Fn(Cell) -> Footing) -> Self {
        // Shifted by one, so that every level has a neighbour on both sides.
        let (mut dry, mut wet) = ([0.0; HIGHEST as usize + 3], [0.0; HIGHEST as usize + 3]);
        let (mut water, mut void, mut outcrop, mut mean) = (0.0, 0.0, 0.0, 0.0);
        let (mut lowest, mut highest) = (usize::MAX, 0);
        for &(cell, weight) in near.cells() {
            let footing = footing(cell);
            let slot = usize::from(footing.level) + 1;
            (if footing.water { &mut wet } else { &mut dry })[slot] += weight;
            water += if footing.water { weight } else { 0.0 };
            void += if footing.void { weight } else { 0.0 };
            outcrop += if footing.outcrop { weight } else { 0.0 };
            mean += f32::from(footing.level) * weight;
            (lowest, highest) = (lowest.min(slot), highest.max(slot));
        }

        // The land has no say beyond the waterline, which keeps the surface flat.
        let ashore = 1.0 - water.smoothstep(0.0, WATERLINE + 0.05);
        let mut level = mean;
        if lowest < highest {
            // Each level blends only with those a step away; between such groups the larger wins abruptly.
            let share = |slot: usize| dry[slot] * ashore + wet[slot];
            let (mut sum, mut total) = (0.0, f32::MIN_POSITIVE);
            for slot in lowest..=highest {
                let support = share(slot - 1) + share(slot) + share(slot + 1);
                if support > 0.0 {
                    let say = share(slot) * (support * support) * (support * support) * support;
                    sum += say * (slot as f32 - 1.0 + (share(slot + 1) - share(slot - 1)) / support);
                    total += say;
                }
            }
            level = sum / total;
        }
        let bank = BANK * (1.0 - ashore);
        Self {
            height: level * STEP + OUTCROP * outcrop.smoothstep(0.3, 0.62) - bank,
            softened: mean * STEP + OUTCROP * outcrop - bank,
            water,
            void,
        }
    }
}
