//! Roads and rivers: unbroken lines that join up with their own kind.

use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use cartouche_runtime::art::{Art, DEEP_WATER, ROAD, WATER};

use super::Paint;
use super::easel::Easel;
use super::paint::{deck, is_deck, is_open};

/// An end this near to another road or water is carried on to it.
const JOINING_CELLS: f32 = 2.3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Route {
    Road,
    River,
}

/// Carries a path on to a cell, from edge to edge. Going back over it takes it up again.
pub(super) fn extend(grid: Grid, path: &mut Vec<Cell>, to: Cell) {
    let Some(&from) = path.last() else { return path.push(to) };
    for next in grid.line(from, to).skip(1) {
        let last = path[path.len() - 1];
        let corner = grid.neighbours(last).all(|beside| beside != next).then_some(Cell::new(next.x, last.y));
        for cell in corner.into_iter().chain([next]) {
            let recent = path.len().saturating_sub(4);
            if let Some(again) = path[recent..].iter().position(|&own| own == cell) {
                path.truncate(recent + again);
            }
            path.push(cell);
        }
    }
}

/// Each crossing of water turns once at most, where a slanting road would be a flight of steps.
fn with_straight_bridges(map: &Map, path: &[Cell]) -> Vec<Cell> {
    let is_wet = |cell: &Cell| is_open(map.get(LayerId::GROUND, *cell));
    let mut straight: Vec<Cell> = Vec::new();
    for run in path.chunk_by(|a, b| is_wet(a) == is_wet(b)) {
        let (from, to) = (run[0], run[run.len() - 1]);
        let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
        // A run that doubles back was drawn so on purpose.
        if is_wet(&from) && run.len() as u32 == across + down + 1 {
            let bend = if across > down { Cell::new(to.x, from.y) } else { Cell::new(from.x, to.y) };
            straight.extend(map.grid().line(from, bend).chain(map.grid().line(bend, to).skip(1)));
        } else {
            straight.extend(run);
        }
    }
    straight
}

impl Route {
    fn is_at(self, map: &Map, art: &Art, cell: Cell) -> bool {
        let ground = &**map.get(LayerId::GROUND, cell);
        match self {
            Self::Road => ground == ROAD || is_deck(art, map.get(LayerId::COVER, cell)),
            Self::River => matches!(ground, WATER | DEEP_WATER),
        }
    }

    /// The path, with each end carried on to the nearest of its kind unless it touches one already.
    pub fn joined(self, map: &Map, art: &Art, path: &[Cell]) -> Vec<Cell> {
        let (grid, mut path) = (map.grid(), path.to_vec());
        let is_own = |cell: &Cell| map.contains(*cell) && self.is_at(map, art, *cell);
        for _ in 0..2 {
            path.reverse();
            let Some(&end) = path.last() else { break };
            let distance = |cell: &Cell| grid.centre(*cell).distance(grid.centre(end));
            let has_met = path.iter().rev().take(3).any(is_own);
            let nearest =
                grid.disc(end, JOINING_CELLS).filter(is_own).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            nearest.filter(|_| !has_met).into_iter().for_each(|nearest| extend(grid, &mut path, nearest));
        }
        if self == Self::Road && grid == Grid::Square { with_straight_bridges(map, &path) } else { path }
    }

    /// A road is cut and banked so that it can be walked. A river cuts down, never to run uphill, and roads cross it by bridges.
    pub fn lay(self, easel: &mut Easel<'_>, before: &Map, path: impl Iterator<Item = Cell>) {
        let mut last: Option<u8> = None;
        for cell in path {
            let (own, ground) = (before.level(cell), &**before.get(LayerId::GROUND, cell));
            let level = match (self, last) {
                (Self::Road, Some(last)) if !is_open(ground) && ground != ROAD => {
                    own.clamp(last.saturating_sub(1), last + 1)
                }
                (Self::River, Some(last)) if !is_open(ground) => own.min(last),
                _ => own,
            };
            last = Some(level);
            if self.is_at(before, easel.art, cell) {
                continue;
            }
            let name = if self == Self::Road { ROAD } else { WATER };
            Paint::Ground { biome: String::new(), name: name.into() }.apply(easel, before, cell);
            Paint::Height(level).apply(easel, before, cell);
            if let Some(deck) = deck(easel.art).filter(|_| ground == ROAD) {
                easel.set(LayerId::COVER, cell, deck);
            }
        }
    }
}
