//! The map tools: small state machines that turn a pointer on cells into edits.

mod paint;
mod region;
mod swatch;
mod tools;

pub use paint::Paint;
pub(crate) use tools::PLAIN_LEVEL;
pub use tools::{LARGEST_BRUSH, MapTools, Pointer, Tool, duplicate_entity};
