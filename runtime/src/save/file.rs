//! What saves and reports share as files: a heading that says whose they are, and JSON.

use std::path::{Path, PathBuf};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{FilePath, Id, Project};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The version of the saves and reports that this release writes, and the newest that it reads.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Heading {
    format: u32,
    /// A bare folder of scripts has no id.
    pub project: Option<Id>,
    /// The project's name, by which to refuse it elsewhere.
    #[serde(default)]
    game: String,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{} is damaged, or is not a {what}: {cause}.", path.display())]
    Damaged { path: PathBuf, what: &'static str, cause: String },
    #[error("{} was saved in format {format} by a newer Cartouche. Update to load it.", path.display())]
    Newer { path: PathBuf, format: u32 },
    #[error("{} is a {what} of another project, “{game}”.", path.display())]
    OtherProject { path: PathBuf, what: &'static str, game: String },
}

impl Heading {
    pub fn of(project: &Project) -> Self {
        Self { format: FORMAT, project: project.id().cloned(), game: project.name() }
    }
}

pub(super) fn read<T: DeserializeOwned>(path: &Path, what: &'static str, project: Option<&Id>) -> Result<T, FileError> {
    parse(path, &disk::read(path)?, what, project)
}

pub(super) fn parse<T: DeserializeOwned>(
    path: &Path,
    bytes: &[u8],
    what: &'static str,
    project: Option<&Id>,
) -> Result<T, FileError> {
    let damaged = |cause: String| FileError::Damaged { path: path.into(), what, cause };
    let (text, problem) = disk::decode(&FilePath::new(&path.to_string_lossy()), bytes);
    if let Some(problem) = problem {
        return Err(damaged(format!("line {} is not UTF-8 text", problem.position.line)));
    }
    let text = text.trim_start_matches('\u{feff}');
    let heading: Heading = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
    if heading.format > FORMAT {
        return Err(FileError::Newer { path: path.into(), format: heading.format });
    }
    if heading.project.as_ref().zip(project).is_some_and(|(saved, own)| saved != own) {
        return Err(FileError::OtherProject { path: path.into(), what, game: heading.game });
    }
    serde_json::from_str(text).map_err(|error| damaged(error.to_string()))
}

pub(super) fn write(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    let json = serde_json::to_string(value).map_err(|error| DiskError::new("write", path, error.into()))?;
    Ok(disk::write(path, (json + "\n").as_bytes())?)
}
