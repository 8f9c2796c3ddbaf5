//! A place where scenes are set: its backdrop, its notes, and the cards that take place there.

use cartouche_editor::story::{Symbol, Usage};
use cartouche_formats::FilePath;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use egui::{Ui, Vec2, vec2};
use egui_phosphor::regular as icon;

use super::page::{self, Entry};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::RADIUS;
use crate::window::widgets::{self, Lead};

pub fn show(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let (project, art, symbol) =
        (desk.editor.project().clone(), desk.editor.art().clone(), Symbol::Location(name.into()));
    let (Some(location), entry) = (project.location(name), Entry { file: FilePath::locations(), name }) else { return };
    page::head(ui, desk, symbol.clone(), (&Lead::Icon(icon::IMAGE), 44.0), "Location");
    entry.text(ui, desk, "notes", &location.notes, "What it is like there");
    entry.own_fields(ui, desk, project.locations().flat_map(|(_, own)| own.fields.keys()).collect(), |key| {
        location.fields.get(key)
    });
    widgets::section(ui, "Backdrop");
    let width = ((ui.available_width() - 13.0) / 3.0).max(40.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(6.0);
        for (backdrop, _) in art.pictures(Shelf::Backdrops) {
            let is_chosen = location.backdrop.as_deref() == Some(backdrop);
            let (rect, is_clicked) =
                page::swatch(ui, vec2(width, width * 9.0 / 16.0), &format!("{} backdrop", label(backdrop)), is_chosen);
            if let Some(picture) = desk.stage.picture(ui.ctx(), Shelf::Backdrops, backdrop, 200.0) {
                egui::Image::new(&picture).corner_radius(RADIUS).paint_at(ui, rect);
            }
            if is_clicked {
                entry.set(desk, &["backdrop"], Some(backdrop), None);
            }
        }
    });
    Command::Delete.show_as(ui, desk, Command::Delete.labelled("Remove the location").slight());
    let clicked =
        page::uses(ui, desk, &symbol, ("Cards set here", "None yet. Pick it under a card's title."), &[Usage::Names]);
    clicked.into_iter().for_each(|place| desk.go_to(place));
}
