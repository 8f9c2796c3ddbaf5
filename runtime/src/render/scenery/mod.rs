//! What stands on the ground: billboards for plants, rocks and figures, and blocks for walls and bridges.

pub mod deck;
mod masonry;
mod scatter;

use bytemuck::{Pod, Zeroable};
use cartouche_formats::map::Map;
use cartouche_formats::pack::Shape;
use glam::{Vec3, Vec4};

use super::atlas::Cutout;
use super::ground::Roads;
use super::palette::{Palette, pack};
use super::patch::Patch;
use super::{Figure, ground_height};
use crate::art::Art;

#[derive(Default)]
pub struct Scenery {
    pub billboards: Vec<Billboard>,
    pub blocks: Vec<Block>,
}

impl Scenery {
    /// The scenery of the cells whose centres lie on a page.
    pub fn new(patch: &Patch, map: &Map, palette: &Palette, roads: &Roads) -> Self {
        let mut scenery = Self::default();
        for tile in patch.all() {
            let cell = patch.cell(tile);
            let centre = patch.grid.centre(tile) * patch.key.stride() as f32;
            if !map.contains(cell) || (centre / patch.key.side()).floor().as_ivec2() != patch.key.place {
                continue;
            }
            let look = patch.look(&palette.looks, tile);
            let is_close = patch.key.coarseness <= -3;
            match look.shape {
                _ if patch.key.stride() > 1 => {}
                Some(Shape::Masonry) => masonry::build(&mut scenery.blocks, patch, &palette.looks, map, cell, is_close),
                Some(Shape::Deck) => {
                    deck::build(&mut scenery.blocks, map, &palette.art, cell, look.cover_colour, is_close)
                }
                _ => {}
            }
            scatter::Plot { patch, looks: &palette.looks, roads, look, tile, centre }.plant(&mut scenery.billboards);
        }
        scenery
    }
}

/// A sprite that faces the camera.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Billboard {
    pub foot: Vec3,
    /// As in [`Cutout`].
    pub extent: [f32; 4],
    uv: [u16; 4],
    /// Half the colour that it is multiplied by, and its opacity.
    tint: [u8; 4],
    /// Sway, highlight, shadow, and height above the ground in eighths.
    manner: [u8; 4],
}

impl Billboard {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4, 2 => Unorm16x4, 3 => Unorm8x4, 4 => Unorm8x4];

    fn new(cutout: &Cutout, foot: Vec3, scale: f32, tint: Vec3, shadow: f32) -> Self {
        let manner = pack(Vec3::new(cutout.sway, 0.0, shadow), 0.0);
        Self { foot, extent: (cutout.extent * scale).into(), uv: cutout.uv, tint: pack(tint / 2.0, 1.0), manner }
    }

    pub fn of_figure(figure: &Figure, cutout: &Cutout, map: &Map, art: &Art) -> Self {
        let mirror = if figure.flipped { -1.0 } else { 1.0 };
        Self {
            foot: figure.position.extend(ground_height(map, art, figure.position) + figure.lift),
            extent: (cutout.extent * Vec4::new(mirror, 1.0, mirror, 1.0)).into(),
            uv: cutout.uv,
            tint: pack(Vec3::splat(0.5), figure.opacity),
            manner: pack(Vec3::new(cutout.sway, figure.highlight, figure.opacity), figure.lift / 8.0),
        }
    }

    pub fn casts_shadow(&self) -> bool {
        self.manner[2] > 0
    }

    pub fn width(&self) -> f32 {
        (self.extent[2] - self.extent[0]).abs()
    }
}

/// A box that hangs from the line between two points.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    from: Vec3,
    to: Vec3,
    /// Half its width, its height, and the height of the ground that takes its shadow.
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
