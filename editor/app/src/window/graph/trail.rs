//! Marks on the graph: the path that the preview has taken, and how much of each card testers have seen.

use cartouche_editor::story::Card;
use egui::{FontId, Rect, Stroke, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icon;

use super::face::HEADER;
use super::geometry::Wire;
use super::sheet::Sheet;
use crate::window::testing::Testing;
use crate::window::theme::{SMALL, tokens};
use crate::window::widgets::{clipped, counted, paint_galley, paint_icon};

pub fn has_taken(testing: &Testing, sheet: &Sheet, wire: &Wire) -> bool {
    let (trail, from, to) = (&testing.trail, &sheet.cards[wire.from].card, &sheet.cards[wire.to].card);
    let was_chosen =
        |words: &String| trail.choices.iter().any(|(card, own)| *card == from.id.title && words.ends_with(own));
    trail.cards.contains(&from.id.title)
        && trail.cards.contains(&to.id.title)
        && from.exits[wire.exit].option.as_ref().is_none_or(was_chosen)
}

pub fn paint(ui: &Ui, testing: &Testing, card: &Card, rect: Rect, zoom: f32) {
    let (tokens, title, font) = (tokens(ui), &card.id.title, FontId::proportional(SMALL));
    if testing.trail.current.as_ref() == Some(title) {
        ui.painter().rect_stroke(rect, 10, Stroke::new(2.6 / zoom, tokens.good), StrokeKind::Outside);
        ui.painter().circle_filled(rect.left_top(), 10.0, tokens.good);
        paint_icon(ui, rect.left_top(), icon::PLAY, 12.0, tokens.canvas);
    } else if testing.trail.cards.contains(title) {
        ui.painter().rect_stroke(rect, 10, Stroke::new(1.4 / zoom, tokens.good), StrokeKind::Outside);
    }
    let Some(&[runs, seen, all]) =
        testing.coverage.as_ref().filter(|_| testing.shows_coverage).and_then(|own| own.cards.get(title))
    else {
        return;
    };
    let colour = tokens.of_share(seen, all);
    let track = Rect::from_min_size(rect.min + vec2(0.0, HEADER - 2.0), vec2(rect.width(), 5.0));
    ui.painter().rect_filled(track, 3.0, colour.gamma_multiply(0.25));
    ui.painter().rect_filled(track.with_max_x(track.left() + track.width() * seen as f32 / all as f32), 3.0, colour);
    let text = if seen == 0 {
        "No tester has seen it".into()
    } else {
        format!("{seen} of {}, in {}", counted(all, "line"), counted(runs, "run"))
    };
    let galley = clipped(ui, &text, font, rect.width(), 1);
    paint_galley(ui, rect.right_bottom() + vec2(-8.0 - galley.size().x, 6.0), galley, colour);
}
