//! `pack.toml`: the biomes, covers and entity kinds of an art pack.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::Colour;

/// One pack's definitions. Pictures are not listed: they are found in the pack's folders.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PackFile {
    format: u32,
    pub biomes: IndexMap<String, Biome>,
    pub covers: IndexMap<String, Cover>,
    pub entities: IndexMap<String, EntityKind>,
    pub sprites: IndexMap<String, Sprite>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Biome {
    pub water: Colour,
    pub deep_water: Colour,
    pub shore: Colour,
    pub road: Colour,
    pub cliff: Colour,
    /// In order of role: a cell that changes biome takes the ground at the same place in the new list.
    pub grounds: IndexMap<String, Ground>,
    /// How each cover looks here.
    #[serde(default)]
    pub covers: IndexMap<String, CoverLook>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Ground {
    /// The ground drifts between these two.
    pub colours: [Colour; 2],
    /// Small sprites strewn over it.
    #[serde(default)]
    pub scatter: Vec<String>,
    /// How many of them a cell has, on average.
    #[serde(default)]
    pub density: f32,
    #[serde(default)]
    pub paved: bool,
    /// Lava: it glows, and nobody walks on it.
    #[serde(default)]
    pub molten: bool,
    #[serde(default = "one")]
    pub cost: u32,
}

/// The rules of a cover, which hold in every biome.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Cover {
    pub shape: Shape,
    #[serde(default)]
    pub blocks: bool,
    /// Added to the cost of walking on the ground beneath.
    #[serde(default)]
    pub cost: u32,
    /// Sprites in a cell that is surrounded by the same cover.
    #[serde(default = "one")]
    pub count: u32,
    /// For biomes that give this cover no look of their own.
    #[serde(default)]
    pub look: CoverLook,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CoverLook {
    /// One is drawn by lot, so a name that stands twice comes up twice as often.
    pub sprites: Vec<String>,
    pub shape: Option<Shape>,
    /// The colour of a built shape, or of the ground beneath sprites.
    pub colour: Option<Colour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// Overlapping sprites, thinner at the edge.
    Grove,
    /// Large sprites, tallest in the middle.
    Range,
    /// Sprites in even rows.
    Rows,
    /// Built blocks that join their neighbours.
    Masonry,
    /// The ground itself, raised sheer.
    Outcrop,
    /// Planks, on which the party crosses whatever lies beneath.
    Deck,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EntityKind {
    pub sprite: String,
    /// Other sprites for particular biomes.
    pub biomes: IndexMap<String, String>,
    /// Whether the party must walk round it.
    pub blocks: bool,
    /// A marker shows in the editor and not in play.
    pub marker: bool,
    pub fields: IndexMap<String, FieldType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FieldType {
    Text,
    Number,
    Bool,
    /// The title of a story node.
    Node,
    /// A name in the cast.
    Character,
    /// The name of a map.
    Map,
    /// A Yarn expression that is true or false.
    Condition,
}

/// How a sprite stands, where that differs from the usual.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprite {
    /// The point that touches the ground, as fractions of the width and height.
    pub anchor: [f32; 2],
    /// At 1, 128 pixels of the picture span one cell.
    pub scale: f32,
    /// How far the wind bends it, from 0 to 1.
    pub sway: f32,
}

impl Default for Sprite {
    fn default() -> Self {
        Self { anchor: [0.5, 0.92], scale: 1.0, sway: 0.0 }
    }
}

fn one() -> u32 {
    1
}
