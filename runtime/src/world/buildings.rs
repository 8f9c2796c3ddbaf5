//! Buildings that cover several cells: which cells, and whether one fits.

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Facing, Grid, LayerId, Map};
use glam::Vec2;

use super::{Land, Terrain, blocks, name_of};
use crate::art::{Art, DEEP_WATER, WATER};
use crate::knowledge::words;

const LARGEST_FOOTPRINT: u8 = 16;

/// Why a building does not fit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Misfit {
    #[error("It reaches over the edge of the map.")]
    Edge,
    #[error("It stands in water.")]
    Water,
    #[error("The ground slopes.")]
    Slope,
    #[error("It overlaps {0}.")]
    Overlap(String),
    #[error("Its door is blocked.")]
    Door,
    #[error("It blocks the door of {0}.")]
    OtherDoor(String),
}

/// Of a building: the way from its door's cell to its middle, and how far it reaches from there to each side.
#[doc(hidden)]
pub fn plan(art: &Art, entity: &Entity) -> Option<[Vec2; 2]> {
    let [width, depth] = art.entity_kind(&entity.kind)?.footprint?.map(|own| own.clamp(1, LARGEST_FOOTPRINT));
    let (front, left) =
        (entity.facing.way(), if entity.facing == Facing::West { Vec2::Y } else { entity.facing.way().perp() });
    // A front of even width has its door right of the middle, as seen from outside; but west is east flipped.
    let middle = left * f32::from(1 - width % 2) / 2.0 - front * f32::from(depth - 1) / 2.0;
    Some([middle, (left * f32::from(width)).abs() / 2.0 + (front * f32::from(depth)).abs() / 2.0])
}

/// The cells that an entity stands on, its own first.
#[doc(hidden)]
pub fn cells_of(art: &Art, grid: Grid, entity: &Entity) -> impl Iterator<Item = Cell> + use<> {
    let door = entity.cell;
    let others = plan(art, entity).into_iter().flat_map(move |[middle, reach]| {
        let is_under =
            move |&cell: &Cell| (grid.centre(cell) - grid.centre(door) - middle).abs().cmplt(reach - 0.01).all();
        grid.disc(door, middle.length() + reach.length()).filter(is_under).filter(move |&cell| cell != door)
    });
    [door].into_iter().chain(others)
}

/// The cell before a building's door.
#[doc(hidden)]
pub fn doorstep(grid: Grid, entity: &Entity) -> Cell {
    grid.cell_at(grid.centre(entity.cell) + entity.facing.way() + 0.01)
}

/// Why a building does not fit, with the cells at fault. Whatever has no footprint fits.
#[doc(hidden)]
pub fn misfit(map: &Map, art: &Art, entity: &Entity, own: Option<&Id>) -> Option<(Misfit, Vec<Cell>)> {
    plan(art, entity)?;
    let (grid, land) = (map.grid(), Land { map, art });
    let (cells, step) = (Vec::from_iter(cells_of(art, grid, entity)), doorstep(grid, entity));
    let among = |misfit: Misfit, is_faulty: &dyn Fn(Cell) -> bool| {
        Some((misfit, Vec::from_iter(cells.iter().copied().filter(|&cell| is_faulty(cell)))))
            .filter(|(_, own)| !own.is_empty())
    };
    let is_near = |other: &Entity| grid.distance(other.cell, entity.cell) <= 3 * u32::from(LARGEST_FOOTPRINT);
    let others =
        Vec::from_iter(map.entities().filter(|(id, other)| Some(*id) != own && is_near(other) && blocks(art, other)));
    let called = |other: &Entity| match other.text("name").or(other.text("character")) {
        Some(name) => name.to_owned(),
        None => format!("the {}", name_of(other).to_lowercase()),
    };
    let barring = cells.iter().find(|&&cell| land.cost(cell).is_none()).map(|&cell| {
        let layer = if art.cover(map.get(LayerId::COVER, cell)).is_some() { LayerId::COVER } else { LayerId::GROUND };
        format!("the {}", words(map.get(layer, cell)))
    });
    let is_taken = |cell: Cell| others.iter().any(|(_, other)| cells_of(art, grid, other).any(|own| own == cell));
    among(Misfit::Edge, &|cell| !map.contains(cell))
        .or_else(|| among(Misfit::Water, &|cell| [WATER, DEEP_WATER].contains(&&**map.get(LayerId::GROUND, cell))))
        .or_else(|| among(Misfit::Slope, &|cell| map.level(cell) != map.level(entity.cell)))
        .or_else(|| among(Misfit::Overlap(barring?), &|cell| land.cost(cell).is_none()))
        .or_else(|| {
            others.iter().find_map(|(_, other)| {
                among(Misfit::Overlap(called(other)), &|cell| cells_of(art, grid, other).any(|own| own == cell))
            })
        })
        .or_else(|| {
            (land.cost(step).is_none() || !land.is_level(entity.cell, step) || is_taken(step))
                .then(|| (Misfit::Door, vec![step]))
        })
        .or_else(|| {
            let buildings = others.iter().filter(|(_, other)| plan(art, other).is_some());
            buildings
                .into_iter()
                .find_map(|(_, other)| among(Misfit::OtherDoor(called(other)), &|cell| cell == doorstep(grid, other)))
        })
}
