//! Checks that what a map names exists.

use std::collections::{BTreeMap, BTreeSet};

use cartouche_formats::command::Sort;
use cartouche_formats::map::{Cell, Entity, HIGHEST, LayerId, Map, UNREADABLE};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Colour, Diagnostic, FilePath, Position, Value, did_you_mean};
use cartouche_runtime::art::{Art, DEEP_WATER, NO_COVER, Shelf, WATER};
use cartouche_runtime::battle::{Setup, Side};
use cartouche_runtime::world::{self, Build, Commands, START_KIND, name_of, walking_cost};

pub(super) fn check(build: &Build, diagnostics: &mut Vec<Diagnostic>) {
    for (name, map) in build.project.maps() {
        let file = FilePath::map(name);
        let known = diagnostics.len();
        check_map(build, &file, map, diagnostics);
        // An edited map has no lines and columns until it is written out and read again.
        if diagnostics[known..].iter().any(|fault| fault.position == Position::default()) {
            diagnostics.truncate(known);
            check_map(build, &file, &Map::read(&file, map.text().into()).0, diagnostics);
        }
    }
}

fn check_map(build: &Build, file: &FilePath, map: &Map, diagnostics: &mut Vec<Diagnostic>) {
    check_layers(file, map, &build.art, diagnostics);
    super::battles::check_map(build, file, map, diagnostics);
    super::living::check_map(build, file, map, diagnostics);
    let tiled = || map.layers().filter_map(|(_, layer)| Some((layer, layer.sheet()?)));
    let values = tiled().flat_map(|(layer, _)| layer.legend().map(|own| &**own));
    let shown = map.entities().filter_map(|(_, entity)| entity.object.as_ref()?.tile.as_deref());
    let sets = BTreeSet::from_iter(values.chain(shown).filter_map(|value| Some(value.rsplit_once(':')?.0)));
    let tilesets = &build.art.definitions().tilesets;
    let unknown = sets
        .iter()
        .filter(|name| !tilesets.contains_key(**name))
        .map(|name| format!("No pack has the tileset “{name}”."));
    let of_sets = sets
        .iter()
        .filter_map(|name| tilesets.get(*name))
        .flat_map(|set| set.parts.values().map(|own| &own.picture).chain([&set.picture]));
    let of_layers = map.tiling.iter().flat_map(|tiling| &tiling.layers).map(|own| &own.picture);
    let pictures = BTreeSet::from_iter(
        tiled().map(|(_, sheet)| &sheet.picture).chain(of_sets).chain(of_layers).filter(|name| !name.is_empty()),
    );
    let missing =
        unknown.chain(pictures.into_iter().filter_map(|name| super::missing_picture(&build.art, Shelf::Tiles, name)));
    diagnostics.extend(missing.map(|message| {
        Diagnostic::warning(file, "missing-picture", message)
            .at_position(map.cell_position(LayerId::GROUND, Cell::default()))
    }));
    let unheard = map.music.as_ref().and_then(|name| Commands::of(build).misfit(Sort::Music, name));
    diagnostics.extend(unheard.map(|message| {
        Diagnostic::warning(file, "unknown-music", message)
            .at_position(map.cell_position(LayerId::GROUND, Cell::default()))
    }));
    if let Some(weather) =
        map.sky.weather.as_ref().filter(|name| !build.art.definitions().emitters.contains_key(&***name))
    {
        let message = format!("The weather is “{weather}”, and no pack has such an emitter.");
        diagnostics.push(
            Diagnostic::warning(file, "unknown-emitter", message)
                .at_position(map.cell_position(LayerId::GROUND, Cell::default())),
        );
    }
    for (id, entity) in map.entities() {
        diagnostics.extend(entity_faults(build, map, entity).into_iter().map(|(code, fault)| {
            let message = format!("{} at {} {fault}", name_of(entity), entity.cell);
            let report = if matches!(code, "unknown-character" | "no-footing" | "missing-picture" | "unknown-emitter") {
                Diagnostic::warning
            } else {
                Diagnostic::error
            };
            report(file, code, message).at_position(map.entity_position(id)).at_cell(entity.cell)
        }));
    }
}

fn check_layers(file: &FilePath, map: &Map, art: &Art, diagnostics: &mut Vec<Diagnostic>) {
    let mut check = |id: LayerId, code: &'static str, advice: &str, is_known: &dyn Fn(&str) -> bool| {
        let layer = map.layer(id);
        let unknown: Vec<bool> = layer.legend().map(|value| &**value != UNREADABLE && !is_known(value)).collect();
        if !unknown.contains(&true) {
            return;
        }
        let mut found: BTreeMap<&str, (Cell, usize)> = BTreeMap::new();
        for cell in map.cells().filter(|&cell| unknown[layer.index(cell)]) {
            found.entry(layer.get(cell)).or_insert((cell, 0)).1 += 1;
        }
        diagnostics.extend(found.into_iter().map(|(value, (cell, count))| {
            let others = if count > 1 { format!(" and {} more", count - 1) } else { String::new() };
            let message = format!("Unknown {} “{value}” at cell {cell}{others}. {advice}", layer.name());
            Diagnostic::error(file, code, message).at_position(map.cell_position(id, cell)).at_cell(cell)
        }));
    };
    let repaint = "Add it to a pack, or paint over it.";
    check(LayerId::BIOME, "unknown-biome", repaint, &|name| art.biome(name).is_some());
    check(LayerId::GROUND, "unknown-ground", repaint, &|name| art.has_ground(name));
    check(LayerId::COVER, "unknown-cover", repaint, &|name| name == NO_COVER || art.cover(name).is_some());
    check(LayerId::HEIGHT, "bad-cell", "Heights run from 0 to 7.", &|level| {
        level.parse().is_ok_and(|level: u8| level <= HIGHEST)
    });
    check(LayerId::PASSABLE, "bad-cell", "Use auto, yes or no.", &|value| matches!(value, "auto" | "yes" | "no"));
    check(LayerId::COST, "bad-cell", "Use auto or a whole number.", &|value| {
        value == "auto" || value.parse::<u32>().is_ok()
    });
}

/// Each fault's code, and the end of a sentence that begins with the entity.
fn entity_faults(build: &Build, map: &Map, entity: &Entity) -> Vec<(&'static str, String)> {
    let Build { project, art, program, .. } = build;
    let mut faults: Vec<(&'static str, String)> = Vec::new();
    // Tiled's objects often reach in from outside.
    if !map.contains(entity.cell) && entity.object.is_none() {
        faults.push(("outside-map", "stands outside the map.".into()));
    } else if (entity.kind == START_KIND || entity.text("character").is_some())
        && [WATER, DEEP_WATER].contains(&&**map.get(LayerId::GROUND, entity.cell))
        && walking_cost(map, art, entity.cell).is_none()
    {
        faults.push(("no-footing", "stands in water. Move it, or paint ground under it.".into()));
    }
    let Some(kind) = art.entity_kind(&entity.kind) else {
        let guess = did_you_mean(&entity.kind, art.entity_kinds().map(|(name, _)| name.as_str()));
        faults.push(("unknown-entity-kind", format!("is of the kind “{}”, which no pack has.{guess}", entity.kind)));
        return faults;
    };
    faults.extend(kind.fields.iter().filter_map(|(field, wanted)| {
        match (wanted, entity.fields.get(field)?) {
            (FieldType::Number, Value::Number(_)) | (FieldType::Bool, Value::Bool(_)) => None,
            (FieldType::Number | FieldType::Bool, _) | (_, Value::Number(_) | Value::Bool(_)) => {
                Some(("bad-field", format!("has the wrong sort of value in its field “{field}”.")))
            }
            (_, Value::Text(text)) if text.is_empty() => None,
            (FieldType::Node, Value::Text(title)) if !program.has_node(title) => Some((
                "unknown-node",
                format!("starts the node “{title}”, which no script has.{}", did_you_mean(title, program.titles())),
            )),
            (FieldType::Character, Value::Text(name)) if project.character(name).is_none() => {
                Some(("unknown-character", "is not in the cast, so has no figure or portrait.".into()))
            }
            (FieldType::Map, Value::Text(name)) if project.map(name).is_none() => {
                Some(("unknown-map", format!("names the map “{name}”, which does not exist.")))
            }
            (FieldType::Battlefield, Value::Text(name)) => {
                build.battle_map(name).err().map(|fault| ("unknown-map", format!("has no field to fight on. {fault}")))
            }
            (FieldType::Item, Value::Text(name)) => Commands::of(build)
                .misfit(Sort::Item, name)
                .map(|fault| ("unknown-item", format!("names what the party cannot hold. {fault}"))),
            (FieldType::Army, Value::Text(name)) => {
                Setup::army(art, Some(name)).err().map(|fault| ("unknown-army", format!("cannot fight. {fault}")))
            }
            (FieldType::Unit, Value::Text(name)) if !art.definitions().units.contains_key(&**name) => {
                let guess = did_you_mean(name, art.definitions().units.keys().map(String::as_str));
                Some(("unknown-unit", format!("is of the unit “{name}”, which no pack has.{guess}")))
            }
            (FieldType::Side, Value::Text(name)) if Side::BOTH.iter().all(|side| side.name() != &**name) => {
                Some(("bad-field", format!("is on the side “{name}”. Write attacker or defender.")))
            }
            (FieldType::Entity, Value::Text(id)) if map.entity(&(&**id).into()).is_none() => {
                Some(("unknown-entity", format!("refers in “{field}” to an entity that is no longer on this map.")))
            }
            (FieldType::Entrance, Value::Text(id)) => {
                let name = world::field(kind, entity, FieldType::Map)?;
                let is_lost = project.map(name)?.entity(&(&**id).into()).is_none();
                is_lost
                    .then(|| ("unknown-entity", format!("leads to an entrance that is no longer on the map “{name}”.")))
            }
            (FieldType::Colour, Value::Text(text)) => {
                text.parse::<Colour>().err().map(|fault| ("bad-field", format!("has a faulty colour: {fault}.")))
            }
            (FieldType::Sprite, Value::Text(name)) => super::missing_picture(art, Shelf::Sprites, name)
                .map(|fault| ("missing-picture", format!("shows a placeholder. {fault}"))),
            (FieldType::Emitter, Value::Text(name)) if !art.definitions().emitters.contains_key(&**name) => {
                Some(("unknown-emitter", format!("names the emitter “{name}”, which no pack has.")))
            }
            (FieldType::Condition, Value::Text(condition)) => program
                .check_condition(condition)
                .err()
                .map(|fault| ("bad-condition", format!("has a faulty condition. {fault}"))),
            _ => None,
        }
    }));
    faults
}
