//! Controls for a number, a switch, a colour and one of a few choices.

use std::ops::RangeInclusive;

use cartouche_formats::Colour;
use egui::emath::Numeric;
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::{Button, Field, paint_icon, property};
use crate::window::theme::{RADIUS, ROW, tokens};

/// A bar that is dragged to change a number, or clicked to type one.
pub struct Slider<'a> {
    name: &'a str,
    range: RangeInclusive<f32>,
    decimals: usize,
    unit: &'a str,
    /// What the number is multiplied by to show it.
    factor: f64,
    shows_name: bool,
    is_mixed: bool,
    is_open: bool,
    width: f32,
}

impl<'a> Slider<'a> {
    pub fn new(name: &'a str, range: RangeInclusive<f32>) -> Self {
        Self {
            name,
            range,
            decimals: 2,
            unit: "",
            factor: 1.0,
            shows_name: false,
            is_mixed: false,
            is_open: false,
            width: f32::INFINITY,
        }
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn unit(self, unit: &'a str) -> Self {
        Self { unit, ..self }
    }

    /// Shows 1 as 100%.
    pub fn percent(self) -> Self {
        Self { factor: 100.0, decimals: 0, unit: "%", ..self }
    }

    pub fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    /// With its name inside it.
    pub fn titled(self) -> Self {
        Self { shows_name: true, ..self }
    }

    /// Lets the number go past the bar's end.
    pub fn open(self) -> Self {
        Self { is_open: true, ..self }
    }

    /// Says that the things which it sets do not all have this number.
    pub fn mixed(self, is_mixed: bool) -> Self {
        Self { is_mixed, ..self }
    }

    /// As a property, with its name beside it.
    pub fn row<N: Numeric>(self, ui: &mut Ui, value: &mut N) -> bool {
        property(ui, self.name, |ui| self.show(ui, value))
    }

    /// Returns whether the number changed. One outside the range is left alone until it is touched.
    pub fn show<N: Numeric>(self, ui: &mut Ui, value: &mut N) -> bool {
        let (_, rect) = ui.allocate_space(vec2(self.width.min(ui.available_width()).max(ROW), ROW));
        let [low, high] = [self.range.start(), self.range.end()].map(|&end| f64::from(end) * self.factor);
        let mut number = value.to_f64() * self.factor;
        let place = |number: f64| rect.left() + rect.width() * ((number - low) / (high - low)).clamp(0.0, 1.0) as f32;
        let ends = [place(number), place(0.0)];
        let filled = Rect::from_x_y_ranges(ends[0].min(ends[1])..=ends[0].max(ends[1]), rect.y_range());
        ui.painter().rect_filled(rect, RADIUS, tokens(ui).field);
        ui.painter_at(filled).rect_filled(rect, RADIUS, tokens(ui).selected);

        let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(rect).layout(layout));
        ui.visuals_mut().widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
        ui.visuals_mut().widgets.inactive.fg_stroke.color = tokens(ui).strong;
        (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) = (2.0, ROW);
        let drag = egui::DragValue::new(&mut number)
            .range(low..=if self.is_open { N::MAX.to_f64() } else { high })
            .clamp_existing_to_range(false)
            .update_while_editing(false);
        let drag = drag.speed((high - low) / f64::from(rect.width().max(120.0))).fixed_decimals(if N::INTEGRAL {
            0
        } else {
            self.decimals
        });
        let response = ui.add(drag.suffix(self.unit).prefix(if self.shows_name {
            format!("{} ", self.name)
        } else if self.is_mixed {
            "Mixed: ".into()
        } else {
            String::new()
        }));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(self.name));
        let is_changed = response.changed() && number.is_finite();
        if is_changed {
            *value = N::from_f64(number / self.factor);
        }
        is_changed
    }
}

/// A property that is on or off. `words` says what it means when on.
pub fn toggle(ui: &mut Ui, name: &str, words: &str, value: &mut bool) -> bool {
    let button = Button::new(if *value { icon::CHECK_SQUARE } else { icon::SQUARE }, words).on(*value);
    let is_clicked =
        property(ui, name, |ui| if name.is_empty() { button } else { button.named(name) }.show(ui)).clicked();
    *value ^= is_clicked;
    is_clicked
}

/// A row of buttons, one of which is on.
pub fn choose<T: PartialEq + Clone>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) -> bool {
    let before = value.clone();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        for (option, symbol, name) in options {
            if Button::new(symbol, name).on(before == *option).show(ui).clicked() {
                value.clone_from(option);
            }
        }
    });
    before != *value
}

/// A well that opens a colour picker, with the colour's code to read, type or paste.
pub fn colour(ui: &mut Ui, name: &str, value: &mut Colour) -> bool {
    let before = *value;
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.spacing_mut().interact_size.x = 28.0;
    let well = ui.color_edit_button_srgb(&mut value.0);
    ui.ctx().accesskit_node_builder(well.id, |node| node.set_label(format!("Pick: {name}")));
    if ui.available_width() >= 56.0 {
        let typed = Field::new(well.id.with("code"), name, &value.to_string()).bare().width(62.0).show(ui).text;
        // Three digits are a colour too, but here they are half of six.
        *value = typed
            .filter(|text| text.trim().trim_start_matches('#').len() == 6)
            .and_then(|text| text.parse().ok())
            .unwrap_or(*value);
    }
    before != *value
}

/// The pages of a panel, side by side across its width, each an icon over its name.
pub fn tabs<T: PartialEq + Copy>(ui: &mut Ui, value: &mut T, pages: &[(T, &str, &str)]) {
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), 46.0));
    let (tokens, whole) = (tokens(ui), whole.shrink2(vec2(6.0, 0.0)).with_min_y(whole.top() + 6.0));
    let size = vec2(whole.width() / pages.len() as f32, whole.height());
    for (index, &(page, symbol, name)) in pages.iter().enumerate() {
        let rect = Rect::from_min_size(whole.min + vec2(size.x * index as f32, 0.0), size);
        let (response, is_on) = (ui.interact(rect, ui.id().with(name), Sense::click()), *value == page);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_on, format!("{name} page")));
        if is_on || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, RADIUS, if is_on { tokens.selected } else { tokens.hover });
        }
        let ink = if is_on { tokens.accent } else { tokens.text };
        paint_icon(ui, rect.center_top() + vec2(0.0, 13.0), symbol, 17.0, ink);
        ui.painter_at(rect).text(
            rect.center_bottom() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            name,
            FontId::proportional(10.5),
            ink,
        );
        if response.clicked() {
            *value = page;
        }
    }
}
