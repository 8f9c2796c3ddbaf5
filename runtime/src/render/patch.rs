//! A page's place in the world, and a copy of the cells that it is baked from.

use std::collections::HashMap;

use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use glam::{IVec2, Vec2};

use super::palette::{Look, Palette};
use super::relief::{self, Footing, Near, Relief};

/// The samples along a side of a page.
pub const SAMPLES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PageKey {
    pub place: IVec2,
    /// Samples lie two to this power cells apart.
    pub coarseness: i32,
}

impl PageKey {
    pub fn spacing(self) -> f32 {
        2f32.powi(self.coarseness)
    }

    pub fn side(self) -> f32 {
        self.spacing() * SAMPLES as f32
    }

    pub fn corner(self) -> Vec2 {
        self.place.as_vec2() * self.side()
    }

    /// From far away, one cell speaks for a square of this many a side.
    pub fn stride(self) -> i32 {
        1 << self.coarseness.max(0)
    }

    /// The first and last tile that the page's ground depends on.
    pub fn tiles(self, grid: Grid) -> [Cell; 2] {
        let reach = 2.0 + 2.0 * self.spacing().min(1.0);
        let [from, to] = [self.corner(), self.corner() + self.side()].map(|corner| corner / self.stride() as f32);
        [((from - reach) / grid.pitch()).floor(), ((to + reach) / grid.pitch()).ceil()]
            .map(|tile| Cell::new(tile.x as i32, tile.y as i32))
    }
}

/// Tiles are the map's cells, or every few of them on a grid that is as many times larger.
#[derive(PartialEq)]
pub struct Patch {
    pub key: PageKey,
    pub grid: Grid,
    pub seed: u32,
    pub bounds: [Vec2; 2],
    first: Cell,
    last: Cell,
    tiles: Vec<Tile>,
}

#[derive(Clone, Copy, PartialEq)]
struct Tile {
    look: u32,
    footing: Footing,
}

impl Patch {
    pub fn new(key: PageKey, map: &Map, palette: &mut Palette) -> Self {
        let [first, last] = key.tiles(map.grid());
        let mut patch = Self {
            key,
            grid: map.grid(),
            seed: map.seed(),
            bounds: relief::bounds(map),
            first,
            last,
            tiles: Vec::new(),
        };
        // Numbers are quicker to look up than names.
        let mut known = HashMap::new();
        let tile = |tile: Cell| {
            let cell = patch.cell(tile);
            let indices = [LayerId::BIOME, LayerId::GROUND, LayerId::COVER].map(|layer| map.layer(layer).index(cell));
            let code = (indices[0] as u64) << 32 | (indices[1] as u64) << 16 | indices[2] as u64;
            let look = *known.entry(code).or_insert_with(|| palette.place(map, cell));
            Tile { look: look as u32, footing: Footing { level: map.level(cell), ..palette.looks[look].footing } }
        };
        patch.tiles = patch.all().map(tile).collect();
        patch
    }

    /// Every tile, in the order of [`Self::index`].
    pub fn all(&self) -> impl Iterator<Item = Cell> + use<> {
        let (first, last) = (self.first, self.last);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
    }

    /// The cell of the map that a tile stands for.
    pub fn cell(&self, tile: Cell) -> Cell {
        Cell::new(tile.x * self.key.stride(), tile.y * self.key.stride())
    }

    /// The middle of a tile in the world.
    pub fn centre(&self, tile: Cell) -> Vec2 {
        self.grid.centre(tile) * self.key.stride() as f32
    }

    /// Whether a tile's middle lies on this page, and so on no other.
    pub fn owns(&self, tile: Cell) -> bool {
        (self.centre(tile) / self.key.side()).floor().as_ivec2() == self.key.place
    }

    #[inline]
    pub fn index(&self, tile: Cell) -> usize {
        let (width, height) = (self.last.x - self.first.x, self.last.y - self.first.y);
        ((tile.y - self.first.y).min(height).max(0) * (width + 1) + (tile.x - self.first.x).min(width).max(0)) as usize
    }

    #[inline]
    pub fn look<'a>(&self, looks: &'a [Look], tile: Cell) -> &'a Look {
        &looks[self.tiles[self.index(tile)].look as usize]
    }

    #[inline]
    pub fn footing(&self, tile: Cell) -> Footing {
        self.tiles[self.index(tile)].footing
    }

    /// A point of the world among the tiles, with borders bent.
    pub fn bent(&self, point: Vec2) -> Vec2 {
        relief::bend(point / self.key.stride() as f32, self.seed)
    }

    pub fn relief(&self, point: Vec2) -> Relief {
        Relief::new(&Near::new(self.grid, self.bent(point)), |tile| self.footing(tile))
    }
}
