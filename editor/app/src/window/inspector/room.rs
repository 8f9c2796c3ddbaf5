//! A room's settings, with a plan of its connectors; and what a level is built from.

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_editor::maps::rooms;
use cartouche_formats::map::room::{Connector, DOOR, Level, OBJECTIVE_TAG, Place, Room, START_TAG, Storey};
use cartouche_formats::map::{Facing, Grid, Map};
use cartouche_runtime::generate::rooms::set_names;
use cartouche_runtime::knowledge::label;
use egui::{Align2, FontId, Id, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::map::connector_colour;
use crate::window::theme::{RADIUS, SMALL, tokens};
use crate::window::widgets::{self, Button, Item, Slider, picker};

const SLOT: f32 = 16.0;

/// The names that there are, and one that is typed.
fn named<'a>(names: impl IntoIterator<Item = &'a str>, typed: &str, symbol: &'static str) -> Vec<Item<String>> {
    let (names, typed) = (BTreeSet::from_iter(names), typed.trim());
    let new = (!typed.is_empty() && !names.contains(typed))
        .then(|| Item::new(icon::PLUS, format!("New: {typed}"), typed.into()).offer());
    names.into_iter().map(|name| Item::new(symbol, name, name.into())).chain(new).collect()
}

pub(super) fn show(ui: &mut Ui, desk: &mut Desk, map: &Map) {
    let Some(mut room) = map.room.as_deref().cloned() else { return };
    let project = desk.editor.project().clone();
    let rooms = || project.maps().filter_map(|(_, map)| map.room.as_deref());
    let button = widgets::property(ui, "Set", |ui| Button::choice("Set", &room.set).show(ui));
    room.set =
        picker(&button, "Find a set, or name one", |_, typed| named(set_names(&project), typed, icon::FOLDER_SIMPLE))
            .unwrap_or(room.set);
    let tags = if room.tags.is_empty() { "None".into() } else { room.tags.join(", ") };
    let button = widgets::property(ui, "Tags", |ui| Button::choice("Tags", &tags).show(ui));
    let known = || rooms().flat_map(|own| &own.tags).map(String::as_str).chain([START_TAG, OBJECTIVE_TAG]);
    if let Some(tag) =
        picker(&button, "Pick one to add it, or take it off", |_, typed| named(known(), typed, icon::TAG))
    {
        if room.tags.contains(&tag) { room.tags.retain(|own| *own != tag) } else { room.tags.push(tag) }
    }
    Slider::new("Weight", 0.0..=100.0).row(ui, &mut room.weight);
    widgets::toggle(ui, "Rotate", "It may be turned", &mut room.rotates);
    widgets::toggle(ui, "Mirror", "It may be flipped", &mut room.mirrors);
    if map.room.as_deref() != Some(&room) {
        desk.change_map("Change the room's settings", |map| map.room = Some(room.clone().into()));
    }

    widgets::section(ui, "Connectors");
    let (id, kinds) = (Id::new("connector kind"), || {
        rooms().flat_map(|own| &own.connectors).map(|own| own.kind.as_str()).chain([DOOR, "vent"])
    });
    let kind: String = ui.data(|data| data.get_temp(id)).unwrap_or(DOOR.into());
    let button = widgets::property(ui, "Kind", |ui| Button::choice("Kind of connector", &label(&kind)).show(ui));
    if let Some(kind) = picker(&button, "Only like joins like", |_, typed| named(kinds(), typed, icon::DOOR)) {
        ui.data_mut(|data| data.insert_temp(id, kind));
    }
    if let Some(connector) = plan(ui, &room, &kind) {
        let (art, name) =
            (desk.editor.art().clone(), format!("Change the {} at {}", connector.kind, connector.cell(map)));
        desk.change_map(&name, |map| rooms::toggle(map, &art, connector));
    }
    if widgets::property(ui, "", |ui| Button::new(icon::SQUARES_FOUR, "Build levels").plain().show(ui)).clicked() {
        let mut level = Level::default();
        level.set = room.set;
        (desk.wishes.level, desk.wishes.pane) = (Some((level, None)), Some(Pane::Levels));
    }
}

/// The room from above, with its walls folded outward. Returns the slot that was clicked.
fn plan(ui: &mut Ui, room: &Room, kind: &str) -> Option<Connector> {
    let ((_, rect), tokens, mut clicked) =
        (ui.allocate_space(vec2(ui.available_width(), SLOT * 11.0)), tokens(ui), None);
    let floor = Rect::from_center_size(rect.center(), egui::Vec2::splat(SLOT * 4.4));
    ui.painter().rect_filled(floor, RADIUS, tokens.shade);
    ui.painter().text(
        floor.center(),
        Align2::CENTER_CENTER,
        "Low is\nnearest",
        FontId::proportional(SMALL),
        tokens.faint,
    );
    let slots = Facing::ALL
        .into_iter()
        .flat_map(|wall| Place::ALL.into_iter().flat_map(move |place| Storey::ALL.map(|height| (wall, place, height))));
    for (wall, place, height) in slots {
        let offset = wall.way() * SLOT * (2.85 + f32::from(height as u8))
            + wall.way().perp() * SLOT * 1.4 * (f32::from(place as u8) - 1.0);
        let slot = Rect::from_center_size(rect.center() + vec2(offset.x, offset.y), egui::Vec2::splat(SLOT - 2.0));
        let held = room.connectors.iter().find(|own| (own.wall, own.place, own.height) == (wall, place, height));
        let name = format!("{wall:?} wall, {}", format!("{place:?}, {height:?}").to_lowercase());
        let response = ui.interact(slot, Id::new(&name), Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, held.is_some(), &name));
        let empty = if response.hovered() || response.has_focus() {
            connector_colour(kind).gamma_multiply(0.5)
        } else {
            tokens.hover
        };
        ui.painter().rect_filled(slot, 3.0, held.map_or(empty, |own| connector_colour(&own.kind)));
        let tip =
            held.map_or_else(|| format!("{name}. Click to add a {kind}."), |own| format!("{name}: a {}.", own.kind));
        clicked = response
            .on_hover_text(tip)
            .clicked()
            .then(|| Connector { wall, place, height, kind: kind.into() })
            .or(clicked);
    }
    clicked
}

/// Whether a map is a room, and how a level is built.
pub(super) fn uses(ui: &mut Ui, desk: &mut Desk, name: &str, map: &Map) {
    let mut is_room = map.room.is_some();
    if let Some(level) = &map.level {
        let mut is_fresh = level.fresh;
        if widgets::toggle(ui, "Level", "Build it anew on each visit", &mut is_fresh) {
            desk.change_map("Change when the level is built", |map| {
                map.level.iter_mut().for_each(|own| Arc::make_mut(own).fresh = is_fresh)
            });
        }
        is_fresh.then(|| widgets::note(ui, "This is one example. To change what players get, edit its rooms."));
        if widgets::property(ui, "", |ui| Button::new(icon::DICE_FIVE, "Lock rooms and reroll").plain().show(ui))
            .clicked()
        {
            (desk.wishes.level, desk.wishes.pane) =
                (Some((Level::clone(level), Some(name.into()))), Some(Pane::Levels));
        }
    } else if map.battle.is_none()
        && (is_room || map.grid() == Grid::Square)
        && widgets::toggle(ui, "Room", "To build levels from", &mut is_room)
    {
        let mut room = Room::default();
        room.set = set_names(desk.editor.project()).first().map_or(room.set, |&own| own.into());
        desk.change_map("Change whether the map is a room", |map| map.room = is_room.then(|| room.into()));
    }
}
