//! Edits to the manifest, the cast and the locations, which keep their comments and layout.

use cartouche_formats::cast::Cast;
use cartouche_formats::{Document, FilePath, Project, Settings};
use cartouche_runtime::art::{Art, Shelf};

use crate::story::Symbol;
use crate::{Edit, EditError};

/// Changes a TOML file, which is made if it is not the manifest.
fn change(project: &Project, file: &FilePath, changed: impl FnOnce(&str) -> Option<String>) -> Result<Edit, EditError> {
    let old = project.document(file).map(Document::text);
    if old.is_none() && *file == FilePath::manifest() {
        return Err(EditError::Refused(
            "A folder of scripts has no settings. It gains them with its first map.".into(),
        ));
    }
    let text = changed(old.as_deref().unwrap_or_default()).ok_or_else(|| EditError::NotToml(file.clone()))?;
    Ok(match old {
        Some(old) => Edit::text_change(file, &old, &text),
        None => Edit::File { document: Document::parse(file, text), file: file.clone() },
    })
}

/// Only the text is wanted, so it is read as any one kind of file.
fn editable(file: &FilePath, text: &str) -> Settings<Cast> {
    Settings::read(file, text.into()).0
}

/// Sets or removes one key.
pub fn set(project: &Project, file: &FilePath, path: &[&str], value: Option<&str>) -> Result<Edit, EditError> {
    change(project, file, |text| editable(file, text).with(path, value))
}

/// Sets one key to a number, a list or a whole table.
pub fn set_value(
    project: &Project,
    file: &FilePath,
    path: &[&str],
    value: &impl serde::Serialize,
) -> Result<Edit, EditError> {
    change(project, file, |text| editable(file, text).with_value(path, value))
}

pub fn rename_key(project: &Project, file: &FilePath, path: &[&str], new: &str) -> Result<Edit, EditError> {
    change(project, file, |text| editable(file, text).renamed(path, new))
}

/// Adds a character, with the pack's least used portrait and the figure that goes with it.
pub fn add_character(project: &Project, art: &Art, name: &str) -> Result<Edit, EditError> {
    check_new_name(project, &Symbol::Character(name.into()))?;
    let uses =
        |portrait: &&str| project.characters().filter(|(_, other)| other.portrait.as_deref() == Some(portrait)).count();
    let (file, portrait) = (FilePath::cast(), art.portraits().min_by_key(uses).unwrap_or_default());
    let figure = Some(format!("figure-{portrait}")).filter(|figure| !art.variants(Shelf::Sprites, figure).is_empty());
    change(project, &file, |text| {
        let text = editable(&file, text).with(&[name, "portrait"], Some(portrait))?;
        editable(&file, &text).with(&[name, "figure"], figure.as_deref())
    })
}

/// Adds a location, with the pack's least used backdrop.
pub fn add_location(project: &Project, art: &Art, name: &str) -> Result<Edit, EditError> {
    check_new_name(project, &Symbol::Location(name.into()))?;
    let uses =
        |backdrop: &&str| project.locations().filter(|(_, other)| other.backdrop.as_deref() == Some(backdrop)).count();
    set(
        project,
        &FilePath::locations(),
        &[name, "backdrop"],
        art.pictures(Shelf::Backdrops).map(|(name, _)| name).min_by_key(uses),
    )
}

/// Accepts only a name that can stand before the colon of a line, or in a header.
pub fn check_name(name: &str) -> Result<(), EditError> {
    let fault = if name.is_empty() {
        "The name is empty.".into()
    } else if let Some(bad) = name.chars().find(|c| c.is_control() || ":#{}[]<>/\\".contains(*c)) {
        format!("A name cannot hold “{}”, which has a meaning in scripts.", bad.escape_debug())
    } else if name != name.trim() || name.starts_with(['-', '=']) {
        "A name cannot begin with “-” or “=”, or have a space at either end.".into()
    } else {
        return Ok(());
    };
    Err(EditError::Refused(fault))
}

/// As [`check_name`], for a character or a location that is to be added.
pub fn check_new_name(project: &Project, symbol: &Symbol) -> Result<(), EditError> {
    match symbol {
        Symbol::Character(name) if project.character(name).is_some() => {
            Err(EditError::Refused(format!("{name} is already in the cast.")))
        }
        Symbol::Location(name) if project.location(name).is_some() => {
            Err(EditError::Refused(format!("There is already a location called {name}.")))
        }
        _ => check_name(symbol.name()),
    }
}
