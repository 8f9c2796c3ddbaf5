//! Draws maps with wgpu, as painted dioramas. It knows nothing of any UI toolkit.
//!
//! World space has x to the east and y to the south, in the units of `Grid::centre`, and z up.
//! The world is cut into pages, baked on the CPU at one level of detail for the whole view and
//! kept until their cells change. A frame is the same few calls whatever the map holds: shadows
//! into a mask, then ground, blocks and billboards. Colours stay sRGB-encoded throughout.

mod atlas;
mod camera;
mod gpu;
mod grain;
mod ground;
mod noise;
mod pages;
mod palette;
mod patch;
mod picture;
mod pipelines;
mod relief;
mod renderer;
mod scenery;
mod target;
mod texture;

use cartouche_formats::map::Map;
use glam::Vec2;

pub use camera::Camera;
pub use gpu::{Gpu, RenderError};
pub use picture::{PictureError, natural_size, rasterise, rasterise_svg};
pub use relief::ground_height;
pub use renderer::Renderer;
pub use target::Target;

/// Everything that one frame shows.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    /// Its entities are not drawn: they arrive as `figures`.
    pub map: &'a Map,
    pub camera: Camera,
    pub figures: &'a [Figure],
    /// Seconds, for wind and water.
    pub time: f32,
    pub grid: bool,
    pub background: [u8; 3],
}

/// A person, building or marker that stands on the map.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub sprite: String,
    /// Any number: it is taken modulo the sprite's count of variants.
    pub variant: u32,
    pub position: Vec2,
    /// Cells above the ground.
    pub lift: f32,
    pub flipped: bool,
    pub opacity: f32,
    /// Brightens it, from 0 to 1.
    pub highlight: f32,
}

/// What a frame asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    pub draw_calls: u32,
    pub billboards: u32,
}
