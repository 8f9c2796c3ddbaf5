//! The bars that float over the map canvas.

use cartouche_editor::{EditError, Place, Spot, operations};
use cartouche_formats::FilePath;
use cartouche_formats::look::Projection;
use egui::{Align2, Rect, Ui};
use egui_phosphor::regular as icon;

use super::Overlay;
use crate::window::bars::menu_row;
use crate::window::command::{Command, MENUS};
use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button};

pub fn show(ui: &Ui, canvas: Rect, desk: &mut Desk) {
    widgets::floating(ui, "map tools", canvas, Align2::LEFT_TOP, |ui| {
        let columns = if canvas.height() > 640.0 { 1 } else { 2 };
        ui.set_width(30.0 * columns as f32 - 2.0);
        let groups =
            MENUS.iter().flat_map(|(_, groups)| *groups).filter(|group| matches!(group[0].command, Command::Use(_)));
        for (index, group) in groups.enumerate() {
            if index > 0 {
                ui.add(egui::Separator::default().spacing(5.0));
            }
            for row in group.chunks(columns) {
                ui.horizontal(|ui| row.iter().for_each(|entry| entry.command.show_tool(ui, desk)));
            }
        }
    });
    widgets::floating(ui, "map view", canvas, Align2::RIGHT_TOP, |ui| {
        ui.horizontal(|ui| {
            let overlays = [
                Overlay::Passability,
                Overlay::Height,
                Overlay::Unreachable,
                Overlay::Regions,
                Overlay::Guards,
                Overlay::Movement,
                Overlay::Sight,
                Overlay::HighGround,
                Overlay::Chokes,
            ]
            .map(Command::Overlay);
            let shown = desk.view.overlay.map_or(icon::STACK_SIMPLE, |overlay| Command::Overlay(overlay).entry().icon);
            let button = Button::icon(shown, "Overlays").on(desk.view.overlay.is_some());
            menu(ui, desk, button, &overlays);
            let cameras = [Projection::Tilted, Projection::Orthographic, Projection::TopDown].map(Command::Camera);
            let camera = Command::Camera(desk.view.projection(desk.editor.project()));
            menu(ui, desk, Button::icon(camera.entry().icon, "Camera"), &cameras);
            [Command::Grid, Command::Animate, Command::Fit].map(|command| command.show_tool(ui, desk))
        });
    });
}

fn menu(ui: &mut Ui, desk: &mut Desk, button: Button<'_>, commands: &[Command]) {
    egui::Popup::menu(&button.tall().show(ui)).gap(6.0).show(|ui| {
        ui.set_width(270.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        commands.iter().for_each(|&command| menu_row(ui, desk, command));
    });
}

/// Says why a file cannot be edited and, for a damaged map, offers a way on.
pub fn lock_notice(ui: &mut Ui, desk: &mut Desk, file: &FilePath) {
    let Some(document) = desk.editor.project().document(file).filter(|own| own.is_partial()) else { return };
    let Some(map) = document.map().filter(|_| !document.has_conflict_markers()).cloned() else {
        let cause = EditError::of_partial(file, document).to_string();
        return widgets::callout(ui, icon::LOCK_SIMPLE, tokens(ui).error, &cause, |_| {});
    };
    let text = "This map could not be read in full, so it is locked and its file is left as it is. Mend the file (see Problems), or go on in a copy of what was read.";
    if widgets::callout(ui, icon::LOCK_SIMPLE, tokens(ui).error, text, |ui| {
        Button::new(icon::COPY, "Recover a copy").plain().show(ui).clicked()
    }) {
        let recovered = operations::recover_map(desk.editor.project(), desk.editor.art(), file.stem(), &map);
        let copy = recovered.as_ref().ok().and_then(|edits| edits.first()).map(|edit| edit.file().clone());
        if desk.perform(&format!("Recover {}", file.stem()), recovered) {
            copy.into_iter().for_each(|file| desk.go_to(Place { file, spot: Spot::Whole }));
        }
    }
}
