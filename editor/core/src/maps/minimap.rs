//! A small picture of a whole map, which is kept up to date a patch at a time.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::Colour;
use cartouche_formats::map::{Cell, Layer, LayerId, Map, Name, Sheet, Tile};
use cartouche_formats::pack::{Part, Shape};
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, Shelf, VOID, WATER};
use cartouche_runtime::render::rasterise;
use glam::{Vec3, Vec4, vec3};
use image::RgbaImage;

use super::area::block;

/// In pixels. A larger map shows only every so many cells.
const LONGEST_SIDE: u32 = 256;

#[derive(Default)]
pub struct Minimap {
    shown: Option<(Map, Arc<Art>)>,
    tiles: TileColours,
}

#[derive(Default)]
struct TileColours {
    pictures: HashMap<String, Option<RgbaImage>>,
    /// By the layer's own picture and the cell's value: the mean colour, multiplied by its opacity, and that.
    means: HashMap<(String, Name), Vec4>,
}

impl TileColours {
    fn over(&mut self, under: Vec3, layers: &[(&Layer, &Sheet, f32)], art: &Art, cell: Cell) -> [u8; 3] {
        let colour = layers.iter().fold(under, |under, (layer, sheet, opacity)| {
            let (Self { pictures, means }, value) = (&mut *self, layer.get(cell));
            let mean = *means
                .entry((sheet.picture.clone(), value.clone()))
                .or_insert_with(|| mean(pictures, art, sheet, value).unwrap_or_default());
            under * (1.0 - mean.w * opacity / 255.0) + mean.truncate() * opacity
        });
        colour.to_array().map(|channel| channel as u8)
    }
}

fn mean(pictures: &mut HashMap<String, Option<RgbaImage>>, art: &Art, sheet: &Sheet, value: &str) -> Option<Vec4> {
    let tile: Tile = value.parse().ok()?;
    let Part { picture, corner, size } = match &tile.set {
        Some(set) => art.definitions().tilesets.get(&**set)?.part([tile.column, tile.row])?,
        None => Part {
            picture: sheet.picture.clone(),
            corner: sheet.corner(tile.column, tile.row),
            size: sheet.tile.map(u32::from),
        },
    };
    let read = |name: &String| rasterise(art.variants(Shelf::Tiles, name).first()?, None).ok();
    let image = pictures.entry(picture).or_insert_with_key(read).as_ref()?;
    let at = |axis: usize, step: u32| corner[axis].saturating_add(size[axis] / 8 * (2 * step + 1));
    let samples = (0..16).filter_map(|index| image.get_pixel_checked(at(0, index % 4), at(1, index / 4)));
    Some(samples.map(|pixel| Vec4::from(pixel.0.map(f32::from))).sum::<Vec4>() / 16.0)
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
        if self.shown.as_ref().is_some_and(|(_, old)| !Arc::ptr_eq(old, art)) {
            self.tiles = TileColours::default();
        }
        let sheeted = map.layers().filter_map(|(_, layer)| Some((layer, layer.sheet()?)));
        let layers = Vec::from_iter(
            sheeted.map(|(layer, sheet)| (layer, sheet, map.finish(layer.name()).map_or(1.0, |(_, own)| own.tint[3]))),
        );
        let mut patch = |corners: [Cell; 2]| {
            let [first, last] = corners.map(|cell| Cell::new(cell.x / stride, cell.y / stride));
            let cells = block([first, last]).map(|pixel| Cell::new(pixel.x * stride, pixel.y * stride));
            let rgb = cells.flat_map(|cell| self.tiles.over(colour(map, art, cell), &layers, art, cell));
            let size = [last.x - first.x + 1, last.y - first.y + 1].map(|side| side as usize);
            Patch { corner: Some([first.x as usize, first.y as usize]), size, rgb: rgb.collect() }
        };
        let is_alike = |(old, old_art): &(Map, Arc<Art>)| {
            Arc::ptr_eq(old_art, art)
                && old.tiling == map.tiling
                && (old.width(), old.height()) == (map.width(), map.height())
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

fn colour(map: &Map, art: &Art, cell: Cell) -> Vec3 {
    let (at, rgb) = (|layer: LayerId| &**map.get(layer, cell), |colour: Colour| Vec3::from(colour.0.map(f32::from)));
    let Some(biome) = art.biome(at(LayerId::BIOME)) else { return vec3(200.0, 60.0, 200.0) };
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
    art.cover(at(LayerId::COVER)).map_or(ground, |cover| match cover.shape {
        Shape::Grove if at(LayerId::COVER) == "rocks" => ground.lerp(rgb(biome.cliff), 0.7),
        Shape::Grove => ground * if cover.blocks { vec3(0.5, 0.66, 0.55) } else { vec3(0.8, 0.88, 0.8) },
        Shape::Range => rgb(biome.cliff),
        _ => rgb(cover.look.colour.unwrap_or(biome.cliff)),
    })
}
