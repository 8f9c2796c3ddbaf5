//! The model of one build, and where a real game stands in it.

use cartouche_formats::Value;

use super::Control;
use super::formulas::Formulas;
use super::graph::{Graph, Location, Place, Sequel, Stage};
use super::guess::Guess;
use super::lower::{Legend, Lowering, saliency};
use super::opening::Opening;
use super::shape::Shape;
use super::table::Table;
use super::term::{Terms, Variable};
use super::things::Things;
use super::zones::World;
use crate::story::code::{Instruction, Operation, Piece};
use crate::story::{Ask, Spot};
use crate::world::{Build, Commands, Game};

pub struct Model<'a> {
    pub world: World<'a>,
    pub graph: Graph,
    pub shape: Shape,
    legend: Legend,
}

impl<'a> Model<'a> {
    /// `None` if it was cancelled.
    pub fn new(build: &'a Build, opening: &Opening, questions: &[(Spot, Ask)], control: &Control) -> Option<Self> {
        let (commands, mut formulas) = (Commands::of(build), Formulas::new(&build.program, Terms::new()));
        read_all(build, &mut formulas);
        let asked = questions.iter().map(|(_, ask)| {
            let parts = [formulas.is_unspent(ask.unspent), formulas.term(&ask.formula)];
            formulas.terms.all(parts)
        });
        let asked = asked.collect();
        let world = World::new(build, Things::gather(build, &commands), &mut formulas, control)?;
        let (mut graph, legend) = Lowering::new(build, opening, &commands, &world, formulas).finish(asked);
        let shape = Shape::of(&graph);
        super::repeats::prune(&mut graph, &shape);
        Some(Self { world, shape, graph, legend })
    }

    pub fn zone(&self, game: &Game) -> usize {
        let zone = |party: &crate::world::Party| {
            Some(self.world.zone_at(self.world.things.map_named(&party.map)?, party.cell))
        };
        game.party().and_then(zone).unwrap_or(0)
    }

    /// Where a game stands while it waits for the player.
    pub fn locate(&self, table: &Table) -> Option<Location> {
        let (game, places) = (&table.game, &self.graph.places);
        let place = match game.runner().frames().split_last() {
            _ if !table.has_begun => Place::Beginning,
            Some((&(body, at), callers)) => {
                let known = places.get(&Place::Rest(Some(callers.into()), body, at));
                return known.or_else(|| places.get(&Place::Rest(None, body, at))).copied();
            }
            None if game.is_in_battle() => Place::Stage(self.stage(game)?),
            None if game.ending().is_some() => Place::Finished,
            None if game.party().is_some() => Place::Zone(self.zone(game)),
            None if places.contains_key(&Place::Waiting) => Place::Waiting,
            None => Place::Finished,
        };
        places.get(&place).copied()
    }

    fn stage(&self, game: &Game) -> Option<Stage> {
        let Some(fight) = game.fight() else {
            let thing = self.world.things.find(&game.party()?.map, &game.skirmish()?.encounter).next()?;
            return Some(Stage { sequel: Sequel::Encounter(thing), map: None, openers_left: 0 });
        };
        let sequels = match &fight.venue.encounter {
            Some(id) => Vec::from_iter(self.world.things.find(&game.party()?.map, id).map(Sequel::Encounter)),
            None => {
                let (&(body, at), callers) = game.runner().frames_before_battle().split_last()?;
                [Some(callers.into()), None].map(|callers| Sequel::Story(callers, body, at)).into()
            }
        };
        // The talk that leads into a part comes before all of those that open it.
        let counts = if fight.battle.round() == 0 { 0..=64 } else { 0..=fight.talks.len() };
        let stages = sequels.into_iter().flat_map(|sequel| {
            let maps = [fight.venue.matchup.map.clone(), None].into_iter();
            Vec::from_iter(
                maps.flat_map(|map| counts.clone().rev().map(move |left| (map.clone(), left)))
                    .map(|(map, openers_left)| Stage { sequel: sequel.clone(), map, openers_left }),
            )
        });
        stages.into_iter().find(|stage| self.graph.places.contains_key(&Place::Stage(stage.clone())))
    }

    /// A variable's value in a real game, whose world is taken not to have strayed.
    pub fn read(&self, game: &Game, variable: Variable) -> Guess {
        let (world, things, (visits, marks)) = (&game.world, &self.world.things, game.runner().counts());
        let changes = |thing: usize| world.changes.get(things.maps[things.all[thing].map].0);
        let change = |thing: usize| changes(thing)?.entities.get(&things.all[thing].id);
        let numbered = |index: Option<usize>| Guess::number(index.map_or(0.0, |index| index as f32 + 1.0));
        match variable {
            Variable::Slot(slot) => {
                (&game.runner().peek(&[Operation::Load(slot)]).unwrap_or(Value::Bool(false))).into()
            }
            Variable::Visited(title) => Guess::Bool(visits[title] > 0),
            Variable::Visits(title) => Guess::number(visits[title] as f32),
            Variable::Mark(mark) => Guess::Bool(marks[mark] > 0),
            Variable::Ended => Guess::Bool(world.ending.is_some()),
            Variable::Zone => Guess::number(self.zone(game) as f32),
            Variable::Astray => Guess::Bool(false),
            Variable::Hub => {
                numbered(game.talk().and_then(|talk| game.build().program.titles.get_index_of(&talk.node)))
            }
            Variable::Challenger => numbered(
                world.challenger.as_ref().zip(game.party()).and_then(|(id, party)| things.find(&party.map, id).next()),
            ),
            Variable::Departure => {
                numbered(world.departure.as_ref().and_then(|own| self.legend.departures.get_index_of(own)))
            }
            Variable::Resume => numbered(self.stage(game).and_then(|stage| self.legend.stages.get_index_of(&stage))),
            Variable::Toggled(thing) => Guess::Bool(change(thing).is_some_and(|own| match &things.all[thing].spawn {
                None => own.is_gone,
                spawn => own.spawn == *spawn && !own.is_gone,
            })),
            Variable::Unlocked(thing) => Guess::Bool(change(thing).is_some_and(|own| own.is_open)),
            Variable::Joined(thing) => Guess::Bool(
                world.companions.iter().any(|name| things.all[thing].entity.text("character") == Some(name)),
            ),
            Variable::Terrain(thing) => {
                let last = changes(thing)
                    .and_then(|own| own.terrain.iter().rfind(|(region, _)| *region == things.all[thing].id));
                numbered(last.and_then(|(_, terrain)| things.all[thing].terrains.iter().position(|own| own == terrain)))
            }
            Variable::Site(thing) => {
                let (own, place) = (&things.all[thing], change(thing).and_then(|own| own.place));
                let cells = |site: usize| self.world.surveys[own.map].sent.get(&(thing, site));
                let sites = || (0..own.sites.len()).filter(|&site| own.sites[site].is_some());
                let site = place.and_then(|(cell, _)| {
                    let known = sites()
                        .filter_map(|site| Some((cells(site)?.iter().position(|own| *own == cell)?, site)))
                        .min();
                    known.map(|(_, site)| site).or_else(|| sites().find(|&site| cells(site).is_none()))
                });
                Guess::number(site.unwrap_or(0) as f32)
            }
        }
    }
}

/// Makes a variable of all that the story reads, so that no step is built for the marks and visits that nothing does.
fn read_all(build: &Build, formulas: &mut Formulas<'_>) {
    let (program, saliency) = (&build.program, saliency(build));
    for (index, body) in program.bodies.iter().enumerate() {
        let ways = program.titles.get(&body.title).filter(|ways| ways.first().is_some_and(|way| way.to == index));
        ways.into_iter().for_each(|ways| drop(formulas.salient(ways, saliency)));
        for instruction in &body.code {
            let mut pieces: Vec<&Piece> = instruction.phrases().flat_map(|phrase| &phrase.pieces).collect();
            match instruction {
                Instruction::Line(_, guard) | Instruction::Test { guard, .. } => _ = formulas.guard(guard),
                Instruction::Options(options) => options.iter().for_each(|(_, way)| _ = formulas.guard(&way.guard)),
                Instruction::Pick(ways) => drop(formulas.salient(ways, saliency)),
                Instruction::Set { slot, value } => _ = (formulas.term(value), formulas.slot(*slot)),
                Instruction::Call(formula) => _ = formulas.term(formula),
                Instruction::Jump(target) | Instruction::Detour(target) => {
                    if let crate::story::code::Target::Computed(formula) = target {
                        formulas.term(formula);
                    }
                }
                Instruction::Command(own) => pieces.extend(own),
                _ => {}
            }
            for piece in pieces {
                if let Piece::Value(formula) = piece {
                    formulas.term(formula);
                }
            }
        }
    }
}
