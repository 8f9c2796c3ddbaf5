//! Draws maps with wgpu, as painted dioramas. It knows nothing of any UI toolkit.
//!
//! World space has x to the east and y to the south, in the units of `Grid::centre`, and z up.
//! The world is cut into pages, baked on the CPU at one level of detail for the whole view and
//! kept until their cells change. A frame is the same few calls whatever the map holds: shadows,
//! then ground, blocks, tiles and billboards, then the effects. Colours stay sRGB-encoded throughout.

mod atlas;
mod billboard;
mod camera;
mod clips;
mod daylight;
mod figures;
mod gpu;
mod grain;
mod ground;
mod pages;
mod palette;
mod particles;
mod passes;
mod patch;
mod patterns;
mod picking;
mod picture;
mod pipelines;
mod relief;
mod renderer;
mod scenery;
mod shadows;
mod target;
mod texture;

use cartouche_formats::Colour;
use cartouche_formats::look::Look;
use cartouche_formats::map::{Cell, Facing, Map, Tile};
use glam::Vec2;

pub use camera::Camera;
pub use gpu::{Gpu, RenderError};
pub use picking::Outline;
pub use picture::{PictureError, natural_size, rasterise, rasterise_svg};
pub use relief::ground_height;
pub use renderer::Renderer;
pub use target::Target;

/// Everything that one frame shows.
/// Fields may be added, so fill in the rest with `..Scene::new(…)`.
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
    /// Its projection is not used: the camera has its own.
    pub look: Look,
    pub wash: Option<&'a Wash>,
    #[doc(hidden)]
    pub more: (),
}

impl<'a> Scene<'a> {
    /// The bare land, in the usual look.
    pub fn new(map: &'a Map, camera: Camera) -> Self {
        Self {
            map,
            camera,
            figures: &[],
            time: 0.0,
            grid: false,
            background: [16, 19, 26],
            look: Look::default(),
            wash: None,
            more: (),
        }
    }
}

/// A person, building or marker that stands on the map.
/// Fields may be added, so fill in the rest with `..Figure::new(…)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub sprite: String,
    /// Any number: it is taken modulo the sprite's count of variants.
    pub variant: u32,
    pub position: Vec2,
    /// West is east flipped.
    pub facing: Facing,
    pub size: f32,
    /// Degrees, clockwise.
    pub rotation: f32,
    pub opacity: f32,
    pub team: Option<Colour>,
    pub outline: Option<Colour>,
    /// Whether it can be made out behind trees and hills.
    pub shows_through: bool,
    /// Empty for `idle`.
    pub clip: String,
    /// How long the clip has played. Without it, the clip repeats by the scene's time.
    pub clip_seconds: Option<f32>,
    /// Points, each with the sprite to hold there in place of the usual one.
    pub holds: Vec<(String, String)>,
    /// What rises from its foot.
    pub emitter: Option<String>,
    pub flat: Option<Flat>,
    #[doc(hidden)]
    pub more: (),
}

/// A tile that lies on the ground in place of a figure's sprite, with the figure at its middle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flat {
    pub tile: Tile,
    /// In cells: its width and depth, and how far its layer moves it.
    pub size: Vec2,
    pub shift: Vec2,
    /// Its layer, and its place in that.
    pub depth: (u32, i64),
    pub tint: [f32; 4],
}

impl Figure {
    pub fn new(sprite: &str, position: Vec2) -> Self {
        Self {
            sprite: sprite.into(),
            variant: 0,
            position,
            facing: Facing::East,
            size: 1.0,
            rotation: 0.0,
            opacity: 1.0,
            team: None,
            outline: None,
            shows_through: false,
            clip: String::new(),
            clip_seconds: None,
            holds: Vec::new(),
            emitter: None,
            flat: None,
            more: (),
        }
    }
}

/// Colours laid over cells, and over what stands on them.
#[derive(Clone, Debug, PartialEq)]
pub struct Wash {
    /// The cell of the first pixel.
    pub first: Cell,
    /// The cells that a pixel spans, each way.
    pub stride: u32,
    /// Not premultiplied.
    pub colours: image::RgbaImage,
    /// It lies on the ground alone, with a line round each cell that has any.
    pub is_board: bool,
    /// Its colours blend from cell to cell, as fog does.
    pub is_soft: bool,
}

impl Wash {
    /// A board over a map's field. `colour` gives each cell's, with its opacity; at 0 the cell is left bare.
    pub fn board(map: &Map, colour: impl Fn(Cell) -> [u8; 4]) -> Self {
        let [first, last] = map.field();
        // With a clear rim, since the cells beyond a wash take the colour of its edge.
        let first = Cell::new(first.x - 1, first.y - 1);
        let colours =
            image::RgbaImage::from_fn((last.x - first.x + 2) as u32, (last.y - first.y + 2) as u32, |x, y| {
                let cell = Cell::new(first.x + x as i32, first.y + y as i32);
                if map.is_in_field(cell) { colour(cell) } else { [0; 4] }.into()
            });
        Self { first, stride: 1, colours, is_board: true, is_soft: false }
    }
}

/// One sprite of a cell's cover.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Plant {
    pub cell: Cell,
    /// Its bit in the map's `felled` layer.
    pub index: u32,
    pub sprite: String,
    pub variant: u32,
    pub position: Vec2,
    pub size: f32,
    /// Whether nothing else stands in its cell.
    pub is_last: bool,
}

/// What a frame asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    pub draw_calls: u32,
    pub billboards: u32,
}
