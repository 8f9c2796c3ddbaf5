//! All that a player can do. Every input passes through here, so that a run can be played again.

use std::fmt;

use cartouche_formats::map::Cell;
use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::{Id, Value};
use serde::{Deserialize, Serialize};

use super::state::World;
use super::{Game, Start};
use crate::battle::{Command, Event, Refusal, Side};
use crate::save::Save;
use crate::story::{Origin, Snapshot};

const MOST_STEPS_BACK: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Input {
    Advance,
    Choose(Origin),
    /// Sets off for a cell, or for whoever stands there.
    Walk(Cell),
    /// Reaches the next cell of the walk.
    Step,
    /// Lets so many fixed steps pass on a map that lives.
    Wait(u8),
    /// In a skirmish: goes for the enemy on a cell, or stands there. With no cell, charges.
    Rally(Option<Cell>),
    Order(Command),
    /// Plays the next talk that the battle has asked for.
    Interrupt,
    LeaveFight,
    /// Gives a unit an unlocked ability, or takes it back.
    Equip(String, Option<String>),
    /// To one of the profile's checkpoints.
    Rewind(usize),
    /// Fights one of the profile's unlocked battles again, apart from the story.
    Refight(usize),
    /// Begins anew, and keeps the profile.
    Restart,
    /// To the line or the choice before. This and the rest are a tester's.
    Back,
    Set(String, Value),
    Teleport(String, Cell),
    Reveal(bool),
    /// Begins a node while no talk is running, as a game that hosts a bare folder of scripts does.
    Talk(String),
    /// Sets off a battle's scripted event, by its node.
    Cue(String),
    /// Ends the battle, as won or as lost.
    Settle(bool),
}

/// What is on show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Sight {
    Line(Origin),
    /// The first of the options on offer.
    Options(Origin),
    Pause,
    Land(String, Cell),
    /// The round, and the health of each side.
    Battle(u32, [u32; 2]),
    Skirmish([u32; 2]),
    Ending(String),
    #[default]
    Nothing,
}

/// An input, and what it led to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move(pub Input, pub Sight);

/// As the middle of a sentence.
impl fmt::Display for Sight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "the line “{}” in {}", line.text, line.node),
            Self::Options(first) => write!(f, "a choice in {}", first.node),
            Self::Pause => f.write_str("a pause"),
            Self::Land(map, cell) => write!(f, "cell {cell} of {map}"),
            Self::Battle(round, [own, other]) => {
                write!(f, "round {round} of a battle, with {own} health against {other}")
            }
            Self::Skirmish([own, other]) => write!(f, "a skirmish, with {own} health against {other}"),
            Self::Ending(title) => write!(f, "the ending {title}"),
            Self::Nothing => f.write_str("the end of the dialogue"),
        }
    }
}

impl Move {
    #[doc(hidden)]
    pub fn follow(&mut self, rename: &Rename) {
        match &mut self.0 {
            Input::Choose(option) => option.follow(rename),
            Input::Set(variable, _) => rename.follow(Named::Variable, variable),
            Input::Teleport(map, _) => rename.follow(Named::Map, map),
            Input::Talk(node) | Input::Cue(node) => rename.follow(Named::Node, node),
            _ => {}
        }
        match &mut self.1 {
            Sight::Line(line) | Sight::Options(line) => line.follow(rename),
            Sight::Land(map, _) => rename.follow(Named::Map, map),
            Sight::Ending(title) => rename.follow(Named::Node, title),
            _ => {}
        }
    }
}

impl Game {
    /// Returns whether it could be done. If not, nothing has changed.
    pub fn input(&mut self, input: Input) -> bool {
        if self.is_unseen {
            return self.obey(input);
        }
        // Noted first, so that the report of a crash holds the input that caused it.
        self.moves.push(Move(input.clone(), Sight::Nothing));
        let is_done = self.obey(input);
        self.close_move(is_done);
        is_done
    }

    fn close_move(&mut self, is_done: bool) {
        if let Some(Move(input, _)) = self.moves.pop().filter(|_| is_done) {
            self.profile.count(&input);
            // Up to a second of waiting is one move, so that a recording grows slowly and a save is written once a second.
            let input = match (self.moves.last(), input) {
                (Some(&Move(Input::Wait(before), _)), Input::Wait(now))
                    if u16::from(before) + u16::from(now) <= super::STEPS_PER_SECOND =>
                {
                    self.moves.pop();
                    Input::Wait(before + now)
                }
                (_, input) => input,
            };
            self.take_stock();
            self.moves.push(Move(input, self.sight()));
        }
    }

    fn obey(&mut self, input: Input) -> bool {
        match input {
            Input::Advance if self.talk().is_some_and(|talk| talk.options.is_empty()) => {
                self.remember();
                self.run(|_| Ok(()));
            }
            Input::Choose(wanted) => {
                let mut options = self.talk().into_iter().flat_map(|talk| &talk.options).enumerate();
                let Some((index, option)) = options.find(|(_, own)| own.open && own.line.origin.is(&wanted)) else {
                    return false;
                };
                let line = option.line.clone();
                self.remember();
                self.take_option(index, &line);
            }
            Input::Walk(cell) => return self.set_off(cell),
            Input::Step => return self.take_step(),
            Input::Wait(steps) => return self.wait(steps),
            Input::Rally(cell) => return self.rally(cell),
            Input::Order(command) => return self.command(&command).is_ok(),
            Input::Interrupt
                if self.talk.is_none()
                    && let Some(node) = self.fight.as_mut().and_then(|fight| fight.talks.pop_front()) =>
            {
                self.begin_talk(&node)
            }
            Input::LeaveFight => return self.close_fight(),
            Input::Equip(unit, ability)
                if !self.is_in_battle() && ability.iter().all(|own| self.world.unlocked.contains(own)) =>
            {
                self.world.abilities.retain(|own, given| *own != unit && Some(&*given) != ability.as_ref());
                self.world.abilities.extend(ability.map(|ability| (unit, ability)));
            }
            Input::Rewind(index)
                if let Some(state) = self.profile.checkpoints.get(index).and_then(|own| own.state.clone()) =>
            {
                self.past.clear();
                self.restore(&state);
            }
            Input::Refight(index) => return self.fight_again(index),
            Input::Restart => {
                let seed = self.world.seed.wrapping_add(1);
                self.runner.return_to(&Snapshot::seeded(seed));
                (self.land, self.talk, self.fight, self.failure, self.backlog, self.past) = Default::default();
                self.world = World::new(seed);
                self.begin(&Start::Beginning);
            }
            Input::Back if let Some(state) = self.past.pop_back() => self.restore(&state),
            Input::Set(variable, value) if self.runner.set(&variable, value.clone()).is_ok() => {
                self.arena = None;
                if self.talk.is_some() {
                    self.show_again();
                }
            }
            Input::Teleport(map, cell)
                if !self.is_in_battle() && self.build.project.map(&map).is_some_and(|map| map.is_land()) =>
            {
                self.arrive(&map, Some(cell))
            }
            Input::Reveal(is_revealed) => self.world.is_revealed = is_revealed,
            Input::Talk(node) if self.talk.is_none() && !self.is_in_battle() && self.build.program.has_node(&node) => {
                self.begin_talk(&node)
            }
            Input::Cue(node)
                if self.talk.is_none() && self.fight.as_mut().is_some_and(|fight| fight.battle.drop_cue(&node)) =>
            {
                self.begin_talk(&node)
            }
            Input::Settle(has_won) if let Some(fight) = self.fight.as_mut().filter(|_| self.talk.is_none()) => {
                fight.battle.settle(if has_won { Side::Attacker } else { Side::Defender });
                return self.close_fight();
            }
            Input::Settle(has_won) if self.talk.is_none() => return self.end_skirmish(has_won),
            _ => return false,
        }
        true
    }

    /// Keeps the state to step back to. A line that only leads into its options is one stop with them.
    fn remember(&mut self) {
        let is_a_stop = |talk: &super::Talk| {
            !talk.options.is_empty() || talk.line.as_ref().is_some_and(|line| !line.leads_to_options())
        };
        if !self.is_unseen && self.talk().is_some_and(is_a_stop) {
            self.past.drain(..(self.past.len() + 1).saturating_sub(MOST_STEPS_BACK));
            self.past.push_back(self.state());
        }
    }

    pub fn can_step_back(&self) -> bool {
        !self.past.is_empty()
    }

    /// Moves past the line that is showing. It does nothing while there are options to choose from.
    pub fn advance(&mut self) {
        self.input(Input::Advance);
    }

    /// Takes one of [`super::Talk::options`], if it is open.
    pub fn choose(&mut self, index: usize) {
        if let Some(option) = self.talk().and_then(|talk| talk.options.get(index)) {
            self.input(Input::Choose(option.line.origin.clone()));
        }
    }

    /// Sets off for a cell, or for whoever stands there. Returns whether there is a way.
    pub fn walk_to(&mut self, cell: Cell) -> bool {
        self.input(Input::Walk(cell))
    }

    /// Passes a command to the battle. For each [`Event::Talk`] that comes back, give [`Input::Interrupt`] in its turn.
    pub fn order(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        self.moves.push(Move(Input::Order(command.clone()), Sight::Nothing));
        let events = self.command(command);
        self.close_move(events.is_ok());
        events
    }

    /// Leaves a battle that is over: for the next part of its stage, or back to the story.
    pub fn leave_fight(&mut self) {
        self.input(Input::LeaveFight);
    }

    pub fn sight(&self) -> Sight {
        match (self.talk(), self.fight(), self.ending(), self.party()) {
            (Some(talk), ..) => match (talk.options.first(), &talk.line) {
                (Some(option), _) => Sight::Options(option.line.origin.clone()),
                (None, Some(line)) => Sight::Line(line.origin.clone()),
                (None, None) => Sight::Pause,
            },
            (_, Some(fight), ..) => {
                let stacks = |side: Side| fight.battle.stacks().iter().filter(move |stack| stack.side == side);
                let health = Side::BOTH.map(|side| stacks(side).map(|stack| stack.health).fold(0, u32::saturating_add));
                Sight::Battle(fight.battle.round(), health)
            }
            _ if let Some(own) = self.skirmish().filter(|own| own.outcome.is_none()) => Sight::Skirmish(own.health()),
            (_, _, Some(ending), _) => Sight::Ending(ending.into()),
            (.., Some(party)) => Sight::Land(party.map.clone(), party.cell),
            _ => Sight::Nothing,
        }
    }

    /// Tells this sitting from any other.
    #[doc(hidden)]
    pub fn sitting(&self) -> &Id {
        &self.sitting
    }

    /// Where this sitting began, and every input since.
    pub fn recording(&self) -> (&Save, &[Move]) {
        (&self.first, &self.moves)
    }
}
