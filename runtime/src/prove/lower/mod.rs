//! Builds the graph of a game, place by place from its beginning.

mod battles;
mod commands;
mod talks;
mod walks;

use std::collections::{BTreeSet, HashMap};

use cartouche_formats::Id;
use indexmap::{IndexMap, IndexSet};

use super::formulas::Formulas;
use super::graph::{Act, Edge, Graph, Location, Place, Stage, Step};
use super::opening::Opening;
use super::term::{Term, Variable};
use super::zones::World;
use crate::story::{Saliency, Spot};
use crate::world::{Build, Commands, Start};

/// What the numbers in the world's variables stand for, each less one.
#[derive(Default)]
pub struct Legend {
    pub stages: IndexSet<Stage>,
    /// A map, and the entity to arrive at.
    pub departures: IndexSet<(String, Option<Id>)>,
}

pub struct Lowering<'a> {
    build: &'a Build,
    opening: &'a Opening,
    commands: &'a Commands<'a>,
    world: &'a World<'a>,
    formulas: Formulas<'a>,
    saliency: Saliency,
    steps: Vec<Step>,
    places: IndexMap<Place, Location>,
    probes: HashMap<Spot, Vec<(Location, Term)>>,
    endings: Vec<Location>,
    strays: Vec<Location>,
    legend: Legend,
    /// For each title, the map that it brings the party to.
    hub_maps: HashMap<usize, usize>,
    /// Where play can go on when a node returns to callers that are not known.
    returns: Vec<Location>,
    /// The zones that the party can be in when a talk ends, and the encounters that can then fight.
    stands: BTreeSet<usize>,
    challengers: IndexMap<usize, Location>,
    departures: Vec<Location>,
}

impl<'a> Lowering<'a> {
    pub fn new(
        build: &'a Build,
        opening: &'a Opening,
        commands: &'a Commands<'a>,
        world: &'a World<'a>,
        formulas: Formulas<'a>,
    ) -> Self {
        let hubs = build.program.titles().enumerate().filter(|_| !world.things.maps.is_empty()).filter_map(
            |(index, title)| {
                let node = build.node(title).filter(|node| node.value("kind") == Some("hub"))?;
                Some((index, world.things.map_named(node.value("map")?)?))
            },
        );
        let (steps, places, probes, endings, strays, legend, returns, stands, challengers, departures) =
            Default::default();
        Self {
            build,
            opening,
            commands,
            world,
            formulas,
            saliency: saliency(build),
            steps,
            places,
            probes,
            endings,
            strays,
            legend,
            hub_maps: hubs.collect(),
            returns,
            stands,
            challengers,
            departures,
        }
    }

    pub fn finish(mut self, asked: Vec<Term>) -> (Graph, Legend) {
        self.place(Place::Beginning);
        // These choose among what the others have made, so they come last. They lead to no place but these.
        let last = [Place::Return, Place::Over, Place::Depart, Place::Resume];
        last.iter().chain([&Place::Finished]).for_each(|place| _ = self.place(place.clone()));
        let between = self.place(if self.opening.entries.is_empty() { Place::Finished } else { Place::Waiting });
        let astray = self.place(Place::Astray);
        let mut next = 0;
        while let Some((place, &location)) = self.places.get_index(next) {
            if !last.contains(place) {
                self.steps[location] = self.step_of(place.clone(), location);
            }
            next += 1;
        }
        let steps = [self.unknown_return(), self.over(), self.depart(), self.resume(between, astray)];
        last.iter().zip(steps).for_each(|(place, step)| self.steps[self.places[place]] = step);
        let slots = self
            .opening
            .game_variables
            .iter()
            .filter_map(|&slot| self.formulas.terms.variables.get_index_of(&Variable::Slot(slot)));
        let game_variables = slots.collect();
        let Self { steps, places, probes, endings, strays, .. } = self;
        (
            Graph { terms: self.formulas.terms, steps, places, probes, endings, strays, game_variables, asked },
            self.legend,
        )
    }

    fn step_of(&mut self, place: Place, location: Location) -> Step {
        match place {
            Place::Beginning => {
                let starts = self
                    .opening
                    .starts
                    .iter()
                    .map(|start| (Term::TRUE, self.begin(start), Some(Act::Begin(start.clone()))));
                let edges = starts.collect();
                self.waiting(edges)
            }
            Place::Waiting => {
                let talks = self
                    .opening
                    .entries
                    .iter()
                    .map(|title| (Term::TRUE, self.talk(title), Some(Act::Talk(title.clone()))));
                let edges = talks.collect();
                self.waiting(edges)
            }
            Place::Enter(callers, title) => goto(self.enter(&callers, title, location)),
            Place::At(callers, body, at) => goto(self.instruction(&callers, (body, at), location)),
            Place::Rest(callers, body, at) => self.rest(&callers, (body, at), location),
            Place::Zone(zone) => self.zone(zone, location),
            Place::Tread(zone, is_from_outside) => goto(self.tread(zone, is_from_outside)),
            Place::Meet(thing) => goto(self.meet(thing, location)),
            Place::Astray => self.astray(location),
            Place::Stage(stage) => self.stage(&stage, location),
            _ => Step::Fork(Vec::new()),
        }
    }

    fn begin(&mut self, start: &Start) -> Location {
        let (node, home) = match start {
            Start::Node(node) => (Some(node.clone()), self.build.home_of(node)),
            _ => (self.build.first_node(), None),
        };
        let next = match node {
            Some(node) => self.talk(&node),
            None => self.place(Place::Resume),
        };
        let (name, cell) = home.unzip();
        match name.or(self.build.first_map()).and_then(|name| self.world.things.map_named(&name)) {
            Some(map) => self.arrive(map, cell, next),
            None => next,
        }
    }

    fn place(&mut self, place: Place) -> Location {
        *self.places.entry(place).or_insert_with(|| {
            self.steps.push(Step::Fork(Vec::new()));
            self.steps.len() - 1
        })
    }

    fn add(&mut self, step: Step) -> Location {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn probe(&mut self, spot: Spot, location: Location, when: Term) {
        self.probes.entry(spot).or_default().push((location, when));
    }

    /// A choice, before which the game may set its variables.
    fn waiting(&mut self, edges: Vec<(Term, Location, Option<Act>)>) -> Step {
        match self.opening.game_variables.is_empty() {
            true => fork(edges),
            false => Step::Free { is_sure: true, next: self.add(fork(edges)) },
        }
    }

    /// Where a game can set its variables, though a replay cannot.
    fn freed(&mut self, next: Location) -> Location {
        if self.opening.game_variables.is_empty() { next } else { self.add(Step::Free { is_sure: false, next }) }
    }

    fn set(&mut self, variable: Variable, value: Term, next: Location) -> Location {
        let variable = self.formulas.terms.index(variable);
        self.add(Step::Set { variable, value, next })
    }

    fn set_number(&mut self, variable: Variable, number: usize, next: Location) -> Location {
        let value = self.formulas.terms.number(number);
        self.set(variable, value, next)
    }

    fn is_read(&self, variable: Variable) -> bool {
        self.formulas.terms.variables.contains_key(&variable)
    }

    fn branch(&mut self, when: Term, then: Location, otherwise: Location) -> Location {
        match when {
            Term::TRUE => then,
            Term::FALSE => otherwise,
            _ => {
                let unless = self.formulas.terms.not(when);
                self.add(fork(vec![(when, then, None), (unless, otherwise, None)]))
            }
        }
    }

    /// Goes where the number in a variable says.
    fn switch(&mut self, variable: Variable, ways: impl IntoIterator<Item = (usize, Location)>) -> Step {
        fork(ways.into_iter().map(|(number, to)| (self.formulas.terms.is(variable, number), to, None)).collect())
    }
}

pub fn saliency(build: &Build) -> Saliency {
    build.project.manifest().map(|manifest| manifest.value().saliency).unwrap_or_default()
}

fn fork(edges: Vec<(Term, Location, Option<Act>)>) -> Step {
    Step::Fork(
        edges
            .into_iter()
            .filter(|(when, ..)| *when != Term::FALSE)
            .map(|(when, to, act)| Edge { when, to, act })
            .collect(),
    )
}

fn goto(to: Location) -> Step {
    fork(vec![(Term::TRUE, to, None)])
}
