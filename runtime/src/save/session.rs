//! A game that is being played under a profile, and saved after every move without waiting for the disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use super::{FileError, Home, Occasion, Report, Save};
use crate::world::{Build, Game, Start};

pub struct Session {
    pub game: Game,
    home: Home,
    profile: String,
    /// The last save that was handed over, and how many moves came before it.
    kept: (Save, usize),
    writer: Option<(Sender<Save>, JoinHandle<()>)>,
    failures: Receiver<String>,
}

impl Session {
    /// Goes on from a profile's running save, or begins one. The game's notices say if a save was damaged or refused.
    /// After a refusal, or with a `start` of its own, it is a trial, which writes no save.
    pub fn open(build: Build, home: Home, profile: &str, start: &Start, seed: u64) -> Self {
        let (path, mut is_trial) = (home.save_of(profile), *start != Start::Beginning);
        let (mut game, news) = match (!is_trial && path.exists()).then(|| Save::open(&path, &build.project)) {
            None => (Game::new(build, start, seed), None),
            Some(Ok((save, news))) => (Game::load(build, &save), news),
            Some(Err(error)) => {
                is_trial = !matches!(error, FileError::Damaged { .. });
                let sequel = if is_trial {
                    "This game is not being saved: pick another profile under Options."
                } else {
                    "It is kept, and a new game begins."
                };
                (Game::new(build, start, seed), Some(format!("{error} {sequel}")))
            }
        };
        news.into_iter().for_each(|news| game.complain(news));
        let ((saves, waiting), (fail, failures)) = (mpsc::channel::<Save>(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            let mut had_failed = false;
            while let Ok(save) = waiting.recv() {
                let failure =
                    if is_trial { None } else { waiting.try_iter().last().unwrap_or(save).write(&path).err() };
                if let Some(error) = failure.as_ref().filter(|_| !had_failed) {
                    fail.send(format!("The game is not being saved. {error}")).ok();
                }
                had_failed = failure.is_some();
            }
        });
        let kept = (game.save(), 0);
        saves.send(kept.0.clone()).ok();
        Self { game, home, profile: profile.into(), kept, writer: Some((saves, thread)), failures }
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn profile(&self) -> &str {
        &self.profile
    }

    /// Runs a frame, and saves what it changed. If it panics, this writes a report and returns where that is.
    pub fn frame<R>(&mut self, play: impl FnOnce(&mut Game) -> R) -> Result<R, Result<PathBuf, FileError>> {
        self.failures.try_iter().for_each(|failure| self.game.complain(failure));
        let result = catch_unwind(AssertUnwindSafe(|| play(&mut self.game))).map_err(|panic| {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            // The game may be half way through a change, so the last sound state stands in for it.
            let last = self.kept.0.state.clone();
            self.writer.take().into_iter().for_each(finish);
            self.home.file(&Report::ending_in(
                &self.game,
                last,
                Occasion::Crash,
                &self.profile,
                cause.unwrap_or_default(),
            ))
        })?;
        let count = self.game.recording().1.len();
        if let Some((saves, _)) = self.writer.as_ref().filter(|_| count != self.kept.1) {
            self.kept = (self.game.save(), count);
            saves.send(self.kept.0.clone()).ok();
        }
        Ok(result)
    }

    /// Waits for the last save, and writes the sitting as a report, so that it counts toward coverage.
    pub fn close(&mut self) -> Result<(), String> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        finish(writer);
        if !self.game.recording().1.is_empty() {
            self.home
                .file(&Report::new(&self.game, Occasion::Run, &self.profile, ""))
                .map_err(|error| error.to_string())?;
        }
        self.failures.try_recv().map_or(Ok(()), Err)
    }
}

fn finish((saves, thread): (Sender<Save>, JoinHandle<()>)) {
    drop(saves);
    thread.join().ok();
}
