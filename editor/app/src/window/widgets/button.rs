//! Buttons, which are quiet until hovered, and chips.

use cartouche_runtime::hud::strong_font;
use egui::{Color32, FontId, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icon;

use super::{clipped, paint_icon};
use crate::window::theme::{BODY, GAP, RADIUS, ROW, SMALL, tokens};

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Quiet,
    /// Smaller and fainter, for the many buttons inside a card.
    Slight,
    Plain,
    Main,
    /// Looks like a field, and opens a list.
    Choice,
}

pub struct Button<'a> {
    icon: &'a str,
    label: &'a str,
    shows_label: bool,
    name: Option<String>,
    look: Look,
    height: f32,
    is_on: Option<bool>,
    tint: Option<Color32>,
    is_draggable: bool,
    tip: Option<String>,
    blocker: Option<&'a str>,
}

impl<'a> Button<'a> {
    /// `icon` may be empty.
    pub fn new(icon: &'a str, label: &'a str) -> Self {
        Self {
            icon,
            label,
            shows_label: true,
            name: None,
            look: Look::Quiet,
            height: ROW,
            is_on: None,
            tint: None,
            is_draggable: false,
            tip: None,
            blocker: None,
        }
    }

    /// An icon alone. The label is its tooltip, and its name for screen readers.
    pub fn icon(icon: &'a str, label: &'a str) -> Self {
        Self { shows_label: false, tip: Some(label.into()), ..Self::new(icon, label) }
    }

    /// A value that fills its row, and is changed by picking from a list.
    pub fn choice(name: &str, value: &'a str) -> Self {
        Self { look: Look::Choice, ..Self::new("", value).named(name) }
    }

    /// The name for screen readers, where the label alone would not tell it from others.
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn slight(self) -> Self {
        Self { look: Look::Slight, height: 20.0, ..self }
    }

    pub fn plain(self) -> Self {
        Self { look: Look::Plain, ..self }
    }

    /// The one main action.
    pub fn main(self) -> Self {
        Self { look: Look::Main, ..self }
    }

    pub fn tall(self) -> Self {
        Self { height: 28.0, ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    /// Colours its icon.
    pub fn tinted(self, colour: Color32) -> Self {
        Self { tint: Some(colour), ..self }
    }

    pub fn draggable(self) -> Self {
        Self { is_draggable: true, ..self }
    }

    pub fn tip(self, tip: impl Into<String>) -> Self {
        Self { tip: Some(tip.into()), ..self }
    }

    /// Disables it, if there is a reason to give.
    pub fn blocked(self, blocker: Option<&'a str>) -> Self {
        Self { blocker, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let tokens = tokens(ui);
        let (font, icon_size, padding) = match self.look {
            Look::Slight => (FontId::proportional(SMALL), 13.0, 4.0),
            Look::Main => (strong_font(BODY), 15.0, self.height * 0.42),
            Look::Plain => (FontId::proportional(BODY), 15.0, self.height * 0.42),
            Look::Quiet | Look::Choice => (FontId::proportional(BODY), self.height * 0.62, GAP),
        };
        let lead = if self.icon.is_empty() { 0.0 } else { icon_size + padding.min(6.0) };
        let room =
            if self.look == Look::Choice { ui.available_width() - 16.0 } else { ui.max_rect().width().max(160.0) };
        let galley = clipped(ui, self.label, font, room - lead - 2.0 * padding, 1);
        let width = match self.look {
            Look::Choice => ui.available_width(),
            _ if self.shows_label => lead + galley.size().x + 2.0 * padding,
            _ => self.height,
        };
        let is_enabled = self.blocker.is_none() && ui.is_enabled();
        let (rect, response) = ui.allocate_exact_size(
            vec2(width, self.height),
            match (is_enabled, self.is_draggable) {
                (true, true) => Sense::click_and_drag(),
                (true, false) => Sense::click(),
                (false, _) => Sense::hover(),
            },
        );
        response.widget_info(|| {
            let mut info =
                WidgetInfo::labeled(WidgetType::Button, is_enabled, self.name.as_deref().unwrap_or(self.label));
            info.selected = self.is_on;
            info
        });

        let is_lit = is_enabled
            && (response.hovered() || egui::Popup::is_id_open(ui.ctx(), egui::Popup::default_response_id(&response)));
        let (fill, ink) = match self.look {
            Look::Main if is_enabled => (tokens.accent, tokens.on_accent),
            _ if self.is_on == Some(true) => (tokens.selected, tokens.accent),
            Look::Choice => (tokens.field, tokens.strong),
            Look::Plain | Look::Main => (tokens.hover, tokens.strong),
            _ if is_lit => (Color32::TRANSPARENT, tokens.strong),
            Look::Slight => (Color32::TRANSPARENT, tokens.faint),
            Look::Quiet => (Color32::TRANSPARENT, tokens.text),
        };
        let ink = if is_enabled { ink } else { tokens.faint.gamma_multiply(0.6) };
        ui.painter().rect_filled(rect, RADIUS, fill);
        if is_lit {
            ui.painter().rect_filled(rect, RADIUS, tokens.hover);
        }
        if response.has_focus() {
            ui.painter().rect_stroke(rect, RADIUS, Stroke::new(1.5, tokens.strong), StrokeKind::Inside);
        }
        let icon_x = if self.shows_label { rect.left() + padding + icon_size / 2.0 } else { rect.center().x };
        paint_icon(
            ui,
            pos2(icon_x, rect.center().y),
            self.icon,
            icon_size,
            self.tint.filter(|_| is_enabled).unwrap_or(ink),
        );
        if self.shows_label {
            ui.painter().galley(
                pos2(rect.left() + padding + lead, rect.center().y - galley.size().y / 2.0),
                galley,
                ink,
            );
        }
        if self.look == Look::Choice {
            paint_icon(ui, rect.right_center() - vec2(12.0, 0.0), icon::CARET_DOWN, 12.0, tokens.faint);
        }
        match self.blocker.map(String::from).or(self.tip) {
            Some(tip) => response.on_hover_text(tip),
            None => response,
        }
    }
}

/// A condition or an effect, in a few words on a tinted pill.
pub fn chip(ui: &mut Ui, symbol: &str, text: &str, colour: Color32) -> Response {
    let galley = clipped(ui, text, FontId::proportional(SMALL + 0.5), ui.max_rect().width() - 56.0, 3);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 31.0, galley.size().y + 6.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), text));
    let is_lit = response.hovered() || response.has_focus();
    ui.painter().rect_filled(rect, 10.0, colour.gamma_multiply(if is_lit { 0.28 } else { 0.15 }));
    paint_icon(ui, rect.min + vec2(13.0, 10.5), symbol, 13.0, colour);
    ui.painter().galley(rect.min + vec2(23.0, 3.0), galley, colour);
    response
}

/// A minus and a plus. Returns the new value if one was clicked.
pub fn stepper(ui: &mut Ui, name: &str, value: f32) -> Option<f32> {
    let mut steps = [(icon::MINUS, "Less", -1.0), (icon::PLUS, "More", 1.0)];
    if ui.layout().prefer_right_to_left() {
        steps.reverse();
    }
    ui.spacing_mut().item_spacing.x = 2.0;
    steps
        .map(|(symbol, word, step)| {
            Button::icon(symbol, &format!("{word}: {name}")).slight().show(ui).clicked().then_some(value + step)
        })
        .into_iter()
        .flatten()
        .next()
}
