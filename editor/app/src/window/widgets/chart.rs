//! Bars, for counts, balances and progress.

use egui::{Color32, FontId, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use egui_phosphor::regular as icon;

use super::{Button, paint_text};
use crate::window::theme::{BODY, GAP, RADIUS, ROW, SMALL, tokens};

/// A name, a bar that fills `share` of its room, and the figure.
pub fn bar(ui: &mut Ui, name: &str, share: f32, colour: Color32, figure: &str) -> Response {
    let (tokens, (rect, response)) =
        (tokens(ui), ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click()));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name}: {figure}")));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, RADIUS, tokens.hover);
    }
    let names = (rect.width() * 0.25).min(130.0);
    paint_text(ui, rect.left_center() + vec2(GAP, 0.0), names - GAP, name, FontId::proportional(BODY), tokens.text);
    let length = (share * (rect.width() - names - 150.0)).max(2.0);
    let bar = Rect::from_min_size(rect.min + vec2(names + GAP, 6.0), vec2(length, ROW - 12.0));
    ui.painter().rect_filled(bar, 3.0, colour);
    paint_text(
        ui,
        bar.right_center() + vec2(6.0, 0.0),
        rect.right() - bar.right(),
        figure,
        FontId::proportional(SMALL),
        tokens.faint,
    );
    response
}

/// A bar to the right of the middle of `track` for a gain, and to the left for a loss. `share` is from −1 to 1.
pub fn paint_balance(ui: &Ui, track: Rect, share: f32) {
    let tokens = tokens(ui);
    let bar = Rect::from_two_pos(track.center_top(), track.center_bottom() + vec2(share * track.width() / 2.0, 0.0));
    ui.painter().rect_filled(track, 2.0, tokens.hover);
    ui.painter().rect_filled(bar, 2.0, if share < 0.0 { tokens.error } else { tokens.good });
    ui.painter().vline(track.center().x, track.y_range().expand(2.0), (1.0, tokens.faint));
}

/// What is being worked out, how far that has come, and a button. Returns whether it is to stop.
pub fn progress(ui: &mut Ui, work: &str, share: f32) -> bool {
    ui.ctx().request_repaint_after_secs(0.4);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (tokens, (rect, response)) = (tokens(ui), ui.allocate_exact_size(vec2(150.0, 18.0), Sense::hover()));
        let words =
            if share > 0.0 { format!("{work}… {:.0}%", (share * 100.0).min(99.0)) } else { format!("{work}…") };
        response.widget_info(|| WidgetInfo::labeled(WidgetType::ProgressIndicator, true, &words));
        ui.painter().rect_filled(rect, RADIUS, tokens.hover);
        ui.painter_at(rect.with_max_x(rect.left() + rect.width() * share)).rect_filled(rect, RADIUS, tokens.selected);
        let left = rect.left_center() + vec2(GAP, 0.0);
        paint_text(ui, left, rect.width() - GAP, &words, FontId::proportional(SMALL), tokens.text);
        Button::icon(icon::X, &format!("Stop {}", work.to_lowercase())).slight().show(ui).clicked()
    };
    ui.allocate_ui_with_layout(vec2(150.0 + ROW, ROW), layout, row).inner
}

/// Columns side by side, each with its height and what its tooltip says, over the names of the two ends.
pub fn columns(ui: &mut Ui, columns: &[(usize, String)], ends: [&str; 2]) {
    const HEIGHT: f32 = 84.0;
    let (tokens, (_, chart)) = (tokens(ui), ui.allocate_space(vec2(ui.available_width(), HEIGHT + 18.0)));
    let (width, floor) = (chart.width() / columns.len().max(1) as f32, chart.top() + HEIGHT);
    let most = columns.iter().map(|(count, _)| *count).max().unwrap_or(0).max(1);
    for (index, (count, tip)) in columns.iter().enumerate() {
        let slot = Rect::from_min_size(chart.min + vec2(width * index as f32, 0.0), vec2(width, HEIGHT));
        let response = ui.interact(slot, ui.id().with(("column", index)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, tip));
        let height = if *count == 0 { 0.0 } else { (HEIGHT * *count as f32 / most as f32).max(2.0) };
        let colour = if response.on_hover_text(tip).hovered() { tokens.strong } else { tokens.accent };
        ui.painter().rect_filled(slot.shrink2(vec2(1.0, 0.0)).with_min_y(floor - height), 2.0, colour);
    }
    ui.painter().hline(chart.x_range(), floor, (1.0, tokens.line));
    for (corner, words) in [egui::Align2::LEFT_BOTTOM, egui::Align2::RIGHT_BOTTOM].into_iter().zip(ends) {
        ui.painter().text(corner.pos_in_rect(&chart), corner, words, FontId::proportional(SMALL), tokens.faint);
    }
}

/// Words over a bar of their share.
pub fn share(ui: &mut Ui, words: &str, part: f32, colour: Color32, figure: &str) -> Response {
    let (tokens, (rect, response)) =
        (tokens(ui), ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click()));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{words}: {figure}")));
    let (plate, is_lit) = (rect.shrink2(vec2(0.0, 1.0)), response.hovered() || response.has_focus());
    ui.painter().rect_filled(plate, 4.0, if is_lit { tokens.hover } else { tokens.shade });
    ui.painter().rect_filled(plate.with_max_x(rect.left() + rect.width() * part), 4.0, colour.gamma_multiply(0.35));
    let (right, font) = (rect.right_center() - vec2(GAP, 0.0), FontId::proportional(SMALL));
    let taken = ui.painter().text(right, egui::Align2::RIGHT_CENTER, figure, font, tokens.text);
    let (left, room) = (rect.left_center() + vec2(GAP, 0.0), taken.left() - rect.left() - 2.0 * GAP);
    let shown = paint_text(ui, left, room, words, FontId::proportional(BODY), tokens.strong);
    if shown.width() > room - BODY { response.on_hover_text(words) } else { response }
}
