//! What the editor draws over the map: outlines of cells, and tags on entities.

use std::collections::HashSet;

use cartouche_editor::maps::Tool;
use cartouche_formats::map::{Cell, Entity};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::hud::{Lens, strong_font};
use cartouche_runtime::render::Figure;
use cartouche_runtime::world::{self, REGION_KIND, START_KIND};
use egui::{Align2, Color32, Stroke, Ui, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::{ON_MAP, SMALL};
use crate::window::widgets::paint_icon;

/// Below this many points to a cell, tags would hide the map.
const SMALLEST_TAGGED_CELL: f32 = 14.0;

pub fn footprint_colour(tool: Tool) -> Color32 {
    match tool {
        Tool::Erase => ON_MAP.error,
        Tool::Select => ON_MAP.strong.gamma_multiply(0.35),
        _ => ON_MAP.strong,
    }
}

/// Traces the border of some cells, over the relief.
pub fn outline(ui: &Ui, lens: &Lens<'_>, cells: &[Cell], colour: Color32) {
    let (grid, inside) = (lens.map.grid(), cells.iter().copied().collect::<HashSet<Cell>>());
    let sides = cells
        .iter()
        .flat_map(|&cell| grid.neighbours(cell).filter(|next| !inside.contains(next)).map(move |next| (cell, next)));
    let on_screen =
        |(cell, next): (Cell, Cell)| grid.edge(cell, next).map(|end| lens.screen((end * 64.0).round() / 64.0));
    let segments: Vec<[egui::Pos2; 2]> = sides.map(on_screen).collect();
    for stroke in [Stroke::new(3.5, ON_MAP.shadow.gamma_multiply_u8(colour.a())), Stroke::new(1.6, colour)] {
        ui.painter().extend(segments.iter().map(|&segment| egui::Shape::line_segment(segment, stroke)));
    }
}

/// Whether a point of the screen is on the outline of a shape from Tiled.
pub fn is_on_edge(lens: &Lens<'_>, entity: &Entity, point: egui::Pos2) -> bool {
    let is_shown = |own: &cartouche_formats::map::tiling::Object| {
        !own.hidden && lens.map.finish(&own.layer).is_none_or(|(_, own)| own.tint[3] > 0.0)
    };
    let corners =
        Vec::from_iter(cartouche_editor::tiled::outline(lens.map, entity).into_iter().map(|own| lens.screen(own)));
    let is_near = |ends: &[egui::Pos2]| {
        let along = (point - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_sq(ends[1]).max(0.01);
        ends[0].lerp(ends[1], along.clamp(0.0, 1.0)).distance(point) < 6.0
    };
    entity.object.as_deref().is_some_and(is_shown) && corners.windows(2).any(is_near)
}

/// `figures` begins with one for each of the map's entities, in their order.
pub fn entities<'a>(
    ui: &Ui,
    desk: &Desk,
    lens: &Lens<'_>,
    file: &FilePath,
    entities: impl Iterator<Item = ((&'a Id, &'a Entity), &'a Figure)>,
    hovered: Option<&Id>,
) {
    let problems = desk.problems().filter(|problem| problem.file == *file);
    let faulty: HashSet<Cell> = problems.filter_map(|problem| problem.cell).collect();
    for ((id, entity), figure) in entities {
        let is_selected = desk.tools.selection.contains(id);
        if figure.opacity > 0.0 || is_selected {
            let corners = Vec::from_iter(
                cartouche_editor::tiled::outline(lens.map, entity).into_iter().map(|own| lens.screen(own)),
            );
            let colour = if is_selected { ON_MAP.accent } else { ON_MAP.knowledge.gamma_multiply(0.8) };
            ui.painter()
                .extend(corners.windows(2).map(|ends| egui::Shape::line_segment([ends[0], ends[1]], (1.4, colour))));
        }
        let is_named =
            (is_selected && desk.tools.selection.len() == 1) || entity.kind == REGION_KIND || Some(id) == hovered;
        if (lens.camera.cell_size < SMALLEST_TAGGED_CELL && !is_named)
            || !lens.rect.expand(60.0).contains(lens.screen(figure.position))
        {
            continue;
        }
        if is_selected && desk.tools.area.is_none() {
            outline(ui, lens, &Vec::from_iter(world::cells_of(lens.art, lens.map.grid(), entity)), ON_MAP.accent);
        }
        let symbol = match () {
            () if faulty.contains(&entity.cell) => Some((icon::WARNING, ON_MAP.error)),
            () if entity.kind == START_KIND => Some((icon::FLAG, ON_MAP.good)),
            () if entity.kind == world::ENCOUNTER_KIND => Some((icon::SWORD, ON_MAP.error)),
            () if entity.text("map").is_some() => Some((icon::DOOR_OPEN, ON_MAP.knowledge)),
            () => entity.text("talk").map(|_| (icon::CHAT_TEARDROP_DOTS, ON_MAP.accent)),
        };
        let count = entity
            .fields
            .get("count")
            .filter(|_| entity.kind == cartouche_runtime::battle::TROOP_KIND)
            .map(ToString::to_string);
        let words: Vec<String> = is_named.then(|| world::name_of(entity)).into_iter().chain(count).collect();
        let name = (!words.is_empty())
            .then(|| ui.painter().layout_no_wrap(words.join(" × "), strong_font(SMALL), ON_MAP.strong));
        let (lead, name_width) =
            (if symbol.is_some() { 18.0 } else { 6.0 }, name.as_ref().map_or(0.0, |name| name.size().x + 6.0));
        if symbol.is_some() || name.is_some() {
            let top = desk.stage.figure_rect(lens, figure).center_top() - vec2(0.0, 2.0);
            let tag = Align2::CENTER_BOTTOM.anchor_size(top, vec2(lead + name_width, 18.0));
            ui.painter().rect_filled(tag, 9.0, ON_MAP.chrome.gamma_multiply(0.85));
            symbol
                .into_iter()
                .for_each(|(symbol, colour)| paint_icon(ui, tag.left_center() + vec2(9.0, 0.0), symbol, 12.0, colour));
            name.into_iter().for_each(|name| {
                ui.painter().galley(tag.left_center() + vec2(lead, -name.size().y / 2.0), name, ON_MAP.strong)
            });
        }
    }
}

/// The ground under the corners of the view, clockwise from the top left.
pub fn view_corners(lens: &Lens<'_>) -> [glam::Vec2; 4] {
    [lens.rect.left_top(), lens.rect.right_top(), lens.rect.right_bottom(), lens.rect.left_bottom()]
        .map(|corner| lens.ground(corner))
}

/// The first and last of a block of cells that holds the view and a margin, on the map or off it.
pub fn cells_in_view(lens: &Lens<'_>, margin: i32) -> [Cell; 2] {
    let [a, b, c, d] = view_corners(lens);
    [(a.min(b).min(c).min(d), -margin), (a.max(b).max(c).max(d), margin)].map(|(point, margin)| {
        let cell = lens.map.grid().cell_at(point);
        Cell::new(cell.x.saturating_add(margin), cell.y.saturating_add(margin))
    })
}
