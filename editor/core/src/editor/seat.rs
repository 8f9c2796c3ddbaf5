//! Tells editors on one project of each other. Each keeps a file locked, which the system frees if the editor dies.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use cartouche_formats::disk::{self, DiskError, PRIVATE_FOLDER};
use cartouche_formats::{FilePath, Id, Layout, Project};

pub(super) const SEAT: &str = "seat";
const IGNORE: &str = ".gitignore";

pub(super) struct Seat {
    pub path: PathBuf,
    /// `None` in a folder that cannot be written, and for a program that only looks on.
    lock: Option<File>,
}

pub(super) fn private_folder(project: &Project) -> PathBuf {
    project.root().join(PRIVATE_FOLDER)
}

/// Makes the private folder, and keeps git out of it.
pub(super) fn prepare(folder: &Path) -> Result<(), DiskError> {
    let ignore = folder.join(IGNORE);
    if ignore.exists() { Ok(()) } else { disk::write(&ignore, b"*\n") }
}

pub(super) fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

/// The script that was opened without its neighbours. What is kept for it does not suit the whole folder.
pub(super) fn lone_script(project: &Project) -> Option<FilePath> {
    match project.layout() {
        Layout::Script(file) => Some(file.clone()),
        _ => None,
    }
}

/// Whether a running editor has the seat of this name, whatever the extension.
pub(super) fn is_taken(path: &Path) -> bool {
    File::open(path.with_extension(SEAT))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl Seat {
    pub fn new(project: &Project, is_wanted: bool) -> Self {
        let folder = private_folder(project);
        let path = folder.join(Id::random().as_str()).with_extension(SEAT);
        let take = || {
            prepare(&folder).ok()?;
            files_in(&folder, SEAT).iter().filter(|old| !is_taken(old)).for_each(|old| drop(fs::remove_file(old)));
            // It is locked before it has its name, so that no other editor takes it for a dead one's.
            let draft = path.with_extension("draft");
            let file = File::create(&draft).ok()?;
            file.lock().and_then(|()| fs::rename(&draft, &path)).ok().map(|()| file)
        };
        Self { lock: is_wanted.then(take).flatten(), path }
    }

    pub fn others(&self) -> usize {
        let seats = self.path.parent().map(|folder| files_in(folder, SEAT)).unwrap_or_default();
        seats.iter().filter(|other| **other != self.path && is_taken(other)).count()
    }
}

/// A folder that was only looked at is left as it was found.
impl Drop for Seat {
    fn drop(&mut self) {
        let Some(folder) = self.path.parent().filter(|_| self.lock.is_some()) else { return };
        let _ = fs::remove_file(&self.path);
        if folder.read_dir().is_ok_and(|entries| entries.flatten().all(|entry| entry.file_name() == IGNORE)) {
            let _ = fs::remove_file(folder.join(IGNORE)).and_then(|()| fs::remove_dir(folder));
        }
    }
}
