//! What stands on the ground: billboards for plants, rocks and figures, and blocks for walls and bridges.

pub mod deck;
mod fence;
mod masonry;
mod scatter;
pub mod tiles;

use bytemuck::{Pod, Zeroable};
use cartouche_formats::map::Map;
use cartouche_formats::map::{Cell, LayerId};
use cartouche_formats::pack::Shape;
use glam::Vec3;

use super::Plant;
use super::billboard::Billboard;
use super::ground::Roads;
use super::palette::Palette;
use super::patch::{PageKey, Patch};

#[derive(Default)]
pub struct Scenery {
    pub billboards: Vec<Billboard>,
    /// Tufts, pebbles and the like, which the lowest quality leaves out.
    pub litter: Vec<Billboard>,
    pub blocks: Vec<Block>,
}

impl Scenery {
    /// The scenery of the cells whose centres lie on a page.
    pub fn new(patch: &Patch, map: &Map, palette: &Palette, roads: &Roads) -> Self {
        let mut scenery = Self::default();
        for tile in patch.all() {
            let cell = patch.cell(tile);
            if !map.contains(cell) || !patch.owns(tile) {
                continue;
            }
            let look = patch.look(&palette.looks, tile);
            let is_close = patch.key.coarseness <= -3;
            match look.shape {
                _ if patch.key.stride() > 1 => {}
                Some(Shape::Masonry) => masonry::build(&mut scenery.blocks, patch, palette, map, cell, is_close),
                Some(Shape::Fence) => fence::build(&mut scenery.blocks, map, &palette.art, cell, look.cover_colour),
                Some(Shape::Deck) => {
                    deck::build(&mut scenery.blocks, map, &palette.art, cell, look.cover_colour, is_close)
                }
                _ => {}
            }
            let plot = scatter::Plot::new(patch, &palette.looks, roads, tile);
            let felled: u64 =
                if look.shape.is_some() { map.get(LayerId::FELLED, cell).parse().unwrap_or(0) } else { 0 };
            plot.cover(&mut |stand| {
                scenery.billboards.extend((felled >> stand.index & 1 == 0).then_some(stand.billboard))
            });
            if is_close {
                plot.litter(&mut scenery.litter);
            }
        }
        scenery
    }
}

/// The sprites of a cell's cover that still stand, as a close view has them.
pub fn plants(map: &Map, palette: &mut Palette, cell: Cell) -> Vec<(Plant, Billboard, [u16; 16])> {
    let key = PageKey { place: glam::IVec2::ZERO, coarseness: -3 };
    let key = PageKey { place: (map.grid().centre(cell) / key.side()).floor().as_ivec2(), ..key };
    let patch = Patch::new(key, map, palette);
    let (roads, mut plants) = (Roads::new(&patch, &palette.looks), Vec::new());
    let look = palette.art.cover_look(map.get(LayerId::BIOME, cell), map.get(LayerId::COVER, cell));
    let names: Vec<&String> = look.iter().flat_map(|look| &look.sprites).filter(|name| !name.is_empty()).collect();
    let felled: u64 = map.get(LayerId::FELLED, cell).parse().unwrap_or(0);
    scatter::Plot::new(&patch, &palette.looks, &roads, cell).cover(&mut |stand| {
        if let Some(name) = names.get(stand.sprite).filter(|_| felled >> stand.index & 1 == 0) {
            let (index, variant, position) = (stand.index, stand.variant as u32, stand.billboard.foot.truncate());
            let plant =
                Plant { cell, index, sprite: name.to_string(), variant, position, size: stand.scale, is_last: false };
            plants.push((
                plant,
                stand.billboard,
                patch.look(&palette.looks, cell).sprites[stand.sprite][stand.variant].coverage,
            ));
        }
    });
    if let [(only, ..)] = &mut plants[..] {
        only.is_last = true;
    }
    plants
}

/// A box that hangs from the line between two points.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    from: Vec3,
    to: Vec3,
    /// Half its width, its height, and the height of the ground beneath it.
    size: Vec3,
    /// The fourth number is 1 for wood and 0 for stone.
    colour: [u8; 4],
}

impl Block {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Unorm8x4];

    /// A square pillar under `top`.
    fn post(top: Vec3, size: Vec3, colour: [u8; 4]) -> Self {
        Self { from: top - Vec3::X * size.x, to: top + Vec3::X * size.x, size, colour }
    }
}
