//! A set of cells of any shape.

use std::sync::Arc;

use cartouche_formats::map::Cell;

/// Never empty, and cheap to copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Area {
    bounds: [Cell; 2],
    count: usize,
    /// For each cell within the bounds, row by row.
    holds: Arc<[bool]>,
}

impl Area {
    pub fn new(cells: &[Cell]) -> Option<Self> {
        let bounds = bounds(cells.iter().copied())?;
        let mut holds = vec![false; slot(bounds, bounds[1]) + 1];
        cells.iter().for_each(|&cell| holds[slot(bounds, cell)] = true);
        Some(Self { bounds, count: holds.iter().filter(|&&is_held| is_held).count(), holds: holds.into() })
    }

    /// The first and the last cell of the box around it.
    pub fn bounds(&self) -> [Cell; 2] {
        self.bounds
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let [first, last] = self.bounds;
        (first.x..=last.x).contains(&cell.x)
            && (first.y..=last.y).contains(&cell.y)
            && self.holds[slot(self.bounds, cell)]
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        block(self.bounds).filter(|&cell| self.contains(cell))
    }
}

fn slot([first, last]: [Cell; 2], cell: Cell) -> usize {
    (cell.y - first.y) as usize * (last.x - first.x + 1) as usize + (cell.x - first.x) as usize
}

/// The first and the last cell of the box around some cells.
pub(super) fn bounds(cells: impl IntoIterator<Item = Cell>) -> Option<[Cell; 2]> {
    cells.into_iter().map(|cell| [cell; 2]).reduce(|[first, last], [cell, _]| {
        [Cell::new(first.x.min(cell.x), first.y.min(cell.y)), Cell::new(last.x.max(cell.x), last.y.max(cell.y))]
    })
}

/// Every cell of a box.
pub(super) fn block([first, last]: [Cell; 2]) -> impl Iterator<Item = Cell> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
}
