//! The entities of the adventure maps, placed or spawned, and what the scripts' commands can do to each.

use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::{Id, command};

use crate::story::code::{Instruction, Piece};
use crate::world::arguments::{PARTY, cell_of, is_called, spawn_id};
use crate::world::roaming::roaming_radius;
use crate::world::{Build, Commands, ENCOUNTER_KIND};

/// Stands for a `{value}` in a command.
pub const VALUE: char = '\u{fffc}';

pub struct Thing {
    pub map: usize,
    pub id: Id,
    pub entity: Entity,
    /// What it is spawned as, and the node that it then starts.
    pub spawn: Option<(String, Option<String>)>,
    /// The places that it can be at, as commands name them. The first is where it begins: `None` if it was placed.
    pub sites: Vec<Option<String>>,
    pub can_go: bool,
    /// The first thing that is the same character, if that one can join the party.
    pub joins: Option<usize>,
    /// What a region can be painted with.
    pub terrains: Vec<String>,
}

pub struct Things<'a> {
    pub maps: Vec<(&'a str, &'a Arc<Map>)>,
    pub all: Vec<Thing>,
    /// Whether a `<<battle>>` works out what it is fought on.
    pub has_computed_battle: bool,
    /// Whether a `<<spawn>>` works out any of its words.
    pub has_computed_spawn: bool,
}

pub fn template(pieces: &[Piece]) -> String {
    let text = |piece: &Piece| if let Piece::Text(text) = piece { text.clone() } else { VALUE.into() };
    pieces.iter().map(text).collect::<String>().trim().into()
}

/// The words of a command that the world carries out, if it has no value in it and no fault.
pub fn order(commands: &Commands<'_>, text: &str) -> Option<Vec<String>> {
    let direction = commands.parse(text).filter(|own| own.signature.is_built_in && !text.contains(VALUE))?;
    commands.faults(&direction).is_empty().then(|| command::words(text).into_iter().map(String::from).collect())
}

impl<'a> Things<'a> {
    pub fn gather(build: &'a Build, commands: &Commands<'_>) -> Self {
        let maps: Vec<_> = build.project.maps().filter(|(_, map)| map.is_land()).collect();
        let thing = |map: usize, id: Id, entity: Entity| {
            let can_go = entity.kind == ENCOUNTER_KIND || build.gift_of(&entity).is_some();
            Thing { map, id, entity, spawn: None, sites: vec![None], can_go, joins: None, terrains: Vec::new() }
        };
        let placed = maps.iter().enumerate().flat_map(|(index, (_, map))| {
            let level = map.level.as_ref().filter(|level| level.fresh);
            let possible = level.into_iter().flat_map(|level| crate::generate::rooms::possible_entities(build, level));
            let stored = map.entities().map(|(id, entity)| (id.clone(), entity.clone()));
            stored.chain(possible).map(move |(id, entity)| thing(index, id, entity))
        });
        let code = build.program.bodies.iter().flat_map(|body| &body.code);
        let texts: Vec<String> = code
            .filter_map(|own| if let Instruction::Command(pieces) = own { Some(template(pieces)) } else { None })
            .collect();
        let [has_computed_battle, has_computed_spawn] = ["battle", "spawn"].map(|verb| {
            texts.iter().any(|text| {
                command::words(text)
                    .first()
                    .is_some_and(|own| own.contains(VALUE) || (*own == verb && text.contains(VALUE)))
            })
        });
        let mut things = Self { all: placed.collect(), maps: maps.clone(), has_computed_battle, has_computed_spawn };
        let orders: Vec<Vec<String>> = texts.iter().filter_map(|text| order(commands, text)).collect();
        let spawns = || orders.iter().filter(|words| words[0] == "spawn");
        for (words, map) in spawns().flat_map(|words| (0..maps.len()).map(move |map| (words, map))) {
            let (what, place, talk) = (&words[1], &words[2], words.get(3));
            let is_there = place == PARTY
                || cell_of(place).is_some()
                || spawns().any(|own| own[1] == *place)
                || things.called(place).any(|own| things.all[own].map == map);
            let (id, spawn) = (spawn_id(what, place), Some((what.clone(), talk.cloned())));
            if is_there && !things.all.iter().any(|own| (own.map, &own.id, &own.spawn) == (map, &id, &spawn)) {
                let entity = build.spawned(what, talk.map(String::as_str), Cell::default());
                things.all.push(Thing { spawn, sites: vec![Some(place.clone())], ..thing(map, id, entity) });
            }
        }
        orders.iter().for_each(|words| things.allow(words));
        things
    }

    fn allow(&mut self, words: &[String]) {
        let [verb, subject, rest @ ..] = words else { return };
        let first = self.character(subject);
        for thing in self.all.iter_mut().filter(|own| verb == "join" && own.entity.text("character") == Some(subject)) {
            thing.joins = first;
        }
        for index in Vec::from_iter(self.called(subject)) {
            let thing = &mut self.all[index];
            match (verb.as_str(), rest) {
                ("remove", _) => thing.can_go = true,
                ("move", [place]) if !thing.sites.contains(&Some(place.clone())) => {
                    thing.sites.push(Some(place.clone()))
                }
                ("terrain", [terrain]) if !thing.terrains.contains(terrain) => thing.terrains.push(terrain.clone()),
                _ => {}
            }
        }
    }

    pub fn called(&self, word: &str) -> impl Iterator<Item = usize> {
        (0..self.all.len()).filter(move |&index| is_called(&self.all[index].id, &self.all[index].entity, word))
    }

    pub fn character(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|own| own.entity.text("character") == Some(name))
    }

    pub fn map_named(&self, name: &str) -> Option<usize> {
        self.maps.iter().position(|(own, _)| *own == name)
    }

    pub fn find(&self, map: &str, id: &Id) -> impl Iterator<Item = usize> {
        let map = self.map_named(map);
        (0..self.all.len()).filter(move |&index| Some(self.all[index].map) == map && self.all[index].id == *id)
    }

    /// The cell that a command's place always is, if there is one.
    pub fn anchor(&self, map: usize, place: &str) -> Option<Cell> {
        match self.called(place).filter(|&own| self.all[own].map == map).collect::<Vec<usize>>()[..] {
            [] => cell_of(place).filter(|&cell| self.maps[map].1.contains(cell)),
            [only] => Some(self.all[only].entity.cell).filter(|_| place != PARTY && self.all[only].stays()),
            _ => None,
        }
    }
}

impl Thing {
    /// It bars no cell, and may be met anywhere on its map.
    pub fn goes_about(&self) -> bool {
        crate::world::Behaviour::of(&self.entity).is_some()
    }

    pub fn stays(&self) -> bool {
        self.sites == [None] && roaming_radius(&self.entity) == 0
    }
}
