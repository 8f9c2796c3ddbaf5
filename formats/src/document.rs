//! One file of a project, in memory.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use crate::cast::{Cast, Locations};
use crate::manifest::Manifest;
use crate::map::Map;
use crate::pack::PackFile;
use crate::renames::Renames;
use crate::strings::Strings;
use crate::yarn::Script;
use crate::{Diagnostic, FilePath, LineIndex, Settings, Span, YarnProject, disk};

/// A file's content with what was wrong in reading it. A clone shares everything.
#[derive(Clone, Debug)]
pub struct Document {
    content: Content,
    diagnostics: Findings,
    partial: bool,
}

/// Worked out when first read, since finding a script's means parsing all of it.
type Findings = Arc<LazyLock<Vec<Diagnostic>, Box<dyn FnOnce() -> Vec<Diagnostic> + Send>>>;

fn findings(find: impl FnOnce() -> Vec<Diagnostic> + Send + 'static) -> Findings {
    Arc::new(LazyLock::new(Box::new(find)))
}

#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub enum Content {
    Script(Arc<Script>),
    Map(Arc<Map>),
    Manifest(Arc<Settings<Manifest>>),
    Cast(Arc<Settings<Cast>>),
    Locations(Arc<Settings<Locations>>),
    Pack(Arc<Settings<PackFile>>),
    Renames(Arc<Settings<Renames>>),
    /// The words that the spell check lets pass.
    Words(Arc<str>),
    /// Each with its text.
    Strings(Arc<str>, Arc<Strings>),
    YarnProject(Arc<str>, Arc<YarnProject>),
}

impl Document {
    /// Reads `text` as the kind of file that `file` names; `None` if projects have no such file.
    pub fn parse(file: &FilePath, text: String) -> Option<Self> {
        let (content, diagnostics) = if file.is_script() {
            return Some(Self::of_script(file, Script::parse(text)));
        } else if file.map_name().or(file.stamp_name()).is_some() {
            let (map, diagnostics) = Map::read(file, text);
            (Content::Map(Arc::new(map)), diagnostics)
        } else if *file == FilePath::manifest() {
            let (manifest, diagnostics) = Settings::read(file, text);
            (Content::Manifest(Arc::new(manifest)), diagnostics)
        } else if *file == FilePath::cast() {
            let (cast, diagnostics) = Settings::read(file, text);
            (Content::Cast(Arc::new(cast)), diagnostics)
        } else if *file == FilePath::locations() {
            let (locations, diagnostics) = Settings::read(file, text);
            (Content::Locations(Arc::new(locations)), diagnostics)
        } else if file.pack_name().is_some() {
            let (pack, diagnostics) = Settings::read(file, text);
            (Content::Pack(Arc::new(pack)), diagnostics)
        } else if *file == FilePath::renames() {
            let (renames, diagnostics) = Settings::read(file, text);
            (Content::Renames(Arc::new(renames)), diagnostics)
        } else if *file == FilePath::words() {
            (Content::Words(text.into()), Vec::new())
        } else if file.language().is_some() {
            let (strings, faults) = match Strings::from_csv(file, &text) {
                Err(fault) if !text.trim().is_empty() => (Strings::default(), vec![*fault]),
                read => (read.unwrap_or_default(), Vec::new()),
            };
            (Content::Strings(text.into(), strings.into()), faults)
        } else if file.is_yarn_project() {
            let (lists, diagnostics) = YarnProject::read(file, &text);
            (Content::YarnProject(text.into(), lists.into()), diagnostics)
        } else {
            return None;
        };
        // The other kinds keep their whole text, however little of it makes sense.
        let partial =
            matches!(content, Content::Map(_) | Content::Strings(..)) && diagnostics.iter().any(Diagnostic::is_error);
        Some(Self { content, diagnostics: findings(|| diagnostics), partial })
    }

    fn of_script(file: &FilePath, script: Script) -> Self {
        let (file, script) = (file.clone(), Arc::new(script));
        Self {
            content: Content::Script(script.clone()),
            diagnostics: findings(move || script.diagnostics(&file)),
            partial: false,
        }
    }

    /// The document with a range of its text replaced. `None` if the range is not one of the text's.
    #[doc(hidden)]
    pub fn spliced(&self, file: &FilePath, range: Span, new: &str) -> Option<Self> {
        if let Some(script) = self.script() {
            return Some(Self::of_script(file, script.spliced(range, new)?));
        }
        let text = self.text();
        text.get(range.clone())?;
        Self::parse(file, [&text[..range.start], new, &text[range.end..]].concat())
    }

    /// As [`Self::parse`], from the bytes on disk.
    pub fn decode(file: &FilePath, bytes: Vec<u8>) -> Option<Self> {
        let (text, problem) = disk::decode(file, &bytes);
        // A large map's cells then take the room that they had.
        drop(bytes);
        let problem = problem.or_else(|| conflict_markers(file, &text));
        let mut document = Self::parse(file, text)?;
        if let Some(problem) = problem {
            document.diagnostics = findings(|| vec![problem]);
            document.partial = true;
        }
        Some(document)
    }

    /// An empty stand-in for a file that could not be read at all.
    pub(crate) fn unreadable(file: &FilePath, reason: String) -> Option<Self> {
        let problem = Diagnostic::error(file, "unreadable", reason);
        Some(Self { diagnostics: findings(|| vec![problem]), partial: true, ..Self::parse(file, String::new())? })
    }

    #[doc(hidden)]
    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Whether some of the file was not understood, so that writing this over it would lose something.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// Whether it holds the markers of a merge that is not finished.
    pub fn has_conflict_markers(&self) -> bool {
        self.partial && self.diagnostics().iter().any(|own| own.code == MERGE_CONFLICT)
    }

    /// The text that saving writes.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Script(script) => script.text().into(),
            Content::Map(map) => map.text(),
            Content::Manifest(manifest) => manifest.text().into(),
            Content::Cast(cast) => cast.text().into(),
            Content::Locations(locations) => locations.text().into(),
            Content::Pack(pack) => pack.text().into(),
            Content::Renames(renames) => renames.text().into(),
            Content::Words(text) | Content::Strings(text, _) | Content::YarnProject(text, _) => (**text).into(),
        }
    }

    pub fn script(&self) -> Option<&Arc<Script>> {
        match &self.content {
            Content::Script(script) => Some(script),
            _ => None,
        }
    }

    pub fn map(&self) -> Option<&Arc<Map>> {
        match &self.content {
            Content::Map(map) => Some(map),
            _ => None,
        }
    }

    /// The map, to change. Snapshots taken earlier keep what they had.
    #[doc(hidden)]
    pub fn map_mut(&mut self) -> Option<&mut Map> {
        match &mut self.content {
            Content::Map(map) => Some(Arc::make_mut(map)),
            _ => None,
        }
    }
}

const MERGE_CONFLICT: &str = "merge-conflict";

fn conflict_markers(file: &FilePath, text: &str) -> Option<Diagnostic> {
    let starts_line = |&at: &usize| matches!(&text[..at], "" | "\u{feff}") || text[..at].ends_with('\n');
    let at =
        text.contains("\n>>>>>>> ").then(|| text.match_indices("<<<<<<< ").map(|(at, _)| at).find(starts_line))??;
    let message =
        "A merge left conflict markers here. Settle them in git or a text editor; until then the file is left alone.";
    Some(Diagnostic::error(file, MERGE_CONFLICT, message).at(text, &LineIndex::new(text), at..at + 7))
}

impl From<Map> for Document {
    fn from(map: Map) -> Self {
        Self { content: Content::Map(Arc::new(map)), diagnostics: findings(Vec::new), partial: false }
    }
}

/// Equal documents hold the same content. Shared parts are not looked at.
impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            _ if self.partial != other.partial => false,
            (Content::Map(a), Content::Map(b)) if !self.partial => Arc::ptr_eq(a, b) || a == b,
            (Content::Script(a), Content::Script(b)) if Arc::ptr_eq(a, b) => true,
            _ => self.text() == other.text(),
        }
    }
}
