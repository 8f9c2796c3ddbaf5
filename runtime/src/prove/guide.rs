//! Steers a real game by a plan: wherever the player has a say, it takes the step that the plan found first.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};

use cartouche_formats::map::Cell;
use pathfinding::prelude::astar;

use super::graph::{Act, Location, Step};
use super::model::Model;
use super::search::Plan;
use super::set::Set;
use super::space::{Reading, Space};
use super::table::Table;
use super::term::Variable;
use crate::world::{Game, Input, Land, Terrain};

/// A real game's state at one moment, as cells. Each variable is read when it is first needed.
pub struct Glance<'a> {
    model: &'a Model<'a>,
    game: &'a Game,
    cells: RefCell<HashMap<usize, usize>>,
}

impl<'a> Glance<'a> {
    pub fn new(model: &'a Model<'a>, game: &'a Game) -> Self {
        Self { model, game, cells: RefCell::default() }
    }

    fn cell(&self, space: &Space, variable: usize) -> usize {
        *self.cells.borrow_mut().entry(variable).or_insert_with(|| {
            let value = self.model.read(self.game, self.model.graph.terms.variables.keys()[variable]);
            space.domains[variable].cells_of(&value).first().copied().unwrap_or(space.first[variable])
        })
    }

    pub fn is_in(&self, space: &Space, set: &Set) -> bool {
        set.contains(|bit| space.bit_of(bit, self.cell(space, space.owners[usize::from(bit)])))
    }

    /// The values of the game's own variables that lead on soonest, where they differ from the present ones.
    fn settings(&self, space: &Space, plan: &Plan, next: Location) -> Vec<Input> {
        let own = &self.model.graph.game_variables;
        let narrowed = |set: &Set| {
            let bits = set
                .bits()
                .iter()
                .map(|&bit| (bit, space.owners[usize::from(bit)]))
                .filter(|(_, owner)| !own.contains(owner));
            set.given(bits.map(|(bit, owner)| (bit, space.bit_of(bit, self.cell(space, owner)))))
        };
        let mut wanted =
            plan.earliest(next, |set| !narrowed(set).is_empty()).map(|(_, set)| narrowed(set)).unwrap_or_default();
        let mut inputs: Vec<Input> = Vec::new();
        for &variable in own {
            let (now, cells) = (self.cell(space, variable), 0..space.domains[variable].cells.len());
            let Some(cell) =
                [now].into_iter().chain(cells).find(|&cell| !space.given(&wanted, variable, cell).is_empty())
            else {
                break;
            };
            wanted = space.given(&wanted, variable, cell);
            if let (Variable::Slot(slot), true) = (self.model.graph.terms.variables.keys()[variable], cell != now) {
                let name = self.game.build().program.symbols.slots.keys()[slot].clone();
                inputs.push(Input::Set(name, space.domains[variable].example(cell)));
            }
        }
        inputs
    }
}

pub struct Guide<'a> {
    pub model: &'a Model<'a>,
    pub space: &'a mut Space,
    /// The rest of a walk.
    pub walk: VecDeque<Cell>,
}

impl Guide<'_> {
    /// Gives one input. Returns `false` if the plan has no way on from here.
    pub fn step(&mut self, table: &mut Table, plan: &Plan) -> bool {
        if table.game.talk().is_some() || table.game.is_in_battle() {
            self.walk.clear();
        }
        if let Some(input) = table.forced() {
            return table.give(input);
        } else if self.walk.pop_front().is_some_and(|cell| table.give(Input::Walk(cell))) {
            return true;
        }
        self.walk.clear();
        let (model, graph) = (self.model, &self.model.graph);
        let Some(mut location) = model.locate(table) else {
            return table.whim(&[]).is_some_and(|input| table.give(input));
        };
        if let Step::Free { next, .. } = graph.steps[location] {
            Glance::new(model, &table.game)
                .settings(self.space, plan, next)
                .into_iter()
                .for_each(|input| _ = table.give(input));
            location = next;
        }
        let Step::Fork(edges) = &graph.steps[location] else { return false };
        if let [only] = &edges[..]
            && only.act == Some(Act::Advance)
            && !plan.states(only.to).is_empty()
        {
            return table.give(Input::Advance);
        }
        let (glance, mut acts) = (Glance::new(model, &table.game), Vec::<(usize, &Act)>::new());
        for edge in edges {
            if let Some((act, &(time, _))) =
                edge.act.as_ref().zip(plan.earliest(edge.to, |set| glance.is_in(self.space, set)))
            {
                let open = self.space.truth(graph, edge.when, Reading::May);
                acts.extend(glance.is_in(self.space, &open).then_some((time, act)));
            }
        }
        acts.sort_by_key(|(time, _)| *time);
        // Where the model is not exact, its best step can lead in a circle. A later try sometimes takes another.
        if table.path.seed > 0 && table.dice.index(8) == 0 {
            let first = table.dice.index(acts.len());
            acts.rotate_left(first);
        }
        acts.into_iter().any(|(_, act)| self.perform(table, act))
    }

    fn perform(&mut self, table: &mut Table, act: &Act) -> bool {
        let input = match act {
            Act::Begin(start) => {
                table.begin(start);
                return true;
            }
            Act::Advance => Some(Input::Advance),
            Act::Choose(index) => {
                let option = table.game.talk().and_then(|talk| talk.options.get(*index)).filter(|own| own.open);
                option.map(|own| Input::Choose(own.line.origin.clone()))
            }
            Act::Talk(node) => Some(Input::Talk(node.clone())),
            Act::Cue(node) => Some(Input::Cue(node.clone())),
            Act::Settle(has_won) => Some(Input::Settle(*has_won)),
            Act::Enter(_) | Act::Meet(_) => {
                self.walk = self.route(&table.game, act).unwrap_or_default().into();
                self.walk.pop_front().map(Input::Walk)
            }
        };
        input.is_some_and(|input| table.give(input))
    }

    /// The cells to set off for, one after another, so that the party leaves its zone only by its last step.
    fn route(&self, game: &Game, act: &Act) -> Option<Vec<Cell>> {
        let (world, party, land) =
            (&self.model.world, game.party()?, Land { map: game.map()?, art: &game.build().art });
        let (map, grid) = (world.things.map_named(&party.map)?, land.grid());
        let (own, zone_of) = (world.zone_at(map, party.cell), |cell: Cell| world.zone_at(map, cell));
        let (target, zone) = match *act {
            Act::Enter(zone) => (world.zones[zone].cell, Some(zone)),
            Act::Meet(thing) => (land.map.entity(&world.things.all[thing].id)?.cell, None),
            _ => return None,
        };
        let occupied = game.occupied();
        let steps = |&from: &Cell| {
            let steps = land.steps(from, |cell| occupied.contains(&cell));
            Vec::from_iter(
                steps.filter(|(to, _)| zone_of(*to) == own || Some(zone_of(*to)) == zone).map(|(to, _)| (to, 1)),
            )
        };
        let has_arrived = |&cell: &Cell| match zone {
            Some(zone) => zone_of(cell) == zone,
            None => grid.distance(cell, target) <= 1 && land.is_level(cell, target),
        };
        let Some((mut cells, _)) = astar(&party.cell, steps, |&cell| grid.distance(cell, target), has_arrived) else {
            return zone.is_none().then(|| vec![target]);
        };
        cells.extend(zone.is_none().then_some(target));
        let last = *cells.last()?;
        let is_direct =
            game.path_to(last).is_some_and(|path| path.iter().all(|&cell| cell == last || zone_of(cell) == own));
        Some(if is_direct { vec![last] } else { cells.split_off(1) })
    }
}
