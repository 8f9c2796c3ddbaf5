//! Keeps a copy of unsaved edits on disk, and offers it back after a crash.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{Document, FilePath, Project};
use cartouche_runtime::art::Art;
use serde::{Deserialize, Serialize};

use super::seat::{self, Seat};
use super::{Editor, Message};
use crate::git::combine;
use crate::story::{Symbol, retitle};
use crate::worker::Worker;
use crate::{Edit, EditError, operations};

const EXTENSION: &str = "unsaved";
/// The saved text of a file up to this size is kept too, so that the edits can be merged if the file changes.
const LARGEST_BASE_BYTES: usize = 2 << 20;
/// The rest between two writes, so that a stroke is not written once for each cell.
const REST: Duration = Duration::from_millis(300);
/// An edit may wait for one write, a rest and its own write. The rest shrinks to keep all three within this.
const LONGEST_WAIT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(super) struct Entry {
    /// Each unsaved file, with `None` for one that was removed.
    pub files: BTreeMap<FilePath, Option<Document>>,
    /// What is being given a new name, the name so far, and where.
    pub renaming: Option<(Symbol, String, Project, Arc<Art>)>,
    /// What the edits were made on.
    pub saved: Option<Project>,
}

impl Entry {
    /// With the new name given, unless it would be refused.
    fn texts(&self) -> BTreeMap<FilePath, Option<String>> {
        let renamed = self.renaming.as_ref().and_then(|(old, name, project, art)| {
            let (edits, mut project) = (retitle(project, art, old, name).ok()?, project.clone());
            let files = BTreeSet::from_iter(edits.iter().map(|edit| edit.file().clone()));
            operations::apply(&mut project, edits).ok()?;
            Some(Vec::from_iter(files.into_iter().map(|file| (file.clone(), project.document(&file).cloned()))))
        });
        let files = self.files.clone().into_iter().chain(renamed.into_iter().flatten());
        files.map(|(file, document)| (file, document.map(|own| own.text().into()))).collect()
    }
}

/// Edits that an earlier run did not save.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recovery {
    lone_script: Option<FilePath>,
    files: BTreeMap<FilePath, Option<String>>,
    #[serde(default)]
    bases: BTreeMap<FilePath, String>,
    /// Each file as restoring would leave it.
    #[serde(skip)]
    offers: BTreeMap<FilePath, (Option<Document>, Fit)>,
    #[serde(skip)]
    path: PathBuf,
}

/// How a file's unsaved edits fit what it holds now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// It has not changed since.
    Clean,
    /// It has, and both sets of edits can stay.
    Merged,
    /// Its newer work would be lost.
    Clashes,
}

/// One editor's copy. It has the name of that editor's seat, so a copy without a taken seat is a dead editor's.
pub(super) struct Journal {
    writer: Worker<()>,
    book: Arc<Book>,
    /// Given up only after the writer has finished.
    pub seat: Seat,
}

struct Book {
    lone_script: Option<FilePath>,
    waiting: Mutex<Option<Entry>>,
    /// Locked for the whole of a write, so that an older entry never lands on a newer one.
    path: Mutex<PathBuf>,
}

impl Journal {
    pub fn new(project: &Project, seat: Seat, report: Arc<dyn Fn(Message) + Send + Sync>) -> Self {
        let path = seat.path.with_extension(EXTENSION).into();
        let book = Arc::new(Book { lone_script: seat::lone_script(project), waiting: Mutex::default(), path });
        let (own, mut is_failing) = (book.clone(), false);
        let writer = Worker::new(move |()| {
            let began = Instant::now();
            match own.write() {
                Ok(false) => is_failing = false,
                // A large map takes long to write, and must leave the processor to the painting.
                Ok(true) => {
                    is_failing = false;
                    let took = began.elapsed();
                    std::thread::sleep(REST.max(took * 3).min(LONGEST_WAIT.saturating_sub(took * 2)));
                }
                Err(_) if std::mem::replace(&mut is_failing, true) => {}
                Err(error) => report(Message::Failed(format!("Unsaved edits would not survive a crash. {error}"))),
            }
        });
        Self { writer, book, seat }
    }

    pub fn keep(&self, entry: Entry) {
        *self.book.waiting.lock().unwrap_or_else(PoisonError::into_inner) = Some(entry);
        self.writer.give(());
    }

    /// Returns once the last entry is on disk.
    pub fn flush(&self) -> Result<(), DiskError> {
        self.book.write().map(drop)
    }
}

impl Book {
    /// Returns whether there were edits to write.
    fn write(&self) -> Result<bool, DiskError> {
        let path = self.path.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(entry) = self.waiting.lock().unwrap_or_else(PoisonError::into_inner).take() else { return Ok(false) };
        let files = entry.texts();
        if files.is_empty() {
            return if path.exists() { disk::remove(&path).map(|()| false) } else { Ok(false) };
        }
        let base = |file: &FilePath| {
            let text = entry.saved.as_ref()?.document(file).filter(|own| !own.is_partial())?.text();
            (text.len() <= LARGEST_BASE_BYTES).then(|| (file.clone(), text.into_owned()))
        };
        let bases = files.keys().filter_map(base).collect();
        let recovery = Recovery { lone_script: self.lone_script.clone(), files, bases, ..Recovery::default() };
        let json = serde_json::to_vec(&recovery).map_err(|error| DiskError::new("write", &path, error.into()));
        let written = path.parent().map_or(Ok(()), seat::prepare).and_then(|()| disk::write(&path, &json?));
        // It is tried again at the next edit or save.
        written.map(|()| true).inspect_err(|_| {
            self.waiting.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(entry);
        })
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl Recovery {
    /// The oldest copy that a dead editor left, so that restoring each in turn ends with the newest.
    fn find(saved: &Project, notes: &mut Vec<String>) -> Option<Self> {
        let mut paths = seat::files_in(&seat::private_folder(saved), EXTENSION);
        paths.sort_by_key(|path| modified(path));
        paths.into_iter().filter(|path| !seat::is_taken(path)).find_map(|path| {
            let read = std::fs::read(&path).and_then(|json| Ok(serde_json::from_slice::<Self>(&json)?));
            let fault = |error| notes.push(format!("The unsaved edits in {} cannot be read: {error}.", path.display()));
            let mut recovery = read.map_err(fault).ok().filter(|own| own.lone_script == seat::lone_script(saved))?;
            recovery.files.retain(|file, text| {
                file.stays_inside() && text.as_deref() != saved.document(file).map(Document::text).as_deref()
            });
            if recovery.files.is_empty() {
                return disk::remove(&path).ok().and(None);
            }
            Some(Self { path, ..recovery })
        })
    }

    /// `unsaved` are the files of `project` that have edits of their own.
    pub(super) fn fit(&mut self, project: &Project, unsaved: &BTreeSet<FilePath>) {
        self.offers.clear();
        for (file, text) in self.files.clone() {
            let (now, base) = (project.document(&file), self.bases.get(&file).cloned());
            let ours = match text.map(|text| Document::parse(&file, text)) {
                Some(Some(ours)) => Some(ours),
                None if now.is_some() => None,
                _ => continue,
            };
            let has_changed = match &base {
                Some(base) => now.is_none_or(|now| now.text() != *base),
                None => unsaved.contains(&file) || modified(&file.under(project.root())) > modified(&self.path),
            };
            let both = || combine(&file, [Document::parse(&file, base?).as_ref(), ours.as_ref(), now]);
            let offer = match has_changed.then(both) {
                None => (ours, Fit::Clean),
                Some(None) => (ours, Fit::Clashes),
                Some(both) => (both, Fit::Merged),
            };
            self.offers.insert(file, offer);
        }
    }

    /// Each file, as restoring would leave it.
    pub fn files(&self) -> impl Iterator<Item = (&FilePath, Option<&Document>, Fit)> {
        self.offers.iter().map(|(file, (document, fit))| (file, document.as_ref(), *fit))
    }

    /// When the last of the edits was made.
    pub fn time(&self) -> Option<SystemTime> {
        modified(&self.path)
    }
}

impl Editor {
    /// Tells the journal of a new name that is still being typed, which it keeps as if it had been given.
    pub fn foresee(&mut self, renaming: Option<(Symbol, String)>) {
        if std::mem::replace(&mut self.renaming, renaming) != self.renaming {
            self.note_unsaved();
        }
    }

    /// Edits on offer from a run that ended without saving or discarding them.
    pub fn recovery(&self) -> Option<&Recovery> {
        self.recovery.as_ref()
    }

    pub(super) fn look_for_recovery(&mut self) {
        if self.offers_recovery && self.recovery.is_none() {
            self.recovery = Recovery::find(&self.saved, &mut self.notes);
            self.recovery.iter_mut().for_each(|own| own.fit(&self.project, &self.unsaved));
        }
    }

    /// Leaves the offer for the next time that the project is opened.
    pub fn put_off_recovery(&mut self) {
        (self.recovery, self.offers_recovery) = (None, false);
    }

    /// Takes the offered edits back, as one step that is not yet saved, or declines them.
    pub fn resolve_recovery(&mut self, restore: bool) -> Result<(), EditError> {
        let Some(Recovery { offers, path, .. }) = self.recovery.take() else { return Ok(()) };
        let edits = offers.into_iter().filter(|_| restore).map(|(file, (document, _))| Edit::File { file, document });
        self.perform("Restore unsaved edits", edits.collect())?;
        // The old copy goes only once this editor's own holds the edits.
        if self.journal.flush().and_then(|()| disk::remove(&path)).is_ok() {
            self.look_for_recovery();
        }
        Ok(())
    }
}
