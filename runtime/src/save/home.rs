//! One game's folder among the user's data, which outlasts any build of the game.

use std::path::{Path, PathBuf};

use cartouche_formats::{Project, check_file_name, disk};
use serde::{Deserialize, Serialize};

use super::{FileError, REPORT_EXTENSION, Report, file};
use crate::story::full_hash;

#[derive(Clone, Debug)]
pub struct Home(PathBuf);

/// What the pause menu sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Preferences {
    /// The profile that was played last.
    pub profile: String,
    /// From 0 to 1.
    pub music: f32,
    pub effects: f32,
    /// Letters in a second. From [`Self::INSTANT`] on, a line shows at once.
    pub text_speed: f32,
    pub skips_seen: bool,
    pub voices: f32,
    /// The code of a translation. Without one, the game is in the story's own language.
    pub language: Option<String>,
}

impl Preferences {
    pub const INSTANT: f32 = 200.0;
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            profile: "Player 1".into(),
            music: 0.6,
            effects: 0.8,
            text_speed: 70.0,
            skips_seen: false,
            voices: 1.0,
            language: None,
        }
    }
}

impl Home {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// It is named by the project's id, or else by its name or, for a bare folder of scripts, by its path.
    pub fn of(project: &Project) -> Self {
        let id = project.id().map(ToString::to_string);
        let named =
            || project.manifest().map_or_else(|| project.path().display().to_string(), |own| own.value().name.clone());
        let name = (id.clone().filter(|id| check_file_name(id).is_ok()))
            .unwrap_or_else(|| format!("{:016x}", full_hash(id.unwrap_or_else(named).as_bytes())));
        let data = directories::ProjectDirs::from("", "", "Cartouche").map(|own| own.data_dir().to_owned());
        Self(data.unwrap_or_else(|| project.root().join(".cartouche")).join("games").join(name))
    }

    pub fn saves(&self) -> PathBuf {
        self.0.join("saves")
    }

    pub fn reports(&self) -> PathBuf {
        self.0.join("reports")
    }

    pub fn save_of(&self, profile: &str) -> PathBuf {
        self.saves().join(format!("{profile}.json"))
    }

    pub fn profiles(&self) -> Vec<String> {
        let files = disk::list(&self.saves(), &self.saves());
        files.iter().filter(|file| file.has_extension("json")).map(|file| file.stem().into()).collect()
    }

    /// The usual ones, where there are none to read.
    pub fn preferences(&self) -> Preferences {
        let read =
            disk::read(&self.0.join("preferences.json")).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        read.filter(|own: &Preferences| check_file_name(&own.profile).is_ok()).unwrap_or_default()
    }

    pub fn keep(&self, preferences: &Preferences) -> Result<(), FileError> {
        file::write(&self.0.join("preferences.json"), preferences)
    }

    /// Writes a report under a name of its own.
    pub fn file(&self, report: &Report) -> Result<PathBuf, FileError> {
        let path = self.reports().join(format!("{}.{REPORT_EXTENSION}", report.file_stem()));
        report.write(&path).map(|()| path)
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }
}
