//! What a guard can see.

use cartouche_formats::Value;
use cartouche_formats::map::{Cell, Entity, Facing, LayerId};
use cartouche_formats::pack::Shape;

use super::Land;

const USUAL_RANGE: u32 = 4;
const LONGEST_RANGE: f64 = 24.0;

/// Someone who looks one way. They see a third of the circle, and notice whoever is beside them.
#[derive(Clone, Copy, Debug)]
pub struct Watch {
    from: Cell,
    facing: Facing,
    range: u32,
}

/// How far an entity sees, and wanders.
#[doc(hidden)]
pub fn range_of(entity: &Entity) -> u32 {
    match entity.fields.get("range") {
        Some(Value::Number(cells)) if *cells >= 1.0 => cells.min(LONGEST_RANGE) as u32,
        _ => USUAL_RANGE,
    }
}

/// Whether no wall, wood or cliff lies between two cells.
pub(crate) fn is_clear(Land { map, art }: Land<'_>, from: Cell, to: Cell) -> bool {
    let highest = map.level(from).max(map.level(to)) + 1;
    map.grid().line(from, to).skip(1).all(|cell| {
        let cover = art.cover(map.get(LayerId::COVER, cell));
        map.level(cell) <= highest && cover.is_none_or(|cover| !cover.blocks || cover.shape == Shape::Fence)
    })
}

impl Watch {
    pub fn of(entity: &Entity, from: Cell, facing: Facing) -> Self {
        Self { from, facing, range: range_of(entity) }
    }

    pub fn sees(self, land: Land<'_>, cell: Cell) -> bool {
        let grid = land.map.grid();
        let way = grid.centre(cell) - grid.centre(self.from);
        let is_ahead = way.length() <= self.range as f32 + 0.01 && way.dot(self.facing.way()) >= way.length() * 0.49;
        (is_ahead || grid.distance(self.from, cell) <= 1) && land.map.contains(cell) && is_clear(land, self.from, cell)
    }

    pub fn cells(self, land: Land<'_>) -> impl Iterator<Item = Cell> {
        land.map.grid().disc(self.from, self.range as f32 + 0.5).filter(move |&cell| self.sees(land, cell))
    }
}
