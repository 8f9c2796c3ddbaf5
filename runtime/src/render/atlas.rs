//! One texture that holds every sprite in use. A sprite is decoded when it is first needed.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::pack::Sprite;
use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, uvec2, uvec3};
use image::RgbaImage;
use wgpu::{Device, Queue};

use super::picture::Decoded;
use super::texture;
use crate::art::{Art, Shelf};

const PIXELS_PER_CELL: f32 = 128.0;
/// Finer than the pictures are drawn, for close views on dense screens.
const TEXELS_PER_CELL: f32 = 176.0;
const LONGEST_SPRITE: f32 = 768.0;
const MIPS: u32 = 6;
/// Sprites lie on a lattice of this many texels, so that no mip level mixes two of them.
const BLOCK: u32 = 1 << (MIPS - 1);
const PADDING: u32 = 8;

/// One variant of a sprite, ready to draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cutout {
    /// Left, top, right and bottom in the atlas.
    pub uv: [u16; 4],
    /// Left, top, right and bottom in cells from the anchor, with y up.
    pub extent: Vec4,
    pub sway: f32,
    pub mean_colour: Vec3,
}

pub type Variants = Arc<[Cutout]>;

pub struct Atlas {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    space: etagere::AtlasAllocator,
    sprites: HashMap<String, Variants>,
    placeholder: Cutout,
}

impl Atlas {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let side = device.limits().max_texture_dimension_2d.min(4096);
        let texture = texture::create(device, "sprites", uvec3(side, side, 1), MIPS, texture::COLOUR, texture::FILLED);
        let blocks = (side / BLOCK) as i32;
        let mut atlas = Self {
            view: texture.create_view(&Default::default()),
            texture,
            space: etagere::AtlasAllocator::new(etagere::size2(blocks * 8, blocks * 8)),
            sprites: HashMap::new(),
            placeholder: Cutout::default(),
        };
        let sign = Decoded::svg(include_bytes!("placeholder.svg")).ok();
        atlas.placeholder = sign.and_then(|sign| atlas.add(queue, &sign, Sprite::default())).unwrap_or_default();
        atlas
    }

    pub fn side(&self) -> f32 {
        self.texture.width() as f32
    }

    pub fn placeholder(&self) -> Variants {
        Arc::new([self.placeholder])
    }

    /// Never empty: whatever is missing, undecodable or finds no room is the placeholder.
    pub fn variants(&mut self, queue: &Queue, art: &Art, name: &str) -> Variants {
        if let Some(known) = self.sprites.get(name) {
            return known.clone();
        }
        let pictures = art.variants(Shelf::Sprites, name);
        let added = pictures.iter().map(|picture| {
            let decoded = Decoded::new(picture).ok();
            decoded.and_then(|decoded| self.add(queue, &decoded, art.sprite(name))).unwrap_or(self.placeholder)
        });
        let variants = if pictures.is_empty() { self.placeholder() } else { added.collect() };
        self.sprites.insert(name.into(), variants.clone());
        variants
    }

    fn add(&mut self, queue: &Queue, picture: &Decoded, sprite: Sprite) -> Option<Cutout> {
        let size_cells = picture.size() * sprite.scale / PIXELS_PER_CELL;
        let longest = (size_cells.max_element() * TEXELS_PER_CELL).clamp(8.0, LONGEST_SPRITE) as u32;
        // A crowded atlas gives a blurred sprite before it gives none.
        let (image, corner, room) = (0..3).find_map(|halvings| {
            let image = picture.pixels(Some(longest >> halvings)).ok()?;
            let blocks = (UVec2::from(image.dimensions()) + 2 * PADDING + BLOCK - 1) / BLOCK;
            // The allocator rounds shelves up to eights, so a block counts as eight.
            let place = self.space.allocate(etagere::size2(blocks.x as i32 * 8, blocks.y as i32 * 8))?.rectangle.min;
            Some((image, uvec2(place.x as u32, place.y as u32) / 8 * BLOCK, blocks * BLOCK))
        })?;
        let size = UVec2::from(image.dimensions());
        let inset = (room - size) / 2;
        let mut padded = RgbaImage::new(room.x, room.y);
        image::imageops::replace(&mut padded, &image, inset.x.into(), inset.y.into());
        texture::write_with_mips(queue, &self.texture, corner, padded);

        // Clear margins cost as much to draw as paint does, so the quad leaves them out.
        let (mut low, mut high, mut sum) = (size, UVec2::ZERO, Vec4::ZERO);
        for (x, y, pixel) in image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0) {
            (low, high) = (low.min(uvec2(x, y)), high.max(uvec2(x, y) + 1));
            sum += Vec4::from(pixel.0.map(f32::from));
        }
        let edges = [low.min(high).as_vec2() - 3.0, high.as_vec2() + 3.0];
        let [from, to] = edges.map(|edge| (edge + (corner + inset).as_vec2()) / self.side() * 65535.0);
        let [top_left, bottom_right] =
            edges.map(|edge| (edge / size.as_vec2() - Vec2::from(sprite.anchor)) * size_cells);
        Some(Cutout {
            uv: [from.x, from.y, to.x, to.y].map(|value| value.round() as u16),
            extent: Vec4::new(top_left.x, -top_left.y, bottom_right.x, -bottom_right.y),
            sway: sprite.sway,
            mean_colour: sum.xyz() / sum.w.max(1.0),
        })
    }
}
