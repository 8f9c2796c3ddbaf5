//! Bars, for counts and balances.

use egui::{Color32, FontId, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};

use super::paint_text;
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
