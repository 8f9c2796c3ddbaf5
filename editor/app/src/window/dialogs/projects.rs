//! New project, and Open.

use std::path::PathBuf;

use cartouche_editor::operations::{self, Template};
use cartouche_formats::{Project, check_file_name};
use egui::{Context, Ui};
use egui_phosphor::regular as icon;

use super::form::{self, Form, PathField, Wanted};
use super::{Answer, Leaving};
use crate::window::preferences;
use crate::window::widgets::{self, Button, Row};

pub struct NewProject {
    form: Form,
    name: String,
    parent: PathField,
    template: Template,
}

#[derive(Default)]
pub struct Open {
    form: Form,
    path: PathField,
}

impl Default for NewProject {
    fn default() -> Self {
        Self {
            form: Form::default(),
            name: "My game".into(),
            parent: PathField::new(&preferences::projects_folder()),
            template: Template::Starter,
        }
    }
}

impl NewProject {
    pub(super) fn show(&mut self, context: &Context) -> Answer {
        form::dialog(context, "New project", |ui| {
            self.form.text(ui, "Name", "", &mut self.name);
            self.parent.show(ui, &mut self.form, "In folder", "", Wanted::Folder);
            widgets::property(ui, "Begin with", |ui| {
                let choices = [
                    (Template::Starter, icon::PLANT, "A small meadow"),
                    (Template::Sample, icon::GAME_CONTROLLER, "The sample game"),
                ];
                for (template, symbol, label) in choices {
                    if Button::new(symbol, label).on(self.template == template).show(ui).clicked() {
                        self.template = template;
                    }
                }
            });
            let folder = self.parent.path().map(|parent| parent.join(self.name.trim()));
            folder.iter().for_each(|folder| widgets::note(ui, &format!("Its files go in {}", folder.display())));
            self.form.finish(ui, "Create", || {
                check_file_name(self.name.trim())?;
                let folder = folder?;
                operations::check_empty(&folder)?;
                Ok(Answer::Leave(Leaving::Create(folder, self.template)))
            })
        })
    }
}

impl Open {
    pub(super) fn show(&mut self, context: &Context, recent: &[PathBuf]) -> Answer {
        form::dialog(context, "Open a project", |ui| {
            self.path.show(ui, &mut self.form, "Path", "A project, a folder of scripts, or one script", Wanted::Folder);
            widgets::note(ui, "You can also drop a folder or a script on the window.");
            widgets::section(ui, "Recent");
            if let Some(path) = ui.scope(|ui| recent_rows(ui, recent)).inner {
                return Answer::Leave(Leaving::Open(path));
            }
            self.form.finish(ui, "Open", || Ok(Answer::Leave(Leaving::Open(Project::open(&self.path.path()?)?.path()))))
        })
    }
}

/// Returns the project that was clicked.
pub fn recent_rows(ui: &mut Ui, recent: &[PathBuf]) -> Option<PathBuf> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let clicked = recent.iter().filter(|path| {
        let (name, parent) =
            (path.file_name().unwrap_or_default().to_string_lossy(), path.parent().unwrap_or(path).to_string_lossy());
        let blocker = (!path.exists()).then_some("It has been moved or deleted.");
        Row::new(icon::CLOCK, &name).detail(&parent).blocked(blocker).show(ui).clicked()
    });
    clicked.fold(None, |_, path| Some(path.clone()))
}
