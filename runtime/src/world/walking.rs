//! What it costs to walk on a map's cells.

use cartouche_formats::map::{Cell, Grid, LayerId, Map, UNREADABLE};
use cartouche_formats::pack::Shape;

use super::Terrain;
use crate::art::{Art, DEEP_WATER, ROAD, VOID, WATER};

/// Open ground costs twice as much as a road.
const ROAD_COST: u32 = 1;
/// What a cell of open, easy ground costs.
#[doc(hidden)]
pub const GROUND_COST: u32 = 2;
/// Keeps the cost of the longest possible path within a `u64`, whatever a file says.
const HIGHEST_COST: u32 = 10_000;

/// The cost of stepping into a cell; `None` if it is not passable.
#[doc(hidden)]
pub fn walking_cost(map: &Map, art: &Art, cell: Cell) -> Option<u32> {
    let at = |layer: LayerId| &**map.get(layer, cell);
    let cover = art.cover(at(LayerId::COVER));
    let ground_cost = match at(LayerId::GROUND) {
        _ if cover.is_some_and(|cover| cover.shape == Shape::Deck) => Some(ROAD_COST),
        ROAD => Some(ROAD_COST),
        WATER | DEEP_WATER | VOID | UNREADABLE => None,
        ground => match art.ground(at(LayerId::BIOME), ground) {
            Some((_, ground)) => (!ground.molten).then(|| ground.cost.saturating_add(GROUND_COST - 1)),
            None => Some(GROUND_COST),
        },
    };
    let derived = match cover {
        Some(cover) => ground_cost.filter(|_| !cover.blocks).map(|cost| cost.saturating_add(cover.cost)),
        None => ground_cost,
    };
    let cost = match at(LayerId::PASSABLE) {
        "no" => None,
        "yes" => derived.or(Some(GROUND_COST)),
        _ => derived,
    };
    let cost = cost.filter(|_| map.contains(cell))?;
    Some(at(LayerId::COST).parse().unwrap_or(cost).clamp(ROAD_COST, HIGHEST_COST))
}

/// A map, as something to walk on.
#[derive(Clone, Copy)]
pub struct Land<'a> {
    pub map: &'a Map,
    pub art: &'a Art,
}

impl Terrain for Land<'_> {
    fn grid(&self) -> Grid {
        self.map.grid()
    }

    fn cost(&self, cell: Cell) -> Option<u32> {
        walking_cost(self.map, self.art, cell)
    }

    fn level(&self, cell: Cell) -> u8 {
        self.map.level(cell)
    }
}

/// [`Terrain::step_cost`] on a map.
#[doc(hidden)]
pub fn step_cost(map: &Map, art: &Art, from: Cell, to: Cell, occupied: impl Fn(Cell) -> bool) -> Option<u32> {
    Land { map, art }.step_cost(from, to, occupied)
}

/// [`Terrain::path`] on a map.
#[doc(hidden)]
pub fn find_path(
    map: &Map,
    art: &Art,
    from: Cell,
    to: Cell,
    stop_beside: bool,
    occupied: impl Fn(Cell) -> bool,
) -> Option<Vec<Cell>> {
    Land { map, art }.path(from, to, stop_beside, occupied)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `T` trees, `~` water, `=` a bridge, `r` road, a digit a height.
    fn walk(rows: &[&str], to: (i32, i32)) -> Option<Vec<(i32, i32)>> {
        let mut map = Map::new(Grid::Square, rows[0].len() as u32, rows.len() as u32, 0);
        for (cell, symbol) in map.cells().zip(rows.concat().chars()) {
            match symbol {
                'T' => map.set(LayerId::COVER, cell, "trees"),
                '~' => map.set(LayerId::GROUND, cell, "water"),
                '=' => map.set(LayerId::GROUND, cell, "water").and(map.set(LayerId::COVER, cell, "bridge")),
                'r' => map.set(LayerId::GROUND, cell, "road"),
                '1'..='7' => map.set(LayerId::HEIGHT, cell, &symbol.to_string()),
                _ => None,
            };
        }
        let path = find_path(&map, &Art::built_in(), Cell::new(0, 0), Cell::new(to.0, to.1), false, |_| false);
        path.map(|path| path.iter().map(|cell| (cell.x, cell.y)).collect())
    }

    #[test]
    fn a_blocked_corner_is_not_cut() {
        assert_eq!(walk(&["..", ".."], (1, 1)), Some(vec![(1, 1)]));
        assert_eq!(walk(&[".T", ".."], (1, 1)), Some(vec![(0, 1), (1, 1)]));
        assert_eq!(walk(&[".T", "~."], (1, 1)), None);
    }

    #[test]
    fn water_is_crossed_by_a_bridge_and_a_cliff_is_climbed_by_its_slope() {
        assert!(walk(&[".~.", ".=."], (2, 0)).unwrap().contains(&(1, 1)));
        assert_eq!(walk(&[".2"], (1, 0)), None);
        assert_eq!(walk(&[".2", ".1"], (1, 0)), Some(vec![(0, 1), (1, 1), (1, 0)]));
    }

    #[test]
    fn a_road_is_worth_a_detour() {
        assert!(walk(&["......", "rrrrrr"], (5, 0)).unwrap().contains(&(3, 1)));
    }
}
