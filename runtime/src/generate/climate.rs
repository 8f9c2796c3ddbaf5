//! Warmth and wet decide each cell's biome, ground and cover.

use cartouche_formats::map::{LayerId, Map};
use glam::FloatExt;

use super::Recipe;
use super::field::{Field, rough};
use super::terrain::{Form, Terrain};
use crate::art::{Art, DEEP_WATER, NO_COVER, WATER};
use crate::noise::Dice;

/// Places in a biome's list of grounds.
#[derive(Clone, Copy)]
pub enum Role {
    Plain,
    Lush,
    Bare,
    Beach,
    Paved,
}

impl Role {
    pub fn ground<'a>(self, art: &'a Art, biome: &str) -> &'a str {
        let grounds = art.biome(biome).map(|biome| &biome.grounds);
        grounds
            .and_then(|grounds| grounds.get_index(self as usize).or(grounds.first()))
            .map_or(LayerId::GROUND.blank(), |(name, _)| name)
    }
}

pub fn clothe(map: &mut Map, art: &Art, Terrain { elevation, form, level }: &Terrain, recipe: &Recipe) {
    const DIGITS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];
    let from_land = Field::distances(map, 4, |cell| !form[cell].is_water());
    let from_sea = Field::distances(map, 3, |cell| form[cell] == Form::Sea);
    let from_river = Field::distances(map, 6, |cell| matches!(form[cell], Form::River | Form::Lake));
    let from_peak = Field::distances(map, 4, |cell| form[cell] == Form::Mountain);
    let (seed, rows) = (map.seed(), map.height() as f32);
    // A small map spans less of the way from pole to tropic.
    let (reach, region) = ((rows / 130.0).clamp(0.3, 1.0), (rows / 4.0).clamp(18.0, 200.0));
    for cell in map.cells() {
        let (point, height) = (map.grid().centre(cell), elevation[cell].max(0.0));
        let (wide, near) = (rough(point, region, 5.0, seed ^ 5), rough(point, 7.5, 3.0, seed ^ 6));
        let warmth = recipe.warmth + (cell.y as f32 / rows - 0.47) * reach + wide.x * 0.11 - (height - 0.4) * 0.1;
        let wet = wide.y * 0.6 + 0.3 - f32::from(from_river[cell]) * 0.05;
        let biome = match () {
            () if form[cell] == Form::Sea => "temperate",
            () if warmth < 0.2 => "snow",
            () if warmth < 0.37 => "conifer",
            () if warmth > 0.72 && wide.z > 0.5 && from_peak[cell] < 4 => "volcanic",
            () if warmth > 0.68 + wet.max(0.0) * 0.15 => "desert",
            () if wet > 0.36 && height < 0.45 => "swamp",
            () => "temperate",
        };
        let leaning = match biome {
            "desert" => wet - 0.55,
            "conifer" => 0.2,
            "volcanic" | "snow" => -0.15,
            _ => wet * 0.3,
        };
        let wood = near.x + wide.w * (region / 110.0).max(0.35) + leaning - 1.2_f32.lerp(-0.7, recipe.woods);
        let (luck, is_beach) =
            (Dice::new(cell, seed, 7).between(0.0, 1.0), from_sea[cell] == 1 && near.y > -0.25 && level[cell] < 2);
        let ground = match form[cell] {
            Form::Sea | Form::Lake if f32::from(from_land[cell]) + near.z > 3.0 => DEEP_WATER,
            own if own.is_water() => WATER,
            Form::Land if biome == "swamp" && near.z > 0.6 && from_river[cell] > 1 && level[cell] < 2 => WATER,
            _ if is_beach => Role::Beach.ground(art, biome),
            _ if biome == "desert" && near.w < -0.3 => Role::Beach.ground(art, biome),
            _ if from_peak[cell] < 2 && near.y > 0.1 => Role::Bare.ground(art, biome),
            _ if near.w > 0.25 && wood < 0.0 => Role::Lush.ground(art, biome),
            _ => Role::Plain.ground(art, biome),
        };
        let cover = match () {
            () if matches!(ground, WATER | DEEP_WATER) => NO_COVER,
            () if form[cell] == Form::Mountain => "mountains",
            () if luck
                < if from_peak[cell] == 1 {
                    0.14
                } else if is_beach {
                    0.04
                } else {
                    0.008
                } =>
            {
                "rocks"
            }
            () if is_beach => NO_COVER,
            () if wood > 0.0 || luck > 0.998 - recipe.woods * 0.02 => "trees",
            () if luck < if wood > -0.15 || (biome == "swamp" && near.z > 0.3) { 0.3 } else { 0.03 } => "shrubs",
            () => NO_COVER,
        };
        let values = [
            (LayerId::BIOME, biome),
            (LayerId::GROUND, ground),
            (LayerId::COVER, cover),
            (LayerId::HEIGHT, DIGITS[usize::from(level[cell])]),
        ];
        values.into_iter().for_each(|(layer, value)| drop(map.set(layer, cell, value)));
    }
}
