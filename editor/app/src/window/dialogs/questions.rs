//! The questions that stand between the user and lost work.

use cartouche_formats::FilePath;
use egui::{Context, Ui};
use egui_phosphor::regular as icon;

use super::form::{buttons, dialog};
use super::{Answer, Leaving};
use crate::window::desk::Desk;
use crate::window::widgets::{self, Row};

const MOST_LISTED: usize = 8;
const COMBINE: &str = "Keep both";
const RELOAD: &str = "Reload from disk";

/// Whether the project has a question that must be answered before anything else.
pub fn is_due(desk: &Desk) -> bool {
    desk.editor.recovery().is_some() || desk.editor.conflict().is_some()
}

fn list<'a>(ui: &mut Ui, files: impl Iterator<Item = &'a FilePath>) {
    let files: Vec<_> = files.collect();
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for file in files.iter().take(MOST_LISTED) {
            Row::new(if file.map_name().is_some() { icon::MAP_TRIFOLD } else { icon::FILE_TEXT }, file.as_str())
                .show(ui);
        }
        if files.len() > MOST_LISTED {
            widgets::note(ui, &format!("and {} more", files.len() - MOST_LISTED));
        }
    });
}

/// Returns whether there was a question. Escape does not dismiss one, since either answer matters.
pub fn ask_what_is_due(context: &Context, desk: &mut Desk) -> bool {
    let mut choice: Option<&str> = None;
    if desk.editor.recovery().is_some() {
        super::recovery::ask(context, desk);
    } else if let Some(file) = desk.editor.conflict() {
        dialog(context, "Changed by another program", |ui| {
            ui.label(format!("{file} has changed on disk, and has unsaved edits here too."));
            let keeping = match desk.editor.is_conflict_merging() {
                true => {
                    "The file on disk holds the conflict markers of a merge, so yours cannot be saved until they are settled."
                }
                false => "Keeping yours replaces the version on disk when you next save.",
            };
            widgets::note(ui, &format!("Reloading can be undone. {keeping}"));
            let labels = &[COMBINE, "Keep my edits", RELOAD][usize::from(!desk.editor.can_combine_conflict())..];
            (labels[0] == COMBINE).then(|| widgets::note(ui, "The two sets of edits do not clash, so both can stay."));
            choice = buttons(ui, labels).map(|index| labels[index]);
            Answer::Stay
        });
        match choice {
            Some(COMBINE) => {
                let combined = desk.editor.combine_conflict();
                desk.report(combined);
            }
            Some(choice) => desk.editor.resolve_conflict(choice == RELOAD),
            None => {}
        }
    } else {
        return false;
    }
    true
}

pub fn unsaved(context: &Context, desk: &mut Desk, leaving: &Leaving) -> Answer {
    dialog(context, "Save your edits?", |ui| {
        ui.label(format!("These files of {} have edits that are not saved.", desk.editor.project().name()));
        list(ui, desk.editor.unsaved().iter());
        match buttons(ui, &["Save", "Cancel", "Don't save"]) {
            None => Answer::Stay,
            Some(0) if desk.save() => Answer::LeaveNow(leaving.clone()),
            Some(2) => Answer::LeaveNow(leaving.clone()),
            Some(_) => Answer::Close,
        }
    })
}
