//! The game's screen, in egui. The editor's preview and the player both show this one.

mod backlog;
mod battle;
mod dialogue;
mod fog;
mod fonts;
mod hub;
mod journal;
mod look;
mod menu;
mod notices;
mod page;
mod party;
mod pause;
mod record;
mod reporting;
mod roads;
mod screen;
mod skirmish;
mod speakers;
mod stage;
mod typing;
mod walking;

pub use fonts::{icon_font, install_fonts, prose_font, strong_font};
#[cfg(feature = "player")]
pub(crate) use reporting::apology;
pub use screen::{Host, Screen, ScreenResponse};
pub use stage::{Lens, Stage, Viewport};
