//! Short messages that show for a while at the foot of the main panel.

use egui::{Align2, Frame, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::theme::tokens;
use crate::window::widgets::{self, Button};

const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Toasts {
    shown: Vec<Toast>,
}

struct Toast {
    text: String,
    is_error: bool,
    until: f64,
}

impl Toasts {
    pub fn show(&mut self, ui: &Ui, messages: &mut Vec<(String, bool)>, foot: Option<egui::Pos2>) {
        let (context, now) = (ui.ctx(), ui.input(|input| input.time));
        for (text, is_error) in messages.drain(..) {
            self.shown.retain(|toast| toast.text != text);
            self.shown.push(Toast { text, is_error, until: now + if is_error { 14.0 } else { 5.0 } });
        }
        self.shown.retain(|toast| toast.until > now);
        self.shown.drain(..self.shown.len().saturating_sub(MOST_SHOWN));
        let mut bottom = foot.unwrap_or(context.content_rect().center_bottom() - vec2(0.0, 26.0)) - vec2(0.0, 10.0);
        for toast in self.shown.iter_mut().rev() {
            context.request_repaint_after_secs((toast.until - now) as f32);
            let area = egui::Area::new(egui::Id::new(&toast.text))
                .order(egui::Order::Tooltip)
                .pivot(Align2::CENTER_BOTTOM)
                .fixed_pos(bottom);
            let content = |ui: &mut Ui| {
                let (symbol, colour) = if toast.is_error {
                    (icon::WARNING_OCTAGON, tokens(ui).error)
                } else {
                    (icon::INFO, tokens(ui).knowledge)
                };
                widgets::icon(ui, symbol, colour);
                ui.label(ui.painter().layout(
                    toast.text.clone(),
                    egui::TextStyle::Body.resolve(ui.style()),
                    tokens(ui).strong,
                    560.0,
                ));
                if Button::icon(icon::X, "Dismiss").slight().show(ui).clicked() {
                    toast.until = now;
                }
            };
            let shown = area.show(context, |ui| {
                Frame::popup(ui.style()).inner_margin(vec2(12.0, 6.0)).show(ui, |ui| ui.horizontal(content))
            });
            bottom.y -= shown.response.rect.height() + 6.0;
        }
    }
}
