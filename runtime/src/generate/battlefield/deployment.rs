//! Makes sure of room to fight in, and gives each side its cells there.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::pack::FieldRules;
use glam::Vec2;

use super::id_at;
use super::land::{is_wet, role, set};
use super::lens::Lens;
use crate::art::{Art, NO_COVER};
use crate::battle::{Board, DEPLOYMENT_KIND, Side};
use crate::world::Terrain;

/// `town` is the way to a town, which the defender has at his back.
pub fn lay_out(map: &mut Map, art: &Art, lens: &Lens<'_>, rules: &FieldRules, town: Option<Vec2>) {
    let Some((board, open)) = open_ground(map, art, lens, rules) else { return };
    let grid = map.grid();
    let outward = |cell: Cell| lens.outward(grid.centre(cell));
    let ends = |way: Vec2| {
        [-way, way].map(|way| {
            let worth = |cell: &Cell| outward(*cell).dot(way) - outward(*cell).perp_dot(way).abs() * 0.6;
            open.iter().copied().max_by(|a, b| worth(a).total_cmp(&worth(b))).unwrap_or_default()
        })
    };
    let span = |[from, to]: [Cell; 2]| grid.distance(from, to);
    let (across, down) = (ends(Vec2::X), ends(Vec2::Y));
    let anchors = town.map_or(if span(across) + 2 >= span(down) { across } else { down }, ends);
    let count = usize::from(rules.deployment).min(open.len() / 4).max(1);
    let mut taken: BTreeSet<Cell> = BTreeSet::new();
    for side in Side::BOTH {
        let (own, other) = (anchors[side as usize], anchors[side.other() as usize]);
        // Near its own end and far from the other's, which makes a line and not a huddle.
        let rank =
            |cell: Cell| i64::from(board.walk(own, cell).unwrap_or(0)) * 2 - i64::from(grid.distance(other, cell)) * 30;
        let mut cells: Vec<Cell> = open.iter().copied().filter(|cell| !taken.contains(cell)).collect();
        cells.sort_by_cached_key(|&cell| (rank(cell), cell));
        for cell in cells.into_iter().take(count) {
            taken.insert(cell);
            map.replace_entity(
                &id_at(map, cell, 1),
                Some(Entity::new(DEPLOYMENT_KIND, cell).with("side", side.name())),
            );
        }
    }
}

/// The largest stretch of joined, open cells. If that is too small, the middle is cleared and levelled, ring by ring.
fn open_ground(map: &mut Map, art: &Art, lens: &Lens<'_>, rules: &FieldRules) -> Option<(Board, Vec<Cell>)> {
    let level = map.level(map.grid().cell_at(lens.point(Vec2::ZERO)));
    for ring in 0..=15_u8 {
        let board = Board::new(map, art)?;
        let open = largest_stretch(&board);
        if open.len() as f32 >= board.cells().count() as f32 * rules.least_open.clamp(0.2, 0.9) || ring == 15 {
            return Some((board, open));
        }
        let (radius, grid) = (0.25 + f32::from(ring) * 0.1, map.grid());
        for cell in board.cells().filter(|&cell| lens.outward(grid.centre(cell)).length() < radius) {
            let biome = map.get(LayerId::BIOME, cell).clone();
            if board.cost(cell).is_none() {
                // What was water becomes a shoal.
                let ground = role(art, &biome, if is_wet(map, cell) { 3 } else { 0 });
                set(map, cell, [&biome, ground, NO_COVER], level);
            } else if !open.contains(&cell) || board.level(cell).abs_diff(level) > 1 {
                map.set(LayerId::HEIGHT, cell, &level.to_string());
            }
        }
    }
    None
}

fn largest_stretch(board: &Board) -> Vec<Cell> {
    let (mut left, mut largest): (BTreeSet<Cell>, Vec<Cell>) =
        (board.cells().filter(|&cell| board.cost(cell).is_some()).collect(), Vec::new());
    while let Some(&first) = left.first().filter(|_| left.len() > largest.len()) {
        let stretch: Vec<Cell> =
            board.reach(first, u64::MAX, |_| false).into_iter().map(|reached| reached.cell).collect();
        stretch.iter().for_each(|cell| _ = left.remove(cell));
        largest = if stretch.len() > largest.len() { stretch } else { largest };
    }
    largest.sort();
    largest
}
