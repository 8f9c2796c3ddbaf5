//! The biome, ground, height and cover of each cell of a battlefield.

use cartouche_formats::map::{Cell, HIGHEST, LayerId, Map, UNREADABLE};
use cartouche_formats::pack::{FieldRules, Shape};
use glam::FloatExt;

use super::lens::Lens;
use crate::art::{Art, DEEP_WATER, NO_COVER, ROAD, SHARED_GROUNDS, VOID, WATER};
use crate::noise::{self, Dice};

/// Leaves room for a cliff to fall away below the field.
pub const USUAL_LEVEL: u8 = 3;

pub fn paint(map: &mut Map, art: &Art, lens: &Lens<'_>, rules: &FieldRules, level: u8) {
    let (land, seed) = (lens.site.map, map.seed());
    for cell in map.cells() {
        let point = map.grid().centre(cell);
        let (source, outward, is_field) = (lens.source(point), lens.outward(point), map.is_in_field(cell));
        let (biome, cover) = (&**land.get(LayerId::BIOME, source), &**land.get(LayerId::COVER, source));
        let (mut dice, drift) = (Dice::new(cell, seed, 0), noise::smooth(point * 0.27, seed ^ 1));
        let ground = match &**land.get(LayerId::GROUND, source) {
            ROAD | UNREADABLE => beside(land, art, source),
            DEEP_WATER if is_field && outward.length() < 0.8 => WATER,
            own @ (WATER | DEEP_WATER | VOID) => own,
            // One ground over a whole field would be a blank board.
            own if drift.z > 0.42 && own_role(art, biome, own) == Some(0) => role(art, biome, 1),
            own => art.ground_after(own, biome, biome),
        };
        let is_dry =
            !SHARED_GROUNDS.contains(&ground) && art.ground(biome, ground).is_none_or(|(_, ground)| !ground.molten);

        let rise = i32::from(land.level(source)) - i32::from(land.level(lens.site.cell));
        let is_hill = is_dry
            && rules.hills > 0.0
            && drift.x > 0.75 - rules.hills * 2.0
            && map.neighbours(cell).all(|next| !is_wet(land, lens.source(map.grid().centre(next))));
        let height = (i32::from(level) + rise + i32::from(is_hill)).clamp(0, HIGHEST.into());

        let edge = outward.abs().max_element();
        let thickness = if is_field { edge.smoothstep(rules.clearing, rules.clearing + 0.35) } else { 1.0 };
        let (luck, extra) =
            (dice.between(0.0, 1.0), rules.covers.get(dice.index(rules.covers.len())).map_or(NO_COVER, String::as_str));
        // What stands just south of the field would hide it.
        let is_in_front = !is_field && outward.x.abs() < 1.1 && (1.0..1.2).contains(&outward.y);
        let cover = match art.cover(cover).map(|own| (own.shape, own.blocks)) {
            _ if !is_dry => NO_COVER,
            Some((Shape::Range, _)) if is_in_front || (is_field && edge < 0.85) => {
                if luck < thickness.max(rules.obstacles) {
                    art.cover("rocks").map_or(NO_COVER, |_| "rocks")
                } else {
                    NO_COVER
                }
            }
            Some((Shape::Masonry | Shape::Fence | Shape::Deck, _)) => NO_COVER,
            Some((_, true)) if luck < thickness.max(rules.obstacles * 2.0) => cover,
            Some((Shape::Rows, false)) if edge > 0.45 => cover,
            Some((_, false)) if luck < 0.2 + thickness * 0.4 => cover,
            _ if is_in_front => NO_COVER,
            None if luck < if is_field { rules.obstacles } else { rules.scenery * (1.0 + drift.y * 2.5) } => extra,
            _ => NO_COVER,
        };
        set(map, cell, [biome, ground, cover], height as u8);
    }
}

pub fn set(map: &mut Map, cell: Cell, values: [&str; 3], level: u8) {
    [LayerId::BIOME, LayerId::GROUND, LayerId::COVER]
        .into_iter()
        .zip(values)
        .for_each(|(layer, value)| drop(map.set(layer, cell, value)));
    map.set(LayerId::HEIGHT, cell, &"01234567"[usize::from(level)..][..1]);
}

pub fn is_wet(map: &Map, cell: Cell) -> bool {
    matches!(&**map.get(LayerId::GROUND, cell), WATER | DEEP_WATER | VOID)
}

/// The ground at this place in a biome's list.
pub fn role<'a>(art: &'a Art, biome: &str, index: usize) -> &'a str {
    let grounds = art.biome(biome).map(|biome| &biome.grounds);
    grounds
        .and_then(|grounds| grounds.get_index(index).filter(|(_, ground)| !ground.molten).or(grounds.first()))
        .map_or(LayerId::GROUND.blank(), |(name, _)| name)
}

fn own_role(art: &Art, biome: &str, ground: &str) -> Option<usize> {
    let own = art.biome(biome).filter(|biome| !biome.indoors)?;
    own.grounds.get_index_of(art.ground(biome, ground)?.0)
}

/// The ground that a road runs over. The road itself is drawn afterward, at its true width.
fn beside<'a>(land: &'a Map, art: &'a Art, road: Cell) -> &'a str {
    let biome = land.get(LayerId::BIOME, road);
    let grounds = land.neighbours(road).filter_map(|next| art.ground(biome, land.get(LayerId::GROUND, next)));
    let firm: Vec<&str> = grounds.filter(|(_, ground)| !ground.molten).map(|(name, _)| name.as_str()).collect();
    firm.iter()
        .copied()
        .max_by_key(|name| firm.iter().filter(|own| *own == name).count())
        .unwrap_or(role(art, biome, 0))
}
