//! A sprite that faces the camera, as the GPU takes it.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles, vec2};

use super::atlas::Cutout;
use super::camera::Lens;
use super::palette::pack;

/// A shadow at least this strong is also cast by the sun. A fainter one is only a patch underfoot.
const CASTING: u8 = 115;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Billboard {
    pub foot: Vec3,
    /// As in [`Cutout`].
    extent: [f32; 4],
    uv: [u16; 4],
    /// Half the colour that it is multiplied by, and its opacity.
    tint: [u8; 4],
    /// Sway, shadow, whether it ignores the light, and how much it adds to what is behind it.
    manner: [u8; 4],
    /// Cells right and up from the foot to its anchor, and radians clockwise about that.
    pose: Vec3,
}

impl Billboard {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x4, 2 => Uint16x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Float32x3
    ];

    /// A negative scale flips it.
    pub fn new(cutout: &Cutout, foot: Vec3, scale: Vec2) -> Self {
        let (extent, manner) = ((cutout.extent * scale.xyxy()).into(), pack(Vec3::X * cutout.sway, 0.0));
        Self { foot, extent, uv: cutout.uv, tint: pack(Vec3::splat(0.5), 1.0), manner, pose: Vec3::ZERO }
    }

    /// A pool of light on the ground.
    pub fn lamp(foot: Vec3, radius: f32, colour: Vec3) -> Self {
        Self { foot, extent: [-radius, radius, radius, -radius], ..Self::zeroed() }.tinted(colour, 1.0)
    }

    pub fn tinted(self, colour: Vec3, opacity: f32) -> Self {
        Self { tint: pack(colour / 2.0, opacity), ..self }
    }

    pub fn shadowed(mut self, strength: f32) -> Self {
        self.manner[1] = (strength * 255.0) as u8;
        self
    }

    /// It gives its own light, and adds that much of itself to what is behind it.
    pub fn shining(mut self, addition: f32) -> Self {
        self.manner[2..].copy_from_slice(&[255, (addition * 255.0) as u8]);
        self
    }

    pub fn posed(self, shift: Vec2, turn: f32) -> Self {
        Self { pose: shift.extend(turn), ..self }
    }

    pub fn has_shadow(&self) -> bool {
        self.manner[1] > 0
    }

    pub fn casts_shadow(&self) -> bool {
        self.manner[1] >= CASTING
    }

    /// No part of it is farther from its foot, in cells, along either axis.
    pub fn reach(&self) -> f32 {
        Vec4::from(self.extent).abs().max_element() + self.pose.truncate().abs().max_element()
    }

    /// The corners of the box around it in the viewport.
    pub fn bounds(&self, lens: &Lens) -> [Vec2; 2] {
        let [left, top, right, bottom] = self.extent;
        let corners = [vec2(left, top), vec2(right, top), vec2(left, bottom), vec2(right, bottom)].map(|corner| {
            let offset = Vec2::from_angle(-self.pose.z).rotate(corner) + self.pose.truncate();
            lens.project(self.foot) + offset * vec2(1.0, -1.0) * lens.scale_at(self.foot)
        });
        [corners.into_iter().fold(Vec2::MAX, Vec2::min), corners.into_iter().fold(Vec2::MIN, Vec2::max)]
    }

    /// Whether it has paint at a point of the viewport, given its cutout's coverage.
    pub fn covers(&self, coverage: &[u16; 16], lens: &Lens, point: Vec2) -> bool {
        let offset = (point - lens.project(self.foot)) * vec2(1.0, -1.0) / lens.scale_at(self.foot);
        let (own, extent) =
            (Vec2::from_angle(self.pose.z).rotate(offset - self.pose.truncate()), Vec4::from(self.extent));
        let part = (own - extent.xy()) / (extent.zw() - extent.xy()) * 16.0;
        part.cmpge(Vec2::ZERO).all()
            && part.cmplt(Vec2::splat(16.0)).all()
            && coverage[part.y as usize] >> part.x as u32 & 1 == 1
    }
}
