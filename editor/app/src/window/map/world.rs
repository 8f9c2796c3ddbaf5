//! Every map of the project as a card, with an arrow for each way from one to another.

use std::collections::{BTreeMap, BTreeSet};

use cartouche_editor::{Place, Spot};
use cartouche_formats::look::Projection;
use cartouche_formats::map::Map;
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::art::Art;
use cartouche_runtime::hud::Lens;
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::render::Camera;
use cartouche_runtime::world::{field, name_of};
use egui::{FontId, Pos2, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use super::guides;

use crate::window::desk::Desk;
use crate::window::theme::{BODY, SMALL, tokens};
use crate::window::widgets;

const CARD: Vec2 = vec2(264.0, 222.0);
const PITCH: Vec2 = vec2(340.0, 252.0);
const MARGIN: f32 = 28.0;

struct Link<'a> {
    from: &'a str,
    entity: &'a Id,
    to: &'a str,
    entrance: Option<&'a str>,
}

fn links<'a>(art: &'a Art, from: &'a str, map: &'a Map) -> impl Iterator<Item = Link<'a>> {
    map.entities().filter_map(move |(id, entity)| {
        let kind = art.entity_kind(&entity.kind)?;
        Some(Link {
            from,
            entity: id,
            to: field(kind, entity, FieldType::Map)?,
            entrance: field(kind, entity, FieldType::Entrance),
        })
    })
}

/// Each map's column and row. Linked maps stand in columns by their distance from the first, and the rest beneath.
fn lay_out<'a>(names: &[&'a str], links: &[Link<'a>], columns: usize) -> BTreeMap<&'a str, Vec2> {
    let (mut slots, mut top): (BTreeMap<&str, Vec2>, usize) = Default::default();
    let beside = |name: &'a str| {
        let ways = links.iter().flat_map(|link| [[link.from, link.to], [link.to, link.from]]);
        ways.filter(move |[from, to]| *from == name && *to != name && names.contains(to)).map(|[_, to]| to)
    };
    let (linked, alone): (Vec<&str>, Vec<&str>) = names.iter().partition(|name| beside(name).next().is_some());
    for first in linked {
        let (mut rank, mut column, mut rows) = (BTreeSet::from([first]), 0, 0);
        while {
            rank.retain(|name| !slots.contains_key(name));
            !rank.is_empty()
        } {
            slots.extend(rank.iter().enumerate().map(|(row, &name)| (name, vec2(column as f32, (top + row) as f32))));
            (rows, column) = (rows.max(rank.len()), column + 1);
            rank = rank.into_iter().flat_map(beside).collect();
        }
        top += rows;
    }
    slots.extend(
        alone
            .into_iter()
            .enumerate()
            .map(|(index, name)| (name, vec2((index % columns) as f32, (top + index / columns) as f32))),
    );
    slots
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (project, art) = (desk.editor.project().clone(), desk.editor.art().clone());
    ui.painter().rect_filled(ui.max_rect(), 0.0, tokens(ui).canvas);
    let lands = || project.maps().filter(|(_, map)| map.room.is_none());
    let (start, mut names) = (project.start().map, lands().map(|(name, _)| name).collect::<Vec<&str>>());
    if names.is_empty() {
        return widgets::empty(
            ui,
            icon::GLOBE_HEMISPHERE_WEST,
            "The project's maps, and the ways between them, show here.",
            |_| {},
        );
    }
    names.sort_by_key(|name| Some(*name) != start.as_deref());

    let links: Vec<Link<'_>> = lands().flat_map(|(name, map)| links(&art, name, map)).collect();
    let slots = lay_out(&names, &links, (((ui.available_width() - CARD.x - 2.0 * MARGIN) / PITCH.x) as usize) + 1);
    desk.status.hint = vec![("Click a map", "open it".into()), ("Click a dot", "select that link".into())];

    let mut wanted: Option<Place> = None;
    egui::ScrollArea::both().id_salt("world").auto_shrink(false).show(ui, |ui| {
        let size =
            slots.values().fold(Vec2::ZERO, |most, &slot| most.max(slot)) * PITCH + CARD + Vec2::splat(2.0 * MARGIN);
        let (_, whole) = ui.allocate_space(size.max(ui.available_size()));
        let corner = whole.center() - size / 2.0 + Vec2::splat(MARGIN);
        let card_of = |name: &str| Rect::from_min_size(corner + slots[name] * PITCH, CARD);
        let mut pictures: BTreeMap<&str, (Rect, &Map)> = BTreeMap::new();
        for (name, map) in lands() {
            let (picture, is_clicked) = show_card(ui, desk, card_of(name), name, map);
            pictures.insert(name, (picture, map));
            if is_clicked {
                wanted = Some(Place { file: FilePath::map(name), spot: Spot::Whole });
            }
        }
        let place = |name: &str, entity: Option<&Id>| -> Option<Pos2> {
            let (picture, map) = pictures.get(name)?;
            let cell = entity.and_then(|id| map.entity(id)).map(|entity| entity.cell);
            Some(cell.map_or(picture.center(), |cell| {
                let camera = Camera::framing(map, glam::vec2(picture.width(), picture.height()), Projection::Tilted);
                Lens { map, art: &art, camera, rect: *picture }.screen(map.grid().centre(cell))
            }))
        };
        for link in &links {
            let Some((from, entity)) =
                place(link.from, Some(link.entity)).zip(pictures[link.from].1.entity(link.entity))
            else {
                continue;
            };
            let dot = ui.interact(
                Rect::from_center_size(from, Vec2::splat(14.0)),
                ui.id().with((link.from, link.entity.as_str())),
                Sense::click(),
            );
            let words = format!("{} leads to {}", name_of(entity), link.to);
            dot.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &words));
            match place(link.to, link.entrance.map(Id::from).as_ref()) {
                Some(to) => {
                    _ = guides::arrow(ui, [from, to], if dot.hovered() { tokens(ui).strong } else { tokens(ui).accent })
                }
                None => guides::tag(ui, from, &format!("No map “{}”", link.to), crate::window::theme::ON_MAP.error),
            }
            if dot.on_hover_text(words).clicked() {
                wanted = Some(Place { file: FilePath::map(link.from), spot: Spot::Entity(link.entity.clone()) });
            }
        }
        lands().for_each(|(name, map)| caption(ui, card_of(name), name, map, start.as_deref() == Some(name)));
        if links.is_empty() {
            let advice = "To join two maps, place a Link, a gate or a house, and choose its map in the inspector.";
            ui.painter().text(
                whole.center_bottom() - vec2(0.0, 8.0),
                egui::Align2::CENTER_BOTTOM,
                advice,
                FontId::proportional(SMALL),
                tokens(ui).faint,
            );
        }
    });
    wanted.into_iter().for_each(|place| desk.go_to(place));
}

/// Returns where the map's picture is, and whether the card was clicked.
fn show_card(ui: &Ui, desk: &Desk, card: Rect, name: &str, map: &Map) -> (Rect, bool) {
    let (tokens, room) = (tokens(ui), card.shrink(8.0).with_max_y(card.bottom() - 42.0));
    let response = ui.interact(card, ui.id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Open the map {name}")));
    if ui.is_rect_visible(card) {
        let edge = match desk.map == Some(FilePath::map(name)) {
            _ if response.hovered() || response.has_focus() => tokens.strong,
            true => tokens.accent,
            false => tokens.line,
        };
        ui.painter().rect(card, 10.0, tokens.raised, Stroke::new(1.0, edge), StrokeKind::Inside);
        egui::Image::new((desk.overview(ui, &FilePath::map(name), map, room.size()), room.size())).paint_at(ui, room);
    }
    (room, response.clicked())
}

/// It is drawn over the arrows.
fn caption(ui: &Ui, card: Rect, name: &str, map: &Map, is_start: bool) {
    let (tokens, left) = (tokens(ui), card.left_bottom() + vec2(10.0, -28.0));
    let detail = format!("{} × {}{}", map.width(), map.height(), if is_start { " · play begins here" } else { "" });
    let (plate, width) = (ui.painter().add(egui::Shape::Noop), card.width() - 20.0);
    let title = widgets::paint_text(ui, left, width, name, strong_font(BODY), tokens.strong);
    let detail =
        widgets::paint_text(ui, left + vec2(0.0, 16.0), width, &detail, FontId::proportional(SMALL), tokens.faint);
    ui.painter().set(plate, egui::Shape::rect_filled(title.union(detail).expand(2.0), 4.0, tokens.raised));
}
