//! Placing and moving entities, and taking single plants out of the cover.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::{Id, Value};
use cartouche_runtime::art::NO_COVER;
use cartouche_runtime::battle::{DEPLOYMENT_KIND, Side};
use cartouche_runtime::render::Plant;
use cartouche_runtime::world::{PROP_KIND, REGION_KIND, SPRITE_FIELD, START_KIND, misfit};
use glam::Vec2;

use super::Symmetry;
use super::easel::Easel;

/// Hundredths of a cell are fine enough, and keep the file readable.
pub(super) fn tidy(offset: Vec2) -> Vec2 {
    (offset * 100.0).round() / 100.0 + Vec2::ZERO
}

/// The entity that `entity` would stand on top of.
pub(super) fn in_the_way<'a>(map: &'a Map, entity: &Entity, except: &BTreeSet<Id>) -> Option<&'a Id> {
    let is_there = |other: &Entity| {
        other.cell == entity.cell
            && other.offset.distance(entity.offset) < 0.12
            && (other.kind == DEPLOYMENT_KIND) == (entity.kind == DEPLOYMENT_KIND)
    };
    map.entities().find(|(id, other)| is_there(other) && !except.contains(id)).map(|(id, _)| id)
}

/// Places an entity and its mirror images, and returns its own id.
pub(super) fn place(easel: &mut Easel<'_>, entity: &Entity, symmetry: Symmetry) -> Id {
    // A map has one start, so placing it again moves it.
    let start = easel.map.entities().find(|(_, other)| other.kind == START_KIND && entity.kind == START_KIND);
    let own = start.map_or_else(Id::random, |(id, _)| id.clone());
    let symmetry = if entity.kind == START_KIND { Symmetry::None } else { symmetry };
    for (index, image) in symmetry.images(&easel.map).into_iter().enumerate() {
        let (id, copy) = (
            if index == 0 { own.clone() } else { Id::random() },
            on_side(entity.turned(image.of(entity.cell), image.turn), index),
        );
        if in_the_way(&easel.map, &copy, &BTreeSet::new()).is_none()
            && misfit(&easel.map, easel.art, &copy, None).is_none()
        {
            for cell in easel.map.grid().disc(copy.cell, 1.5).filter(|_| entity.kind == REGION_KIND) {
                easel.set(LayerId::REGION, cell, id.as_str());
            }
            easel.put(&id, copy);
        }
    }
    own
}

/// An entity as the nth copy that a symmetry makes: every other one is on the other side.
pub(super) fn on_side(entity: Entity, copy: usize) -> Entity {
    match Side::of(&entity).filter(|_| copy % 2 == 1) {
        Some(side) => entity.with("side", side.other().name()),
        None => entity,
    }
}

/// Puts a mark on a cell of the field that can be stood on, in place of any of its kind.
pub(super) fn mark(easel: &mut Easel<'_>, mark: Entity) {
    let old =
        easel.map.entities().find(|(_, own)| own.cell == mark.cell && own.kind == mark.kind).map(|(id, _)| id.clone());
    if easel.map.is_in_field(mark.cell)
        && cartouche_runtime::world::walking_cost(&easel.map, easel.art, mark.cell).is_some()
    {
        easel.put(&old.unwrap_or_else(Id::random), mark);
    }
}

/// Moves entities together. Returns false, and moves none, if one would leave the map or stand on another.
pub(super) fn shift(easel: &mut Easel<'_>, ids: &BTreeSet<Id>, by: Vec2, snaps: bool) -> bool {
    let grid = easel.map.grid();
    let shifted = |id: &Id| {
        let mut entity = easel.map.entity(id)?.clone();
        let place = grid.centre(entity.cell) + by + if snaps { Vec2::ZERO } else { entity.offset };
        entity.cell = grid.cell_at(place);
        if !snaps {
            entity.offset = tidy(place - grid.centre(entity.cell));
        }
        Some((id.clone(), entity))
    };
    let moved: Vec<(Id, Entity)> = ids.iter().filter_map(shifted).collect();
    let fits = moved
        .iter()
        .all(|(_, entity)| easel.map.contains(entity.cell) && in_the_way(&easel.map, entity, ids).is_none());
    if fits {
        carry_regions(easel, &moved);
    }
    moved.into_iter().filter(|_| fits).for_each(|(id, entity)| easel.put(&id, entity));
    fits
}

/// Takes the cells of regions along to where their markers are about to go.
fn carry_regions(easel: &mut Easel<'_>, moved: &[(Id, Entity)]) {
    let (before, grid) = (easel.map.clone(), easel.map.grid());
    let mut landed: Vec<(Cell, &Id)> = Vec::new();
    for (id, entity) in moved.iter().filter(|(_, entity)| entity.kind == REGION_KIND) {
        let by = before.entity(id).map_or(Vec2::ZERO, |old| grid.centre(entity.cell) - grid.centre(old.cell));
        for cell in before.cells().filter(|&cell| **before.get(LayerId::REGION, cell) == *id.as_str()) {
            easel.set(LayerId::REGION, cell, LayerId::REGION.blank());
            landed.push((grid.cell_at(grid.centre(cell) + by), id));
        }
    }
    landed
        .into_iter()
        .filter(|(cell, _)| before.contains(*cell))
        .for_each(|(cell, id)| easel.set(LayerId::REGION, cell, id.as_str()));
}

/// Takes one plant out of its cell. With the last, the cover goes too, and the cell can be walked on.
pub(super) fn fell(easel: &mut Easel<'_>, plant: &Plant) {
    let felled: u64 = easel.at(LayerId::FELLED, plant.cell).parse().unwrap_or(0);
    match plant.is_last {
        true => easel.set(LayerId::COVER, plant.cell, NO_COVER),
        false => easel.set(LayerId::FELLED, plant.cell, &(felled | 1 << plant.index).to_string()),
    }
}

/// Turns a plant into an entity that looks the same, and that painting leaves alone.
pub(super) fn pin(easel: &mut Easel<'_>, plant: &Plant) -> Id {
    let (grid, id) = (easel.map.grid(), Id::random());
    let nearest = grid.cell_at(plant.position);
    let cell: Cell = if easel.map.contains(nearest) { nearest } else { plant.cell };
    let mut entity = Entity::new(PROP_KIND, cell).with(SPRITE_FIELD, &plant.sprite);
    entity.offset = tidy(plant.position - grid.centre(cell));
    (entity.size, entity.variant) = ((plant.size * 100.0).round() / 100.0, Some(plant.variant));
    if easel.art.cover(easel.at(LayerId::COVER, plant.cell)).is_some_and(|cover| cover.blocks) {
        entity.fields.insert("blocks".into(), Value::Bool(true));
    }
    fell(easel, plant);
    easel.put(&id, entity);
    id
}
