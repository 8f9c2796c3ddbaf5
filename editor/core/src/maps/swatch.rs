//! Tiny maps that show what a paint looks like, for the palette.

use cartouche_formats::map::{Cell, Grid, Map};
use cartouche_formats::pack::Shape;
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, VOID, WATER};

use super::{PLAIN_LEVEL, Paint};
use crate::operations::blank_map;

impl Paint {
    /// A patch of `biome` with this paint in its middle.
    pub fn swatch(&self, art: &Art, biome: &str) -> Map {
        const SIDE: u32 = 9;
        let mut map = blank_map(art, Grid::Square, [SIDE; 2], if let Self::Biome(own) = self { own } else { biome }, 7);
        // Each shape is told a cell's place from the middle.
        let mut paint = |paint: &Self, shape: fn(i32, i32) -> bool| {
            let mut changes = Vec::new();
            for cell in map.cells().filter(|cell: &Cell| shape(cell.x - 4, cell.y - 4)) {
                paint.apply(&map, art, cell, &mut changes);
            }
            changes.iter().for_each(|(layer, cell, value)| drop(map.set(*layer, *cell, value)));
        };
        let water = Self::Ground { biome: biome.into(), name: WATER.into() };
        let (pool, row) = (|x: i32, y: i32| x.abs() + y.abs() <= 1, |_: i32, y: i32| y == 0);
        match self {
            Self::Biome(_) => {
                paint(&Self::Cover("trees".into()), |x, y| x <= 0 && y <= 0);
                paint(&water, |x, y| x >= 1 && y >= 1);
            }
            Self::Ground { name, .. } => match name.as_str() {
                ROAD => paint(self, row),
                WATER | DEEP_WATER | VOID => paint(self, |x, y| x + y >= -1),
                _ => paint(self, |_, _| true),
            },
            Self::Cover(name) => match art.cover(name).map(|cover| cover.shape) {
                Some(Shape::Deck) => {
                    paint(&water, |x, _| x.abs() <= 1);
                    paint(self, |x, y| y == 0 && x.abs() <= 1);
                }
                Some(Shape::Masonry) => paint(self, row),
                Some(Shape::Range) => paint(self, |x, y| x == 0 && y == 1),
                _ => paint(self, pool),
            },
            Self::Raise => paint(&Self::Height(PLAIN_LEVEL + 2), |x, y| x >= 0 && y <= 0),
            Self::Lower => paint(&Self::Height(0), pool),
            Self::Height(_) | Self::Entity { .. } => paint(self, pool),
        }
        map
    }
}
