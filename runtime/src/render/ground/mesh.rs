//! Turns a page's heights into right triangles: large on even ground, small at cliffs.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec2, Vec3, ivec2};

use super::paint::Sample;
use super::{BORDER, SIDE};
use crate::render::palette::pack;
use crate::render::patch::{PageKey, SAMPLES};
use crate::render::relief::FLOOR;

const LAST: i32 = SAMPLES as i32;
/// How far the mesh may stray from the heights, in samples.
const TOLERANCE: f32 = 0.3;
/// Pages overlap by this part of a sample, which hides the cracks between their meshes.
const OVERLAP: f32 = 0.15;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    /// The place on the page's sheets, and their layer, whose fraction is how bedded its cliffs are.
    texel: Vec3,
    /// The colour of cliffs, and how far down the slab's side it lies.
    cliff: [u8; 4],
}

impl Vertex {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4];
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub(super) fn new(key: PageKey, samples: &[Sample], slot: u32) -> Self {
        let heights: Vec<f32> =
            samples.iter().map(|sample| sample.height + (FLOOR - sample.height) * sample.fall).collect();
        // The slab's foot must be sharp, or its colour smears over the floor beyond.
        let errors = errors(
            &heights.iter().zip(samples).map(|(height, sample)| height - sample.fall * 8.0).collect::<Vec<f32>>(),
        );
        let tolerance = (TOLERANCE * key.spacing()).min(0.4);
        let mut mesh = Self::default();
        let mut numbers = vec![None; samples.len()];
        let (first, last) = (IVec2::ZERO, IVec2::splat(LAST));
        let mut triangles = vec![[first, last, ivec2(LAST, 0)], [last, first, ivec2(0, LAST)]];
        while let Some(corners @ [from, to, apex]) = triangles.pop() {
            let middle = (from + to) / 2;
            if (from - apex).abs().element_sum() > 1 && errors[index(middle)] > tolerance {
                triangles.extend([[apex, from, middle], [to, apex, middle]]);
            } else if corners.iter().any(|&corner| samples[index(corner)].fall < 1.0) {
                for corner in corners {
                    let at = index(corner);
                    mesh.indices.push(*numbers[at].get_or_insert_with(|| {
                        let outward = Vec2::from(corner.cmpeq(last)) - Vec2::from(corner.cmpeq(first));
                        let place = corner.as_vec2() + outward * OVERLAP;
                        mesh.vertices.push(Vertex {
                            position: (key.corner() + place * key.spacing()).extend(heights[at]),
                            texel: ((place + BORDER as f32 + 0.5) / SIDE as f32)
                                .extend(slot as f32 + samples[at].strata.clamp(0.0, 1.0) * 0.9),
                            cliff: pack(samples[at].cliff, samples[at].fall),
                        });
                        mesh.vertices.len() as u32 - 1
                    }));
                }
            }
        }
        mesh
    }
}

/// For each point, how wrong the surface is without it and the finer points that need it.
fn errors(heights: &[f32]) -> Vec<f32> {
    let mut errors = vec![0.0_f32; heights.len()];
    let mut measure = |point: IVec2, half_edge: IVec2, child: IVec2| {
        let own = (heights[index(point)]
            - heights[index(point - half_edge)].midpoint(heights[index(point + half_edge)]))
        .abs();
        // The next page must come to nearly the same line along the shared edge.
        let mut error = if point.min_element() == 0 || point.max_element() == LAST { own * 6.0 } else { own };
        for child in [point + child, point - child, point + child.perp(), point - child.perp()] {
            if child.min_element() >= 0 && child.max_element() <= LAST {
                error = error.max(errors[index(child)]);
            }
        }
        errors[index(point)] = error;
    };
    for half in (0..LAST.ilog2()).map(|power| 1 << power) {
        let squares = LAST / (2 * half);
        for line in 0..=squares {
            for along in 0..squares {
                let (even, odd) = (2 * line * half, (2 * along + 1) * half);
                measure(ivec2(odd, even), ivec2(half, 0), IVec2::splat(half / 2));
                measure(ivec2(even, odd), ivec2(0, half), IVec2::splat(half / 2));
            }
        }
        for y in 0..squares {
            for x in 0..squares {
                let diagonal = ivec2(half, if (x + y) % 2 == 0 { half } else { -half });
                measure((ivec2(x, y) * 2 + 1) * half, diagonal, ivec2(half, 0));
            }
        }
    }
    errors
}

#[inline]
fn index(point: IVec2) -> usize {
    (point.y as usize + BORDER) * SIDE + point.x as usize + BORDER
}
