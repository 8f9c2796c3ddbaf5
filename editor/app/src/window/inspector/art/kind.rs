//! The form for a kind of entity.

use cartouche_formats::pack::{EntityKind, FieldType};
use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;

use super::form;
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button, Field};

const TYPES: [(FieldType, &str); 21] = [
    (FieldType::Text, "Text"),
    (FieldType::Number, "Number"),
    (FieldType::Bool, "Yes or no"),
    (FieldType::Node, "Talk"),
    (FieldType::Character, "Character"),
    (FieldType::Condition, "Condition"),
    (FieldType::Entity, "Another entity"),
    (FieldType::Map, "Map it leads to"),
    (FieldType::Entrance, "Entrance there"),
    (FieldType::Colour, "Team colour"),
    (FieldType::Sprite, "Sprite"),
    (FieldType::Emitter, "Emitter"),
    (FieldType::Clip, "Clip"),
    (FieldType::Unit, "Unit"),
    (FieldType::Army, "Army"),
    (FieldType::Side, "Side"),
    (FieldType::Battlefield, "Battle map"),
    (FieldType::Item, "Item"),
    (FieldType::Behaviour, "Behaviour"),
    (FieldType::Route, "Route"),
    (FieldType::Spawns, "Spawn table"),
];

/// A map's file keeps these for every entity.
const RESERVED: [&str; 8] = ["kind", "cell", "facing", "offset", "size", "rotation", "variant", "template"];

pub fn show(ui: &mut Ui, desk: &mut Desk, kind: &mut EntityKind) {
    form::sprite(ui, desk, "Sprite", None, &mut kind.sprite);
    let field = Field::new(ui.id().with("group"), "Group", &kind.group).hint("Its heading in the palette");
    if let Some(group) = widgets::property(ui, "Group", |ui| field.show(ui)).text {
        kind.group = group;
    }
    widgets::toggle(ui, "Walking", "Blocks the way", &mut kind.blocks);
    let mut footprint = kind.footprint.unwrap_or([1; 2]);
    widgets::Slider::new("Cells wide", 1.0..=8.0).row(ui, &mut footprint[0]);
    widgets::Slider::new("Cells deep", 1.0..=8.0).row(ui, &mut footprint[1]);
    kind.footprint = Some(footprint).filter(|own| *own != [1; 2] || kind.footprint == Some([1; 2]));
    widgets::toggle(ui, "Marker", "Unseen in the game", &mut kind.marker);

    match form::entries(ui, desk, "Fields", "field", "Its name, such as: gold") {
        Some(name) if RESERVED.contains(&name.as_str()) => {
            desk.say(format!("Every entity has “{name}” already. Choose another name."))
        }
        Some(name) => _ = kind.fields.entry(name).or_insert(FieldType::Text),
        None => {}
    }
    kind.fields.retain(|name, sort| {
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.allocate_ui(egui::vec2(ui.available_width() - 22.0, 0.0), |ui| {
                form::one_of(ui, &label(name), sort, &TYPES)
            });
            !Button::icon(icon::X, &format!("Remove {name}")).slight().show(ui).clicked()
        };
        ui.push_id(name, |ui| ui.horizontal(row).inner).inner
    });

    widgets::section(ui, "Its sprite in each biome");
    for (biome, _) in desk.editor.art().biomes() {
        let mut sprite = kind.biomes.get(biome).cloned().unwrap_or_default();
        form::sprite(ui, desk, &label(biome), Some("The same"), &mut sprite);
        match sprite.is_empty() {
            true => kind.biomes.shift_remove(biome),
            false => kind.biomes.insert(biome.clone(), sprite),
        };
    }
}
