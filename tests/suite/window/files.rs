//! The questions that keep work from being lost, and the ways to open things.

use egui::{Key, Modifiers, vec2};

use super::Window;
use crate::folder::{Folder, eventually, text};

const MAIN: &str = "story/main.yarn";

fn with_unsaved_line(folder: &Folder) -> Window {
    let mut window = Window::open(folder.path());
    window.find("An empty meadow");
    window.fill_in("Words of line 1", "Unsaved words.");
    window
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    pub fn drop_file(&mut self, path: &std::path::Path) {
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.into())));
        self.settle();
    }
}

#[test]
fn leaving_unsaved_work_asks_first() {
    let other = Folder::with(&[("bare.yarn", "title: Bare\n---\nHi.\n===\n")]);
    for (answer, has_left, is_saved) in [("Cancel", false, false), ("Save", true, true), ("Don't save", true, false)] {
        let folder = Folder::starter();
        let mut window = with_unsaved_line(&folder);
        window.drop_file(other.path());
        window.click(answer);
        assert_eq!(
            (window.has("Bare card"), folder.read(MAIN).contains("Unsaved words.")),
            (has_left, is_saved),
            "{answer}"
        );
        drop(window);
        assert_eq!(folder.open().recovery().is_some(), !has_left, "{answer}");
    }
}

#[test]
fn edits_are_offered_back_after_a_crash() {
    let folder = Folder::starter();
    let crashed = with_unsaved_line(&folder);
    folder.wait_for_journal("Unsaved words.");
    drop(crashed);
    let mut window = Window::open(folder.path());
    window.click("Restore");
    assert!(text(window.editor(), MAIN).contains("Unsaved words.") && window.has("1 file unsaved"));
}

#[test]
fn the_user_chooses_when_another_program_changes_an_edited_file() {
    let folder = Folder::starter();
    let mut window = with_unsaved_line(&folder);
    folder.change(MAIN, "An empty", "Their");
    eventually(|| {
        window.settle();
        window.has("Keep my edits")
    });
    window.settle();
    window.click("Reload from disk");
    assert!(text(window.editor(), MAIN).contains("Their meadow"));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert!(text(window.editor(), MAIN).contains("Unsaved words."));
}

#[test]
fn a_dropped_wesnoth_map_is_imported_and_a_bad_path_is_explained() {
    let (folder, maps) = (Folder::starter(), Folder::with(&[("isle.map", "Ww, Ww, Ww\nWw, Gg, Ww\n")]));
    let mut window = Window::open(folder.path());
    window.press_with(Modifiers::COMMAND, Key::O);
    window.enter(maps.path().to_str().unwrap());
    assert!(window.shows("holds no cartouche.toml and no .yarn files"));
    window.press(Key::Escape);
    window.drop_file(&maps.join("isle.map"));
    window.click("Import");
    assert!(window.has("3 × 2 hexes") && window.editor().project().map("isle").is_some());
}

#[test]
fn recent_projects_and_the_theme_are_remembered() {
    let (first, second, home) = (Folder::starter(), Folder::starter(), Folder::with(&[]));
    let open =
        |folder: &Folder| Window::sized(folder.path(), Some(&home.join("preferences.json")), vec2(1280.0, 720.0), 1.0);
    open(&first).find(">light theme");
    let mut window = open(&second);
    assert_eq!(window.0.ctx.theme(), egui::Theme::Light);
    window.click("File menu");
    window.click(first.path().file_name().unwrap().to_str().unwrap());
    assert_eq!(window.editor().project().root(), first.path().canonicalize().unwrap());
}

#[test]
fn a_backup_is_restored_from_the_file_menu() {
    let folder = Folder::starter();
    let (mut window, before) = (with_unsaved_line(&folder), folder.read(MAIN));
    window.press_with(Modifiers::COMMAND, Key::S);
    eventually(|| cartouche_editor::Backup::list(window.editor().project()).len() == 2);
    window.click("File menu");
    window.click("Restore a backup…");
    assert!(window.shows("−  Rowan: Unsaved words.") && window.shows("+  Rowan: An empty meadow"));
    assert!(window.shows("Before saving today at") || window.shows("Before saving yesterday at 23:59"));
    window.click(MAIN);
    window.click("Restore");
    assert!(window.shows("tick a file of it"));
    window.click(MAIN);
    window.click("Restore");
    assert!(text(window.editor(), MAIN) == before && window.has("1 file unsaved"));
}

#[test]
fn a_name_that_is_still_being_typed_is_offered_back_with_all_that_refers_to_it() {
    let folder = Folder::starter();
    let mut crashed = Window::open(folder.path());
    crashed.find("Somebody ought to paint");
    crashed.fill_in("Title", "the tinker");
    assert!(crashed.has("A new name unsaved") && text(crashed.editor(), MAIN).contains("title: Pedlar"));
    folder.wait_for_journal("title: TheTinker");
    drop(crashed);
    let mut window = Window::open(folder.path());
    window.click("Restore");
    assert!(text(window.editor(), "maps/meadow.toml").contains("talk = \"TheTinker\""));
    assert_eq!(window.editor().analysis().error_count(), 0);
}

#[test]
fn edits_from_a_crash_are_shown_and_merged_with_what_has_changed_since() {
    for (old, is_merged) in [("Good day.", true), ("An empty meadow", false)] {
        let folder = Folder::starter();
        let crashed = with_unsaved_line(&folder);
        folder.wait_for_journal("Unsaved words.");
        drop(crashed);
        folder.change(MAIN, old, "Newer work");
        let mut window = Window::open(folder.path());
        assert!(window.shows("+  Rowan: Unsaved words.") && window.shows("is replaced whole") != is_merged);
        window.click("Restore");
        let script = text(window.editor(), MAIN);
        assert_eq!(["Unsaved words.", "Newer work"].map(|own| script.contains(own)), [true, is_merged]);
        assert!(window.has("Words of line 1"));
    }
}

#[test]
fn a_script_keeps_both_its_unsaved_edits_and_another_programs() {
    let folder = Folder::starter();
    let mut window = with_unsaved_line(&folder);
    folder.change(MAIN, "Good day.", "Farewell.");
    window.wait_for("Keep both");
    window.click("Keep both");
    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(["Unsaved words.", "Farewell."].iter().all(|own| folder.read(MAIN).contains(own)));
}
