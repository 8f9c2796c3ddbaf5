//! Selecting, moving, pasting, turning and resizing.

use cartouche_editor::maps::{Paint, Stamp, Tool, Turn, templates};
use cartouche_editor::operations;
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, Entity, Facing, Grid, LayerId, Sheet, Tile};

use super::{GRIDS, cells_with};
use crate::folder::Folder;
use crate::map_tools::{Painter, trees, water};

impl Painter {
    fn turn(&mut self, turn: Turn) {
        self.tools.turn(&mut self.editor, &self.file, turn).unwrap();
    }

    /// Through the text that the clipboard would hold.
    fn copy(&mut self) {
        let text = self.tools.copy(self.map()).unwrap().map().text().into_owned();
        self.tools.hold_stamp(Stamp::parse(&text).unwrap());
    }
}

/// Tiled's issue 3431.
#[test]
fn a_flower_of_hexes_keeps_its_shape_on_another_row_and_through_six_turns() {
    for grid in &GRIDS[1..] {
        let folder = Folder::starter();
        let mut painter = Painter::blank(&folder, "new", *grid);
        painter.stroke(Tool::Brush, trees(), 3, &[(3, 3)]);
        painter.use_tool(Tool::Wand, &[(3, 3)]);
        painter.copy();
        painter.use_tool(Tool::Stamp, &[(8, 8)]);
        assert_eq!(
            painter.woods(),
            [Cell::new(3, 3), Cell::new(8, 8)].into_iter().flat_map(|middle| grid.disc(middle, 1.0)).collect()
        );

        painter.stroke(Tool::Brush, Paint::Height(4), 1, &[(9, 8)]);
        painter.use_tool(Tool::Wand, &[(8, 8)]);
        let before = painter.map().clone();
        for turn in 1..=6 {
            painter.turn(Turn::Clockwise);
            assert_eq!(
                (*painter.map() == before, painter.woods()),
                (turn == 6, cells_with(&before, LayerId::COVER, "trees")),
                "{grid:?} {turn}"
            );
        }
    }
}

/// Wesnoth's issue 11186.
#[test]
fn growing_a_map_at_the_left_and_top_keeps_every_cells_neighbours_and_its_entities() {
    for grid in GRIDS {
        let folder = Folder::starter();
        let mut painter = Painter::blank(&folder, "new", grid);
        painter.change(|map| {
            let mut map = operations::with_layer(map, "name", None)?;
            let layer = map.find_layer("name").unwrap();
            map.cells().for_each(|cell| drop(map.set(layer, cell, &format!("c{}-{}", cell.x, cell.y))));
            Ok(map)
        });
        painter.put("well", Entity::new("well", Cell::new(4, 5)));
        let old = painter.map().clone();
        painter.change(|map| operations::resized(map, [1, 1, 0, 0]));
        painter.editor.save().unwrap();
        let (new, layer) = (folder.open().project().map("new").unwrap().clone(), old.find_layer("name").unwrap());
        let around = |map: &cartouche_formats::map::Map, cell: Cell| {
            map.neighbours(cell)
                .map(|next| map.get(layer, next).to_string())
                .filter(|name| name != "none")
                .collect::<Vec<_>>()
        };
        old.cells().for_each(|cell| {
            assert_eq!(around(&old, cell), around(&new, Cell::new(cell.x + 1, cell.y + 1)), "{grid:?} {cell}")
        });
        assert_eq!(&**new.get(layer, new.entities().next().unwrap().1.cell), "c4-5");
        for (cut, left) in [(-5, 1), (-6, 0)] {
            assert_eq!(operations::cut_off(&new, [cut, 0, 0, 0]).count(), 1 - left);
            assert_eq!(operations::resized(&new, [cut, 0, 0, 0]).unwrap().entities().count(), left);
        }
    }
}

#[test]
fn a_lassoed_piece_moves_with_its_entities_and_spares_what_it_passes_over() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.stroke(Tool::Brush, water(), 1, &[(5, 0), (5, 11)]);
    painter.stroke(Tool::Brush, trees(), 1, &[(1, 1), (2, 1)]);
    painter.put("well", Entity::new("well", Cell::new(1, 2)));
    painter.use_tool(Tool::Lasso, &[(0, 0), (3, 0), (3, 3), (0, 3)]);
    painter.use_tool(Tool::Lasso, &[(2, 2), (5, 2)]);
    painter.use_tool(Tool::Lasso, &[(5, 2), (9, 7)]);
    assert_eq!(
        (painter.woods(), painter.entity("well").cell),
        ([Cell::new(8, 6), Cell::new(9, 6)].into(), Cell::new(8, 7))
    );
    assert_eq!(painter.count(LayerId::GROUND, "water"), 12);
    painter.turn(Turn::FlipAcross);
    assert_eq!((painter.entity("well").cell, painter.entity("well").facing), (Cell::new(9, 7), Facing::West));
}

#[test]
fn a_saved_stamp_takes_its_tiles_and_references_to_another_map() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.change(|map| operations::with_layer(map, "floor", Some(Sheet::new("floors", [16, 16]))));
    painter.stroke(
        Tool::Brush,
        Paint::Tile { layer: "floor".into(), tile: Tile { column: 2, row: 1, ..Tile::default() } },
        1,
        &[(2, 2)],
    );
    painter.put("chest", Entity::new("chest", Cell::new(1, 1)));
    painter.put("guard", Entity::new("knight", Cell::new(3, 1)).with("target", "chest"));
    painter.use_tool(Tool::Marquee, &[(0, 0), (4, 4)]);
    let edit =
        templates::save_stamp(painter.editor.project(), "vault", &painter.tools.copy(painter.map()).unwrap()).unwrap();
    painter.editor.perform("Save", vec![edit]).unwrap();
    painter.editor.save().unwrap();

    let mut painter = Painter::on(&folder, "meadow");
    painter
        .tools
        .hold_stamp(Stamp::new(painter.editor.project().document(&FilePath::stamp("vault")).unwrap().map().unwrap()));
    painter.turn(Turn::FlipAcross);
    painter.use_tool(Tool::Stamp, &[(5, 5)]);
    let map = painter.map();
    assert_eq!(&**map.get(map.find_layer("floor").unwrap(), Cell::new(5, 5)), "2,1h");
    let (_, guard) = map.entities().find(|(_, entity)| entity.kind == "knight").unwrap();
    assert_eq!((guard.cell, painter.entity(guard.text("target").unwrap()).cell), (Cell::new(4, 4), Cell::new(6, 4)));
}
