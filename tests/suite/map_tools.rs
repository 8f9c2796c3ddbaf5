//! The map tools, without a window.

use cartouche_editor::maps::{MapTools, Paint, Pointer, Tool};
use cartouche_editor::{Editor, operations};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, Grid, LayerId, Map, Shifted};

use crate::folder::{Folder, texts};

pub struct Painter {
    pub editor: Editor,
    pub tools: MapTools,
    pub file: FilePath,
}

pub fn water() -> Paint {
    Paint::Ground { biome: "temperate".into(), name: "water".into() }
}

pub fn trees() -> Paint {
    Paint::Cover("trees".into())
}

pub fn pointer((x, y): (i32, i32)) -> Pointer {
    Pointer { cell: Cell::new(x, y), ..Pointer::default() }
}

impl Painter {
    pub fn on(folder: &Folder, map: &str) -> Self {
        Self { editor: folder.open(), tools: MapTools::default(), file: FilePath::map(map) }
    }

    /// On a new, plain map of 12 by 12.
    pub fn blank(folder: &Folder, name: &str, grid: Grid) -> Self {
        let mut painter = Self::on(folder, name);
        let map = operations::blank_map(painter.editor.art(), grid, [12, 12], "temperate", 1);
        painter.editor.perform("Add", operations::add_map(painter.editor.project(), name, map).unwrap()).unwrap();
        painter
    }

    pub fn map(&self) -> &Map {
        self.editor.project().document(&self.file).unwrap().map().unwrap()
    }

    pub fn hold_down(&mut self, tool: Tool, paint: Paint, size: u32, path: &[(i32, i32)]) {
        (self.tools.tool, self.tools.paint, self.tools.brush.size) = (tool, paint, size);
        let entity =
            self.map().entities().find(|(_, entity)| entity.cell == pointer(path[0]).cell).map(|(id, _)| id.clone());
        self.tools.press(&mut self.editor, &self.file, &Pointer { entity, ..pointer(path[0]) }).unwrap();
        path.iter().for_each(|&cell| self.tools.drag(&mut self.editor, &self.file, &pointer(cell)).unwrap());
    }

    pub fn stroke(&mut self, tool: Tool, paint: Paint, size: u32, path: &[(i32, i32)]) {
        self.hold_down(tool, paint, size, path);
        self.tools.release(&mut self.editor, &self.file);
    }

    pub fn count(&self, layer: LayerId, value: &str) -> usize {
        self.map().cells().filter(|&cell| &**self.map().get(layer, cell) == value).count()
    }
}

#[test]
fn a_brush_of_three_covers_a_cell_and_all_around_it_on_every_grid() {
    for (grid, count) in [(Grid::Square, 9), (Grid::HexRows(Shifted::Odd), 7), (Grid::HexColumns(Shifted::Even), 7)] {
        for middle in [(5, 5), (6, 6)] {
            let folder = Folder::starter();
            let mut painter = Painter::blank(&folder, "new", grid);
            let shown = painter.tools.footprint(painter.map(), &pointer(middle), 100);
            painter.stroke(Tool::Brush, trees(), 3, &[middle]);
            assert_eq!((shown.len(), painter.count(LayerId::COVER, "trees")), (count, count));
            assert!(shown.iter().all(|&cell| &**painter.map().get(LayerId::COVER, cell) == "trees"));
        }
    }
}

#[test]
fn a_quick_stroke_has_no_gaps_raises_each_cell_once_and_is_one_step() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.stroke(Tool::Brush, Paint::Raise, 1, &[(0, 3), (500, 3), (0, 3)]);
    assert_eq!((painter.count(LayerId::HEIGHT, "2"), painter.count(LayerId::HEIGHT, "3")), (12, 0));
    painter.editor.undo();
    assert_eq!(painter.count(LayerId::HEIGHT, "1"), 144);
}

#[test]
fn fill_stops_at_a_river_and_erase_and_pick_follow_the_paint_held() {
    let folder = Folder::starter();
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.stroke(Tool::Brush, water(), 1, &[(4, 0), (4, 11)]);
    painter.stroke(Tool::Fill, trees(), 1, &[(0, 0)]);
    assert_eq!(painter.count(LayerId::COVER, "trees"), 48);
    painter.stroke(Tool::Erase, trees(), 3, &[(3, 5)]);
    assert_eq!((painter.count(LayerId::COVER, "trees"), painter.count(LayerId::GROUND, "water")), (42, 12));
    painter.stroke(Tool::Pick, trees(), 1, &[(4, 5)]);
    assert_eq!((painter.tools.tool, &painter.tools.paint), (Tool::Brush, &water()));
}

#[test]
fn a_new_biome_keeps_the_woods_and_water_and_changes_the_ground() {
    let folder = Folder::starter();
    let mut painter = Painter::on(&folder, "meadow");
    let counts = |painter: &Painter| {
        [(LayerId::COVER, "trees"), (LayerId::GROUND, "road"), (LayerId::GROUND, "grass")]
            .map(|(layer, value)| painter.count(layer, value))
    };
    let [woods, roads, _] = counts(&painter);
    painter.stroke(Tool::Fill, Paint::Biome("desert".into()), 1, &[(3, 3)]);
    assert_eq!((counts(&painter), painter.count(LayerId::BIOME, "desert")), ([woods, roads, 0], 24 * 18));
}

#[test]
fn undo_in_the_middle_of_a_drag_cancels_it_and_nothing_else() {
    let folder = Folder::starter();
    let mut painter = Painter::on(&folder, "meadow");
    painter.stroke(Tool::Select, trees(), 1, &[(13, 11), (15, 9)]);
    let moved = texts(&painter.editor);
    assert!(moved["maps/meadow.toml"].contains("x = 15, y = 9"));
    painter.hold_down(Tool::Brush, water(), 3, &[(2, 2), (6, 2)]);
    painter.editor.undo();
    painter.tools.drag(&mut painter.editor, &painter.file, &pointer((9, 2))).unwrap();
    painter.tools.release(&mut painter.editor, &painter.file);
    assert_eq!(texts(&painter.editor), moved);
    assert_eq!(painter.editor.history().done().collect::<Vec<_>>(), ["Move Pedlar"]);
}

#[test]
fn two_branches_that_paint_place_and_add_maps_merge_in_git() {
    let folder = Folder::starter();
    let git = |arguments: &str| {
        let mut command = std::process::Command::new("git");
        command.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
        crate::folder::Ran::of(command.args(arguments.split(' ')).current_dir(folder.path())).succeeded()
    };
    let work = |name: &str, row: i32, paint: Paint, old: &str| {
        let mut painter = Painter::blank(&folder, name, Grid::Square);
        painter.file = FilePath::map("meadow");
        painter.stroke(Tool::Brush, paint, 1, &[(0, row), (9, row)]);
        painter.stroke(Tool::Brush, Paint::Entity { kind: "well".into(), preset: None }, 1, &[(20, row)]);
        painter.editor.save().unwrap();
        folder.change("story/main.yarn", old, name);
        git("add -A");
        git("commit -m work");
    };
    for command in ["init -b main", "add -A", "commit -m start", "branch other"] {
        git(command);
    }
    work("north", 1, water(), "empty");
    git("checkout other");
    work("south", 7, Paint::Ground { biome: "temperate".into(), name: "deep-water".into() }, "Good");
    git("merge main -m merge");
    let painter = Painter::on(&folder, "meadow");
    assert_eq!(painter.editor.analysis().diagnostics, []);
    assert_eq!([painter.count(LayerId::GROUND, "water"), painter.count(LayerId::GROUND, "deep-water")], [10, 10]);
    assert_eq!((painter.map().entities().count(), painter.editor.project().maps().count()), (4, 3));
}
