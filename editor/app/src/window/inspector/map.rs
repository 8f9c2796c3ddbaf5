//! The open map's own page: its sky and size, and a list of its entities to search.

use cartouche_editor::maps::Tool;
use cartouche_editor::packs::Section;
use cartouche_editor::{Place, Spot};
use cartouche_formats::Id;
use cartouche_formats::command::Sort;
use cartouche_formats::map::{Entity, Grid, Map};
use cartouche_runtime::knowledge::{label, words};
use cartouche_runtime::world::{name_of, sprite_of};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::{heading, lists};
use crate::window::command::Command;
use crate::window::desk::{Aside, Desk};
use crate::window::widgets::{self, Button, Field, Lead, Row, Slider, picker};

const TIMES: [(f32, &str, &str); 4] = [
    (6.5, icon::SUN_HORIZON, "Dawn"),
    (12.0, icon::SUN, "Noon"),
    (19.0, icon::CLOUD_SUN, "Dusk"),
    (23.0, icon::MOON, "Night"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some((file, map)) = desk.open_map().map(|(file, map)| (file.clone(), map.clone())) else {
        return widgets::empty(ui, icon::CURSOR, "What you select on a map shows here.", |_| {});
    };
    let (symbol, cells) =
        if map.grid() == Grid::Square { (icon::MAP_TRIFOLD, "squares") } else { (icon::HEXAGON, "hexes") };
    widgets::scrolled(ui, file.as_str(), |ui| {
        heading(ui, &Lead::Icon(symbol), 44.0, file.stem(), &format!("{} × {} {cells}", map.width(), map.height()));
        if map.room.is_some() {
            super::room::show(ui, desk, &map);
            widgets::section(ui, "A start room gives these to its level");
        }
        sky(ui, desk, &map);
        in_play(ui, desk, &map);
        (map.room.is_none() && map.level.is_none()).then(|| arena(ui, desk, &map));
        super::room::uses(ui, desk, file.stem(), &map);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (command, name) in [(Command::Resize, "Resize…"), (Command::Look, "Look and quality")] {
                command.show_as(ui, desk, command.labelled(name).plain());
            }
        });
        if let Some(id) = list(ui, desk, &map) {
            desk.go_to(Place { file: file.clone(), spot: Spot::Entity(id) });

            desk.tools.tool = Tool::Select;
        }
    });
}

fn arena(ui: &mut Ui, desk: &mut Desk, map: &Map) {
    let (mut is_battle, mut arena) = (map.battle.is_some(), map.battle.unwrap_or_default());
    widgets::toggle(ui, "Use", "Battle map", &mut is_battle);
    if is_battle {
        widgets::toggle(ui, "Biome", "From the surroundings", &mut arena.takes_biome);
        Slider::new("Margin x", 0.0..=(map.width() as f32 / 2.0 - 1.0).max(1.0)).row(ui, &mut arena.margin[0]);
        Slider::new("Margin y", 0.0..=(map.height() as f32 / 2.0 - 1.0).max(1.0)).row(ui, &mut arena.margin[1]);
        if arena.margin == [0; 2] {
            widgets::note(ui, "With no margin, its scenery comes from where it is fought.");
        }
        widgets::property(ui, "", |ui| Command::Fight.show_as(ui, desk, Command::Fight.labelled("Fight it").plain()));
    }
    if is_battle.then_some(arena) != map.battle {
        desk.change_map("Change how the map is fought on", |map| map.battle = is_battle.then_some(arena));
    }
}

fn in_play(ui: &mut Ui, desk: &mut Desk, map: &Map) {
    const USUAL_SIGHT: u8 = 6;
    let none = if map.battle.is_some() { "As in any battle" } else { "None" };
    let button =
        widgets::property(ui, "Music", |ui| Button::choice("Music", map.music.as_deref().unwrap_or(none)).show(ui));
    if let Some(name) = picker(&button, "Find", |_, _| lists::or_none(none, lists::choices(desk, Sort::Music))) {
        desk.change_map("Set the music", |map| map.music = (!name.is_empty()).then(|| name.into()));
    }
    if map.battle.is_none() {
        let (mut has_fog, mut sight) = (map.sight.is_some(), map.sight.unwrap_or(USUAL_SIGHT));
        widgets::toggle(ui, "Fog", "Fog of war", &mut has_fog);
        if has_fog {
            Slider::new("Sight", 1.0..=24.0).row(ui, &mut sight);
        }
        if has_fog.then_some(sight) != map.sight {
            desk.change_map("Set the fog of war", |map| map.sight = has_fog.then_some(sight));
        }
    }
}

fn sky(ui: &mut Ui, desk: &mut Desk, map: &Map) {
    let mut hour = map.sky.hour;
    Slider::new("Hour", 0.0..=24.0).decimals(1).row(ui, &mut hour);
    widgets::property(ui, "", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (own, symbol, name) in TIMES {
            if Button::icon(symbol, name).on(map.sky.hour == own).show(ui).clicked() {
                hour = own;
            }
        }
    });
    if hour != map.sky.hour {
        desk.change_map("Set the hour", |map| map.sky.hour = hour);
    }
    let (button, edits) = widgets::property(ui, "Weather", |ui| {
        let edits = map
            .sky
            .weather
            .as_ref()
            .filter(|_| Button::icon(icon::PENCIL_SIMPLE, "Edit this weather").show(ui).clicked());
        (Button::choice("Weather", &label(map.sky.weather.as_deref().unwrap_or("clear"))).show(ui), edits)
    });
    edits.into_iter().for_each(|name| desk.inspect(Aside::Art(Section::Emitters, name.to_string())));
    if let Some(name) = picker(&button, "Find", |_, _| lists::or_none("Clear", lists::emitters(desk, true))) {
        desk.change_map("Set the weather", |map| map.sky.weather = (!name.is_empty()).then(|| name.into()));
    }
}

/// Returns the entity that was clicked.
fn list(ui: &mut Ui, desk: &mut Desk, map: &Map) -> Option<Id> {
    let id = egui::Id::new("entity search");
    let sought: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let needle = sought.to_lowercase();
    let matches = |entity: &Entity| {
        let fields = entity.fields.values().map(ToString::to_string);
        let text = fields.chain([words(&entity.kind)]).collect::<Vec<String>>().join(" ").to_lowercase();
        needle.split_whitespace().all(|word| text.contains(word))
    };
    let mut entities: Vec<(&Id, &Entity)> = map
        .entities()
        .filter(|(_, entity)| {
            if needle.is_empty() { entity.kind != cartouche_runtime::battle::DEPLOYMENT_KIND } else { matches(entity) }
        })
        .collect();
    entities.sort_by_key(|(_, entity)| {
        let name = entity.text("character").or(entity.text("name"));
        (
            entity.text("character").is_none(),
            entity.text("talk").is_none(),
            name.is_none(),
            name.unwrap_or(&entity.kind),
            entity.cell,
        )
    });
    widgets::section_with(ui, "Entities", |ui| {
        if !sought.is_empty()
            && entities.len() > 1
            && Button::new("", &format!("Select all {}", entities.len())).slight().show(ui).clicked()
        {
            (desk.tools.selection, desk.tools.area, desk.tools.tool) =
                (entities.iter().map(|(id, _)| (*id).clone()).collect(), None, Tool::Select);
        }
    });
    if map.entities().next().is_none() {
        widgets::note(ui, "Nobody is here yet. Pick someone under Entities in the palette, and click the map.");
        return None;
    }
    if let Some(typed) = Field::new(id, "Find an entity", &sought).hint("Find by name, kind or field").show(ui).text {
        ui.data_mut(|data| data.insert_temp(id, typed));
    }
    let mut clicked: Option<Id> = None;
    widgets::rows(ui, entities.len(), |ui, index| {
        let (id, entity) = entities[index];
        let lead = lists::sprite_lead(ui, desk, sprite_of(desk.editor.project(), desk.editor.art(), map, entity));
        let detail = entity.text("talk").map_or_else(|| entity.cell.to_string(), String::from);
        if Row::new(lead, &name_of(entity)).detail(&detail).show(ui).clicked() {
            clicked = Some(id.clone());
        }
    });
    if entities.is_empty() && !needle.is_empty() {
        widgets::note(ui, "Nothing matches.");
    }
    clicked
}
