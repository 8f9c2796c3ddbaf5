//! The order of turns, along the top.

use cartouche_formats::map::Facing;
use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use super::View;
use super::playback::Playback;
use crate::battle::StackId;
use crate::hud::look;
use crate::knowledge::label;

const MOST_SHOWN: usize = 12;

/// Returns the stack that is pointed at.
pub fn show(ui: &Ui, view: &View<'_>, playback: &Playback, part: u32) -> Option<StackId> {
    let (scale, screen, battle) = (view.scale, view.lens.rect, view.battle);
    let (chip, gap, head) = (vec2(40.0, 50.0) * scale, 4.0 * scale, 70.0 * scale);
    let room = ((screen.width() * 0.6 - head) / (chip.x + gap)) as usize;
    // While a turn is still being shown, its stack keeps the first place.
    let lagging = playback.active.filter(|&id| Some(id) != battle.active()).map(|id| (id, playback.round));
    let turns = lagging
        .into_iter()
        .chain(battle.queue())
        .filter(|(id, _)| *id < playback.actors.len() && battle.outcome().is_none());
    let turns: Vec<(StackId, u32)> = turns.take(room.min(MOST_SHOWN)).collect();
    turns.first()?;
    let whole = Align2::CENTER_TOP.anchor_size(
        screen.center_top() + vec2(0.0, 8.0 * scale),
        vec2(head + turns.len() as f32 * (chip.x + gap) + gap, chip.y + 3.0 * gap),
    );
    let (title, number) = if playback.round == 0 {
        ("DEPLOY", if part > 1 { format!("Part {part}") } else { "—".into() })
    } else {
        ("ROUND", playback.round.to_string())
    };
    view.plate(ui, &format!("{} {number}", label(&title.to_lowercase())), whole);
    let middle = whole.left_center() + vec2(head / 2.0, 0.0);
    view.strong(ui, middle - vec2(0.0, 5.0 * scale), Align2::CENTER_BOTTOM, title, 10.5, look::FAINT);
    view.strong(ui, middle - vec2(0.0, 3.0 * scale), Align2::CENTER_TOP, number, 17.0, look::GOLD);
    let mut pointed: Option<StackId> = None;
    for (index, &(id, round)) in turns.iter().enumerate() {
        let rect = Rect::from_min_size(whole.min + vec2(head + index as f32 * (chip.x + gap), 1.5 * gap), chip);
        let (stack, is_now) = (&battle.stacks()[id], index == 0 && playback.active.is_some());
        let (colour, count) = (look::SIDES[stack.side as usize], stack.count_at(playback.actors[id].health));
        let response = ui.interact(rect, ui.id().with(("queue", index)), Sense::hover());
        response.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Label, true, format!("Turn {}: {count} {}", index + 1, stack.kind))
        });
        let facing = if stack.side as usize == 0 { Facing::East } else { Facing::West };
        let backing = look::NIGHT.lerp_to_gamma(colour, 0.45);
        let texture = view.stage.bust(&crate::render::Figure { facing, ..view.figure(stack) }, backing);
        let uv = Rect::from_center_size(egui::pos2(0.5, 0.5), vec2(chip.x / chip.y, 1.0));
        let is_later = round > turns[0].1;
        egui::Image::new((texture, chip))
            .uv(uv)
            .corner_radius(5.0 * scale)
            .tint(if is_later { look::FAINT } else { egui::Color32::WHITE })
            .paint_at(ui, rect);
        ui.painter().rect_stroke(
            rect,
            5.0 * scale,
            if is_now {
                Stroke::new(2.0, look::GOLD)
            } else {
                Stroke::new(1.0, if response.hovered() { look::TEXT } else { colour })
            },
            StrokeKind::Inside,
        );
        let strip = rect.with_min_y(rect.bottom() - 14.0 * scale).shrink(1.5);
        ui.painter().rect_filled(strip, 3.0 * scale, look::VEIL);
        view.strong(ui, strip.center(), Align2::CENTER_CENTER, count, 11.0, look::TEXT);
        pointed = pointed.or(response.hovered().then_some(id));
    }
    pointed
}
