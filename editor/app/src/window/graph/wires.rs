//! Drawing wires and sockets.

use egui::{Color32, Pos2, Shape, Stroke, Ui, Vec2};
use egui_graph::edge::EdgeShape;

use crate::window::theme::tokens;

/// How far from a socket's middle, on the sheet, the pointer is on it.
pub const REACH: f32 = 14.0;

/// How far a wire that leads backward swings out past its ends.
pub const WIDEST_BEND: f32 = 170.0;

/// The course of a wire from an exit to an entrance.
pub fn course(from: Pos2, to: Pos2) -> Vec<Pos2> {
    let shape = EdgeShape::Bezier { curvature: 0.8, max_handle: if to.x > from.x { 110.0 } else { WIDEST_BEND } };
    shape.path((from, Vec2::RIGHT), &[], (to, Vec2::LEFT)).flatten(from.distance(to).max(480.0) / 60.0).collect()
}

pub fn distance(course: &[Pos2], point: Pos2) -> f32 {
    let to_piece = |piece: &[Pos2]| {
        let along = piece[1] - piece[0];
        point.distance(
            piece[0] + along * ((point - piece[0]).dot(along) / along.length_sq().max(f32::EPSILON)).clamp(0.0, 1.0),
        )
    };
    course.windows(2).map(to_piece).fold(f32::INFINITY, f32::min)
}

/// A detour is dashed, since play comes back from it.
pub fn paint(ui: &Ui, course: Vec<Pos2>, stroke: Stroke, is_detour: bool) {
    if is_detour {
        // A very long one gets longer dashes, and not thousands of them.
        let unit = stroke.width.max(course[0].distance(course[course.len() - 1]) / 2000.0);
        ui.painter().extend(Shape::dashed_line(&course, stroke, 5.0 * unit, 3.0 * unit));
    } else {
        ui.painter().line(course, stroke);
    }
}

/// A socket is solid once it is wired, and grows under the pointer.
pub fn paint_socket(ui: &Ui, middle: Pos2, colour: Color32, is_wired: bool, pointer: Option<Pos2>) {
    let is_lit = pointer.is_some_and(|pointer| pointer.distance(middle) < REACH);
    let (radius, colour) = if is_lit { (7.0, tokens(ui).accent) } else { (4.5, colour) };
    ui.painter().circle(middle, radius, if is_wired { colour } else { tokens(ui).canvas }, Stroke::new(1.6, colour));
}
