//! What level designers do, without a window.

pub mod art;
mod entities;
mod generating;
mod look;
mod selections;
mod strokes;

use std::collections::BTreeSet;

use cartouche_editor::maps::{Paint, Tool};
use cartouche_editor::{Edit, EditError};
use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map, Shifted};

use crate::map_tools::Painter;

const GRIDS: [Grid; 5] = [
    Grid::Square,
    Grid::HexRows(Shifted::Odd),
    Grid::HexRows(Shifted::Even),
    Grid::HexColumns(Shifted::Odd),
    Grid::HexColumns(Shifted::Even),
];

fn ground(name: &str) -> Paint {
    Paint::Ground { biome: "temperate".into(), name: name.into() }
}

fn cells_with(map: &Map, layer: LayerId, value: &str) -> BTreeSet<Cell> {
    map.cells().filter(|&cell| &**map.get(layer, cell) == value).collect()
}

/// The cells of `cells` that can be reached from `from` across their sides.
fn joined(map: &Map, cells: &BTreeSet<Cell>, from: Cell) -> BTreeSet<Cell> {
    let (mut seen, mut waiting) = (BTreeSet::from([from]), vec![from]);
    while let Some(cell) = waiting.pop() {
        waiting.extend(map.neighbours(cell).filter(|next| cells.contains(next) && seen.insert(*next)));
    }
    seen
}

impl Painter {
    fn woods(&self) -> BTreeSet<Cell> {
        cells_with(self.map(), LayerId::COVER, "trees")
    }

    /// With whatever paint is held.
    fn use_tool(&mut self, tool: Tool, path: &[(i32, i32)]) {
        self.stroke(tool, self.tools.paint.clone(), 1, path);
    }

    fn put(&mut self, id: &str, entity: Entity) {
        self.editor
            .perform("Put", vec![Edit::Entity { file: self.file.clone(), id: id.into(), entity: Some(entity) }])
            .unwrap();
    }

    fn entity(&self, id: &str) -> &Entity {
        self.map().entity(&Id::from(id)).unwrap()
    }

    fn change(&mut self, change: impl FnOnce(&Map) -> Result<Map, EditError>) {
        let edit = Edit::map(&self.file, change(self.map()).unwrap());
        self.editor.perform("Change", vec![edit]).unwrap();
    }
}
