//! Encounters that wander, a step for each of the party's, and make for it when it is near.

use std::collections::{BTreeMap, HashSet};

use cartouche_formats::map::{Cell, Entity, Facing};
use cartouche_formats::{Id, Value};
use glam::Vec2;

use super::{ENCOUNTER_KIND, Game, Land, Terrain, blocks};
use crate::noise::Dice;

/// They see the party from this many steps away.
const SIGHT: u32 = 3;
const CELLS_PER_SECOND: f32 = 4.5;

pub(super) struct Roamers {
    /// By map and id, the cell and facing of those that have left their places. The offset is what is left of the last step.
    moved: BTreeMap<String, BTreeMap<Id, Entity>>,
    /// The party's steps before any of them attacks again.
    pub truce: u8,
    dice: Dice,
}

impl Roamers {
    pub fn new(seed: u64) -> Self {
        Self { moved: BTreeMap::new(), truce: 0, dice: Dice::new(Cell::default(), seed as u32, 1) }
    }

    /// An entity as it now stands. One that has been edited since it moved is back in its place.
    pub fn now<'a>(&'a self, map: &str, id: &Id, placed: &'a Entity) -> &'a Entity {
        self.moved
            .get(map)
            .and_then(|moved| moved.get(id))
            .filter(|moved| moved.fields == placed.fields)
            .unwrap_or(placed)
    }

    pub fn glide(&mut self, seconds: f32) {
        self.moved
            .values_mut()
            .flat_map(BTreeMap::values_mut)
            .for_each(|entity| entity.offset = entity.offset.move_towards(Vec2::ZERO, seconds * CELLS_PER_SECOND));
    }
}

impl Game {
    /// Whether anyone but the party is between two cells.
    pub fn is_astir(&self) -> bool {
        self.roamers.moved.values().flat_map(BTreeMap::values).any(|entity| entity.offset != Vec2::ZERO)
    }

    /// Moves each that roams. Returns one that has caught the party.
    pub(super) fn roam(&mut self) -> Option<(Id, Entity)> {
        let (party, map, art) = (self.party.clone()?, self.map()?.clone(), self.build.art.clone());
        let (land, grid) = (Land { map: &map, art: &art }, map.grid());
        let radius = |entity: &Entity| {
            if let Some(Value::Number(cells)) = entity.fields.get("roams") { *cells as u32 } else { 0 }
        };
        let roamers: Vec<(Id, Entity)> = self
            .entities()
            .filter(|(_, entity)| entity.kind == ENCOUNTER_KIND && radius(entity) > 0)
            .map(|(id, entity)| (id.clone(), entity.clone()))
            .collect();
        let is_hostile = self.roamers.truce == 0;
        self.roamers.truce = self.roamers.truce.saturating_sub(1);
        let in_the_way = self
            .entities()
            .filter(|(_, entity)| !roamers.is_empty() && blocks(&art, entity))
            .map(|(_, entity)| entity.cell);
        let mut taken: HashSet<Cell> = in_the_way.chain([party.cell, party.next_cell()]).collect();
        let touches = |cell: Cell| grid.distance(cell, party.cell) <= 1 && land.is_level(cell, party.cell);
        let mut catcher: Option<(Id, Entity)> = None;
        for (id, mut entity) in roamers {
            let home = map.entity(&id)?.cell;
            let steps: Vec<Cell> = land
                .steps(entity.cell, |cell| taken.contains(&cell))
                .map(|(cell, _)| cell)
                .filter(|&cell| grid.distance(cell, home) <= radius(&entity))
                .collect();
            let next = match is_hostile && grid.distance(entity.cell, party.cell) <= SIGHT {
                _ if touches(entity.cell) => None,
                true => steps.iter().min_by_key(|&&cell| grid.distance(cell, party.cell)),
                false => steps.get(self.roamers.dice.index(steps.len() * 2)),
            };
            if let Some(&next) = next {
                taken.remove(&entity.cell);
                taken.insert(next);
                entity.offset = grid.centre(entity.cell) - grid.centre(next);
                (entity.cell, entity.facing) = (next, if entity.offset.x > 0.0 { Facing::West } else { Facing::East });
                self.roamers.moved.entry(party.map.clone()).or_default().insert(id.clone(), entity.clone());
            }
            catcher = catcher.or((is_hostile && touches(entity.cell)).then_some((id, entity)));
        }
        catcher
    }
}
