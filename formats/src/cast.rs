//! `characters.toml` and `locations.toml`: the people and places of the story, by the names that scripts give them.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{Colour, Value};

pub type Cast = IndexMap<String, Character>;
pub type Locations = IndexMap<String, Location>;

/// Other keys are left as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Character {
    /// A picture in a pack's `portraits` folder.
    pub portrait: Option<String>,
    /// Portraits for moods, in place of the pictures named `portrait.mood`.
    pub moods: IndexMap<String, String>,
    /// A picture in a pack's `sprites` folder.
    pub figure: Option<String>,
    /// The colour of the character's name.
    pub colour: Option<Colour>,
    pub faction: String,
    /// The idea that the character stands for.
    pub theme: String,
    pub notes: String,
    /// The team's own.
    pub fields: IndexMap<String, Value>,
}

/// Other keys are left as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Location {
    /// A picture in a pack's `backdrops` folder.
    pub backdrop: Option<String>,
    pub notes: String,
    /// The team's own.
    pub fields: IndexMap<String, Value>,
}
