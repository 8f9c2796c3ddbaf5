//! The dialogs that import and export a map.

use std::path::Path;

use anyhow::Context as _;
use cartouche_editor::export::{self, MapFormat};
use cartouche_editor::operations::{self, IMPORTED};
use cartouche_editor::{Place, Spot};
use cartouche_formats::FilePath;
use cartouche_formats::look::Projection;
use cartouche_formats::map::Map;
use egui::Context;

use super::Answer;
use super::form::{self, Form, Notes, PathField, Wanted};
use crate::window::desk::Desk;
use crate::window::widgets;

pub const FORMATS: [(MapFormat, &str, &str); 5] = [
    (MapFormat::Tmx, "", "Tiled TMX"),
    (MapFormat::Tmj, "", "Tiled TMJ"),
    (MapFormat::Json, "", "JSON"),
    (MapFormat::Picture, "", "Picture"),
    (MapFormat::Heights, "", "Heights"),
];

pub struct Import {
    form: Form,
    path: PathField,
    name: String,
}

pub struct Export {
    form: Form,
    path: PathField,
    format: MapFormat,
}

pub(super) fn add(desk: &mut Desk, name: &str, map: Map) -> anyhow::Result<Answer> {
    desk.editor.perform(&format!("Add the map {name}"), operations::add_map(desk.editor.project(), name, map)?)?;
    desk.go_to(Place { file: FilePath::map(name), spot: Spot::Whole });
    Ok(Answer::Close)
}

impl Import {
    pub fn new(path: Option<&Path>) -> Self {
        Self { form: Form::default(), path: path.map(PathField::new).unwrap_or_default(), name: String::new() }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Import a map", |ui| {
            widgets::note(
                ui,
                "An orthogonal or hexagonal map from Tiled, whose tilesets are copied into the project, or a map from Wesnoth.",
            );
            self.path.show(ui, &mut self.form, "File", "A .tmx, .tmj or .map file", Wanted::OneOf(&IMPORTED));
            let stem = self
                .path
                .path()
                .ok()
                .and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
                .unwrap_or_default();
            self.form.text(ui, "Name", &stem, &mut self.name);
            self.form.finish(ui, "Import", || {
                let name = if self.name.trim().is_empty() { &stem } else { self.name.trim() };
                let imported = operations::import_map(&self.path.path()?, desk.editor.art())?;
                let (notes, is_flat) =
                    (imported.notes.iter().map(|own| own.message.clone()).collect(), imported.map.tiling.is_some());
                let edits = imported.add(desk.editor.project(), name)?;
                desk.editor.perform(&format!("Import the map {name}"), edits)?;
                desk.editor.reload_art();
                desk.go_to(Place { file: FilePath::map(name), spot: Spot::Whole });
                if is_flat && desk.view.projection(desk.editor.project()) != Projection::TopDown {
                    desk.view.switch_camera(desk.editor.project(), Projection::TopDown);
                }
                Ok(Notes {
                    title: "Imported, but not quite as it was",
                    summary: format!("Added the map {name}."),
                    notes,
                }
                .tell(desk))
            })
        })
    }
}

impl Export {
    pub fn new(desk: &Desk) -> Self {
        let name = desk.map.as_ref().map_or("map", FilePath::stem);
        let path = PathField::new(&desk.editor.project().root().join(format!("exports/{name}.tmx")));
        Self { form: Form::default(), path, format: MapFormat::Tmx }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Export the map", |ui| {
            self.path.show(
                ui,
                &mut self.form,
                "File",
                "A .tmx, .tmj, .json or .png file",
                Wanted::NewFile(self.format.extension()),
            );
            let typed = self.path.path().ok().and_then(|path| MapFormat::of(&path));
            self.format = typed.filter(|own| own.extension() != self.format.extension()).unwrap_or(self.format);
            if widgets::property(ui, "As", |ui| widgets::choose(ui, &mut self.format, &FORMATS)) {
                self.path.set_extension(self.format.extension());
            }
            widgets::note(
                ui,
                match self.format {
                    MapFormat::Tmx | MapFormat::Tmj => {
                        "For Tiled, and the Tiled importers of Godot, Unity and Bevy. Its pictures go in a folder beside it."
                    }
                    MapFormat::Json => "Its layers and entities, for your own loader.",
                    MapFormat::Picture => "The map from straight above, at up to 64 pixels a cell.",
                    MapFormat::Heights => "A 16-bit grey picture, with a pixel for each cell.",
                },
            );
            self.form.finish_writing(ui, "Export", self.path.path().ok(), || {
                let (path, name) =
                    (self.path.path()?, desk.map.as_ref().and_then(FilePath::map_name).context("No map is open.")?);
                typed.context("The file's name must end in .tmx, .tmj, .json or .png.")?;
                let (folder, file) = export::split(&path);
                let made = export::map(&desk.build(), name, self.format, &file)?;
                made.write(folder)?;
                Ok(Notes {
                    title: "Exported, but not all of it",
                    summary: format!("Wrote {}.", path.display()),
                    notes: made.notes,
                }
                .tell(desk))
            })
        })
    }
}
