//! Battles, without a window.

mod campaign;
mod commands;
mod editing;
mod fields;
mod rules;

use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map};
use cartouche_formats::{Project, Value};
use cartouche_runtime::art::Art;

use crate::folder::Folder;

/// The built-in pack with another over it.
fn art_with(pack: &str) -> Arc<Art> {
    let folder = Folder::starter();
    folder.write("packs/test/pack.toml", pack);
    let project = Project::open(folder.path()).unwrap();
    assert!(project.documents().all(|(_, document)| document.diagnostics().is_empty()));
    Art::load(&project).0.into()
}

/// `T` is a tree, `~` water and a digit a height. Any other letter is ten of that unit: an attacker if it is a capital.
fn field(grid: Grid, rows: &[&str]) -> Map {
    let mut map = Map::new(grid, rows[0].len() as u32, rows.len() as u32, 1);
    map.battle = Some(Default::default());
    for (cell, symbol) in map.cells().zip(rows.concat().chars()) {
        match symbol {
            '.' => {}
            'T' => drop(map.set(LayerId::COVER, cell, "trees")),
            '~' => drop(map.set(LayerId::GROUND, cell, "water")),
            '0'..='7' => drop(map.set(LayerId::HEIGHT, cell, &symbol.to_string())),
            _ => drop(map.replace_entity(
                &symbol.to_string().as_str().into(),
                Some(troop(&symbol.to_lowercase().to_string(), symbol.is_uppercase(), cell)),
            )),
        }
    }
    map
}

fn troop(unit: &str, attacks: bool, cell: Cell) -> Entity {
    let mut troop =
        Entity::new("troop", cell).with("unit", unit).with("side", if attacks { "attacker" } else { "defender" });
    troop.fields.insert("count".into(), Value::Number(10.0));
    troop
}
