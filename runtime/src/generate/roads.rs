//! Roads that join the towns by the easiest ground.

use cartouche_formats::map::{Cell, LayerId, Map};

use super::field::Field;
use super::terrain::{Form, Terrain};
use crate::art::{NO_COVER, ROAD, WATER};
use crate::noise;

/// Whether a road can run from a cell to its neighbour.
fn can_run(terrain: &Terrain, from: Cell, to: Cell) -> bool {
    matches!(terrain.form[to], Form::Land | Form::River) && terrain.level[from].abs_diff(terrain.level[to]) <= 1
}

/// The cells of the largest stretch of land in which a road can lead from anywhere to anywhere.
pub fn mainland(map: &Map, terrain: &Terrain) -> Vec<Cell> {
    let mut is_seen = Field::new(map, |cell| terrain.form[cell] != Form::Land && terrain.form[cell] != Form::River);
    let mut largest: Vec<Cell> = Vec::new();
    for first in map.cells() {
        let (mut cells, mut visited) =
            (Vec::from_iter((!std::mem::replace(&mut is_seen[first], true)).then_some(first)), 0);
        while let Some(&cell) = cells.get(visited) {
            visited += 1;
            cells.extend(
                map.neighbours(cell)
                    .filter(|&next| can_run(terrain, cell, next) && !std::mem::replace(&mut is_seen[next], true)),
            );
        }
        largest = std::cmp::max_by_key(largest, cells, Vec::len);
    }
    largest
}

/// Joins each town to the nearest of those that are joined already.
pub fn join(map: &mut Map, terrain: &Terrain, towns: &[Cell]) {
    let grid = map.grid();
    let apart = |a: Cell, b: Cell| (grid.centre(a).distance(grid.centre(b)) * 10.0) as u32;
    let (mut joined, mut waiting) = (towns[..towns.len().min(1)].to_vec(), towns.get(1..).unwrap_or_default().to_vec());
    while let Some((from, to)) = waiting
        .iter()
        .flat_map(|&town| joined.iter().map(move |&other| (town, other)))
        .min_by_key(|&(a, b)| apart(a, b))
    {
        waiting.retain(|&town| town != from);
        joined.push(from);
        let cost = |cell: Cell, next: Cell| match (&**map.get(LayerId::GROUND, next), &**map.get(LayerId::COVER, next))
        {
            (ROAD, _) | (_, "bridge") => 10,
            (WATER, _) => 160,
            (_, cover) => {
                let whim = noise::smooth(grid.centre(next) / 4.0, map.seed() ^ 8).x * 17.0 + 26.0;
                let is_by_water = map.neighbours(next).any(|beside| terrain.form[beside].is_water());
                whim as u32
                    + 22 * u32::from(cover != NO_COVER)
                    + 14 * u32::from(is_by_water)
                    + 20 * u32::from(terrain.level[cell] != terrain.level[next])
            }
        };
        let steps = |&cell: &Cell| {
            let straight = map.neighbours(cell).filter(|&next| can_run(terrain, cell, next));
            // A road runs aslant only over level, dry ground, and then clears the corners that would stop a walker.
            let is_level = |near: Cell| {
                terrain.form[near] == Form::Land
                    && terrain.level[near] == terrain.level[cell]
                    && &**map.get(LayerId::GROUND, near) != WATER
            };
            let aslant = grid
                .steps(cell)
                .skip(grid.neighbours(cell).count())
                .filter(|&next| map.contains(next) && square(cell, next).into_iter().all(is_level));
            Vec::from_iter(
                straight
                    .map(|next| (next, cost(cell, next)))
                    .chain(aslant.map(|next| (next, cost(cell, next) * 7 / 5))),
            )
        };
        let way = pathfinding::prelude::astar(&from, steps, |&cell| apart(cell, to) * 2, |&cell| cell == to);
        let way = way.map(|(cells, _)| cells).unwrap_or_default();
        for pair in way.windows(2).filter(|pair| grid.neighbours(pair[0]).all(|beside| beside != pair[1])) {
            square(pair[0], pair[1]).into_iter().for_each(|cell| drop(map.set(LayerId::COVER, cell, NO_COVER)));
        }
        for cell in way {
            if &**map.get(LayerId::GROUND, cell) == WATER {
                map.set(LayerId::COVER, cell, "bridge");
            } else {
                map.set(LayerId::GROUND, cell, ROAD);
                map.set(LayerId::COVER, cell, NO_COVER);
            }
        }
    }
}

/// The four cells round the corner that a diagonal step crosses.
fn square(from: Cell, to: Cell) -> [Cell; 4] {
    [from, to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)]
}
