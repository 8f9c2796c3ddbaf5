//! `pack.toml`: the biomes, covers, entity kinds, emitters, motions and troops of a pack.

mod battle;
mod emitter;
mod motion;
mod tileset;

pub use battle::{Army, Effect, Faction, FieldRules, Power, Recruit, Stat, Target, Trait, Unit};
pub use emitter::Emitter;
use indexmap::IndexMap;
pub use motion::{Clip, Key, Motion, Pose};
use serde::{Deserialize, Serialize};
pub use tileset::{Part, Tileset};

use crate::Colour;

/// One pack's definitions. Pictures are not listed: they are found in the pack's folders.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PackFile {
    format: u32,
    pub biomes: IndexMap<String, Biome>,
    pub covers: IndexMap<String, Cover>,
    pub entities: IndexMap<String, EntityKind>,
    pub sprites: IndexMap<String, Sprite>,
    pub tilesets: IndexMap<String, Tileset>,
    pub emitters: IndexMap<String, Emitter>,
    pub motions: IndexMap<String, Motion>,
    pub factions: IndexMap<String, Faction>,
    pub units: IndexMap<String, Unit>,
    pub traits: IndexMap<String, Trait>,
    pub abilities: IndexMap<String, Power>,
    pub spells: IndexMap<String, Power>,
    pub armies: IndexMap<String, Army>,
    pub battlefields: IndexMap<String, FieldRules>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Biome {
    pub water: Colour,
    pub deep_water: Colour,
    pub shore: Colour,
    pub road: Colour,
    pub cliff: Colour,
    /// How far its cliffs lie in beds, and not in blocks, from 0 to 1.
    #[serde(default)]
    pub strata: f32,
    /// Its grounds meet in straight lines, and its walls have no battlements.
    #[serde(default)]
    pub indoors: bool,
    /// Sprites that float on its shallow water.
    #[serde(default)]
    pub afloat: Vec<String>,
    /// In order of role: a cell that changes biome takes the ground at the same place in the new list.
    pub grounds: IndexMap<String, Ground>,
    /// How each cover looks here.
    #[serde(default)]
    pub covers: IndexMap<String, CoverLook>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    pub pattern: Pattern,
    /// Lava: it glows, and nobody walks on it.
    #[serde(default)]
    pub molten: bool,
    #[serde(default = "one")]
    pub cost: u32,
}

/// The fine texture of a ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Pattern {
    #[default]
    Plain,
    Grass,
    Ripples,
    Cracks,
    Boards,
    Paved,
}

/// The rules of a cover, which hold in every biome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Of a wall or a fence: the cover that it becomes where a road crosses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<String>,
    /// For biomes that give this cover no look of their own.
    #[serde(default)]
    pub look: CoverLook,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CoverLook {
    /// One is drawn by lot, so a name that stands twice comes up twice as often.
    pub sprites: Vec<String>,
    pub shape: Option<Shape>,
    /// The colour of a built shape, or of the ground beneath sprites.
    pub colour: Option<Colour>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// Overlapping sprites, thinner at the edge.
    Grove,
    /// Large sprites, tallest in the middle.
    Range,
    /// Sprites in even rows.
    Rows,
    /// Built blocks that join their neighbours. One that does not block is an arch.
    Masonry,
    /// Posts and rails that join their neighbours. One that does not block is an open gate.
    Fence,
    /// The ground itself, raised sheer.
    Outcrop,
    /// Planks, on which the party crosses whatever lies beneath.
    Deck,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EntityKind {
    pub sprite: String,
    /// The heading that it stands under in the palette.
    pub group: String,
    /// Other sprites for particular biomes.
    pub biomes: IndexMap<String, String>,
    /// Whether the party must walk round it.
    pub blocks: bool,
    /// A marker shows in the editor and not in play.
    pub marker: bool,
    /// Of a building: the cells along its front, and from front to back. Its own cell is its door.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub footprint: Option<[u8; 2]>,
    pub fields: IndexMap<String, FieldType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The id of another entity on the same map.
    Entity,
    /// The id of an entity on the map that the `map` field names.
    Entrance,
    /// The team colour.
    Colour,
    /// A sprite, to hold at the point of the field's name, or, in a field called `sprite`, to be drawn as.
    Sprite,
    Emitter,
    /// The clip that it plays.
    Clip,
    Unit,
    Army,
    /// `attacker` or `defender`.
    Side,
    /// The name of a battle map, on which fights here take place.
    Battlefield,
    /// An item's variable, without its `$`. The party needs it to pass if the field is called `needs`, and else is given it.
    Item,
    /// What it does by itself, in a field called `does`.
    Behaviour,
    /// Points to walk to, in a field called `route`.
    Route,
    /// The name of one of the manifest's spawn tables.
    Spawns,
}

/// How a sprite stands, where that differs from the usual.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprite {
    /// The point that touches the ground, as fractions of the width and height.
    pub anchor: [f32; 2],
    /// At 1, 128 pixels of the picture span one cell.
    pub scale: f32,
    /// How far the wind bends it, from 0 to 1.
    pub sway: f32,
    /// Places to attach to, as fractions like the anchor's, beside those that its picture marks.
    pub points: IndexMap<String, [f32; 2]>,
    /// The sprite that it holds at each point.
    pub holds: IndexMap<String, String>,
    pub clips: IndexMap<String, Clip>,
}

impl Default for Sprite {
    fn default() -> Self {
        Self {
            anchor: [0.5, 0.92],
            scale: 1.0,
            sway: 0.0,
            points: IndexMap::new(),
            holds: IndexMap::new(),
            clips: IndexMap::new(),
        }
    }
}

fn one() -> u32 {
    1
}
