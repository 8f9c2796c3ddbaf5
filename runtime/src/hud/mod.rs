//! The game's screen, in egui. The editor's preview and the player both show this one.

mod battle;
mod dialogue;
mod fonts;
mod look;
mod notices;
mod screen;
mod stage;
mod walking;

pub use fonts::{icon_font, install_fonts, prose_font, strong_font};
pub use screen::{Screen, ScreenResponse};
pub use stage::{Lens, Stage, Viewport};
