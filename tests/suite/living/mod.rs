//! Levels from rooms, settlements, and maps that live.

mod behaviours;
pub mod fixtures;
mod levels;
mod settlements;
mod skirmishes;

use cartouche_formats::Project;
use cartouche_formats::map::Map;
use cartouche_runtime::world::{Build, Game, Input, Start};

use crate::folder::Folder;

pub fn project(maps: impl IntoIterator<Item = (String, Map)>, story: &str) -> Folder {
    let folder = Folder::with(&[]);
    fixtures::write(folder.path(), maps, story).unwrap();
    folder
}

pub fn build(folder: &Folder) -> Build {
    Build::new(Project::open(folder.path()).unwrap()).0
}

pub fn field(map: Map, story: &str) -> (Folder, Game) {
    let folder = project([("field".into(), map)], story);
    let game = Game::new(build(&folder), &Start::Beginning, 1);
    (folder, game)
}

/// Walks to a cell, with no time passing for anyone else.
pub fn walk(game: &mut Game, cell: cartouche_formats::map::Cell) {
    assert!(game.walk_to(cell), "{cell}");
    while game.input(Input::Step) {}
}
