//! Brings another program's map into a project.

use std::path::Path;

use cartouche_formats::map::{Map, wesnoth};
use cartouche_formats::pack::Tileset;
use cartouche_formats::{Diagnostic, Document, FORMAT_VERSION, FilePath, Project, check_file_name, disk};
use cartouche_runtime::art::Art;
use indexmap::IndexMap;

use super::{OperationError, add_map};
use crate::{Edit, EditError};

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
