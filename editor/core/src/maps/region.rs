//! The run of like cells that a fill covers.

use cartouche_formats::map::{Cell, LayerId, Map};

/// The cells joined to `start` that match it in `layer`. Cover also keeps to one ground,
/// so that filling a field with trees stops at its shores and roads. Gives up past `limit` cells.
pub(super) fn region(map: &Map, layer: LayerId, start: Cell, limit: usize) -> Option<Vec<Cell>> {
    let second = if layer == LayerId::COVER { LayerId::GROUND } else { layer };
    let key = |cell: Cell| (map.layer(layer).index(cell), map.layer(second).index(cell));
    let slot = |cell: Cell| cell.y as usize * map.width() as usize + cell.x as usize;
    if !map.contains(start) {
        return Some(Vec::new());
    }
    let wanted = key(start);
    let mut seen: Vec<bool> = vec![false; map.width() as usize * map.height() as usize];
    seen[slot(start)] = true;
    let mut cells = vec![start];
    let mut visited = 0;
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
