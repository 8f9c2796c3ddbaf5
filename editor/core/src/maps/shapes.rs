//! The cells of a rectangle, an ellipse, a lasso or a fill, on any grid.

use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use glam::Vec2;

use super::area::{Area, block, bounds};

pub(super) fn rectangle(from: Cell, to: Cell) -> Vec<Cell> {
    bounds([from, to]).into_iter().flat_map(block).collect()
}

/// The ellipse that fits the rectangle.
pub(super) fn ellipse(grid: Grid, from: Cell, to: Cell) -> Vec<Cell> {
    let (a, b) = (grid.centre(from), grid.centre(to));
    let radii = (a - b).abs() / 2.0 + if grid == Grid::Square { 0.4 } else { 0.51 };
    let mut cells = rectangle(from, to);
    cells.retain(|&cell| ((grid.centre(cell) - a.midpoint(b)) / radii).length() <= 1.0);
    cells
}

/// Those of the cells that have a neighbour outside, with no gap that could be walked through.
pub(super) fn rim(grid: Grid, cells: &[Cell]) -> Vec<Cell> {
    let Some(area) = Area::new(cells) else { return Vec::new() };
    area.cells().filter(|&cell| grid.steps(cell).any(|next| !area.contains(next))).collect()
}

/// The cells that a loop through `corners` passes over or goes round.
pub(super) fn lasso(grid: Grid, corners: &[Cell]) -> Vec<Cell> {
    let sides = || corners.iter().copied().zip(corners.iter().copied().cycle().skip(1));
    let is_inside = |point: Vec2| {
        let crosses = |&(from, to): &(Cell, Cell)| {
            let (a, b) = (grid.centre(from), grid.centre(to));
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
        };
        sides().filter(crosses).count() % 2 == 1
    };
    let around = bounds(corners.iter().copied()).into_iter().flat_map(block);
    around
        .filter(|&cell| is_inside(grid.centre(cell)))
        .chain(sides().flat_map(|(from, to)| grid.line(from, to)))
        .collect()
}

/// The cells joined to `start` that match it in all of `layers`. Gives up past `limit` cells.
pub(super) fn flood(map: &Map, layers: [LayerId; 2], start: Cell, limit: usize) -> Option<Vec<Cell>> {
    let key = |cell: Cell| layers.map(|layer| map.layer(layer).index(cell));
    let slot = |cell: Cell| cell.y as usize * map.width() as usize + cell.x as usize;
    if !map.contains(start) {
        return Some(Vec::new());
    }
    let wanted = key(start);
    let mut seen: Vec<bool> = vec![false; map.width() as usize * map.height() as usize];
    seen[slot(start)] = true;
    let (mut cells, mut visited) = (vec![start], 0);
    while let Some(&cell) = cells.get(visited) {
        visited += 1;
        cells.extend(
            map.neighbours(cell).filter(|&next| key(next) == wanted && !std::mem::replace(&mut seen[slot(next)], true)),
        );
        if cells.len() > limit {
            return None;
        }
    }
    Some(cells)
}

/// Every cell that matches `sample` in `layer`, joined to it or not.
pub(super) fn alike(map: &Map, layer: LayerId, sample: Cell) -> Vec<Cell> {
    let layer = map.layer(layer);
    map.cells().filter(|&cell| map.contains(sample) && layer.index(cell) == layer.index(sample)).collect()
}
