//! Reading, listing and safely writing files.

mod batch;

use std::fmt::Write as _;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
pub(crate) use batch::undo_unfinished;
pub use batch::write_all;
use encoding_rs::{Encoding, UTF_8};
use sha2::{Digest, Sha256};

use crate::{Diagnostic, FilePath, LineIndex};

/// Where a project keeps what is not part of it, such as unsaved edits and backups.
pub const PRIVATE_FOLDER: &str = ".cartouche";
const LARGEST_MEGABYTES: u64 = 512;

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

/// Refuses a file of more than 512 MB.
pub fn read(path: &Path) -> Result<Vec<u8>, DiskError> {
    read_up_to(path, LARGEST_MEGABYTES)
}

pub(crate) fn read_up_to(path: &Path, megabytes: u64) -> Result<Vec<u8>, DiskError> {
    let check = |length: u64| match length > megabytes << 20 {
        true => {
            Err(io::Error::other(format!("it is larger than the limit of {megabytes} MB. Split it, or leave it out")))
        }
        false => Ok(length as usize),
    };
    let attempt = || -> io::Result<Vec<u8>> {
        let file = File::open(path)?;
        let mut bytes: Vec<u8> = Vec::with_capacity(check(file.metadata()?.len())?);
        // A pipe or a device gives no length.
        check(file.take((megabytes << 20) + 1).read_to_end(&mut bytes)? as u64).map(|_| bytes)
    };
    attempt().map_err(|cause| DiskError::new("read", path, cause))
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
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
        let mut file = AtomicWriteFile::open(make_way(path)?)?;
        file.write_all(bytes)?;
        file.commit()
    };
    attempt().map_err(|cause| DiskError::new("write", path, cause))
}

/// Makes a file's folder, and returns where the file really is, since a rename would replace a symbolic link.
fn make_way(path: &Path) -> io::Result<PathBuf> {
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    // A rename would replace it all the same. Some version control marks each file so until it is checked out.
    if target.metadata().is_ok_and(|own| own.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    target.parent().map_or(Ok(()), std::fs::create_dir_all).map(|()| target)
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
