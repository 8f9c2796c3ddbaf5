//! Making a room, setting its connectors, and keeping a level as a map.

use std::sync::Arc;

use cartouche_formats::map::room::{Connector, DOOR, Room, START_TAG};
use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use cartouche_formats::pack::Shape;
use cartouche_formats::{FilePath, Project};
use cartouche_runtime::art::{Art, NO_COVER};
use cartouche_runtime::world::walking_cost;

use super::PLAIN_LEVEL;
use crate::{Edit, EditError, operations};

/// How the first room of a set is made. The others follow it.
#[derive(Clone, Copy)]
pub struct FirstRoom {
    pub size: [u32; 2],
    pub is_outdoors: bool,
}

impl Default for FirstRoom {
    fn default() -> Self {
        Self { size: [9; 2], is_outdoors: false }
    }
}

/// Walls indoors, and woods outside.
fn border<'a>(art: &'a Art, biome: &str) -> &'a str {
    let shape = if art.biome(biome).is_none_or(|own| own.indoors) { Shape::Masonry } else { Shape::Grove };
    art.covers().find(|(_, cover)| cover.shape == shape && cover.blocks).map_or(NO_COVER, |(name, _)| name)
}

/// An empty, closed room like the others of its set. The first of a set is its start.
pub fn blank(project: &Project, art: &Art, set: &str, first: FirstRoom) -> Map {
    let model = project.maps().map(|(_, map)| map).find(|map| map.room.as_ref().is_some_and(|room| room.set == set));
    let size = model.map_or(first.size, |own| [own.width(), own.height()]);
    let biome = if first.is_outdoors { LayerId::BIOME.blank() } else { "interior" };
    let biome = model.map_or(biome, |own| own.get(LayerId::BIOME, Cell::default()));
    let (mut map, mut room) =
        (operations::blank_map(art, Grid::Square, size, biome, fastrand::u32(..10_000)), Room::default());
    let border = border(art, biome);
    for cell in map
        .cells()
        .filter(|cell| [cell.x, cell.y].contains(&0) || cell.x + 1 == size[0] as i32 || cell.y + 1 == size[1] as i32)
    {
        map.set(LayerId::COVER, cell, border);
    }
    (room.set, room.rotates, room.mirrors) = (set.into(), true, true);
    room.tags.extend(model.is_none().then(|| START_TAG.into()));
    map.room = Some(room.into());
    map
}

/// Puts a connector in its slot, or takes it out if it is there. A door opens the wall and lays the steps up to
/// itself, and its going takes both back.
pub fn toggle(map: &mut Map, art: &Art, connector: Connector) {
    let (cell, Some(room)) = (connector.cell(map), map.room.as_mut().map(Arc::make_mut)) else { return };
    let shares_cell = |own: &Connector| (own.wall, own.place) == (connector.wall, connector.place);
    let (had_it, is_door) = (room.connectors.contains(&connector), connector.kind == DOOR);
    let old_door = room.connectors.iter().find(|own| shares_cell(own) && own.kind == DOOR).cloned();
    // One cell has one floor, and so one door.
    room.connectors
        .retain(|own| !(shares_cell(own) && (own.height == connector.height || (is_door && own.kind == DOOR))));
    room.connectors.extend((!had_it).then(|| connector.clone()));
    room.connectors.sort();
    let has_door = room.connectors.iter().any(|own| shares_cell(own) && own.kind == DOOR);
    for (step, level) in old_door.iter().filter(|_| is_door || !has_door).flat_map(|old| steps(cell, old)) {
        (map.level(step) == level).then(|| map.set(LayerId::HEIGHT, step, &PLAIN_LEVEL.to_string()));
    }
    if is_door && !had_it {
        for (step, level) in steps(cell, &connector).take_while(|(step, _)| map.contains(*step)).collect::<Vec<_>>() {
            map.set(LayerId::HEIGHT, step, &level.max(map.level(step)).to_string());
        }
        map.set(LayerId::HEIGHT, cell, &connector.height.level().to_string());
        if walking_cost(map, art, cell).is_none() {
            map.set(LayerId::COVER, cell, NO_COVER);
        }
    } else if old_door.is_some() && !has_door {
        let is_barred = |own: &Cell| art.cover(map.get(LayerId::COVER, *own)).is_some_and(|cover| cover.blocks);
        let beside = map.neighbours(cell).find(is_barred);
        let layers = beside
            .into_iter()
            .flat_map(|own| [LayerId::COVER, LayerId::HEIGHT].map(|layer| (layer, map.get(layer, own).clone())));
        Vec::from_iter(layers).into_iter().for_each(|(layer, value)| _ = map.set(layer, cell, &value));
    }
}

/// The cells that lead down from a door to a plain floor, each with its height.
fn steps(door: Cell, connector: &Connector) -> impl Iterator<Item = (Cell, u8)> + use<> {
    let (way, top) = (connector.wall.way().as_ivec2(), connector.height.level());
    let step = move |down: u8| Cell::new(door.x - way.x * i32::from(down), door.y - way.y * i32::from(down));
    (1..top - PLAIN_LEVEL).map(move |down| (step(down), top - down))
}

/// The edits that add a level, or put it in the place of the level of that name, whose light, music and fog stay.
pub fn keep(project: &Project, name: &str, mut map: Map) -> Result<Vec<Edit>, EditError> {
    let Some(old) = project.map(name).filter(|old| old.level.is_some()) else {
        return operations::add_map(project, name, map);
    };
    (map.sky, map.music, map.sight) = (old.sky.clone(), old.music.clone(), old.sight);
    Ok(vec![Edit::map(&FilePath::map(name), map)])
}
