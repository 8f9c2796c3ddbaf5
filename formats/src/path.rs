//! Names of files inside a project.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A file's path from the project's folder, with `/` between its parts on every system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FilePath(Arc<str>);

const MAP_FOLDER: &str = "maps/";
const STAMP_FOLDER: &str = "stamps/";
const MAP_EXTENSION: &str = ".toml";

impl FilePath {
    pub fn new(path: &str) -> Self {
        Self(path.into())
    }

    pub fn manifest() -> Self {
        Self::new("cartouche.toml")
    }

    pub fn cast() -> Self {
        Self::new("characters.toml")
    }

    pub fn locations() -> Self {
        Self::new("locations.toml")
    }

    #[doc(hidden)]
    pub fn renames() -> Self {
        Self::new("renames.toml")
    }

    #[doc(hidden)]
    pub fn words() -> Self {
        Self::new("words.txt")
    }

    /// The file that holds the map of this name.
    pub fn map(name: &str) -> Self {
        Self::new(&format!("{MAP_FOLDER}{name}{MAP_EXTENSION}"))
    }

    /// The file that holds the saved stamp of this name, which has a map's form.
    pub fn stamp(name: &str) -> Self {
        Self::new(&format!("{STAMP_FOLDER}{name}{MAP_EXTENSION}"))
    }

    /// The definitions of the pack of this name.
    pub fn pack(name: &str) -> Self {
        Self::new(&format!("packs/{name}/pack.toml"))
    }

    /// The translation into a language.
    pub fn strings(language: &str) -> Self {
        Self::new(&format!("strings/{language}.csv"))
    }

    /// The path of `file` within `root`, if it lies there.
    pub fn within(root: &Path, file: &Path) -> Option<Self> {
        let parts = file.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
        Some(Self::new(&parts.collect::<Vec<_>>().join("/")))
    }

    /// Whether it names a place inside the folder, as one that was read from a file may not.
    #[doc(hidden)]
    pub fn stays_inside(&self) -> bool {
        Path::new(&*self.0).components().all(|part| matches!(part, Component::Normal(_)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        self.0.split('/').fold(root.to_owned(), |path, part| path.join(part))
    }

    /// The name of the map in this file, if it is a map's file.
    pub fn map_name(&self) -> Option<&str> {
        self.0.strip_prefix(MAP_FOLDER)?.strip_suffix(MAP_EXTENSION)
    }

    pub fn stamp_name(&self) -> Option<&str> {
        self.0.strip_prefix(STAMP_FOLDER)?.strip_suffix(MAP_EXTENSION)
    }

    /// The name of the pack whose definitions this file holds, if it holds any.
    pub fn pack_name(&self) -> Option<&str> {
        self.0.strip_prefix("packs/")?.strip_suffix("/pack.toml").filter(|name| !name.contains('/'))
    }

    /// The language of the translation in this file, if it holds one.
    pub fn language(&self) -> Option<&str> {
        self.0.strip_prefix("strings/")?.strip_suffix(".csv").filter(|code| is_language_code(code))
    }

    pub fn is_yarn_project(&self) -> bool {
        self.has_extension("yarnproject")
    }

    pub fn is_script(&self) -> bool {
        self.has_extension("yarn")
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        Path::new(&*self.0).extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// The last part of the path, without its extension.
    pub fn stem(&self) -> &str {
        Path::new(&*self.0).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Whether a text has the form of a tag such as `de` or `pt-BR`.
#[doc(hidden)]
pub fn is_language_code(code: &str) -> bool {
    let mut parts = code.split(['-', '_']);
    parts
        .next()
        .is_some_and(|first| (2..=3).contains(&first.len()) && first.bytes().all(|own| own.is_ascii_alphabetic()))
        && parts.all(|part| (1..=8).contains(&part.len()) && part.bytes().all(|own| own.is_ascii_alphanumeric()))
        && check_file_name(code).is_ok()
}

/// Why a name cannot be given to a map or a script.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[doc(hidden)]
pub enum NameError {
    #[error("The name is empty.")]
    Empty,
    #[error("The name “{0}” holds a path separator. Use a plain name, such as “ford”.")]
    Separator(String),
    #[error("The name “{0}” holds {1:?}, which some systems do not allow in a file's name.")]
    Character(String, char),
    #[error("The name “{0}” cannot begin or end with a dot or a space.")]
    Edge(String),
    #[error("Windows keeps the name “{0}” for a device. Choose another.")]
    Device(String),
    #[error("The name is too long: the limit is 200 bytes.")]
    TooLong,
}

/// Accepts only names that make a file inside the project, on every system that a team may use.
#[doc(hidden)]
pub fn check_file_name(name: &str) -> Result<(), NameError> {
    let device = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    if name.is_empty() {
        Err(NameError::Empty)
    } else if name.contains(['/', '\\']) {
        Err(NameError::Separator(name.into()))
    } else if let Some(bad) = name.chars().find(|&c| c.is_control() || "<>:\"|?*".contains(c)) {
        Err(NameError::Character(name.into(), bad))
    } else if name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) {
        Err(NameError::Edge(name.into()))
    } else if matches!(
        device.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']
    ) {
        Err(NameError::Device(name.into()))
    } else if name.len() > 200 {
        Err(NameError::TooLong)
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_leave_the_folder_or_break_elsewhere_are_refused() {
        for name in ["", "../x", "a\\b", "..", "a:b", "NUL", "com1.x", "tail "] {
            assert!(check_file_name(name).is_err(), "{name}");
        }
        for name in ["ford", "Old Ford 2", "渡し", "v1.2", "console"] {
            assert_eq!(check_file_name(name), Ok(()), "{name}");
        }
    }
}
