//! The palette's page of layers: hiding and locking them, and what to paint on the chosen one.

use cartouche_editor::maps::{ENTITIES, Paint};
use cartouche_formats::map::tiling::{Holds, Stratum};
use cartouche_formats::map::{BLANK, Cell, LayerId, Map};
use cartouche_runtime::art::WATER;
use cartouche_runtime::knowledge::{label, words};
use cartouche_runtime::world::{REGION_KIND, name_of};
use egui::{Rect, Ui};
use egui_phosphor::regular as icon;

use super::{buttons, hold, is_held, sheet};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::map::overlay::value_colour;
use crate::window::theme::ROW;
use crate::window::widgets::{self, Button, Lead, Row};

#[derive(Default)]
pub struct Layers {
    pub chosen: String,
}

/// The layers that a designer works with, topmost first.
pub fn listed_layers(map: &Map) -> Vec<&str> {
    let own = map.layers().rev().filter(|(id, _)| !id.is_standard()).map(|(_, layer)| layer.name());
    [ENTITIES, "cover"]
        .into_iter()
        .chain(own)
        .chain(["ground", "height", "biome", "region", "passable", "cost"])
        .collect()
}

impl Layers {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let Some(map) = desk.open_map().map(|(_, map)| map.clone()) else { return };
        widgets::section_with(ui, "Layers", |ui| {
            Command::NewLayer.show_as(
                ui,
                desk,
                Button::new(icon::PLUS, "New").named(Command::NewLayer.entry().label).slight(),
            )
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            // Many layers scroll, so that the chosen one's tiles stay in sight.
            let list = egui::ScrollArea::vertical()
                .id_salt("layers")
                .max_height(if map.tiling.is_some() { 6.5 } else { 12.5 } * ROW);
            list.min_scrolled_height(6.5 * ROW).show(ui, |ui| {
                let strata = if map.tiling.is_some() { map.strata() } else { Vec::new() };
                for own in strata.iter().rev() {
                    if own.holds == Holds::Tiles {
                        self.row(ui, desk, &map, &own.key)
                    } else {
                        stratum_row(ui, desk, own)
                    }
                }
                (!strata.is_empty()).then(|| widgets::section(ui, "Cartouche's own"));
                let others = listed_layers(&map).into_iter().filter(|name| strata.iter().all(|own| own.key != *name));
                others.for_each(|name| self.row(ui, desk, &map, name));
            });
        });
        let Some(layer) = map.find_layer(&self.chosen).filter(|&layer| layer > LayerId::COVER) else {
            return widgets::note(
                ui,
                "A hidden or locked layer is left alone by every tool. Add layers for your own tiles or data.",
            );
        };
        let (name, value) =
            (self.chosen.as_str(), |value: &str| Paint::Value { layer: self.chosen.clone(), value: value.into() });
        let strata = map.tiling.iter().flat_map(|tiling| &tiling.layers);
        let title = strata.filter(|own| own.key == name).map(|own| own.name().to_owned()).next_back();
        widgets::section_with(ui, &title.unwrap_or_else(|| label(name)), |ui| {
            if !layer.is_standard() {
                own_buttons(ui, desk, &map, layer)
            }
        });
        match (layer, map.layer(layer).sheet()) {
            (_, Some(own)) => sheet::show(ui, desk, &map, name, own),
            (LayerId::PASSABLE, _) => {
                widgets::note(ui, "Overrides what the ground and its cover allow.");
                buttons(
                    ui,
                    desk,
                    [("Open", "yes"), ("Blocked", "no"), ("As usual", "auto")]
                        .into_iter()
                        .map(|(name, own)| (name.into(), value(own))),
                );
            }
            (LayerId::COST, _) => {
                widgets::note(ui, "Overrides what a step into the cell costs.");
                buttons(
                    ui,
                    desk,
                    (1..=9)
                        .map(|cost: u32| (cost.to_string(), value(&cost.to_string())))
                        .chain([("As usual".into(), value("auto"))]),
                );
            }
            (LayerId::REGION, _) => {
                let regions = map.entities().filter(|(_, entity)| entity.kind == REGION_KIND);
                regions.for_each(|(id, entity)| value_row(ui, desk, &map, layer, &name_of(entity), id.as_str()));
                if Button::new(icon::PLUS, "Place a new region").slight().show(ui).clicked() {
                    hold(desk, Paint::Entity { kind: REGION_KIND.into(), preset: None });
                }
            }
            _ => {
                let mut values: Vec<String> =
                    map.layer(layer).legend().filter(|own| &***own != BLANK).map(|own| own.to_string()).collect();
                if let Paint::Value { layer, value } = &desk.tools.paint
                    && layer == name
                    && value != BLANK
                    && !values.contains(value)
                {
                    values.push(value.clone());
                }
                values.iter().for_each(|own| value_row(ui, desk, &map, layer, own, own));
                let button = Button::new(icon::PLUS, "New value").slight().show(ui);
                // A map's file parts a row's values by spaces.
                let one_word = |typed: &str| typed.split_whitespace().collect::<Vec<&str>>().join("-");
                if let Some(typed) = widgets::ask(&button, "A word or a number, such as: ambush", |typed| {
                    format!("Paint “{}”", one_word(typed))
                }) {
                    hold(desk, value(&one_word(&typed)));
                }
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, desk: &mut Desk, map: &Map, name: &str) {
        let symbol = match name {
            ENTITIES => icon::CASTLE_TURRET,
            "cover" => icon::TREE,
            "ground" => icon::PLANT,
            "height" => icon::STAIRS,
            "biome" => icon::TREE_PALM,
            "region" => icon::POLYGON,
            "passable" => icon::FOOTPRINTS,
            "cost" => icon::COINS,
            _ if map.find_layer(name).is_some_and(|layer| map.layer(layer).sheet().is_some()) => icon::CHECKERBOARD,
            _ => icon::TAG,
        };
        let stratum = map
            .tiling
            .iter()
            .flat_map(|tiling| &tiling.layers)
            .find(|own| own.key == name && own.holds == Holds::Tiles);
        let title = stratum.map_or_else(|| label(name), |own| own.name().into());
        let row = Row::new(symbol, &title)
            .selected(self.chosen == name)
            .faint(desk.tools.limits.hidden.contains(name) || stratum.is_some_and(|own| own.hidden))
            .within(ui.available_width() - 2.0 * ROW)
            .show(ui);
        if row.clicked() {
            self.chosen = name.into();
            // Strokes go to the layer that is marked.
            first_paint(map, name)
                .filter(|_| desk.tools.paint.layer_name() != name)
                .into_iter()
                .for_each(|paint| desk.tools.hold(paint));
        }
        let place = Rect::from_min_max(row.rect.right_top() - egui::vec2(2.0 * ROW, 0.0), row.rect.right_bottom());
        let ui = &mut ui
            .new_child(egui::UiBuilder::new().max_rect(place).layout(egui::Layout::left_to_right(egui::Align::Center)));
        ui.spacing_mut().item_spacing.x = 2.0;
        stratum.into_iter().for_each(|own| eye(ui, desk, own));
        let limits = &mut desk.tools.limits;
        for (set, looks) in [
            (&mut limits.hidden, [(icon::EYE, "Hide"), (icon::EYE_SLASH, "Show")]),
            (&mut limits.locked, [(icon::LOCK_SIMPLE_OPEN, "Lock"), (icon::LOCK_SIMPLE, "Unlock")]),
        ]
        .into_iter()
        .skip(stratum.is_some().into())
        {
            let (symbol, verb) = looks[usize::from(set.contains(name))];
            if Button::icon(symbol, &format!("{verb} the {} layer", words(name)))
                .slight()
                .on(set.contains(name))
                .show(ui)
                .clicked()
                && !set.remove(name)
            {
                set.insert(name.into());
            }
        }
    }
}

/// A layer from Tiled is hidden in the map itself, and so in the game and in what is exported.
fn eye(ui: &mut Ui, desk: &mut Desk, stratum: &Stratum) {
    let (symbol, verb) = if stratum.hidden { (icon::EYE_SLASH, "Show") } else { (icon::EYE, "Hide") };
    let action = format!("{verb} the {} layer", words(&stratum.key));
    if Button::icon(symbol, &action).slight().on(stratum.hidden).show(ui).clicked() {
        desk.change_map(&action, |map| {
            let strata = map.tiling.iter_mut().flat_map(|tiling| &mut std::sync::Arc::make_mut(tiling).layers);
            strata.filter(|own| own.key == stratum.key).for_each(|own| own.hidden ^= true)
        });
    }
}

/// One of Tiled's that holds no tiles.
fn stratum_row(ui: &mut Ui, desk: &mut Desk, stratum: &Stratum) {
    let symbol = match stratum.holds {
        Holds::Objects => icon::SHAPES,
        Holds::Picture => icon::IMAGE,
        _ => icon::FOLDER_SIMPLE,
    };
    let row = Row::new(symbol, stratum.name()).faint(stratum.hidden).within(ui.available_width() - 2.0 * ROW).show(ui);
    let place = row.rect.with_min_x(row.rect.right() - 2.0 * ROW);
    eye(
        &mut ui
            .new_child(egui::UiBuilder::new().max_rect(place).layout(egui::Layout::left_to_right(egui::Align::Center))),
        desk,
        stratum,
    );
}

/// What to take in hand when a layer is chosen.
fn first_paint(map: &Map, name: &str) -> Option<Paint> {
    let (id, layer) = (map.find_layer(name)?, String::from(name));
    let used = map.layer(id).legend().find(|value| &***value != id.blank()).map(|value| value.to_string());
    Some(match id {
        LayerId::BIOME => Paint::Biome(map.get(id, Cell::default()).to_string()),
        LayerId::GROUND => Paint::Ground { biome: String::new(), name: WATER.into() },
        LayerId::HEIGHT => Paint::Raise,
        LayerId::COVER => Paint::Cover("trees".into()),
        LayerId::PASSABLE => Paint::Value { layer, value: "no".into() },
        LayerId::REGION => used
            .filter(|id| map.entity(&id.as_str().into()).is_some())
            .map_or(Paint::Entity { kind: REGION_KIND.into(), preset: None }, |value| Paint::Value { layer, value }),
        _ if map.layer(id).sheet().is_some() => Paint::Tile { layer, tile: sheet::first_tile(map, name) },
        _ => Paint::Value { layer, value: used.unwrap_or("1".into()) },
    })
}

fn own_buttons(ui: &mut Ui, desk: &mut Desk, map: &Map, layer: LayerId) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let name = words(map.layer(layer).name());
    if Button::icon(icon::TRASH, "Delete the layer").slight().show(ui).clicked() {
        desk.change_map(&format!("Delete the {name} layer"), |map| map.remove_layer(layer));
    }
    if Button::icon(icon::PENCIL_SIMPLE, "Edit the layer").slight().show(ui).clicked() {
        desk.wishes.layer_to_edit = Some(layer);
    }
    let below = map.layers().map(|(id, _)| id).rfind(|&id| id < layer && !id.is_standard());
    let is_on_top = map.layers().all(|(id, _)| id <= layer);
    for (symbol, action, raised, end) in [
        (icon::ARROW_DOWN, "Move the layer down", below, "It is the lowest of your layers."),
        (icon::ARROW_UP, "Move the layer up", (!is_on_top).then_some(layer), "It is the highest of your layers."),
    ] {
        if Button::icon(symbol, action).slight().blocked(raised.is_none().then_some(end)).show(ui).clicked() {
            desk.change_map(action, |map| raised.into_iter().for_each(|raised| map.raise_layer(raised)));
        }
    }
}

fn value_row(ui: &mut Ui, desk: &mut Desk, map: &Map, layer: LayerId, name: &str, value: &str) {
    let layer = map.layer(layer);
    let index = layer.legend().position(|own| &**own == value).unwrap_or(layer.legend().len());
    let paint = Paint::Value { layer: layer.name().into(), value: value.into() };
    if Row::new(Lead::Tinted(icon::PAINT_BRUSH, value_colour(index)), name)
        .selected(is_held(desk, &paint))
        .show(ui)
        .clicked()
    {
        hold(desk, paint);
    }
}
