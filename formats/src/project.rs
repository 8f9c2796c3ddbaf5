//! A project's files, found by scanning its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cast::{Cast, Character, Location, Locations};
use crate::disk::{self, DiskError};
use crate::look::Look;
use crate::manifest::{Manifest, Start};
use crate::map::Map;
use crate::pack::PackFile;
use crate::renames::Rename;
use crate::settings::NEWER_FORMAT;
use crate::stand_ins::StandIns;
use crate::strings::Strings;
use crate::yarn::Script;
use crate::{Content, Diagnostic, Document, FilePath, Id, Settings};

const LARGEST_MAP_MEGABYTES: u64 = 256;
const LARGEST_TEXT_MEGABYTES: u64 = 32;

/// Every document of a project. A clone is a cheap snapshot, which later edits leave alone.
#[derive(Clone, Debug)]
pub struct Project {
    root: Arc<Path>,
    layout: Layout,
    documents: BTreeMap<FilePath, Document>,
}

/// What was opened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// A folder with a manifest, or a bare folder of scripts.
    Folder,
    /// One script, without its neighbours.
    Script(FilePath),
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("{} holds no cartouche.toml and no .yarn files.", .0.display())]
    NothingThere(PathBuf),
    #[error("{} is not a project folder, a cartouche.toml or a .yarn script.", .0.display())]
    WrongKind(PathBuf),
    #[error("{0}")]
    Newer(Box<Diagnostic>),
}

impl Project {
    /// Opens a project folder or its manifest, a bare folder of scripts, or one script.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let path = path.canonicalize().map_err(|cause| DiskError::new("open", path, cause))?;
        let (root, layout) = match path.parent().filter(|_| !path.is_dir()) {
            None => (&*path, Layout::Folder),
            Some(folder) => match FilePath::within(folder, &path) {
                Some(file) if file == FilePath::manifest() || file.is_yarn_project() => (folder, Layout::Folder),
                Some(file) if file.is_script() => (folder, Layout::Script(file)),
                _ => return Err(OpenError::WrongKind(path)),
            },
        };
        disk::undo_unfinished(root)?;
        let mut project = Self { root: root.into(), layout, documents: BTreeMap::new() };
        for file in project.files_on_disk() {
            let document = project.read(&file);
            project.replace(&file, document);
        }
        if project.manifest().is_none() && project.scripts().next().is_none() {
            return Err(OpenError::NothingThere(path));
        }
        let manifest = project.document(&FilePath::manifest()).map(Document::diagnostics);
        match manifest.unwrap_or_default().iter().find(|problem| problem.code == NEWER_FORMAT) {
            Some(problem) => Err(OpenError::Newer(Box::new(problem.clone()))),
            None => Ok(project),
        }
    }

    /// The documents that the folder holds now.
    #[doc(hidden)]
    pub fn files_on_disk(&self) -> Vec<FilePath> {
        if let Layout::Script(file) = &self.layout {
            let renames = Some(FilePath::renames()).filter(|own| own.under(&self.root).is_file());
            let strings =
                disk::list(&self.root, &self.root.join("strings")).into_iter().filter(|own| own.language().is_some());
            return [file.clone()].into_iter().chain(renames).chain(strings).collect();
        }
        let has_manifest = FilePath::manifest().under(&self.root).is_file();
        let mut files = disk::list(&self.root, &self.root);
        let lists =
            Vec::from_iter(files.iter().filter(|file| file.is_yarn_project()).filter_map(|file| self.read(file)));
        files.retain(|file| {
            (file.is_script() && is_listed(&lists, file))
                || file.is_yarn_project()
                || file.language().is_some()
                || [FilePath::manifest(), FilePath::cast(), FilePath::locations(), FilePath::words()].contains(file)
                || *file == FilePath::renames()
                || file.pack_name().is_some()
                || (has_manifest && file.map_name().or(file.stamp_name()).is_some())
        });
        files
    }

    /// Whether a script belongs to the story, by the project's `.yarnproject` files.
    #[doc(hidden)]
    pub fn includes(&self, script: &FilePath) -> bool {
        is_listed(self.documents.values(), script)
    }

    /// What the disk holds for `file` now, whatever is in memory.
    #[doc(hidden)]
    pub fn read(&self, file: &FilePath) -> Option<Document> {
        let is_map = file.map_name().or(file.stamp_name()).is_some();
        let megabytes = if is_map { LARGEST_MAP_MEGABYTES } else { LARGEST_TEXT_MEGABYTES };
        match disk::read_up_to(&file.under(&self.root), megabytes) {
            Ok(bytes) => Document::decode(file, bytes),
            Err(error) if error.is_not_found() => None,
            Err(error) => Document::unreadable(file, error.to_string()),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The path that opens this project again.
    pub fn path(&self) -> PathBuf {
        match &self.layout {
            Layout::Folder => self.root.to_path_buf(),
            Layout::Script(file) => file.under(&self.root),
        }
    }

    pub fn name(&self) -> String {
        match self.manifest().map(|manifest| &manifest.value().name) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => self.path().file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }

    pub fn documents(&self) -> impl Iterator<Item = (&FilePath, &Document)> {
        self.documents.iter()
    }

    pub fn document(&self, file: &FilePath) -> Option<&Document> {
        self.documents.get(file)
    }

    #[doc(hidden)]
    pub fn document_mut(&mut self, file: &FilePath) -> Option<&mut Document> {
        self.documents.get_mut(file)
    }

    /// Adds, replaces or removes a document in memory, and returns what was there.
    pub fn replace(&mut self, file: &FilePath, document: Option<Document>) -> Option<Document> {
        match document {
            Some(document) => self.documents.insert(file.clone(), document),
            None => self.documents.remove(file),
        }
    }

    pub fn scripts(&self) -> impl Iterator<Item = (&FilePath, &Arc<Script>)> {
        self.documents().filter_map(|(file, document)| Some((file, document.script()?)))
    }

    pub fn script(&self, file: &FilePath) -> Option<&Arc<Script>> {
        self.document(file)?.script()
    }

    pub fn maps(&self) -> impl Iterator<Item = (&str, &Arc<Map>)> {
        self.documents().filter_map(|(file, document)| Some((file.map_name()?, document.map()?)))
    }

    pub fn map(&self, name: &str) -> Option<&Arc<Map>> {
        self.document(&FilePath::map(name))?.map()
    }

    pub fn stamps(&self) -> impl Iterator<Item = (&str, &Arc<Map>)> {
        self.documents().filter_map(|(file, document)| Some((file.stamp_name()?, document.map()?)))
    }

    /// The definitions of the project's own packs.
    pub fn packs(&self) -> impl Iterator<Item = (&FilePath, &Arc<Settings<PackFile>>)> {
        self.documents().filter_map(|(file, document)| match document.content() {
            Content::Pack(pack) => Some((file, pack)),
            _ => None,
        })
    }

    pub fn look(&self) -> Look {
        self.manifest().map(|manifest| manifest.value().look).unwrap_or_default()
    }

    /// `None` in a bare folder of scripts.
    pub fn manifest(&self) -> Option<&Settings<Manifest>> {
        match self.document(&FilePath::manifest())?.content() {
            Content::Manifest(manifest) => Some(manifest),
            _ => None,
        }
    }

    pub fn start(&self) -> Start {
        self.manifest().map(|manifest| manifest.value().start.clone()).unwrap_or_default()
    }

    pub fn stand_ins(&self) -> StandIns {
        let Some(manifest) = self.manifest().map(Settings::value) else { return StandIns::default() };
        let mut stand_ins = manifest.stand_ins.clone();
        if !stand_ins.commands.is_empty() {
            stand_ins.commands.extend(manifest.commands.keys().cloned());
        }
        stand_ins
    }

    /// What tells this project's saves from another's. A bare folder of scripts has none.
    pub fn id(&self) -> Option<&Id> {
        self.manifest()?.value().id.as_ref()
    }

    /// Oldest first.
    #[doc(hidden)]
    pub fn renames(&self) -> &[Rename] {
        match self.document(&FilePath::renames()).map(Document::content) {
            Some(Content::Renames(renames)) => &renames.value().renamed,
            _ => &[],
        }
    }

    pub fn cast(&self) -> Option<&Settings<Cast>> {
        match self.document(&FilePath::cast())?.content() {
            Content::Cast(cast) => Some(cast),
            _ => None,
        }
    }

    pub fn characters(&self) -> impl Iterator<Item = (&String, &Character)> {
        self.cast().into_iter().flat_map(|cast| cast.value())
    }

    pub fn character(&self, name: &str) -> Option<&Character> {
        self.cast()?.value().get(name)
    }

    #[doc(hidden)]
    pub fn location_settings(&self) -> Option<&Settings<Locations>> {
        match self.document(&FilePath::locations())?.content() {
            Content::Locations(locations) => Some(locations),
            _ => None,
        }
    }

    pub fn locations(&self) -> impl Iterator<Item = (&String, &Location)> {
        self.location_settings().into_iter().flat_map(|locations| locations.value())
    }

    pub fn location(&self, name: &str) -> Option<&Location> {
        self.location_settings()?.value().get(name)
    }

    /// The language of the story, as a tag such as `en-GB`.
    pub fn language(&self) -> &str {
        self.manifest().and_then(|manifest| manifest.value().language.as_deref()).unwrap_or("en")
    }

    /// Each by the code of its language.
    #[doc(hidden)]
    pub fn translations(&self) -> impl Iterator<Item = (&str, &Arc<Strings>)> {
        self.documents().filter_map(|(file, document)| match document.content() {
            Content::Strings(_, strings) => Some((file.language()?, strings)),
            _ => None,
        })
    }

    /// The code may be in another case.
    #[doc(hidden)]
    pub fn translation(&self, language: &str) -> Option<(&str, &Arc<Strings>)> {
        self.translations().find(|(code, _)| code.eq_ignore_ascii_case(language))
    }
}

/// With no `.yarnproject`, every script is.
fn is_listed<'a>(documents: impl IntoIterator<Item = &'a Document>, script: &FilePath) -> bool {
    let verdicts = documents.into_iter().filter_map(|document| match document.content() {
        Content::YarnProject(_, lists) => Some(lists.includes(script)),
        _ => None,
    });
    verdicts.reduce(|either, own| either || own).unwrap_or(true)
}
