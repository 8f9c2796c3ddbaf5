//! Lists the project's backups, and restores files from one.

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use cartouche_editor::{Backup, Restoring, Stock};
use cartouche_formats::FilePath;
use egui::{Context, Key, ScrollArea, Ui};
use egui_phosphor::regular as icon;

use super::Answer;
use super::form::{Form, buttons, wide_dialog};
use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Row, counted};

const LIST_HEIGHT: f32 = 9.0 * ROW;

pub struct Backups {
    /// Each with what restoring it would do.
    list: Vec<(Backup, BTreeMap<FilePath, Restoring>)>,
    chosen: usize,
    spared: BTreeSet<FilePath>,
    form: Form,
}

fn ago(time: SystemTime) -> String {
    match time.elapsed().unwrap_or_default().as_secs() as usize {
        seconds @ ..60 => counted(seconds, "second") + " ago",
        seconds @ ..600 => format!("{} min {} s ago", seconds / 60, seconds % 60),
        seconds @ ..7200 => counted(seconds / 60, "minute") + " ago",
        seconds @ ..172_800 => counted(seconds / 3600, "hour") + " ago",
        seconds => counted(seconds / 86_400, "day") + " ago",
    }
}

impl Backups {
    pub fn new(desk: &Desk) -> Self {
        let (backups, present) = (Backup::list(desk.editor.project()), Stock::of(desk.editor.project()));
        let list = Vec::from_iter(backups.into_iter().map(|own| (own.clone(), own.differences(&present))));
        let chosen = list.iter().position(|(_, files)| !files.is_empty()).unwrap_or(0);
        Self { list, chosen, spared: BTreeSet::new(), form: Form::default() }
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
                    self.files(right);
                });
                widgets::note(ui, "Restoring is one step, which you can undo. Nothing is written until you save.");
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
                desk.say(format!("Restored {} from {}.", counted(files.len(), "file"), ago(backup.time)));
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
                    if backup.was_saved { (icon::FLOPPY_DISK, "Saved") } else { (icon::HARD_DRIVE, "Before the save") };
                let label = format!("{what} {}", ago(backup.time));
                let detail = if files.is_empty() { "same as now".into() } else { counted(files.len(), "file") };
                let row = Row::new(symbol, &label).detail(&detail).selected(index == chosen).show(ui);
                (index == chosen && (up || down)).then(|| row.scroll_to_me(None));
                chosen = if row.clicked() { index } else { chosen };
            }
        });
        if std::mem::replace(&mut self.chosen, chosen) != chosen {
            (self.spared, self.form.error) = (BTreeSet::new(), None);
        }
    }

    fn files(&mut self, ui: &mut Ui) {
        widgets::section(ui, "Files to restore");
        list(ui, "files", |ui| {
            let files = &self.list[self.chosen].1;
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
                if Row::new(lead, file.as_str()).detail(detail).faint(is_spared).show(ui).clicked()
                    && !self.spared.remove(file)
                {
                    self.spared.insert(file.clone());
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
