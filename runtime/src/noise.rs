//! Chance that depends only on a place and a seed, so that a map looks the same every time.

use cartouche_formats::map::Cell;
use glam::{Vec2, Vec4, vec4};

#[inline]
pub fn hash(x: i32, y: i32, seed: u32) -> u32 {
    let mut bits = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77).rotate_left(13) ^ seed;
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// Four unrelated numbers from -1 to 1.
#[inline]
pub fn lattice(x: i32, y: i32, seed: u32) -> Vec4 {
    let [a, b, c, d] = hash(x, y, seed).to_le_bytes();
    vec4(a.into(), b.into(), c.into(), d.into()) * (2.0 / 255.0) - 1.0
}

/// Four unrelated fields from -1 to 1 that vary smoothly, about once in a unit.
#[inline]
pub fn smooth(point: Vec2, seed: u32) -> Vec4 {
    // Turned, so that the lattice does not line up with the map's cells.
    between(Vec2::new(0.8, 0.6).rotate(point), |x, y| lattice(x, y, seed))
}

/// Eases between the values at the four whole points around `point`.
#[inline]
pub fn between(point: Vec2, value: impl Fn(i32, i32) -> Vec4) -> Vec4 {
    let floor = |value: f32| (value as i32).saturating_sub(i32::from(value < 0.0));
    let (x, y) = (floor(point.x), floor(point.y));
    let (right, below) = (x.wrapping_add(1), y.wrapping_add(1));
    let part = point - Vec2::new(x as f32, y as f32);
    let eased = part * part * (3.0 - 2.0 * part);
    value(x, y).lerp(value(right, y), eased.x).lerp(value(x, below).lerp(value(right, below), eased.x), eased.y)
}

/// A run of throws that belongs to one cell.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Dice(u32);

impl Dice {
    pub fn new(cell: Cell, seed: u32, purpose: u32) -> Self {
        Self(hash(cell.x, cell.y, hash(purpose as i32, 0, seed)))
    }

    pub fn number(&mut self) -> u32 {
        self.0 = hash(self.0 as i32, 1, 0);
        self.0
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.number() >> 8) as f32 / (1 << 24) as f32
    }

    /// A step of up to `reach` along each axis.
    pub fn offset(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.between(-reach, reach), self.between(-reach, reach))
    }

    /// One of some things, each as likely as its weight says. `None` if they weigh nothing.
    pub fn weighted<T>(&mut self, mut things: impl Iterator<Item = (T, u32)> + Clone) -> Option<T> {
        let mut lot = self.index(things.clone().map(|(_, weight)| weight as usize).sum()) as i64;
        things.find_map(|(thing, weight)| {
            lot -= i64::from(weight);
            (lot < 0).then_some(thing)
        })
    }

    /// A place in a list of this length; 0 if it is empty.
    pub fn index(&mut self, length: usize) -> usize {
        self.number() as usize % length.max(1)
    }
}
