//! The few controls from which every panel is built.

mod button;
mod chart;
mod completer;
mod controls;
mod field;
mod picker;
mod picture;
mod row;
mod spelling;

use std::sync::Arc;

pub use button::{Button, chip, stepper};
use cartouche_runtime::hud::{icon_font, strong_font};
pub use chart::{bar, columns, paint_balance, progress, share};
pub use completer::{Completer, set_cursor};
pub use controls::{Slider, choose, colour, tabs, toggle};
use egui::emath::TSTransform;
use egui::{Align2, Color32, FontId, Frame, Galley, Margin, Pos2, Rect, RichText, Ui, text::LayoutJob};
pub use field::Field;
pub use picker::{Item, Search, ask, open_picker, picker};
pub use picture::{face, paint_picture, portrait, speaker_colour};
pub use row::{Lead, Row, rows, tall_rows};

use super::theme::{BODY, GAP, PADDING, ROW, SMALL, tokens};

/// The width of the names in property rows.
const NAME_WIDTH: f32 = 74.0;

/// "1 error", "2 errors".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Text cut off with an ellipsis after `rows` rows of `width`.
pub fn clipped(ui: &Ui, text: &str, font: FontId, width: f32, rows: usize) -> Arc<Galley> {
    let mut job = LayoutJob::simple(text.into(), font, Color32::PLACEHOLDER, width.max(1.0));
    (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
    ui.painter().layout_job(job)
}

/// Paints laid-out text. On a zoomed layer it is set again at the size at which it shows, since scaled glyphs blur.
pub fn paint_galley(ui: &Ui, corner: Pos2, galley: Arc<Galley>, colour: Color32) {
    let zoom = ui.ctx().layer_transform_to_global(ui.layer_id()).map_or(1.0, |transform| transform.scaling);
    if zoom == 1.0 {
        return ui.painter().galley(corner, galley, colour);
    }
    let mut job = LayoutJob::clone(&galley.job);
    job.wrap.max_width *= zoom;
    for format in job.sections.iter_mut().map(|section| &mut section.format) {
        // In steps, or a turn of the wheel would fill the atlas with sizes.
        format.font_id.size = ((format.font_id.size * zoom * 4.0).floor() / 4.0).max(1.0);
        format.line_height = format.line_height.map(|height| height * zoom);
    }
    let mut shape = egui::Shape::galley(Pos2::ZERO, ui.painter().layout_job(job), colour);
    shape.transform(TSTransform::new(corner.to_vec2(), zoom.recip()));
    ui.painter().add(shape);
}

/// Paints one row of text from the middle of its left edge, and returns the room that it took.
pub fn paint_text(ui: &Ui, left: Pos2, width: f32, text: &str, font: FontId, colour: Color32) -> Rect {
    let galley = clipped(ui, text, font, width, 1);
    let rect = Align2::LEFT_CENTER.anchor_size(left, galley.size());
    paint_galley(ui, rect.min, galley, colour);
    rect
}

pub fn paint_icon(ui: &Ui, middle: Pos2, icon: &str, size: f32, colour: Color32) {
    let galley = ui.painter().layout_no_wrap(icon.into(), icon_font(size), colour);
    paint_galley(ui, middle - galley.size() / 2.0, galley, colour);
}

/// An icon that takes its place in a row.
pub fn icon(ui: &mut Ui, icon: &str, colour: Color32) {
    let (_, rect) = ui.allocate_space(egui::vec2(16.0, ROW));
    paint_icon(ui, rect.center(), icon, 15.0, colour);
}

/// A section's header, with room for buttons at its right.
pub fn section_with<R>(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    if ui.min_rect().height() > 0.0 {
        ui.add_space(GAP / 2.0);
    }
    heading(ui, title, buttons)
}

/// As [`section_with`], in one row of a list.
pub fn heading<R>(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    let text =
        RichText::new(title.to_uppercase()).font(strong_font(10.5)).extra_letter_spacing(0.7).color(tokens(ui).faint);
    egui::Sides::new().height(ROW).shrink_left().truncate().show(ui, |ui| ui.label(text), buttons).1
}

pub fn section(ui: &mut Ui, title: &str) {
    section_with(ui, title, |_| {});
}

/// A name, with its value beside it.
pub fn property<R>(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui) -> R) -> R {
    let row = ui.horizontal_top(|ui| {
        let (_, rect) = ui.allocate_space(egui::vec2(NAME_WIDTH, ROW));
        paint_text(ui, rect.left_center(), NAME_WIDTH, name, FontId::proportional(BODY), tokens(ui).faint);
        value(ui)
    });
    row.inner
}

/// A property that cannot be changed here.
pub fn fact(ui: &mut Ui, name: &str, value: &str) {
    property(ui, name, |ui| ui.horizontal(|ui| ui.add(egui::Label::new(value).truncate())));
}

/// A row of buttons along the top of a panel.
pub fn toolbar<R>(ui: &mut Ui, content: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        content(ui)
    };
    Frame::new()
        .inner_margin(Margin { left: 8, right: 8, top: 8, bottom: 0 })
        .show(ui, |ui| ui.horizontal_wrapped(row).inner)
        .inner
}

/// A quiet sentence of advice.
pub fn note(ui: &mut Ui, text: &str) {
    // Columns would stretch it from edge to edge.
    let label = egui::Label::new(RichText::new(text).size(SMALL + 0.5).color(tokens(ui).faint)).wrap();
    ui.with_layout(ui.layout().with_cross_justify(false), |ui| ui.add(label));
}

/// A tinted box with an icon, for something that needs attention.
pub fn callout<R>(ui: &mut Ui, symbol: &str, colour: Color32, text: &str, more: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new()
        .fill(tokens(ui).panel.lerp_to_gamma(colour, 0.14))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(8, 4));
    let content = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_top(|ui| {
            icon(ui, symbol, colour);
            let column = ui.vertical(|ui| {
                ui.add_space(4.0);
                ui.add(egui::Label::new(RichText::new(text).color(tokens(ui).strong)).wrap());
                more(ui)
            });
            column.inner
        })
    };
    frame.show(ui, content).inner.inner
}

/// What an empty panel shows: what it is for, and what to do next.
pub fn empty<R>(ui: &mut Ui, symbol: &str, advice: &str, button: impl FnOnce(&mut Ui) -> R) -> R {
    let room = ui.available_rect_before_wrap();
    let column = Rect::from_center_size(
        room.center(),
        egui::vec2((room.width() - 2.0 * PADDING).clamp(1.0, 340.0), room.height()),
    );
    let ui =
        &mut ui.new_child(egui::UiBuilder::new().max_rect(column).layout(egui::Layout::top_down(egui::Align::Center)));
    if room.height() < 5.0 * ROW {
        ui.add_space((room.height() / 2.0 - 16.0).max(0.0));
    } else {
        ui.add_space(room.height() / 2.0 - 44.0);
        let (_, rect) = ui.allocate_space(egui::Vec2::splat(30.0));
        paint_icon(ui, rect.center(), symbol, 26.0, tokens(ui).faint);
    }
    note(ui, advice);
    ui.add_space(GAP / 2.0);
    button(ui)
}

/// What a panel shows until its first result has come.
pub fn working(ui: &mut Ui) {
    empty(ui, egui_phosphor::regular::HOURGLASS, "Working it out…", |_| {})
}

/// A panel's scrolling, padded body.
pub fn scrolled<R>(ui: &mut Ui, key: impl egui::AsIdSalt, content: impl FnOnce(&mut Ui) -> R) -> R {
    let padded =
        |ui: &mut Ui| Frame::new().inner_margin(Margin::symmetric(PADDING as i8, GAP as i8)).show(ui, content).inner;
    egui::ScrollArea::vertical().id_salt(key).auto_shrink(false).show(ui, padded).inner
}

/// A small bar that floats over a corner of a canvas.
pub fn floating<R>(ui: &Ui, name: &str, canvas: Rect, corner: Align2, content: impl FnOnce(&mut Ui) -> R) -> R {
    let area = egui::Area::new(egui::Id::new(name))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&canvas.shrink(GAP)))
        .fade_in(false);
    let frame = Frame::popup(ui.style()).inner_margin(4).fill(tokens(ui).panel);
    let bar = |ui: &mut Ui| {
        ui.set_clip_rect(canvas);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
        frame.show(ui, content).inner
    };
    area.constrain(false).show(ui.ctx(), bar).inner
}

/// The pointer, if it is inside `rect` with no menu, dialog or floating bar in the way.
pub fn pointer_in(ui: &Ui, rect: Rect) -> Option<Pos2> {
    let is_clear =
        |pointer: &Pos2| ui.ctx().layer_id_at(*pointer).is_none_or(|layer| layer.order == ui.layer_id().order);
    ui.ctx().pointer_hover_pos().filter(|pointer| rect.contains(*pointer)).filter(is_clear)
}
