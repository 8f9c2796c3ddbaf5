//! Lines drawn over the map: references, the axes of symmetry, the selection's edge and the ruler.

use std::f32::consts::TAU;

use cartouche_editor::maps::survey::{self, Walk};
use cartouche_editor::maps::{Symmetry, Tool};
use cartouche_formats::map::{Cell, Entity};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::hud::{Lens, strong_font};
use cartouche_runtime::knowledge::words;
use egui::epaint::QuadraticBezierShape;
use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, vec2};
use glam::Vec2;

use super::marks;
use crate::window::background::Background;
use crate::window::desk::Desk;
use crate::window::theme::{ON_MAP, SMALL};
use crate::window::widgets::counted;

/// A larger selection shows by its tint alone.
const MOST_OUTLINED: usize = 20_000;

pub fn show(ui: &Ui, desk: &Desk, lens: &Lens<'_>, entities: &[(&Id, &Entity)]) {
    let (tools, grid) = (&desk.tools, lens.map.grid());
    symmetry(ui, lens, tools.symmetry);
    if let Some(area) = tools.area.as_ref().filter(|area| area.count() <= MOST_OUTLINED) {
        marks::outline(ui, lens, &area.cells().collect::<Vec<Cell>>(), ON_MAP.accent);
    }
    if let Some(site) = desk.fight_site().filter(|_| desk.site.is_shown && !desk.site.is_pointed) {
        marks::outline(ui, lens, &[site.cell], ON_MAP.error);
        tag(ui, lens.screen(grid.centre(site.cell)) + vec2(0.0, 22.0), "Battlefield", ON_MAP.strong);
    }
    let sketch = tools.sketch();
    let sides = sketch.iter().zip(sketch.iter().cycle().skip(1));
    line(ui, sides.flat_map(|(&from, &to)| draped(lens, from, to)).collect(), ON_MAP.accent, true);

    let place = |entity: &Entity| lens.screen(grid.centre(entity.cell) + entity.offset);
    for &(id, entity) in entities {
        let fields = lens.art.entity_kind(&entity.kind).into_iter().flat_map(|kind| &kind.fields);
        for (field, _) in fields.filter(|(_, sort)| **sort == FieldType::Entity) {
            let Some(target) = entity.text(field).and_then(|target| lens.map.entity(&target.into())) else { continue };
            let is_selected = tools.selection.contains(id);
            let middle =
                arrow(ui, [place(entity), place(target)], if is_selected { ON_MAP.accent } else { ON_MAP.knowledge });
            if is_selected {
                tag(ui, middle, &words(field), ON_MAP.accent);
            }
        }
    }
}

/// A straight line on the ground, as it runs over the hills.
pub fn draped(lens: &Lens<'_>, from: Vec2, to: Vec2) -> impl Iterator<Item = Pos2> {
    let count = (from.distance(to) * 3.0).clamp(1.0, 300.0) as u32;
    (0..=count).map(move |step| lens.screen(from.lerp(to, step as f32 / count as f32)))
}

pub fn line(ui: &Ui, points: Vec<Pos2>, colour: Color32, is_dashed: bool) {
    for stroke in [Stroke::new(5.5, ON_MAP.shadow), Stroke::new(3.0, colour)] {
        match is_dashed && stroke.color == colour {
            true => ui.painter().extend(Shape::dashed_line(&points, stroke, 7.0, 5.0)),
            false => _ = ui.painter().line(points.clone(), stroke),
        }
    }
}

/// A bowed arrow, so that two which answer each other do not overlap. Returns its middle.
pub fn arrow(ui: &Ui, [from, to]: [Pos2; 2], colour: Color32) -> Pos2 {
    let bow = from.lerp(to, 0.5) + (to - from).rot90() * 0.14;
    let way = (to - bow).normalized();
    let curve = QuadraticBezierShape::from_points_stroke(
        [from, bow, to - way * 14.0],
        false,
        Color32::TRANSPARENT,
        Stroke::NONE,
    );
    line(ui, (0..=24).map(|step| curve.sample(step as f32 / 24.0)).collect(), colour, false);
    let head = vec![to - way * 4.0, to - way * 20.0 + way.rot90() * 7.5, to - way * 20.0 - way.rot90() * 7.5];
    ui.painter().add(Shape::convex_polygon(head, colour, Stroke::new(1.0, ON_MAP.shadow)));
    ui.painter().circle(from, 3.0, colour, Stroke::new(1.0, ON_MAP.shadow));
    curve.sample(0.5)
}

pub fn tag(ui: &Ui, middle: Pos2, text: &str, colour: Color32) {
    paint_tag(ui.painter(), middle, text, colour);
}

pub fn paint_tag(painter: &egui::Painter, middle: Pos2, text: &str, colour: Color32) {
    let galley = painter.layout_no_wrap(text.into(), strong_font(SMALL), colour);
    let rect = Rect::from_center_size(middle, galley.size());
    painter.rect_filled(rect.expand2(vec2(7.0, 2.5)), 9.0, ON_MAP.chrome.gamma_multiply(0.88));
    painter.galley(rect.min, galley, colour);
}

fn symmetry(ui: &Ui, lens: &Lens<'_>, symmetry: Symmetry) {
    let (spokes, first_turn) = match symmetry {
        Symmetry::None => return,
        Symmetry::LeftAndRight => (2, 0.25),
        Symmetry::TopAndBottom => (2, 0.0),
        Symmetry::FourCorners => (4, 0.0),
        Symmetry::Round(times) => (times, -0.25),
    };
    let (centre, colour) = (symmetry.centre(lens.map), ON_MAP.dilemma);
    let far = lens.map.grid().centre(Cell::new(lens.map.width() as i32 - 1, lens.map.height() as i32 - 1)) + 0.5;
    let corners = marks::view_corners(lens);
    for spoke in 0..spokes {
        let way = Vec2::from_angle(TAU * (first_turn + f32::from(spoke) / f32::from(spokes)));
        let to_edge = ((far - centre).max(centre + 0.5) / way.abs()).min_element();
        // Only the stretch in view, so that a long axis costs no more than a short one.
        let along = corners.map(|corner| (corner - centre).dot(way).clamp(0.0, to_edge));
        let [from, to] = [f32::min, f32::max].map(|end| centre + way * along.into_iter().fold(along[0], end));
        if lens.rect.expand(400.0).intersects(Rect::from_two_pos(lens.screen(from), lens.screen(to))) {
            line(ui, draped(lens, from, to).collect(), colour, true);
        }
    }
    ui.painter().circle(lens.screen(centre), 4.0, colour, Stroke::new(1.5, ON_MAP.shadow));
}

type Measurement = ([Cell; 2], Option<Walk>);

/// Finds the cheapest walk away from the frame, since on a large map there may be far to search.
#[derive(Default)]
pub struct Ruler(Background<(FilePath, u64, [Cell; 2]), Measurement>);

impl Ruler {
    pub fn show(&mut self, ui: &Ui, desk: &Desk, lens: &Lens<'_>) {
        let Some((ends, (file, map))) =
            desk.tools.ruler.filter(|_| desk.tools.tool == Tool::Ruler).zip(desk.open_map())
        else {
            return;
        };
        let found = self.0.get(ui.ctx(), (file.clone(), desk.editor.revision(), ends), || {
            let (map, art) = (map.clone(), desk.editor.art().clone());
            move || (ends, survey::measure(&map, &art, ends))
        });
        let Some((ends, walk)) = found.as_deref().filter(|(own, _)| own[0] == ends[0]) else { return };
        let [from, to] = ends.map(|cell| map.grid().centre(cell));
        let (points, colour, text) = match walk {
            Some(walk) => (
                walk.path.iter().map(|&cell| lens.screen(map.grid().centre(cell))).collect(),
                ON_MAP.strong,
                format!("Cost {} · {}", (walk.cost * 10.0).round() / 10.0, counted(walk.path.len() - 1, "step")),
            ),
            None => (draped(lens, from, to).collect(), ON_MAP.error, "No way through".into()),
        };
        line(ui, points, colour, walk.is_none());
        [from, to]
            .into_iter()
            .for_each(|end| _ = ui.painter().circle(lens.screen(end), 4.0, colour, Stroke::new(1.5, ON_MAP.shadow)));
        tag(ui, lens.screen(to) - vec2(0.0, 20.0), &text, colour);
    }
}
