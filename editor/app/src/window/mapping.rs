//! What the commands do to the open map and its selection.

use cartouche_editor::maps::{Area, MapTools, Stamp, Tool};
use cartouche_editor::packs::{self, Section};
use cartouche_editor::{Edit, EditError, Editor};
use cartouche_formats::FilePath;
use cartouche_formats::look::Projection;
use cartouche_formats::map::{Cell, Map};
use cartouche_runtime::render::{Camera, Scene};
use cartouche_runtime::world::figure_in_play;

use super::desk::Desk;
use super::dock::Pane;

use super::theme::{to_colour, tokens};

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

    /// Stores a definition in the project's pack. A drag on one definition makes one step.
    pub fn define(&mut self, section: Section, name: &str, value: &impl serde::Serialize) {
        let (step, run) =
            (format!("Change the {} {name}", super::art::look_of(section).1), egui::Id::new((section, name)).value());
        let edit = packs::define(self.editor.project(), section, name, value);
        let made = edit.and_then(|edit| self.editor.perform_in_run(&step, Some(run), vec![edit]));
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

    /// A still picture of a whole map or stamp, for a place of `size` points.
    pub fn overview(&self, ui: &egui::Ui, file: &FilePath, map: &Map, size: egui::Vec2) -> egui::TextureId {
        let (project, art) = (self.editor.project(), self.editor.art());
        let figures =
            || map.entities().filter_map(|(id, entity)| figure_in_play(project, art, map, id, entity)).collect();
        let camera = Camera::framing(map, glam::vec2(size.x, size.y) * 2.0, Projection::Tilted);
        let background = to_colour(tokens(ui).raised).0;
        self.stage.overview(&format!("{file} {background:?}"), Scene { background, ..Scene::new(map, camera) }, figures)
    }

    pub fn select_whole_map(&mut self) {
        let Some((_, map)) = self.open_map() else { return };
        let area = Area::new(&map.cells().collect::<Vec<Cell>>()).filter(|_| self.tools.tool != Tool::Select);
        (self.tools.selection, self.tools.area, self.aside) =
            (map.entities().map(|(id, _)| id.clone()).collect(), area, None);
    }
}
