//! The steps of a battle: its talks, the parts of its stage, and either result.

use cartouche_formats::Value;
use cartouche_formats::map::{Entity, Map};
use cartouche_formats::pack::FieldType;

use super::{Lowering, fork, goto};
use crate::battle::{EVENT_KIND, NEXT_PART_KIND};
use crate::prove::Doubt;
use crate::prove::graph::{Act, Location, Place, Sequel, Stage, Step};
use crate::prove::term::{Term, Variable};
use crate::story::symbols::Type;
use crate::world::{BATTLE_WON, Build, Matchup};

fn is_certain(build: &Build, entity: &Entity) -> bool {
    build.field_of(entity, FieldType::Condition).is_none()
}

/// Whether an event plays as its battle begins, whatever the sides do.
fn opens(build: &Build, event: &Entity) -> bool {
    let is_first_round = matches!(event.fields.get("round"), Some(Value::Number(round)) if (1.0..2.0).contains(round));
    is_first_round && event.text("death").is_none() && is_certain(build, event)
}

fn marks<'a>(map: &'a Map, kind: &'a str, field: &'a str) -> impl Iterator<Item = (&'a Entity, &'a str)> {
    map.entities().filter(move |(_, own)| own.kind == kind).filter_map(move |(_, own)| Some((own, own.text(field)?)))
}

impl<'a> Lowering<'a> {
    /// One that cannot begin counts as lost, with no talk about it.
    pub(super) fn battle(&mut self, sequel: Sequel, matchup: &Matchup) -> Location {
        let next = match &sequel {
            Sequel::Story(callers, body, at) => self.place(Place::At(callers.clone(), *body, *at)),
            Sequel::Encounter(_) => self.place(Place::Depart),
        };
        let failure = self.record(Term::FALSE, next);
        if self.build.setup(matchup, None).is_err() {
            return failure;
        }
        let (is_free, first) =
            (self.formulas.terms.is(Variable::Resume, 0), self.first_stage(sequel, matchup.map.clone()));
        let first = self.set_number(Variable::Hub, 0, first);
        self.branch(is_free, first, failure)
    }

    fn openers(&self, map: Option<&str>) -> Vec<&'a str> {
        let events = map
            .and_then(|name| self.build.project.map(name))
            .into_iter()
            .flat_map(|map| marks(map, EVENT_KIND, "talk"));
        events.filter(|(event, _)| opens(self.build, event)).map(|(_, talk)| talk).collect()
    }

    fn first_stage(&mut self, sequel: Sequel, map: Option<String>) -> Location {
        self.place(Place::Stage(Stage { sequel, openers_left: self.openers(map.as_deref()).len(), map }))
    }

    /// Plays a talk, and goes on at a stage.
    fn interrupt(&mut self, talk: &str, stage: Stage) -> Location {
        self.place(Place::Stage(stage.clone()));
        let (number, talk) = (self.legend.stages.insert_full(stage).0, self.talk(talk));
        self.set_number(Variable::Resume, number + 1, talk)
    }

    pub(super) fn stage(&mut self, stage: &Stage, location: Location) -> Step {
        let (build, openers) = (self.build, self.openers(stage.map.as_deref()));
        if let Some(left) = stage.openers_left.checked_sub(1) {
            return goto(
                self.interrupt(openers[openers.len() - 1 - left], Stage { openers_left: left, ..stage.clone() }),
            );
        }
        // With no map of its own, it is fought on whichever a region pins.
        let is_pinned = |name: &str| {
            self.world.things.has_computed_battle
                || self.world.things.all.iter().any(|own| {
                    own.entity.kind == crate::world::REGION_KIND && own.entity.text("battlefield") == Some(name)
                })
        };
        let fields = build.project.maps().filter(|(name, map)| {
            map.battle.is_some() && stage.map.as_deref().map_or_else(|| is_pinned(name), |own| own == *name)
        });
        let (fields, maybe) = (Vec::from_iter(fields.map(|(_, map)| &**map)), self.formulas.terms.maybe(Doubt::Battle));
        let mut edges = vec![
            (Term::TRUE, location, None),
            (Term::TRUE, self.result(&stage.sequel, false), Some(Act::Settle(false))),
        ];
        for (_, talk) in fields
            .iter()
            .flat_map(|map| marks(map, EVENT_KIND, "talk"))
            .filter(|(event, _)| stage.map.is_none() || !opens(build, event))
        {
            edges.push((maybe, self.interrupt(talk, stage.clone()), Some(Act::Cue(talk.into()))));
        }
        let parts: Vec<(&Entity, &str)> = fields.iter().flat_map(|map| marks(map, NEXT_PART_KIND, "map")).collect();
        let is_sure = parts.first().is_none_or(|(first, next)| {
            stage.map.is_some() && is_certain(build, first) && build.battle_map(next).is_ok()
        });
        let mut wins: Vec<Location> =
            Vec::from_iter((parts.is_empty() || !is_sure).then(|| self.result(&stage.sequel, true)));
        for (marker, map) in parts.into_iter().take(if is_sure { 1 } else { usize::MAX }) {
            let next = Stage {
                sequel: stage.sequel.clone(),
                map: Some(map.into()),
                openers_left: self.openers(Some(map)).len(),
            };
            wins.push(match marker.text("talk") {
                Some(talk) => self.interrupt(talk, next),
                None => self.place(Place::Stage(next)),
            });
        }
        let win =
            self.add(fork(wins.into_iter().map(|to| (if is_sure { Term::TRUE } else { maybe }, to, None)).collect()));
        edges.push((Term::TRUE, win, Some(Act::Settle(true))));
        self.waiting(edges)
    }

    fn result(&mut self, sequel: &Sequel, has_won: bool) -> Location {
        let next = match *sequel {
            Sequel::Story(ref callers, body, at) => self.place(Place::At(callers.clone(), body, at)),
            Sequel::Encounter(thing) => {
                let (depart, after) = (
                    self.place(Place::Depart),
                    self.world.things.all[thing].entity.text(if has_won { "won" } else { "lost" }),
                );
                let ways = [after.map_or(depart, |node| self.talk(node)), depart];
                let [talk, depart] = ways.map(|next| if has_won { self.remove(thing, next) } else { next });
                self.if_before_party(thing, talk, depart)
            }
        };
        let next = self.set_number(Variable::Resume, 0, next);
        self.record(if has_won { Term::TRUE } else { Term::FALSE }, next)
    }

    pub(super) fn any_result(&mut self, next: Location) -> Location {
        let maybe = self.formulas.terms.maybe(Doubt::Command);
        self.record(maybe, next)
    }

    fn record(&mut self, has_won: Term, next: Location) -> Location {
        let found = self.build.program.symbols.slots.get_full(BATTLE_WON);
        let Some((slot, ..)) = found.filter(|(.., own)| own.holds == Type::Bool && !own.is_smart()) else {
            return next;
        };
        self.formulas.slot(slot);
        self.set(Variable::Slot(slot), has_won, next)
    }
}
