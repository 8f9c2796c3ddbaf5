//! Painting maps: the canvas with its marks and tools, and the palette.

mod canvas;
mod guides;
mod marks;
mod minimap;
mod options;
mod overlay;
mod palette;
mod plinth;
mod toolbars;
mod view;
mod world;

pub use canvas::Canvas;
pub use overlay::Overlay;
pub use palette::{Palette, biome_picture};
pub use plinth::Plinth;
pub use view::MapView;
pub use world::World;
