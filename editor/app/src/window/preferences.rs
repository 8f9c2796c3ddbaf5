//! What one person's editor remembers between runs. It lives outside every project.

use std::path::{Path, PathBuf};

use cartouche_formats::disk::{self, DiskError};
use directories::ProjectDirs;
use serde::{Deserialize, Serialize};

use super::dock::Dock;

const MOST_RECENT: usize = 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub light: bool,
    pub proves_on_request: bool,
    pub skips_backups: bool,
    /// By project.
    pub engines: std::collections::BTreeMap<PathBuf, super::engine::Engine>,
    pub zoom: Option<f32>,
    /// Kept as plain JSON, so that a layout which no longer reads does not take the rest with it.
    layouts: serde_json::Value,
}

fn folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "Cartouche")
}

/// Where the preferences are kept.
pub fn usual_path() -> Option<PathBuf> {
    Some(folders()?.config_dir().join("preferences.json"))
}

/// Where the user's own copy of the sample game is kept.
pub fn sample_folder() -> PathBuf {
    folders().map_or_else(std::env::temp_dir, |folders| folders.data_dir().into()).join("high-water")
}

/// Where a new project is first offered a place.
pub fn projects_folder() -> PathBuf {
    let user = directories::UserDirs::new();
    user.map(|user| user.document_dir().unwrap_or(user.home_dir()).into()).unwrap_or_default()
}

impl Preferences {
    pub fn read(path: Option<&Path>) -> Self {
        path.and_then(|path| serde_json::from_slice(&disk::read(path).ok()?).ok()).unwrap_or_default()
    }

    pub fn write(&mut self, path: &Path, dock: &Dock) -> Result<(), DiskError> {
        self.layouts = serde_json::to_value(dock).unwrap_or_default();
        disk::write(path, &serde_json::to_vec(self).map_err(|error| DiskError::new("write", path, error.into()))?)
    }

    pub fn dock(&self) -> Dock {
        Dock::deserialize(&self.layouts).ok().filter(Dock::is_whole).unwrap_or_default()
    }

    pub fn remember(&mut self, project: PathBuf) {
        self.recent.retain(|other| *other != project);
        // JSON holds only text.
        if project.to_str().is_some() {
            self.recent.insert(0, project);
        }
        self.recent.truncate(MOST_RECENT);
    }
}
