//! Encounters that wander, a step for each of the party's, and make for it when it is near.

use std::collections::HashSet;

use cartouche_formats::map::{Cell, Entity, Facing};
use cartouche_formats::{Id, Value};
use glam::Vec2;

use super::party::CELLS_PER_SECOND;
use super::{ENCOUNTER_KIND, Game, Land, Terrain};

/// They see the party from this many steps away.
const SIGHT: u32 = 3;

/// How far from where it was placed an encounter wanders.
pub(crate) fn roaming_radius(entity: &Entity) -> u32 {
    match entity.fields.get("roams") {
        Some(Value::Number(cells)) if entity.kind == ENCOUNTER_KIND && super::Behaviour::of(entity).is_none() => {
            *cells as u32
        }
        _ => 0,
    }
}

impl Game {
    /// Whether anyone but the party is between two cells.
    pub fn is_astir(&self) -> bool {
        !self.lags.is_empty()
    }

    /// How far from its cell an entity that is on its way there shows.
    pub fn lag_of(&self, id: &Id) -> Vec2 {
        self.lags.get(id).copied().unwrap_or_default()
    }

    pub(super) fn glide(&mut self, seconds: f32) {
        self.lags.values_mut().for_each(|lag| *lag = lag.move_towards(Vec2::ZERO, seconds * CELLS_PER_SECOND));
        self.lags.retain(|_, lag| *lag != Vec2::ZERO);
    }

    /// Moves each that roams. Returns one that has caught the party.
    pub(super) fn roam(&mut self) -> Option<(Id, Entity)> {
        let (party, map, art) = (self.world.party.clone()?, self.map()?.clone(), self.build.art.clone());
        let (land, grid) = (Land { map: &map, art: &art }, map.grid());
        let roamers: Vec<(Id, Entity)> = self
            .entities()
            .filter(|(_, entity)| roaming_radius(entity) > 0)
            .map(|(id, entity)| (id.clone(), entity.clone()))
            .collect();
        let is_hostile = self.world.truce == 0;
        self.world.truce = self.world.truce.saturating_sub(1);
        let mut taken: HashSet<Cell> = if roamers.is_empty() { HashSet::new() } else { self.occupied() };
        taken.extend([party.cell, party.next_cell()]);
        let touches = |cell: Cell| grid.distance(cell, party.cell) <= 1 && land.is_level(cell, party.cell);
        let mut catcher: Option<(Id, Entity)> = None;
        for (id, mut entity) in roamers {
            let home = self.bare_map(&party.map)?.entity(&id).map_or(entity.cell, |placed| placed.cell);
            let steps: Vec<Cell> = land
                .steps(entity.cell, |cell| taken.contains(&cell))
                .map(|(cell, _)| cell)
                .filter(|&cell| grid.distance(cell, home) <= roaming_radius(&entity))
                .collect();
            let next = match is_hostile && grid.distance(entity.cell, party.cell) <= SIGHT {
                _ if touches(entity.cell) => None,
                true => steps.iter().min_by_key(|&&cell| grid.distance(cell, party.cell)),
                false => steps.get(self.world.dice.index(steps.len() * 2)),
            };
            if let Some(&next) = next {
                taken.remove(&entity.cell);
                taken.insert(next);
                entity.facing =
                    if grid.centre(entity.cell).x > grid.centre(next).x { Facing::West } else { Facing::East };
                entity.cell = next;
                self.change_entity(&party.map, &id, |change| change.place = Some((next, entity.facing)));
            }
            catcher = catcher.or((is_hostile && touches(entity.cell)).then_some((id, entity)));
        }
        catcher
    }
}
