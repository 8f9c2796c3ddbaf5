//! The prover: what every playthrough of a game can and cannot reach.
//!
//! `lower` builds a graph that mirrors the runner and the world. `search` works backward through it on sets of states,
//! and `guide` steers a real game by what it found. `inquiry` joins the two, and the rest asks it questions.

mod cases;
mod domain;
mod findings;
mod formulas;
mod graph;
mod guess;
mod guide;
mod here;
mod inquiry;
mod lower;
mod model;
mod opening;
mod order;
mod presence;
mod questions;
mod repeats;
mod search;
mod set;
mod shape;
mod simulate;
mod space;
mod survey;
mod table;
mod term;
mod things;
mod traps;
mod zones;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use cartouche_formats::stand_ins::StandIns;
pub use findings::{Finding, Kind, Proof, Verdict, prove};
pub use here::{Extent, Here, Known, Unreached, route, what_holds};
pub use simulate::{Simulation, simulate};
pub use table::Path;

/// Where play begins, what the game may do, and how long to try.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scope {
    /// One node is played once. Several are each open whenever no talk is running. With none, the project decides.
    pub starts: Vec<String>,
    pub game_variables: Vec<String>,
    pub time: Duration,
}

impl Scope {
    pub fn new(stand_ins: &StandIns) -> Self {
        Self {
            starts: Vec::new(),
            game_variables: stand_ins.variables.keys().cloned().collect(),
            time: Duration::from_secs(60),
        }
    }
}

/// Lets another thread follow the work, and stop it.
#[derive(Debug, Default)]
pub struct Control {
    is_cancelled: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

impl Control {
    /// The work soon ends, as if its time had run out.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    fn expect(&self, total: usize) {
        self.total.store(total, Relaxed);
    }

    fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

/// Why a question is left open.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Doubt {
    Time,
    Size,
    Function(String),
    Unbounded(String),
    Random,
    GameVariable,
    Command,
    Terrain(String),
    Nesting,
    Saliency,
    Battle,
    Whereabouts(String),
}

/// The reasons why something is unknown. It prints as sentences.
#[derive(Clone, Debug, PartialEq)]
pub struct Doubts(BTreeSet<Doubt>);

impl From<Doubt> for Doubts {
    fn from(doubt: Doubt) -> Self {
        Self([doubt].into())
    }
}

impl fmt::Display for Doubts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = |doubt: &Doubt| match doubt {
            Doubt::Time => "The time ran out.".into(),
            Doubt::Size => "It depends on too many things at once.".into(),
            Doubt::Function(name) => format!("It depends on the game's function “{name}”."),
            Doubt::Unbounded(name) => format!("It depends on {name}, which has too many values to list."),
            Doubt::Random => "It depends on a random number.".into(),
            Doubt::GameVariable => "It depends on when the game sets its variables.".into(),
            Doubt::Command => "It depends on a command whose effect is known only in play.".into(),
            Doubt::Terrain(name) => format!("It depends on the order in which {name} is repainted."),
            Doubt::Nesting => "It depends on detours or conditions that nest without end.".into(),
            Doubt::Saliency => "It depends on which item of a group has been seen least.".into(),
            Doubt::Battle => "It depends on the course of a battle.".into(),
            Doubt::Whereabouts(name) => format!("It depends on just where {name} stands."),
        };
        let sentences: Vec<String> = self.0.iter().take(3).map(sentence).collect();
        f.write_str(&if sentences.is_empty() { "No replay got there.".into() } else { sentences.join(" ") })
    }
}
