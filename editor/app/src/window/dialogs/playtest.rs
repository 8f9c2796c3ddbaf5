//! The dialogs that pack the game, take in and export reports, and check testers' saves.

use std::path::Path;

use anyhow::ensure;
use cartouche_editor::playtest::{self, Fate, Inbox};

use cartouche_formats::FilePath;
use cartouche_runtime::save::{Home, REPORT_EXTENSION};
use egui::Context;
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{self, Form, PathField, Wanted};
use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets::{self, counted};

pub struct Pack {
    form: Form,
    folder: PathField,
    player: PathField,
    /// How many lines have no id, and whether to give them one.
    untagged: (usize, bool),
}

/// A dialog that asks for one path.
#[derive(Default)]
pub struct Asking {
    form: Form,
    path: PathField,
    fates: Vec<(FilePath, Fate)>,
}

impl Pack {
    pub fn new(desk: &Desk) -> Self {
        let project = desk.editor.project();
        let name = format!("{}-playtest", project.root().file_name().unwrap_or_default().to_string_lossy());
        let folder = PathField::new(&project.root().with_file_name(name));
        Self {
            form: Form::default(),
            folder,
            player: PathField::default(),
            untagged: (cartouche_editor::story::lines_without_ids(project), true),
        }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Pack for playtesters", |ui| {
            widgets::note(
                ui,
                "Makes a folder that runs without the editor. Testers' saves carry on from one build to the next.",
            );
            self.folder.show(ui, &mut self.form, "Folder", "New, empty, or packed before", Wanted::Folder);
            self.player.show(ui, &mut self.form, "Player", "This system's. Or one built for another", Wanted::AnyFile);
            let (count, tags) = &mut self.untagged;
            if *count > 0 {
                widgets::toggle(
                    ui,
                    "Line ids",
                    &format!("Add the missing {count}, so that saves follow those lines"),
                    tags,
                );
            }
            let (errors, all) = (desk.editor.analysis().error_count(), desk.editor.analysis().diagnostics.len());
            let (symbol, colour, text) = match (errors, all) {
                (0, 0) => (icon::CHECK_CIRCLE, tokens(ui).good, "The project has no problems.".into()),
                (0, _) => (
                    icon::WARNING,
                    tokens(ui).warning,
                    format!("The project has {}, and can be packed.", counted(all, "warning")),
                ),
                _ => (
                    icon::WARNING_OCTAGON,
                    tokens(ui).error,
                    format!("The project has {} to mend first. See Problems.", counted(errors, "error")),
                ),
            };
            widgets::callout(ui, symbol, colour, &text, |_| {});
            self.form.finish(ui, "Pack", || {
                let folder = self.folder.path()?;
                if self.untagged.0 > 0 && self.untagged.1 && errors == 0 {
                    desk.tag_lines();
                    self.untagged.0 = 0;
                    // Ids that were packed and then lost would leave the testers' saves naming nothing.
                    desk.editor.save()?;
                }
                desk.editor.settle();
                let player = self.player.path().unwrap_or_else(|_| playtest::installed_player());
                playtest::pack(desk.editor.analysis(), &player, &folder)?;
                desk.say(format!("Packed the game into {}. Send testers the whole folder.", folder.display()));
                Ok(Answer::Close)
            })
        })
    }
}

impl Asking {
    pub fn at(path: &Path) -> Self {
        Self { path: PathField::new(path), ..Self::default() }
    }

    pub fn for_saves(desk: &Desk) -> Self {
        Some(Home::of(desk.editor.project()).saves())
            .filter(|folder| folder.is_dir())
            .map_or_else(Self::default, |folder| Self::at(&folder))
    }

    pub(super) fn add_reports(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Add reports", |ui| {
            widgets::note(ui, "They are copied into the project's reports folder. One alone is replayed at once.");
            self.path.show(
                ui,
                &mut self.form,
                "File",
                "A .report file, or a folder of them",
                Wanted::File(REPORT_EXTENSION),
            );
            self.form.finish(ui, "Add", || {
                let path = self.path.path()?;
                let files = if path.is_dir() { Inbox::files_in(&path) } else { vec![path.clone()] };
                ensure!(!files.is_empty(), "There is no .{REPORT_EXTENSION} file in {}.", path.display());
                desk.add_reports(&files);
                Ok(Answer::Close)
            })
        })
    }

    pub(super) fn export_reports(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::dialog(context, "Export the reports as Markdown", |ui| {
            self.path.show(ui, &mut self.form, "File", "A .md file", Wanted::NewFile("md"));
            self.form.finish_writing(ui, "Export", self.path.path().ok(), || {
                let (path, project) = (self.path.path()?, desk.editor.project());
                let count =
                    Inbox::read(project, &Inbox::files(project)).export(&desk.editor.analysis().build, &path)?;
                desk.say(format!("Wrote {} to {}.", counted(count, "report"), path.display()));
                Ok(Answer::Close)
            })
        })
    }

    pub(super) fn check_saves(&mut self, context: &Context, desk: &mut Desk) -> Answer {
        form::wide_dialog(context, "Check testers' saves", 620.0, |ui| {
            widgets::note(ui, "Loads each save in a folder into the story as it is now. No save is changed.");
            self.path.show(ui, &mut self.form, "Folder", "A folder of .json saves", Wanted::Folder);
            egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                for (file, fate) in &self.fates {
                    let (symbol, colour, text) = match fate {
                        Fate::Resumes(text) => (icon::CHECK_CIRCLE, tokens(ui).good, format!("{file}: {text}")),
                        Fate::Moves(text) => (icon::WARNING, tokens(ui).warning, format!("{file}: {text}")),
                        Fate::Refused(text) => (icon::WARNING_OCTAGON, tokens(ui).error, text.clone()),
                    };
                    widgets::callout(ui, symbol, colour, &text, |_| {});
                }
            });
            self.form.finish(ui, "Check", || {
                let folder = self.path.path()?;
                desk.editor.settle();
                ensure!(
                    desk.editor.analysis().story_errors().next().is_none(),
                    "The story has errors to mend first. See Problems."
                );
                self.fates = playtest::check_saves(&desk.editor.analysis().build, &folder);
                self.fates.sort_by_key(|(_, fate)| matches!(fate, Fate::Resumes(_)));
                ensure!(
                    !self.fates.is_empty(),
                    "There is no save in {}. A save's name ends in .json.",
                    folder.display()
                );
                Ok(Answer::Stay)
            })
        })
    }
}
