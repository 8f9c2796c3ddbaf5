//! How each mix of biome, ground and cover looks, worked out once from the art.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use cartouche_formats::Colour;
use cartouche_formats::map::{Cell, LayerId, Map, Name};
use cartouche_formats::pack::Shape;
use glam::{Vec3, vec3};
use wgpu::{Device, Queue};

use super::atlas::{Atlas, Variants};
use super::relief::{self, Footing};
use crate::art::{Art, DEEP_WATER, NO_COVER, ROAD, SHARED_GROUNDS};

const MAGENTA: Vec3 = vec3(0.9, 0.15, 0.85);
const GREY: Vec3 = Vec3::splat(0.45);

pub struct Palette {
    pub art: Arc<Art>,
    pub atlas: Atlas,
    /// Tells a target that its pages were baked with other art.
    pub edition: u64,
    pub looks: Vec<Look>,
    places: HashMap<[Name; 3], usize>,
}

#[derive(Default)]
pub struct Look {
    pub paint: Paint,
    /// Roads and water have no ground of their own, and show their neighbours' at the edges.
    pub borrows_ground: bool,
    pub road: bool,
    pub deep: bool,
    /// At level 0.
    pub footing: Footing,
    pub tones: Tones,
    pub scatter: Vec<Variants>,
    pub density: f32,
    pub shape: Option<Shape>,
    pub sprites: Vec<Variants>,
    pub count: u32,
    /// The cover is unknown, and a sign stands in for it.
    pub sign: bool,
    /// The colour of a built shape, or of the sprites from afar.
    pub cover_colour: Vec3,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Paint {
    /// Equal for equal paints, and otherwise as good as random.
    pub key: u32,
    pub colours: [Vec3; 2],
    pub paved: bool,
    pub molten: bool,
    pub checked: bool,
}

/// A biome's own colours.
#[derive(Clone, Copy, Default)]
pub struct Tones {
    pub water: Vec3,
    pub deep_water: Vec3,
    pub shore: Vec3,
    pub road: Vec3,
    pub cliff: Vec3,
}

impl Palette {
    pub fn new(device: &Device, queue: &Queue, art: Arc<Art>) -> Self {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        let edition = EDITIONS.fetch_add(1, Ordering::Relaxed);
        Self { art, atlas: Atlas::new(device, queue), edition, looks: Vec::new(), places: HashMap::new() }
    }

    /// The place in `looks` of a cell's look.
    pub fn place(&mut self, queue: &Queue, map: &Map, cell: Cell) -> usize {
        let names = [LayerId::BIOME, LayerId::GROUND, LayerId::COVER].map(|layer| map.get(layer, cell).clone());
        *self.places.entry(names).or_insert_with_key(|[biome, ground, cover]| {
            let sprites = |name: &str| self.atlas.variants(queue, &self.art, name);
            let mut look = Look::new(&self.art, biome, ground, cover, sprites);
            if look.sign {
                look.sprites = vec![self.atlas.placeholder()];
            }
            self.looks.push(look);
            self.looks.len() - 1
        })
    }
}

impl Look {
    fn new(art: &Art, biome: &str, ground: &str, cover: &str, mut sprites: impl FnMut(&str) -> Variants) -> Self {
        let mut load =
            |names: &[String]| names.iter().filter(|name| !name.is_empty()).map(|name| sprites(name)).collect();
        let shape = relief::shape(art, biome, cover);
        let mut look = Self {
            paint: Paint { colours: [MAGENTA, GREY], checked: true, ..Paint::default() },
            footing: Footing::new(0, ground, shape),
            tones: Tones { water: MAGENTA, deep_water: MAGENTA, shore: GREY, road: MAGENTA, cliff: GREY },
            road: ground == ROAD,
            deep: ground == DEEP_WATER,
            shape,
            sign: shape.is_none() && cover != NO_COVER,
            ..Self::default()
        };
        if let Some(own) = art.biome(biome) {
            let [water, deep_water, shore, road, cliff] =
                [own.water, own.deep_water, own.shore, own.road, own.cliff].map(rgb);
            look.tones = Tones { water, deep_water, shore, road, cliff };
            look.borrows_ground = SHARED_GROUNDS.contains(&ground);
            if let Some((_, ground)) = if look.borrows_ground { own.grounds.first() } else { art.ground(biome, ground) }
            {
                let (paved, molten) = (ground.paved, ground.molten);
                look.paint = Paint { colours: ground.colours.map(rgb), paved, molten, ..Paint::default() };
                if !look.borrows_ground {
                    (look.scatter, look.density) = (load(&ground.scatter), ground.density.min(16.0));
                }
            }
        }
        if let Some((rules, own)) = art.cover(cover).zip(art.cover_look(biome, cover)) {
            look.count = rules.count.min(36);
            look.cover_colour = own.colour.or(rules.look.colour).map_or(look.tones.cliff, rgb);
            if !matches!(shape, Some(Shape::Masonry | Shape::Deck)) {
                let colour = look.cover_colour;
                if look.footing.outcrop || (own.colour.is_some() && !look.paint.checked) {
                    look.paint = Paint { colours: [colour, colour * 0.86], ..Paint::default() };
                    look.borrows_ground = false;
                }
                look.sprites = load(&own.sprites);
                let colours = look.sprites.iter().map(|variants| variants[0].mean_colour);
                look.cover_colour = colours.sum::<Vec3>() / look.sprites.len().max(1) as f32;
            }
        }
        let [first, second] = look.paint.colours.map(|colour| colour.dot(vec3(65536.0, 256.0, 1.0)) * 255.0);
        let flags = u32::from(look.paint.paved) + 2 * u32::from(look.paint.molten);
        look.paint.key = super::noise::hash(first as i32, second as i32, flags);
        look
    }
}

fn rgb(colour: Colour) -> Vec3 {
    Vec3::from(colour.0.map(f32::from)) / 255.0
}

/// A colour and one more number, each from 0 to 1, as the GPU takes them.
#[inline]
pub fn pack(colour: Vec3, fourth: f32) -> [u8; 4] {
    let scaled = colour.extend(fourth) * 255.0 + 0.5;
    [scaled.x as u8, scaled.y as u8, scaled.z as u8, scaled.w as u8]
}
