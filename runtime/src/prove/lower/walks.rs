//! The steps of the party on a map, and of what it meets there.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::Operator;

use super::{Lowering, fork, goto};
use crate::prove::Doubt;
use crate::prove::graph::{Act, Location, Place, Sequel, Step};
use crate::prove::survey::footings;
use crate::prove::term::{Form, Term, Variable};
use crate::story::Spot;
use crate::story::symbols::Type;
use crate::world::meeting::entity_hash;
use crate::world::{ENCOUNTER_KIND, Matchup, NEEDS_FIELD, REGION_KIND, START_KIND, name_of};

impl Lowering<'_> {
    pub(super) fn is_on(&mut self, map: usize) -> Term {
        let (terms, zones) = (&mut self.formulas.terms, &self.world.parts[map].0);
        let ends = [
            terms.compare(Variable::Zone, Operator::GreaterOrEqual, zones.start),
            terms.compare(Variable::Zone, Operator::Less, zones.end),
        ];
        terms.all(ends)
    }

    fn stand_in(&mut self, zone: usize, next: Location) -> Location {
        self.stands.insert(zone);
        self.place(Place::Zone(zone));
        self.set_number(Variable::Zone, zone, next)
    }

    /// Puts the party on the free cell that is nearest to one, or to the map's start.
    pub(super) fn arrive(&mut self, map: usize, cell: Option<Cell>, next: Location) -> Location {
        let (world, survey) = (self.world, &self.world.surveys[map]);
        let cell = cell.filter(|&cell| survey.map.contains(cell));
        let markers =
            Vec::from_iter(world.things.all.iter().filter(|own| own.map == map && own.entity.kind == START_KIND));
        if survey.map.is_fresh() || (cell.is_none() && markers.iter().any(|own| own.can_go || !own.stays())) {
            return self.stray(next);
        }
        let middle = Cell::new(survey.map.width() as i32 / 2, survey.map.height() as i32 / 2);
        let mut tried: Vec<(Term, usize)> = Vec::new();
        for cell in footings(survey.map, cell.or(markers.first().map(|own| own.entity.cell)).unwrap_or(middle)) {
            let (terms, class) = (&mut self.formulas.terms, survey.class(cell));
            let mut is_taken = survey.is_occupied(cell, &world.presences, terms, |own| own.exists);
            for &roamer in &class.roamers {
                let parts = [
                    world.presences[roamer].exists,
                    terms.maybe(Doubt::Whereabouts(name_of(&world.things.all[roamer].entity))),
                ];
                let is_here = terms.all(parts);
                is_taken = terms.or(is_taken, is_here);
            }
            let is_free = terms.and_not(class.is_passable, is_taken);
            tried.extend((is_free != Term::FALSE).then(|| (is_free, world.zone_at(map, cell))));
            if is_free == Term::TRUE {
                break;
            }
        }
        let lost =
            if tried.last().is_some_and(|(is_free, _)| *is_free == Term::TRUE) { next } else { self.stray(next) };
        tried.into_iter().rfold(lost, |otherwise, (is_free, zone)| {
            let there = self.stand_in(zone, next);
            self.branch(is_free, there, otherwise)
        })
    }

    /// What comes before a line, options or a command of a node: a hub may bring the party to its map.
    pub(super) fn dress(&mut self, body: usize, next: Location) -> Location {
        let program = &self.build.program;
        let Some(title) =
            program.titles.get_index_of(&program.bodies[body].title).filter(|_| !self.hub_maps.is_empty())
        else {
            return next;
        };
        let Some(&map) = self.hub_maps.get(&title) else { return self.set_number(Variable::Hub, 0, next) };
        let (is_there, brought) = (self.is_on(map), self.arrive(map, None, next));
        let there = self.branch(is_there, next, brought);
        let (is_dressed, dress) =
            (self.formulas.terms.is(Variable::Hub, title + 1), self.set_number(Variable::Hub, title + 1, there));
        self.branch(is_dressed, next, dress)
    }

    /// The things at a cell that respond, each with when it is the one that does.
    fn talkers(&mut self, map: usize, cell: Cell) -> (Vec<(usize, Term)>, Term) {
        let (world, terms, mut none) = (self.world, &mut self.formulas.terms, Term::TRUE);
        let at = world.surveys[map].at.get(&cell).into_iter().flatten();
        let talkers =
            at.filter(|(thing, _)| world.things.all[*thing].entity.kind != REGION_KIND).map(|&(thing, site)| {
                let responds = terms.and(world.presences[thing].responds, world.presences[thing].is_at[site]);
                let is_first = terms.and(none, responds);
                none = terms.and_not(none, responds);
                (thing, is_first)
            });
        (talkers.collect(), none)
    }

    pub(super) fn zone(&mut self, zone: usize, location: Location) -> Step {
        if zone == 0 {
            return goto(self.place(Place::Finished));
        }
        let (world, class, map) = (self.world, self.world.class(zone), self.world.zones[zone].map);
        let (survey, mut meetings) = (&world.surveys[map], Vec::<(usize, Term)>::new());
        let touches = |cell: &Cell| world.touched.get(&zone).is_some_and(|cells| cells.contains(cell));
        for &cell in world.touched.get(&zone).into_iter().flatten() {
            let is_occupied = survey.is_occupied(cell, &world.presences, &mut self.formulas.terms, |own| own.is_there);
            let is_in_reach = if class.cell == Some(cell) { Term::TRUE } else { is_occupied };
            let (talkers, _) = self.talkers(map, cell);
            meetings.extend(
                talkers.into_iter().map(|(thing, is_first)| (thing, self.formulas.terms.and(is_in_reach, is_first))),
            );
        }
        let terms = &mut self.formulas.terms;
        for (index, thing) in world
            .things
            .all
            .iter()
            .enumerate()
            .filter(|(_, own)| own.map == map && own.sites != [None] && !own.goes_about())
        {
            let own = &world.presences[index];
            for site in (0..thing.sites.len()).filter(|&site| thing.sites[site].is_some()) {
                let is_near = match survey.sent.get(&(index, site)) {
                    Some(cells) if cells.first().is_some_and(touches) => own.is_sent_to[site],
                    // It goes home if its new cell is painted over.
                    Some(cells)
                        if !cells.iter().any(touches)
                            && (!touches(&thing.entity.cell)
                                || cells.iter().all(|&cell| survey.class(cell).is_passable == Term::TRUE)) =>
                    {
                        continue;
                    }
                    _ => own.is_at[site],
                };
                meetings.push((index, terms.and(own.responds, is_near)));
            }
        }
        for (index, thing) in world.things.all.iter().enumerate().filter(|(_, own)| own.map == map && own.goes_about())
        {
            let is_at_post = thing.sites == [None] && world.zone_at(map, thing.entity.cell) == zone;
            let is_near = if is_at_post { Term::TRUE } else { terms.maybe(Doubt::Whereabouts(name_of(&thing.entity))) };
            meetings.push((index, terms.and(world.presences[index].responds, is_near)));
        }
        let mut is_calm = Term::TRUE;
        for &roamer in &class.roamers {
            let parts = [
                world.presences[roamer].is_there,
                terms.maybe(Doubt::Whereabouts(name_of(&world.things.all[roamer].entity))),
            ];
            let catches = terms.all(parts);
            is_calm = terms.and_not(is_calm, catches);
        }
        let meetings: Vec<(usize, Term)> =
            meetings.into_iter().map(|(thing, when)| (thing, terms.and(is_calm, when))).collect();
        let mut edges = vec![(Term::TRUE, location, None)];
        for (thing, when) in
            meetings.into_iter().chain(class.roamers.iter().map(|&own| (own, world.presences[own].is_there)))
        {
            if when != Term::FALSE {
                let meeting = self.place(Place::Meet(thing));
                edges.push((when, self.stand_in(zone, meeting), Some(Act::Meet(thing))));
            }
        }
        for &(to, when) in &world.zones[zone].exits {
            let tread = self.place(Place::Tread(to, world.class(to).region != class.region));
            edges.push((self.formulas.terms.and(is_calm, when), tread, Some(Act::Enter(to))));
        }
        self.waiting(edges)
    }

    pub(super) fn tread(&mut self, zone: usize, is_from_outside: bool) -> Location {
        let (world, class) = (self.world, self.world.class(zone));
        let (mut talkers, mut none) =
            class.cell.map_or((Vec::new(), Term::TRUE), |cell| self.talkers(world.zones[zone].map, cell));
        if let Some(region) = class.region.filter(|_| is_from_outside) {
            talkers.push((region, self.formulas.terms.and(none, world.presences[region].responds)));
            none = self.formulas.terms.and_not(none, world.presences[region].responds);
        }
        let mut edges = vec![(none, self.place(Place::Zone(zone)), None)];
        for (thing, when) in talkers.into_iter().filter(|(_, when)| *when != Term::FALSE) {
            let meeting = self.place(Place::Meet(thing));
            edges.push((when, self.stand_in(zone, meeting), None));
        }
        self.add(fork(edges))
    }

    pub(super) fn meet(&mut self, index: usize, location: Location) -> Location {
        let (build, thing) = (self.build, &self.world.things.all[index]);
        let (entity, hash) = (&thing.entity, entity_hash(self.world.things.maps[thing.map].0, &thing.id));
        self.probe(Spot::Met(hash), location, Term::TRUE);
        let mut next = match build.talk_of(entity) {
            Some(node) => self.talk(node),
            None => self.place(Place::Depart),
        };
        if let Some(name) = build.field_of(entity, FieldType::Map) {
            let entrance = build.field_of(entity, FieldType::Entrance).map(Into::into);
            let cell = entrance.as_ref().and_then(|id| Some(build.project.map(name)?.entity(id)?.cell));
            let (number, is_new) = self.legend.departures.insert_full((name.into(), entrance));
            if is_new {
                let resume = self.place(Place::Resume);
                let arrival = self.world.things.map_named(name).map_or(resume, |map| self.arrive(map, cell, resume));
                let departure = self.set_number(Variable::Departure, 0, arrival);
                self.departures.push(departure);
            }
            next = self.set_number(Variable::Departure, number + 1, next);
        }
        if entity.kind == ENCOUNTER_KIND {
            let (battle, depart) =
                (self.battle(Sequel::Encounter(index), &Matchup::of_encounter(entity)), self.place(Place::Depart));
            let answer = self.if_before_party(index, battle, depart);
            let answer = self.set_number(Variable::Challenger, 0, answer);
            self.challengers.insert(index + 1, answer);
            next = self.set_number(Variable::Challenger, index + 1, next);
        }
        if let Some(item) = build.gift_of(entity) {
            let (one, gone) = (self.formulas.terms.number(1), self.remove(index, next));
            next = self.hand_over(item, true, Some(one), gone).unwrap_or(next);
        }
        let Some(key) = entity.text(NEEDS_FIELD) else { return next };
        let (has_key, unlock) = (self.holds(key), self.set(Variable::Unlocked(index), Term::TRUE, next));
        self.probe(Spot::Unlocked(hash), unlock, Term::TRUE);
        let (is_unlocked, resume) = (self.formulas.terms.read(Variable::Unlocked(index)), self.place(Place::Resume));
        let locked = self.branch(has_key, unlock, resume);
        self.branch(is_unlocked, next, locked)
    }

    fn holds(&mut self, item: &str) -> Term {
        let Some((slot, _, declared)) =
            self.build.program.symbols.slots.get_full(&format!("${}", item.trim_start_matches('$')))
        else {
            return Term::FALSE;
        };
        let (value, zero) = (self.formulas.slot(slot), self.formulas.terms.number(0));
        let terms = &mut self.formulas.terms;
        let holds = match Type::of(&self.build.program.symbols.default_value(declared.holds)) {
            Type::Bool => value,
            Type::Number => terms.add(Form::Binary(value, Operator::Greater, zero)),
            _ => Term::FALSE,
        };
        let works = terms.fails(holds);
        let works = terms.not(works);
        terms.and(works, holds)
    }

    /// Tests whether a thing shows on the party's map.
    pub(super) fn if_before_party(&mut self, thing: usize, then: Location, otherwise: Location) -> Location {
        let parts = [self.is_on(self.world.things.all[thing].map), self.world.presences[thing].is_there];
        let (is_there, is_astray) = (self.formulas.terms.all(parts), self.formulas.terms.read(Variable::Astray));
        let (known, unknown) = (self.branch(is_there, then, otherwise), self.perhaps(Doubt::Command, then, otherwise));
        self.branch(is_astray, unknown, known)
    }

    /// Anything may be met whose condition holds. What was spawned unseen may start any node, or any battle.
    pub(super) fn astray(&mut self, location: Location) -> Step {
        let (maybe, mut edges) = (self.formulas.terms.maybe(Doubt::Command), vec![(Term::TRUE, location, None)]);
        for (thing, own) in self.world.presences.iter().enumerate().filter(|(_, own)| own.responds != Term::FALSE) {
            edges.push((
                self.formulas.terms.and(own.is_due, maybe),
                self.place(Place::Meet(thing)),
                Some(Act::Meet(thing)),
            ));
        }
        if self.world.things.has_computed_spawn {
            edges.extend(self.build.program.titles().map(|title| (maybe, self.talk(title), None)));
            edges.push((maybe, self.any_result(location), None));
        }
        self.waiting(edges)
    }

    pub(super) fn over(&mut self) -> Step {
        let stages = self.legend.stages.iter().map(|stage| self.places[&Place::Stage(stage.clone())]);
        let ways: Vec<(usize, Location)> =
            [self.places[&Place::Depart]].into_iter().chain(stages).enumerate().collect();
        let switch = self.switch(Variable::Resume, ways);
        let switch = self.add(switch);
        goto(self.set_number(Variable::Hub, 0, switch))
    }

    pub(super) fn depart(&mut self) -> Step {
        let ways: Vec<Location> = [self.places[&Place::Resume]].into_iter().chain(self.departures.clone()).collect();
        let leave = self.switch(Variable::Departure, ways.into_iter().enumerate());
        let ways: Vec<(usize, Location)> = [(0, self.add(leave))].into_iter().chain(self.challengers.clone()).collect();
        let fight = self.switch(Variable::Challenger, ways);
        let (has_ended, fight) = (self.formulas.terms.read(Variable::Ended), self.add(fight));
        goto(self.branch(has_ended, self.places[&Place::Finished], fight))
    }

    pub(super) fn resume(&mut self, between_talks: Location, astray: Location) -> Step {
        let zones = self.stands.iter().filter(|&&zone| zone > 0).map(|&zone| (zone, self.places[&Place::Zone(zone)]));
        let ways: Vec<(usize, Location)> = [(0, between_talks)].into_iter().chain(zones).collect();
        let switch = self.switch(Variable::Zone, ways);
        let (is_astray, switch) = (self.formulas.terms.read(Variable::Astray), self.add(switch));
        goto(self.branch(is_astray, astray, switch))
    }
}
