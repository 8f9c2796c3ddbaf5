//! Sources of particles: fire, smoke, dust and weather.

use serde::{Deserialize, Serialize};

use crate::Colour;

/// Distances are in cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Emitter {
    pub sprite: String,
    /// Particles alive at once. Weather has this many in a view.
    pub count: u32,
    /// How long each lives.
    pub seconds: f32,
    /// How far from the source they are born.
    pub radius: f32,
    /// How far each rises in its life. Below zero, it falls that far to the ground.
    pub rise: f32,
    /// How far the wind takes it east.
    pub drift: f32,
    /// How far it strays.
    pub wander: f32,
    /// The sprite's scale at birth and at death.
    pub sizes: [f32; 2],
    /// Its tint at birth and at death.
    pub colours: [Colour; 2],
    pub opacity: f32,
    /// It shines by its own light.
    pub glows: bool,
    /// How far it lights the ground.
    pub light: f32,
    /// It fills the view, and can be a map's weather.
    pub weather: bool,
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            sprite: "particle-puff".into(),
            count: 12,
            seconds: 2.0,
            radius: 0.05,
            rise: 0.8,
            drift: 0.2,
            wander: 0.08,
            sizes: [0.4, 1.0],
            colours: [Colour([255; 3]); 2],
            opacity: 0.7,
            glows: false,
            light: 0.0,
            weather: false,
        }
    }
}
