//! What a Cartouche game ships: the story runner, the rules of the world and, behind features,
//! the renderer and the game's screen. With no features it needs neither wgpu nor egui.

pub mod art;
#[cfg(feature = "audio")]
pub mod audio;
pub mod battle;
pub mod generate;
#[cfg(feature = "hud")]
pub mod hud;
pub mod knowledge;
pub mod language;
#[doc(hidden)]
pub mod noise;
mod parallel;
#[cfg(feature = "player")]
pub mod player;
#[cfg(feature = "prove")]
pub mod prove;
#[cfg(feature = "render")]
pub mod render;
pub mod save;
pub mod story;
pub mod world;
