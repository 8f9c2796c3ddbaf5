//! Where the party can walk, and what a walk costs.

use std::collections::{HashSet, VecDeque};

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::pack::FieldType;
use cartouche_runtime::art::Art;
use cartouche_runtime::world::{NEEDS_FIELD, START_KIND, blocks, cells_of, field, find_path, step_cost, walking_cost};

use super::Area;

/// The cells that entities always block. One that has a condition may be gone, and is left out.
pub fn occupied(map: &Map, art: &Art) -> HashSet<Cell> {
    let may_go = |entity: &Entity| {
        art.entity_kind(&entity.kind).is_some_and(|kind| field(kind, entity, FieldType::Condition).is_some())
    };
    map.entities()
        .filter(|(_, entity)| blocks(art, entity) && !may_go(entity))
        .flat_map(|(_, entity)| cells_of(art, map.grid(), entity))
        .collect()
}

/// As [`occupied`], with the locks open. A route is held to these.
pub fn barred(map: &Map, art: &Art) -> HashSet<Cell> {
    let mut cells = occupied(map, art);
    map.entities().filter(|(_, own)| own.text(NEEDS_FIELD).is_some()).for_each(|(_, own)| _ = cells.remove(&own.cell));
    cells
}

/// The cells that can be walked to from the start; `None` if the map has no start.
pub fn reachable(map: &Map, art: &Art) -> Option<Area> {
    let (_, start) = map.entities().find(|(_, entity)| entity.kind == START_KIND && map.contains(entity.cell))?;
    let (occupied, slot) = (occupied(map, art), |cell: Cell| cell.y as usize * map.width() as usize + cell.x as usize);
    let mut is_reached = vec![false; map.width() as usize * map.height() as usize];
    let mut waiting = VecDeque::from([start.cell]);
    is_reached[slot(start.cell)] = true;
    while let Some(cell) = waiting.pop_front() {
        for next in map.neighbours(cell) {
            if !is_reached[slot(next)] && step_cost(map, art, cell, next, |cell| occupied.contains(&cell)).is_some() {
                is_reached[slot(next)] = true;
                waiting.push_back(next);
            }
        }
    }
    Area::new(&map.cells().filter(|&cell| is_reached[slot(cell)]).collect::<Vec<Cell>>())
}

/// The cheapest way between two cells.
#[derive(Clone, Debug, PartialEq)]
pub struct Walk {
    /// Both ends, and the cells between.
    pub path: Vec<Cell>,
    /// The sum of each cell's cost, times the length of the step into it.
    pub cost: f32,
}

pub fn measure(map: &Map, art: &Art, [from, to]: [Cell; 2]) -> Option<Walk> {
    let occupied = occupied(map, art);
    let steps = find_path(map, art, from, to, false, |cell| cell != to && occupied.contains(&cell))?;
    let path: Vec<Cell> = [from].into_iter().chain(steps).collect();
    let cost = |pair: &[Cell]| {
        Some(walking_cost(map, art, pair[1])? as f32 * map.grid().centre(pair[0]).distance(map.grid().centre(pair[1])))
    };
    Some(Walk { cost: path.windows(2).try_fold(0.0, |sum, pair| Some(sum + cost(pair)?))?, path })
}
