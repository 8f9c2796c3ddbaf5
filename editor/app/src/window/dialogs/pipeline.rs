//! The dialogs that send the project to an engine, to translators and to actors, and that take translations back.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use cartouche_editor::export::{self, Export, MapFormat, screenplay::screenplay};
use cartouche_editor::story::lines_without_ids;
use cartouche_editor::translation::{self, Format};
use cartouche_editor::voices::Voices;
use cartouche_formats::is_language_code;
use egui::{Context, Ui};

use super::Answer;
use super::form::{self, Form, Notes, PathField, Wanted};
use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::engine::Engine;
use crate::window::panels::language_picker;
use crate::window::widgets::{self, Button, counted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Errand {
    Json,
    Engine,
    Screenplay,
    RecordingScripts,
    ExportStrings,
    ImportStrings,
}

pub struct Pipeline {
    errand: Errand,
    form: Form,
    path: PathField,
    language: String,
    maps: MapFormat,
    on_save: bool,
    tags: bool,
}

impl Pipeline {
    pub fn new(errand: Errand, desk: &Desk, dropped: Option<&Path>) -> Self {
        let (project, engine) = (desk.editor.project(), desk.engine.settings.clone());
        let is_of_strings = matches!(errand, Errand::ExportStrings | Errand::ImportStrings);
        let first = project.translations().next().map(|(code, _)| code.into());
        let language =
            if is_of_strings { desk.language.clone().or(first).unwrap_or_default() } else { project.language().into() };
        let inside = |file: &str| project.root().join("exports").join(file);
        let path = match errand {
            Errand::Json => inside("project.json"),
            Errand::Engine => engine.as_ref().map_or_else(
                || project.root().with_file_name(format!("{}-export", export::split(project.root()).1)),
                |own| own.folder.clone(),
            ),
            Errand::Screenplay => inside("screenplay.html"),
            Errand::RecordingScripts => inside("recording"),
            Errand::ExportStrings => {
                inside(&format!("{}.xlsx", if language.is_empty() { "strings" } else { &language }))
            }
            Errand::ImportStrings => dropped.map(PathBuf::from).unwrap_or_default(),
        };
        let (maps, on_save) = engine.map_or((MapFormat::Tmx, false), |own| (own.maps, own.on_save));
        let mut dialog =
            Self { errand, form: Form::default(), path: PathField::new(&path), language, maps, on_save, tags: true };
        dialog.guess_language();
        dialog
    }

    /// A table to import is often named after its language.
    fn guess_language(&mut self) {
        let name = self.path.path().map(|path| export::split(&path).1).unwrap_or_default();
        if let Some((code, _)) =
            name.split_once('.').filter(|(code, _)| self.errand == Errand::ImportStrings && is_language_code(code))
        {
            self.language = code.into();
        }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        let (title, advice, (name, hint, wanted)) = match self.errand {
            Errand::Json => (
                "Export the project as JSON",
                "The story, the maps, the cast and the translations in one file, with its schema beside it.",
                ("File", "A .json file", Wanted::NewFile("json")),
            ),
            Errand::Engine => (
                "Export for an engine",
                "Writes the scripts with a .yarnproject, the strings, the voices, the maps and the project's JSON. Only files that have changed are written.",
                ("Folder", "A folder in the engine's project", Wanted::Folder),
            ),
            Errand::Screenplay => (
                "Export the screenplay",
                "The whole story as one page, to read or to print.",
                ("File", "An .html file", Wanted::NewFile("html")),
            ),
            Errand::RecordingScripts => (
                "Export the recording scripts",
                "A page for each actor, which says what is still to record and what to call each take.",
                ("Folder", "A folder", Wanted::Folder),
            ),
            Errand::ExportStrings => (
                "Export a string table",
                "Every line, option and name, with its speaker, the line before and the writer's comment.",
                ("File", "A .xlsx, .csv or .po file", Wanted::NewFile("xlsx")),
            ),
            Errand::ImportStrings => (
                "Import a string table",
                "Takes in the texts that have been translated. Undo takes the import back.",
                ("File", "A .xlsx, .csv or .po file", Wanted::OneOf(&["xlsx", "csv", "po", "tsv", "txt"])),
            ),
        };
        form::dialog(context, title, |ui| {
            widgets::note(ui, advice);
            let before = self.path.text.clone();
            self.path.show(ui, &mut self.form, name, hint, wanted);
            (before != self.path.text).then(|| self.guess_language());
            self.fields(ui, desk);
            let is_import = self.errand == Errand::ImportStrings;
            let mut form = std::mem::take(&mut self.form);
            let answer = form.finish_writing(
                ui,
                if is_import { "Import" } else { "Export" },
                self.path.path().ok().filter(|_| !is_import),
                || self.run(desk),
            );
            self.form = form;
            answer
        })
    }

    fn fields(&mut self, ui: &mut Ui, desk: &Desk) {
        let (project, is_of_strings) =
            (desk.editor.project(), matches!(self.errand, Errand::ExportStrings | Errand::ImportStrings));
        if self.errand == Errand::Engine {
            widgets::property(ui, "Maps", |ui| widgets::choose(ui, &mut self.maps, &super::maps::FORMATS[..3]));
            widgets::toggle(ui, "On save", "Export again whenever I save", &mut self.on_save);
        } else if is_of_strings || (self.errand != Errand::Json && project.translations().next().is_some()) {
            let shown = if self.language.is_empty() {
                "Pick one".into()
            } else {
                cartouche_runtime::language::language_name(&self.language)
            };
            let button = widgets::property(ui, "Language", |ui| Button::choice("Language", &shown).show(ui));
            if let Some(code) = language_picker(&button, project, !is_of_strings) {
                let old = std::mem::replace(&mut self.language, code);
                if let Some(path) = self.path.path().ok().filter(|path| {
                    self.errand == Errand::ExportStrings
                        && path.file_stem().is_some_and(|own| own == &*old || own == "strings")
                }) {
                    self.path = PathField::new(
                        &path.with_file_name(&self.language).with_extension(path.extension().unwrap_or_default()),
                    );
                }
            }
        }
        if self.errand == Errand::ExportStrings {
            let formats = [
                (Some(Format::Xlsx), "", "Excel workbook"),
                (Some(Format::Csv), "", "CSV"),
                (Some(Format::Po), "", "gettext PO"),
            ];
            let mut format = formats
                .iter()
                .filter_map(|own| own.0)
                .find(|own| self.path.text.to_lowercase().ends_with(own.extension()));
            if widgets::property(ui, "As", |ui| widgets::choose(ui, &mut format, &formats)) {
                format.into_iter().for_each(|own| self.path.set_extension(own.extension()));
            }
        }
        let untagged = if self.needs_ids() { lines_without_ids(project) } else { 0 };
        if untagged > 0 {
            widgets::toggle(
                ui,
                "Line ids",
                &format!("Add the missing {untagged}, or those lines are left out"),
                &mut self.tags,
            );
        }
    }

    fn needs_ids(&self) -> bool {
        matches!(self.errand, Errand::ExportStrings | Errand::RecordingScripts)
    }

    fn run(&self, desk: &mut Desk) -> anyhow::Result<Answer> {
        let (path, language) = (self.path.path()?, self.language.as_str());
        ensure!(!language.is_empty(), "Pick the table's language.");
        if self.needs_ids() && self.tags && lines_without_ids(desk.editor.project()) > 0 {
            desk.tag_lines();
            // Ids that went out and were then lost would name nothing when the work comes back.
            desk.editor.save()?;
        }
        desk.editor.settle();
        let (analysis, (folder, file)) = (desk.editor.analysis().clone(), export::split(&path));
        let (build, mut summary, mut notes) = (&analysis.build, format!("Wrote {}.", path.display()), Vec::new());
        match self.errand {
            Errand::Json => _ = export::project(build, &file)?.write(folder)?,
            Errand::Screenplay => _ = Export::of(&file, screenplay(build, Some(language))).write(folder)?,
            Errand::RecordingScripts => {
                let scripts =
                    Voices::survey(build, language).map_err(|fault| anyhow!("{fault}"))?.scripts(&build.project);
                scripts.write(&path)?;
                summary = format!("Wrote {} to {}.", counted(scripts.files.len(), "script"), path.display());
            }
            Errand::Engine => {
                let engine = Engine { folder: std::path::absolute(&path)?, maps: self.maps, on_save: self.on_save };
                (summary, notes) = engine.export(build)?;
                desk.engine.settings = Some(engine);
            }
            Errand::ExportStrings => {
                summary = format!(
                    "Wrote {} to {}.",
                    counted(translation::export(build, language, &path)?, "text"),
                    path.display()
                )
            }
            Errand::ImportStrings => {
                let taken = translation::import(build, language, &path)?;
                (summary, notes) = (
                    taken.summary(),
                    taken.warnings.iter().map(|own| format!("Row {}: {}", own.position.line, own.message)).collect(),
                );
                desk.editor.perform(&format!("Import the strings of {language}"), vec![taken.edit])?;
                (desk.language, desk.mode, desk.wishes.pane) =
                    (Some(language.into()), Pane::Translation.home(), Some(Pane::Translation));
            }
        }
        Ok(Notes { title: "Done, with warnings", summary, notes }.tell(desk))
    }
}
