//! Bakes a page of ground: a mesh, and sheets of colours and fields for the shader to sharpen.

mod mesh;
mod paint;
mod roads;

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

pub use mesh::{Mesh, Vertex};
pub use roads::{HALF_WIDTH as ROAD_HALF_WIDTH, Roads};

use super::palette::{Look, pack};
use super::patch::{Patch, SAMPLES};
use paint::{Painter, Sample};

/// Samples beyond each edge of a page, for slopes and filtering.
pub const BORDER: usize = 2;
/// The texels along a side of a sheet.
pub const SIDE: usize = SAMPLES + 1 + 2 * BORDER;
/// Ground colour and light; water or road colour and lava; the fields of water, road and rock, and the
/// finish (0 is a smooth floor, a quarter natural ground, and 1 paving); the shares of the patterns.
pub const SHEETS: usize = 4;

pub struct Ground {
    pub sheets: [Vec<[u8; 4]>; SHEETS],
    pub mesh: Mesh,
}

pub fn bake(patch: &Patch, looks: &[Look], roads: &Roads, slot: u32) -> Ground {
    let painter = Painter::new(patch, looks, roads);
    let (corner, spacing) = (patch.key.corner(), patch.key.spacing());
    let point = |index: usize| corner + (vec2((index % SIDE) as f32, (index / SIDE) as f32) - BORDER as f32) * spacing;
    let samples: Vec<Sample> = (0..SIDE * SIDE).map(|index| painter.sample(point(index))).collect();

    // Samples that lie far apart see a cliff as a gentler slope.
    let sheer = 1.25_f32.min(0.4 / spacing).max(0.45);
    let mut sheets = [(); SHEETS].map(|()| Vec::with_capacity(samples.len()));
    for (index, sample) in samples.iter().enumerate() {
        let (x, y) = (index % SIDE, index / SIDE);
        let (west, east) = (&samples[index - usize::from(x > 0)], &samples[index + usize::from(x + 1 < SIDE)]);
        let (north, south) = (&samples[y.saturating_sub(1) * SIDE + x], &samples[(y + 1).min(SIDE - 1) * SIDE + x]);
        let slope = vec2(east.height - west.height, south.height - north.height) / (2.0 * spacing);
        let swell = vec2(east.swell - west.swell, south.swell - north.swell) / (2.0 * spacing);
        let rock = (slope.length() / sheer * 0.5).min(1.0) * sample.craggy;
        sheets[0].push(pack(sample.colour, light(sample, slope, swell, rock) / 2.0));
        sheets[1].push(pack(sample.overlay, sample.molten));
        sheets[2].push(pack(
            vec3(sample.water, sample.road, rock),
            sample.paved + 0.25 * sample.frayed * (1.0 - sample.paved),
        ));
        sheets[3].push(pack(sample.patterns.truncate(), sample.patterns.w));
    }
    Ground { sheets, mesh: Mesh::new(patch.key, &samples, slot) }
}

/// One on level, open ground.
fn light(sample: &Sample, slope: Vec2, swell: Vec2, rock: f32) -> f32 {
    const SUN: Vec3 = vec3(-0.55, -0.46, 0.7);
    let facing = |slope: Vec2| (-slope).extend(1.0).normalize().dot(SUN) / SUN.z;
    // Prominence is the ambient occlusion: hollows and the feet of cliffs see less of the sky.
    let open = 0.38 + 0.62 * facing(swell.lerp(slope, 0.25)) + (sample.prominence * 0.9).clamp(-0.22, 0.2);
    // A steep bank is no darker than shade, and no slope glares.
    let most = if open < 1.0 { 0.36 } else { 0.2 };
    let open = 1.0 + ((open - 1.0) / most).tanh() * most;
    let face = 0.92 + slope.normalize_or_zero().x * 0.3 + (sample.prominence * 0.7).clamp(-0.25, 0.22);
    let land = open + (face - open) * rock.smoothstep(0.35, 0.65);
    land + (1.0 - land) * 0.6 * sample.water.smoothstep(0.45, 0.7)
}
