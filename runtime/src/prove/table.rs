//! A real game that nobody watches, with a record of what was done to it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use cartouche_formats::Value;
use cartouche_formats::map::Cell;

use crate::battle::{Command, Phase};
use crate::noise::Dice;
use crate::story::{Ask, Origin, RunError, Spot, Watch};
use crate::world::{Build, Game, Input, Sight, Start};

pub type Asks = Arc<HashMap<Spot, Vec<(usize, Ask)>>>;

/// A playthrough from the beginning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Path {
    pub seed: u64,
    pub start: Start,
    /// What the game has set before play begins.
    pub variables: BTreeMap<String, Value>,
    pub inputs: Vec<Input>,
    /// The number of each option taken, counting the open ones from 1.
    pub choices: Vec<usize>,
}

impl Path {
    /// The game at its end, or as far as an edited project lets it go.
    pub fn play(&self, build: &Build) -> Game {
        let mut game = Game::knowing(build.clone(), &self.start, self.seed, &self.variables);
        self.inputs.iter().all(|input| game.input(input.clone()));
        // What happened on the way is no news at its end.
        drop((game.take_notices(), game.take_sounds()));
        game
    }

    /// The options taken.
    pub fn options(&self) -> impl Iterator<Item = &Origin> {
        self.inputs.iter().filter_map(|input| if let Input::Choose(option) = input { Some(option) } else { None })
    }

    /// Whether its start, its seed and its choices are all that there is to it.
    pub fn is_only_choices(&self) -> bool {
        self.variables.is_empty() && self.inputs.iter().all(|input| matches!(input, Input::Advance | Input::Choose(_)))
    }
}

pub struct Table {
    pub game: Game,
    pub path: Path,
    pub has_begun: bool,
    pub dice: Dice,
}

impl Table {
    pub fn new(build: &Build, seed: u64, asks: &Asks) -> Self {
        let mut game = Game::blank(build.clone(), seed);
        game.is_unseen = true;
        *game.runner.watch() = Some(Watch { asks: asks.clone(), ..Watch::default() });
        let path =
            Path { seed, start: Start::Beginning, variables: BTreeMap::new(), inputs: Vec::new(), choices: Vec::new() };
        Self { game, path, has_begun: false, dice: Dice::new(Cell::new((seed >> 32) as i32, 0), seed as u32, 3) }
    }

    pub fn begin(&mut self, start: &Start) {
        (self.path.start, self.has_begun) = (start.clone(), true);
        self.game.begin(start);
    }

    /// Returns whether it could be done.
    pub fn give(&mut self, input: Input) -> bool {
        if let (Input::Set(name, value), false) = (&input, self.has_begun) {
            self.path.variables.insert(name.clone(), value.clone());
            return self.game.runner.set(name, value.clone()).is_ok();
        }
        if let Input::Choose(wanted) = &input {
            let mut open = self.game.talk().into_iter().flat_map(|talk| &talk.options).filter(|own| own.open);
            self.path.choices.extend(open.position(|own| own.line.origin.is(wanted)).map(|index| index + 1));
        }
        let is_done = self.game.input(input.clone());
        self.path.inputs.extend(is_done.then_some(input));
        drop((self.game.take_notices(), self.game.take_sounds()));
        is_done
    }

    /// The asks that have been answered since this was last called.
    pub fn answers(&mut self) -> Vec<(usize, Value)> {
        self.game.runner.watch().as_mut().map(|watch| std::mem::take(&mut watch.answers)).unwrap_or_default()
    }

    /// Whether a talk has gone round for ever.
    pub fn is_caught(&self) -> bool {
        matches!(
            self.game.stopped_by,
            Some(RunError::SilentLoop { .. } | RunError::EndlessLines { .. } | RunError::EndlessDetours { .. })
        )
    }

    /// What happens next, if the player has no say in it.
    pub fn forced(&self) -> Option<Input> {
        match (self.game.talk(), self.game.fight()) {
            (Some(talk), _) => talk.pause.map(|_| Input::Advance),
            (_, Some(fight)) if !fight.talks.is_empty() => Some(Input::Interrupt),
            (_, Some(fight)) => (fight.battle.phase() == Phase::Deploying).then_some(Input::Order(Command::Begin)),
            _ => self.game.party().filter(|party| !party.path.is_empty()).map(|_| Input::Step),
        }
    }

    /// An input at random; `None` when play is over. `entries` are the nodes that the game may start.
    pub fn whim(&mut self, entries: &[String]) -> Option<Input> {
        if let Some(input) = self.forced() {
            return Some(input);
        }
        let (game, dice) = (Some(&self.game).filter(|_| !self.is_caught())?, &mut self.dice);
        if let Some(talk) = game.talk() {
            let open = || talk.options.iter().filter(|option| option.open);
            return Some(
                open()
                    .nth(dice.index(open().count()))
                    .map_or(Input::Advance, |own| Input::Choose(own.line.origin.clone())),
            );
        }
        if let Some(fight) = game.fight() {
            let cue = fight.battle.cues().nth(dice.index(fight.battle.cues().count() + 1));
            return Some(cue.map_or_else(|| Input::Settle(dice.index(2) == 0), |node| Input::Cue(node.into())));
        }
        if game.is_in_battle() {
            return Some(Input::Settle(dice.index(2) == 0));
        }
        let mut goals: Vec<Cell> =
            game.entities().filter(|(_, own)| game.responds(own)).map(|(_, own)| own.cell).collect();
        while game.ending().is_none() && !goals.is_empty() {
            let goal = goals.swap_remove(dice.index(goals.len()));
            if game.path_to(goal).is_some() {
                return Some(Input::Walk(goal));
            }
        }
        entries.get(dice.index(entries.len())).filter(|_| game.ending().is_none()).cloned().map(Input::Talk)
    }

    /// The last input that was a decision.
    pub fn last_move(&self) -> Option<&Input> {
        self.path.inputs.iter().rfind(|own| !matches!(own, Input::Advance | Input::Step | Input::Set(..)))
    }

    /// Plays on at random, and names the node in which play stops, if it soon does.
    pub fn play_out(&mut self) -> Option<String> {
        let mut node = None;
        for _ in 0..3000 {
            node = self.game.runner().node().map(String::from).or(node);
            if !self.whim(&[]).is_some_and(|input| self.give(input)) {
                return node;
            }
        }
        None
    }

    pub fn witness(&self) -> Witness {
        Witness(self.path.clone(), self.game.sight())
    }

    pub fn into_path(self) -> Option<Path> {
        self.witness().into_path(self.game.build())
    }
}

/// A path, and what an unwatched game showed at its end.
#[derive(Clone)]
pub struct Witness(Path, Sight);

impl Witness {
    /// The path, if a game that keeps its records comes to the same place by it.
    pub fn into_path(self, build: &Build) -> Option<Path> {
        (self.0.play(build).sight() == self.1).then_some(self.0)
    }
}
