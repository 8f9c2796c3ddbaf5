//! Keeps a copy of unsaved edits on disk, and offers it back after a crash.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{Document, FilePath, Layout, Project};
use serde::{Deserialize, Serialize};

use super::{Editor, Message};
use crate::worker::Worker;
use crate::{Edit, EditError};

/// The rest between two writes, so that a stroke is not written once for each cell.
const REST: Duration = Duration::from_millis(300);

/// Each unsaved file, with `None` for one that was removed.
#[derive(Default)]
pub(super) struct Entry(pub BTreeMap<FilePath, Option<Document>>);

/// Edits that an earlier run did not save.
#[derive(Debug, Serialize, Deserialize)]
pub struct Recovery {
    files: BTreeMap<FilePath, Option<String>>,
    #[serde(skip)]
    overtaken: Vec<FilePath>,
}

fn path(project: &Project) -> PathBuf {
    let name = match project.layout() {
        Layout::Folder => "recovery.json".into(),
        Layout::Script(file) => format!("recovery-{}.json", file.stem()),
    };
    project.root().join(".cartouche").join(name)
}

pub(super) fn journal(project: &Project, report: Arc<dyn Fn(Message) + Send + Sync>) -> Worker<Entry> {
    let path = path(project);
    let mut is_failing = false;
    Worker::new(move |entry: Entry| match write(&path, entry) {
        Ok(()) => is_failing = false,
        Err(_) if std::mem::replace(&mut is_failing, true) => {}
        Err(error) => report(Message::Failed(format!("Unsaved edits would not survive a crash. {error}"))),
    })
}

fn write(path: &Path, entry: Entry) -> Result<(), DiskError> {
    if entry.0.is_empty() {
        return if path.exists() { disk::remove(path) } else { Ok(()) };
    }
    let ignore = path.with_file_name(".gitignore");
    if !ignore.exists() {
        disk::write(&ignore, b"*\n")?;
    }
    let began = Instant::now();
    let files = entry.0.into_iter().map(|(file, document)| (file, document.map(|document| document.text().into())));
    let json = serde_json::to_vec(&Recovery { files: files.collect(), overtaken: Vec::new() });
    disk::write(path, &json.map_err(|error| DiskError::new("write", path, error.into()))?)?;
    // A large map takes long to write, and must leave the processor to the painting.
    std::thread::sleep(REST.max(began.elapsed() * 3).min(REST * 10));
    Ok(())
}

impl Recovery {
    pub(super) fn find(project: &Project) -> Option<Self> {
        let path = path(project);
        let mut recovery: Self = serde_json::from_slice(&disk::read(&path).ok()?).ok()?;
        recovery.files.retain(|file, text| {
            let stays_inside = Path::new(file.as_str()).components().all(|part| matches!(part, Component::Normal(_)));
            stays_inside && text.as_deref() != project.document(file).map(Document::text).as_deref()
        });
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        let is_newer = |file: &&FilePath| modified(&file.under(project.root())) > modified(&path);
        recovery.overtaken = recovery.files.keys().filter(is_newer).cloned().collect();
        (!recovery.files.is_empty()).then_some(recovery)
    }

    /// Each file, and whether it has changed on disk since.
    pub fn files(&self) -> impl Iterator<Item = (&FilePath, bool)> {
        self.files.keys().map(|file| (file, self.overtaken.contains(file)))
    }
}

impl Editor {
    /// Edits on offer from a run that ended without saving or discarding them.
    pub fn recovery(&self) -> Option<&Recovery> {
        self.recovery.as_ref()
    }

    /// Takes the offered edits back, as one step that is not yet saved, or declines them.
    pub fn resolve_recovery(&mut self, restore: bool) -> Result<(), EditError> {
        let files = self.recovery.take().filter(|_| restore).map(|recovery| recovery.files).unwrap_or_default();
        let edits = files.into_iter().filter_map(|(file, text)| {
            let document = match text {
                Some(text) => Some(Document::parse(&file, text)?),
                None => self.project.document(&file).map(|_| None)?,
            };
            Some(Edit::File { file, document })
        });
        let result = self.perform("Restore unsaved edits", edits.collect());
        self.note_unsaved();
        result
    }
}
