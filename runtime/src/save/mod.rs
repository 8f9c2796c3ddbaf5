//! A playthrough as a file, and the folder in which a player's saves and reports live.

mod file;
mod home;
mod report;
mod session;

use std::path::{Path, PathBuf};

use cartouche_formats::{Id, Project, disk};
pub use file::FileError;
pub use home::{Home, Preferences};
pub use report::{Occasion, Parting, REPORT_EXTENSION, RUN_EXTENSION, Replay, Report};
use serde::{Deserialize, Serialize};
pub use session::Session;

use crate::story::{Runner, renaming};
use crate::world::{Profile, State};
use file::Heading;

/// A profile, with its running save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Save {
    #[serde(flatten)]
    heading: Heading,
    pub state: State,
    #[serde(default)]
    pub profile: Profile,
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    path.with_added_extension(suffix)
}

impl Save {
    pub(crate) fn of(project: &Project, state: State, profile: Profile) -> Self {
        Self { heading: Heading::of(project), state, profile }
    }

    /// For a game that plays only the story. It keeps the world and the profile of the save that it went on from.
    #[doc(hidden)]
    pub fn of_story(project: &Project, runner: &Runner, before: Option<Self>) -> Self {
        let (state, mut profile) = before.map(|save| (save.state, save.profile)).unwrap_or_default();
        renaming::unseen(runner.program().renames(), &state.story.renames)
            .iter()
            .for_each(|rename| profile.follow(rename));
        Self::of(project, state.with_story(runner), profile)
    }

    /// Reads a save that was made in `project`.
    pub fn read(path: &Path, project: &Project) -> Result<Self, FileError> {
        file::read(path, "save", project.id())
    }

    /// As [`Self::read`], but a damaged save falls back to the one before it, with a sentence that says so.
    pub fn open(path: &Path, project: &Project) -> Result<(Self, Option<String>), FileError> {
        match Self::read(path, project) {
            Err(error @ FileError::Damaged { .. }) => match Self::read(&beside(path, "previous"), project) {
                Ok(save) => Ok((save, Some(format!("{error} Play goes on from the save before it.")))),
                Err(_) => Err(error),
            },
            read => Ok((read?, None)),
        }
    }

    /// The save that was at `path` stays beside it, with `.previous` added to its name. A damaged one is moved aside
    /// for good, and one of another project or a newer format is an error.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        let (id, previous) = (self.heading.project.as_ref(), beside(path, "previous"));
        if let Some(bytes) = make_way(path, id)? {
            make_way(&previous, id)?;
            disk::write(&previous, &bytes)?;
        }
        file::write(path, self)
    }
}

/// Readies a path to be written over, and returns the sound save that is there.
fn make_way(path: &Path, project: Option<&Id>) -> Result<Option<Vec<u8>>, FileError> {
    let bytes = match disk::read(path) {
        Err(error) if error.is_not_found() => return Ok(None),
        read => read?,
    };
    match file::parse::<Save>(path, &bytes, "save", project) {
        Ok(_) => Ok(Some(bytes)),
        Err(_) if bytes.is_empty() => Ok(None),
        Err(FileError::Damaged { .. }) => {
            let mut names = (1_u32..).map(|number| beside(path, &format!("damaged-{number}")));
            names.find(|name| !name.exists()).iter().try_for_each(|name| disk::write(name, &bytes))?;
            Ok(None)
        }
        Err(error) => Err(error),
    }
}
