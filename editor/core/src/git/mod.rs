//! Working with git: a project's settings for it, and the driver that merges maps.

mod merge;

use std::path::Path;
use std::process::Command;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{Document, FilePath};
pub use merge::{Merged, merge};

const SETTINGS: [(&str, &[&str]); 2] = [
    (".gitignore", &[".cartouche/"]),
    (".gitattributes", &["maps/**/*.toml merge=cartouche", "stamps/**/*.toml merge=cartouche"]),
];

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GitError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("Git could not be run: {0}. Install it, and try again.")]
    NotRun(std::io::Error),
    #[error("Git could not be set up in this folder. If it is no repository yet, run “git init” first. Git said: {0}")]
    Refused(String),
}

/// A file with both sides' edits, if none of them clash: a map cell by cell, and any other line by line.
pub(crate) fn combine(file: &FilePath, versions: [Option<&Document>; 3]) -> Option<Document> {
    let [base, ours, theirs] = versions.map(|own| own.filter(|own| !own.is_partial()));
    let (base, ours, theirs) = (base?, ours?, theirs?);
    if let [Some(base), Some(ours), Some(theirs)] = [base, ours, theirs].map(Document::map) {
        let merged = merge(base, ours, theirs);
        return merged.clashes.is_empty().then(|| merged.map.into());
    }
    let [base, ours, theirs] = [base, ours, theirs].map(Document::text);
    let merged = similar::TextMerge::from_lines(&*base, &*ours, &*theirs);
    // Two tables of one name, each added by one side, make settings that no longer read.
    Document::parse(file, (!merged.is_conflicted()).then(|| merged.to_string())?).filter(|own| !own.is_partial())
}

/// Adds to a folder's `.gitignore` and `.gitattributes` the lines that they lack.
pub fn write_settings(folder: &Path) -> Result<(), DiskError> {
    for (file, lines) in SETTINGS {
        let path = folder.join(file);
        let old = disk::read(&path).or_else(|error| if error.is_not_found() { Ok(Vec::new()) } else { Err(error) })?;
        let missing =
            lines.iter().filter(|line| old.split(|&own| own == b'\n').all(|own| own.trim_ascii() != line.as_bytes()));
        let added: String = missing.map(|line| format!("{line}\n")).collect();
        if !added.is_empty() {
            let gap: &[u8] = if old.last().is_some_and(|&last| last != b'\n') { b"\n" } else { b"" };
            disk::write(&path, &[&old, gap, added.as_bytes()].concat())?;
        }
    }
    Ok(())
}

/// Tells the repository around a folder to merge maps with `program`. Git keeps that setting out of clones, so each person does it once.
pub fn install_driver(folder: &Path, program: &Path) -> Result<(), GitError> {
    // Git hands it to a shell, after filling in what follows a per cent sign.
    let quoted = program.to_string_lossy().replace('\'', r"'\''").replace('%', "%%");
    for (key, value) in [("name", "Cartouche's maps".into()), ("driver", format!("'{quoted}' merge %O %A %B %P"))] {
        let mut git = Command::new("git");
        let output = git
            .current_dir(folder)
            .args(["config", "--local", &format!("merge.cartouche.{key}"), &value])
            .output()
            .map_err(GitError::NotRun)?;
        if !output.status.success() {
            return Err(GitError::Refused(String::from_utf8_lossy(&output.stderr).trim().into()));
        }
    }
    Ok(write_settings(folder)?)
}
