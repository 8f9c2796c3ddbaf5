//! Places a cell's sprites. Each has throws of its own, so it stays put when a neighbour changes.

use std::f32::consts::TAU;

use cartouche_formats::map::Cell;
use cartouche_formats::pack::Shape;
use glam::{Vec2, Vec3, vec2, vec3};

use crate::noise::{self, Dice};
use crate::render::atlas::Variants;
use crate::render::billboard::Billboard;
use crate::render::ground::{ROAD_HALF_WIDTH, Roads};
use crate::render::palette::Look;
use crate::render::patch::Patch;
use crate::render::relief::{Near, Relief};

pub struct Plot<'a> {
    patch: &'a Patch,
    looks: &'a [Look],
    roads: &'a Roads,
    look: &'a Look,
    tile: Cell,
    centre: Vec2,
}

/// One sprite in its place.
pub struct Stand {
    /// Its number within the cell.
    pub index: u32,
    pub sprite: usize,
    pub variant: usize,
    pub scale: f32,
    pub billboard: Billboard,
}

impl<'a> Plot<'a> {
    pub fn new(patch: &'a Patch, looks: &'a [Look], roads: &'a Roads, tile: Cell) -> Self {
        Self { patch, looks, roads, look: patch.look(looks, tile), tile, centre: patch.centre(tile) }
    }

    pub fn cover(&self, put: &mut dyn FnMut(Stand)) {
        match self.look.shape {
            _ if self.look.sign && self.patch.key.coarseness < 0 => {
                self.stand(&self.look.sprites, &mut self.dice(0), self.centre, 0.9, 1.0).into_iter().for_each(put);
            }
            Some(Shape::Grove) => self.grove(put),
            Some(Shape::Range) => self.peak().into_iter().for_each(put),
            Some(Shape::Rows) => self.rows(put),
            _ => {}
        }
    }

    /// What lies about on a bare cell.
    pub fn litter(&self, billboards: &mut Vec<Billboard>) {
        if self.look.shape.is_some() {
            return;
        }
        let mut put = |stand: Option<Stand>| billboards.extend(stand.map(|stand| stand.billboard));
        // Flowers, tufts and lilies grow in drifts.
        let lushness = (1.0 + noise::smooth(self.centre * 0.45, self.patch.seed ^ 5).x * 1.6).max(0.1);
        for index in 0..(self.look.density * lushness + self.dice(100).between(0.0, 1.0)) as u32 {
            let mut dice = self.dice(101 + index);
            let (place, scale) = (self.centre + dice.offset(0.46), dice.between(0.8, 1.25));
            if self.is_clear(place) {
                put(self.stand(&self.look.scatter, &mut dice, place, scale, 0.3));
            }
        }
        let mut dice = self.dice(99);
        let (place, scale) = (self.centre + dice.offset(0.35), dice.between(0.7, 1.1));
        if !self.look.afloat.is_empty() && dice.between(0.6, 2.6) < lushness && self.patch.relief(place).water > 0.7 {
            put(self.stand(&self.look.afloat, &mut dice, place, scale, 0.0));
        }
        for next in self.patch.grid.neighbours(self.tile) {
            let is_cliff = self.patch.footing(next).level > self.patch.footing(self.tile).level + 1;
            let place = self.centre.lerp(self.patch.centre(next), 0.2) + dice.offset(0.14);
            let relief = is_cliff.then(|| self.patch.relief(place));
            if !self.look.road
                && relief.is_some_and(|relief| relief.height < relief.softened)
                && dice.between(0.0, 1.0) < 0.55
            {
                let scale = dice.between(0.26, 0.54);
                put(self.stand(&self.look.rubble, &mut dice, place, scale, 0.4));
            }
        }
    }

    fn grove(&self, put: &mut dyn FnMut(Stand)) {
        let enclosure = self.enclosure();
        let wanted = (self.look.count as f32 * (0.55 + 0.45 * enclosure)).round().max(1.0);
        // From afar there are fewer, and larger to make up for it.
        let (kept, growth) = match self.patch.key.coarseness {
            ..=-3 => (wanted, 1.0),
            -2 => ((wanted * 0.6).max(1.0), 1.15),
            -1 => (0.7, 1.5),
            _ => (0.14 * enclosure * enclosure, 2.6 * self.patch.key.stride() as f32),
        };
        let turn = self.dice(0).between(0.0, TAU);
        for index in 0..kept.ceil() as u32 {
            let mut dice = self.dice(index + 1);
            if index as f32 + dice.between(0.0, 1.0) < kept {
                let ring = Vec2::from_angle(turn + TAU * index as f32 / self.look.count.max(1) as f32);
                let offset = ring * if self.look.count > 1 { 0.3 } else { 0.0 } + dice.offset(0.13);
                let place = self.centre + offset * self.patch.key.stride() as f32;
                let scale = growth * dice.between(0.76, 1.12) * if index == 0 { 1.1 } else { 1.0 };
                // The first always stands, or a cell that blocks the way might look empty.
                let place = if index == 0 && !self.is_clear(place) { self.centre } else { place };
                if index == 0 || self.is_clear(place) {
                    self.stand(&self.look.sprites, &mut dice, place, scale, 1.0)
                        .into_iter()
                        .for_each(|stand| put(Stand { index, ..stand }));
                }
            }
        }
    }

    fn peak(&self) -> Option<Stand> {
        let mut dice = self.dice(0);
        let enclosure = self.enclosure();
        let (kept, growth) = match self.patch.key.coarseness {
            ..=-2 => (1.0, 1.0),
            -1 => (0.8, 1.15),
            _ => (0.14, 2.2 * self.patch.key.stride() as f32),
        };
        // Within a range a few summits stand over lesser peaks, which reads better than a crowd of equals.
        let rank = |tile: Cell| noise::hash(tile.x, tile.y, self.patch.seed ^ 9);
        let is_summit = self.patch.grid.neighbours(self.tile).all(|next| rank(next) < rank(self.tile));
        let stature = if is_summit { 0.85 } else { dice.between(0.05, 0.4) };
        let scale = growth * (dice.between(0.62, 0.74) + enclosure * enclosure * stature);
        let stray = if self.look.indoors { 0.0 } else { 0.17 };
        let place = self.centre + (dice.offset(stray) + vec2(0.0, 0.1)) * self.patch.key.stride() as f32;
        let is_hidden = enclosure == 1.0 && !is_summit && dice.between(0.0, 1.0) < 0.35;
        if is_hidden || dice.between(0.0, 1.0) > kept {
            return None;
        }
        // A small sprite, such as a pillar, is not meant to shrink.
        let is_small = self.look.sprites.first()?[0].extent.z < 0.5;
        self.stand(&self.look.sprites, &mut dice, place, if is_small { growth } else { scale }, 0.7)
    }

    fn rows(&self, put: &mut dyn FnMut(Stand)) {
        if self.patch.key.coarseness > -2 {
            return;
        }
        let across = self.look.count.isqrt().max(1);
        let lines = self.look.count.div_ceil(across);
        for index in 0..self.look.count {
            let mut dice = self.dice(index);
            let part =
                (vec2((index % across) as f32, (index / across) as f32) + 0.5) / vec2(across as f32, lines as f32);
            let place = self.centre + (part - 0.5) * self.patch.grid.pitch() + dice.offset(0.025) + vec2(0.0, 0.06);
            // Wind and soil leave a crop taller and paler in drifts, and its rows show as stripes.
            let drift = noise::smooth(place * 0.8, self.patch.seed ^ 7).x;
            let stripe = if (self.tile.y * lines as i32 + (index / across) as i32) % 2 == 0 { 0.03 } else { -0.09 };
            let (scale, tint) =
                (dice.between(0.9, 1.08) + drift * 0.16, Vec3::ONE + vec3(0.8, 1.0, 1.0) * (stripe + drift * 0.1));
            if self.is_clear(place)
                && let Some(stand) = self.stand(&self.look.sprites, &mut dice, place, scale, 0.4)
            {
                put(Stand { index, billboard: stand.billboard.tinted(tint, 1.0), ..stand });
            }
        }
    }

    fn stand(&self, sprites: &[Variants], dice: &mut Dice, place: Vec2, scale: f32, shadow: f32) -> Option<Stand> {
        let sprite = dice.index(sprites.len());
        let variant = dice.index(sprites.get(sprite)?.len());
        let cutout = &sprites[sprite][variant];
        let drift = noise::smooth(place * 0.3, self.patch.seed ^ 6);
        let warmth = vec3(0.07, 0.02, -0.06) * (drift.x + dice.between(-0.5, 0.5));
        // Only what bends in the wind is alive, and varies much in colour.
        let variety = if cutout.sway > 0.0 { 1.0 } else { 0.35 };
        let tint = Vec3::ONE + (warmth + drift.y * 0.05 + dice.between(-0.08, 0.06)) * variety;
        let billboard = Billboard::new(cutout, place.extend(self.patch.relief(place).height), Vec2::splat(scale));
        Some(Stand { index: 0, sprite, variant, scale, billboard: billboard.tinted(tint, 1.0).shadowed(shadow) })
    }

    /// Whether a place is clear of roads, cliff faces, and water or void that is not the cell's own.
    fn is_clear(&self, place: Vec2) -> bool {
        let bent = self.patch.bent(place);
        let near = Near::new(self.patch.grid, bent);
        let relief = Relief::new(&near, |tile| self.patch.footing(tile));
        let [low, high] = self.patch.bounds;
        place.cmpgt(low + 0.1).all()
            && place.cmplt(high - 0.1).all()
            && (self.look.footing.water || relief.water < 0.28)
            && relief.void < 0.3
            && (relief.height - relief.softened).abs() < 0.22
            && self.roads.distance(self.patch, &near, bent) > ROAD_HALF_WIDTH + 0.06
    }

    /// The share of the neighbours that have a cover of the same shape.
    fn enclosure(&self) -> f32 {
        let (same, count) = self.patch.grid.steps(self.tile).fold((0.0, 0.0), |(same, count), next| {
            (same + f32::from(self.patch.look(self.looks, next).shape == self.look.shape), count + 1.0)
        });
        same / count
    }

    fn dice(&self, purpose: u32) -> Dice {
        Dice::new(self.tile, self.patch.seed, purpose)
    }
}
