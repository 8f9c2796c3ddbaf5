//! The status bar: what the mouse does now, what it points at, and whether all is proved and saved.

use cartouche_runtime::hud::strong_font;
use egui::{RichText, Ui};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::theme::{GAP, SMALL, tokens};
use crate::window::widgets::{self, Button, counted};

pub fn status(ui: &mut Ui, desk: &mut Desk) {
    let tokens = tokens(ui);
    let hint = std::mem::take(&mut desk.status.hint);
    let hints = |ui: &mut Ui| {
        ui.shrink_clip_rect(ui.max_rect());
        ui.spacing_mut().item_spacing.x = 4.0;
        for (gesture, effect) in hint {
            let gesture = ui.painter().layout_no_wrap(gesture.into(), strong_font(SMALL), tokens.text);
            let effect = ui.painter().layout_no_wrap(effect, egui::FontId::proportional(SMALL), tokens.faint);
            if gesture.size().x + effect.size().x + 2.0 * GAP > ui.available_width() {
                break;
            }
            ui.add_space(4.0);
            ui.label(gesture);
            ui.label(effect);
            ui.add_space(GAP);
        }
    };
    let state = |ui: &mut Ui| {
        match desk.editor.unsaved().len() {
            0 if desk.new_name().is_none() => {
                ui.spacing_mut().item_spacing.x = 3.0;
                ui.label(RichText::new("Saved").size(SMALL).color(tokens.faint));
                widgets::icon(ui, icon::CHECK, tokens.good);
            }
            count => {
                let label = if count == 0 {
                    "A new name unsaved".into()
                } else {
                    format!("{} unsaved", counted(count, "file"))
                };
                Command::Save.show_as(ui, desk, Button::new(icon::FLOPPY_DISK, &label).slight().on(true));
            }
        }
        ui.add_space(GAP);
        proof(ui, desk);
        if let others @ 1.. = desk.editor.other_editors() {
            ui.add_space(GAP);
            ui.label(
                RichText::new(format!("Also open in {}", counted(others, "other editor")))
                    .size(SMALL)
                    .color(tokens.warning),
            )
            .on_hover_text("Each reloads what the other saves. If both have changed one file, you choose.");
            widgets::icon(ui, icon::USERS, tokens.warning);
        }
        ui.add_space(2.0 * GAP);
        ui.label(RichText::new(&desk.status.readout).size(SMALL).color(tokens.text));
    };
    egui::Sides::new().height(ui.available_height()).shrink_left().show(ui, hints, state);
}

fn proof(ui: &mut Ui, desk: &mut Desk) {
    if let Some(task) = &desk.prover.routing {
        let is_stopped = widgets::progress(ui, "Finding a way", task.progress());
        return drop(desk.prover.routing.take_if(|_| is_stopped));
    } else if let Some(task) = &desk.prover.running {
        let is_stopped = widgets::progress(ui, "Proving", task.progress());
        return drop(desk.prover.running.take_if(|_| is_stopped));
    }
    let (tokens, count) = (tokens(ui), desk.findings().count());
    let (symbol, colour, words) = match count {
        _ if !desk.is_proved() => (icon::SEAL, tokens.faint, "Not proved".into()),
        0 => (icon::SEAL_CHECK, tokens.good, "Proved".into()),
        _ => (icon::SEAL_WARNING, tokens.warning, counted(count, "finding")),
    };
    Command::Panel(Pane::Proof).show_as(ui, desk, Button::new(symbol, &words).slight().tinted(colour));
}
