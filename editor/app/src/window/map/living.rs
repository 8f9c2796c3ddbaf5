//! Drawn over the map: a room's connectors, whether a building fits, routes, and what guards see.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use cartouche_editor::maps::{Pointer, survey};
use cartouche_formats::map::room::DOOR;
use cartouche_formats::map::{Cell, Entity, Facing};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::hud::Lens;
use cartouche_runtime::world::{self, Behaviour, ENCOUNTER_KIND, Land, Watch};
use egui::{Color32, Shape, Stroke, Ui, vec2};

use super::guides::{draped, line, paint_tag, tag};
use super::{Overlay, marks};
use crate::window::desk::Desk;
use crate::window::theme::{CARD_COLOURS, ON_MAP};

pub fn connector_colour(kind: &str) -> Color32 {
    if kind == DOOR {
        ON_MAP.accent
    } else {
        CARD_COLOURS[3 + Id::from(kind).lot() as usize % (CARD_COLOURS.len() - 3)].1
    }
}

pub fn show(ui: &Ui, desk: &Desk, lens: &Lens<'_>, file: &FilePath, pointer: Option<&Pointer>) {
    let (map, grid) = (lens.map, lens.map.grid());
    for own in map.room.iter().flat_map(|room| &room.connectors) {
        let height = if own.height as u8 == 0 { String::new() } else { format!(", {:?}", own.height).to_lowercase() };
        let place = lens.screen(grid.centre(own.cell(map)) + own.wall.way() * 1.05)
            - vec2(0.0, 18.0 * f32::from(own.height as u8));
        tag(ui, place, &format!("{}{height}", own.kind), connector_colour(&own.kind));
    }
    let stuck = desk.problems().filter(|own| own.file == *file && own.code == "unreachable-point");
    let stuck = BTreeSet::from_iter(stuck.filter_map(|own| own.cell));
    for (id, entity) in map.entities() {
        let is_selected = desk.tools.selection.contains(id);
        let is_stuck =
            || !stuck.is_empty() && entity.route(grid).into_iter().flatten().any(|cell| stuck.contains(&cell));
        if is_selected || desk.view.overlay == Some(Overlay::Guards) || is_stuck() {
            rounds(ui, lens, entity, &stuck, is_selected, Some((file, desk.editor.revision())));
        }
        (is_selected && desk.tools.selection.len() == 1 && !desk.tools.tool.paints())
            .then(|| fit(ui, lens, entity, Some(id)));
    }
    pointer
        .and_then(|own| desk.tools.held_entity(map, lens.art, own.cell))
        .iter()
        .for_each(|ghost| fit(ui, lens, ghost, None));
}

fn fill(ui: &Ui, lens: &Lens<'_>, cells: impl IntoIterator<Item = Cell>, colour: Color32) {
    let grid = lens.map.grid();
    for cell in cells {
        let mut corners = Vec::from_iter(grid.neighbours(cell).map(|next| grid.edge(cell, next)[0]));
        corners.sort_by(|a, b| (*a - grid.centre(cell)).to_angle().total_cmp(&(*b - grid.centre(cell)).to_angle()));
        let corners = corners.into_iter().map(|corner| lens.screen(corner.lerp(grid.centre(cell), 0.04)));
        ui.painter().add(Shape::convex_polygon(corners.collect(), colour, Stroke::NONE));
    }
}

/// A building's cells and its doorstep, and why it does not fit.
fn fit(ui: &Ui, lens: &Lens<'_>, entity: &Entity, id: Option<&Id>) {
    const MARGIN: egui::Vec2 = vec2(110.0, 14.0);
    let (grid, Some([middle, reach])) = (lens.map.grid(), world::plan(lens.art, entity)) else { return };
    let (misfit, step) = (world::misfit(lens.map, lens.art, entity, id), world::doorstep(grid, entity));
    let colour = if misfit.is_some() { ON_MAP.error } else { ON_MAP.good };
    if id.is_none() || misfit.is_some() {
        marks::outline(ui, lens, &Vec::from_iter(world::cells_of(lens.art, grid, entity)), colour);
    }
    crate::window::widgets::paint_icon(
        ui,
        lens.screen(grid.centre(step)),
        egui_phosphor::regular::FOOTPRINTS,
        18.0,
        colour,
    );
    if let Some((misfit, cells)) = misfit {
        fill(ui, lens, cells, colour.gamma_multiply(0.45));
        let place = lens.screen(grid.centre(entity.cell) + middle + glam::Vec2::Y * (reach.y + 1.1));
        // The reason for what is held goes over the minimap and the tools, and stays on the canvas.
        let layer = if id.is_none() { egui::LayerId::new(egui::Order::Foreground, ui.id()) } else { ui.layer_id() };
        let place = if id.is_none() { place.min(lens.rect.max - MARGIN).max(lens.rect.min + MARGIN) } else { place };
        paint_tag(&ui.painter().clone().with_layer_id(layer), place, &misfit.to_string(), colour);
    }
}

/// An entity's route or range and, of a guard, what it sees from each place where it stops.
/// With the map's file and the project's revision, the route is drawn as it is walked. Without, it is taken to be straight.
pub fn rounds(
    ui: &Ui,
    lens: &Lens<'_>,
    entity: &Entity,
    stuck: &BTreeSet<Cell>,
    is_selected: bool,
    version: Option<(&FilePath, u64)>,
) {
    let (grid, land, Some(behaviour)) = (lens.map.grid(), Land { map: lens.map, art: lens.art }, Behaviour::of(entity))
    else {
        return;
    };
    let route = entity.route(grid).filter(|_| behaviour.has_route()).unwrap_or_default();
    let back = (behaviour == Behaviour::Patrol && !route.is_empty()).then_some(entity.cell);
    let stops = Vec::from_iter(
        [entity.cell].into_iter().chain(route.iter().copied().filter(|cell| !stuck.contains(cell))).chain(back),
    );
    if behaviour == Behaviour::Wander {
        marks::outline(
            ui,
            lens,
            &Vec::from_iter(grid.disc(entity.cell, world::range_of(entity) as f32)),
            ON_MAP.knowledge,
        );
    } else if entity.kind == ENCOUNTER_KIND || matches!(behaviour, Behaviour::Patrol | Behaviour::Guard) {
        let arrivals = stops.windows(2).map(|leg| (leg[1], Facing::along(grid.centre(leg[1]) - grid.centre(leg[0]))));
        let turns: &[usize] = if behaviour == Behaviour::Guard { &[0, 1, 3] } else { &[0] };
        let looks = arrivals.chain(turns.iter().map(|&own| (entity.cell, entity.facing.turned(own))));
        let seen = BTreeSet::from_iter(looks.flat_map(|(from, facing)| Watch::of(entity, from, facing).cells(land)));
        fill(ui, lens, seen, ON_MAP.error.gamma_multiply(0.3));
    }
    let stops = &stops[..if route.len() == 1 { stops.len().min(2) } else { stops.len() }];
    let way = version.map_or_else(|| stops.into(), |version| walked(ui, lens, stops, version));
    let points = way.windows(2).flat_map(|leg| draped(lens, grid.centre(leg[0]), grid.centre(leg[1])));
    line(ui, points.collect(), if is_selected { ON_MAP.accent } else { ON_MAP.strong }, true);
    for (number, cell) in (1..).zip(route).filter(|(_, cell)| is_selected || stuck.contains(cell)) {
        match stuck.contains(&cell) {
            true => tag(ui, lens.screen(grid.centre(cell)), &format!("{number}: no way here"), ON_MAP.error),
            false => tag(ui, lens.screen(grid.centre(cell)), &number.to_string(), ON_MAP.accent),
        }
    }
}

/// Each cell on the way through some stops. It is found again only after an edit.
fn walked(ui: &Ui, lens: &Lens<'_>, stops: &[Cell], (file, revision): (&FilePath, u64)) -> Arc<[Cell]> {
    type Ways = (u64, HashMap<(FilePath, Vec<Cell>), Arc<[Cell]>>);
    let find = || {
        let occupied = survey::barred(lens.map, lens.art);
        let legs = stops.windows(2).flat_map(|leg| {
            world::find_path(lens.map, lens.art, leg[0], leg[1], false, |cell| occupied.contains(&cell))
                .unwrap_or_else(|| vec![leg[1]])
        });
        stops[..1].iter().copied().chain(legs).collect()
    };
    ui.data_mut(|data| {
        let ways: &mut Ways = data.get_temp_mut_or_default(egui::Id::new("routes"));
        if ways.0 != revision {
            *ways = (revision, HashMap::new());
        }
        ways.1.entry((file.clone(), stops.into())).or_insert_with(find).clone()
    })
}
