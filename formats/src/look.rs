//! The `[look]` table of the manifest: how the game's maps are drawn.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Look {
    pub quality: Quality,
    /// The game's own. The editor's canvas has a switch.
    pub camera: Projection,
    /// Draws at one and a half times the size, and scales down.
    pub supersample: bool,
    /// Above 1, pixel art: each drawn pixel is this many of the screen's, each way.
    pub pixel_size: u8,
    /// These four are the grade. Each runs from -1 to 1, and 0 changes nothing.
    pub exposure: f32,
    pub contrast: f32,
    pub saturation: f32,
    pub warmth: f32,
    /// These two run from 0 to 1.
    pub bloom: f32,
    pub vignette: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quality {
    /// High, but medium in a window that has no graphics card.
    #[default]
    Auto,
    /// No cast shadows, ground patterns, small scatter or bloom, and half the particles.
    Low,
    /// Two cascades of coarser shadows, and bloom only after dusk.
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Projection {
    /// In perspective, tilting toward straight down as it zooms out.
    #[default]
    Tilted,
    /// At one tilt, with a sprite the same size anywhere on the screen.
    Orthographic,
    TopDown,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            quality: Quality::Auto,
            camera: Projection::Tilted,
            supersample: false,
            pixel_size: 1,
            exposure: 0.0,
            contrast: 0.0,
            saturation: 0.0,
            warmth: 0.0,
            bloom: 0.4,
            vignette: 0.0,
        }
    }
}
