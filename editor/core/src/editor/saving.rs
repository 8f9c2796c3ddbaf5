//! Keeps the project in memory and the folder on disk in step.

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_formats::disk::DiskError;
use cartouche_formats::{Document, FilePath};

use super::Editor;
use crate::checks::CheckedArt;
use crate::operations::write_documents;
use crate::{Edit, EditError};

/// A failed save keeps every edit.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    #[error("{0}. Nothing was saved, and your edits are still here.")]
    Disk(#[from] DiskError),
    #[error("{0} was changed by another program. Choose which version to keep, then save again.")]
    Conflict(FilePath),
    #[error("{0} holds the conflict markers of a merge, so nothing was saved. Settle them, then save again.")]
    Merging(FilePath),
}

/// A file that has changed both on disk and here.
pub(super) struct Conflict {
    on_disk: Option<Document>,
    can_combine: bool,
}

impl Editor {
    /// The files that saving would write or remove.
    pub fn unsaved(&self) -> &BTreeSet<FilePath> {
        &self.unsaved
    }

    /// The project as the disk has it.
    pub fn saved(&self) -> &cartouche_formats::Project {
        &self.saved
    }

    /// How often it has been saved.
    pub fn saves(&self) -> u64 {
        self.saves
    }

    pub(super) fn note_unsaved(&mut self) {
        let files = self.project.documents().chain(self.saved.documents()).map(|(file, _)| file);
        let differs = |file: &&FilePath| {
            let document = self.project.document(file);
            !document.is_some_and(Document::is_partial) && document != self.saved.document(file)
        };
        self.unsaved = files.filter(differs).cloned().collect();
        let files = self.unsaved.iter().map(|file| (file.clone(), self.project.document(file).cloned())).collect();
        let renaming = self.renaming.clone().map(|(old, name)| (old, name, self.project.clone(), self.art().clone()));
        self.journal.keep(super::recovery::Entry { files, renaming, saved: Some(self.saved.clone()) });
    }

    /// Writes all the files that differ from the disk, or none of them.
    pub fn save(&mut self) -> Result<(), SaveError> {
        self.commit();
        self.end_run();
        // The watcher may not have reported yet.
        self.compare_with_disk(&self.unsaved.clone());
        let is_merging = |file: &&FilePath| self.saved.document(file).is_some_and(Document::has_conflict_markers);
        if let Some(file) = self.conflict() {
            return Err(SaveError::Conflict(file.clone()));
        } else if let Some(file) = self.unsaved.iter().find(is_merging) {
            return Err(SaveError::Merging(file.clone()));
        }
        // After a crash in the save, the journal then offers these very edits, and never older ones.
        let _ = self.journal.flush();
        write_documents(&self.project, &self.unsaved)?;
        let before = self.saved.clone();
        self.unsaved.iter().for_each(|file| drop(self.saved.replace(file, self.project.document(file).cloned())));
        if self.keeps_backups && !self.unsaved.is_empty() {
            self.backups.give([before, self.saved.clone()]);
        }
        self.note_unsaved();
        let _ = self.journal.flush();
        self.saves += 1;
        Ok(())
    }

    /// Gives up the copy of the unsaved edits that would be offered back, before the project is closed.
    pub fn discard(&self) {
        self.journal.keep(Default::default());
        let _ = self.journal.flush();
    }

    /// Reloads those of `touched` that another program changed, and any files that came or went.
    pub(super) fn compare_with_disk(&mut self, touched: &BTreeSet<FilePath>) {
        let present: BTreeSet<FilePath> = self.saved.files_on_disk().into_iter().collect();
        let known: BTreeSet<FilePath> = self.saved.documents().map(|(file, _)| file.clone()).collect();
        let is_touched = |file: &&FilePath| touched.iter().any(|other| file.as_str().starts_with(other.as_str()));
        let mut reloads: Vec<Edit> = Vec::new();
        for file in present.symmetric_difference(&known).chain(present.intersection(&known).filter(is_touched)) {
            let on_disk = self.saved.read(file).filter(|_| present.contains(file));
            let text_of = |document: Option<&Document>| document.map(|document| document.text().into_owned());
            self.conflicts.remove(file);
            if text_of(on_disk.as_ref()) == text_of(self.saved.document(file)) {
                continue;
            }
            if self.unsaved.contains(file) && on_disk.as_ref() != self.project.document(file) {
                let can_combine = self.combined(file, on_disk.as_ref()).is_some();
                self.conflicts.insert(file.clone(), Conflict { on_disk, can_combine });
            } else {
                self.saved.replace(file, on_disk.clone());
                reloads.push(Edit::File { file: file.clone(), document: on_disk });
            }
        }
        self.reload(reloads);
        if touched
            .iter()
            .any(|file| (file.as_str().starts_with("packs") && file.pack_name().is_none()) || file.as_str().is_empty())
        {
            self.art = Arc::new(self.art.reloaded(&self.project, |file| is_touched(&file)));
            self.changed();
        }
    }

    /// Reads the packs' pictures again.
    pub fn reload_art(&mut self) {
        self.art = Arc::new(CheckedArt::load(&self.project));
        self.changed();
    }

    fn reload(&mut self, reloads: Vec<Edit>) {
        let what = match &reloads[..] {
            [] => return,
            [only] => only.file().to_string(),
            many => format!("{} files", many.len()),
        };
        let is_merging =
            |edit: &&Edit| matches!(edit, Edit::File { document: Some(own), .. } if own.has_conflict_markers());
        let merging = Vec::from_iter(reloads.iter().filter(is_merging).map(|edit| edit.file().as_str()));
        let note = if let [first, others @ ..] = &merging[..] {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            format!("A merge left conflict markers in {first}{more}. It is locked until they are settled.")
        } else if reloads.iter().all(|edit| matches!(edit, Edit::File { document: None, .. })) {
            format!("Another program deleted {what}. Undo brings it back.")
        } else {
            format!("Reloaded {what}, changed by another program.")
        };
        if self.perform(&format!("Reload {what}"), reloads).is_ok() {
            self.notes.push(note);
        }
    }

    /// A file that has unsaved edits and was also changed by another program.
    pub fn conflict(&self) -> Option<&FilePath> {
        self.conflicts.keys().next()
    }

    /// Whether what the disk holds for [`Self::conflict`] is a merge that is not finished.
    pub fn is_conflict_merging(&self) -> bool {
        self.conflicts.values().next().and_then(|own| own.on_disk.as_ref()).is_some_and(Document::has_conflict_markers)
    }

    fn combined(&self, file: &FilePath, on_disk: Option<&Document>) -> Option<Document> {
        crate::git::combine(file, [self.saved.document(file), self.project.document(file), on_disk])
    }

    pub fn can_combine_conflict(&self) -> bool {
        self.conflicts.values().next().is_some_and(|own| own.can_combine)
    }

    /// Settles [`Self::conflict`] by taking the disk's edits in among the unsaved ones, as a step of the history.
    pub fn combine_conflict(&mut self) -> Result<(), EditError> {
        let Some((file, conflict)) = self.conflicts.first_key_value() else { return Ok(()) };
        let both = self.combined(file, conflict.on_disk.as_ref()).ok_or_else(|| EditError::Stale(file.clone()))?;
        self.perform(&format!("Merge {file}"), vec![Edit::File { file: file.clone(), document: Some(both) }])?;
        self.resolve_conflict(false);
        Ok(())
    }

    /// Settles [`Self::conflict`]. Taking the disk's version is a step of the history, so it can be undone.
    pub fn resolve_conflict(&mut self, take_disk: bool) {
        let Some((file, Conflict { on_disk: document, .. })) = self.conflicts.pop_first() else { return };
        self.saved.replace(&file, document.clone());
        if take_disk {
            self.reload(vec![Edit::File { file, document }]);
        }
        self.note_unsaved();
    }
}
