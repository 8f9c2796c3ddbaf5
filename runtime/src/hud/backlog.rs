//! The last lines and choices, to read again.

use egui::Ui;
use egui_phosphor::regular as icon;

use super::look;
use super::page::Kit;
use crate::world::Game;

pub(super) fn show(ui: &mut Ui, kit: Kit, game: &Game) {
    egui::ScrollArea::vertical().id_salt("backlog").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        if game.backlog().next().is_none() {
            kit.note(ui, "What is said from here on can be read again on this page.");
        }
        for said in game.backlog() {
            let speaker = said.speaker.as_deref().filter(|_| !said.is_choice);
            let colour =
                speaker.and_then(|name| game.build().project.character(name)?.colour).map_or(look::GOLD, look::of);
            kit.entry(ui, if said.is_choice { icon::CARET_RIGHT } else { "" }, look::GOLD, |ui| {
                speaker.map(|name| kit.title(ui, game.phrasebook().name(name), colour));
                let tone = if said.is_choice { look::GOLD } else { speaker.map_or(look::NARRATION, |_| look::TEXT) };
                kit.prose(ui, &said.text, tone);
            });
        }
    });
}
