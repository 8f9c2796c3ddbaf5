//! Rain runs downhill: it fills hollows with lakes, and gathers into rivers that reach the sea or the map's edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cartouche_formats::map::{Cell, Map};

use super::field::Field;
use super::terrain::{Form, Terrain};
use crate::noise;

/// A shallower hollow is only level ground.
const LAKE_DEPTH: f32 = 0.11;

pub fn drain(map: &Map, terrain: &mut Terrain) {
    let Terrain { elevation, form, .. } = terrain;
    let is_edge = |cell: Cell| map.neighbours(cell).count() < map.grid().neighbours(cell).count();
    // Flooding from the outlets upward gives each cell a way out that never climbs. The jitter makes rivers wind.
    let rank = |cell: Cell, height: f32| {
        let jitter = noise::smooth(map.grid().centre(cell) / 3.5, map.seed() ^ 4).x * 0.07;
        Reverse((((height + jitter) * 1e5) as i32, cell))
    };
    let mut downstream: Field<Option<Cell>> =
        Field::new(map, |cell| (form[cell] == Form::Sea || is_edge(cell)).then_some(cell));
    let outlets = map
        .cells()
        .filter(|&cell| downstream[cell].is_some() && map.neighbours(cell).any(|next| downstream[next].is_none()));
    let mut open: BinaryHeap<_> = outlets.map(|cell| rank(cell, elevation[cell])).collect();
    let mut order: Vec<Cell> = Vec::new();
    while let Some(Reverse((_, cell))) = open.pop() {
        order.push(cell);
        for next in map.grid().steps(cell).filter(|&next| map.contains(next)) {
            if downstream[next].is_none() {
                downstream[next] = Some(cell);
                open.push(rank(next, elevation[next]));
                if elevation[cell] - elevation[next] > LAKE_DEPTH {
                    form[next] = Form::Lake;
                }
                elevation[next] = elevation[next].max(elevation[cell]);
            }
        }
    }

    let catchment = (40.0 + (map.width() as f32 * map.height() as f32).sqrt() * 1.3).min(700.0) as u32;
    let mut flow: Field<u32> = Field::new(map, |_| 1);
    for cell in order.into_iter().rev() {
        if form[cell] == Form::Sea {
            continue;
        }
        if form[cell] == Form::Lake {
            flow[cell] = flow[cell].max(catchment);
        } else if flow[cell] >= catchment {
            form[cell] = Form::River;
        }
        if let Some(next) = downstream[cell].filter(|&next| next != cell) {
            flow[next] = flow[next].saturating_add(flow[cell]);
            // Water does not pass where only corners touch.
            let corners = [Cell::new(cell.x, next.y), Cell::new(next.x, cell.y)];
            if form[cell].is_water()
                && map.neighbours(cell).all(|beside| beside != next)
                && !corners.iter().any(|&corner| form[corner].is_water())
            {
                let lower = corners[usize::from(elevation[corners[1]] < elevation[corners[0]])];
                (form[lower], elevation[lower]) = (Form::River, elevation[next].max(0.0));
            }
        }
    }
}
