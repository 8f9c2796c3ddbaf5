//! The map tools: small state machines that turn a pointer on cells into edits.

mod area;
mod brush;
mod clipboard;
mod easel;
mod entities;
mod gestures;
mod hints;
mod minimap;
mod paint;
pub mod rooms;
mod routes;
mod settlements;
mod shapes;
mod stamp;
pub mod survey;
mod swatch;
mod symmetry;
pub mod templates;
mod tools;
mod walls;
mod waypoints;

pub use area::Area;
pub use brush::{Brush, LARGEST_BRUSH, Tip};
pub use easel::{ENTITIES, Limits};
pub use minimap::{Minimap, Patch};
pub use paint::Paint;
pub use settlements::SETTLEMENTS;
pub use stamp::Stamp;
pub use swatch::sampler;
pub use symmetry::{Symmetry, Turn};
pub use tools::{MapTools, Pointer, Tool};

/// The height of a new map, which leaves room below it for rivers and pits.
pub(crate) const PLAIN_LEVEL: u8 = 1;
