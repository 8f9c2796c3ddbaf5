//! Entities that go about by themselves. The map keeps each at its post, and bars no cell for it; where it really is, is here.

use std::collections::{BTreeMap, HashSet, VecDeque};

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity};
use pathfinding::prelude::astar;
use serde::{Deserialize, Serialize};

use super::clock::Stride;
use super::watch::{Watch, range_of};
use super::{ENCOUNTER_KIND, Game, Land, Terrain};
use crate::noise::Dice;

/// The steps that a cell takes at a walk, and at a run, which is still slower than the party.
const WALK: u8 = 6;
const RUN: u8 = 3;
/// The steps for which a patrol waits at each point, a guard looks one way, and a gatherer works.
const PAUSE: u8 = 30;
/// The most cells that are searched for a way to something that stays, and to someone who may move.
const FAR: usize = 20_000;
const NEAR: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Behaviour {
    /// Walks from point to point of its route, and back to its post.
    Patrol,
    /// Strolls within its range.
    Wander,
    /// Stands at its post or beside its target, and looks about.
    Guard,
    /// Works at its target or at the end of its route, and carries the load home.
    Gather,
    /// Follows its route and falls on its target, or else on the party.
    Attack,
    /// Keeps beside its target, or else the party.
    Follow,
}

impl Behaviour {
    pub const FIELD: &str = "does";
    pub const ALL: &[Self] = &[Self::Patrol, Self::Wander, Self::Guard, Self::Gather, Self::Attack, Self::Follow];

    pub fn name(self) -> &'static str {
        ["patrol", "wander", "guard", "gather", "attack", "follow"][self as usize]
    }

    pub fn of(entity: &Entity) -> Option<Self> {
        let name = entity.text(Self::FIELD)?;
        Self::ALL.iter().copied().find(|own| own.name() == name)
    }

    pub fn has_route(self) -> bool {
        matches!(self, Self::Patrol | Self::Gather | Self::Attack)
    }

    pub fn has_target(self) -> bool {
        !matches!(self, Self::Patrol | Self::Wander)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Actor {
    pub stride: Stride,
    /// It strikes at something, carries a load, or is after the party.
    pub is_working: bool,
    pub is_laden: bool,
    pub is_chasing: bool,
    path: VecDeque<Cell>,
    /// How many legs of its round it has begun, and the steps that it waits at the end of this one.
    legs: u32,
    rest: u8,
}

/// Where an actor is, and what it knows, in one step.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    land: Land<'a>,
    occupied: &'a HashSet<Cell>,
    entity: &'a Entity,
    target: Option<Cell>,
    party: Cell,
}

impl Actor {
    fn of(entity: &Entity) -> Self {
        Self { stride: Stride::at(entity.cell, entity.facing), ..Self::default() }
    }

    /// As far toward it as a search of so many cells finds. With `stop_beside`, to a cell next to it.
    fn head_for(&mut self, around: &Surroundings<'_>, (to, stop_beside): (Cell, bool), mut budget: usize) {
        let (land, grid) = (around.land, around.land.grid());
        let stop_beside = stop_beside || around.occupied.contains(&to);
        let is_there = |&cell: &Cell| {
            budget = budget.saturating_sub(1);
            budget == 0 || grid.distance(cell, to) <= stop_beside.into()
        };
        let steps = |&cell: &Cell| land.steps(cell, |cell| around.occupied.contains(&cell));
        let found = astar(&self.stride.cell, steps, |&cell| u64::from(grid.distance(cell, to)) * 20, is_there);
        self.path = found.into_iter().flat_map(|(path, _)| path).skip(1).collect();
    }

    fn begin_leg(&mut self, around: &Surroundings<'_>, behaviour: Behaviour, dice: &mut Dice) {
        let Surroundings { land, entity, target, party, .. } = *around;
        let (grid, post, route) = (land.grid(), (entity.cell, false), entity.route(land.grid()).unwrap_or_default());
        let (leg, aim) = (self.legs as usize, target.map(|cell| (cell, true)));
        let mut stops = Vec::from_iter(route.iter().filter(|_| behaviour.has_route()).map(|&cell| (cell, false)));
        (self.legs, self.is_working, self.rest) = (self.legs.wrapping_add(1), false, PAUSE);
        match behaviour {
            Behaviour::Patrol => {
                self.head_for(around, stops.get(leg % (stops.len() + 1)).copied().unwrap_or(post), FAR)
            }
            Behaviour::Wander => {
                let cells = Vec::from_iter(
                    grid.disc(entity.cell, range_of(entity) as f32).filter(|&own| land.cost(own).is_some()),
                );
                self.head_for(
                    around,
                    (cells.get(dice.index(cells.len())).copied().unwrap_or(entity.cell), false),
                    NEAR,
                );
                self.path =
                    self.path.iter().map_while(|own| cells.contains(own).then_some(*own)).collect::<VecDeque<Cell>>();
                // One that was drawn out of its range comes back.
                (!cells.contains(&self.stride.cell)).then(|| self.head_for(around, post, FAR));
                self.rest = 10 + dice.index(PAUSE.into()) as u8;
            }
            Behaviour::Guard => {
                self.head_for(around, aim.unwrap_or(post), FAR);
                self.stride.facing = entity.facing.turned([0, 1, 0, 3][leg % 4]);
            }
            Behaviour::Gather => {
                stops.extend(aim);
                let (count, out) = (stops.len(), stops.clone());
                stops.extend(out.into_iter().rev().skip(1).chain([post]));
                let leg = leg % stops.len();
                self.head_for(around, stops[leg], FAR);
                (self.is_working, self.is_laden) = (leg + 1 == count, leg >= count && count > 0);
                self.rest = if self.is_working || leg + 1 == stops.len() { PAUSE } else { 0 };
            }
            Behaviour::Attack if leg < stops.len() => {
                self.head_for(around, stops[leg], FAR);
                self.rest = 0;
            }
            _ => {
                let goal = aim.unwrap_or((party, true));
                self.head_for(around, goal, NEAR);
                self.path.truncate(3);
                let has_arrived = grid.distance(self.stride.cell, goal.0) <= 1;
                self.is_working = has_arrived && behaviour == Behaviour::Attack;
                self.rest = if self.path.is_empty() { 4 } else { 0 };
            }
        }
    }

    /// Returns whether it has caught the party.
    fn step(&mut self, around: &Surroundings<'_>, behaviour: Behaviour, is_hostile: bool, dice: &mut Dice) -> bool {
        let (Surroundings { land, entity, party, .. }, grid) = (*around, around.land.grid());
        let (Stride { cell, facing, .. }, range) = (self.stride, range_of(entity));
        let keeps_on = self.is_chasing && grid.distance(cell, party) <= range + 1;
        let was_chasing = std::mem::replace(
            &mut self.is_chasing,
            is_hostile && (keeps_on || Watch::of(entity, cell, facing).sees(land, party)),
        );
        if self.is_chasing && grid.distance(cell, party) <= 1 && land.is_level(cell, party) {
            self.stride.face(grid, party);
            return true;
        } else if self.is_chasing {
            self.head_for(around, (party, true), NEAR);
            (self.is_working, self.rest) = (false, PAUSE / 2);
        } else if was_chasing || (self.path.is_empty() && self.rest > 0) {
            self.path.clear();
            self.rest = self.rest.saturating_sub(1);
            around.target.filter(|_| self.is_working).into_iter().for_each(|target| self.stride.face(grid, target));
        } else if self.path.is_empty() {
            self.begin_leg(around, behaviour, dice);
        }
        let is_open = |&next: &Cell| {
            grid.distance(cell, next) == 1 && land.step_cost(cell, next, |own| around.occupied.contains(&own)).is_some()
        };
        let hurries = self.is_chasing || matches!(behaviour, Behaviour::Attack | Behaviour::Follow);
        match self.path.pop_front().filter(is_open) {
            Some(next) => self.stride.go(grid, next, if hurries { RUN } else { WALK }),
            None => self.path.clear(),
        }
        false
    }

    /// Whether it has come to its work, and strikes.
    pub fn is_striking(&self) -> bool {
        self.is_working && self.path.is_empty() && !self.stride.is_under_way()
    }
}

impl Game {
    /// What an entity is about, once it has begun to act.
    pub fn actor(&self, id: &Id) -> Option<&Actor> {
        self.world.actors.get(id)
    }

    /// Where an entity of the party's map is now.
    pub fn cell_of(&self, id: &Id, entity: &Entity) -> Cell {
        self.actor(id).filter(|_| Behaviour::of(entity).is_some()).map_or(entity.cell, |actor| actor.stride.cell)
    }

    pub(super) fn step_life(&mut self) {
        let (Some(map), Some(party), None) = (self.land.clone(), self.world.party.clone(), &self.talk) else { return };
        let (art, occupied, is_calm) = (self.build.art.clone(), self.occupied(), !self.is_in_battle());
        let present = BTreeMap::from_iter(self.entities().map(|(id, own)| (id.clone(), self.cell_of(id, own))));
        let fighting = HashSet::<Id>::from_iter(self.world.skirmish.iter().flat_map(|own| own.entities()).cloned());
        let (world, mut catcher) = (&mut self.world, None);
        world.actors.retain(|id, _| present.contains_key(id) && map.entity(id).and_then(Behaviour::of).is_some());
        for (id, entity) in map.entities().filter(|(id, _)| present.contains_key(id) && !fighting.contains(id)) {
            let Some(behaviour) = Behaviour::of(entity) else { continue };
            let actor = world.actors.entry(id.clone()).or_insert_with(|| Actor::of(entity));
            // Whoever the party is coming to meet waits for it.
            if actor.stride.advance() && party.meeting.as_ref() != Some(id) {
                let target =
                    entity.text("target").filter(|_| behaviour.has_target()).and_then(|own| present.get(&own.into()));
                let around = Surroundings {
                    land: Land { map: &map, art: &art },
                    occupied: &occupied,
                    entity,
                    target: target.copied(),
                    party: party.cell,
                };
                let is_hostile = entity.kind == ENCOUNTER_KIND && world.truce == 0 && is_calm;
                catcher = catcher.or(actor.step(&around, behaviour, is_hostile, &mut world.dice).then_some((
                    id,
                    entity,
                    actor.stride.cell,
                )));
            }
        }
        if let Some((id, entity, cell)) = catcher {
            self.world.party.iter_mut().for_each(|party| party.position = map.grid().centre(party.cell));
            self.meet(id.clone(), entity, map.grid().centre(cell));
        }
    }
}
