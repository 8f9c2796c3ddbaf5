//! The chips in the corner: what the story just did.

use std::collections::VecDeque;

use egui::{Color32, FontId, Rect, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::{icon_font, look};

use crate::world::{Game, Notice, NoticeKind};

const MOST_SHOWN: usize = 6;

#[derive(Default)]
pub(super) struct Notices {
    /// Each with the time at which it goes.
    shown: VecDeque<(Notice, f64)>,
}

impl Notices {
    pub fn show(&mut self, ui: &Ui, screen: Rect, game: &mut Game, scale: f32) {
        let now = ui.input(|input| input.time);
        self.shown.retain(|(_, until)| *until > now);
        for notice in game.take_notices() {
            let seconds = match notice.kind {
                NoticeKind::Command => 4.0,
                NoticeKind::Problem => 15.0,
                _ => 7.0,
            };
            if self.shown.len() == MOST_SHOWN {
                let oldest_command = self.shown.iter().position(|(notice, _)| notice.kind == NoticeKind::Command);
                self.shown.remove(oldest_command.unwrap_or(0));
            }
            self.shown.retain(|(old, _)| *old != notice || notice.kind != NoticeKind::Locked);
            self.shown.push_back((notice, now + seconds));
        }

        let mut corner = screen.min + vec2(12.0, if game.fight().is_some() { 96.0 } else { 12.0 }) * scale;
        let mut chip = |symbol: &str, text: String, colour: Color32| {
            let width = (screen.width() * 0.6).min(420.0 * scale);
            let galley = ui.painter().layout(text, FontId::proportional(14.0 * scale), look::TEXT, width);
            let rect = Rect::from_min_size(corner, galley.size() + vec2(44.0, 14.0) * scale);
            let response = ui.interact(rect, ui.id().with(corner.y.to_bits()), egui::Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, galley.text()));
            ui.painter().rect_filled(rect, 7.0 * scale, look::PANEL);
            ui.painter().text(
                corner + vec2(17.0, 15.5) * scale,
                egui::Align2::CENTER_CENTER,
                symbol,
                icon_font(16.0 * scale),
                colour,
            );
            ui.painter().galley(corner + vec2(32.0, 7.0) * scale, galley, look::TEXT);
            corner.y = rect.bottom() + 5.0 * scale;
        };
        for (notice, until) in &self.shown {
            let (symbol, colour) = match notice.kind {
                NoticeKind::Learned => (icon::LIGHTBULB, look::LEARNED),
                NoticeKind::Served => (icon::ARROW_UP, look::GOOD),
                NoticeKind::Cost => (icon::ARROW_DOWN, look::BAD),
                NoticeKind::Item => (icon::BACKPACK, look::GOLD),
                NoticeKind::Locked => (icon::LOCK_SIMPLE, look::GOLD),
                NoticeKind::Quest => (icon::SCROLL, look::GOLD),
                NoticeKind::Party => (icon::USERS_THREE, look::LEARNED),
                NoticeKind::Achieved => (icon::TROPHY, look::GOLD),
                NoticeKind::News => (icon::INFO, look::FAINT),
                NoticeKind::Command => (icon::LIGHTNING, look::FAINT),
                NoticeKind::Problem => (icon::WARNING, look::BAD),
            };
            chip(symbol, notice.text.clone(), colour);
            ui.ctx().request_repaint_after_secs((until - now) as f32);
        }
    }
}
