//! What the checks have found. Clicking a problem goes to it.

use cartouche_formats::{Diagnostic, Position};
use egui::{Color32, Ui};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Lead, Row};

/// A narrower panel shows only the messages.
const ROOM_FOR_PLACE: f32 = 380.0;

/// The icon and colour of a problem.
pub fn mark(ui: &Ui, problem: &Diagnostic) -> (&'static str, Color32) {
    if problem.is_error() { (icon::WARNING_OCTAGON, tokens(ui).error) } else { (icon::WARNING, tokens(ui).warning) }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let analysis = desk.editor.analysis().clone();
    if analysis.diagnostics.is_empty() {
        return widgets::empty(ui, icon::CHECK_CIRCLE, "No problems. The project is checked after every edit.", |_| {});
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::Frame::new().inner_margin(4).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, analysis.diagnostics.len(), |ui, rows| {
            for problem in &analysis.diagnostics[rows] {
                let ((symbol, colour), Position { line, column }) = (mark(ui, problem), problem.position);
                let place = format!("{}:{line}:{column}", problem.file);
                let row = Row::new(Lead::Tinted(symbol, colour), &problem.message);
                if if ui.available_width() > ROOM_FOR_PLACE { row.detail(&place) } else { row }.show(ui).clicked() {
                    desk.go_to_problem(problem);
                }
            }
        });
    });
}
