//! The one way in which a project changes.

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::{Document, FilePath, Id, NameError, Project, Span};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edit {
    /// Replaces a map with a changed copy, which shares with it whatever did not change.
    Map {
        file: FilePath,
        map: Box<Map>,
        spot: Spot,
    },
    /// Adds, replaces or removes an entity.
    Entity {
        file: FilePath,
        id: Id,
        entity: Option<Entity>,
    },
    Text {
        file: FilePath,
        range: Span,
        text: String,
    },
    /// Adds, replaces or removes a whole file.
    File {
        file: FilePath,
        document: Option<Document>,
    },
}

/// Why a change was refused. A refused change leaves the project as it was.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    #[error("{0} could not be read in full, so it is locked: saving over it would lose the rest. See Problems.")]
    Locked(FilePath),
    #[error("{0} holds the conflict markers of a merge. Settle them in git or a text editor, and it unlocks.")]
    Merging(FilePath),
    #[error("The card {0} is locked. Give it another status to change it.")]
    LockedCard(String),
    #[error("{0} is no longer as this change expects.")]
    Stale(FilePath),
    #[error("{0} is not valid TOML, so it cannot be changed from here. See Problems.")]
    NotToml(FilePath),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("{0}")]
    Refused(String),
}

impl EditError {
    /// Why a document that was not read in full cannot be changed.
    pub fn of_partial(file: &FilePath, document: &Document) -> Self {
        if document.has_conflict_markers() { Self::Merging(file.clone()) } else { Self::Locked(file.clone()) }
    }
}

/// Where something is, so that the window can show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: FilePath,
    pub spot: Spot,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Spot {
    Whole,
    Cell(Cell),
    Entity(Id),
    Offset(usize),
}

impl Edit {
    pub fn map(file: &FilePath, map: Map) -> Self {
        Self::Map { file: file.clone(), map: map.into(), spot: Spot::Whole }
    }

    pub fn file(&self) -> &FilePath {
        match self {
            Self::Map { file, .. } | Self::Entity { file, .. } | Self::Text { file, .. } | Self::File { file, .. } => {
                file
            }
        }
    }

    pub fn place(&self) -> Place {
        let spot = match self {
            Self::Map { spot, .. } => spot.clone(),
            Self::Entity { id, .. } => Spot::Entity(id.clone()),
            Self::Text { range, .. } => Spot::Offset(range.start),
            Self::File { .. } => Spot::Whole,
        };
        Place { file: self.file().clone(), spot }
    }

    /// The smallest edit that turns a file's text from `old` into `new`.
    pub fn text_change(file: &FilePath, old: &str, new: &str) -> Self {
        let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let shared_end = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let end = old.ceil_char_boundary(old.len() - shared_end);
        Self::Text { file: file.clone(), range: start..end, text: new[start..new.len() - (old.len() - end)].into() }
    }

    /// Applies the edit and returns the one that undoes it, or `None` if nothing changed.
    pub(crate) fn apply(self, project: &mut Project) -> Result<Option<Self>, EditError> {
        let stale = EditError::Stale(self.file().clone());
        if let Some(document) = project.document(self.file()).filter(|own| own.is_partial())
            && !matches!(self, Self::File { .. })
        {
            return Err(EditError::of_partial(self.file(), document));
        }
        Ok(match self {
            Self::Map { file, mut map, spot } => {
                let own = project.document_mut(&file).and_then(Document::map_mut).ok_or(stale)?;
                (*own != *map).then(|| {
                    std::mem::swap(own, &mut map);
                    Self::Map { file, map, spot }
                })
            }
            Self::Entity { file, id, entity } => {
                let map = project.document_mut(&file).and_then(Document::map_mut).ok_or(stale)?;
                let old = map.replace_entity(&id, entity.clone());
                (old != entity).then_some(Self::Entity { file, id, entity: old })
            }
            Self::Text { file, range, text } => {
                let Some(document) = project.document(&file) else { return Err(stale) };
                let Some(old) = document.text().get(range.clone()).map(String::from) else { return Err(stale) };
                if old == text {
                    return Ok(None);
                }
                let changed = document.spliced(&file, range.clone(), &text);
                project.replace(&file, changed);
                Some(Self::Text { file, range: range.start..range.start + text.len(), text: old })
            }
            Self::File { file, document } => Some(Self::File { document: project.replace(&file, document), file }),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_change_is_small_and_never_splits_a_character() {
        for (old, new, changed) in
            [("abc", "aXc", "X"), ("aaa", "aaaa", "a"), ("門", "閃", "閃"), ("é!", "©!", "©"), ("ab", "", "")]
        {
            let Edit::Text { range, text, .. } = Edit::text_change(&FilePath::cast(), old, new) else { panic!() };
            let mut result = old.to_owned();
            result.replace_range(range, &text);
            assert_eq!((result.as_str(), text.as_str()), (new, changed));
        }
    }
}
