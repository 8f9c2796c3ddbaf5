//! Makes blank maps, and changes a map's size and its layers.

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Grid, LARGEST_SIDE, LayerId, Map, Sheet};
use cartouche_runtime::art::Art;
use cartouche_runtime::battle::{DEPLOYMENT_KIND, Side};

use crate::EditError;
use crate::maps::PLAIN_LEVEL;

/// A level map of one biome's plain ground.
pub fn blank_map(art: &Art, grid: Grid, [width, height]: [u32; 2], biome: &str, seed: u32) -> Map {
    let mut map = Map::new(grid, width, height, seed);
    map.fill(LayerId::BIOME, biome);
    map.fill(LayerId::HEIGHT, &PLAIN_LEVEL.to_string());
    if let Some((ground, _)) = art.biome(biome).and_then(|biome| biome.grounds.first()) {
        map.fill(LayerId::GROUND, ground);
    }
    map
}

/// A level battle map, with two columns at each end to deploy on.
pub fn blank_battle_map(art: &Art, grid: Grid, size: [u32; 2], biome: &str, seed: u32) -> Map {
    let mut map = blank_map(art, grid, size, biome, seed);
    map.battle = Some(Default::default());
    for cell in map.cells().filter(|cell| size[0] > 4 && size[1] <= 64 && (1..size[1] as i32 - 1).contains(&cell.y)) {
        let side =
            if cell.x < 2 { Some(Side::Attacker) } else { (cell.x >= size[0] as i32 - 2).then_some(Side::Defender) };
        side.into_iter().for_each(|side| {
            drop(map.replace_entity(&Id::random(), Some(Entity::new(DEPLOYMENT_KIND, cell).with("side", side.name()))))
        });
    }
    map
}

/// A map with so many cells added at the left, top, right and bottom, or taken away if negative.
/// New cells carry on the land at the old edge. Entities go with the cells that are cut off.
pub fn resized(map: &Map, [left, top, right, bottom]: [i32; 4]) -> Result<Map, EditError> {
    let sides = [[map.width() as i32, left, right], [map.height() as i32, top, bottom]]
        .map(|parts| parts.map(i64::from).iter().sum::<i64>());
    if sides.iter().any(|side| !(1..=LARGEST_SIDE.into()).contains(side))
        || [left, top].iter().any(|side| side.unsigned_abs() > LARGEST_SIDE)
    {
        let [width, height] = sides;
        return Err(EditError::Refused(format!(
            "That makes {width} × {height} cells. A side runs from 1 to {LARGEST_SIDE}."
        )));
    }
    let mut resized = map.reframed(Cell::new(-left, -top), sides[0] as u32, sides[1] as u32);
    for (id, _) in cut_off(map, [left, top, right, bottom]) {
        resized.replace_entity(id, None);
    }
    Ok(resized)
}

/// The entities that [`resized`] would remove.
pub fn cut_off(map: &Map, added: [i32; 4]) -> impl Iterator<Item = (&Id, &Entity)> {
    let [left, top, right, bottom] = added.map(i64::from);
    let (across, down) = (-left..i64::from(map.width()) + right, -top..i64::from(map.height()) + bottom);
    let stays = move |cell: Cell| across.contains(&cell.x.into()) && down.contains(&cell.y.into());
    map.entities().filter(move |(_, entity)| map.contains(entity.cell) && !stays(entity.cell))
}

/// A map with a new layer: of tiles if it has a sheet, and else of data.
pub fn with_layer(map: &Map, name: &str, sheet: Option<Sheet>) -> Result<Map, EditError> {
    check_layer_name(map, name)?;
    let mut map = map.clone();
    map.add_layer(name, sheet);
    Ok(map)
}

/// A map in which one of a team's own layers has another name or sheet, and the same cells.
pub fn with_layer_changed(map: &Map, layer: LayerId, name: &str, sheet: Option<Sheet>) -> Result<Map, EditError> {
    if map.layer(layer).name() != name {
        check_layer_name(map, name)?;
    }
    let mut map = map.clone();
    map.relabel_layer(layer, name, sheet);
    Ok(map)
}

pub(crate) fn check_layer_name(map: &Map, name: &str) -> Result<(), EditError> {
    crate::packs::check_key(name)?;
    if map.find_layer(name).is_some() || [crate::maps::ENTITIES, "stamp"].contains(&name) {
        return Err(EditError::Refused(format!("The name “{name}” is taken. Choose another.")));
    }
    Ok(())
}
