//! The cells of one room that can be walked on.

use std::collections::BTreeSet;

use cartouche_formats::map::room::{Connector, DOOR};
use cartouche_formats::map::{Cell, Entity, Grid, Map};
use pathfinding::prelude::bfs_reach;

use crate::world::{Build, ENCOUNTER_KIND, NEEDS_FIELD, blocks, cells_of, walking_cost};

const SMALLEST_SIDE: u32 = 5;

#[derive(Clone)]
pub(super) struct Floor<'a> {
    pub map: &'a Map,
    pub cells: BTreeSet<Cell>,
    /// The cells of the connectors that are walked through.
    pub doors: Vec<Cell>,
}

/// Whether it bars its cells for good. A lock opens, a pickup is taken and an encounter is beaten.
pub(super) fn is_fixed(build: &Build, entity: &Entity) -> bool {
    let goes = entity.text(NEEDS_FIELD).is_some() || build.gift_of(entity).is_some() || entity.kind == ENCOUNTER_KIND;
    blocks(&build.art, entity) && !goes
}

impl<'a> Floor<'a> {
    pub fn of(build: &Build, map: &'a Map) -> Self {
        let mut cells = BTreeSet::from_iter(map.cells().filter(|&cell| walking_cost(map, &build.art, cell).is_some()));
        let fixed = map.entities().filter(|(_, own)| is_fixed(build, own));
        fixed.flat_map(|(_, own)| cells_of(&build.art, map.grid(), own)).for_each(|cell| _ = cells.remove(&cell));
        let mut floor = Self { map, cells, doors: Vec::new() };
        let connectors = map.room.iter().flat_map(|room| &room.connectors);
        floor.doors = connectors.filter(|own| floor.is_open(own)).map(|own| own.cell(map)).collect();
        floor
    }

    pub fn is_open(&self, connector: &Connector) -> bool {
        let cell = connector.cell(self.map);
        self.cells.contains(&cell) && self.map.level(cell) == connector.height.level()
    }

    /// The openings that have no connector, in the sides that are mostly walled.
    fn gaps(&self) -> impl Iterator<Item = Cell> {
        let (right, bottom) = (self.map.width() as i32 - 1, self.map.height() as i32 - 1);
        let rows = [0, bottom].map(|y| Vec::from_iter((0..=right).map(|x| Cell::new(x, y))));
        let columns = [0, right].map(|x| Vec::from_iter((0..=bottom).map(|y| Cell::new(x, y))));
        let is_floor = |cell: &&Cell| self.cells.contains(cell);
        let walled =
            rows.into_iter().chain(columns).filter(move |side| 2 * side.iter().filter(is_floor).count() < side.len());
        walled.filter_map(|side| {
            let mut openings = side.split(|cell| !self.cells.contains(cell));
            openings.find(|own| !own.is_empty() && own.iter().all(|cell| !self.doors.contains(cell))).map(|own| own[0])
        })
    }

    /// By four-way steps.
    pub fn reach(&self, from: Cell, is_barred: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let steps = |&from: &Cell| {
            let is_open =
                |&to: &Cell| self.cells.contains(&to) && self.map.level(from).abs_diff(self.map.level(to)) <= 1;
            Vec::from_iter(Grid::Square.neighbours(from).filter(is_open).filter(|&to| !is_barred(to)))
        };
        bfs_reach(from, steps).collect()
    }

    /// Whether something can stand on some cells, and leave the doors and the rest of the floor joined.
    pub fn can_spare(&self, cells: &[Cell]) -> bool {
        let is_free = |cell: &Cell| self.cells.contains(cell) && !self.doors.contains(cell);
        let mut rest = self.cells.iter().filter(|cell| !cells.contains(cell));
        cells.iter().all(is_free)
            && rest.next().is_some_and(|&from| self.reach(from, |cell| cells.contains(&cell)).len() == rest.count() + 1)
    }
}

/// Why a room cannot be built into a level, each with its cell.
pub fn faults(build: &Build, map: &Map) -> Vec<(Cell, String)> {
    let Some(room) = &map.room else { return Vec::new() };
    if map.grid() != Grid::Square
        || [map.width(), map.height()].iter().any(|side| side % 2 == 0 || *side < SMALLEST_SIDE)
    {
        let fault =
            format!("A room is made of squares, and each side has an odd number of them, from {SMALLEST_SIDE} up.");
        return vec![(Cell::default(), fault)];
    }
    let floor = Floor::of(build, map);
    let shut = room.connectors.iter().filter(|own| own.kind == DOOR && !floor.is_open(own)).map(|own| {
        let (cell, level) = (own.cell(map), own.height.level());
        (cell, format!("The door at {cell} cannot be walked through. Clear its cell, and give it the height {level}."))
    });
    let from = floor.doors.first().or(floor.cells.first());
    let reached = BTreeSet::from_iter(from.into_iter().flat_map(|&from| floor.reach(from, |_| false)));
    let cut_off = floor.cells.difference(&reached).next().zip(from).map(|(&cell, from)| {
        let steps = if map.level(cell) == map.level(*from) { "" } else { " with steps of one height each" };
        (cell, format!("The floor at {cell} cannot be walked to from {from}. Join it{steps}, or wall it up."))
    });
    let is_lopsided = |own: &&Entity| {
        build.art.entity_kind(&own.kind).and_then(|kind| kind.footprint).is_some_and(|[width, _]| width % 2 == 0)
    };
    let lopsided =
        map.entities().map(|(_, own)| own).filter(|_| room.rotates || room.mirrors).filter(is_lopsided).map(|own| {
            (
                own.cell,
                format!(
                    "The building at {} has its door off its middle, so the room cannot rotate or mirror.",
                    own.cell
                ),
            )
        });
    let gaps =
        floor.gaps().map(|cell| (cell, format!("The gap at {cell} opens on nothing. Give it a door, or wall it up.")));
    shut.chain(cut_off).chain(gaps).chain(lopsided).collect()
}
