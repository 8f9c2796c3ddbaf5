//! Offers back the edits of an editor that closed without saving, and shows what they are.

use cartouche_editor::{Edit, Fit, Place, Recovery, Spot};
use cartouche_formats::{FilePath, Project};
use egui::{Context, Id, ScrollArea};
use egui_phosphor::regular as icon;

use super::Answer;
use super::backups::when;
use super::comparison::Comparison;
use super::form::{buttons, wide_dialog};
use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Row, counted};

const RESTORE: &str = "Restore";
const LATER: &str = "Ask next time";

pub fn ask(context: &Context, desk: &mut Desk) {
    let (id, mut choice) = (Id::new("recovery"), None);
    let Some(recovery) = desk.editor.recovery() else { return };
    let mut compared: Option<(FilePath, Comparison)> = context.data(|data| data.get_temp(id)).flatten();
    wide_dialog(context, "Restore unsaved edits?", 620.0, |ui| {
        let time = recovery.time().map(|time| format!(" {}", when(time))).unwrap_or_default();
        ui.label(format!("These edits were made{time}, and not saved. Restoring them can be undone."));
        let mut files = Vec::from_iter(recovery.files());
        files.sort_by_key(|(file, ..)| (!file.is_script(), file.map_name().is_none()));
        let height = ROW * (files.len() as f32).min(4.5);
        ScrollArea::vertical().id_salt(id).min_scrolled_height(height).max_height(height).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for &(file, document, fit) in &files {
                let symbol = if file.map_name().is_some() { icon::MAP_TRIFOLD } else { icon::FILE_TEXT };
                let remark = match fit {
                    Fit::Clean => "",
                    Fit::Merged => "changed since, and both are kept",
                    Fit::Clashes => "changed since, in the same place",
                };
                let is_shown = compared.as_ref().is_some_and(|(own, _)| own == file);
                if Row::new(symbol, file.as_str()).detail(remark).selected(is_shown).show(ui).clicked()
                    || compared.is_none()
                {
                    compared = Some((file.clone(), Comparison::new([desk.editor.project().document(file), document])));
                }
            }
        });
        Comparison::section(ui, desk, compared.as_ref());
        let replaces = files.iter().any(|(.., fit)| *fit == Fit::Clashes);
        if replaces {
            let warning = "A file that has changed in the same place is replaced whole, and loses that newer work.";
            widgets::callout(ui, icon::WARNING, tokens(ui).warning, warning, |_| {});
        }
        // Enter takes the first, which must lose nothing.
        let labels = if replaces { [LATER, RESTORE, "Discard them"] } else { [RESTORE, LATER, "Discard them"] };
        choice = buttons(ui, &labels).map(|index| labels[index]);
        Answer::Stay
    });
    context.data_mut(|data| data.insert_temp(id, compared.filter(|_| choice.is_none())));
    match choice {
        Some(LATER) => desk.editor.put_off_recovery(),
        Some(choice) => {
            let (count, place) = (recovery.files().count(), first_place(desk.editor.project(), recovery));
            let resolved = desk.editor.resolve_recovery(choice == RESTORE);
            if desk.report(resolved).is_some() && choice == RESTORE {
                place.into_iter().for_each(|place| desk.go_to(place));
                desk.say(format!("Restored the edits to {}. They are not saved yet.", counted(count, "file")));
            }
        }
        None => {}
    }
}

/// Where the edits begin: in a script, or else on a map.
fn first_place(project: &Project, recovery: &Recovery) -> Option<Place> {
    let in_script = recovery.files().find_map(|(file, document, _)| {
        let old = project.script(file).map_or("", |own| own.text());
        Some(Edit::text_change(file, old, document?.script()?.text()).place())
    });
    let on_map = || recovery.files().find(|(file, ..)| file.map_name().is_some());
    in_script.or_else(|| on_map().map(|(file, ..)| Place { file: file.clone(), spot: Spot::Whole }))
}
