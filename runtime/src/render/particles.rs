//! Particles, each worked out from the time alone: any moment can be drawn, and an edit shows at once.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::Emitter;
use glam::{FloatExt, Vec2, Vec3, vec2};

use super::atlas::Variants;
use super::billboard::Billboard;
use super::camera::Lens;
use super::palette::rgb;
use crate::noise::Dice;

const MOST: u32 = 4000;

pub struct Spray<'a> {
    pub emitter: &'a Emitter,
    pub sprites: Variants,
    pub time: f32,
    /// The share of its particles that is drawn.
    pub share: f32,
    pub seed: u32,
}

impl Spray<'_> {
    /// The particles that rise from a point `shift` cells from a foot, oldest first.
    pub fn at(&self, foot: Vec3, shift: Vec2, size: f32, billboards: &mut Vec<Billboard>) {
        let count = (self.emitter.count.min(MOST) as f32 * self.share).ceil() as u32;
        let mut lives: Vec<(f32, Dice)> =
            (0..count).map(|index| self.life(index, index as f32 / count as f32)).collect();
        lives.sort_by(|a, b| b.0.total_cmp(&a.0));
        billboards.extend(lives.into_iter().map(|(age, mut dice)| {
            let start = dice.offset(self.emitter.radius) * vec2(1.0, 0.4);
            self.particle(foot, shift + start * size, size, age, dice)
        }));
    }

    /// Weather. It lies in a square that repeats, so that it stays put as the view moves.
    pub fn everywhere(&self, lens: &Lens, [low, high]: [Vec2; 2], height: f32, billboards: &mut Vec<Billboard>) {
        let seen = lens.viewport / lens.cell_size * vec2(1.2, 1.3 / lens.sin);
        let size = (seen.y / 22.0).max(1.0);
        let span = (seen.max_element() + self.emitter.rise.abs() * size).log2().ceil().exp2();
        let count = self.emitter.count.min(MOST) as f32 * self.share * (span * span / seen.element_product()).min(16.0);
        billboards.extend((0..count as u32).filter_map(|index| {
            let (age, mut dice) = self.life(index, index as f32 * 0.618_034);
            let place = (dice.offset(span / 2.0) - lens.focus).rem_euclid(Vec2::splat(span));
            let place = (place + span / 2.0).rem_euclid(Vec2::splat(span)) - span / 2.0 + lens.focus;
            (place == place.clamp(low, high)).then(|| self.particle(place.extend(height), Vec2::ZERO, size, age, dice))
        }));
    }

    /// How far through its life a particle is, and the throws of that life.
    fn life(&self, index: u32, phase: f32) -> (f32, Dice) {
        let lives = self.time / self.emitter.seconds.max(0.02) + phase;
        (lives.rem_euclid(1.0), Dice::new(Cell::new(index as i32, lives.floor() as i32), self.seed, 0))
    }

    fn particle(&self, foot: Vec3, start: Vec2, size: f32, age: f32, mut dice: Dice) -> Billboard {
        let Emitter { rise, drift, wander, sizes, colours, opacity, glows, .. } = *self.emitter;
        let cutout = &self.sprites[dice.index(self.sprites.len())];
        let stray =
            (dice.between(-1.0, 1.0) * age + (age * 5.0 + dice.between(0.0, 6.3)).sin() * 0.5 * age.sqrt()) * wander;
        let path = match rise < 0.0 {
            true => vec2(drift * (age - 1.0), -rise * (1.0 - age)),
            false => vec2(drift * age * age.sqrt(), rise * age * dice.between(0.8, 1.15)),
        };
        let scale = sizes[0].lerp(sizes[1], age) * dice.between(0.8, 1.2) * size;
        let fade = age.smoothstep(0.0, 0.1) * (1.0 - age.smoothstep(if rise < 0.0 { 0.9 } else { 0.45 }, 1.0));
        // What falls leans along its way.
        let turn = if rise < 0.0 { (drift / rise).atan() } else { dice.between(-0.3, 0.3) };
        let billboard = Billboard::new(cutout, foot, Vec2::splat(scale))
            .posed(start + (path + Vec2::X * stray) * size, turn)
            .tinted(rgb(colours[0]).lerp(rgb(colours[1]), age), opacity * fade);
        if glows { billboard.shining(0.2) } else { billboard }
    }
}
