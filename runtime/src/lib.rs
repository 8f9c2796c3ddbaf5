//! What a Cartouche game ships: the story runner, the rules of the world and, behind features,
//! the renderer and the game's screen. With no features it needs neither wgpu nor egui.
//!
//! What these pages show is stable. What they hide serves Cartouche's own editor and player, and may change.

pub mod art;
#[cfg(feature = "audio")]
#[doc(hidden)]
pub mod audio;
pub mod battle;
#[doc(hidden)]
pub mod generate;
#[cfg(feature = "hud")]
#[doc(hidden)]
pub mod hud;
pub mod knowledge;
pub mod language;
#[doc(hidden)]
pub mod noise;
mod parallel;
#[cfg(feature = "player")]
pub mod player;
#[cfg(feature = "prove")]
#[doc(hidden)]
pub mod prove;
#[cfg(feature = "render")]
pub mod render;
pub mod save;
pub mod story;
pub mod world;

// A host that names these through the runtime always has the versions that the runtime uses.
pub use glam;
#[cfg(feature = "render")]
pub use {image, wgpu};
