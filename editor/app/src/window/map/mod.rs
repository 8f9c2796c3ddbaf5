//! Painting maps: the canvas with its marks and tools, and the palette.

mod canvas;
mod marks;
mod palette;
mod toolbars;

pub use canvas::Canvas;
pub use palette::Palette;
