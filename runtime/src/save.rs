//! A playthrough as a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{FilePath, Id, Project};
use serde::{Deserialize, Serialize};

use crate::story::{Program, Resumed, Runner, Snapshot};

/// The version of the save files that this release writes, and the newest that it reads.
const SAVE_FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    format: u32,
    /// A bare folder of scripts has no id.
    project: Option<Id>,
    story: Snapshot,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{} is damaged, or is not a save: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{} was saved in format {format} by a newer Cartouche. Update to load it.", path.display())]
    Newer { path: PathBuf, format: u32 },
    #[error("{} is a save of another project.", .0.display())]
    OtherProject(PathBuf),
}

fn id_of(project: &Project) -> Option<Id> {
    project.manifest()?.value().id.clone()
}

impl Save {
    pub fn new(project: &Project, runner: &Runner) -> Self {
        Self { format: SAVE_FORMAT, project: id_of(project), story: runner.snapshot() }
    }

    /// Reads a save that was made in `project`.
    pub fn read(path: &Path, project: &Project) -> Result<Self, SaveError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |cause: String| SaveError::Damaged { path: path.into(), cause };
        let (text, problem) = disk::decode(&FilePath::new(&path.to_string_lossy()), &disk::read(path)?);
        if let Some(problem) = problem {
            return Err(damaged(format!("line {} is not UTF-8 text", problem.position.line)));
        }
        let text = text.trim_start_matches('\u{feff}');
        let Version { format } = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        if format > SAVE_FORMAT {
            return Err(SaveError::Newer { path: path.into(), format });
        }
        let save: Self = serde_json::from_str(text).map_err(|error| damaged(error.to_string()))?;
        match (&save.project, id_of(project)) {
            (Some(saved), Some(own)) if *saved != own => Err(SaveError::OtherProject(path.into())),
            _ => Ok(save),
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), SaveError> {
        let json = serde_json::to_string_pretty(self).map_err(|error| DiskError::new("write", path, error.into()))?;
        Ok(disk::write(path, (json + "\n").as_bytes())?)
    }

    /// Takes the playthrough up again, in a story that may have been edited since.
    pub fn restore(&self, program: Arc<Program>) -> (Runner, Resumed) {
        Runner::restore(program, &self.story)
    }
}
