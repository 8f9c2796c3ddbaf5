//! What the inspector shows of a script while none of its cards is selected.

use cartouche_editor::story::{CardKind, Passage};
use cartouche_editor::{Place, Spot};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::heading;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::graph::look_of;
use crate::window::widgets::{self, Lead, counted};

pub fn script(ui: &mut Ui, desk: &mut Desk) {
    if let Some((card, _)) = &desk.wire {
        return widgets::empty(ui, icon::SELECTION, &format!("A wire from {} is selected.", card.title), |ui| {
            Command::Delete.show_as(ui, desk, Command::Delete.labelled("Unwire").plain());
        });
    }
    let Some(source) = desk.source().filter(|source| !source.script.nodes().is_empty()) else {
        return widgets::empty(ui, icon::CURSOR, "The lines of the card that you select show here.", |_| {});
    };
    let (file, script) = (source.file, source.script);
    let clicked = widgets::scrolled(ui, file.as_str(), |ui| {
        heading(ui, &Lead::Icon(icon::FILE_TEXT), 44.0, file.stem(), &counted(script.nodes().len(), "card"));
        widgets::note(ui, "Select a card to write in it.");
        super::page::passages(ui, script.nodes().len(), |ui, index| {
            let node = &script.nodes()[index];
            let ((symbol, name, colour), place) =
                (look_of(ui, CardKind::of(node)), Place { file: file.clone(), spot: Spot::Offset(node.span.start) });
            (Lead::Tinted(symbol, colour), Passage { home: name.into(), text: node.title().into(), place })
        })
    });
    if let Some(place) = clicked {
        desk.go_to(place);
    }
}
