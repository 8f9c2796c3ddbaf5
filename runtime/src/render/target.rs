//! A picture that maps are drawn into, with everything that belongs to that one view.

use glam::UVec2;
use wgpu::{Device, TextureFormat, TextureUsages, TextureView};

use super::pages::Pages;
use super::pipelines::Globals;
use super::texture::{self, List};

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const MASK: TextureFormat = TextureFormat::R8Unorm;

/// It may be handed a different map, or a different renderer, at any time.
pub struct Target {
    pub(super) surfaces: Surfaces,
    pub(super) pages: Pages,
    pub(super) globals: wgpu::Buffer,
    pub(super) billboards: List,
    pub(super) casters: List,
    pub(super) ghosts: List,
}

pub(super) struct Surfaces {
    pub colour: TextureView,
    pub depth: TextureView,
    /// Smaller than the picture, which makes shadows both cheap and soft.
    pub shadows: TextureView,
}

impl Target {
    /// Each side is kept between 1 and the device's limit.
    pub fn new(device: &Device, size: UVec2) -> Self {
        let globals = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("map globals"),
            size: size_of::<Globals>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let [billboards, casters, ghosts] = [(); 3].map(|()| List::new(device));
        Self {
            surfaces: Surfaces::new(device, allowed(device, size)),
            pages: Pages::new(device),
            globals,
            billboards,
            casters,
            ghosts,
        }
    }

    /// If the size changes, so does [`Self::view`].
    pub fn resize(&mut self, device: &Device, size: UVec2) {
        if allowed(device, size) != self.size() {
            self.surfaces = Surfaces::new(device, allowed(device, size));
        }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.view().texture().width(), self.view().texture().height())
    }

    /// `Rgba8Unorm` that holds sRGB-encoded values, and can be sampled.
    pub fn view(&self) -> &TextureView {
        &self.surfaces.colour
    }
}

impl Surfaces {
    fn new(device: &Device, size: UVec2) -> Self {
        let surface = |label, size: UVec2, format, usage| {
            let usage = TextureUsages::RENDER_ATTACHMENT | usage;
            texture::create(device, label, size.extend(1), 1, format, usage).create_view(&Default::default())
        };
        Self {
            colour: surface("map", size, texture::COLOUR, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            depth: surface("map depth", size, DEPTH, TextureUsages::empty()),
            shadows: surface("map shadows", (size + 2) / 3, MASK, TextureUsages::TEXTURE_BINDING),
        }
    }
}

fn allowed(device: &Device, size: UVec2) -> UVec2 {
    size.clamp(UVec2::ONE, UVec2::splat(device.limits().max_texture_dimension_2d))
}
