//! Drawing wires and sockets.

use egui::{Color32, Pos2, Rect, Shape, Stroke, Ui, Vec2, pos2, vec2};
use egui_graph::edge::EdgeShape;

use crate::window::theme::tokens;

/// How far from a socket's middle, on the sheet, the pointer is on it.
pub const REACH: f32 = 14.0;

/// How far past its ends a wire is looked for. One that leads backward goes round the cards.
pub const DETOUR: Vec2 = vec2(60.0, 400.0);
/// The room between a wire that goes round and the cards, which is also the radius of its bends.
const CLEARANCE: f32 = 14.0;

pub fn leads_back(from: Pos2, to: Pos2) -> bool {
    to.x < from.x - CLEARANCE
}

/// The course of a wire from an exit to an entrance.
pub fn course(from: Pos2, to: Pos2) -> Vec<Pos2> {
    let shape = EdgeShape::Bezier { curvature: 0.8, max_handle: 110.0 };
    shape.path((from, Vec2::RIGHT), &[], (to, Vec2::LEFT)).flatten(from.distance(to).max(480.0) / 60.0).collect()
}

/// The course of one that leads back, along the nearest lane between the cards. Each exit of a card has its own.
pub fn course_round(from: Pos2, to: Pos2, exit: usize, cards: &[Rect]) -> Vec<Pos2> {
    let apart = 5.0 * (exit % 4) as f32;
    let (right, left) = (from.x + 2.0 * CLEARANCE + apart, to.x - 2.0 * CLEARANCE - apart);
    let in_the_way = cards.iter().filter(|card| card.right() > left && card.left() < right);
    let mut taken = Vec::from_iter(in_the_way.map(|card| card.y_range().expand(CLEARANCE)));
    taken.sort_by(|a, b| a.min.total_cmp(&b.min));
    let middle = from.y.midpoint(to.y);
    let below = taken.iter().fold(middle, |y, own| if own.contains(y) { own.max } else { y });
    taken.sort_by(|a, b| b.max.total_cmp(&a.max));
    let above = taken.iter().fold(middle, |y, own| if own.contains(y) { own.min } else { y });
    let lane = if below - middle <= middle - above { below + apart / 2.0 } else { above - apart / 2.0 };
    let corners = [from, pos2(right, from.y), pos2(right, lane), pos2(left, lane), pos2(left, to.y), to];
    let bend = |three: &[Pos2]| {
        let toward = |end: Pos2| three[1] + (end - three[1]).normalized() * CLEARANCE.min(end.distance(three[1]) / 2.0);
        let (start, corner, end) = (toward(three[0]), three[1], toward(three[2]));
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|part| start.lerp(corner, part).lerp(corner.lerp(end, part), part))
    };
    let mut course = Vec::from_iter([from].into_iter().chain(corners.windows(3).flat_map(bend)).chain([to]));
    // The button that removes a wire sits on its middle point.
    course.insert(course.len() / 2, pos2(left.midpoint(right), lane));
    course.dedup();
    course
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wire_that_leads_back_crosses_no_card() {
        let cards = [(0.0, 0.0, 120.0), (380.0, -40.0, 300.0), (760.0, 0.0, 90.0)]
            .map(|(x, y, height)| Rect::from_min_size(pos2(x, y), vec2(288.0, height)));
        let course = course_round(pos2(1048.0, 70.0), pos2(0.0, 18.0), 0, &cards);
        for card in cards.map(|card| card.shrink(1.0)) {
            assert!(
                course.windows(2).all(|piece| !Rect::from_two_pos(piece[0], piece[1]).intersects(card)),
                "{card:?}"
            );
        }
    }
}
