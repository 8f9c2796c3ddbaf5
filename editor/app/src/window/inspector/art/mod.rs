//! The pack editor: a form for each sort of definition. A change goes into the project's own pack.

mod effects;
mod form;
mod kind;
mod land;
mod sprite;
mod troops;

use cartouche_editor::packs::Section;
use cartouche_editor::settings;
use cartouche_runtime::art::Art;
use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;
use serde::Serialize;

use super::heading;
use crate::window::art::{lead, look_of};
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button};

pub fn show(ui: &mut Ui, desk: &mut Desk, section: Section, name: &str) {
    let (art, sort) = (desk.editor.art().clone(), look_of(section).1);
    let owner = section.owner(desk.editor.project(), name).cloned();
    let home = owner.as_ref().map_or(String::new(), |file| format!(" in {file}"));
    heading(ui, &lead(ui, desk, section, name, 44.0), 44.0, &label(name), &format!("{}{home}", label(&sort)));
    if let Some(file) = owner {
        let is_built_in = section.has(&Art::built_in(), name) || section == Section::Sprites;
        let (symbol, verb) =
            if is_built_in { (icon::ARROW_COUNTER_CLOCKWISE, "Reset") } else { (icon::TRASH, "Delete") };
        if Button::new(symbol, &format!("{verb} this {sort}")).slight().show(ui).clicked() {
            let edit = settings::set(desk.editor.project(), &file, &[section.key(), name], None);
            desk.perform(&format!("{verb} the {sort} {name}"), edit.map(|edit| vec![edit]));
            return;
        }
    } else {
        // As high as the button that takes its place, so that the form does not move under a drag.
        ui.allocate_ui(egui::vec2(ui.available_width(), 20.0), |ui| {
            ui.set_min_height(20.0);
            widgets::note(ui, "A change is kept in your project's pack.");
        });
    }
    let (pack, page) = (art.definitions(), Page { section, name });
    match section {
        Section::Sprites => {
            page.edit(ui, desk, Some(art.sprite(name)), |ui, desk, own| sprite::show(ui, desk, name, own))
        }
        Section::Biomes => page.edit(ui, desk, pack.biomes.get(name), land::biome),
        Section::Covers => page.edit(ui, desk, pack.covers.get(name), land::cover),
        Section::Entities => page.edit(ui, desk, pack.entities.get(name), kind::show),
        Section::Emitters => page.edit(ui, desk, pack.emitters.get(name), effects::emitter),
        Section::Motions => page.edit(ui, desk, pack.motions.get(name), effects::motion),
        Section::Factions => page.edit(ui, desk, pack.factions.get(name), troops::faction),
        Section::Units => page.edit(ui, desk, pack.units.get(name), troops::unit),
        Section::Traits => page.edit(ui, desk, pack.traits.get(name), troops::own_trait),
        Section::Abilities => page.edit(ui, desk, pack.abilities.get(name), troops::ability),
        Section::Spells => page.edit(ui, desk, pack.spells.get(name), troops::spell),
        Section::Armies => page.edit(ui, desk, pack.armies.get(name), troops::army),
        Section::Battlefields => page.edit(ui, desk, pack.battlefields.get(name), troops::rules),
    }
}

struct Page<'a> {
    section: Section,
    name: &'a str,
}

impl Page<'_> {
    /// Hands a copy to `form`, and stores it if it comes back changed.
    fn edit<T: Clone + PartialEq + Serialize>(
        &self,
        ui: &mut Ui,
        desk: &mut Desk,
        before: Option<&T>,
        form: impl FnOnce(&mut Ui, &mut Desk, &mut T),
    ) {
        let (Some(mut own), id) = (before.cloned(), egui::Id::new((self.section, self.name))) else { return };
        ui.scope_builder(egui::UiBuilder::new().id(id), |ui| form(ui, desk, &mut own));
        if Some(&own) != before {
            desk.define(self.section, self.name, &own);
        }
    }
}
