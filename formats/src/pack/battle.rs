//! What fights: factions, their units and armies, and the traits, abilities and spells that they have.

use serde::{Deserialize, Serialize};

use crate::Colour;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Faction {
    pub colour: Colour,
    /// Those that a side can cast while one of its units is on the field.
    pub spells: Vec<String>,
}

/// One sort of soldier. Each number is that of a single one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Unit {
    pub faction: String,
    pub sprite: String,
    /// How many make a stack, where nothing else says.
    pub count: u16,
    pub health: u16,
    /// The least and the most that a blow does.
    pub damage: [u16; 2],
    pub offence: u16,
    pub defence: u16,
    /// Taken off each blow that lands.
    pub armour: u16,
    /// The chances in a hundred of taking no damage, and of taking half.
    pub dodge: u16,
    pub block: u16,
    /// Cells of open ground in a turn.
    pub movement: u16,
    pub initiative: u16,
    /// How far it shoots; 0 if it does not.
    pub range: u16,
    /// What its stack gives its side at each of its turns.
    pub essence: u16,
    /// What it is worth to those who defeat it.
    pub experience: u16,
    pub abilities: Vec<String>,
    pub traits: Vec<String>,
}

/// A number of a unit that traits and spells can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stat {
    Offence,
    Defence,
    Armour,
    Dodge,
    Block,
    Movement,
    Initiative,
    Range,
}

/// What a unit always has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Trait {
    pub description: String,
    /// How many more times than once it retaliates in a round.
    pub retaliations: u16,
    /// Nobody retaliates against it.
    pub unanswered: bool,
    /// Done to whomever its own attack hits.
    pub on_hit: Vec<Effect>,
    /// Done to itself as each of its turns begins.
    pub each_turn: Vec<Effect>,
}

/// An ability, which takes a stack's turn, or a spell, which a side casts once in a turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Power {
    pub description: String,
    pub target: Target,
    /// Cells from the stack whose turn it is; 0 for anywhere.
    pub range: u16,
    /// It also touches every stack within this many cells of its target.
    pub area: u16,
    /// Essence.
    pub cost: u16,
    /// Rounds before an ability can be used again.
    pub cooldown: u16,
    /// What it gives off where it lands.
    pub emitter: String,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    #[default]
    Enemy,
    Friend,
    #[serde(rename = "self")]
    Itself,
    /// Any cell. Its area spares nobody.
    Cell,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Effect {
    /// Neither armour nor a dodge lessens it.
    Damage {
        amount: u16,
    },
    /// It raises the fallen of a stack that still stands.
    Heal {
        amount: u16,
    },
    Stun {
        turns: u16,
    },
    /// Away from the middle of the area, or else from the stack that did it.
    Push {
        cells: u16,
    },
    Boost {
        stat: Stat,
        amount: i16,
        turns: u16,
    },
    /// On the nearest free cell.
    Summon {
        unit: String,
        count: u16,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Army {
    pub stacks: Vec<Recruit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recruit {
    pub unit: String,
    pub count: u16,
}

/// How battlefields are made in the biome of this name, or else, under `usual`, in any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct FieldRules {
    /// In hexes.
    pub size: [u16; 2],
    /// The share of the field's open cells that get one of `covers`.
    pub obstacles: f32,
    pub covers: Vec<String>,
    /// How far from the middle, toward the edge, woods and mountains are kept out.
    pub clearing: f32,
    /// The share of the field that is raised, roughly.
    pub hills: f32,
    /// The share of the scenery's open cells that get one of `covers`.
    pub scenery: f32,
    /// Kinds of entity, of which a few stand about the field.
    pub decorations: Vec<String>,
    /// Cells for each side.
    pub deployment: u16,
    /// Land is added until this share of the field can be walked from end to end.
    pub least_open: f32,
    /// So many buildings and walls nearby make a town, which the defender stands before.
    pub town: u16,
}

impl Default for Faction {
    fn default() -> Self {
        Self { colour: Colour([128; 3]), spells: Vec::new() }
    }
}

impl Default for Unit {
    fn default() -> Self {
        Self {
            faction: String::new(),
            sprite: "troop-militia".into(),
            count: 10,
            health: 10,
            damage: [2, 3],
            offence: 0,
            defence: 0,
            armour: 0,
            dodge: 0,
            block: 0,
            movement: 4,
            initiative: 10,
            range: 0,
            essence: 0,
            experience: 1,
            abilities: Vec::new(),
            traits: Vec::new(),
        }
    }
}

impl Default for FieldRules {
    fn default() -> Self {
        Self {
            size: [15, 11],
            obstacles: 0.1,
            covers: ["rocks", "trees", "trees", "shrubs", "shrubs"].map(String::from).into(),
            clearing: 0.55,
            hills: 0.15,
            scenery: 0.14,
            decorations: Vec::new(),
            deployment: 12,
            least_open: 0.4,
            town: 3,
        }
    }
}

impl Stat {
    pub const ALL: &[(Self, &str)] = &[
        (Self::Offence, "Offence"),
        (Self::Defence, "Defence"),
        (Self::Armour, "Armour"),
        (Self::Dodge, "Dodge"),
        (Self::Block, "Block"),
        (Self::Movement, "Movement"),
        (Self::Initiative, "Initiative"),
        (Self::Range, "Range"),
    ];

    pub fn of(self, unit: &Unit) -> u16 {
        match self {
            Self::Offence => unit.offence,
            Self::Defence => unit.defence,
            Self::Armour => unit.armour,
            Self::Dodge => unit.dodge,
            Self::Block => unit.block,
            Self::Movement => unit.movement,
            Self::Initiative => unit.initiative,
            Self::Range => unit.range,
        }
    }
}

impl std::fmt::Display for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let many = |count: &u16, noun: &str| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
        match self {
            Self::Damage { amount } => write!(f, "{amount} damage"),
            Self::Heal { amount } => write!(f, "heals {amount}"),
            Self::Stun { turns } => write!(f, "stuns for {}", many(turns, "turn")),
            Self::Push { cells } => write!(f, "pushes {}", many(cells, "cell")),
            Self::Boost { stat, amount, turns } => {
                write!(f, "{amount:+} {} for {}", format!("{stat:?}").to_lowercase(), many(turns, "turn"))
            }
            Self::Summon { unit, count } => write!(f, "summons {count} × {}", unit.replace('-', " ")),
        }
    }
}
