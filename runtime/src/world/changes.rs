//! What play has changed on a map. It is kept apart from the map, so that it holds when that is repainted.

use std::collections::BTreeMap;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Facing, LayerId, Map};
use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::{Id, Value};
use serde::{Deserialize, Serialize};

use super::build::nearest_footing;
use super::fog::Explored;
use super::{Build, ENCOUNTER_KIND, Game, NEEDS_FIELD, Party, START_KIND, walking_cost};
use crate::art::NO_COVER;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Changes {
    pub entities: BTreeMap<Id, Change>,
    /// Regions, each with the terrain that it was given, in order.
    pub terrain: Vec<(Id, String)>,
    pub(super) explored: Explored,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Change {
    /// What it was spawned as, and the node that it starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spawn: Option<(String, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<(Cell, Facing)>,
    pub is_gone: bool,
    /// A gate that has been unlocked.
    pub is_open: bool,
    pub is_burning: bool,
}

impl Changes {
    pub fn follow(&mut self, rename: &Rename) {
        for (what, talk) in self.entities.values_mut().filter_map(|change| change.spawn.as_mut()) {
            rename.follow(Named::Character, what);
            talk.iter_mut().for_each(|node| rename.follow(Named::Node, node));
        }
    }
}

impl Change {
    fn apply(&self, build: &Build, map: &mut Map, id: &Id) {
        let cell = self.place.unwrap_or_default().0;
        let spawned = self.spawn.as_ref().map(|(what, talk)| build.spawned(what, talk.as_deref(), cell));
        let mut entity = spawned.or_else(|| map.entity(id).cloned()).filter(|_| !self.is_gone);
        if let Some(entity) = &mut entity {
            // Where its new place has been painted over, it is back in its old one.
            if let Some(place) = self.place.filter(|(cell, _)| walking_cost(map, &build.art, *cell).is_some()) {
                (entity.cell, entity.facing) = place;
            }
            match self.is_burning {
                true => entity.fields.insert(super::BURNING_FIELD.into(), Value::Bool(true)),
                false => entity.fields.remove(super::BURNING_FIELD),
            };
            if self.is_open {
                entity.fields.remove(NEEDS_FIELD);
                entity.fields.insert("blocks".into(), Value::Bool(false));
            }
        }
        map.replace_entity(id, entity);
    }
}

impl Build {
    pub(crate) fn spawned(&self, what: &str, talk: Option<&str>, cell: Cell) -> Entity {
        let entity = |kind: &str| Entity::new(kind, cell).with("talk", talk.unwrap_or(""));
        match () {
            () if self.project.character(what).is_some() => entity("character").with("character", what),
            () if self.art.definitions().armies.contains_key(what) => entity(ENCOUNTER_KIND).with("army", what),
            () => entity(what),
        }
    }
}

/// Gives a region's cells a ground, which clears their cover, or a cover or a biome.
pub(crate) fn paint(build: &Build, map: &mut Map, region: &Id, terrain: &str) {
    let cells: Vec<Cell> = map.cells().filter(|&cell| **map.get(LayerId::REGION, cell) == *region.as_str()).collect();
    for cell in cells {
        if build.art.has_ground(terrain) {
            map.set(LayerId::GROUND, cell, terrain);
            map.set(LayerId::COVER, cell, NO_COVER);
        } else {
            map.set(if build.art.biome(terrain).is_some() { LayerId::BIOME } else { LayerId::COVER }, cell, terrain);
        }
    }
}

impl Game {
    /// A map, as play has changed it.
    pub(super) fn changed_map(&self, name: &str) -> Option<Arc<Map>> {
        let mut map = self.bare_map(name)?.clone();
        let Some(changes) = self.world.changes.get(name) else { return Some(map) };
        changes
            .terrain
            .iter()
            .for_each(|(region, terrain)| paint(&self.build, Arc::make_mut(&mut map), region, terrain));
        changes.entities.iter().for_each(|(id, change)| change.apply(&self.build, Arc::make_mut(&mut map), id));
        Some(map)
    }

    pub(super) fn changes_on(&mut self, map: &str) -> &mut Changes {
        Arc::make_mut(self.world.changes.entry(map.into()).or_default())
    }

    pub(super) fn change_entity(&mut self, map: &str, id: &Id, change: impl FnOnce(&mut Change)) {
        let own = self.changes_on(map).entities.entry(id.clone()).or_default();
        change(own);
        let (own, is_here) = (own.clone(), self.party().is_some_and(|party| party.map == map));
        if let Some(land) = self.land.as_mut().filter(|_| is_here).map(Arc::make_mut) {
            let before = land.entity(id).map(|entity| entity.cell);
            own.apply(&self.build, land, id);
            if before != land.entity(id).map(|entity| entity.cell) {
                self.world.actors.remove(id);
            }
            if let Some((before, now)) = before.zip(land.entity(id)).filter(|(before, now)| *before != now.cell) {
                self.lags.insert(id.clone(), land.grid().centre(before) - land.grid().centre(now.cell));
            }
        }
    }

    /// Puts the party on a map: at a cell, or else at the map's start, or else in its middle.
    pub(super) fn arrive(&mut self, name: &str, cell: Option<Cell>) {
        if self.build.project.map(name).is_none() {
            return self.complain(format!("There is no map “{name}” to go to."));
        }
        let cell = if self.visit(name) { None } else { cell };
        let Some(map) = self.changed_map(name) else { return };
        let marked = map.entities().find(|(_, entity)| entity.kind == START_KIND).map(|(_, entity)| entity.cell);
        let middle = Cell::new(map.width() as i32 / 2, map.height() as i32 / 2);
        let cell = nearest_footing(
            &map,
            &self.build.art,
            cell.filter(|&cell| map.contains(cell)).or(marked).unwrap_or(middle),
        );
        if self.party().is_some_and(|party| party.map != name) {
            (self.world.music, self.world.focus, self.lags) = Default::default();
            (self.world.actors, self.world.skirmish, self.arena) = Default::default();
        }
        (self.world.party, self.land) = (Some(Party::new(name, map.grid(), cell)), Some(map));
        self.look_around();
    }

    /// Works the party's map out again, and finds the party its footing there.
    pub(super) fn refit_land(&mut self) {
        let name = self.party().map(|party| party.map.clone()).unwrap_or_default();
        self.build_level(&name);
        self.arena = None;
        self.land = self.party().and_then(|party| self.changed_map(&party.map));
        let (Some(party), Some(map)) = (self.world.party.as_mut(), &self.land) else {
            let lost = self.world.party.take();
            (self.world.actors, self.world.skirmish) = Default::default();
            lost.iter().for_each(|party| {
                self.complain(format!("The map “{}” is gone, so the party is back at the start.", party.map))
            });
            let is_land = |name: &String| self.build.project.map(name).is_some_and(|map| map.is_land());
            return self.build.first_map().filter(is_land).into_iter().for_each(|name| self.arrive(&name, None));
        };
        let is_blocked = |&cell: &Cell| walking_cost(map, &self.build.art, cell).is_none();
        if is_blocked(&party.cell) {
            let (name, cell) = (party.map.clone(), party.cell);
            return self.arrive(&name, Some(cell));
        } else if party.path.iter().any(is_blocked) {
            *party = Party::new(&party.map, map.grid(), party.cell);
        }
        self.look_around();
    }
}
