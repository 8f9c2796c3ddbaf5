//! The Art tab: lists all that the packs define, and shows the chosen one live. The inspector edits it.

mod viewer;

use cartouche_editor::packs::{self, Section};
use cartouche_runtime::art::{Art, Shelf};
use cartouche_runtime::knowledge::{label, words};
use egui::{Id, Ui};
use egui_phosphor::regular as icon;

use super::command::Command;
use super::desk::{Aside, Desk};
use super::theme::{GAP, tokens};
use super::widgets::{self, Button, Field, Lead, Row};

const SECTIONS: [(Section, &str, &str); 6] = [
    (Section::Sprites, icon::IMAGE, "Sprites"),
    (Section::Biomes, icon::TREE_PALM, "Biomes"),
    (Section::Covers, icon::TREE, "Covers"),
    (Section::Entities, icon::CASTLE_TURRET, "Entity kinds"),
    (Section::Emitters, icon::FIRE, "Emitters"),
    (Section::Motions, icon::BEZIER_CURVE, "Motions"),
];

#[derive(Default)]
pub struct Workshop {
    section: Section,
    name: String,
    sought: String,
    viewer: viewer::Viewer,
}

/// A section's icon, and what one of its entries is called.
pub fn look_of(section: Section) -> (&'static str, String) {
    let (_, symbol, title) =
        SECTIONS.into_iter().chain(super::battle::SECTIONS).find(|(own, ..)| *own == section).unwrap_or(SECTIONS[0]);
    (symbol, title.replace("ies", "y").trim_end_matches('s').to_lowercase())
}

/// A button that asks for a name, and adds a definition like `model`. Returns whether one was added.
pub fn add_button(ui: &mut Ui, desk: &mut Desk, section: Section, model: &str) -> bool {
    let sort = look_of(section).1;
    let button = Button::new(icon::PLUS, &format!("New {sort}")).plain().show(ui);
    let key = |typed: &str| typed.to_lowercase().split_whitespace().collect::<Vec<&str>>().join("-");
    let offer = |typed: &str| format!("Make “{}” from {}", key(typed), words(model));
    let Some(name) = widgets::ask(&button, "Its name", offer).map(|typed| key(&typed)) else { return false };
    let edit = packs::add_like(desk.editor.project(), desk.editor.art(), section, model, &name);
    let is_added = desk.perform(&format!("Add the {sort} {name}"), edit.map(|edit| vec![edit]));
    if is_added {
        desk.aside = Some(Aside::Art(section, name));
    }
    is_added
}

pub fn lead(ui: &Ui, desk: &Desk, section: Section, name: &str, side: f32) -> Lead {
    let art = desk.editor.art();
    let first = |sprites: &[String]| sprites.first().cloned();
    let sprite = match section {
        Section::Sprites => Some(name.into()),
        Section::Biomes => art.cover_look(name, "trees").and_then(|look| first(&look.sprites)),
        Section::Covers => art.cover(name).and_then(|cover| first(&cover.look.sprites)),
        Section::Entities => art.entity_kind(name).map(|kind| kind.sprite.clone()),
        Section::Units => art.definitions().units.get(name).map(|unit| unit.sprite.clone()),
        Section::Armies => art
            .definitions()
            .armies
            .get(name)
            .and_then(|army| Some(art.definitions().units.get(&army.stacks.first()?.unit)?.sprite.clone())),
        _ => None,
    };
    sprite
        .and_then(|sprite| desk.stage.picture(ui.ctx(), Shelf::Sprites, &sprite, side))
        .map_or(Lead::Icon(look_of(section).0), Lead::Picture)
}

fn names(art: &Art, section: Section) -> Vec<&str> {
    match section {
        Section::Sprites => art.sprites().collect(),
        _ => section.names(art.definitions()).into_iter().map(String::as_str).collect(),
    }
}

impl Workshop {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (art, before) = (desk.editor.art().clone(), (self.section, self.name.clone()));
        if let Some(Aside::Art(section, name)) = &desk.aside
            && SECTIONS.iter().any(|own| own.0 == *section)
        {
            (self.section, self.name) = (*section, name.clone());
        }
        let mut is_chosen = widgets::toolbar(ui, |ui| widgets::choose(ui, &mut self.section, &SECTIONS));
        if self.section != before.0 {
            self.sought.clear();
        }
        let all = names(&art, self.section);
        if !self.section.has(&art, &self.name) {
            self.name = all.first().copied().unwrap_or_default().into();
        }

        let room = ui.available_rect_before_wrap().shrink(GAP);
        let (list, stage) = room.split_left_right_at_x(room.left() + (room.width() * 0.26).clamp(130.0, 200.0));
        is_chosen |=
            self.list(&mut ui.new_child(egui::UiBuilder::new().max_rect(list)), desk, all, before.1 != self.name);
        if is_chosen || desk.aside.is_none() {
            desk.aside = Some(Aside::Art(self.section, self.name.clone()));
        }
        let stage = egui::UiBuilder::new().max_rect(stage.with_min_x(stage.left() + GAP));
        self.viewer.show(&mut ui.new_child(stage), desk, self.section, &self.name);
        desk.status.hint = vec![("Drop an SVG, PNG or Aseprite file", "add it, or replace a picture".into())];
    }

    /// Returns whether an entry was chosen.
    fn list(&mut self, ui: &mut Ui, desk: &mut Desk, mut names: Vec<&str>, reveals: bool) -> bool {
        let section = self.section;
        let mut chosen: Option<String> = None;
        if section == Section::Sprites {
            Command::AddPictures.show_as(ui, desk, Button::new(icon::PLUS, "Add pictures…").plain());
        } else if add_button(ui, desk, section, &self.name) {
            self.sought.clear();
        }
        let typed = Field::new(Id::new("art search"), "Find in the art", &self.sought).hint("Find").show(ui).text;
        self.sought = typed.unwrap_or(std::mem::take(&mut self.sought));
        names.retain(|name| words(name).contains(&words(&self.sought.trim().to_lowercase())));
        egui::ScrollArea::vertical().id_salt(section).auto_shrink(false).show(ui, |ui| {
            if let Some(index) = names.iter().position(|name| *name == self.name).filter(|_| reveals) {
                let row = egui::Rect::from_min_size(
                    ui.cursor().min + egui::vec2(0.0, index as f32 * super::theme::ROW),
                    egui::Vec2::splat(super::theme::ROW),
                );
                ui.scroll_to_rect(row, None);
            }
            widgets::rows(ui, names.len(), |ui, index| {
                let name = names[index];
                let has_own_picture = section == Section::Sprites
                    && desk.editor.art().variants(Shelf::Sprites, name).iter().any(|picture| !picture.is_built_in);
                let own = (has_own_picture || section.owner(desk.editor.project(), name).is_some())
                    .then(|| (icon::PENCIL_SIMPLE, tokens(ui).accent));
                if Row::new(lead(ui, desk, section, name, 20.0), &label(name))
                    .badge(own)
                    .selected(name == self.name)
                    .show(ui)
                    .clicked()
                {
                    chosen = Some(name.into());
                }
            });
            if names.is_empty() {
                widgets::note(ui, "Nothing matches.");
            }
        });
        chosen.map(|name| self.name = name).is_some()
    }
}
