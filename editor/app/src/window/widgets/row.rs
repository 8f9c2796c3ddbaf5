//! The one list row, for trees, menus and results.

use cartouche_formats::Span;
use egui::{Color32, FontId, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};

use super::{clipped, paint_icon, paint_picture, paint_text};
use crate::window::theme::{BODY, GAP, RADIUS, ROW, SMALL, tokens};

/// What stands before a row's label.
#[derive(Clone)]
pub enum Lead {
    Icon(&'static str),
    Tinted(&'static str, Color32),
    Picture(egui::TextureHandle),
}

pub struct Row<'a> {
    lead: Lead,
    label: &'a str,
    detail: &'a str,
    badges: Vec<(&'a str, Color32)>,
    label_width: f32,
    marked: &'a [Span],
    is_selected: bool,
    is_faint: bool,
    blocker: Option<&'a str>,
}

impl From<&'static str> for Lead {
    fn from(icon: &'static str) -> Self {
        Self::Icon(icon)
    }
}

impl<'a> Row<'a> {
    pub fn new(lead: impl Into<Lead>, label: &'a str) -> Self {
        Self {
            lead: lead.into(),
            label,
            detail: "",
            badges: Vec::new(),
            label_width: f32::INFINITY,
            marked: &[],
            is_selected: false,
            is_faint: false,
            blocker: None,
        }
    }

    /// Faint text at the right, such as a key or a place.
    pub fn detail(self, detail: &'a str) -> Self {
        Self { detail, ..self }
    }

    /// An icon at the right.
    pub fn badge(mut self, badge: Option<(&'a str, Color32)>) -> Self {
        self.badges.extend(badge);
        self
    }

    /// Keeps the label to the left of the row, for a table whose other columns are painted over it.
    pub fn within(self, label_width: f32) -> Self {
        Self { label_width, ..self }
    }

    /// Parts of the label to highlight.
    pub fn marked(self, marked: &'a [Span]) -> Self {
        Self { marked, ..self }
    }

    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected, ..self }
    }

    pub fn faint(self, is_faint: bool) -> Self {
        Self { is_faint, ..self }
    }

    /// Disables it, if there is a reason to give.
    pub fn blocked(self, blocker: Option<&'a str>) -> Self {
        Self { blocker, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let (tokens, is_enabled) = (tokens(ui), self.blocker.is_none());
        let (rect, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), ROW),
            if is_enabled { Sense::click() } else { Sense::hover() },
        );
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::SelectableLabel, is_enabled, self.is_selected, self.label)
        });
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let is_lit = is_enabled && (response.hovered() || response.has_focus());
        for (is_shown, fill) in [(self.is_selected, tokens.selected), (is_lit, tokens.hover)] {
            if is_shown {
                ui.painter().rect_filled(rect, RADIUS, fill);
            }
        }
        let middle = pos2(rect.left() + 14.0, rect.center().y);
        match &self.lead {
            Lead::Icon(icon) => {
                paint_icon(ui, middle, icon, 15.0, if self.is_selected { tokens.accent } else { tokens.faint })
            }
            Lead::Tinted(icon, colour) => paint_icon(ui, middle, icon, 15.0, *colour),
            Lead::Picture(texture) => paint_picture(ui, texture, Rect::from_center_size(middle, vec2(20.0, 20.0))),
        }
        let (left, mut right) = (middle.x + 15.0, rect.right() - GAP);
        for (icon, colour) in self.badges {
            paint_icon(ui, pos2(right - 6.0, middle.y), icon, 13.0, colour);
            right -= 18.0;
        }
        if !self.detail.is_empty() {
            let galley = clipped(ui, self.detail, FontId::proportional(SMALL), (right - left) * 0.45, 1);
            right -= galley.size().x + GAP;
            ui.painter().galley(pos2(right + GAP, middle.y - galley.size().y / 2.0), galley, tokens.faint);
        }
        right = right.min(rect.left() + self.label_width - GAP);
        let ink = match () {
            () if !is_enabled || self.is_faint => tokens.faint.gamma_multiply(0.75),
            () if self.is_selected || is_lit => tokens.strong,
            () => tokens.text,
        };
        for span in self.marked {
            let width = |text: &str| clipped(ui, text, FontId::proportional(BODY), f32::INFINITY, 1).size().x;
            let [from, to] = [span.start, span.end].map(|end| (left + width(&self.label[..end])).min(right));
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(from..=to, rect.y_range().shrink(3.0)),
                2.0,
                tokens.accent.gamma_multiply(0.3),
            );
        }
        let shown = paint_text(ui, pos2(left, middle.y), right - left, self.label, FontId::proportional(BODY), ink);
        match self.blocker.or((shown.right() > right - BODY).then_some(self.label)) {
            Some(tip) => response.on_hover_text(tip),
            None => response,
        }
    }
}

/// Shows those of `count` rows that are in view, inside any scrolling area.
pub fn rows(ui: &mut Ui, count: usize, row: impl FnMut(&mut Ui, usize)) {
    tall_rows(ui, count, ROW, row)
}

pub fn tall_rows(ui: &mut Ui, count: usize, height: f32, mut row: impl FnMut(&mut Ui, usize)) {
    if count == 0 {
        return;
    }
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), count as f32 * height));
    let index_at = |y: f32| (((y - rect.top()) / height).max(0.0) as usize).min(count);
    for index in index_at(ui.clip_rect().top() - height)..index_at(ui.clip_rect().bottom() + 2.0 * height) {
        let place = Rect::from_min_size(rect.min + vec2(0.0, index as f32 * height), vec2(rect.width(), height));
        row(
            &mut ui.new_child(
                egui::UiBuilder::new()
                    .id(ui.id().with((rect.height() as u32, ui.next_auto_id(), index)))
                    .max_rect(place),
            ),
            index,
        );
    }
}
