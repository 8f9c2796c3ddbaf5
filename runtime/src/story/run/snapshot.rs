//! Saves a playthrough, and takes it up again in a story that may have been edited since.

use std::collections::BTreeMap;
use std::sync::Arc;

use cartouche_formats::renames::Rename;
use cartouche_formats::{Id, Value};

use serde::{Deserialize, Serialize};

use super::memory::{Memory, Named};
use super::place::Place;
use super::random::Random;
use super::step::DEEPEST_DETOURS;
use super::{Frame, Rest, Runner};
use crate::story::{Program, renaming};

/// A playthrough at one moment. It holds only the variables that were set, so an edited default takes effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    #[serde(flatten)]
    memory: Named,
    random: Random,
    /// The node in play, after those that detoured to it.
    places: Vec<Place>,
    /// The renames that its names have followed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) renames: Vec<Id>,
}

impl Snapshot {
    /// That of a playthrough which has not begun.
    pub(crate) fn seeded(seed: u64) -> Self {
        Self { random: Random::new(seed), ..Self::default() }
    }

    /// Those that were set, by the names that they had then.
    pub fn variables(&self) -> &BTreeMap<String, Value> {
        &self.memory.variables
    }
}

/// Whether play goes on exactly where it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Resumed {
    InPlace,
    /// With a sentence for the user.
    Moved(String),
}

impl Runner {
    fn places(&self) -> Vec<Place> {
        let is_shown = |depth: usize| self.rest != Rest::Nothing && depth + 1 == self.frames.len();
        self.frames.iter().enumerate().map(|(depth, frame)| Place::of(&self.program, frame, is_shown(depth))).collect()
    }

    /// The place in the story alone, for [`Self::resume`].
    pub(crate) fn bookmark(&self) -> Snapshot {
        Snapshot { memory: Named::default(), ..self.snapshot() }
    }

    pub fn snapshot(&self) -> Snapshot {
        let is_at_rest = self.rest != Rest::Nothing;
        Snapshot {
            memory: self.memory.to_names(&self.program),
            random: if is_at_rest { self.random_before_rest } else { self.random },
            places: self.places(),
            renames: self.program.renames.iter().map(|rename| rename.id.clone()).collect(),
        }
    }

    /// The next advance shows again the line or options that were on show. A command is not given again.
    /// The game's functions, the language and the saliency strategy must be set anew.
    pub fn restore(program: Arc<Program>, snapshot: &Snapshot) -> (Self, Resumed) {
        let renames = renaming::unseen(&program.renames, &snapshot.renames);
        Self::restore_after(program, snapshot, &renames)
    }

    /// As [`Self::restore`], keeping the game's functions.
    pub(crate) fn return_to(&mut self, snapshot: &Snapshot) -> Resumed {
        let (runner, resumed) = Self::restore(self.program.clone(), snapshot);
        *self = Self { host: std::mem::take(&mut self.host), ..runner };
        resumed
    }

    fn restore_after(program: Arc<Program>, snapshot: &Snapshot, renames: &[Rename]) -> (Self, Resumed) {
        let mut memory = snapshot.memory.clone();
        renames.iter().for_each(|rename| memory.follow(rename));
        let mut runner = Self {
            memory: Memory::from_names(&program, memory),
            random: snapshot.random,
            random_before_rest: snapshot.random,
            ..Self::new(program, 0)
        };
        let resumed = runner.resume(snapshot, renames);
        (runner, resumed)
    }

    /// Goes to a snapshot's place in the story, and takes nothing else from it.
    pub(crate) fn resume(&mut self, snapshot: &Snapshot, renames: &[Rename]) -> Resumed {
        self.stop();
        let mut resumed = Resumed::InPlace;
        for place in snapshot.places.iter().take(DEEPEST_DETOURS) {
            let mut place = place.clone();
            renames.iter().for_each(|rename| rename.follow(cartouche_formats::renames::Named::Node, &mut place.node));
            let title = &place.node;
            let Some(found) = place.find(self, renames) else {
                resumed = Resumed::Moved(format!("The node “{title}” is gone, so play goes on as if it had ended."));
                continue;
            };
            if !found.is_exact {
                let message =
                    format!("The place in “{title}” is gone, so play goes on from the nearest point that is left.");
                resumed = Resumed::Moved(message);
            }
            self.rest = if found.shows_again { Rest::Again } else { Rest::Nothing };
            self.frames.push(found.frame);
        }
        resumed
    }

    /// Carries this playthrough, with its functions, over to an edited story.
    pub fn reload(&mut self, program: Arc<Program>) -> Resumed {
        let own = &self.program;
        let is_untouched = |frame: &Frame| {
            program.bodies.get(frame.body).is_some_and(|body| Arc::ptr_eq(body, &own.bodies[frame.body]))
        };
        // A patched program keeps its slots, so there is nothing to look up by name.
        if Arc::ptr_eq(&own.symbols, &program.symbols)
            && Arc::ptr_eq(&own.visits, &program.visits)
            && Arc::ptr_eq(&own.marks, &program.marks)
            && Arc::ptr_eq(&own.renames, &program.renames)
        {
            if self.frames.iter().all(is_untouched) {
                self.program = program;
                self.show_again();
                return Resumed::InPlace;
            }
            let snapshot = Snapshot { places: self.places(), ..Snapshot::default() };
            self.show_again();
            self.program = program;
            return self.resume(&snapshot, &[]);
        }
        let renames = renaming::between(&own.renames, &program.renames);
        let (runner, resumed) = Self::restore_after(program, &self.snapshot(), &renames);
        *self = Self { host: std::mem::take(&mut self.host), ..runner };
        resumed
    }

    /// Has the next advance show what is on show, with its values and conditions worked out afresh.
    pub(crate) fn show_again(&mut self) {
        if self.rest != Rest::Nothing {
            (self.rest, self.random) = (Rest::Again, self.random_before_rest);
        }
    }
}
