//! What the commands do to the open map and its selection.

use cartouche_editor::maps::{Area, MapTools, Stamp, Tool};
use cartouche_editor::{Edit, EditError, Editor};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, Map};

use super::desk::Desk;
use super::dock::Pane;

impl Desk {
    pub fn use_tools(&mut self, work: impl FnOnce(&mut MapTools, &mut Editor, &FilePath) -> Result<(), EditError>) {
        let done = self.map.as_ref().map(|file| work(&mut self.tools, &mut self.editor, file));
        self.report(done.transpose());
    }

    /// Changes the open map. Changes of one name make one step for as long as a drag lasts.
    pub fn change_map(&mut self, name: &str, change: impl FnOnce(&mut Map)) {
        let Some((file, map)) = self.open_map() else { return };
        let mut map = Map::clone(map);
        change(&mut map);
        let edits = vec![Edit::map(file, map)];
        let made = self.editor.perform_in_run(name, Some(egui::Id::new(name).value()), edits);
        self.report(made);
    }

    /// The clipboard holds a piece as the text of a small map, so that it travels between windows too.
    pub fn copy_piece(&mut self, context: &egui::Context, cuts: bool) {
        let Some((name, stamp)) =
            self.open_map().and_then(|(_, map)| Some((self.tools.selection_name(map), self.tools.copy(map)?)))
        else {
            return;
        };
        context.copy_text(stamp.map().text().into());
        self.tools.stamp = Some(stamp);
        if cuts {
            self.use_tools(|tools, editor, file| tools.delete(editor, file, "Cut"));
        } else {
            self.say(format!("Copied {name}."));
        }
    }

    pub fn paste_piece(&mut self, text: &str) {
        match Stamp::parse(text) {
            Some(stamp) => {
                self.tools.hold_stamp(stamp);
                (self.aside, self.wishes.pane) = (None, Some(Pane::Canvas));
            }
            None => self.say("The clipboard holds no piece of a map. Select one and copy it first."),
        }
    }

    pub fn select_whole_map(&mut self) {
        let Some((_, map)) = self.open_map() else { return };
        let area = Area::new(&map.cells().collect::<Vec<Cell>>()).filter(|_| self.tools.tool != Tool::Select);
        (self.tools.selection, self.tools.area, self.aside) =
            (map.entities().map(|(id, _)| id.clone()).collect(), area, None);
    }
}
