//! What stands in one room of a level: what its spawn points draw, and where its guards walk.

use std::collections::{BTreeMap, BTreeSet};

use cartouche_formats::Id;
use cartouche_formats::map::room::Level;
use cartouche_formats::map::{Cell, Entity, Facing, Grid, ROUTE_FIELD};

use super::floor::{Floor, is_fixed};
use crate::noise::Dice;
use crate::world::{Behaviour, Build, ENCOUNTER_KIND, Land, NEEDS_FIELD, Watch, cells_of};

pub const SPAWN_KIND: &str = "spawn";
/// What a spawn table calls an empty draw.
pub const NOTHING: &str = "nothing";
pub(super) const LOCK_KIND: &str = "portcullis";
pub(super) const KEY_KIND: &str = "key";
pub(super) const TREASURE_KIND: &str = "chest";
/// How many routes are tried for a guard, the longest first.
const MOST_ROUTES: usize = 12;

pub(super) struct Furnished<'a> {
    pub floor: Floor<'a>,
    pub entities: BTreeMap<Id, Entity>,
}

fn table<'a>(build: &'a Build, point: &Entity) -> impl Iterator<Item = (&'a str, u32)> + Clone + use<'a> {
    let table = build.project.manifest().zip(point.text("table")).and_then(|(own, name)| own.value().spawns.get(name));
    table.into_iter().flatten().map(|(what, weight)| (what.as_str(), u32::from(*weight)))
}

/// It takes those of its spawn point's fields that its kind has. An army is on patrol.
fn drawn(build: &Build, point: &Entity, what: &str) -> Entity {
    let mut entity = build.spawned(what, None, point.cell);
    let kind = build.art.entity_kind(&entity.kind);
    let fields = point.fields.iter().filter(|(name, _)| kind.is_some_and(|kind| kind.fields.contains_key(*name)));
    entity.fields.extend(fields.map(|(name, value)| (name.clone(), value.clone())));
    (entity.facing, entity.offset) = (point.facing, point.offset);
    if entity.kind == ENCOUNTER_KIND { entity.with(Behaviour::FIELD, Behaviour::Patrol.name()) } else { entity }
}

/// Everything that a level could hold, whatever its seed.
#[cfg_attr(not(feature = "prove"), allow(dead_code))]
pub(crate) fn possible_entities(build: &Build, level: &Level) -> Vec<(Id, Entity)> {
    let rooms = build.project.maps().filter(|(_, map)| map.room.as_ref().is_some_and(|room| room.set == level.set));
    let mut all: Vec<Entity> = Vec::new();
    for (_, entity) in rooms.flat_map(|(_, map)| map.entities()) {
        let draws =
            table(build, entity).filter(|(what, _)| *what != NOTHING).map(|(what, _)| drawn(build, entity, what));
        all.extend(draws.chain((entity.kind != SPAWN_KIND).then(|| entity.clone())));
    }
    let needed = BTreeSet::from_iter(all.iter().filter_map(|own| own.text(NEEDS_FIELD)).map(String::from));
    let gifts = needed.iter().chain(&level.keys).chain(&level.treasure);
    all.extend(gifts.map(|item| Entity::new(KEY_KIND, Cell::default()).with("gives", item)));
    all.into_iter().enumerate().map(|(index, own)| (format!("possible-{index}").as_str().into(), own)).collect()
}

impl<'a> Furnished<'a> {
    pub fn new(build: &Build, floor: &Floor<'a>, seed: u32) -> Self {
        let (points, others) = floor.map.entities().partition::<Vec<_>, _>(|(_, own)| own.kind == SPAWN_KIND);
        let entities = others.into_iter().map(|(id, own)| (id.clone(), own.clone())).collect();
        let mut room = Self { floor: floor.clone(), entities };
        for (id, point) in points {
            let what = Dice::new(point.cell, seed, 23).weighted(table(build, point)).filter(|what| *what != NOTHING);
            let Some(entity) = what.map(|what| drawn(build, point, what)) else { continue };
            let cells =
                Vec::from_iter(cells_of(&build.art, Grid::Square, &entity).filter(|_| is_fixed(build, &entity)));
            if cells.is_empty() || room.floor.can_spare(&cells) {
                room.floor.cells.retain(|cell| !cells.contains(cell));
                room.entities.insert(id.clone(), entity);
            }
        }
        room.route_guards(build);
        room
    }

    /// Each patrol with no route gets a straight one. While all wait at its far end, they see no part of a way between the doors.
    /// One that cannot leave such a way is left out.
    fn route_guards(&mut self, build: &Build) {
        let (Self { floor, entities }, mut watched) = (self, BTreeSet::<Cell>::new());
        let land = Land { map: floor.map, art: &build.art };
        entities.retain(|_, guard| {
            if Behaviour::of(guard) != Some(Behaviour::Patrol) || guard.text(ROUTE_FIELD).is_some() {
                return true;
            }
            let mut ends: Vec<(usize, Facing, Cell)> = Vec::new();
            for facing in Facing::ALL {
                let step = |from: &Cell| {
                    let to = Grid::Square.cell_at(Grid::Square.centre(*from) + facing.way());
                    (floor.cells.contains(&to)
                        && !floor.doors.contains(&to)
                        && floor.map.level(to) == floor.map.level(*from))
                    .then_some(to)
                };
                ends.extend(
                    std::iter::successors(Some(guard.cell), step)
                        .enumerate()
                        .skip(2)
                        .map(|(length, end)| (length, facing, end)),
                );
            }
            ends.sort_by_key(|own| std::cmp::Reverse(*own));
            let found = ends.into_iter().take(MOST_ROUTES).find_map(|(_, facing, end)| {
                let seen =
                    BTreeSet::from_iter(Watch::of(guard, end, facing).cells(land).chain(watched.iter().copied()));
                let reached =
                    floor.doors.first().map(|&from| floor.reach(from, |cell| seen.contains(&cell))).unwrap_or_default();
                floor.doors.iter().all(|door| reached.contains(door) && !seen.contains(door)).then_some((end, seen))
            });
            found
                .map(|(end, seen)| (*guard, watched) = (guard.clone().with_route(Grid::Square, &[end]), seen))
                .is_some()
        });
    }

    /// The free cell nearest to its middle that it can spare, of those that are wanted.
    pub fn nook(&self, is_wanted: impl Fn(Cell) -> bool) -> Option<Cell> {
        let middle = Cell::new(self.floor.map.width() as i32 / 2, self.floor.map.height() as i32 / 2);
        let is_free = |&cell: &Cell| {
            is_wanted(cell) && !self.floor.doors.contains(&cell) && self.entities.values().all(|own| own.cell != cell)
        };
        let mut cells = Vec::from_iter(self.floor.cells.iter().copied().filter(is_free));
        cells.sort_by_key(|cell| (cell.x - middle.x).pow(2) + (cell.y - middle.y).pow(2));
        cells.iter().find(|&&cell| self.floor.can_spare(&[cell])).or(cells.last()).copied()
    }
}
