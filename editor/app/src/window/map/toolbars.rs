//! The bars that float over the map canvas.

use cartouche_editor::maps::Tool;
use cartouche_editor::operations;
use cartouche_formats::FilePath;
use egui::{Align2, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{BODY, tokens};
use crate::window::widgets::{self, Button};

pub fn show(ui: &Ui, canvas: Rect, desk: &mut Desk) {
    widgets::floating(ui, "map tools", canvas, Align2::LEFT_TOP, |ui| {
        ui.set_width(28.0);
        for tool in [Tool::Select, Tool::Brush, Tool::Fill, Tool::Erase, Tool::Pick] {
            Command::Use(tool).show_tool(ui, desk);
        }
        if desk.tools.tool == Tool::Erase || (desk.tools.tool == Tool::Brush && desk.tools.paint.layer().is_some()) {
            ui.separator();
            Command::WiderBrush.show_tool(ui, desk);
            let (rect, response) = ui.allocate_exact_size(vec2(28.0, 18.0), egui::Sense::hover());
            let font = cartouche_runtime::hud::strong_font(BODY);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, desk.tools.size, font, tokens(ui).strong);
            response.on_hover_text("The brush's width, in cells");
            Command::NarrowerBrush.show_tool(ui, desk);
        }
    });
    widgets::floating(ui, "map view", canvas, Align2::RIGHT_TOP, |ui| {
        ui.horizontal(|ui| [Command::Grid, Command::TopDown, Command::Fit].map(|command| command.show_tool(ui, desk)));
    });
}

/// Says why a damaged map cannot be painted, and offers a way on.
pub fn lock_notice(ui: &mut Ui, desk: &mut Desk, file: &FilePath) {
    let Some(map) = desk
        .editor
        .project()
        .document(file)
        .filter(|document| document.is_partial())
        .and_then(|document| document.map())
        .cloned()
    else {
        return;
    };
    let text = "This map could not be read in full, so it is locked and its file is left as it is. Mend the file (see Problems), or go on in a copy of what was read.";
    if widgets::callout(ui, icon::LOCK_SIMPLE, tokens(ui).error, text, |ui| {
        Button::new(icon::COPY, "Recover a copy").plain().show(ui).clicked()
    }) {
        let recovered = operations::recover_map(desk.editor.project(), desk.editor.art(), file.stem(), &map);
        let copy = recovered.as_ref().ok().and_then(|edits| edits.first()).map(|edit| edit.file().clone());
        if desk.perform(&format!("Recover {}", file.stem()), recovered) {
            desk.map = copy;
        }
    }
}
