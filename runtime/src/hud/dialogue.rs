//! The dialogue box: a portrait, a line and the choices.

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};

use egui::{
    Align2, Color32, Galley, Key, Rect, Response, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2,
};

use super::{Stage, icon_font, look, prose_font, strong_font};
use crate::art::Shelf;
use crate::story::Line;
use crate::world::{Game, Talk};

const DIGITS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

/// A choice, laid out.
struct Row {
    galley: Arc<Galley>,
    /// Its place among the open choices.
    number: Option<usize>,
}

pub(super) fn show(ui: &mut Ui, background: &Response, stage: &Stage, game: &mut Game, has_keys: bool, scale: f32) {
    let Some(talk) = game.talk().cloned() else { return };
    let screen = background.rect;
    let speaker = talk.line.as_ref().and_then(|line| line.speaker.as_deref());
    let character = speaker.and_then(|name| game.build().project.character(name));
    let colour = character
        .and_then(|character| character.colour)
        .map_or(look::GOLD, |c| Color32::from_rgb(c.0[0], c.0[1], c.0[2]));

    let (padding, width) = (18.0 * scale, (screen.width() - 24.0 * scale).min(860.0 * scale));
    let portrait_side = if speaker.is_some() { (132.0 * scale).min(width / 5.0) } else { 0.0 };
    let inset = if speaker.is_some() { portrait_side + padding } else { 0.0 };
    let text_width = (width - 2.0 * padding - inset).max(40.0);
    let lay_out =
        |text: &str, font: egui::FontId, colour: Color32| ui.painter().layout(text.into(), font, colour, text_width);
    let mut paragraphs: Vec<Arc<Galley>> = Vec::new();
    paragraphs.extend(speaker.map(|name| lay_out(name, strong_font(15.0 * scale), colour)));
    let tone = if speaker.is_some() { look::TEXT } else { look::NARRATION };
    paragraphs.extend(
        talk.line
            .as_ref()
            .map(|line| ui.painter().layout_job(marked_up(line, prose_font(20.0 * scale), tone, text_width))),
    );
    let stakes = talk.stakes.as_ref().filter(|_| !talk.options.is_empty());
    paragraphs
        .extend(stakes.map(|stakes| lay_out(&format!("At stake: {stakes}"), strong_font(13.0 * scale), look::FAINT)));
    let rows = rows(ui, &talk, text_width - 36.0 * scale, scale);

    let row_height = |row: &Row| row.galley.size().y + 10.0 * scale;
    let text_height =
        paragraphs.iter().map(|galley| galley.size().y + 6.0 * scale).chain(rows.iter().map(row_height)).sum::<f32>();
    let height = (text_height.max(portrait_side).max(56.0 * scale) + 2.0 * padding).min(screen.height() - 24.0 * scale);
    let panel =
        Align2::CENTER_BOTTOM.anchor_size(screen.center_bottom() - vec2(0.0, 14.0 * scale), vec2(width, height));
    ui.painter().rect(
        panel,
        10.0 * scale,
        look::PANEL,
        Stroke::new(1.0, look::GOLD.gamma_multiply(0.45)),
        StrokeKind::Inside,
    );
    let inner = panel.shrink(padding);
    if let Some(name) = speaker {
        let tags = talk.line.iter().flat_map(|line| &line.tags).map(String::as_str);
        let picture = game.build().art.face(character, tags);
        portrait(ui, stage, Rect::from_min_size(inner.min, egui::Vec2::splat(portrait_side)), name, picture, colour);
    }

    let mut chosen: Option<usize> = None;
    let mut column =
        ui.new_child(egui::UiBuilder::new().max_rect(inner.with_min_x(inner.left() + inset).expand2(vec2(0.0, 1.0))));
    column.spacing_mut().item_spacing.y = 0.0;
    column.style_mut().interaction.selectable_labels = false;
    egui::ScrollArea::vertical().min_scrolled_height(0.0).show(&mut column, |ui| {
        for galley in paragraphs {
            ui.label(galley);
            ui.add_space(6.0 * scale);
        }
        for (index, row) in rows.iter().enumerate() {
            let key = row.number.and_then(|number| DIGITS.get(number)).filter(|_| has_keys);
            if choice(ui, row, vec2(text_width, row_height(row)), scale)
                || key.is_some_and(|&key| ui.input(|input| input.key_pressed(key)))
            {
                chosen = Some(index);
            }
        }
    });

    if let Some(index) = chosen {
        game.choose(index);
    } else if rows.is_empty() {
        let next =
            ui.interact(panel, ui.id().with("continue"), Sense::CLICK).on_hover_cursor(egui::CursorIcon::PointingHand);
        next.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, "Continue"));
        let corner = panel.right_bottom() - vec2(12.0, 9.0) * scale;
        let arrow = ui.painter().text(
            corner,
            Align2::RIGHT_BOTTOM,
            egui_phosphor::regular::CARET_RIGHT,
            icon_font(15.0 * scale),
            look::GOLD,
        );
        ui.painter().text(
            arrow.left_center(),
            Align2::RIGHT_CENTER,
            "Click or Space ",
            egui::FontId::proportional(11.5 * scale),
            look::FAINT,
        );
        let keyed = has_keys && ui.input(|input| input.key_pressed(Key::Space) || input.key_pressed(Key::Enter));
        if next.clicked() || background.clicked() || keyed {
            game.advance();
        }
    }
}

/// A line with its `[i]`, `[b]` and `[u]` markup. The typeface has no bold, so `[b]` is gold.
fn marked_up(line: &Line, font: egui::FontId, colour: Color32, width: f32) -> LayoutJob {
    let mut edges: Vec<usize> =
        line.markup.iter().flat_map(|own| [own.range.start, own.range.end]).chain([0, line.text.len()]).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut job = LayoutJob::default();
    for piece in edges.windows(2) {
        let has = |name: &str| line.markup.iter().any(|own| own.name == name && own.range.contains(&piece[0]));
        let color = if has("b") { look::GOLD } else { colour };
        let underline = Stroke::new(f32::from(has("u")), color);
        job.append(
            &line.text[piece[0]..piece[1]],
            0.0,
            TextFormat { font_id: font.clone(), color, italics: has("i"), underline, ..TextFormat::default() },
        );
    }
    job.wrap.max_width = width;
    job
}

fn rows(ui: &Ui, talk: &Talk, width: f32, scale: f32) -> Vec<Row> {
    let mut numbers = 0..;
    let rows = talk.options.iter().map(|option| Row {
        galley: ui.painter().layout(
            option.line.to_string(),
            prose_font(17.5 * scale),
            Color32::PLACEHOLDER,
            width.max(20.0),
        ),
        number: option.open.then(|| numbers.next()).flatten(),
    });
    rows.collect()
}

/// Returns whether it was clicked.
fn choice(ui: &mut Ui, row: &Row, size: egui::Vec2, scale: f32) -> bool {
    let is_open = row.number.is_some();
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_open, row.galley.text()));
    let is_lit = is_open && response.hovered();
    if is_lit {
        ui.painter().rect_filled(rect, 5.0 * scale, look::HOVER);
        ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
    }
    let mark = pos2(rect.left() + 14.0 * scale, rect.top() + 17.0 * scale);
    match row.number {
        Some(number) => {
            ui.painter().text(mark, Align2::CENTER_CENTER, number + 1, strong_font(14.0 * scale), look::GOLD)
        }
        None => ui.painter().text(
            mark,
            Align2::CENTER_CENTER,
            egui_phosphor::regular::LOCK_SIMPLE,
            icon_font(14.0 * scale),
            look::FAINT,
        ),
    };
    let colour = if is_lit {
        look::GOLD
    } else if is_open {
        look::TEXT
    } else {
        look::FAINT
    };
    ui.painter().galley(rect.min + vec2(32.0, 5.0) * scale, row.galley.clone(), colour);
    is_open && response.clicked()
}

/// A speaker with no picture gets an initial.
fn portrait(ui: &Ui, stage: &Stage, rect: Rect, name: &str, picture: Option<&str>, colour: Color32) {
    let radius = rect.width() / 14.0;
    ui.painter().rect_filled(rect, radius, look::PLATE.lerp_to_gamma(colour, 0.18));
    match picture.and_then(|picture| stage.picture(ui.ctx(), Shelf::Portraits, picture, rect.width())) {
        Some(texture) => egui::Image::new(&texture).corner_radius(radius).paint_at(ui, rect),
        None => {
            let initial: String = name.chars().take(1).collect();
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, initial, prose_font(rect.height() / 2.0), colour);
        }
    }
}
