//! Works out the colours and fields of the ground at one point.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::{Pattern, Shape};
use glam::{FloatExt, Vec2, Vec3, Vec4, vec3};

use super::roads::{HALF_WIDTH, Roads};
use crate::noise;
use crate::render::palette::{Look, Paint};
use crate::render::patch::Patch;
use crate::render::relief::{Near, Relief, STEP, WATERLINE};

/// A field is over a half inside its feature.
#[derive(Default)]
pub struct Sample {
    pub height: f32,
    /// The height as the light sees it: softened, and gently rolling.
    pub swell: f32,
    /// How far the point stands above its surroundings.
    pub prominence: f32,
    /// Whether steep ground is bare rock here, and not a bank.
    pub craggy: f32,
    /// How far down the slab's side it lies, from 0 to 1.
    pub fall: f32,
    pub colour: Vec3,
    /// The colour of the water or the road.
    pub overlay: Vec3,
    pub cliff: Vec3,
    pub water: f32,
    pub road: f32,
    pub paved: f32,
    /// Whether the borders of its colours are frayed, from 0 to 1.
    pub frayed: f32,
    pub molten: f32,
    /// The shares of grass, ripples, cracks and boards.
    pub patterns: Vec4,
    pub strata: f32,
}

pub struct Painter<'a> {
    patch: &'a Patch,
    looks: &'a [Look],
    roads: &'a Roads,
    /// How deep the water of each tile looks, from 0 to 1.
    depths: Vec<f32>,
}

impl<'a> Painter<'a> {
    pub fn new(patch: &'a Patch, looks: &'a [Look], roads: &'a Roads) -> Self {
        let own = |tile: Cell| match patch.look(looks, tile) {
            look if look.deep => 1.0,
            look if look.footing.water => 0.3,
            _ => -0.2,
        };
        let depth = |tile: Cell| {
            if !patch.footing(tile).water {
                return 0.0;
            }
            let (sum, count) =
                patch.grid.steps(tile).fold((0.0, 0.0), |(sum, count), next| (sum + own(next), count + 1.0));
            own(tile) * 0.35 + sum / count * 0.65
        };
        Self { patch, looks, roads, depths: patch.all().map(depth).collect() }
    }

    pub fn sample(&self, point: Vec2) -> Sample {
        let (patch, spacing) = (self.patch, self.patch.key.spacing());
        let [low, high] = patch.bounds;
        // The distance past the slab's rounded outline, which is negative inside it.
        let past = (point - low.midpoint(high)).abs() - (high - low) / 2.0 + 0.3;
        let beyond = past.max(Vec2::ZERO).length() + past.max_element().min(0.0) - 0.3;
        if beyond > 4.0 * spacing + 0.2 {
            return Sample { fall: 1.0, ..Sample::default() };
        }
        let bent = patch.bent(point);
        let near = Near::new(patch.grid, bent);
        let relief = Relief::new(&near, |tile| patch.footing(tile));
        let broad = noise::smooth(point * 0.23, patch.seed ^ 2);
        // Detail finer than the samples would only be speckle.
        let middling = noise::smooth(point * 0.9, patch.seed ^ 3) * (1.5 - spacing * 1.5).clamp(0.0, 1.0);
        let fine = noise::smooth(point * 3.6, patch.seed ^ 4) * (1.5 - spacing * 6.0).clamp(0.0, 1.0);

        let edge = (beyond / spacing.max(0.05) * 0.5 + 0.5).clamp(0.0, 1.0);
        let mut sample = Sample {
            height: relief.height,
            swell: relief.softened + (broad.w * 0.22 + middling.w * 0.045) * (1.0 - relief.water),
            prominence: relief.height - relief.softened,
            fall: edge.max(((relief.void - 0.4) * 4.0).clamp(0.0, 1.0)),
            water: relief.water + 0.5 - WATERLINE,
            ..Sample::default()
        };
        // In two steps, as a painter lays one wash over another.
        let wash = 0.5 + broad.x * 0.55 + middling.x * 0.4 + fine.x * 0.2;
        let drift = wash.smoothstep(0.1, 0.9) * 0.4 + (wash.smoothstep(0.32, 0.4) + wash.smoothstep(0.62, 0.7)) * 0.3;
        let under = patch.grid.cell_at(point / patch.key.stride() as f32);
        let own = patch.look(self.looks, under);
        let is_floor = own.indoors && !own.borrows_ground;
        let grounds = if is_floor { &[(under, 1.0)] } else { near.cells() };
        self.lay_grounds(&mut sample, grounds, point, drift, fine * 0.7 + middling * 0.3);
        sample.frayed = f32::from(!own.indoors);
        // Wind ripples lie in patches.
        sample.patterns.y *= (0.5 + broad.z * 1.3 + middling.z * 0.5).clamp(0.1, 0.9);
        sample.colour *= 1.0
            + vec3(0.07, 0.035, -0.03) * (broad.y + middling.y * 0.5)
            + vec3(0.12, 0.085, 0.08) * (relief.height.min(1.7) - STEP);
        let along = if own.indoors { point / patch.key.stride() as f32 } else { bent };
        self.lay_features(&mut sample, &near, along, middling + broad * 0.6);
        // A floor ends over water in a straight edge, as a deck or a quay does.
        if relief.water > 0.0
            && (is_floor
                || (own.footing.water
                    && near.cells().iter().any(|&(tile, _)| {
                        let look = patch.look(self.looks, tile);
                        look.indoors && !look.borrows_ground
                    })))
        {
            sample.water = if is_floor { 0.2 } else { 0.9 };
        }
        sample
    }

    /// The ground with most weight wins, and chance decides close contests, which dapples the borders.
    fn lay_grounds(&self, sample: &mut Sample, near: &[(Cell, f32)], point: Vec2, drift: f32, chance: Vec4) {
        let mut paints: [Option<(&Paint, f32)>; 9] = [None; 9];
        for &(tile, weight) in near {
            let look = self.patch.look(self.looks, tile);
            let weight = if look.borrows_ground { weight * 0.02 } else { weight };
            for slot in &mut paints {
                let (paint, total) = slot.get_or_insert((&look.paint, 0.0));
                if paint.key == look.paint.key {
                    *total += weight;
                    break;
                }
            }
        }
        let (mut total, mut share) = (f32::MIN_POSITIVE, f32::MIN_POSITIVE);
        for slot in &paints {
            let &Some((paint, weight)) = slot else { break };
            let luck = if paint.is_paved() { 0.0 } else { chance.dot(noise::lattice(0, 0, paint.key)) * 0.6 };
            let lot = weight * (1.0 + luck).max(0.2);
            let say = (lot * lot * lot).powi(3) + 1e-30;
            let mix = if paint.checked { (point * 2.0).floor().element_sum().rem_euclid(2.0) } else { drift };
            sample.colour += paint.colours[0].lerp(paint.colours[1], mix) * say;
            sample.paved += if paint.is_paved() { say } else { 0.0 };
            sample.patterns += say
                * match paint.pattern {
                    Pattern::Grass => Vec4::X,
                    Pattern::Ripples => Vec4::Y,
                    Pattern::Cracks => Vec4::Z,
                    Pattern::Boards => Vec4::W,
                    _ => Vec4::ZERO,
                };
            sample.molten += if paint.molten { weight } else { 0.0 };
            (total, share) = (total + say, share + weight);
        }
        sample.colour /= total;
        sample.paved /= total;
        sample.patterns /= total;
        sample.molten /= share;
    }

    fn lay_features(&self, sample: &mut Sample, near: &Near, bent: Vec2, chance: Vec4) {
        let [mut water, mut shore, mut road, mut canopy, mut crop] = [Vec3::ZERO; 5];
        let [mut wet, mut paths, mut wooded, mut sown, mut depth] = [0.0_f32; 5];
        let (mut lowest, mut highest, mut outcrop) = (u8::MAX, 0, false);
        for &(tile, weight) in near.cells() {
            depth += self.depths[self.patch.index(tile)] * weight;
            let footing = self.patch.footing(tile);
            (lowest, highest, outcrop) =
                (lowest.min(footing.level), highest.max(footing.level), outcrop || footing.outcrop);
        }
        sample.craggy = if outcrop || highest > lowest + 1 { 1.0 } else { 0.3 };
        let depth = (depth * (1.0 + chance.z * 0.18)).clamp(0.0, 1.0);
        for &(tile, weight) in near.cells() {
            let look = self.patch.look(self.looks, tile);
            shore += look.tones.shore * weight;
            sample.cliff += look.tones.cliff * weight;
            sample.strata += look.tones.strata * weight;
            if look.footing.water {
                water += look.tones.water.lerp(look.tones.deep_water, depth) * weight;
                wet += weight;
            } else if look.road {
                road += look.tones.road * weight;
                paths += weight;
            }
            if matches!(look.shape, Some(Shape::Grove | Shape::Range)) && !look.sprites.is_empty() {
                let bulk = weight * (look.sprites[0][0].extent.y * 1.3 - 0.25).clamp(0.0, 1.0);
                canopy += look.cover_colour * bulk;
                wooded += bulk;
            } else if look.shape == Some(Shape::Rows) && self.patch.key.coarseness > -2 {
                (crop, sown) = (look.cover_colour, sown + weight);
            }
        }

        if sown > 0.0 {
            // Too far off for its sprites, a field is stripes of their colour, within a hedge.
            let stripe = if bent.y.rem_euclid(2.0) < 1.0 { vec3(0.97, 1.04, 1.1) } else { vec3(0.8, 0.88, 0.9) };
            sample.colour = (sample.colour * (1.0 - 0.25 * sown.smoothstep(0.1, 0.3)))
                .lerp(crop * stripe, sown.smoothstep(0.45, 0.6));
        }
        if wooded > 0.0 {
            // From afar the ground stands in for the sprites that are left out.
            let far = (self.patch.key.spacing() * 1.2).min(0.75);
            sample.colour = (sample.colour * (1.0 - vec3(0.2, 0.15, 0.1) * wooded))
                .lerp(canopy / wooded * 0.85, wooded * (0.15 + far));
        }
        if paths > 0.0 {
            let ribbon = 0.5 + HALF_WIDTH - self.roads.distance(self.patch, near, bent);
            // Where roads lie side by side, the gaps between them fill in.
            sample.road = ribbon.max((paths - 0.3).min(0.62)) * (1.0 - wet.smoothstep(0.25, 0.5));
            sample.overlay = road / paths * (1.0 + chance.x * 0.04);
        }
        if wet > 0.0 {
            let beach = (wet + chance.y * 0.07).smoothstep(0.14, 0.3) * wet.smoothstep(0.0, 0.1);
            // A stream has a narrow bank, and open water a beach.
            let beach = beach
                * (0.5 + 0.42 * (depth * 9.0 + chance.w * 0.8).clamp(0.0, 1.0))
                * (1.0 - sample.paved)
                * sample.frayed;
            sample.colour = sample.colour.lerp(shore, beach);
            sample.patterns *= 1.0 - beach;
            let shallows = (water / wet).lerp(shore * vec3(0.75, 1.0, 1.1), 0.4 * (1.0 - wet.smoothstep(0.4, 0.95)));
            sample.overlay =
                if paths > 0.0 { sample.overlay.lerp(shallows, wet.smoothstep(0.3, 0.42)) } else { shallows };
        }
    }
}
