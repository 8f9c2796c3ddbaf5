//! The sheet, the type and the controls that the game's menus are made of.

use egui::{
    Align2, Color32, FontId, Rect, Response, RichText, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2,
};

use super::{icon_font, look, prose_font, strong_font};

/// Sizes, for a screen of this scale.
#[derive(Clone, Copy)]
pub(super) struct Kit(pub f32);

/// A small square button on a plate.
pub(super) fn icon_button(ui: &Ui, rect: Rect, icon: &str, name: &str, tip: &str) -> Response {
    let response = ui.interact(rect, ui.id().with(name), Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    let ink = if response.hovered() { look::GOLD } else { look::NARRATION };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, icon_font(rect.height() * 0.56), ink);
    response.on_hover_text(tip)
}

impl Kit {
    /// Veils the screen, and returns the inside of a sheet in its middle.
    pub fn sheet(self, ui: &mut Ui, screen: Rect, size: egui::Vec2) -> Ui {
        ui.interact(screen, ui.id().with("veil"), Sense::CLICK | Sense::DRAG);
        ui.painter().rect_filled(screen, 0.0, look::VEIL);
        let rect = Rect::from_center_size(screen.center(), (size * self.0).min(screen.size() - vec2(16.0, 16.0)));
        let edge = Stroke::new(1.0, look::GOLD.gamma_multiply(0.45));
        ui.painter().rect(rect, 12.0 * self.0, look::PANEL.to_opaque(), edge, StrokeKind::Inside);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(22.0 * self.0)));
        ui.shrink_clip_rect(rect);
        // The game looks the same in the player and in the editor, whatever the editor's theme.
        let mut style = egui::Style { visuals: egui::Visuals::dark(), ..egui::Style::default() };
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(10.0, 7.0) * self.0;
        (style.spacing.slider_width, style.spacing.scroll) = (240.0 * self.0, egui::style::ScrollStyle::thin());
        (style.visuals.selection.bg_fill, style.visuals.slider_trailing_fill) = (look::GOLD.gamma_multiply(0.6), true);
        (style.visuals.selection.stroke.color, style.visuals.extreme_bg_color) = (look::GOLD, look::NIGHT);
        (style.visuals.widgets.inactive.bg_fill, style.visuals.override_text_color) = (look::PLATE, Some(look::TEXT));
        ui.set_style(style);
        ui
    }

    pub fn heading(self, ui: &mut Ui, text: &str) {
        ui.add_space(8.0 * self.0);
        ui.label(
            RichText::new(text.to_uppercase())
                .font(strong_font(11.5 * self.0))
                .extra_letter_spacing(0.9)
                .color(look::GOLD),
        );
    }

    pub fn title(self, ui: &mut Ui, text: &str, colour: Color32) -> Response {
        ui.label(RichText::new(text).font(strong_font(15.0 * self.0)).color(colour))
    }

    pub fn prose(self, ui: &mut Ui, text: &str, colour: Color32) -> Response {
        ui.add(egui::Label::new(RichText::new(text).font(prose_font(16.0 * self.0)).color(colour)).wrap())
    }

    pub fn note(self, ui: &mut Ui, text: &str) -> Response {
        ui.add(
            egui::Label::new(RichText::new(text).font(FontId::proportional(13.0 * self.0)).color(look::FAINT)).wrap(),
        )
    }

    /// An icon, with whatever stands beside it.
    pub fn entry<R>(self, ui: &mut Ui, icon: &str, colour: Color32, content: impl FnOnce(&mut Ui) -> R) -> R {
        let row = |ui: &mut Ui| {
            let (_, rect) = ui.allocate_space(vec2(20.0, 21.0) * self.0);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon, icon_font(17.0 * self.0), colour);
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = self.0;
                content(ui)
            })
            .inner
        };
        ui.horizontal_top(row).inner
    }

    /// `icon` may be empty.
    pub fn button(self, ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> Response {
        let galley = ui.painter().layout_no_wrap(label.into(), strong_font(13.5 * self.0), Color32::PLACEHOLDER);
        let lead = if icon.is_empty() { 12.0 } else { 34.0 } * self.0;
        let (rect, response) =
            ui.allocate_exact_size(vec2(galley.size().x + lead + 12.0 * self.0, 32.0 * self.0), Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), is_on, label));
        let is_lit = response.hovered() || response.has_focus();
        let fill = if is_on {
            look::GOLD.gamma_multiply(0.28)
        } else {
            look::PLATE.gamma_multiply(if is_lit { 0.9 } else { 0.4 })
        };
        let ink = if is_on || is_lit { look::GOLD } else { look::TEXT };
        ui.painter().rect_filled(rect, 6.0 * self.0, fill);
        ui.painter().text(
            rect.left_center() + vec2(19.0 * self.0, 0.0),
            Align2::CENTER_CENTER,
            icon,
            icon_font(16.0 * self.0),
            ink,
        );
        ui.painter().galley(rect.left_center() + vec2(lead, -galley.size().y / 2.0), galley, ink);
        response.on_hover_cursor(egui::CursorIcon::PointingHand)
    }

    pub fn scrolled<R>(self, ui: &mut Ui, name: &str, content: impl FnOnce(&mut Ui) -> R) -> R {
        egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, content).inner
    }
}
