//! One texture that holds every sprite and tile in use. A picture is decoded when it is first needed.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::pack::{Part, Sprite};
use cartouche_formats::{Colour, FilePath};
use glam::{FloatExt, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, uvec2, uvec3, vec3};
use image::{RgbaImage, imageops};
use wgpu::{Device, Queue};

use super::picture::{self, Decoded, Facts, GLOW, TEAM};
use super::texture;
use crate::art::{Art, Picture, Shelf};

pub const PIXELS_PER_CELL: f32 = 128.0;
/// Finer than the pictures are drawn, for close views on dense screens.
const FINEST_TEXELS_PER_CELL: f32 = 176.0;
const LONGEST_SPRITE: f32 = 768.0;
const LONGEST_TILE: f32 = 384.0;
const MIPS: u32 = 6;
/// Sprites lie on a lattice of this many texels, so that no mip level mixes two of them.
const BLOCK: u32 = 1 << (MIPS - 1);
const PADDING: u32 = 8;

/// One frame of a sprite, ready to draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cutout {
    /// Left, top, right and bottom in the atlas's texels.
    pub uv: [u16; 4],
    /// Left, top, right and bottom in cells from the anchor, with y up.
    pub extent: Vec4,
    pub sway: f32,
    pub mean_colour: Vec3,
    /// A bit for each sixteenth of the extent, each way, that has paint in it.
    pub coverage: [u16; 16],
}

pub type Variants = Arc<[Cutout]>;

/// Which of a picture's looks is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Coat {
    Plain,
    Team(Colour),
    /// Only the parts that shine.
    Glow,
}

pub struct Atlas {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    queue: Queue,
    space: etagere::AtlasAllocator,
    pub texels_per_cell: f32,
    /// Something found no room, and was given the placeholder.
    pub is_full: bool,
    /// By file, frame, coat and the power of two of the scale. Their extents are in fractions of the picture.
    pieces: HashMap<(FilePath, usize, Coat, i32), Option<Cutout>>,
    tiles: HashMap<(FilePath, [UVec2; 2], u32), Option<[u16; 4]>>,
    facts: HashMap<FilePath, Option<Arc<Facts>>>,
    /// The last picture decoded, since the next piece is often from the same one.
    open: Option<(FilePath, Option<Arc<Decoded>>)>,
    pub placeholder: Cutout,
}

/// The atlas's side, and the most texels that a cell gets. A software device keeps it in the program's own memory.
pub fn budget(device: &Device) -> (u32, f32) {
    if device.adapter_info().device_type == wgpu::DeviceType::Cpu {
        (3072, PIXELS_PER_CELL)
    } else {
        (4096, FINEST_TEXELS_PER_CELL)
    }
}

impl Atlas {
    pub fn new(device: &Device, queue: &Queue, texels_per_cell: f32) -> Self {
        let side = device.limits().max_texture_dimension_2d.min(budget(device).0);
        let texture = texture::create(device, "sprites", uvec3(side, side, 1), MIPS, texture::COLOUR, texture::FILLED);
        let blocks = (side / BLOCK) as i32;
        let mut atlas = Self {
            view: texture.create_view(&Default::default()),
            texture,
            queue: queue.clone(),
            space: etagere::AtlasAllocator::new(etagere::size2(blocks * 8, blocks * 8)),
            texels_per_cell,
            is_full: false,
            pieces: HashMap::new(),
            tiles: HashMap::new(),
            facts: HashMap::new(),
            open: None,
            placeholder: Cutout::default(),
        };
        let sign = picture::rasterise_svg(include_bytes!("placeholder.svg"), 144).ok();
        let sign = sign.and_then(|sign| atlas.add(&sign)).unwrap_or_default();
        atlas.placeholder = stood(sign, Vec2::new(80.0, 104.0), &Sprite::default());
        atlas
    }

    pub fn side(&self) -> f32 {
        self.texture.width() as f32
    }

    fn decoded(&mut self, picture: &Picture) -> Option<Arc<Decoded>> {
        self.open.take_if(|(file, _)| *file != picture.file);
        self.open.get_or_insert_with(|| (picture.file.clone(), Decoded::new(picture).ok().map(Arc::new))).1.clone()
    }

    /// `None` if the picture is damaged.
    pub fn facts(&mut self, picture: &Picture) -> Option<Arc<Facts>> {
        if !self.facts.contains_key(&picture.file) {
            let facts = self.decoded(picture).map(|decoded| decoded.facts.clone());
            self.facts.insert(picture.file.clone(), facts);
        }
        self.facts[&picture.file].clone()
    }

    /// Never empty: whatever is missing, undecodable or finds no room is the placeholder.
    pub fn variants(&mut self, art: &Art, name: &str) -> Variants {
        let cut =
            |picture: &Picture| self.cutout(art, picture, 0, Coat::Plain, art.sprite(name)).unwrap_or(self.placeholder);
        let variants: Variants = art.variants(Shelf::Sprites, name).iter().map(cut).collect();
        if variants.is_empty() { Arc::new([self.placeholder]) } else { variants }
    }

    /// `None` if the picture is damaged, or has no such glow.
    pub fn cutout(
        &mut self,
        art: &Art,
        picture: &Picture,
        frame: usize,
        coat: Coat,
        sprite: &Sprite,
    ) -> Option<Cutout> {
        let size = self.facts(picture)?.size;
        let power = (sprite.scale.log2() - 0.3).ceil().clamp(-6.0, 6.0) as i32;
        let key = (picture.file.clone(), frame, coat, power);
        let piece = self.pieces.get(&key).copied().unwrap_or_else(|| {
            let piece = self.coated(art, picture, frame, coat, power).and_then(|image| self.add(&image));
            *self.pieces.entry(key).or_insert(piece)
        });
        match coat {
            Coat::Team(_) if piece.is_none() => self.cutout(art, picture, frame, Coat::Plain, sprite),
            _ => Some(stood(piece?, size, sprite)),
        }
    }

    fn coated(&mut self, art: &Art, picture: &Picture, frame: usize, coat: Coat, power: i32) -> Option<RgbaImage> {
        let name = if coat == Coat::Glow { GLOW } else { TEAM };
        let beside = art.variants(Shelf::Sprites, &format!("{}.{name}", picture.file.stem())).first();
        if coat != Coat::Plain && beside.is_none() && !self.facts(picture)?.masks.contains(&name) {
            return None;
        }
        let decoded = self.decoded(picture)?;
        let own = decoded.facts.size.max_element();
        let scale = 2f32.powi(power) * self.texels_per_cell / PIXELS_PER_CELL;
        let scale = if decoded.is_drawn_in_pixels() && scale > 1.0 { scale.round() } else { scale };
        let longest = (own * scale).clamp(8.0, LONGEST_SPRITE * self.texels_per_cell / FINEST_TEXELS_PER_CELL);
        let mut image = decoded.pixels(frame, Some(longest as u32)).ok()?;
        if coat != Coat::Plain {
            let size = image.dimensions().into();
            let mask = match beside {
                Some(beside) => Decoded::new(beside).and_then(|mask| mask.pixels_at(0, size)).ok()?,
                None => decoded.mask(frame, name, size)?,
            };
            paint_through(&mut image, &mask, coat);
        }
        Some(image)
    }

    /// A tile's place in the atlas; `None` if its picture is missing, damaged or too small to have it.
    pub fn tile(&mut self, art: &Art, part: &Part, pixels_per_cell: u32) -> Option<[u16; 4]> {
        let picture = art.variants(Shelf::Tiles, &part.picture).first()?;
        let (corner, size) = (UVec2::from(part.corner), UVec2::from(part.size));
        let key = (picture.file.clone(), [corner, size], pixels_per_cell);
        self.tiles.get(&key).copied().unwrap_or_else(|| {
            let uv = self.cut_tile(picture, [corner, size], pixels_per_cell);
            *self.tiles.entry(key).or_insert(uv)
        })
    }

    fn cut_tile(&mut self, picture: &Picture, [corner, size]: [UVec2; 2], pixels_per_cell: u32) -> Option<[u16; 4]> {
        let image = self.decoded(picture)?.part(corner, size)?;
        // What spans many cells is not enlarged, and may take half of the atlas's side.
        let (longest, share) = (size.max_element() as f32, self.texels_per_cell / FINEST_TEXELS_PER_CELL);
        let scale = (self.texels_per_cell * 0.64 / pixels_per_cell.max(1) as f32)
            .min((LONGEST_TILE * share / longest).max(1.0));
        let scale = scale.min(self.side() / 2.0 * share / longest);
        let size = (size.as_vec2() * if scale > 1.0 { scale.floor() } else { scale }).as_uvec2().max(UVec2::ONE);
        let image = picture::scaled(&image, size);
        // Its edges run on into the margin, or seams would show between tiles.
        let at = self.write(size, |place| {
            *image.get_pixel(place.x.clamp(0, size.x as i32 - 1) as u32, place.y.clamp(0, size.y as i32 - 1) as u32)
        })?;
        Some(Self::uv([at, at + size.as_vec2()]))
    }

    fn add(&mut self, image: &RgbaImage) -> Option<Cutout> {
        // Clear margins cost as much to draw as paint does, so they are left out.
        let size = UVec2::from(image.dimensions());
        let painted = || image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 0);
        let (low, high) = painted()
            .fold((size, UVec2::ZERO), |(low, high), (x, y, _)| (low.min(uvec2(x, y)), high.max(uvec2(x, y) + 1)));
        let low = low.min(high);
        let trimmed = imageops::crop_imm(image, low.x, low.y, high.x - low.x, high.y - low.y).to_image();
        let clear = image::Rgba([0; 4]);
        let at = self
            .write(high - low, |place| *trimmed.get_pixel_checked(place.x as u32, place.y as u32).unwrap_or(&clear))?;
        let [from, to] = [low.as_vec2() - 3.0, high.as_vec2() + 3.0];
        let (mut sum, mut coverage) = (Vec4::ZERO, [0; 16]);
        for (x, y, pixel) in painted() {
            sum += Vec4::from(pixel.0.map(f32::from));
            let part = ((uvec2(x, y).as_vec2() - from) / (to - from) * 16.0).as_uvec2();
            coverage[part.y as usize] |= u16::from(pixel[3] > 100) << part.x;
        }
        Some(Cutout {
            uv: Self::uv([from, to].map(|edge| edge - low.as_vec2() + at)),
            extent: Vec4::from((from / size.as_vec2(), to / size.as_vec2())),
            sway: 0.0,
            mean_colour: sum.xyz() / sum.w.max(1.0),
            coverage,
        })
    }

    /// Finds room for a picture and a margin, fills both from `texel`, and returns the picture's corner.
    fn write(&mut self, size: UVec2, texel: impl Fn(glam::IVec2) -> image::Rgba<u8>) -> Option<Vec2> {
        let blocks = (size + 2 * PADDING + BLOCK - 1) / BLOCK;
        // The allocator rounds shelves up to eights, so a block counts as eight.
        let found = self.space.allocate(etagere::size2(blocks.x as i32 * 8, blocks.y as i32 * 8));
        self.is_full |= found.is_none();
        let place = found?.rectangle.min;
        let (corner, room) = (uvec2(place.x as u32, place.y as u32) / 8 * BLOCK, blocks * BLOCK);
        let inset = (room - size) / 2;
        let padded = RgbaImage::from_fn(room.x, room.y, |x, y| texel(uvec2(x, y).as_ivec2() - inset.as_ivec2()));
        texture::write_with_mips(&self.queue, &self.texture, corner, padded);
        // Sent at once, or a first frame would hold a second copy of all its sprites.
        self.queue.submit([]);
        Some((corner + inset).as_vec2())
    }

    fn uv([from, to]: [Vec2; 2]) -> [u16; 4] {
        [from.x, from.y, to.x, to.y].map(|texel| texel as u16)
    }
}

/// A place in a picture, given in fractions of it, in cells from the anchor with y up.
pub fn from_anchor(place: Vec2, size_pixels: Vec2, sprite: &Sprite) -> Vec2 {
    (place - Vec2::from(sprite.anchor)) * size_pixels * Vec2::new(1.0, -1.0) * sprite.scale / PIXELS_PER_CELL
}

fn stood(piece: Cutout, size_pixels: Vec2, sprite: &Sprite) -> Cutout {
    let [from, to] = [piece.extent.xy(), piece.extent.zw()].map(|edge| from_anchor(edge, size_pixels, sprite));
    Cutout { extent: Vec4::from((from, to)), sway: sprite.sway, ..piece }
}

/// The team's colour keeps the shading of whatever colour the mask was painted in.
fn paint_through(image: &mut RgbaImage, mask: &RgbaImage, coat: Coat) {
    let floats = |pixel: &image::Rgba<u8>| Vec4::from(pixel.0.map(f32::from));
    let share = |pixel: Vec4, mask: &image::Rgba<u8>| (f32::from(mask[3]) / pixel.w.max(1.0)).min(1.0);
    let weighed = image
        .pixels()
        .map(floats)
        .zip(mask.pixels())
        .map(|(pixel, mask)| Vec2::new(pixel.xyz().max_element(), pixel.w) * share(pixel, mask));
    let sum: Vec2 = weighed.sum();
    let usual = (sum.x / sum.y.max(1.0)).max(0.05);
    for (pixel, mask) in image.pixels_mut().zip(mask.pixels()) {
        let own = floats(pixel);
        let painted = match coat {
            Coat::Team(colour) => {
                let dyed = super::palette::rgb(colour) * own.xyz().max_element() / usual;
                own.xyz().lerp(dyed.min(Vec3::splat(own.w)), share(own, mask)).extend(own.w)
            }
            _ => {
                // What is dark by day, such as a window, is lit from within.
                let bright = own.xyz().max_element() / own.w.max(1.0);
                let lamplight = vec3(0.8, 0.5, 0.12).lerp(vec3(0.85, 0.7, 0.33), bright.smoothstep(0.3, 0.6)) * own.w;
                lamplight.lerp(own.xyz(), bright.smoothstep(0.66, 0.8)).extend(own.w) * share(own, mask)
            }
        };
        pixel.0 = painted.to_array().map(|channel| channel.round() as u8);
    }
}
