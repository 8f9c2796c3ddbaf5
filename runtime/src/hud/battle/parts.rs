//! The plates, buttons and text that the battle's panels are made of.

use egui::{
    Align2, Color32, FontId, Key, Pos2, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2,
};

use super::View;
use crate::hud::{icon_font, look, strong_font};

pub struct Action<'a> {
    pub icon: &'a str,
    pub label: &'a str,
    pub key: Option<Key>,
    pub tip: String,
    pub is_on: bool,
    pub is_able: bool,
}

impl<'a> Action<'a> {
    pub fn new(icon: &'a str, label: &'a str, key: Option<Key>, tip: impl Into<String>) -> Self {
        Self { icon, label, key, tip: tip.into(), is_on: false, is_able: true }
    }
}

impl View<'_> {
    /// A panel, which keeps the pointer from the field beneath.
    pub fn plate(&self, ui: &Ui, name: &str, rect: Rect) -> Response {
        ui.painter().rect(
            rect,
            9.0 * self.scale,
            look::PANEL,
            Stroke::new(1.0, look::GOLD.gamma_multiply(0.3)),
            StrokeKind::Inside,
        );
        let response = ui.interact(rect, ui.id().with(("plate", name)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, name));
        response
    }

    pub fn text(&self, ui: &Ui, place: Pos2, align: Align2, text: impl ToString, size: f32, colour: Color32) -> Rect {
        ui.painter().text(place, align, text, FontId::proportional(size * self.scale), colour)
    }

    pub fn strong(&self, ui: &Ui, place: Pos2, align: Align2, text: impl ToString, size: f32, colour: Color32) -> Rect {
        ui.painter().text(place, align, text, strong_font(size * self.scale), colour)
    }

    pub fn icon(&self, ui: &Ui, place: Pos2, icon: &str, size: f32, colour: Color32) {
        ui.painter().text(place, Align2::CENTER_CENTER, icon, icon_font(size * self.scale), colour);
    }

    /// Returns whether it was clicked, or its key pressed.
    pub fn pressed(&self, ui: &Ui, rect: Rect, action: &Action<'_>) -> (bool, Color32) {
        let response = ui.interact(rect, ui.id().with(("action", action.label)), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, action.is_able, action.label));
        let is_lit = action.is_able && response.hovered();
        if is_lit {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        }
        let fill = if action.is_on {
            look::GOLD.gamma_multiply(0.28)
        } else {
            look::PLATE.gamma_multiply(if is_lit { 0.9 } else { 0.4 })
        };
        ui.painter().rect_filled(rect, 6.0 * self.scale, fill);
        let is_keyed = self.has_keys
            && action.key.is_some_and(|key| ui.input(|input| input.modifiers.is_none() && input.key_pressed(key)));
        let key = action.key.map_or(String::new(), |key| format!("  ({})", key.name()));
        let is_clicked = response.on_hover_text(format!("{}{key}", action.tip)).clicked();
        let ink = match () {
            () if !action.is_able => look::FAINT.gamma_multiply(0.7),
            () if action.is_on || is_lit => look::GOLD,
            () => look::TEXT,
        };
        (action.is_able && (is_clicked || is_keyed), ink)
    }

    /// A row of buttons on a plate, each an icon over its name. Returns the one that was pressed.
    pub fn bar(
        &self,
        ui: &Ui,
        name: &str,
        (corner, align): (Pos2, Align2),
        actions: &[Action<'_>],
    ) -> (Rect, Option<usize>) {
        let gap = 5.0 * self.scale;
        let width = |action: &Action<'_>| {
            ui.painter()
                .layout_no_wrap(action.label.into(), FontId::proportional(12.0 * self.scale), look::TEXT)
                .size()
                .x
                .max(36.0 * self.scale)
                + 3.0 * gap
        };
        let whole = align.anchor_size(
            corner,
            vec2(actions.iter().map(|action| width(action) + gap).sum::<f32>() + gap, 62.0 * self.scale),
        );
        self.plate(ui, name, whole);
        let (mut left, mut chosen) = (whole.left() + gap, None);
        for (index, action) in actions.iter().enumerate() {
            let rect = Rect::from_x_y_ranges(left..=left + width(action), whole.shrink(gap).y_range());
            let (is_pressed, ink) = self.pressed(ui, rect, action);
            self.icon(ui, rect.center() - vec2(0.0, 8.0 * self.scale), action.icon, 21.0, ink);
            self.text(ui, rect.center_bottom() - vec2(0.0, gap), Align2::CENTER_BOTTOM, action.label, 12.0, ink);
            (left, chosen) = (rect.right() + gap, chosen.or(is_pressed.then_some(index)));
        }
        (whole, chosen)
    }

    /// Lines of text on a plate, the first of them strong. It takes no pointer.
    pub fn note(&self, ui: &Ui, (corner, align): (Pos2, Align2), lines: &[(String, Color32)]) {
        let font = |index: usize| {
            if index == 0 { strong_font(14.0 * self.scale) } else { FontId::proportional(13.0 * self.scale) }
        };
        let galleys: Vec<_> = lines
            .iter()
            .enumerate()
            .map(|(index, (text, colour))| ui.painter().layout(text.clone(), font(index), *colour, 330.0 * self.scale))
            .collect();
        let padding = vec2(10.0, 7.0) * self.scale;
        let size = galleys
            .iter()
            .fold(egui::Vec2::ZERO, |size, galley| vec2(size.x.max(galley.size().x), size.y + galley.size().y + 1.0))
            + 2.0 * padding;
        let rect = align.anchor_size(corner, size);
        let rect = rect.translate(
            (self.lens.rect.max - rect.max).min(egui::Vec2::ZERO)
                + (self.lens.rect.min - rect.min).max(egui::Vec2::ZERO),
        );
        ui.painter().rect_filled(rect, 7.0 * self.scale, look::PANEL);
        let words = lines.iter().map(|(text, _)| text.as_str()).collect::<Vec<&str>>().join(". ");
        ui.interact(Rect::from_min_size(rect.min, egui::Vec2::ZERO), ui.id().with(("note", &words)), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &words));
        galleys.into_iter().fold(rect.min + padding, |place, galley| {
            let below = place + vec2(0.0, galley.size().y + 1.0);
            ui.painter().galley(place, galley, look::TEXT);
            below
        });
    }
}

/// "3", or "3–5".
pub fn span([least, most]: [u32; 2]) -> String {
    if least == most { least.to_string() } else { format!("{least}–{most}") }
}
