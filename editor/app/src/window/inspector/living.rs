//! The controls for what an entity does by itself, and for the table that a spawn point draws from.

use cartouche_editor::maps::Tool;
use cartouche_editor::settings;
use cartouche_formats::map::{Entity, Map, ROUTE_FIELD};
use cartouche_formats::{FilePath, Project, Value};
use cartouche_runtime::generate::rooms::NOTHING;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::{Behaviour, ENCOUNTER_KIND, SKIRMISH_FIELD};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::entity::Selected;
use super::lists;
use crate::window::desk::Desk;
use crate::window::theme::{ROW, tokens};
use crate::window::widgets::{self, Button, Item, counted, picker};

/// Whether a field means anything beside the entity's others.
pub(super) fn bears_on(field: &str, entity: &Entity) -> bool {
    let behaviour = Behaviour::of(entity);
    match field {
        ROUTE_FIELD => behaviour.is_some_and(Behaviour::has_route),
        "target" => behaviour.is_none_or(Behaviour::has_target),
        "range" => behaviour.is_some_and(|own| {
            entity.kind == ENCOUNTER_KIND || matches!(own, Behaviour::Wander | Behaviour::Guard | Behaviour::Patrol)
        }),
        "roams" => behaviour.is_none(),
        "battlefield" => entity.fields.get(SKIRMISH_FIELD) != Some(&Value::Bool(true)),
        _ => true,
    }
}

pub(super) fn behaviours() -> Vec<Item<String>> {
    let item = |&own: &Behaviour| {
        let (symbol, detail) = match own {
            Behaviour::Patrol => (icon::PATH, "round its route"),
            Behaviour::Wander => (icon::SHUFFLE, "within its range"),
            Behaviour::Guard => (icon::SHIELD, "its post, or its target"),
            Behaviour::Gather => (icon::BASKET, "from its target"),
            Behaviour::Attack => (icon::SWORD, "its target, or the party"),
            _ => (icon::FOOTPRINTS, "its target, or the party"),
        };
        Item::new(symbol, label(own.name()), own.name().into()).detail(detail)
    };
    Behaviour::ALL.iter().map(item).collect()
}

pub(super) fn route(ui: &mut Ui, desk: &mut Desk, map: &Map, selected: &Selected) {
    let (count, is_on) = (
        selected.first().route(map.grid()).unwrap_or_default().len(),
        desk.tools.linking.as_deref() == Some(ROUTE_FIELD),
    );
    let words = match (is_on, count) {
        (true, _) => "Click the map".into(),
        (_, 0) => "Draw it".into(),
        _ => counted(count, "point"),
    };
    widgets::property(ui, "Route", |ui| {
        if Button::new(icon::PATH, &words)
            .named("Draw the route")
            .tip("Click cells to add points")
            .plain()
            .on(is_on)
            .show(ui)
            .clicked()
        {
            (desk.tools.tool, desk.tools.linking) = (Tool::Select, (!is_on).then(|| ROUTE_FIELD.into()));
        }
        if selected.first().text(ROUTE_FIELD).is_some()
            && Button::icon(icon::TRASH, "Clear the route").slight().show(ui).clicked()
        {
            selected.perform(desk, ROUTE_FIELD, selected.edits(|entity| drop(entity.fields.remove(ROUTE_FIELD))));
        }
    });
}

pub(super) fn tables(project: &Project, typed: &str) -> Vec<Item<String>> {
    let names = Vec::from_iter(project.manifest().into_iter().flat_map(|own| own.value().spawns.keys()));
    let is_new = !typed.trim().is_empty() && names.iter().all(|own| *own != typed.trim());
    let new =
        is_new.then(|| Item::new(icon::PLUS, format!("New table “{}”", typed.trim()), typed.trim().into()).offer());
    names.into_iter().map(|name| Item::new(icon::DICE_FIVE, name, name.clone())).chain(new).collect()
}

/// Every spawn point that names the table shares it.
pub(super) fn table(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let old =
        desk.editor.project().manifest().and_then(|own| own.value().spawns.get(name).cloned()).unwrap_or_default();
    let (mut table, total) = (old.clone(), old.values().map(|&own| f32::from(own)).sum::<f32>().max(1.0));
    table.retain(|thing, weight| {
        let (share, words) = (f32::from(*weight) / total, label(thing));
        let bar = |ui: &mut Ui| widgets::share(ui, &words, share, tokens(ui).accent, &format!("{:.0}%", share * 100.0));
        let (_, stepped) = egui::Sides::new()
            .height(ROW)
            .shrink_left()
            .show(ui, bar, |ui| widgets::stepper(ui, &words, f32::from(*weight)));
        *weight = stepped.map_or(*weight, |own| own as u16);
        stepped.is_none() || *weight > 0
    });
    let button = Button::new(icon::PLUS, "Add to the table").slight().show(ui);
    let items = |ui: &Ui, _: &str| {
        [Item::new(icon::CIRCLE_DASHED, "Nothing", NOTHING.into())].into_iter().chain(lists::things(ui, desk)).collect()
    };
    picker(&button, "A prop, a character or an army", items)
        .into_iter()
        .for_each(|thing| _ = table.entry(thing).or_insert(1));
    if table != old {
        let edit = settings::set_value(desk.editor.project(), &FilePath::manifest(), &["spawns", name], &table);
        desk.perform(&format!("Change the table {name}"), edit.map(|edit| vec![edit]));
    }
}
