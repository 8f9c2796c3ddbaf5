//! The dialogs that import and export a map.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use cartouche_editor::{Place, Spot, operations};
use cartouche_formats::FilePath;
use cartouche_formats::map::Map;
use egui::Context;

use super::Answer;
use super::form::{self, Form, PathField, Wanted};
use crate::window::desk::Desk;
use crate::window::widgets::counted;

pub struct Import {
    form: Form,
    path: PathField,
    name: String,
}

pub struct Export {
    form: Form,
    path: PathField,
    /// The file that the user has been told is already there.
    warned_of: Option<PathBuf>,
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
        form::dialog(context, "Import a Wesnoth map", |ui| {
            self.path.show(ui, &mut self.form, "File", "A .map file", Wanted::File("map"));
            let stem = self
                .path
                .path()
                .ok()
                .and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()))
                .unwrap_or_default();
            self.form.text(ui, "Name", &stem, &mut self.name);
            self.form.finish(ui, "Import", || {
                let (map, guesses) = operations::import_map(&self.path.path()?)?;
                let answer = add(desk, if self.name.trim().is_empty() { &stem } else { self.name.trim() }, map)?;
                if let Some(first) = guesses.first() {
                    desk.say(format!("Imported with {}. {}", counted(guesses.len(), "warning"), first.message));
                }
                Ok(answer)
            })
        })
    }
}

impl Export {
    pub fn new(desk: &Desk) -> Self {
        let name = desk.map.as_ref().map_or("map", FilePath::stem);
        Self {
            form: Form::default(),
            path: PathField::new(&desk.editor.project().root().join(format!("{name}.json"))),
            warned_of: None,
        }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Export as JSON", |ui| {
            self.path.show(ui, &mut self.form, "File", "A .json file", Wanted::NewFile("json"));
            self.form.finish(ui, "Export", || {
                let (path, (file, map)) = (self.path.path()?, desk.open_map().context("No map is open.")?);
                let is_partial = desk.editor.project().document(file).is_some_and(|document| document.is_partial());
                ensure!(!is_partial, "{file} could not be read in full, so it cannot be exported. See Problems.");
                if path.exists() && self.warned_of.replace(path.clone()).as_ref() != Some(&path) {
                    bail!("{} is already there. Export again to replace it.", path.display());
                }
                operations::export_map(file.stem(), map, desk.editor.art(), &path)?;
                desk.say(format!("Wrote {}.", path.display()));
                Ok(Answer::Close)
            })
        })
    }
}
