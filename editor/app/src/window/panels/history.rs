//! The undo history, as a list that can be clicked to go back or forward.

use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::ROW;
use crate::window::widgets::{self, Row};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let history = desk.editor.history();
    let done = history.done().len();
    let steps: Vec<&str> = ["Opened the project"].into_iter().chain(history.done()).chain(history.undone()).collect();
    if steps.len() == 1 {
        return widgets::empty(
            ui,
            icon::CLOCK_COUNTER_CLOCKWISE,
            "Each edit is listed here. Click one to go back to it.",
            |_| {},
        );
    }
    let mut wanted = done;
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::Frame::new().inner_margin(4).show(ui, |ui| {
        egui::ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            ROW,
            steps.len(),
            |ui, rows| {
                for index in rows {
                    let symbol = if index > done { icon::ARROW_CLOCKWISE } else { icon::CHECK };
                    if Row::new(symbol, steps[index]).selected(index == done).faint(index > done).show(ui).clicked() {
                        wanted = index;
                    }
                }
            },
        );
    });
    let step = |_: usize| if wanted < done { desk.editor.undo() } else { desk.editor.redo() };
    let places: Vec<_> = (0..wanted.abs_diff(done)).filter_map(step).collect();
    places.into_iter().next_back().into_iter().for_each(|place| desk.go_to_change(place));
}
