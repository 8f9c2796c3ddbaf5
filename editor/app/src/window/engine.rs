//! The export for an engine, which can follow every save.

use std::path::PathBuf;

use cartouche_editor::export::{self, ExportError, MapFormat};
use cartouche_runtime::world::Build;
use serde::{Deserialize, Serialize};

use super::background::Task;
use super::desk::Desk;
use super::widgets::counted;

/// A summary, and what had to be left out.
type Told = (String, Vec<String>);

/// It is each person's own, and lies outside the project: no project can say where to write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Engine {
    pub folder: PathBuf,
    pub maps: MapFormat,
    pub on_save: bool,
}

#[derive(Default)]
pub struct Exporting {
    pub settings: Option<Engine>,
    /// How many saves have been exported.
    exported: u64,
    running: Option<Task<Result<Told, String>>>,
}

impl Engine {
    pub fn export(&self, build: &Build) -> Result<Told, ExportError> {
        export::check_engine_folder(build, &self.folder)?;
        let made = export::for_engine(build, self.maps)?;
        Ok((
            format!("Exported {} to {}.", counted(made.write(&self.folder)?, "changed file"), self.folder.display()),
            made.notes,
        ))
    }
}

impl Desk {
    /// Exports on another thread, once the checks have caught up with a save.
    pub fn export_saves(&mut self, context: &egui::Context) {
        if let Some(outcome) = Task::finish(&mut self.engine.running) {
            let (summary, notes) = self.report(outcome).unwrap_or_default();
            self.messages
                .extend(Some(summary).filter(|own| !own.is_empty()).into_iter().chain(notes).map(|own| (own, false)));
        }
        let Some(engine) = self.engine.settings.clone().filter(|own| own.on_save) else {
            return self.engine.exported = self.editor.saves();
        };
        if self.engine.running.is_none()
            && self.editor.is_analysed()
            && std::mem::replace(&mut self.engine.exported, self.editor.saves()) != self.editor.saves()
        {
            let (analysis, saved) = (self.editor.analysis().clone(), self.editor.saved().clone());
            let has_moved_on = !self.editor.unsaved().is_empty();
            self.engine.running = Some(Task::start(context, move |_| {
                let build = if has_moved_on { Build::new(saved).0 } else { analysis.build.clone() };
                engine.export(&build).map_err(|error| format!("The project is saved, but not exported. {error}"))
            }));
        }
    }
}
