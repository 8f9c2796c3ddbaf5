//! What people have made near a battlefield: roads, bridges, walls and buildings.

use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map};
use cartouche_formats::pack::{FieldRules, FieldType, Shape};
use glam::Vec2;

use super::id_at;
use super::land::{is_wet, role, set};
use super::lens::{Lens, REACH};
use crate::art::{Art, NO_COVER, ROAD};
use crate::noise::Dice;
use crate::world::{SPRITE_FIELD, blocks, walking_cost};

/// Buildings further off than this are no part of the town that is defended.
const TOWN_CELLS: f32 = 4.6;

/// Returns the way to the town, if there is one.
pub fn build(map: &mut Map, art: &Art, lens: &Lens<'_>, rules: &FieldRules) -> Option<Vec2> {
    let land = lens.site.map;
    let shape = |cell: Cell| art.cover(land.get(LayerId::COVER, cell)).map(|cover| cover.shape);
    let is_wall = |cell: Cell| shape(cell) == Some(Shape::Masonry);
    for (cell, source) in trace(map, lens, is_wall, |image| pushed_out(image, 1.12)) {
        if !map.is_in_field(cell) && !is_wet(map, cell) {
            map.set(LayerId::COVER, cell, land.get(LayerId::COVER, source));
        }
    }
    let is_way = |cell: Cell| &**land.get(LayerId::GROUND, cell) == ROAD || shape(cell) == Some(Shape::Deck);
    let deck = art.covers().find(|(_, cover)| cover.shape == Shape::Deck).map_or(NO_COVER, |(name, _)| name);
    for (cell, _) in trace(map, lens, is_way, |image| image) {
        let is_molten = art
            .ground(map.get(LayerId::BIOME, cell), map.get(LayerId::GROUND, cell))
            .is_some_and(|(_, ground)| ground.molten);
        if is_wet(map, cell) || is_molten {
            map.set(LayerId::COVER, cell, deck);
        } else {
            map.set(LayerId::GROUND, cell, ROAD);
            map.set(LayerId::COVER, cell, NO_COVER);
        }
    }

    // People go about their own business; only what is built shows.
    let is_built = |entity: &&Entity| {
        let is_person = |fields: &cartouche_formats::pack::EntityKind| {
            fields.marker
                || fields.fields.values().any(|own| {
                    matches!(own, FieldType::Character | FieldType::Clip | FieldType::Army | FieldType::Unit)
                })
        };
        entity.cell != lens.site.cell
            && lens.apart(entity.cell).length() <= REACH
            && blocks(art, entity)
            && art.entity_kind(&entity.kind).is_some_and(|kind| !is_person(kind))
    };
    let mut built: Vec<&Entity> = land.entities().map(|(_, entity)| entity).filter(is_built).collect();
    built.sort_by_key(|entity| (land.grid().distance(entity.cell, lens.site.cell), entity.cell));
    for entity in &built {
        let mut copy = Entity::new(&entity.kind, Cell::default());
        (copy.facing, copy.variant, copy.size) = (entity.facing, entity.variant, entity.size * 1.35);
        copy.fields.extend(
            entity
                .fields
                .iter()
                .filter(|(name, _)| matches!(name.as_str(), "team" | SPRITE_FIELD))
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        stand(map, art, lens, copy, lens.image(entity.cell), !is_wet(land, entity.cell));
    }
    let mut dice = Dice::new(Cell::default(), map.seed(), 3);
    for _ in 0..if built.is_empty() && !rules.decorations.is_empty() { 2 } else { 0 } {
        let (kind, way) = (&rules.decorations[dice.index(rules.decorations.len())], dice.offset(1.0));
        let image = pushed_out(Vec2::new(way.x, -way.y.abs()), 1.25);
        if walking_cost(map, art, map.grid().cell_at(lens.point(image))).is_some() {
            stand(map, art, lens, Entity::new(kind, Cell::default()), image, true);
        }
    }

    let parts = built.iter().map(|entity| entity.cell).chain(lens.sources().filter(|&cell| is_wall(cell)));
    let near: Vec<Vec2> = parts.map(|cell| lens.apart(cell)).filter(|apart| apart.length() <= TOWN_CELLS).collect();
    let pull: Vec2 = near.iter().map(|apart| *apart / apart.length_squared().max(1.0)).sum();
    pull.try_normalize().filter(|_| near.len() >= rules.town.into())
}

/// A place that is at least this far out, in the same direction.
fn pushed_out(image: Vec2, least: f32) -> Vec2 {
    let edge = image.abs().max_element();
    if edge > 0.0 { image * (edge.max(least) / edge) } else { Vec2::X * least }
}

/// Sets an entity down in the scenery, as near to its image as there is room.
fn stand(map: &mut Map, art: &Art, lens: &Lens<'_>, mut entity: Entity, image: Vec2, needs_land: bool) {
    let least = if image.y > image.x.abs() * 0.7 { 1.5 } else { 1.27 };
    let wanted = map.grid().cell_at(lens.point(pushed_out(image, least)));
    let is_free = |&cell: &Cell| {
        map.contains(cell)
            && map.grid().steps(cell).all(|next| !map.is_in_field(next))
            && is_wet(map, cell) != needs_land
            && &**map.get(LayerId::GROUND, cell) != ROAD
            && art
                .cover(map.get(LayerId::COVER, cell))
                .is_none_or(|cover| !matches!(cover.shape, Shape::Masonry | Shape::Fence | Shape::Deck))
            && map.entities().all(|(_, other)| map.grid().distance(other.cell, cell) > 1)
    };
    let Some(cell) = map.grid().disc(wanted, 2.0).filter(is_free).min_by_key(|&cell| map.grid().distance(cell, wanted))
    else {
        return;
    };
    if needs_land {
        let biome = map.get(LayerId::BIOME, cell).clone();
        set(map, cell, [&biome, role(art, &biome, 0), NO_COVER], map.level(cell));
    }
    entity.cell = cell;
    map.replace_entity(&id_at(map, cell, 1), Some(entity));
}

/// The cells of the lines that join each pair of neighbours on the adventure map, each with one of that pair.
fn trace(
    map: &Map,
    lens: &Lens<'_>,
    is_part: impl Fn(Cell) -> bool,
    place: impl Fn(Vec2) -> Vec2,
) -> Vec<(Cell, Cell)> {
    let (land, grid) = (lens.site.map, map.grid());
    let image = |cell: Cell| grid.cell_at(lens.point(place(lens.image(cell))));
    let mut cells: Vec<(Cell, Cell)> = Vec::new();
    for from in lens.sources().filter(|&cell| is_part(cell)) {
        let cuts_corner = |to: Cell| {
            land.grid() == Grid::Square
                && to.x != from.x
                && to.y != from.y
                && (is_part(Cell::new(to.x, from.y)) || is_part(Cell::new(from.x, to.y)))
        };
        // Off the map's edge, a cell reads as the last one, so what reaches the edge runs on.
        for to in land.grid().steps(from).filter(|&to| {
            is_part(to)
                && !cuts_corner(to)
                && if land.contains(to) { to > from } else { to.x == from.x || to.y == from.y }
        }) {
            let end = if land.contains(to) {
                image(to)
            } else {
                grid.cell_at(lens.point(place(lens.image(from) + (lens.apart(to) - lens.apart(from)) * 3.0)))
            };
            cells.extend(grid.line(image(from), end).filter(|&cell| map.contains(cell)).map(|cell| (cell, from)));
        }
    }
    cells
}
