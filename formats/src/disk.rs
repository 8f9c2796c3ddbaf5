//! Reading, listing and safely writing files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_8};

use crate::{Diagnostic, FilePath, LineIndex};

/// A file operation that the system refused.
#[derive(Debug, thiserror::Error)]
#[error("Could not {action} {}: {cause}", path.display())]
pub struct DiskError {
    action: &'static str,
    path: PathBuf,
    cause: io::Error,
}

impl DiskError {
    pub fn new(action: &'static str, path: &Path, cause: io::Error) -> Self {
        Self { action, path: path.to_owned(), cause }
    }

    pub fn is_not_found(&self) -> bool {
        self.cause.kind() == io::ErrorKind::NotFound
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>, DiskError> {
    std::fs::read(path).map_err(|cause| DiskError::new("read", path, cause))
}

/// A file's text, with its byte order mark if it has one, and an error if some bytes are not text.
pub fn decode(file: &FilePath, bytes: &[u8]) -> (String, Option<Diagnostic>) {
    let (text, _, malformed) = UTF_8.decode(bytes);
    let mark = if Encoding::for_bom(bytes).is_some() { "\u{feff}" } else { "" };
    let text = [mark, &text].concat();
    let problem = malformed.then(|| {
        let at = text.find('\u{fffd}').unwrap_or_default();
        let message = "This file is not UTF-8 text. Save it as UTF-8 from the program that made it.";
        Diagnostic::error(file, "encoding", message).at(&text, &LineIndex::new(&text), at..at)
    });
    (text, problem)
}

/// Replaces a file so that it is wholly old or wholly new at every moment, making its folder if needed.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    let attempt = || -> io::Result<()> {
        // Write through a symbolic link, which an atomic rename would otherwise replace.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if let Some(folder) = target.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    attempt().map_err(|cause| DiskError::new("write", path, cause))
}

/// Removes a file. One that is already gone is no error.
pub fn remove(path: &Path) -> Result<(), DiskError> {
    match std::fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(DiskError::new("remove", path, cause)),
        _ => Ok(()),
    }
}

/// Every file under `folder`, named from `root` and sorted. Hidden files and folders are left out.
pub fn list(root: &Path, folder: &Path) -> Vec<FilePath> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| FilePath::within(root, entry.path()))
        .collect()
}
