//! Reads a map, a tileset or a template, in XML or JSON.

use std::path::{Path, PathBuf};

use cartouche_formats::map::tiling::Rest;
use cartouche_formats::{Diagnostic, FilePath, LineIndex, Position, disk};
use serde_json::Value;

use super::{table, tmx};

/// Of elements, or of tables and lists.
const DEEPEST: usize = 48;

pub type Fault = Box<Diagnostic>;

pub struct Source {
    pub folder: PathBuf,
    file: FilePath,
    text: String,
}

/// Only plain files are read: a device would never end.
pub fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    match path.is_file() {
        true => disk::read(path).map_err(|error| error.to_string()),
        false => Err(format!("There is no file {}", path.display())),
    }
}

impl Source {
    /// The tree has its root's element, if it is XML, as its `type`.
    pub fn parse(path: &Path, bytes: Vec<u8>, notes: &mut Vec<Diagnostic>) -> Result<(Self, Rest), Fault> {
        let file = FilePath::new(&path.to_string_lossy());
        let (text, problem) = disk::decode(&file, &bytes);
        drop(bytes);
        problem.map_or(Ok(()), Err)?;
        let source = Self { folder: path.parent().unwrap_or(path).into(), file, text };
        let (text, at) = (source.text.trim_start_matches('\u{feff}'), |line: usize, column: usize| Position {
            line,
            column: column.max(1),
        });
        let too_deep = || source.fault(None, format!("It nests more than {DEEPEST} deep."));
        let mut tree = if text.trim_start().starts_with('{')
            || ["tmj", "tsj", "tj"].iter().any(|own| source.file.has_extension(own))
        {
            serde_json::from_str(text).map_err(|error| {
                source
                    .fault(None, format!("This is not valid JSON: {error}."))
                    .at_position(at(error.line(), error.column()))
            })?
        } else {
            let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
            let document = roxmltree::Document::parse_with_options(&source.text, options).map_err(|error| {
                source
                    .fault(None, format!("This is not valid XML: {error}."))
                    .at_position(at(error.pos().row as usize, error.pos().col as usize))
            })?;
            if document.descendants().any(|node| node.ancestors().nth(DEEPEST / 2).is_some()) {
                return Err(too_deep());
            }
            let mut unknown: Vec<(String, usize)> = Vec::new();
            let mut tree = tmx::read(document.root_element(), &mut |node| {
                unknown.push((node.tag_name().name().into(), node.range().start))
            });
            unknown.sort();
            unknown.dedup_by(|a, b| a.0 == b.0);
            notes.extend(
                unknown
                    .into_iter()
                    .map(|(name, offset)| source.note(Some(offset), format!("The element <{name}> is not kept."))),
            );
            tree.insert("type".into(), document.root_element().tag_name().name().into());
            Value::Object(tree)
        };
        if storable(&mut tree, DEEPEST) { Ok((source, table(tree))) } else { Err(too_deep()) }
    }

    /// A file that this one names.
    pub fn follow(
        &self,
        name: &str,
        offset: Option<usize>,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<(Self, Rest), Fault> {
        let path = self.path_of(name);
        let bytes = read_file(&path).map_err(|cause| self.fault(offset, format!("{cause}, which this file needs.")))?;
        Self::parse(&path, bytes, notes)
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace('\\', "/"))
    }

    fn placed(&self, diagnostic: Diagnostic, offset: Option<usize>) -> Diagnostic {
        let offset = offset.map_or(0, |own| self.text.floor_char_boundary(own));
        diagnostic.at_position(LineIndex::new(&self.text[..offset]).position(&self.text, offset))
    }

    pub fn fault(&self, offset: Option<usize>, message: impl Into<String>) -> Fault {
        self.placed(Diagnostic::error(&self.file, "tiled-map", message), offset).into()
    }

    /// For something that cannot be kept.
    pub fn note(&self, offset: Option<usize>, message: impl Into<String>) -> Diagnostic {
        self.placed(Diagnostic::warning(&self.file, "not-kept", message), offset)
    }
}

/// Takes out what TOML cannot hold. Returns whether the tree is shallow enough.
fn storable(value: &mut Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => {
            items.retain(|own| !own.is_null());
            depth > 0 && items.iter_mut().all(|own| storable(own, depth - 1))
        }
        Value::Object(table) => {
            table.retain(|_, own| !own.is_null());
            // Before Tiled 1.2, properties were a plain table.
            if let Some(Value::Object(old)) = table.get_mut("properties") {
                let list = std::mem::take(old)
                    .into_iter()
                    .map(|(name, value)| Value::Object(super::objects::property(&name, value)));
                table["properties"] = list.collect();
            }
            depth > 0 && table.values_mut().all(|own| storable(own, depth - 1))
        }
        Value::Number(number) if !number.is_i64() => {
            *value = number.as_f64().unwrap_or_default().into();
            true
        }
        _ => true,
    }
}

/// Takes a layer's or a tileset's place in its file out of it.
pub fn offset(own: &mut Rest) -> Option<usize> {
    own.shift_remove(tmx::OFFSET)?.as_u64().map(|own| own as usize)
}
