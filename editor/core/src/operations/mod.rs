//! Whole-file operations that the window and the command line share.

mod importing;
mod shaping;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::manifest::Manifest;
use cartouche_formats::map::room::Level;
use cartouche_formats::map::{Entity, Grid, LayerId, Map, UNREADABLE};
use cartouche_formats::pack::FieldType;
use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::{Diagnostic, Document, FilePath, Id, Layout, Project, Settings, check_file_name};
use cartouche_runtime::art::Art;
pub use importing::{IMPORTED, Imported, import_map, slug};
pub(crate) use shaping::check_layer_name;
pub use shaping::{blank_battle_map, blank_map, cut_off, resized, with_layer, with_layer_changed};

use crate::editor::apply_all;
use crate::{Edit, EditError};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OperationError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("{} already has something in it. Choose a new or empty folder.", .0.display())]
    NotEmpty(PathBuf),
    #[error("{}: only {expected} can be {action}.", path.display())]
    Format { path: PathBuf, expected: &'static str, action: &'static str },
    /// The content of a file is at fault.
    #[error("{0}")]
    Content(Box<Diagnostic>),
}

/// What a new project begins as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Template {
    Starter,
    Sample,
}

/// Accepts a folder that is new, or has nothing in it but hidden files such as `.git`.
pub fn check_empty(folder: &Path) -> Result<(), OperationError> {
    let is_visible = |entry: std::fs::DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    if folder.is_file() || folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_visible)) {
        return Err(OperationError::NotEmpty(folder.into()));
    }
    Ok(())
}

pub fn create_project(folder: &Path, template: Template) -> Result<(), OperationError> {
    check_empty(folder)?;
    let files =
        if template == Template::Sample { cartouche_samples::high_water() } else { cartouche_samples::starter() };
    for (file, bytes) in files {
        let file = FilePath::new(&file);
        let renamed =
            (template == Template::Starter && file == FilePath::manifest()).then(|| own_manifest(folder, bytes));
        disk::write(&file.under(folder), renamed.flatten().as_ref().map_or(bytes, String::as_bytes))?;
    }
    Ok(crate::git::write_settings(folder)?)
}

/// A template's manifest, with a fresh id and the folder's name.
fn own_manifest(folder: &Path, template: &[u8]) -> Option<String> {
    let read = |text: String| Settings::<Manifest>::read(&FilePath::manifest(), text).0;
    let name = folder
        .canonicalize()
        .ok()
        .or_else(|| std::path::absolute(folder).ok())?
        .file_name()?
        .to_string_lossy()
        .into_owned();
    let named = read(String::from_utf8_lossy(template).into()).with(&["name"], Some(&name))?;
    read(named).with(&["id"], Some(Id::random().as_str()))
}

/// Refuses a name that is taken, even in another case: many systems cannot tell the two apart.
pub(crate) fn claim(project: &Project, name: &str, file: FilePath) -> Result<FilePath, EditError> {
    check_file_name(name)?;
    if project.layout() != &Layout::Folder {
        return Err(EditError::Refused("Only one script is open. Open its folder to add files.".into()));
    }
    match project.documents().find(|(other, _)| other.as_str().to_lowercase() == file.as_str().to_lowercase()) {
        Some((other, _)) => Err(EditError::Refused(format!("The project already has {other}. Choose another name."))),
        None => Ok(file),
    }
}

/// The edits that add a map. A bare folder of scripts gains a manifest, since only a project has maps.
pub fn add_map(project: &Project, name: &str, map: Map) -> Result<Vec<Edit>, EditError> {
    let file = claim(project, name, FilePath::map(name))?;
    let mut edits = vec![Edit::File { file, document: Some(map.into()) }];
    if project.manifest().is_none() {
        let document = Document::parse(&FilePath::manifest(), Manifest::new_text(&project.name()));
        edits.push(Edit::File { file: FilePath::manifest(), document });
    }
    Ok(edits)
}

/// The edits that add a copy of what could be read of a damaged map, with plain land where nothing could.
pub fn recover_map(project: &Project, art: &Art, name: &str, damaged: &Map) -> Result<Vec<Edit>, EditError> {
    let (mut map, plain) = (damaged.detached(), blank_map(art, Grid::Square, [1, 1], "temperate", 0));
    for layer in [LayerId::BIOME, LayerId::GROUND, LayerId::HEIGHT, LayerId::COVER, LayerId::PASSABLE, LayerId::COST] {
        for cell in damaged.cells().filter(|&cell| &**damaged.get(layer, cell) == UNREADABLE) {
            map.set(layer, cell, plain.get(layer, cell));
        }
    }
    add_map_like(project, &format!("{name} recovered"), map)
}

/// As [`add_map`], with a number after the name if it is taken.
pub fn add_map_like(project: &Project, name: &str, map: Map) -> Result<Vec<Edit>, EditError> {
    let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{name} {number}")));
    add_map(project, &names.find(|name| project.map(name).is_none()).unwrap_or_default(), map)
}

/// The edit that adds an empty script.
pub fn add_script(project: &Project, name: &str) -> Result<Edit, EditError> {
    let folder = if project.manifest().is_some() { "story/" } else { "" };
    let name = name.strip_suffix(".yarn").unwrap_or(name);
    let file = claim(project, name, FilePath::new(&format!("{folder}{name}.yarn")))?;
    if !project.includes(&file) {
        return Err(EditError::Refused(format!(
            "The .yarnproject leaves {file} out of the story. Choose another name, or add it there."
        )));
    }
    Ok(Edit::File { document: Document::parse(&file, String::new()), file })
}

/// The edit that removes a file. One that was not read in full is refused, since undo could not bring it back.
pub fn remove_file(project: &Project, file: &FilePath) -> Result<Edit, EditError> {
    if let Some(document) = project.document(file).filter(|own| own.is_partial()) {
        return Err(EditError::of_partial(file, document));
    }
    if let Some(title) =
        project.script(file).and_then(|script| crate::story::locked_card(script, &(0..script.text().len())))
    {
        return Err(EditError::LockedCard(title.into()));
    }
    Ok(Edit::File { file: file.clone(), document: None })
}

/// The edits that rename a map or a stamp, with all that names it.
pub fn rename_map(project: &Project, art: &Art, file: &FilePath, name: &str) -> Result<Vec<Edit>, EditError> {
    let (old, is_stamp) = (file.stem(), file.stamp_name().is_some());
    let renamed = claim(project, name, if is_stamp { FilePath::stamp(name) } else { FilePath::map(name) })?;
    let mut edits = change_levels(project, |level| {
        level.kept.iter_mut().filter(|own| !is_stamp && own.room == old).for_each(|own| own.room = name.into())
    });
    edits.push(Edit::File { file: renamed.clone(), document: project.document(file).cloned() });
    edits.push(remove_file(project, file)?);
    let names_it = |entity: &Entity, field: &str| {
        let sort = art.entity_kind(&entity.kind).and_then(|kind| kind.fields.get(field));
        entity.text(field) == Some(old)
            && if is_stamp {
                field == crate::maps::templates::TEMPLATE_FIELD
            } else {
                matches!(sort, Some(FieldType::Map | FieldType::Battlefield))
            }
    };
    for (own, map) in project.documents().filter_map(|(own, document)| Some((own, document.map()?))) {
        for (id, entity) in map.entities() {
            let fields = entity.fields.keys().filter(|field| names_it(entity, field));
            let new = fields.fold(entity.clone(), |new, field| new.with(field, name));
            let file = if own == file { &renamed } else { own };
            edits.extend((new != *entity).then(|| Edit::Entity {
                file: file.clone(),
                id: id.clone(),
                entity: Some(new),
            }));
        }
    }
    if !is_stamp && project.start().map.as_deref() == Some(old) {
        edits.push(crate::settings::set(project, &FilePath::manifest(), &["start", "map"], Some(name))?);
    }
    if !is_stamp {
        edits.extend(crate::story::rename_map_in_scripts(project, old, name));
        edits.push(crate::story::note_rename(project, &Rename::new(Named::Map, old, name)));
    }
    Ok(edits)
}

/// The edits that change what levels are built from, so that they follow a new name.
pub(crate) fn change_levels(project: &Project, change: impl Fn(&mut Level)) -> Vec<Edit> {
    let edit = |(name, map): (&str, &Arc<Map>)| {
        let mut changed = Map::clone(map);
        change(Arc::make_mut(changed.level.as_mut()?));
        (changed.level != map.level).then(|| Edit::map(&FilePath::map(name), changed))
    };
    project.maps().filter_map(edit).collect()
}

/// Makes edits with no history and no regard for locked cards, for a command that keeps no project open.
pub fn apply(project: &mut Project, edits: Vec<Edit>) -> Result<(), EditError> {
    apply_all(project, edits, false, &mut Vec::new())
}

/// Writes each file that `after` has new or changed, and returns how many there were.
pub fn write_changes(before: &Project, after: &Project) -> Result<usize, DiskError> {
    let changed = after.documents().filter(|(file, document)| before.document(file) != Some(document));
    let files: Vec<&FilePath> = changed.map(|(file, _)| file).collect();
    write_documents(after, files.iter().copied()).map(|()| files.len())
}

/// Makes these files on disk as the project has them: all of them, or none.
pub(crate) fn write_documents<'a>(
    project: &Project,
    files: impl IntoIterator<Item = &'a FilePath>,
) -> Result<(), DiskError> {
    let texts = Vec::from_iter(files.into_iter().map(|file| (file, project.document(file).map(Document::text))));
    let changes = texts.iter().map(|(file, text)| (*file, text.as_deref().map(str::as_bytes)));
    disk::write_all(project.root(), &Vec::from_iter(changes))
}
