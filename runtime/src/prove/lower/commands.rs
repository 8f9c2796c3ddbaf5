//! The steps of the commands that change variables or the world.

use cartouche_formats::command;
use cartouche_formats::yarn::Operator;

use super::{Lowering, fork};
use crate::prove::Doubt;
use crate::prove::graph::{Callers, Location, Place, Sequel};
use crate::prove::guess::Guess;
use crate::prove::term::{Form, Term, Variable};
use crate::prove::things::{VALUE, order, template};
use crate::story::code::Piece;
use crate::story::symbols::Type;
use crate::world::arguments::{PARTY, cell_of};
use crate::world::{Matchup, name_of};

const WORLD_COMMANDS: [&str; 7] = ["join", "leave", "travel", "move", "spawn", "remove", "terrain"];

impl Lowering<'_> {
    pub(super) fn command(&mut self, pieces: &[Piece], callers: &Callers, (body, at): (usize, usize)) -> Location {
        let (text, next) = (template(pieces), self.place(Place::At(callers.clone(), body, at + 1)));
        let (words, mut next) = (command::words(&text), self.freed(next));
        let verb = words.first().copied().unwrap_or_default();
        let could_be = |name: &str| verb == name || verb.contains(VALUE);
        let is_ours = |name: &str| {
            could_be(name) && self.commands.signatures.iter().any(|own| own.name == name && own.is_built_in)
        };
        let (fights, changes) = (is_ours("battle"), WORLD_COMMANDS.into_iter().any(is_ours));
        if fights {
            let matchup = Matchup::of_command(&self.build.art, &text).filter(|_| !text.contains(VALUE));
            let battle =
                self.battle(Sequel::Story(callers.clone(), body, at + 1), &matchup.clone().unwrap_or_default());
            next = if matchup.is_some() { battle } else { self.perhaps(Doubt::Command, battle, next) };
            next = if matchup.is_some() { next } else { self.any_result(next) };
        }
        if changes && text.contains(VALUE) {
            next = self.stray(next);
        } else if let Some(words) = order(self.commands, &text).filter(|_| changes) {
            next = self.direct(&Vec::from_iter(words.iter().map(String::as_str)), next);
        }
        if !could_be("give") && !could_be("take") {
            return next;
        }
        let is_named = !verb.contains(VALUE) && words.get(1).is_none_or(|item| !item.contains(VALUE));
        let count = match (words.get(2), &self.values(pieces)[..]) {
            _ if !is_named => None,
            (None, _) => Some(self.formulas.terms.number(1)),
            (Some(word), _) if let Ok(count) = word.parse::<f32>() => {
                Some(self.formulas.terms.given(Guess::number(count)))
            }
            (Some(word), _) if !word.contains(VALUE) => return next,
            (Some(word), &[value]) if word.chars().count() == 1 && self.formulas.terms.is_number(value) => Some(value),
            _ => None,
        };
        let items = self
            .build
            .knowledge
            .items
            .iter()
            .filter(|item| !is_named || words.get(1).is_some_and(|own| own.trim_start_matches('$') == &item[1..]));
        items.fold(next, |next, item| self.hand_over(item, verb == "give", count, next).unwrap_or(next))
    }

    /// `None` if there is no such item. With no `count`, the item may come to hold anything.
    pub(super) fn hand_over(
        &mut self,
        item: &str,
        gives: bool,
        count: Option<Term>,
        next: Location,
    ) -> Option<Location> {
        let (slot, _, declared) =
            self.build.program.symbols.slots.get_full(&format!("${}", item.trim_start_matches('$')))?;
        let held = Some(self.formulas.slot(slot)).filter(|_| declared.is_item)?;
        let (terms, zero) = {
            let zero = self.formulas.terms.number(0);
            (&mut self.formulas.terms, zero)
        };
        let value = match (declared.holds, count) {
            (Type::Number, Some(count)) => {
                let sum = terms.add(Form::Binary(held, if gives { Operator::Add } else { Operator::Subtract }, count));
                terms.add(Form::Builtin("max", vec![sum, zero], true))
            }
            (Type::Bool, Some(count)) => {
                let gains =
                    terms.add(Form::Binary(count, if gives { Operator::Greater } else { Operator::Less }, zero));
                let is_none = terms.add(Form::Binary(count, Operator::Equal, zero));
                let keeps = terms.and(is_none, held);
                terms.or(gains, keeps)
            }
            (Type::Number, None) => terms.unknown(Guess::any_number(false), Doubt::Command),
            (Type::Bool, None) => terms.maybe(Doubt::Command),
            _ => return None,
        };
        Some(self.set(Variable::Slot(slot), value, next))
    }

    pub(super) fn perhaps(&mut self, doubt: Doubt, then: Location, otherwise: Location) -> Location {
        let maybe = self.formulas.terms.maybe(doubt);
        self.branch(maybe, then, otherwise)
    }

    pub(super) fn stray(&mut self, next: Location) -> Location {
        let stray = self.set(Variable::Astray, Term::TRUE, next);
        self.strays.push(stray);
        stray
    }

    fn direct(&mut self, words: &[&str], next: Location) -> Location {
        let things = &self.world.things;
        match *words {
            [verb @ ("join" | "leave"), who] => match things.character(who).and_then(|own| things.all[own].joins) {
                Some(first) => {
                    self.set(Variable::Joined(first), if verb == "join" { Term::TRUE } else { Term::FALSE }, next)
                }
                None => next,
            },
            ["travel", map] if let Some(map) = things.map_named(map) => self.arrive(map, None, next),
            ["travel", map, place] if let Some(map) = things.map_named(map) => self.travel(map, place, next),
            ["move", PARTY, place] => self.by_map(next, |own, map| own.travel(map, place, next)),
            ["move", who, place] => self.by_thing(who, next, |own, thing| {
                let site = things.all[thing].sites.iter().position(|own| own.as_deref() == Some(place)).unwrap_or(0);
                let moved = own.set_number(Variable::Site(thing), site, next);
                own.if_place_is_on(things.all[thing].map, place, moved, next)
            }),
            ["remove", who] => self.by_thing(who, next, |own, thing| own.remove(thing, next)),
            ["spawn", what, place, ref talk @ ..] => self.by_map(next, |own, map| {
                let (id, wanted) = (
                    crate::world::arguments::spawn_id(what, place),
                    (what.into(), talk.first().map(|&own| own.into())),
                );
                let spawned = things.find(things.maps[map].0, &id).fold(next, |next, thing| {
                    let is_it = things.all[thing].spawn.as_ref() == Some(&wanted);
                    let next = own.set_number(Variable::Site(thing), 0, next);
                    own.set(Variable::Toggled(thing), if is_it { Term::TRUE } else { Term::FALSE }, next)
                });
                own.if_place_is_on(map, place, spawned, next)
            }),
            ["terrain", region, terrain] => {
                self.by_thing(region, next, |own, region| own.repaint(region, terrain, next))
            }
            _ => next,
        }
    }

    pub(super) fn remove(&mut self, thing: usize, next: Location) -> Location {
        let is_spawned = self.world.things.all[thing].spawn.is_some();
        self.set(Variable::Toggled(thing), if is_spawned { Term::FALSE } else { Term::TRUE }, next)
    }

    /// A party that loses its footing is put on the nearest cell, which may be anywhere.
    fn repaint(&mut self, region: usize, terrain: &str, next: Location) -> Location {
        let (world, thing) = (self.world, &self.world.things.all[region]);
        let zones = world.parts[thing.map].0.clone().filter(|&zone| world.class(zone).region == Some(region));
        let sunk: Vec<Term> = zones
            .map(|zone| {
                let is_here = self.formulas.terms.is(Variable::Zone, zone);
                self.formulas.terms.and_not(is_here, world.class(zone).is_passable)
            })
            .collect();
        let (is_sunk, stray) = (self.formulas.terms.any(sunk), self.stray(next));
        let next = self.branch(is_sunk, stray, next);
        self.set_number(
            Variable::Terrain(region),
            thing.terrains.iter().position(|own| own == terrain).map_or(0, |own| own + 1),
            next,
        )
    }

    fn by_map(&mut self, next: Location, mut then: impl FnMut(&mut Self, usize) -> Location) -> Location {
        let mut edges = vec![(self.formulas.terms.is(Variable::Zone, 0), next, None)];
        for map in 0..self.world.things.maps.len() {
            edges.push((self.is_on(map), then(self, map), None));
        }
        self.add(fork(edges))
    }

    fn by_thing(&mut self, word: &str, next: Location, then: impl FnMut(&mut Self, usize) -> Location) -> Location {
        self.one_of(self.world.things.called(word).collect(), next, then)
    }

    /// Takes a thing that exists. Of several, it could be any.
    fn one_of(
        &mut self,
        things: Vec<usize>,
        otherwise: Location,
        mut then: impl FnMut(&mut Self, usize) -> Location,
    ) -> Location {
        let exist: Vec<Term> = things.iter().map(|&own| self.world.presences[own].exists).collect();
        let any = self.formulas.terms.any(exist.clone());
        let mut edges = vec![(self.formulas.terms.not(any), otherwise, None)];
        for (&thing, &exists) in things.iter().zip(&exist) {
            let doubt = Doubt::Whereabouts(name_of(&self.world.things.all[thing].entity));
            let is_it = if things.len() == 1 { Term::TRUE } else { self.formulas.terms.maybe(doubt) };
            edges.push((self.formulas.terms.and(exists, is_it), then(self, thing), None));
        }
        self.add(fork(edges))
    }

    fn if_place_is_on(&mut self, map: usize, place: &str, then: Location, otherwise: Location) -> Location {
        let things = &self.world.things;
        let named =
            things.called(place).filter(|&own| things.all[own].map == map).map(|own| self.world.presences[own].exists);
        let is_party = if place == PARTY { self.is_on(map) } else { Term::FALSE };
        let is_cell = cell_of(place).filter(|&cell| things.maps[map].1.contains(cell)).map(|_| Term::TRUE);
        let is_on = self.formulas.terms.any(named.chain([is_party]).chain(is_cell));
        self.branch(is_on, then, otherwise)
    }

    fn travel(&mut self, map: usize, place: &str, next: Location) -> Location {
        let (world, things) = (self.world, &self.world.things);
        let otherwise = match cell_of(place).filter(|&cell| things.maps[map].1.contains(cell)) {
            _ if place == PARTY => return self.stray(next),
            Some(cell) => self.arrive(map, Some(cell), next),
            None => next,
        };
        self.one_of(
            things.called(place).filter(|&own| things.all[own].map == map).collect(),
            otherwise,
            |own, index| {
                let (thing, mut edges) = (&things.all[index], Vec::new());
                for (site, &is_at) in world.presences[index].is_at.iter().enumerate() {
                    let is_home =
                        thing.sites[site].is_none() && crate::world::roaming::roaming_radius(&thing.entity) == 0;
                    let home = is_home.then_some(std::slice::from_ref(&thing.entity.cell));
                    match home.or(world.surveys[map].sent.get(&(index, site)).map(Vec::as_slice)) {
                        Some(cells) => {
                            edges.extend(cells.iter().map(|&cell| (is_at, own.arrive(map, Some(cell), next), None)))
                        }
                        None => edges.push((is_at, own.stray(next), None)),
                    }
                }
                own.add(fork(edges))
            },
        )
    }
}
