//! The people of a hub, who stand before its backdrop. Picking one lists only the talks with them.

use egui::{Align2, Rect, Sense, Stroke, StrokeKind, Ui, WidgetInfo, WidgetType, pos2, vec2};
use indexmap::IndexSet;

use super::dialogue::portrait;
use super::{Stage, look, strong_font};
use crate::world::{Game, Talk};

/// `room` is the part of the screen above the dialogue box.
pub(super) fn show(
    ui: &Ui,
    stage: &Stage,
    game: &Game,
    talk: &Talk,
    room: Rect,
    picked: &mut Option<String>,
    scale: f32,
) {
    let open = talk.options.iter().zip(&talk.hosts).filter(|(option, _)| option.open);
    let people: IndexSet<&String> = open.filter_map(|(_, host)| host.as_ref()).collect();
    picked.take_if(|name| !people.contains(name));
    let (gap, caption) = (16.0 * scale, 28.0 * scale);
    let side =
        (150.0 * scale).min(room.height() - caption - 4.0 * gap).min(room.width() / people.len().max(1) as f32 - gap);
    let left = room.center().x - ((side + gap) * people.len() as f32 - gap) / 2.0;
    for (index, name) in people.into_iter().enumerate().filter(|_| side >= 48.0) {
        let corner = pos2(left + (side + gap) * index as f32, room.bottom() - gap - caption - side);
        let (card, is_picked) =
            (Rect::from_min_size(corner, vec2(side, side + caption)), picked.as_ref() == Some(name));
        let response = ui
            .interact(card, ui.id().with(("host", name)), Sense::click())
            .on_hover_cursor(egui::CursorIcon::PointingHand);
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_picked, format!("Talk to {name}")));
        let character = game.build().project.character(name);
        let colour = character.and_then(|own| own.colour).map_or(look::GOLD, look::of);
        let is_lit = is_picked || response.hovered() || response.has_focus();
        let edge =
            if is_lit { Stroke::new(2.0, look::GOLD) } else { Stroke::new(1.0, look::GOLD.gamma_multiply(0.45)) };
        ui.painter().rect(card, 10.0 * scale, look::PANEL, edge, StrokeKind::Inside);
        let face = Rect::from_min_size(corner, vec2(side, side)).shrink(5.0 * scale);
        portrait(ui, stage, face, name, game.build().art.face(character, []), colour);
        let below = card.center_bottom() - vec2(0.0, caption * 0.58);
        ui.painter().with_clip_rect(card).text(
            below,
            Align2::CENTER_CENTER,
            game.phrasebook().name(name),
            strong_font(14.0 * scale),
            colour,
        );
        if response.on_hover_text(if is_picked { "Show every option" } else { "Show the talks with them" }).clicked() {
            *picked = (!is_picked).then(|| name.clone());
        }
    }
}
