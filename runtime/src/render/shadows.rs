//! Cascaded shadow maps.
//!
//! A map is laid out on the plane of height zero, where the shadow of each point would land, and holds the height of
//! the highest thing that the sun meets on its way there. Level ground therefore never shadows itself. Each cascade
//! covers one band of the view, from the far one at the top to the near one at the bottom, with as many texels.

use glam::{UVec2, Vec2, Vec4, vec2};
use wgpu::{Device, TextureUsages, TextureView};

use super::camera::Lens;
use super::target::DEPTH;
use super::texture;

pub const MOST_CASCADES: usize = 3;

pub struct Cascades {
    pub whole: TextureView,
    pub layers: Vec<TextureView>,
}

impl Cascades {
    /// `fineness` is the texels for each pixel of the view, each way.
    pub fn new(device: &Device, view: UVec2, count: u32, fineness: f32) -> Self {
        let size = view.as_vec2() * fineness * vec2(1.2, 1.8 / count.max(1) as f32);
        let size = size.as_uvec2().clamp(UVec2::ONE, UVec2::splat(device.limits().max_texture_dimension_2d.min(4096)));
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        // OpenGL takes a texture of one layer for no array.
        let texture = texture::create(device, "cascades", size.extend(count.max(2)), 1, DEPTH, usage);
        let layer = |base_array_layer: u32| {
            let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
            texture.create_view(&wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer,
                array_layer_count,
                ..Default::default()
            })
        };
        Self { whole: texture.create_view(&Default::default()), layers: (0..count).map(layer).collect() }
    }

    /// For each cascade, its corner on the plane and one over its size.
    pub fn fit(&self, lens: &Lens, fall: Vec2, heights: [f32; 2]) -> [Vec4; MOST_CASCADES] {
        let texels = UVec2::new(self.whole.texture().width(), self.whole.texture().height()).as_vec2();
        std::array::from_fn(|band| {
            let rows = [band, band + 1].map(|edge| lens.viewport.y * edge as f32 / self.layers.len().max(1) as f32);
            let corners = rows.into_iter().flat_map(|y| [vec2(0.0, y), vec2(lens.viewport.x, y)]);
            let landings = corners.flat_map(|corner| heights.map(|z| lens.unproject(corner, z) + fall * z));
            let (low, high) = landings.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
            // Sizes go in steps and corners by whole texels, so that edges do not crawl as the view moves.
            let size = (((high - low + 1.0).log2() * 8.0).ceil() / 8.0).exp2();
            let texel = size / texels;
            Vec4::from((((low - 0.4) / texel).floor() * texel, size.recip()))
        })
    }
}
