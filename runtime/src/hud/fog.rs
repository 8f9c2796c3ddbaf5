//! Fog of war, as a wash over the part of the map that is in view.

use cartouche_formats::map::{Cell, Map};

use super::look;
use crate::render::{Camera, Wash};
use crate::world::Game;

pub(super) fn wash(game: &Game, map: &Map, camera: &Camera) -> Option<Wash> {
    // The far side of a tilted view shows more cells than its middle.
    let reach = (camera.viewport.max_element() / camera.cell_size).ceil().min(128.0) as i32 + 4;
    let middle = map.grid().cell_at(camera.focus);
    let first = Cell::new((middle.x - reach).max(0), (middle.y - reach).max(0));
    let last =
        Cell::new((middle.x + reach).min(map.width() as i32 - 1), (middle.y + reach).min(map.height() as i32 - 1));
    let colour = |x: u32, y: u32| {
        let cell = Cell::new(first.x + x as i32, first.y + y as i32);
        let is_rim = || map.neighbours(cell).any(|other| game.has_seen(other));
        let opacity = if game.has_seen(cell) {
            0
        } else if is_rim() {
            165
        } else {
            255
        };
        [look::NIGHT.r(), look::NIGHT.g(), look::NIGHT.b(), opacity].into()
    };
    let [width, height] = [last.x - first.x, last.y - first.y].map(|span| span.max(0) as u32 + 1);
    let colours = game.has_fog().then(|| image::RgbaImage::from_fn(width, height, colour))?;
    Some(Wash { first, stride: 1, colours, is_board: false, is_soft: true })
}
