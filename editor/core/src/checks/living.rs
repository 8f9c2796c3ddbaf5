//! Checks rooms and levels, that buildings fit, and that routes can be walked.

use std::collections::HashSet;

use cartouche_formats::command::Sort;
use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::pack::Shape;
use cartouche_formats::{Diagnostic, FilePath, did_you_mean};
use cartouche_runtime::generate::rooms::{self, NOTHING, SPAWN_KIND};
use cartouche_runtime::knowledge::words;
use cartouche_runtime::world::{Behaviour, Build, Commands, find_path, misfit, name_of};

use crate::maps::survey;

pub(super) fn check_map(build: &Build, file: &FilePath, map: &Map, diagnostics: &mut Vec<Diagnostic>) {
    let at = |cell: Cell, own: Diagnostic| own.at_position(map.cell_position(LayerId::GROUND, cell));
    let of_room = rooms::faults(build, map).into_iter();
    diagnostics
        .extend(of_room.map(|(cell, fault)| at(cell, Diagnostic::warning(file, "bad-room", fault)).at_cell(cell)));
    if let Some(level) = map.level.as_ref().filter(|level| level.fresh) {
        let items =
            level.keys.iter().chain(&level.treasure).filter_map(|item| Commands::of(build).misfit(Sort::Item, item));
        let faults = items.chain(rooms::build(build, level).err().map(|error| error.to_string()));
        diagnostics.extend(faults.map(|fault| {
            at(
                Cell::default(),
                Diagnostic::error(file, "bad-level", format!("It cannot be built on each visit. {fault}")),
            )
        }));
    }
    let mut occupied: Option<HashSet<Cell>> = None;
    for (id, entity) in map.entities() {
        let of_building = misfit(map, &build.art, entity, Some(id))
            .map(|(own, _)| ("misfit", entity.cell, format!("does not fit. {own}")))
            .or_else(|| burial(build, map, entity));
        let of_route = Behaviour::of(entity).map(|own| {
            route_faults(build, map, entity, own, occupied.get_or_insert_with(|| survey::barred(map, &build.art)))
        });
        for (code, cell, fault) in
            of_building.into_iter().chain(of_route.into_iter().flatten()).chain(field_fault(build, entity))
        {
            let message = format!("{} at {} {fault}", name_of(entity), entity.cell);
            diagnostics
                .push(Diagnostic::warning(file, code, message).at_position(map.entity_position(id)).at_cell(cell));
        }
    }
}

/// A code, a cell, and the end of a sentence that begins with the entity.
type Fault = (&'static str, Cell, String);

/// Mountains that were painted over a building hide it.
fn burial(build: &Build, map: &Map, entity: &Entity) -> Option<Fault> {
    let cover = map.get(LayerId::COVER, entity.cell);
    let is_buried =
        build.art.cover(cover)?.shape == Shape::Range && build.art.entity_kind(&entity.kind)?.group == "Buildings";
    is_buried.then(|| {
        ("misfit", entity.cell, format!("is buried under the {}. Erase them there, or move it.", words(cover)))
    })
}

fn route_faults(
    build: &Build,
    map: &Map,
    entity: &Entity,
    behaviour: Behaviour,
    occupied: &HashSet<Cell>,
) -> Vec<Fault> {
    let Some(route) = entity.route(map.grid()) else {
        return vec![("bad-field", entity.cell, "has a route that cannot be read. Draw it again.".into())];
    };
    let (mut from, mut faults) = (entity.cell, Vec::<Fault>::new());
    for (number, &to) in (1..).zip(&route).filter(|_| behaviour.has_route()) {
        match find_path(map, &build.art, from, to, false, |cell| occupied.contains(&cell)) {
            Some(_) => from = to,
            None => faults.push((
                "unreachable-point",
                to,
                format!("cannot walk to point {number} of its route, at {to}. Move it, or clear a way."),
            )),
        }
    }
    let is_aimless = route.is_empty()
        && (behaviour == Behaviour::Patrol || (behaviour == Behaviour::Gather && entity.text("target").is_none()));
    // In a room, a patrol gets its route when the level is built.
    faults.extend(
        (is_aimless && map.room.is_none())
            .then(|| ("bad-field", entity.cell, "has nowhere to go. Draw its route.".into())),
    );
    faults
}

fn field_fault(build: &Build, entity: &Entity) -> Option<Fault> {
    let fault = if entity.kind == SPAWN_KIND {
        let (tables, name) = (&build.project.manifest()?.value().spawns, entity.text("table").unwrap_or_default());
        match tables.get(name) {
            None if name.is_empty() => "has no table to draw from.".into(),
            None => match did_you_mean(name, tables.keys().map(String::as_str)) {
                guess if guess.is_empty() => {
                    format!("draws from “{name}”, which holds nothing. Add to it in the inspector.")
                }
                guess => format!("draws from “{name}”, which is no table.{guess}"),
            },
            Some(table) => {
                let unknown = table
                    .keys()
                    .filter(|own| *own != NOTHING)
                    .find_map(|own| Commands::of(build).misfit(Sort::Thing, own))?;
                format!("draws from the table “{name}”. {unknown}")
            }
        }
    } else {
        let name =
            entity.text(Behaviour::FIELD).filter(|_| Behaviour::of(entity).is_none() && entity.object.is_none())?;
        format!(
            "is told to “{name}”. Write one of: {}.",
            Vec::from_iter(Behaviour::ALL.iter().map(|own| own.name())).join(", ")
        )
    };
    Some(("bad-field", entity.cell, fault))
}
