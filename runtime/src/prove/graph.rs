//! The model of a game: places in play, joined by steps that test or change the state.
//!
//! Every state at a fork has an edge that real play can take. Where the player may be stuck, that is one to the fork itself.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::term::{Term, Terms};
use crate::story::Spot;
use crate::world::Start;

/// An index into [`Graph::steps`].
pub type Location = usize;

pub enum Step {
    Fork(Vec<Edge>),
    Set {
        variable: usize,
        value: Term,
        next: Location,
    },
    /// The game sets its own variables. Where it is not sure, a replay cannot.
    Free {
        is_sure: bool,
        next: Location,
    },
}

pub struct Edge {
    pub when: Term,
    pub to: Location,
    /// What the player does to take it.
    pub act: Option<Act>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Begin(Start),
    Advance,
    Choose(usize),
    Talk(String),
    Cue(String),
    Settle(bool),
    /// Walks into a neighbouring zone.
    Enter(usize),
    /// Walks up to a thing.
    Meet(usize),
}

/// The nodes that wait for a detour to return: each one's body, and the instruction that it goes on at.
/// `None` where there are too many to keep apart.
pub type Callers = Option<Vec<(usize, usize)>>;

/// What goes on when a battle is over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sequel {
    Encounter(usize),
    Story(Callers, usize, usize),
}

/// A point in a battle at which no talk is running.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    pub sequel: Sequel,
    pub map: Option<String>,
    /// How many of the talks that open it are still to come.
    pub openers_left: usize,
}

/// The locations that have names, so that each is built once and real play can be found among them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Beginning,
    Enter(Callers, usize),
    At(Callers, usize, usize),
    /// A line or options wait for the player.
    Rest(Callers, usize, usize),
    /// A node returns to callers that are not known.
    Return,
    /// The talk is over.
    Over,
    Depart,
    /// The party is free to walk, wherever it is.
    Resume,
    /// No talk is running, and the game may start one.
    Waiting,
    Zone(usize),
    /// The party steps into a zone; the truth says whether it comes from outside its region.
    Tread(usize, bool),
    Meet(usize),
    /// The party is free to walk, in a world that the model has lost track of.
    Astray,
    Stage(Stage),
    /// Nothing more happens.
    Finished,
}

pub struct Graph {
    pub terms: Terms,
    /// Play begins at the first.
    pub steps: Vec<Step>,
    pub places: IndexMap<Place, Location>,
    /// Where each spot lies, and what must hold there.
    pub probes: HashMap<Spot, Vec<(Location, Term)>>,
    pub endings: Vec<Location>,
    /// Where the model loses track of the world.
    pub strays: Vec<Location>,
    pub game_variables: Vec<usize>,
    /// The terms of the questions.
    pub asked: Vec<Term>,
}

impl Step {
    pub fn successors(&self) -> impl Iterator<Item = Location> {
        let (edges, next) = match self {
            Self::Fork(edges) => (&edges[..], None),
            Self::Set { next, .. } | Self::Free { next, .. } => (&[][..], Some(*next)),
        };
        edges.iter().map(|edge| edge.to).chain(next)
    }
}

impl Place {
    /// Whether real play can be seen to stand here.
    pub fn is_rest(&self) -> bool {
        match self {
            Self::Stage(stage) => stage.openers_left == 0,
            Self::Rest(..) | Self::Beginning | Self::Waiting | Self::Zone(_) | Self::Astray | Self::Finished => true,
            _ => false,
        }
    }
}
