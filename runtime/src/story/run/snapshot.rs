//! Saves a playthrough, and takes it up again in a story that may have been edited since.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::memory::{Memory, Named};
use super::place::Place;
use super::random::Random;
use super::step::DEEPEST_DETOURS;
use super::{Rest, Runner};
use crate::story::Program;

/// A playthrough at one moment. It holds only the variables that were set, so an edited default takes effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    #[serde(flatten)]
    memory: Named,
    random: Random,
    /// The node in play, after those that detoured to it.
    places: Vec<Place>,
}

/// Whether play goes on exactly where it was.
#[derive(Clone, Debug, PartialEq)]
pub enum Resumed {
    InPlace,
    /// With a sentence for the user.
    Moved(String),
}

impl Runner {
    pub fn snapshot(&self) -> Snapshot {
        let is_at_rest = self.rest != Rest::Nothing;
        let places = self
            .frames
            .iter()
            .enumerate()
            .map(|(depth, frame)| Place::of(&self.program, frame, is_at_rest && depth + 1 == self.frames.len()));
        Snapshot {
            memory: self.memory.to_names(&self.program),
            random: if is_at_rest { self.random_before_rest } else { self.random },
            places: places.collect(),
        }
    }

    /// The next advance shows again the line or options that were on show. A command is not given again.
    /// The game's functions, the language and the saliency strategy must be set anew.
    pub fn restore(program: Arc<Program>, snapshot: &Snapshot) -> (Self, Resumed) {
        let mut runner = Self {
            memory: Memory::from_names(&program, snapshot.memory.clone()),
            random: snapshot.random,
            random_before_rest: snapshot.random,
            ..Self::new(program, 0)
        };
        let mut resumed = Resumed::InPlace;
        for place in snapshot.places.iter().take(DEEPEST_DETOURS) {
            let title = &place.node;
            let Some(found) = place.find(&runner.program) else {
                resumed = Resumed::Moved(format!("The node “{title}” is gone, so play goes on as if it had ended."));
                continue;
            };
            if !found.is_exact {
                let message =
                    format!("The place in “{title}” is gone, so play goes on from the nearest point that is left.");
                resumed = Resumed::Moved(message);
            }
            runner.rest = if found.shows_again { Rest::Again } else { Rest::Nothing };
            runner.frames.push(found.frame);
        }
        (runner, resumed)
    }

    /// Carries this playthrough, with its functions, over to an edited story.
    pub fn reload(&mut self, program: Arc<Program>) -> Resumed {
        let (runner, resumed) = Self::restore(program, &self.snapshot());
        *self = Self { host: std::mem::take(&mut self.host), ..runner };
        resumed
    }
}
