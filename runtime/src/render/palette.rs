//! How each mix of biome, ground and cover looks, worked out once from the art.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use cartouche_formats::Colour;
use cartouche_formats::map::{Cell, LayerId, Map, Name};
use cartouche_formats::pack::{Pattern, Shape};
use glam::{Vec3, vec3};

use super::atlas::{Atlas, Variants};
use super::relief::{self, Footing};
use crate::art::{Art, DEEP_WATER, NO_COVER, ROAD, SHARED_GROUNDS, WATER};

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
    pub indoors: bool,
    /// At level 0.
    pub footing: Footing,
    pub tones: Tones,
    pub scatter: Vec<Variants>,
    pub density: f32,
    pub shape: Option<Shape>,
    pub sprites: Vec<Variants>,
    /// What floats on it, and what has fallen from its cliffs.
    pub afloat: Vec<Variants>,
    pub rubble: Vec<Variants>,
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
    pub pattern: Pattern,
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
    pub strata: f32,
}

impl Paint {
    pub fn is_paved(&self) -> bool {
        self.pattern == Pattern::Paved
    }
}

impl Palette {
    pub fn new(atlas: Atlas, art: Arc<Art>) -> Self {
        Self { art, atlas, edition: next_edition(), looks: Vec::new(), places: HashMap::new() }
    }

    /// Takes other definitions for the same pictures. The land is worked out again only if they bear on it.
    pub fn redefine(&mut self, art: Arc<Art>) {
        let (old, new) = (self.art.definitions(), art.definitions());
        let stands_alike = |name: &String| {
            let (old, new) = (self.art.sprite(name), art.sprite(name));
            (old.anchor, old.scale, old.sway) == (new.anchor, new.scale, new.sway)
        };
        if old.biomes != new.biomes
            || old.covers != new.covers
            || !old.sprites.keys().chain(new.sprites.keys()).all(stands_alike)
        {
            self.edition = next_edition();
            self.looks.clear();
            self.places.clear();
        }
        self.art = art;
    }

    /// The place in `looks` of a cell's look.
    pub fn place(&mut self, map: &Map, cell: Cell) -> usize {
        let names = [LayerId::BIOME, LayerId::GROUND, LayerId::COVER].map(|layer| map.get(layer, cell).clone());
        *self.places.entry(names).or_insert_with_key(|[biome, ground, cover]| {
            let sprites = |name: &str| self.atlas.variants(&self.art, name);
            let mut look = Look::new(&self.art, biome, ground, cover, sprites);
            if look.sign {
                look.sprites = vec![Arc::new([self.atlas.placeholder])];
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
            tones: Tones { water: MAGENTA, deep_water: MAGENTA, shore: GREY, road: MAGENTA, cliff: GREY, strata: 0.0 },
            road: ground == ROAD,
            deep: ground == DEEP_WATER,
            shape,
            sign: shape.is_none() && cover != NO_COVER,
            ..Self::default()
        };
        if let Some(own) = art.biome(biome) {
            let [water, deep_water, shore, road, cliff] =
                [own.water, own.deep_water, own.shore, own.road, own.cliff].map(rgb);
            look.tones = Tones { water, deep_water, shore, road, cliff, strata: own.strata };
            look.indoors = own.indoors;
            if ground == WATER {
                look.afloat = load(&own.afloat);
            }
            look.rubble = own.covers.get("rocks").map_or_else(Vec::new, |rocks| load(&rocks.sprites));
            look.borrows_ground = SHARED_GROUNDS.contains(&ground);
            if let Some((_, ground)) = if look.borrows_ground { own.grounds.first() } else { art.ground(biome, ground) }
            {
                let (pattern, molten) = (ground.pattern, ground.molten);
                look.paint = Paint { colours: ground.colours.map(rgb), pattern, molten, ..Paint::default() };
                if !look.borrows_ground {
                    (look.scatter, look.density) = (load(&ground.scatter), ground.density.min(16.0));
                }
            }
        }
        if let Some((rules, own)) = art.cover(cover).zip(art.cover_look(biome, cover)) {
            look.count = rules.count.min(36);
            look.cover_colour = own.colour.or(rules.look.colour).map_or(look.tones.cliff, rgb);
            if !matches!(shape, Some(Shape::Masonry | Shape::Fence | Shape::Deck)) {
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
        let flags = 2 * look.paint.pattern as u32 + u32::from(look.paint.molten);
        look.paint.key = crate::noise::hash(first as i32, second as i32, flags);
        look
    }
}

fn next_edition() -> u64 {
    static EDITIONS: AtomicU64 = AtomicU64::new(1);
    EDITIONS.fetch_add(1, Ordering::Relaxed)
}

pub fn rgb(colour: Colour) -> Vec3 {
    Vec3::from(colour.0.map(f32::from)) / 255.0
}

/// A colour and one more number, each from 0 to 1, as the GPU takes them.
#[inline]
pub fn pack(colour: Vec3, fourth: f32) -> [u8; 4] {
    let scaled = colour.extend(fourth) * 255.0 + 0.5;
    [scaled.x as u8, scaled.y as u8, scaled.z as u8, scaled.w as u8]
}
