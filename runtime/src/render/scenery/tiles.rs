//! Lays the tiles of a team's own sheets on the ground.

use bytemuck::{Pod, Zeroable};
use cartouche_formats::map::{Grid, Map, Tile};
use glam::{Vec2, vec2};

use crate::render::palette::Palette;
use crate::render::patch::Patch;
use crate::render::relief::STEP;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Decal {
    /// The middle, and half the width and depth.
    place: [f32; 4],
    /// The corners' heights, row by row.
    heights: [f32; 4],
    uv: [u16; 4],
    /// Whether x and y change places.
    diagonal: u32,
}

impl Decal {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint16x4, 3 => Uint32];
}

/// A page's tiles, from the lowest layer up. One that its sheet lacks shows the placeholder.
pub fn lay(patch: &Patch, map: &Map, palette: &mut Palette) -> Vec<Decal> {
    // A tile fills the box around its cell, which on hexes is longer than the pitch.
    let half = match patch.grid {
        Grid::Square => Vec2::splat(0.5),
        Grid::HexRows(_) => vec2(0.5, 0.578),
        Grid::HexColumns(_) => vec2(0.578, 0.5),
    } * patch.key.stride() as f32;
    let mut decals = Vec::new();
    for (layer, sheet) in map.layers().filter_map(|(_, layer)| Some((layer, layer.sheet()?))) {
        for place in patch.all().filter(|&place| patch.owns(place) && map.contains(patch.cell(place))) {
            let Ok(tile) = layer.get(patch.cell(place)).parse::<Tile>() else { continue };
            let mut uv = palette.atlas.tile(&palette.art, sheet, tile).unwrap_or(palette.atlas.placeholder.uv);
            let flips = if tile.diagonal { [tile.vertical, tile.horizontal] } else { [tile.horizontal, tile.vertical] };
            (0..2).filter(|&axis| flips[axis]).for_each(|axis| uv.swap(axis, axis + 2));
            let (centre, level) = (patch.centre(place), f32::from(patch.footing(place).level) * STEP);
            let height = |corner: Vec2| match patch.key.coarseness {
                ..=-2 => patch.relief(centre + corner * half).height.clamp(level - STEP * 0.75, level + STEP * 0.75),
                _ => level,
            };
            let heights = [Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE].map(height);
            decals.push(Decal {
                place: [centre.x, centre.y, half.x, half.y],
                heights,
                uv,
                diagonal: tile.diagonal.into(),
            });
        }
    }
    decals
}
