use cartouche_formats::map::Cell;
use egui::{Key, Modifiers};

use super::Window;
use crate::folder::{Folder, eventually, text, texts};
use crate::pipeline::short_story;
use crate::pipeline::tiled::{layer, tmx, with_sheet};

fn send(window: &mut Window, command: &str, field: &str, folder: &Folder, file: &str) {
    window.find(command);
    window.fill_in(field, folder.join(file).to_str().unwrap());
    window.press(Key::Enter);
}

#[test]
fn a_map_from_tiled_is_painted_on_and_goes_back() {
    let folder = with_sheet();
    folder.write("cave.tmx", tmx("orientation=\"orthogonal\"", &layer("<data encoding=\"csv\">4,4,4,4,4,4</data>")));
    let mut window = Window::open(&folder.join("game"));
    let before = texts(window.editor());
    send(&mut window, ">Import a Tiled", "File", &folder, "cave.tmx");
    window.drag(&[window.rect("Tile sheet").min + egui::vec2(4.0, 4.0); 2]);
    window.drag(&[window.cell(1, 1), window.cell(1, 1)]);
    let map = window.editor().project().map("cave").unwrap().clone();
    let painted = [1, 2].map(|x| map.get(map.find_layer("floor").unwrap(), Cell::new(x, 1)).to_string());
    assert_eq!(painted, ["set:0,0", "set:1,1"]);
    send(&mut window, ">Export the map", "File", &folder, "back.tmx");
    assert!(folder.read("back.tmx").contains("4,4,4,\n4,1,4"), "{}", folder.read("back.tmx"));
    (0..2).for_each(|_| window.press_with(Modifiers::COMMAND, Key::Z));
    assert_eq!(texts(window.editor()), before);
}

#[test]
fn a_line_is_translated_in_the_panel_and_the_running_preview_follows() {
    let folder = short_story();
    let mut window = Window::open(&folder.join("game"));
    window.find(">Translation");
    window.pick("Add a language", "German");
    window.wait_for("Missing: Ann: Good morning.");
    window.click("Missing: Ann: Good morning.");
    window.enter("Ann: Guten Morgen.");
    window.write("Bob: Viele.");
    window.wait_for("The placeholder {0} is missing.");
    assert!(text(window.editor(), "strings/de.csv").contains("de,line:a,Ann: Guten Morgen.,"));
    window.press(Key::F5);
    window.read_line();
    assert!(window.shows("Good morning."), "{:?}", window.names());
    window.pick("Language of the preview", "Deutsch");
    window.read_line();
    assert!(window.shows("Guten Morgen."), "{:?}", window.names());
}

#[test]
fn an_imported_table_is_one_step_of_undo() {
    let folder = short_story();
    folder.write("fr.csv", "id;text\nline:c;Payer\n");
    let mut window = Window::open(&folder.join("game"));
    send(&mut window, ">Import a string table", "File", &folder, "fr.csv");
    window.wait_for("Done: Pay");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.editor().project().translations().count(), 0);
}

#[test]
fn saving_exports_for_the_engine() {
    let folder = short_story();
    let mut window = Window::open(&folder.join("game"));
    window.press_with(Modifiers::COMMAND, Key::E);
    window.click("On save");
    window.fill_in("Folder", folder.join("engine").to_str().unwrap());
    window.press(Key::Enter);
    assert!(!folder.join("engine/strings/fr.csv").exists() && folder.join("engine/story.yarnproject").exists());
    folder.write("fr.csv", "id,text\nline:c,Payer\n");
    send(&mut window, ">Import a string table", "File", &folder, "fr.csv");
    window.press_with(Modifiers::COMMAND, Key::S);
    eventually(|| {
        window.settle();
        std::fs::read_to_string(folder.join("engine/strings/fr.csv")).is_ok_and(|own| own.contains("Payer"))
    });
}
