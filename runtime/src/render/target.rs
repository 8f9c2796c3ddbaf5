//! A picture that maps are drawn into, with everything that belongs to that one view.

use cartouche_formats::look::{Look, Quality};
use glam::UVec2;
use wgpu::{Device, Queue, TextureFormat, TextureUsages, TextureView};

use super::Wash;
use super::pages::Pages;
use super::pipelines::Globals;
use super::shadows::Cascades;
use super::texture::{self, COLOUR, List};

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// It may be handed a different map, or a different renderer, at any time.
pub struct Target {
    colour: TextureView,
    pub(super) surfaces: Surfaces,
    pub(super) pages: Pages,
    pub(super) globals: wgpu::Buffer,
    pub(super) wash: TextureView,
    pub(super) lists: Lists,
}

pub(super) struct Lists {
    pub standing: List,
    pub contacts: List,
    pub casters: List,
    pub lamps: List,
    pub over: List,
    pub outlines: List,
}

/// What is drawn on the way to the finished picture.
pub(super) struct Surfaces {
    /// Of the scene, which supersampling makes larger than the picture, and pixel art smaller.
    pub size: UVec2,
    quality: Quality,
    pub depth: TextureView,
    /// Lamplight and, in alpha, contact shadows. It is small, which makes them both cheap and soft.
    pub mask: TextureView,
    pub cascades: Cascades,
    /// The scene before its effects, and two small surfaces for the bloom. They are made when first needed.
    unfinished: Option<[TextureView; 3]>,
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
        let [standing, contacts, casters, lamps, over, outlines] = [(); 6].map(|()| List::new(device));
        Self {
            colour: surface(device, allowed(device, size), COLOUR),
            surfaces: Surfaces::new(device, UVec2::ONE, Quality::Low),
            pages: Pages::new(device),
            globals,
            wash: surface(device, UVec2::ONE, COLOUR),
            lists: Lists { standing, contacts, casters, lamps, over, outlines },
        }
    }

    /// If the size changes, so does [`Self::view`].
    pub fn resize(&mut self, device: &Device, size: UVec2) {
        if allowed(device, size) != self.size() {
            self.colour = surface(device, allowed(device, size), COLOUR);
        }
    }

    pub fn size(&self) -> UVec2 {
        size_of_view(&self.colour)
    }

    /// `Rgba8Unorm` that holds sRGB-encoded values, and can be sampled.
    pub fn view(&self) -> &TextureView {
        &self.colour
    }

    pub(super) fn prepare(&mut self, device: &Device, look: &Look) {
        let size = match u32::from(look.pixel_size) {
            pixel @ 2.. => (self.size() + pixel - 1) / pixel,
            _ if look.supersample => allowed(device, self.size() * 3 / 2),
            _ => self.size(),
        };
        if (size, look.quality) != (self.surfaces.size, self.surfaces.quality) {
            self.surfaces = Surfaces::new(device, size, look.quality);
        }
    }

    pub(super) fn upload_wash(&mut self, device: &Device, queue: &Queue, wash: &Wash) {
        let size = allowed(device, wash.colours.dimensions().into());
        if size != size_of_view(&self.wash) {
            self.wash = surface(device, size, COLOUR);
        }
        if size == wash.colours.dimensions().into() {
            texture::write(queue, self.wash.texture(), 0, glam::UVec3::ZERO, size, &wash.colours);
        }
    }
}

impl Surfaces {
    fn new(device: &Device, size: UVec2, quality: Quality) -> Self {
        let (count, fineness) = match quality {
            Quality::Low => (0, 0.0),
            Quality::Medium => (2, 0.5),
            _ => (3, 1.0),
        };
        Self {
            size,
            quality,
            depth: surface(device, size, DEPTH),
            mask: surface(device, (size + 2) / 3, COLOUR),
            cascades: Cascades::new(device, size, count, fineness),
            unfinished: None,
        }
    }

    pub fn unfinished(&mut self, device: &Device) -> [TextureView; 3] {
        let sizes = [self.size, (self.size + 3) / 4, (self.size + 3) / 4];
        self.unfinished.get_or_insert_with(|| sizes.map(|size| surface(device, size, COLOUR))).clone()
    }
}

fn surface(device: &Device, size: UVec2, format: TextureFormat) -> TextureView {
    let read = if format == DEPTH { TextureUsages::empty() } else { texture::FILLED | TextureUsages::COPY_SRC };
    texture::create(device, "map", size.extend(1), 1, format, TextureUsages::RENDER_ATTACHMENT | read)
        .create_view(&Default::default())
}

fn size_of_view(view: &TextureView) -> UVec2 {
    UVec2::new(view.texture().width(), view.texture().height())
}

fn allowed(device: &Device, size: UVec2) -> UVec2 {
    size.clamp(UVec2::ONE, UVec2::splat(device.limits().max_texture_dimension_2d))
}
