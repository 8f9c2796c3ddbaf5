//! The shape of the land: its coasts, ranges and terraces.

use cartouche_formats::map::{Cell, Map};
use glam::{FloatExt, Vec4Swizzles};

use super::Recipe;
use super::field::{Field, rough};
use crate::noise;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Sea,
    Lake,
    River,
    Land,
    Mountain,
}

pub struct Terrain {
    /// 0 at the shore, and about 1 on the highest ground.
    pub elevation: Field<f32>,
    pub form: Field<Form>,
    pub level: Field<u8>,
}

const SEA_LEVEL: u8 = 1;

impl Form {
    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::Lake | Self::River)
    }
}

impl Terrain {
    pub fn raise(map: &Map, recipe: &Recipe) -> Self {
        let (grid, seed) = (map.grid(), map.seed());
        let extent = grid.centre(Cell::new(map.width() as i32, map.height() as i32));
        let span = extent.element_product().sqrt().max(16.0);
        let mut elevation = Field::new(map, |cell| {
            let point = grid.centre(cell);
            let outward = (point / extent * 2.0 - 1.0).abs();
            let rim = outward.length().lerp(outward.max_element(), 0.4);
            let warped = point + rough(point, span / 5.0, 6.0, seed ^ 10).xy() * span * 0.05;
            rough(warped, span / 4.4, 3.0, seed).x * 0.62 - rim * rim * 0.7 - rim.smoothstep(0.75, 1.1) * 1.1
        });
        let (shore, top) = (elevation.quantile(recipe.sea.clamp(0.001, 0.9)), elevation.quantile(0.995));
        let shore = if recipe.sea > 0.0 { shore } else { shore - 0.5 };
        map.cells().for_each(|cell| elevation[cell] = (elevation[cell] - shore) / (top - shore).max(0.01));

        // A range follows a line along which a noise is zero, and breaks off where another is low.
        let spacing = (span / 3.0).clamp(16.0, 60.0).max(span / 8.0);
        let bend = (spacing / 5.0).max(9.0);
        let ridge = Field::new(map, |cell| {
            let point = grid.centre(cell);
            let own = noise::smooth((point + rough(point, bend, 4.0, seed ^ 2).xy() * bend / 4.0) / spacing, seed ^ 1);
            (1.0 - own.x.abs() * 2.0 + own.y * 0.3) * elevation[cell].smoothstep(0.0, 0.5)
        });
        let peaks = ridge.quantile(1.0 - (1.0 - recipe.sea) * recipe.mountains * 0.22);
        let form = Field::new(map, |cell| match () {
            () if elevation[cell] < 0.0 => Form::Sea,
            () if ridge[cell] > peaks => Form::Mountain,
            () => Form::Land,
        });
        map.cells().for_each(|cell| elevation[cell] += ridge[cell].max(0.0).powi(3) * 0.3);
        Self { elevation, form, level: Field::new(map, |_| SEA_LEVEL) }
    }

    /// Gives each cell its level. Water's follows the elevation alone, so it never runs uphill.
    pub fn terrace(&mut self, map: &Map) {
        let from_fresh_water = Field::distances(map, 4, |cell| matches!(self.form[cell], Form::River | Form::Lake));
        for cell in map.cells().filter(|&cell| self.form[cell] != Form::Sea) {
            let own = rough(map.grid().centre(cell), 15.0, 7.0, map.seed() ^ 3);
            // A plateau has cliffs, but for stretches where a step halfway up makes a ramp.
            let plateau = match own.x - 0.42 {
                _ if from_fresh_water[cell] < 3 => 0,
                0.0.. if from_fresh_water[cell] > 3 || own.y < 0.15 => 2,
                -0.16.. if own.y >= 0.15 => 1,
                _ => 0,
            };
            self.level[cell] = SEA_LEVEL + (self.elevation[cell] * 2.2).clamp(0.0, 2.0) as u8 + plateau;
        }
    }
}
