//! Lists the project's backups, and restores files from one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use cartouche_editor::{Backup, Restoring, Stock};
use cartouche_formats::FilePath;
use egui::{Context, Key, ScrollArea, Ui};
use egui_phosphor::regular as icon;

use super::Answer;
use super::comparison::Comparison;
use super::form::{Form, buttons, wide_dialog};
use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Row, counted};

const LIST_HEIGHT: f32 = 7.0 * ROW;

pub struct Backups {
    /// Each with what restoring it would do.
    list: Vec<(Backup, BTreeMap<FilePath, Restoring>)>,
    chosen: usize,
    spared: BTreeSet<FilePath>,
    /// The file that was last pointed at, and what restoring would do to it.
    compared: Option<(FilePath, Comparison)>,
    form: Form,
}

/// By the user's own clock, as "today at 14:03:22".
pub(super) fn when(time: SystemTime) -> String {
    let Ok(time) = jiff::ZonedDateTime::try_from(time) else { return "an unknown time".into() };
    let today = jiff::ZonedDateTime::now().date();
    let day = match time.date() {
        day if day == today => "today".into(),
        day if today.yesterday().is_ok_and(|own| own == day) => "yesterday".into(),
        day => day.strftime("%-d %B").to_string(),
    };
    format!("{day} at {}", time.strftime("%H:%M:%S"))
}

impl Backups {
    pub fn new(desk: &Desk) -> Self {
        let (backups, present) = (Backup::list(desk.editor.project()), Stock::of(desk.editor.project()));
        let list = Vec::from_iter(backups.into_iter().map(|own| (own.clone(), own.differences(&present))));
        let chosen = list.iter().position(|(_, files)| !files.is_empty()).unwrap_or(0);
        Self { list, chosen, spared: BTreeSet::new(), compared: None, form: Form::default() }
    }

    pub(super) fn show(&mut self, context: &Context, desk: &mut Desk, skips_backups: &mut bool) -> Answer {
        wide_dialog(context, "Restore a backup", 680.0, |ui| {
            if self.list.is_empty() {
                ui.label(
                    "There are no backups yet. Each save keeps one of what it wrote over, and one of what it wrote.",
                );
            } else {
                ui.columns_const(|[left, right]| {
                    self.times(left);
                    self.files(right, desk);
                });
                Comparison::section(ui, desk, self.compared.as_ref());
                widgets::note(
                    ui,
                    "Point at a file to see its changes. Restoring is one step, which you can undo, and writes nothing until you save.",
                );
            }
            let mut keeps = !*skips_backups;
            widgets::toggle(ui, "Backups", "Keep one at each save", &mut keeps);
            *skips_backups = !keeps;
            let Some((backup, files)) = self.list.get(self.chosen) else {
                return buttons(ui, &["Close"]).map_or(Answer::Stay, |_| Answer::Close);
            };
            let files = Vec::from_iter(files.keys().filter(|file| !self.spared.contains(file)));
            self.form.finish(ui, "Restore", || {
                anyhow::ensure!(!files.is_empty(), "Choose a backup that differs from now, and tick a file of it.");
                desk.editor.perform("Restore a backup", backup.restore(files.iter().copied())?)?;
                desk.say(format!("Restored {} from {}.", counted(files.len(), "file"), when(backup.time)));
                Ok(Answer::Close)
            })
        })
    }

    fn times(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Go back to");
        let [up, down] = [Key::ArrowUp, Key::ArrowDown].map(|key| ui.input(|input| input.key_pressed(key)));
        let mut chosen = (self.chosen + usize::from(down)).saturating_sub(up.into()).min(self.list.len() - 1);
        list(ui, "times", |ui| {
            for (index, (backup, files)) in self.list.iter().enumerate() {
                let (symbol, what) =
                    if backup.was_saved { (icon::FLOPPY_DISK, "Saved") } else { (icon::HARD_DRIVE, "Before saving") };
                let label = format!("{what} {}", when(backup.time));
                let detail = if files.is_empty() { "same as now".into() } else { counted(files.len(), "file") };
                let row = Row::new(symbol, &label).detail(&detail).selected(index == chosen).show(ui);
                (index == chosen && (up || down)).then(|| row.scroll_to_me(None));
                chosen = if row.clicked() { index } else { chosen };
            }
        });
        if std::mem::replace(&mut self.chosen, chosen) != chosen {
            (self.spared, self.compared, self.form.error) = Default::default();
        }
    }

    fn files(&mut self, ui: &mut Ui, desk: &Desk) {
        widgets::section(ui, "Files to restore");
        list(ui, "files", |ui| {
            let (backup, files) = &self.list[self.chosen];
            files.is_empty().then(|| widgets::note(ui, "This backup is the same as the project is now."));
            for (file, restoring) in files {
                let is_spared = self.spared.contains(file);
                let tick = if is_spared { icon::SQUARE } else { icon::CHECK_SQUARE };
                let detail = match restoring {
                    _ if is_spared => "stays as it is",
                    Restoring::Changes => "is replaced",
                    Restoring::BringsBack => "comes back",
                    Restoring::Removes => "is removed",
                };
                let lead = widgets::Lead::Tinted(tick, tokens(ui).accent);
                let row = Row::new(lead, file.as_str()).detail(detail).faint(is_spared).show(ui);
                if row.clicked() && !self.spared.remove(file) {
                    self.spared.insert(file.clone());
                }
                if self.compared.as_ref().is_none_or(|(own, _)| own != file && (row.hovered() || row.has_focus())) {
                    let comparison = match backup.document(file) {
                        Ok(old) => Comparison::new([desk.editor.project().document(file), old.as_ref()]),
                        Err(error) => Comparison::Fault(error.to_string()),
                    };
                    self.compared = Some((file.clone(), comparison));
                }
            }
        });
    }
}

fn list(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) {
    let area = ScrollArea::vertical().id_salt(name).auto_shrink(false);
    area.min_scrolled_height(LIST_HEIGHT).max_height(LIST_HEIGHT).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        rows(ui)
    });
}
