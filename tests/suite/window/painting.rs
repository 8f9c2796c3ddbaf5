//! Gestures on the map canvas.

use cartouche_formats::map::{Cell, LayerId};
use egui::{Key, Modifiers, PointerButton, vec2};

use super::Window;
use crate::folder::{Folder, text, texts};

impl Window {
    pub fn cells_with(&mut self, map: &str, layer: LayerId, value: &str) -> Vec<Cell> {
        let map = self.editor().project().map(map).unwrap();
        map.cells().filter(|&cell| &**map.get(layer, cell) == value).collect()
    }
}

#[test]
fn a_click_on_a_hilltop_paints_that_cell_at_any_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let folder = Folder::starter();
        let row = "  \"111111111111111111111111\",\n";
        folder.change(
            "maps/meadow.toml",
            &row.repeat(6),
            &(row.repeat(3) + &"  \"111111111111111777111111\",\n".repeat(3)),
        );
        let mut window = Window::sized(folder.path(), None, vec2(1280.0, 720.0), scale);
        window.click("Paint rocks");
        window.press(Key::OpenBracket);
        window.click_at(window.cell(16, 4), PointerButton::Primary, 1);
        assert_eq!(window.cells_with("meadow", LayerId::COVER, "rocks"), [Cell::new(16, 4)], "at {scale}");
    }
}

#[test]
fn a_new_hex_map_can_be_filled_picked_from_and_erased() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.click("New map…");
    window.write("field");
    window.fill_in("Width", "11");
    window.fill_in("Height", "9");
    window.click("Hex rows");
    window.click("Create");
    window.click("Paint shrubs");
    window.press(Key::F);
    window.click_at(window.cell(5, 4), PointerButton::Primary, 1);
    window.click("Paint trees");
    window.click_at(window.cell(2, 2), PointerButton::Secondary, 1);
    assert!(window.shows("paint shrubs"));
    window.press(Key::E);
    window.click_at(window.cell(5, 4), PointerButton::Primary, 1);
    assert_eq!(window.cells_with("field", LayerId::COVER, "shrubs").len(), 99 - 7);
}

#[test]
fn escape_cancels_a_stroke() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    let before = texts(window.editor());
    window.click("Paint trees");
    window.hold_down(&[window.cell(4, 4), window.cell(9, 4)]);
    assert!(texts(window.editor()) != before);
    window.press(Key::Escape);
    window.let_go(window.cell(12, 4));
    assert!(texts(window.editor()) == before && window.editor().history().done().len() == 0);
}

#[test]
fn someone_on_the_map_can_be_moved_edited_and_deleted() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.drag(&[window.cell(13, 11), window.cell(16, 7)]);
    window.pick("Character", "Miller");
    window.pick("Talk", "Start");
    window.click("Face east");
    let moved = "{ kind = \"character\", x = 16, y = 7, fields = { character = \"Miller\", talk = \"Start\" } }";
    assert!(text(window.editor(), "maps/meadow.toml").contains(moved), "{}", text(window.editor(), "maps/meadow.toml"));
    assert!(window.editor().project().character("Miller").unwrap().portrait.is_some());
    window.press(Key::Delete);
    assert!(!text(window.editor(), "maps/meadow.toml").contains("Miller"));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(text(window.editor(), "maps/meadow.toml").contains(moved));
}
