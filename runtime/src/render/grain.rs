//! The small tiling texture that gives every surface its painted detail.

use std::sync::LazyLock;

use glam::{FloatExt, UVec2, Vec2, Vec4, uvec3, vec2};
use image::RgbaImage;
use wgpu::{Device, Queue};

use super::texture;
use crate::noise::{self, Dice};

pub const SIDE: u32 = 512;

/// The grain, and the grounds' patterns.
pub fn create(device: &Device, queue: &Queue) -> [wgpu::TextureView; 2] {
    static PIXELS: LazyLock<[RgbaImage; 2]> = LazyLock::new(|| [paint(), super::patterns::paint()]);
    PIXELS.clone().map(|pixels| {
        let grain = texture::create(device, "grain", uvec3(SIDE, SIDE, 1), 8, texture::COLOUR, texture::FILLED);
        texture::write_with_mips(queue, &grain, UVec2::ZERO, pixels);
        grain.create_view(&Default::default())
    })
}

/// Red frays edges, green is brush strokes, blue is stones and alpha is swell.
fn paint() -> RgbaImage {
    let mut image = RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let point = vec2(x as f32, y as f32) / SIDE as f32;
        let (broad, fine) = (tiling(point, 16), tiling(point, 64));
        let fray = 0.5 + broad.x * 0.22 + fine.x * 0.26;
        let swell = 0.5 + broad.y * 0.42 + fine.y * 0.08;
        let stone = stones(point + vec2(fine.z, fine.w) * 0.0015) + fine.y * 0.03;
        [fray, 0.5, stone, swell].map(|value| (value * 255.0) as u8).into()
    });
    for (count, length, strength) in [(900, 22.0, 0.6), (2600, 10.0, 0.8), (2200, 4.5, 1.0)] {
        for index in 0..count {
            dab(&mut image, Dice::new(Default::default(), count, index), length, strength);
        }
    }
    image
}

pub fn tiling(point: Vec2, period: i32) -> Vec4 {
    noise::between(point * period as f32, |x, y| noise::lattice(x & (period - 1), y & (period - 1), period as u32))
}

/// Flagstones, each of its own tone, with a lit edge and dark joints.
fn stones(point: Vec2) -> f32 {
    const ACROSS: i32 = 16;
    let point = point * ACROSS as f32;
    let (mut nearest, mut second, mut tone, mut lit) = (9.0, 9.0, 0.0, 0.0);
    for index in 0..9 {
        let (x, y) = (point.x as i32 + index % 3 - 1, point.y as i32 + index / 3 - 1);
        let lot = noise::lattice(x & (ACROSS - 1), y & (ACROSS - 1), 7);
        let from = point - vec2(x as f32 + 0.5 + lot.x * 0.36, y as f32 + 0.5 + lot.y * 0.36);
        let distance = from.length();
        if distance < nearest {
            (second, nearest, tone, lit) = (nearest, distance, lot.z, -(from.x + from.y));
        } else if distance < second {
            second = distance;
        }
    }
    let inside = second - nearest;
    let face = 0.58 + tone * 0.17 + lit * 0.28 * (1.0 - inside.smoothstep(0.12, 0.3));
    0.08 + (face - 0.08) * inside.smoothstep(0.0, 0.11)
}

fn dab(image: &mut RgbaImage, mut dice: Dice, length: f32, strength: f32) {
    let middle = dice.offset(SIDE as f32).as_ivec2();
    let turn = Vec2::from_angle(dice.between(-0.15, 0.55));
    let radii = vec2(length, length * 0.55) * dice.between(0.6, 1.0);
    let tone = 127.5 + dice.between(-127.0, 127.0) * strength;
    let reach = length as i32;
    for y in -reach..=reach {
        for x in -reach..=reach {
            let inside = 1.0 - (turn.rotate(vec2(x as f32, y as f32)) / radii).length_squared();
            if inside > 0.0 {
                let green = &mut image.get_pixel_mut((middle.x + x) as u32 % SIDE, (middle.y + y) as u32 % SIDE)[1];
                *green = (f32::from(*green) + (tone - f32::from(*green)) * (inside * 3.0).min(0.75)).round() as u8;
            }
        }
    }
}
