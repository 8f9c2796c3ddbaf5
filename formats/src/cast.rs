//! `characters.toml`: the people of the story, by the name that scripts give them.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::Colour;

pub type Cast = IndexMap<String, Character>;

/// Keys other than these are the team's own, and are left as they are.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Character {
    /// A picture in a pack's `portraits` folder.
    pub portrait: Option<String>,
    /// A picture in a pack's `sprites` folder.
    pub figure: Option<String>,
    /// The colour of the character's name.
    pub colour: Option<Colour>,
}
