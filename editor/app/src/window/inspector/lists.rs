//! The project's cards, people and pictures, as lists to pick from.

use std::collections::BTreeSet;

use cartouche_editor::packs::Section;
use cartouche_editor::story::{CardKind, Source, Status, Symbol, add_declaring_card, variable_from};
use cartouche_editor::{Edit, settings};
use cartouche_formats::Id;
use cartouche_formats::Project;
use cartouche_formats::command::Sort;
use cartouche_formats::map::{Entity, Map};
use cartouche_formats::yarn::Script;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::Commands;
use cartouche_runtime::world::{name_of, sprite_of};
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::graph::{look_of, status_look};
use crate::window::widgets::{self, Item, Lead};

/// The cards that can be played.
pub fn cards<T>(ui: &Ui, project: &Project, prefix: &str, wrap: impl Fn(String) -> T) -> Vec<Item<T>> {
    let nodes = Source::all(project).flat_map(|source| source.script.nodes().iter().map(move |node| (source, node)));
    let items = nodes.filter_map(|(Source { file, .. }, node)| {
        let (kind, title) = (CardKind::of(node), node.title());
        kind.is_played()
            .then(|| Item::new(look_of(ui, kind).0, format!("{prefix}{title}"), wrap(title.into())).detail(file.stem()))
    });
    items.collect()
}

pub fn cast<T>(ui: &Ui, desk: &Desk, wrap: impl Fn(String) -> T) -> Vec<Item<T>> {
    let project = desk.editor.project();
    project
        .characters()
        .map(|(name, _)| Item::new(widgets::face(ui, &desk.stage, project, name), name, wrap(name.clone())))
        .collect()
}

/// Those who have lines, and are not in the cast yet.
pub fn uncast(desk: &Desk) -> impl Iterator<Item = &String> {
    let speakers = desk.editor.analysis().tally.by_speaker.iter().filter_map(|(name, _)| name.as_ref());
    speakers.filter(|name| desk.editor.project().character(name).is_none())
}

/// An offer to add a character or a location of the name that has been typed.
pub fn new_name<T>(project: &Project, symbol: Symbol, wrap: impl Fn(String) -> T) -> Option<Item<T>> {
    let (name, label) = match &symbol {
        Symbol::Character(name) => {
            (name, project.character(name).is_none().then(|| format!("Add “{name}” to the cast"))?)
        }
        Symbol::Location(name) => (name, project.location(name).is_none().then(|| format!("New location “{name}”"))?),
        _ => return None,
    };
    let fault = settings::check_name(name).err().map(|fault| fault.to_string());
    (!name.is_empty()).then(|| Item::new(icon::PLUS, label, wrap(name.clone())).blocked(fault).offer())
}

pub fn statuses(ui: &Ui) -> Vec<Item<Status>> {
    let item = |status: Status| {
        let (symbol, colour) = status_look(ui, status);
        Item::new(Lead::Tinted(symbol, colour), label(status.name()), status)
    };
    Status::ALL.map(item).into()
}

pub const CLUSTER_HINT: &str = "Find a cluster, or name a new one";

pub fn clusters(script: &Script, typed: &str) -> Vec<Item<String>> {
    let names: BTreeSet<&str> = script.nodes().iter().filter_map(|node| node.value("cluster")).collect();
    let offer = (!typed.is_empty() && !names.contains(typed))
        .then(|| Item::new(icon::PLUS, format!("New cluster “{typed}”"), typed.into()).offer());
    or_none(
        "No cluster",
        names.into_iter().map(|name| Item::new(icon::SELECTION_ALL, name, name.into())).chain(offer).collect(),
    )
}

pub fn backdrop(ui: &Ui, desk: &Desk, name: Option<&str>) -> Lead {
    name.and_then(|name| desk.stage.picture(ui.ctx(), Shelf::Backdrops, name, 32.0))
        .map_or(Lead::Icon(icon::IMAGE), Lead::Picture)
}

pub fn maps(project: &Project) -> Vec<Item<String>> {
    project
        .maps()
        .filter(|(_, map)| map.room.is_none())
        .map(|(name, _)| Item::new(icon::MAP_TRIFOLD, name, name.into()))
        .collect()
}

/// `items`, after one called `none` that gives an empty name.
pub fn or_none(none: &str, items: Vec<Item<String>>) -> Vec<Item<String>> {
    std::iter::once(Item::new(icon::PROHIBIT, none, String::new())).chain(items).collect()
}

pub fn pictures(ui: &Ui, desk: &Desk, shelf: Shelf, none: &str) -> Vec<Item<String>> {
    let item = |name: &str| {
        Item::new(
            desk.stage.picture(ui.ctx(), shelf, name, 32.0).map_or(Lead::Icon(icon::IMAGE), Lead::Picture),
            label(name),
            name.into(),
        )
    };
    or_none(none, desk.editor.art().pictures(shelf).map(|(name, _)| item(name)).collect())
}

pub fn sprite_lead(ui: &Ui, desk: &Desk, sprite: &str) -> Lead {
    desk.stage.picture(ui.ctx(), Shelf::Sprites, sprite, 20.0).map_or(Lead::Icon(icon::QUESTION), Lead::Picture)
}

/// Whole sprites, without their clips' frames.
pub fn sprites(ui: &Ui, desk: &Desk) -> Vec<Item<String>> {
    desk.editor.art().sprites().map(|name| Item::new(sprite_lead(ui, desk, name), label(name), name.into())).collect()
}

pub fn emitters(desk: &Desk, are_weather: bool) -> Vec<Item<String>> {
    let emitters =
        desk.editor.art().definitions().emitters.iter().filter(|(_, emitter)| emitter.weather == are_weather);
    emitters
        .map(|(name, _)| Item::new(if are_weather { icon::CLOUD_RAIN } else { icon::FIRE }, label(name), name.clone()))
        .collect()
}

/// Each by its name, giving its id.
pub fn entities(ui: &Ui, desk: &Desk, map: &Map, is_wanted: impl Fn(&Id) -> bool) -> Vec<Item<String>> {
    let item = |(id, entity): (&Id, &Entity)| {
        let lead = sprite_lead(ui, desk, sprite_of(desk.editor.project(), desk.editor.art(), map, entity));
        Item::new(lead, name_of(entity), id.as_str().into()).detail(entity.cell.to_string())
    };
    let mut entities: Vec<(&Id, &Entity)> = map.entities().filter(|(id, _)| is_wanted(id)).collect();
    entities.sort_by_cached_key(|(_, entity)| {
        (entity.text("name").or(entity.text("character")).is_none(), name_of(entity), entity.cell)
    });
    entities.into_iter().map(item).collect()
}

/// All that the packs define of one sort.
pub fn defined(ui: &Ui, desk: &Desk, section: Section) -> Vec<Item<String>> {
    let item =
        |name: &String| Item::new(crate::window::art::lead(ui, desk, section, name, 20.0), label(name), name.clone());
    section.names(desk.editor.art().definitions()).into_iter().map(item).collect()
}

/// What can be put on a map: the cast, the armies and the kinds of entity.
pub fn things(ui: &Ui, desk: &Desk) -> Vec<Item<String>> {
    let sorts = [
        (cast(ui, desk, |name| name), "character"),
        (defined(ui, desk, Section::Armies), "army"),
        (defined(ui, desk, Section::Entities), ""),
    ];
    sorts.into_iter().flat_map(|(items, sort)| items.into_iter().map(move |item| item.detail(sort))).collect()
}

/// All that an argument of a sort can name.
pub fn choices(desk: &Desk, sort: Sort) -> Vec<Item<String>> {
    let symbol = match sort {
        Sort::Item => icon::BACKPACK,
        Sort::Character | Sort::Thing => icon::USER,
        Sort::Map | Sort::Terrain => icon::MAP_TRIFOLD,
        Sort::Entity | Sort::Place | Sort::Region => icon::MAP_PIN,
        Sort::Music => icon::MUSIC_NOTES,
        Sort::Sound => icon::SPEAKER_HIGH,
        Sort::Foe | Sort::Ability => icon::SWORD,
        Sort::Node => icon::CHAT_TEARDROP_TEXT,
        _ => icon::TAG,
    };
    Commands::of(&desk.editor.analysis().build)
        .choices(sort)
        .iter()
        .map(|name| Item::new(symbol, name, name.clone()))
        .collect()
}

pub const ITEM_HINT: &str = "Find an item, or name a new one";

/// With an offer of a new one, which [`declare_item`] makes.
pub fn items(desk: &Desk, typed: &str) -> Vec<Item<String>> {
    let name = variable_from(typed).split_off(1);
    let offer = Item::new(icon::PLUS, format!("A new item, “{typed}”"), name.clone()).offer();
    choices(desk, Sort::Item).into_iter().chain((!declare_item(desk, &name).is_empty()).then_some(offer)).collect()
}

/// Nothing, for a name that the story has already.
pub fn declare_item(desk: &Desk, name: &str) -> Vec<Edit> {
    let card = |home: Source<'_>| add_declaring_card(desk.editor.project(), &home, CardKind::Item, name).ok();
    desk.source().and_then(card).map(|(_, edits)| edits).unwrap_or_default()
}
