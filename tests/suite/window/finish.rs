//! Opens every panel and dialog in a small window. With `CARTOUCHE_PHOTOS=DIR` it photographs them, in both themes
//! and at 200% too.

use std::path::PathBuf;

use cartouche_editor::operations::Template;
use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::NodeT;

use super::Window;
use crate::folder::Folder;

const TABS: [(Key, &[&str]); 3] = [
    (Key::Num1, &["World", "Levels", "Art", "Troops", "Battle", "History", "Battlefield", "Canvas"]),
    (
        Key::Num2,
        &[
            "Script",
            "Story map",
            "Facts",
            "Variables",
            "Review",
            "Words",
            "Find",
            "Proof",
            "True here",
            "Translation",
            "Voices",
            "Graph",
        ],
    ),
    (Key::Num3, &["Watch", "Reports", "Coverage"]),
];
#[rustfmt::skip]
const DIALOGS: [&str; 26] = [
    "New project", "Open…", "Restore a backup", "Export for an engine", "Export the project as JSON", "Export the screenplay", "New map",
    "Import a Tiled", "Export the map", "Resize the map", "New layer", "New room", "Add pictures", "New battle map", "Commit, learn",
    "New script", "New character", "New location", "Export a string table", "Import a string table", "Export the recording", "Add reports",
    "Export the reports", "Check testers' saves", "Pack for playtesters", "Find anything",
];

impl Window {
    fn inspect(&mut self, name: &str, photos: Option<&PathBuf>) {
        self.0.remove_cursor();
        crate::folder::eventually(|| {
            self.settle();
            photos.is_none() || !self.shows("Working it out")
        });
        let is_control =
            |role: Role| matches!(role, Role::Button | Role::TextInput | Role::MultilineTextInput | Role::CheckBox);
        let unnamed = self.0.root().children_recursive().find(|node| {
            is_control(node.accesskit_node().role()) && node.accesskit_node().label().is_none_or(|own| own.is_empty())
        });
        assert!(unnamed.is_none(), "{name} has a control with no name: {:?}", unnamed.map(|node| node.rect()));
        if let Some(folder) = photos {
            std::fs::create_dir_all(folder).unwrap();
            self.0.render().unwrap().save(folder.join(format!("{name}.png"))).unwrap();
        }
    }
}

#[test]
fn every_control_has_a_name_and_every_dialog_fits_and_closes_with_escape() {
    let photos = std::env::var_os("CARTOUCHE_PHOTOS").map(PathBuf::from);
    let looks = [("dark", 1.0), ("light", 1.0), ("dark", 2.0), ("light", 2.0)];
    for (theme, scale) in looks.into_iter().take(if photos.is_some() { looks.len() } else { 1 }) {
        let (folder, photos) =
            (Folder::of(Template::Sample), photos.as_ref().map(|own| own.join(format!("{theme}-{scale}"))));
        let mut window = Window::sized(folder.path(), None, vec2(1280.0, 720.0), scale);
        (theme == "light").then(|| window.find(">light theme"));
        for (key, tabs) in TABS {
            window.press_with(Modifiers::COMMAND, key);
            (key == Key::Num3).then(|| window.press(Key::F5));
            for tab in tabs {
                window.click(&format!("{tab} tab"));
                window.inspect(tab, photos.as_ref());
            }
        }
        window.press_with(Modifiers::COMMAND, Key::Num2);
        for command in ["Project settings", "Look and quality"] {
            window.find(&format!(">{command}"));
            window.inspect(command, photos.as_ref());
        }
        window.press_with(Modifiers::COMMAND, Key::Num2);
        let dialog = |window: &Window| window.0.ctx.memory(|memory| memory.area_rect(memory.top_modal_layer()?.id));
        for command in DIALOGS {
            window.find(&format!(">{command}"));
            window.inspect(command, photos.as_ref());
            assert!(dialog(&window).is_some_and(|rect| window.0.ctx.content_rect().contains_rect(rect)), "{command}");
            window.press(Key::Escape);
            assert_eq!(dialog(&window), None, "{command}");
        }
    }
}
