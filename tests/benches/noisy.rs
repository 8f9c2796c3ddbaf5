//! A map in which no cell says anything of its neighbours.

use cartouche_formats::map::{Grid, LayerId, Map};

pub const LAYERS: [(LayerId, &[&str]); 4] = [
    (LayerId::BIOME, &["temperate", "desert", "snow", "swamp"]),
    (LayerId::GROUND, &["grass", "water", "road", "sand"]),
    (LayerId::HEIGHT, &["0", "1", "2", "3", "4", "5", "6", "7"]),
    (LayerId::COVER, &["none", "trees", "rocks", "mountains"]),
];

pub fn noisy_map(side: u32) -> Map {
    let (mut map, mut dice) = (Map::new(Grid::Square, side, side, 1), fastrand::Rng::with_seed(1));
    for (layer, values) in LAYERS {
        map.cells().for_each(|cell| _ = map.set(layer, cell, values[dice.usize(..values.len())]));
    }
    map
}
