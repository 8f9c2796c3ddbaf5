//! A small picture of a whole map, which is kept up to date a patch at a time.

use std::sync::Arc;

use cartouche_formats::Colour;
use cartouche_formats::map::{Cell, LayerId, Map};
use cartouche_formats::pack::Shape;
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, VOID, WATER};
use glam::{Vec3, vec3};

use super::area::block;

/// In pixels. A larger map shows only every so many cells.
const LONGEST_SIDE: u32 = 256;

#[derive(Default)]
pub struct Minimap {
    shown: Option<(Map, Arc<Art>)>,
}

/// Pixels to be laid over the picture.
pub struct Patch {
    /// `None` for a whole new picture.
    pub corner: Option<[usize; 2]>,
    pub size: [usize; 2],
    pub rgb: Vec<u8>,
}

impl Minimap {
    /// What has changed since the last call.
    pub fn update(&mut self, map: &Map, art: &Arc<Art>) -> Vec<Patch> {
        let stride = map.width().max(map.height()).div_ceil(LONGEST_SIDE).next_power_of_two() as i32;
        let patch = |corners: [Cell; 2]| {
            let [first, last] = corners.map(|cell| Cell::new(cell.x / stride, cell.y / stride));
            let rgb =
                block([first, last]).flat_map(|pixel| colour(map, art, Cell::new(pixel.x * stride, pixel.y * stride)));
            let size = [last.x - first.x + 1, last.y - first.y + 1].map(|side| side as usize);
            Patch { corner: Some([first.x as usize, first.y as usize]), size, rgb: rgb.collect() }
        };
        let is_alike = |(old, old_art): &(Map, Arc<Art>)| {
            Arc::ptr_eq(old_art, art) && (old.width(), old.height()) == (map.width(), map.height())
        };
        match self.shown.replace((map.clone(), art.clone())).filter(is_alike) {
            Some((old, _)) => map.changed_blocks(&old).into_iter().map(patch).collect(),
            None => vec![Patch {
                corner: None,
                ..patch([Cell::default(), Cell::new(map.width() as i32 - 1, map.height() as i32 - 1)])
            }],
        }
    }
}

fn colour(map: &Map, art: &Art, cell: Cell) -> [u8; 3] {
    let (at, rgb) = (|layer: LayerId| &**map.get(layer, cell), |colour: Colour| Vec3::from(colour.0.map(f32::from)));
    let Some(biome) = art.biome(at(LayerId::BIOME)) else { return [200, 60, 200] };
    let ground = match at(LayerId::GROUND) {
        WATER => rgb(biome.water),
        DEEP_WATER => rgb(biome.deep_water),
        ROAD => rgb(biome.road) * 1.1,
        VOID => Vec3::splat(16.0),
        name => {
            rgb(art.ground(at(LayerId::BIOME), name).map_or(biome.shore, |(_, ground)| ground.colours[0]))
                * (0.9 + 0.04 * f32::from(map.level(cell)))
        }
    };
    let covered = art.cover(at(LayerId::COVER)).map_or(ground, |cover| match cover.shape {
        Shape::Grove if at(LayerId::COVER) == "rocks" => ground.lerp(rgb(biome.cliff), 0.7),
        Shape::Grove => ground * if cover.blocks { vec3(0.5, 0.66, 0.55) } else { vec3(0.8, 0.88, 0.8) },
        Shape::Range => rgb(biome.cliff),
        _ => rgb(cover.look.colour.unwrap_or(biome.cliff)),
    });
    covered.to_array().map(|channel| channel as u8)
}
