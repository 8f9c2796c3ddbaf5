//! Turn-based battles, apart from drawing: [`Command`]s go in and [`Event`]s come out.
//!
//! The rules use whole numbers alone, so a seed gives the same battle on any machine.

#[doc(hidden)]
pub mod balance;
mod blows;
mod board;
mod opponent;
mod orders;
mod powers;
mod saved;
mod setup;
mod stack;
#[doc(hidden)]
pub mod survey;
mod turns;

use std::sync::Arc;

pub use blows::Forecast;
pub(crate) use blows::{Blow, height_bonus};
pub use board::Board;
use cartouche_formats::map::{Cell, Entity};
use cartouche_formats::pack::Stat;
pub use orders::Refusal;
pub use powers::Source;
pub use saved::SavedBattle;
use serde::{Deserialize, Serialize};
pub use setup::{Setup, SetupError};
pub(crate) use stack::SUREST;
pub use stack::{Boost, Stack};

use crate::art::Art;
use crate::noise::Dice;

/// The kinds of entity that mark a cell to deploy on, stand for a stack, start a talk in mid-battle,
/// and name the map of a stage's next part.
#[doc(hidden)]
pub const DEPLOYMENT_KIND: &str = "deployment";
#[doc(hidden)]
pub const TROOP_KIND: &str = "troop";
#[doc(hidden)]
pub const EVENT_KIND: &str = "battle-event";
#[doc(hidden)]
pub const NEXT_PART_KIND: &str = "next-part";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Attacker,
    Defender,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    /// As files write it.
    pub fn name(self) -> &'static str {
        ["attacker", "defender"][self as usize]
    }

    /// The side that an entity's `side` field names.
    pub fn of(entity: &Entity) -> Option<Self> {
        Self::BOTH.into_iter().find(|side| entity.text("side") == Some(side.name()))
    }

    /// A troop that names no side is a defender.
    #[doc(hidden)]
    pub fn of_troop(entity: &Entity) -> Self {
        Self::of(entity).unwrap_or(Self::Defender)
    }
}

/// A stack's place in [`Battle::stacks`], which it keeps when it falls.
pub type StackId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Phase {
    Deploying,
    /// It is this stack's turn.
    Turn(StackId),
    Over(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Outcome {
    Won(Side),
    /// Neither side could finish the other.
    Stalemate,
}

/// Except in deployment, an order to the stack whose turn it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Command {
    /// Changes places with whoever is there.
    Deploy {
        stack: StackId,
        cell: Cell,
    },
    Begin,
    /// Once in a turn, which goes on.
    Move(Cell),
    /// From where it stands, or after moving to `from`. It ends the turn.
    Attack {
        target: StackId,
        from: Cell,
    },
    /// An ability ends the turn, and a spell does not.
    Use {
        source: Source,
        name: String,
        cell: Cell,
    },
    /// Ends the turn, with more defence until the next.
    Defend,
    /// This side loses at once.
    Concede(Side),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    RoundBegan(u32),
    TurnBegan(StackId),
    /// The path leaves out the cell that it stood on.
    Moved {
        stack: StackId,
        path: Vec<Cell>,
    },
    /// Deployed, or pushed.
    Shifted {
        stack: StackId,
        cell: Cell,
    },
    Attacked {
        stack: StackId,
        target: StackId,
        is_shot: bool,
    },
    Dodged(StackId),
    Hurt {
        stack: StackId,
        damage: u32,
        is_blocked: bool,
        health: u32,
    },
    Healed {
        stack: StackId,
        amount: u32,
        health: u32,
    },
    Stunned(StackId),
    Boosted {
        stack: StackId,
        stat: Stat,
        amount: i16,
    },
    Summoned {
        stack: StackId,
        cell: Cell,
        health: u32,
    },
    Fell(StackId),
    Used {
        stack: StackId,
        source: Source,
        name: String,
        cell: Cell,
    },
    /// A scripted event asks for this node to be played.
    Talk(String),
    Ended(Outcome),
}

#[derive(Clone)]
pub struct Battle {
    board: Arc<Board>,
    art: Arc<Art>,
    stacks: Vec<Stack>,
    phase: Phase,
    round: u32,
    /// Those that have yet to act in this round.
    waiting: Vec<StackId>,
    has_moved: bool,
    has_cast: bool,
    essence: [u32; 2],
    /// The last round in which anyone was hurt.
    last_blood: u32,
    /// The scripted events that have yet to happen.
    cues: Vec<(setup::Cue, String)>,
    dice: Dice,
    events: Vec<Event>,
}

impl Battle {
    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn stacks(&self) -> &[Stack] {
        &self.stacks
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// From 1; 0 in deployment.
    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn essence(&self, side: Side) -> u32 {
        self.essence[side as usize]
    }

    /// The stack whose turn it is.
    pub fn active(&self) -> Option<StackId> {
        if let Phase::Turn(stack) = self.phase { Some(stack) } else { None }
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Phase::Over(outcome) = self.phase { Some(outcome) } else { None }
    }

    pub fn standing(&self) -> impl Iterator<Item = (StackId, &Stack)> {
        self.stacks.iter().enumerate().filter(|(_, stack)| stack.health > 0)
    }

    pub fn stack_at(&self, cell: Cell) -> Option<StackId> {
        self.standing().find(|(_, stack)| stack.cell == cell).map(|(id, _)| id)
    }

    /// What a side has earned by the soldiers that it has felled.
    pub fn experience(&self, side: Side) -> u32 {
        let foes = self.stacks.iter().filter(|stack| stack.side != side && !stack.is_summoned);
        foes.map(|stack| (stack.full_count - stack.count()) * u32::from(stack.unit.experience))
            .fold(0, u32::saturating_add)
    }

    /// A throw from 0 to one under `bound`.
    fn roll(&mut self, bound: u32) -> u32 {
        self.dice.number() % bound.max(1)
    }
}
