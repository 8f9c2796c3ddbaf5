//! The narrative map: every hub that a profile has come to, on every road, and the way back to each.

use egui::{Align2, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::page::Kit;
use super::{icon_font, look, strong_font};

use crate::world::{Game, Input, Profile};

const STOP: Vec2 = vec2(216.0, 50.0);
const PITCH: Vec2 = vec2(236.0, 72.0);

/// The column and row of each checkpoint. A road runs straight down, and each fork takes a new column.
fn lay_out(profile: &Profile) -> Vec<Vec2> {
    let parent = |index: usize| profile.road(Some(index)).nth(1);
    let count = profile.checkpoints.len();
    let mut places = vec![Vec2::ZERO; count];
    let mut waiting: Vec<usize> = (0..count).rev().filter(|&index| parent(index).is_none()).collect();
    let mut column = 0.0;
    while let Some(index) = waiting.pop() {
        places[index] = vec2(column, parent(index).map_or(0.0, |parent| places[parent].y) + 1.0);
        let before = waiting.len();
        waiting.extend((index..count).rev().filter(|&child| parent(child) == Some(index)));
        column += f32::from(waiting.len() == before);
    }
    places
}

/// Returns the rewind that was asked for.
pub(super) fn show(ui: &mut Ui, kit: Kit, game: &Game, picked: &mut Option<Option<usize>>) -> Option<Input> {
    let profile = game.profile();
    let is_fresh = picked.is_none();
    let chosen = picked.get_or_insert(game.checkpoint());
    let checkpoint = chosen.and_then(|index| profile.checkpoints.get(index));
    let wish = ui.horizontal(|ui| {
        let (words, input) = match (checkpoint, *chosen) {
            (Some(own), Some(index)) if own.state.is_some() => (
                format!("Rewind to {}", game.phrasebook().name(&game.build().caption(&own.title))),
                Input::Rewind(index),
            ),
            _ => ("Begin again".into(), Input::Restart),
        };
        let is_clicked = kit.button(ui, icon::CLOCK_COUNTER_CLOCKWISE, &words, true).clicked();
        kit.note(ui, "Pick a place, and stand there again as you first did. All these places stay on the map.");
        is_clicked.then_some(input)
    });
    let (places, road): (Vec<Vec2>, Vec<usize>) = (lay_out(profile), profile.road(game.checkpoint()).collect());
    egui::ScrollArea::both().id_salt("roads").auto_shrink(false).show(ui, |ui| {
        let size =
            (places.iter().fold(Vec2::ZERO, |most, place| most.max(*place)) * PITCH + STOP + vec2(0.0, 16.0)) * kit.0;
        let (_, whole) = ui.allocate_space(size.max(vec2(ui.available_width(), 0.0)));
        let corner = whole.center_top() + vec2(-size.x / 2.0, 8.0 * kit.0);
        let rect_of = |stop: Option<usize>| {
            Rect::from_min_size(corner + stop.map_or(Vec2::ZERO, |index| places[index]) * PITCH * kit.0, STOP * kit.0)
        };
        // The road that is being played is drawn last, over the forks from it.
        for index in (0..places.len()).chain(road.iter().copied()) {
            let (from, to) =
                (rect_of(profile.road(Some(index)).nth(1)).center_bottom(), rect_of(Some(index)).center_top());
            let (bend, colour) = (from.y.midpoint(to.y), if road.contains(&index) { look::GOLD } else { look::PLATE });
            ui.painter().line(
                vec![from, egui::pos2(from.x, bend), egui::pos2(to.x, bend), to],
                Stroke::new(2.0 * kit.0, colour),
            );
        }
        for stop in [None].into_iter().chain((0..places.len()).map(Some)) {
            let (rect, own) = (rect_of(stop), stop.map(|index| &profile.checkpoints[index]));
            let (symbol, title, after) = match own {
                None => (icon::FLAG, "The beginning".into(), ""),
                Some(own) => (
                    if own.state.is_some() { icon::CAMPFIRE } else { icon::FLAG_CHECKERED },
                    game.phrasebook().name(&game.build().caption(&own.title)).to_owned(),
                    &*own.after,
                ),
            };
            let response =
                ui.interact(rect, ui.id().with(stop), Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand);
            response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, *chosen == stop, &title));
            if response.clicked() || response.gained_focus() || (is_fresh && *chosen == stop) {
                *chosen = stop;
                response.scroll_to_me(None);
            }
            let is_on_road = stop.is_none_or(|index| road.contains(&index));
            let edge = Stroke::new(
                if *chosen == stop { 2.0 } else { 1.0 },
                if *chosen == stop || response.hovered() { look::GOLD } else { look::PLATE },
            );
            let painter = ui.painter().with_clip_rect(rect.expand(1.0));
            painter.rect(
                rect,
                8.0 * kit.0,
                look::NIGHT.lerp_to_gamma(look::GOLD, if is_on_road { 0.16 } else { 0.0 }),
                edge,
                StrokeKind::Inside,
            );
            let symbol = if stop == game.checkpoint() { icon::MAP_PIN } else { symbol };
            painter.text(
                rect.left_center() + vec2(21.0 * kit.0, 0.0),
                Align2::CENTER_CENTER,
                symbol,
                icon_font(19.0 * kit.0),
                if is_on_road { look::GOLD } else { look::FAINT },
            );
            let write = |text: &str, font: FontId, down: f32, colour: egui::Color32| {
                let mut job = egui::text::LayoutJob::simple(text.into(), font, colour, rect.width() - 48.0 * kit.0);
                (job.wrap.max_rows, job.wrap.break_anywhere) = (1, true);
                let galley = painter.layout_job(job);
                painter.galley(
                    rect.left_center() + vec2(40.0 * kit.0, down * kit.0 - galley.size().y / 2.0),
                    galley,
                    colour,
                );
            };
            write(&title, strong_font(14.0 * kit.0), if after.is_empty() { 0.0 } else { -9.0 }, look::TEXT);
            write(after, FontId::proportional(11.5 * kit.0), 10.0, look::FAINT);
            if !after.is_empty() {
                response.on_hover_text(format!("After choosing “{after}”"));
            }
        }
    });
    wish.inner
}
