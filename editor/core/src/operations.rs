//! Whole-file operations that the window and the command line share.

use std::path::{Path, PathBuf};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::manifest::Manifest;
use cartouche_formats::map::{Cell, Entity, Grid, LARGEST_SIDE, LayerId, Map, Sheet, UNREADABLE, wesnoth};
use cartouche_formats::pack::{FieldType, Tileset};
use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::{
    Diagnostic, Document, FORMAT_VERSION, FilePath, Id, Layout, Project, Settings, check_file_name,
};
use cartouche_runtime::art::Art;
use cartouche_runtime::battle::{DEPLOYMENT_KIND, Side};
use indexmap::IndexMap;

use crate::editor::apply_all;
use crate::maps::PLAIN_LEVEL;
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

/// Another program's map, with the art that it brings.
pub struct Imported {
    pub map: Map,
    pub tilesets: IndexMap<String, Tileset>,
    /// As PNG, by their names on the `tiles` shelf.
    pub pictures: IndexMap<String, Vec<u8>>,
    /// What had to be guessed, or could not be kept.
    pub notes: Vec<Diagnostic>,
}

/// The extensions of the files that [`import_map`] reads.
pub const IMPORTED: [&str; 4] = ["tmx", "tmj", "json", "map"];

pub fn import_map(path: &Path, art: &Art) -> Result<Imported, OperationError> {
    let file = FilePath::new(&path.to_string_lossy());
    if !IMPORTED.iter().any(|extension| file.has_extension(extension)) {
        return Err(OperationError::Format {
            path: path.into(),
            expected: "Tiled maps (.tmx, .tmj) and Wesnoth maps (.map)",
            action: "imported",
        });
    }
    let bytes = disk::read(path)?;
    let of_wesnoth = |(map, notes)| Imported { map, tilesets: IndexMap::new(), pictures: IndexMap::new(), notes };
    if file.has_extension("map") {
        wesnoth::import(&file, &bytes).map(of_wesnoth)
    } else {
        crate::tiled::import(path, bytes, art)
    }
    .map_err(OperationError::Content)
}

impl Imported {
    /// Writes its pictures into a new pack, and returns the edits that add the map and its tilesets.
    pub fn add(self, project: &Project, name: &str) -> Result<Vec<Edit>, OperationError> {
        let mut edits = add_map(project, name, self.map)?;
        let folder = |pack: &str| project.root().join("packs").join(pack);
        let packs = (1..).map(|number: u32| {
            format!("tiled-{}{}", slug(name), if number > 1 { format!("-{number}") } else { String::new() })
        });
        let pack = packs
            .into_iter()
            .find(|pack| !folder(pack).exists() && project.document(&FilePath::pack(pack)).is_none())
            .unwrap_or_default();
        if !self.tilesets.is_empty() {
            let mut text = format!("format = {FORMAT_VERSION}\n");
            for (name, set) in &self.tilesets {
                let keys = toml::Table::try_from(set)
                    .map_err(|error| EditError::Refused(format!("The tileset {name} cannot be stored: {error}")))?;
                text += &format!("\n[tilesets.{}]\n", toml::Value::from(name.as_str()));
                keys.iter().for_each(|(key, value)| text += &format!("{key} = {value}\n"));
            }
            edits.insert(
                0,
                Edit::File { document: Document::parse(&FilePath::pack(&pack), text), file: FilePath::pack(&pack) },
            );
        }
        let written = self
            .pictures
            .iter()
            .try_for_each(|(name, bytes)| disk::write(&folder(&pack).join("tiles").join(format!("{name}.png")), bytes));
        // The folder is new, so nothing else goes with it.
        written.inspect_err(|_| drop(std::fs::remove_dir_all(folder(&pack))))?;
        Ok(edits)
    }
}

/// A name from elsewhere, as one that any system allows for a file and any table for a key.
pub fn slug(name: &str) -> String {
    let kept = name
        .trim_matches(|own: char| !own.is_alphanumeric())
        .chars()
        .take(48)
        .flat_map(char::to_lowercase)
        .map(|own| if own.is_alphanumeric() || own == '-' { own } else { '_' });
    let slug: String = kept.collect();
    if check_file_name(&slug).is_ok() { slug } else { format!("unnamed{slug}") }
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
    if project.document(file).is_some_and(Document::is_partial) {
        return Err(EditError::Locked(file.clone()));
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
    let mut edits = vec![
        Edit::File { file: renamed.clone(), document: project.document(file).cloned() },
        remove_file(project, file)?,
    ];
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

/// Makes edits with no history and no regard for locked cards, for a command that keeps no project open.
pub fn apply(project: &mut Project, edits: Vec<Edit>) -> Result<(), EditError> {
    apply_all(project, edits, false, &mut Vec::new())
}

/// Writes each file that `after` has new or changed, and returns how many there were.
pub fn write_changes(before: &Project, after: &Project) -> Result<usize, DiskError> {
    let mut changed = after.documents().filter(|(file, document)| before.document(file) != Some(document));
    changed.try_fold(0, |count, (file, document)| {
        disk::write(&file.under(after.root()), document.text().as_bytes()).map(|()| count + 1)
    })
}

/// A level map of one biome's plain ground.
pub fn blank_map(art: &Art, grid: Grid, [width, height]: [u32; 2], biome: &str, seed: u32) -> Map {
    let mut map = Map::new(grid, width, height, seed);
    map.fill(LayerId::BIOME, biome);
    map.fill(LayerId::HEIGHT, &PLAIN_LEVEL.to_string());
    if let Some((ground, _)) = art.biome(biome).and_then(|biome| biome.grounds.first()) {
        map.fill(LayerId::GROUND, ground);
    }
    map
}

/// A level battle map, with two columns at each end to deploy on.
pub fn blank_battle_map(art: &Art, grid: Grid, size: [u32; 2], biome: &str, seed: u32) -> Map {
    let mut map = blank_map(art, grid, size, biome, seed);
    map.battle = Some(Default::default());
    for cell in map.cells().filter(|cell| size[0] > 4 && size[1] <= 64 && (1..size[1] as i32 - 1).contains(&cell.y)) {
        let side =
            if cell.x < 2 { Some(Side::Attacker) } else { (cell.x >= size[0] as i32 - 2).then_some(Side::Defender) };
        side.into_iter().for_each(|side| {
            drop(map.replace_entity(&Id::random(), Some(Entity::new(DEPLOYMENT_KIND, cell).with("side", side.name()))))
        });
    }
    map
}

/// A map with so many cells added at the left, top, right and bottom, or taken away if negative.
/// New cells carry on the land at the old edge. Entities go with the cells that are cut off.
pub fn resized(map: &Map, [left, top, right, bottom]: [i32; 4]) -> Result<Map, EditError> {
    let sides = [[map.width() as i32, left, right], [map.height() as i32, top, bottom]]
        .map(|parts| parts.map(i64::from).iter().sum::<i64>());
    if sides.iter().any(|side| !(1..=LARGEST_SIDE.into()).contains(side))
        || [left, top].iter().any(|side| side.unsigned_abs() > LARGEST_SIDE)
    {
        let [width, height] = sides;
        return Err(EditError::Refused(format!(
            "That makes {width} × {height} cells. A side runs from 1 to {LARGEST_SIDE}."
        )));
    }
    let mut resized = map.reframed(Cell::new(-left, -top), sides[0] as u32, sides[1] as u32);
    for (id, _) in cut_off(map, [left, top, right, bottom]) {
        resized.replace_entity(id, None);
    }
    Ok(resized)
}

/// The entities that [`resized`] would remove.
pub fn cut_off(map: &Map, added: [i32; 4]) -> impl Iterator<Item = (&Id, &Entity)> {
    let [left, top, right, bottom] = added.map(i64::from);
    let (across, down) = (-left..i64::from(map.width()) + right, -top..i64::from(map.height()) + bottom);
    let stays = move |cell: Cell| across.contains(&cell.x.into()) && down.contains(&cell.y.into());
    map.entities().filter(move |(_, entity)| map.contains(entity.cell) && !stays(entity.cell))
}

/// A map with a new layer: of tiles if it has a sheet, and else of data.
pub fn with_layer(map: &Map, name: &str, sheet: Option<Sheet>) -> Result<Map, EditError> {
    check_layer_name(map, name)?;
    let mut map = map.clone();
    map.add_layer(name, sheet);
    Ok(map)
}

/// A map in which one of a team's own layers has another name or sheet, and the same cells.
pub fn with_layer_changed(map: &Map, layer: LayerId, name: &str, sheet: Option<Sheet>) -> Result<Map, EditError> {
    if map.layer(layer).name() != name {
        check_layer_name(map, name)?;
    }
    let mut map = map.clone();
    map.relabel_layer(layer, name, sheet);
    Ok(map)
}

pub(crate) fn check_layer_name(map: &Map, name: &str) -> Result<(), EditError> {
    crate::packs::check_key(name)?;
    if map.find_layer(name).is_some() || [crate::maps::ENTITIES, "stamp"].contains(&name) {
        return Err(EditError::Refused(format!("The name “{name}” is taken. Choose another.")));
    }
    Ok(())
}
