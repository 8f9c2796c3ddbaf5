//! Tiny maps that show what a paint looks like, for the palette.

use cartouche_formats::map::{Cell, Grid, Map};
use cartouche_formats::pack::Shape;
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, VOID, WATER};

use super::area::block;
use super::easel::Easel;
use super::{Limits, PLAIN_LEVEL, Paint};
use crate::operations::blank_map;

impl Paint {
    /// A patch of `biome` with this paint in its middle.
    pub fn swatch(&self, art: &Art, biome: &str) -> Map {
        const SIDE: u32 = 9;
        let mut map = blank_map(art, Grid::Square, [SIDE; 2], if let Self::Biome(own) = self { own } else { biome }, 7);
        // Each shape is told a cell's place from the middle.
        let mut paint = |paint: &Self, shape: fn(i32, i32) -> bool| {
            let limits = Limits::default();
            let mut easel = Easel::new(&map, art, &limits);
            map.cells()
                .filter(|cell: &Cell| shape(cell.x - 4, cell.y - 4))
                .for_each(|cell| paint.apply(&mut easel, &map, cell));
            map = easel.map;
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
                Some(Shape::Masonry | Shape::Fence) => paint(self, row),
                Some(Shape::Range) => paint(self, |x, y| x == 0 && y == 1),
                _ => paint(self, pool),
            },
            Self::Raise => paint(&Self::Height(PLAIN_LEVEL + 2), |x, y| x >= 0 && y <= 0),
            Self::Lower => paint(&Self::Height(0), pool),
            Self::Flatten => paint(&Self::Height(PLAIN_LEVEL + 2), |_, y| y <= 1),
            Self::Smooth => {
                paint(&Self::Height(PLAIN_LEVEL + 1), |x, y| x.abs() <= 1 && y.abs() <= 1);
                paint(&Self::Height(PLAIN_LEVEL + 2), |x, y| x == 0 && y == 0);
            }
            _ => paint(self, pool),
        }
        map
    }
}

/// A small landscape with all that a biome has: its grounds in strips, every cover, a cliff, a road and a lake.
pub fn sampler(art: &Art, biome: &str) -> Map {
    let (limits, before) = (Limits::default(), blank_map(art, Grid::Square, [18, 14], biome, 7));
    let mut easel = Easel::new(&before, art, &limits);
    let mut paint = |paint: Paint, [left, top, right, bottom]: [i32; 4]| {
        let now = easel.map.clone();
        block([Cell::new(left, top), Cell::new(right, bottom)]).for_each(|cell| paint.apply(&mut easel, &now, cell));
    };
    let ground = |name: &str| Paint::Ground { biome: biome.into(), name: name.into() };
    let grounds: Vec<&String> = art.biome(biome).into_iter().flat_map(|own| own.grounds.keys().skip(1)).collect();
    for (index, name) in grounds.iter().enumerate() {
        let [left, right] = [index, index + 1].map(|index| (index * 12 / grounds.len()) as i32);
        paint(ground(name), [left, 10, right - 1, 13]);
    }
    paint(Paint::Height(PLAIN_LEVEL + 2), [11, 0, 17, 3]);
    paint(ground(WATER), [13, 6, 17, 13]);
    paint(ground(DEEP_WATER), [15, 10, 17, 13]);
    paint(ground(ROAD), [0, 8, 17, 8]);
    let mut places =
        [[0, 3, 3, 6], [1, 0, 8, 1], [13, 1, 14, 2], [5, 4, 6, 6], [8, 5, 11, 6], [7, 3, 9, 3], [16, 0, 17, 1]]
            .into_iter();
    for (name, _) in art.covers().filter(|(_, cover)| cover.shape != Shape::Deck) {
        places.next().into_iter().for_each(|place| paint(Paint::Cover(name.clone()), place));
    }
    easel.map
}
