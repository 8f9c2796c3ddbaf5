//! The tiling texture of the grounds' patterns.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, vec2};
use image::RgbaImage;

use super::grain::{SIDE, tiling};
use crate::noise::{self, Dice};

/// Red is grass, green is ripples, blue is cracks and alpha is boards. A half changes nothing.
pub fn paint() -> RgbaImage {
    let mut image = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let point = vec2(x as f32, y as f32) / SIDE as f32;
        [0.5, ripples(point), cracks(point), boards(point)].map(|value| (value * 255.0) as u8).into()
    });
    (0..1500).for_each(|index| clump(&mut image, Dice::new(Default::default(), 11, index)));
    image
}

/// A few blades that fan upward, dark at the root and light at the tip.
fn clump(image: &mut RgbaImage, mut dice: Dice) {
    let root = dice.offset(SIDE as f32) + SIDE as f32 * 2.0;
    let lushness = (tiling((root / SIDE as f32).fract(), 8).x * 1.2 + 0.65).clamp(0.15, 1.0);
    let tone = dice.between(-0.25, 0.2);
    for blade in 0..4 {
        let (lean, length) = ((blade as f32 - 1.5) * 0.3 + dice.between(-0.1, 0.3), dice.between(7.0, 14.0));
        for step in 0..length as u32 {
            let along = step as f32 / length;
            let middle = root + vec2(blade as f32 * 2.0 + lean * along * length, -(step as f32));
            for x in [middle.x.floor() - 1.0, middle.x.floor(), middle.x.floor() + 1.0] {
                let cover = (1.7 - along * 0.9 - (x + 0.5 - middle.x).abs()).clamp(0.0, 1.0) * lushness;
                let red = &mut image.get_pixel_mut(x as u32 % SIDE, middle.y as u32 % SIDE)[0];
                *red = f32::from(*red).lerp((0.12 + along * 0.95 + tone) * 255.0, cover) as u8;
            }
        }
    }
}

fn ripples(point: Vec2) -> f32 {
    let (broad, fine) = (tiling(point, 4), tiling(point, 16));
    let phase = point.y * 26.0 + point.x * 6.0 + broad.x * 1.5 + fine.x * 0.35;
    let wave = (phase * TAU).sin() + (phase * 2.0 * TAU).sin() * 0.35;
    0.5 + wave * 0.17 * (0.55 + broad.y + fine.y * 0.4).clamp(0.0, 1.0)
}

fn cracks(point: Vec2) -> f32 {
    const ACROSS: i32 = 16;
    let bent = (point + tiling(point, 64).truncate().truncate() * 0.004) * ACROSS as f32;
    let mut seeds: [(f32, f32); 9] = std::array::from_fn(|index| {
        let (x, y) = (bent.x as i32 + index as i32 % 3 - 1, bent.y as i32 + index as i32 / 3 - 1);
        let lot = noise::lattice(x & (ACROSS - 1), y & (ACROSS - 1), 13);
        (bent.distance(vec2(x as f32 + 0.5 + lot.x * 0.42, y as f32 + 0.5 + lot.y * 0.42)), lot.z)
    });
    seeds.sort_by(|a, b| a.0.total_cmp(&b.0));
    let crack = 1.0 - (seeds[1].0 - seeds[0].0).smoothstep(0.01, 0.09);
    0.5 + (seeds[0].1 * 0.08 + 0.04 - crack * 0.45) * (0.45 + tiling(point, 8).z * 1.2).clamp(0.0, 1.0)
}

fn boards(point: Vec2) -> f32 {
    let row = point.y * 32.0;
    let along = point.x * 4.0 + noise::lattice(0, row as i32, 17).x + 1.0;
    let tone = noise::lattice(along as i32 & 3, row as i32, 19).x;
    let joint = (row.fract() < 0.12 || along.fract() < 0.014).then_some(0.02);
    joint.unwrap_or(0.55 + tone * 0.16 + tiling(vec2(point.x, (point.y * 16.0).fract()), 16).x * 0.09)
}
