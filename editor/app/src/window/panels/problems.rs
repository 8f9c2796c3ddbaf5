//! What the checks have found, and then what has been waived. Clicking a problem goes to it.

use cartouche_formats::{Diagnostic, Position};
use egui::{Color32, Ui};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Button, Lead, Row};

/// A narrower panel shows only the messages.
const ROOM_FOR_PLACE: f32 = 380.0;

/// The icon and colour of a problem.
pub fn mark(ui: &Ui, problem: &Diagnostic) -> (&'static str, Color32) {
    if problem.is_error() { (icon::WARNING_OCTAGON, tokens(ui).error) } else { (icon::WARNING, tokens(ui).warning) }
}

/// Shows a button beside a warning. Returns the reason that was given for waiving it.
pub fn waive_button(ui: &mut Ui, problem: &Diagnostic, is_labelled: bool) -> Option<String> {
    let button = if is_labelled {
        Button::new(icon::BELL_SLASH, "Waive")
    } else {
        Button::icon(icon::BELL_SLASH, "Waive this warning")
    };
    let button = (!problem.is_error()).then(|| button.named(&format!("Waive {}", problem.code)).slight().show(ui))?;
    widgets::ask(&button, "Why is this as it should be?", |reason| format!("Waive it: {reason}"))
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let analysis = desk.editor.analysis().clone();
    let (problems, waived) = (&analysis.diagnostics, &analysis.waived);
    if problems.is_empty() && waived.is_empty() {
        return widgets::empty(ui, icon::CHECK_CIRCLE, "No problems. The project is checked after every edit.", |_| {});
    }
    let has_room = ui.available_width() > ROOM_FOR_PLACE;
    let entry = |ui: &mut Ui, index: usize| {
        let waiver = index.checked_sub(problems.len()).map(|index| &waived[index]);
        let problem = waiver.map_or_else(|| &problems[index], |waiver| &waiver.warning);
        let ((symbol, colour), Position { line, column }) = (mark(ui, problem), problem.position);
        let (lead, detail) = match waiver {
            Some(waiver) => (Lead::Icon(icon::BELL_SLASH), format!("waived: {}", waiver.reason)),
            None => (Lead::Tinted(symbol, colour), format!("{}:{line}:{column}", problem.file)),
        };
        let row = Row::new(lead, &problem.message).detail(if has_room { &detail } else { "" }).faint(waiver.is_some());
        let button = |ui: &mut Ui| match waiver {
            Some(_) => {
                Button::icon(icon::ARROW_COUNTER_CLOCKWISE, "Warn again").slight().show(ui).clicked().then_some(None)
            }
            None => waive_button(ui, problem, false).map(Some),
        };
        match egui::Sides::new().height(ROW).spacing(2.0).shrink_left().show(ui, |ui| row.show(ui).clicked(), button) {
            (_, Some(reason)) => desk.waive(problem, reason.as_deref()),
            (true, _) => desk.go_to_problem(problem),
            _ => {}
        }
    };
    egui::Frame::new().inner_margin(4).show(ui, |ui| {
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| widgets::rows(ui, problems.len() + waived.len(), entry));
    });
}
