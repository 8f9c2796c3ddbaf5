//! A tester's report: what was played, every input, and the way to play it again.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::SystemTime;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use cartouche_formats::renames::Named;
use cartouche_formats::{Id, Project};
use serde::{Deserialize, Serialize};

use super::file::{self, Heading};
use super::{FileError, Save};
use crate::story::renaming;
use crate::world::{Build, Game, Input, Move, Sight, State};

#[doc(hidden)]
pub const REPORT_EXTENSION: &str = "report";
/// That of a report which is kept as a test.
#[doc(hidden)]
pub const RUN_EXTENSION: &str = "run";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    #[serde(flatten)]
    heading: Heading,
    pub id: Id,
    /// The same in all the reports of one sitting, each of which holds the moves of those before it.
    pub sitting: Id,
    pub occasion: Occasion,
    pub note: String,
    pub tester: String,
    /// Seconds since 1970.
    pub time: u64,
    /// Of the content that was played.
    pub stamp: String,
    pub seed: u64,
    pub first: Save,
    pub moves: Vec<Move>,
    pub last: State,
    /// What was on show.
    pub sight: Sight,
    /// A PNG file, in Base64.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    screenshot: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Occasion {
    /// The tester asked for it.
    Note,
    Crash,
    /// The sitting ended.
    Run,
}

/// A report, played again in the present content.
#[non_exhaustive]
pub struct Replay {
    /// At the report's moment, or where it parts ways.
    pub game: Game,
    pub parting: Option<Parting>,
}

/// Where a replay stops doing what was recorded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("The replay parts ways at input {number} of {count}: {reason}.")]
#[non_exhaustive]
pub struct Parting {
    /// From 1.
    pub number: usize,
    pub count: usize,
    pub reason: String,
}

impl Report {
    pub fn new(game: &Game, occasion: Occasion, tester: &str, note: &str) -> Self {
        Self::ending_in(game, game.state(), occasion, tester, note)
    }

    pub(super) fn ending_in(game: &Game, last: State, occasion: Occasion, tester: &str, note: &str) -> Self {
        let (first, moves) = game.recording();
        Self {
            heading: Heading::of(&game.build().project),
            id: Id::random(),
            sitting: game.sitting().clone(),
            occasion,
            note: note.into(),
            tester: tester.into(),
            time: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()),
            stamp: game.build().stamp(),
            seed: game.seed(),
            first: first.clone(),
            moves: moves.into(),
            last,
            sight: game.sight(),
            screenshot: String::new(),
        }
    }

    pub fn with_screenshot(self, png: &[u8]) -> Self {
        Self { screenshot: BASE64_STANDARD.encode(png), ..self }
    }

    /// The bytes of a PNG file, if it has a picture that claims to be one.
    pub fn screenshot(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(&self.screenshot).ok().filter(|bytes| bytes.starts_with(b"\x89PNG"))
    }

    /// As a test keeps it: without its picture, and free to move to a copy of the project.
    #[doc(hidden)]
    pub fn as_run(&self) -> Self {
        let mut run = Self { screenshot: String::new(), ..self.clone() };
        (run.heading.project, run.first.heading.project) = (None, None);
        run
    }

    /// Letters and digits alone, whatever the file says.
    #[doc(hidden)]
    pub fn file_stem(&self) -> String {
        let id: String = self.id.as_str().chars().filter(char::is_ascii_alphanumeric).take(16).collect();
        format!("{:?}-{}-{id}", self.occasion, self.time).to_lowercase()
    }

    /// Reads a report that was made in `project`.
    pub fn read(path: &Path, project: &Project) -> Result<Self, FileError> {
        file::read(path, "report", project.id())
    }

    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        file::write(path, self)
    }

    /// Its moves, in the names that the project now uses.
    #[doc(hidden)]
    pub fn present_moves(&self, project: &Project) -> Vec<Move> {
        let mut moves = self.moves.clone();
        for rename in renaming::unseen(project.renames(), &self.first.state.story.renames) {
            moves.iter_mut().for_each(|own| own.follow(&rename));
        }
        moves
    }

    /// Gives the recorded inputs to a game in memory, and does nothing else.
    pub fn replay(&self, build: &Build) -> Replay {
        let (mut game, moves) = (Game::load(build.clone(), &self.first), self.present_moves(&build.project));
        let mut parting: Option<Parting> = None;
        for (index, Move(input, then)) in moves.iter().enumerate() {
            let before = game.sight();
            let reason = match catch_unwind(AssertUnwindSafe(|| game.input(input.clone()))) {
                Err(_) => "the game crashes here".into(),
                Ok(false) => format!("the tester {}, which cannot be done at {}", deed(input), before),
                // The input that crashed led to nothing.
                Ok(true) if self.occasion == Occasion::Crash && index + 1 == moves.len() => continue,
                Ok(true) if agree(then, &game.sight()) => continue,
                Ok(true) => format!("the tester came to {}, and now it is {}", then, game.sight()),
            };
            parting = Some(Parting { number: index + 1, count: moves.len(), reason });
            break;
        }
        let count = moves.len();
        let parting = parting.or_else(|| Some(Parting { number: count, count, reason: self.difference(&game)? }));
        game.take_notices();
        game.take_sounds();
        Replay { game, parting }
    }

    /// The first variable that ends with another value than it did.
    fn difference(&self, game: &Game) -> Option<String> {
        let renames = renaming::unseen(game.build().project.renames(), &self.last.story.renames);
        let (then, now) =
            (crate::story::Runner::restore(game.build().program.clone(), &self.last.story).0, game.runner());
        self.last.story.variables().keys().filter(|_| self.occasion != Occasion::Crash).find_map(|name| {
            let mut name = name.clone();
            renames.iter().for_each(|rename| rename.follow(Named::Variable, &mut name));
            let (then, now) = then.get(&name).zip(now.get(&name))?;
            (then != now).then(|| format!("{name} ended as {then}, and now ends as {now}"))
        })
    }
}

fn agree(then: &Sight, now: &Sight) -> bool {
    match (then, now) {
        (Sight::Line(then), Sight::Line(now)) => then.is(now),
        // Options may come and go, as long as the one that was taken stays.
        (Sight::Options(_), Sight::Options(_)) => true,
        _ => then == now,
    }
}

fn deed(input: &Input) -> String {
    match input {
        Input::Advance => "read on".into(),
        Input::Choose(option) => format!("chose “{}”", option.text),
        Input::Walk(cell) => format!("set off for {cell}"),
        Input::Step => "walked on".into(),
        Input::Order(_) | Input::Interrupt | Input::LeaveFight => "fought on".into(),
        Input::Set(variable, value) => format!("set {variable} to {value}"),
        _ => "used the menu".into(),
    }
}
