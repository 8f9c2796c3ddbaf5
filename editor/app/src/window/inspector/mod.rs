//! The inspector: the fields of whatever is selected, or a card's lines as a screenplay.

mod accent;
mod additions;
mod art;
mod assumptions;
mod block;
mod card;
mod character;
pub mod conditions;
mod direction;
mod entity;
mod entity_field;
mod head;
mod line;
mod lists;
mod living;
mod location;
mod look;
mod map;
mod offers;
mod overview;
mod page;
mod project;
mod room;
mod row_menu;
mod selection;
mod speaker;
mod team_commands;
mod topic;
mod variable;
mod words;
mod writing;

use egui::{Id, RichText, Ui, Vec2};
pub use entity::facing_buttons;
pub use entity_field::team_buttons;
pub use lists::{ITEM_HINT, backdrop, declare_item, defined, items, or_none, statuses, uncast};
pub use page::references;
pub use variable::look as variable_look;

use super::desk::{Aside, Desk, Mode};
use super::theme::{GAP, SMALL, tokens};
use super::widgets::{self, Lead};

/// The field in which the name of whatever is selected is typed.
pub fn title_field() -> Id {
    Id::new("card title")
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    match (desk.aside.clone(), desk.mode, desk.card().cloned()) {
        (Some(Aside::Project), ..) => widgets::scrolled(ui, "project", |ui| project::show(ui, desk)),
        (Some(Aside::Character(name)), ..) => widgets::scrolled(ui, &name, |ui| character::show(ui, desk, &name)),
        (Some(Aside::Location(name)), ..) => widgets::scrolled(ui, &name, |ui| location::show(ui, desk, &name)),
        (Some(Aside::Variable(name)), ..) => widgets::scrolled(ui, &name, |ui| variable::show(ui, desk, &name)),
        (Some(Aside::Look), ..) => widgets::scrolled(ui, "look", |ui| look::show(ui, desk)),
        (Some(Aside::Art(section, name)), ..) => {
            widgets::scrolled(ui, section, |ui| art::show(ui, desk, section, &name))
        }
        (None, Mode::Map, _) if !desk.tools.selection.is_empty() && desk.tools.area.is_none() => {
            widgets::scrolled(ui, "entity", |ui| entity::show(ui, desk))
        }
        (None, Mode::Map, _) => map::show(ui, desk),
        (None, _, Some(card)) => widgets::scrolled(ui, &card, |ui| card::show(ui, desk, &card)),
        (None, _, None) if desk.cards.len() > 1 => widgets::scrolled(ui, "selection", |ui| selection::show(ui, desk)),
        (None, _, None) => overview::script(ui, desk),
    }
}

/// The top of a page: a picture, a name, and what sort of thing it is.
fn heading(ui: &mut Ui, lead: &Lead, side: f32, name: &str, sort: &str) {
    ui.add_space(GAP / 2.0);
    ui.horizontal(|ui| {
        let (_, plate) = ui.allocate_space(Vec2::splat(side));
        lead.paint_plate(ui, plate);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add_space(side / 2.0 - 19.0);
            ui.add(egui::Label::new(RichText::new(name).heading().color(tokens(ui).strong)).truncate());
            ui.add(egui::Label::new(RichText::new(sort).size(SMALL + 0.5).color(tokens(ui).faint)).truncate());
        });
    });
    ui.add_space(GAP / 2.0);
}
