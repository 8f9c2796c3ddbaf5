//! Makes a landscape from a seed: land and sea, then rivers, then climate, then towns and their roads.

mod battlefield;
mod climate;
mod field;
mod rivers;
mod roads;
pub mod rooms;
mod terrain;
mod towns;

pub use battlefield::{Site, SiteError, USUAL_RULES, battlefield, dressed, plain};
use cartouche_formats::map::{Grid, Map};

use crate::art::Art;

/// The same recipe gives the same map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    pub grid: Grid,
    pub size: [u32; 2],
    pub seed: u32,
    /// The share of the map that is sea. This and the others run from 0 to 1.
    pub sea: f32,
    /// From snow to desert.
    pub warmth: f32,
    pub woods: f32,
    pub mountains: f32,
}

impl Recipe {
    pub fn new(grid: Grid, size: [u32; 2], seed: u32) -> Self {
        Self { grid, size, seed, sea: 0.3, warmth: 0.5, woods: 0.5, mountains: 0.5 }
    }
}

pub fn landscape(art: &Art, recipe: &Recipe) -> Map {
    let mut map = Map::new(recipe.grid, recipe.size[0], recipe.size[1], recipe.seed);
    let mut terrain = terrain::Terrain::raise(&map, recipe);
    rivers::drain(&map, &mut terrain);
    terrain.terrace(&map);
    climate::clothe(&mut map, art, &terrain, recipe);
    towns::settle(&mut map, art, &terrain);
    map
}
