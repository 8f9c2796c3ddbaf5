//! A `.yarnproject`, as far as it says which scripts belong to the story.

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::{Diagnostic, FilePath, Position};

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct YarnProject {
    /// What is included, and what is left out of that. `None` if the file cannot be understood.
    lists: Option<[GlobSet; 2]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lists {
    source_files: Option<Vec<String>>,
    #[serde(default)]
    exclude_files: Vec<String>,
}

impl YarnProject {
    pub(crate) fn read(file: &FilePath, text: &str) -> (Self, Vec<Diagnostic>) {
        let fault = |cause: String| {
            Diagnostic::warning(
                file,
                "yarn-project",
                format!("Every script is read, since this file cannot be: {cause}."),
            )
        };
        let (lists, mut warnings): (Lists, Vec<Diagnostic>) = match json5::from_str(text.trim_start_matches('\u{feff}'))
        {
            Ok(lists) => (lists, Vec::new()),
            Err(error) => {
                let position = error.position().map(|at| Position { line: at.line + 1, column: at.column + 1 });
                return (
                    Self { lists: None },
                    vec![fault(error.to_string()).at_position(position.unwrap_or_default())],
                );
            }
        };
        let mut compile = |patterns: Vec<String>| {
            let globs = patterns.iter().filter_map(|pattern| {
                let whole = from_root(file, pattern);
                let message =
                    || format!("“{pattern}” leads out of the folder that is open, so its scripts are not read.");
                warnings.extend(whole.is_none().then(|| Diagnostic::warning(file, "yarn-project", message())));
                Some(GlobBuilder::new(&whole?).literal_separator(true).case_insensitive(true).build())
            });
            GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)
        };
        let [included, excluded] =
            [lists.source_files.unwrap_or_else(|| vec!["**/*.yarn".into()]), lists.exclude_files].map(&mut compile);
        match included.and_then(|included| Ok([included, excluded?])) {
            Ok(lists) => (Self { lists: Some(lists) }, warnings),
            Err(error) => (Self { lists: None }, vec![fault(error.to_string())]),
        }
    }

    /// To leave out a folder is to leave out all that it holds.
    pub fn includes(&self, script: &FilePath) -> bool {
        let path = script.as_str();
        let mut whole_and_folders = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        self.lists.as_ref().is_none_or(|[included, excluded]| {
            included.is_match(path) && !whole_and_folders.any(|own| excluded.is_match(own))
        })
    }
}

/// A pattern from the project's folder; `None` if it leaves that. Only `*` and `?` are special in one.
fn from_root(file: &FilePath, pattern: &str) -> Option<String> {
    let mut parts: Vec<String> = file.as_str().split('/').map(globset::escape).collect();
    parts.pop();
    for part in pattern.split(['/', '\\']).filter(|part| !["", "."].contains(part)) {
        let plain = |own: char| if "*?".contains(own) { own.to_string() } else { globset::escape(&own.to_string()) };
        match part {
            ".." => drop(parts.pop()?),
            _ if let Some(rest) = part.strip_prefix("**.") => {
                parts.extend(["**".into(), format!("*.{}", globset::escape(rest))])
            }
            _ => parts.push(part.chars().map(plain).collect()),
        }
    }
    (!pattern.starts_with(['/', '$'])).then(|| parts.join("/"))
}
