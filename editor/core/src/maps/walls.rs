//! Walls and fences: straight runs that turn once, with a gate wherever a road crosses.

use cartouche_formats::map::{Cell, Grid};
use cartouche_runtime::art::Art;

use super::Paint;

/// The cover of a paint, if it is one that has gates.
pub(super) fn held<'a>(art: &Art, paint: &'a Paint) -> Option<&'a str> {
    let Paint::Cover(name) = paint else { return None };
    art.cover(name)?.gate.as_ref().map(|_| name.as_str())
}

/// The held wall or fence, or else the pack's first.
pub(super) fn chosen(art: &Art, paint: &Paint) -> Option<Paint> {
    let first = || art.covers().find(|(_, cover)| cover.gate.is_some()).map(|(name, _)| name.as_str());
    held(art, paint).or_else(first).map(|name| Paint::Cover(name.into()))
}

/// On squares, the longer way first and then round a corner; or, with `is_ring`, round all four.
pub(super) fn run(grid: Grid, [from, to]: [Cell; 2], is_ring: bool) -> Vec<Cell> {
    let mut bends = [Cell::new(to.x, from.y), Cell::new(from.x, to.y)];
    (from.x.abs_diff(to.x) < from.y.abs_diff(to.y)).then(|| bends.reverse());
    let corners = match (is_ring, grid) {
        (true, _) => vec![from, bends[0], to, bends[1], from],
        (false, Grid::Square) => vec![from, bends[0], to],
        (false, _) => vec![from, to],
    };
    corners.windows(2).flat_map(|ends| grid.line(ends[0], ends[1])).collect()
}
