//! Painting maps: the canvas with its marks and tools, and the palette.

mod canvas;
mod guides;
mod levels;
mod living;
mod marks;
mod minimap;
mod options;
mod overlay;
mod palette;
mod plinth;
pub mod tactics;
mod toolbars;
mod view;
pub mod world;

pub use canvas::Canvas;
pub use guides::tag;
pub use levels::Levels;
pub use living::connector_colour;
pub use minimap::Chart;
pub use overlay::Overlay;
pub use palette::{Palette, sheet, swatches};
pub use plinth::Plinth;
pub use toolbars::lock_notice;
pub use view::MapView;
