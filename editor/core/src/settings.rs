//! Edits to the manifest and the cast, which keep their comments and layout.

use cartouche_formats::cast::Cast;
use cartouche_formats::{Document, FilePath, Project, Settings};
use cartouche_runtime::art::{Art, Shelf};

use crate::{Edit, EditError};

/// Sets or removes one key of `cartouche.toml`.
pub fn set_in_manifest(project: &Project, path: &[&str], value: Option<&str>) -> Result<Edit, EditError> {
    let file = FilePath::manifest();
    let manifest = project.manifest().ok_or_else(|| EditError::Stale(file.clone()))?;
    let text = manifest.with(path, value).ok_or_else(|| EditError::NotToml(file.clone()))?;
    Ok(Edit::text_change(&file, manifest.text(), &text))
}

/// Sets keys of a character, adding the character and the cast's file if need be.
pub fn set_in_character(project: &Project, name: &str, values: &[(&str, &str)]) -> Result<Edit, EditError> {
    change_cast(project, values.iter().map(|&(key, value)| (vec![name, key], Some(value))))
}

pub fn remove_character(project: &Project, name: &str) -> Result<Edit, EditError> {
    change_cast(project, [(vec![name], None)].into_iter())
}

/// Adds a character, with the pack's least used portrait and the figure that goes with it.
pub fn add_character(project: &Project, art: &Art, name: &str) -> Result<Edit, EditError> {
    check_character_name(project, name)?;
    let uses =
        |portrait: &&str| project.characters().filter(|(_, other)| other.portrait.as_deref() == Some(portrait)).count();
    let portrait = art.portraits().min_by_key(uses).unwrap_or_default();
    let figure = format!("figure-{portrait}");
    let has_figure = !art.variants(Shelf::Sprites, &figure).is_empty();
    set_in_character(project, name, &[("portrait", portrait), ("figure", &figure)][..1 + usize::from(has_figure)])
}

/// Accepts only a new name that can stand before the colon of a line.
pub fn check_character_name(project: &Project, name: &str) -> Result<(), EditError> {
    let fault = if name.is_empty() {
        "The name is empty.".into()
    } else if let Some(bad) = name.chars().find(|c| ":#{}[]<>/\\".contains(*c)) {
        format!("A name cannot hold “{bad}”, which has a meaning in scripts.")
    } else if project.character(name).is_some() {
        format!("{name} is already in the cast.")
    } else {
        return Ok(());
    };
    Err(EditError::Refused(fault))
}

fn change_cast<'a>(
    project: &Project,
    changes: impl Iterator<Item = (Vec<&'a str>, Option<&'a str>)>,
) -> Result<Edit, EditError> {
    let file = FilePath::cast();
    let old = project.cast().map(Settings::text);
    let mut text: String = old.unwrap_or_default().into();
    for (path, value) in changes {
        text =
            Settings::<Cast>::read(&file, text).0.with(&path, value).ok_or_else(|| EditError::NotToml(file.clone()))?;
    }
    Ok(match old {
        Some(old) => Edit::text_change(&file, old, &text),
        None => Edit::File { document: Document::parse(&file, text), file },
    })
}
