//! What makes a map a room, or a level that is built from rooms.

use serde::{Deserialize, Serialize};

use super::tiling::is_default;
use super::{Cell, Facing, Map};

pub const START_TAG: &str = "start";
pub const OBJECTIVE_TAG: &str = "objective";
/// The kind of connector that must be open to walk through.
pub const DOOR: &str = "door";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Room {
    /// Rooms of one set have one size, and are built into levels together.
    pub set: String,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    /// How often it is picked, beside the others that fit.
    pub weight: u16,
    #[serde(skip_serializing_if = "is_default")]
    pub rotates: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub mirrors: bool,
    pub connectors: Vec<Connector>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Connector {
    pub wall: Facing,
    pub place: Place,
    pub height: Storey,
    pub kind: String,
}

/// As someone in the room sees the wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Storey {
    Low,
    Middle,
    High,
}

/// The same level, from the same rooms, gives the same map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Level {
    pub set: String,
    /// At least so many.
    pub rooms: u16,
    pub seed: u32,
    /// Items, each of which opens one lock on the way to the objective.
    #[serde(skip_serializing_if = "is_default")]
    pub keys: Vec<String>,
    /// The item that lies at each dead end.
    #[serde(skip_serializing_if = "is_default")]
    pub treasure: Option<String>,
    /// The game builds it anew, from another seed, on each visit.
    #[serde(skip_serializing_if = "is_default")]
    pub fresh: bool,
    /// The rooms that are locked, and those on the way to them, which keep only their connectors.
    #[serde(skip_serializing_if = "is_default")]
    pub kept: Vec<Piece>,
}

/// A room in a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece {
    /// In rooms, from the start.
    pub at: Cell,
    pub room: String,
    /// Its left and right are swapped, before it is turned.
    #[serde(skip_serializing_if = "is_default")]
    pub mirrored: bool,
    /// Quarters, clockwise.
    #[serde(skip_serializing_if = "is_default")]
    pub turns: u8,
    /// Decides what its spawn points draw.
    pub seed: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub locked: bool,
}

impl Default for Room {
    fn default() -> Self {
        let (tags, rotates, mirrors, connectors) = Default::default();
        Self { set: "rooms".into(), tags, weight: 10, rotates, mirrors, connectors }
    }
}

impl Default for Level {
    fn default() -> Self {
        let (seed, keys, treasure, fresh, kept) = Default::default();
        Self { set: Room::default().set, rooms: 16, seed, keys, treasure, fresh, kept }
    }
}

impl Room {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.trim().eq_ignore_ascii_case(tag))
    }
}

impl Place {
    pub const ALL: [Self; 3] = [Self::Left, Self::Centre, Self::Right];
}

impl Storey {
    pub const ALL: [Self; 3] = [Self::Low, Self::Middle, Self::High];

    /// The height of the ground on which one walks through a connector there.
    pub fn level(self) -> u8 {
        1 + 2 * self as u8
    }
}

impl Connector {
    /// Its cell at the edge of a room.
    pub fn cell(&self, room: &Map) -> Cell {
        let (right, bottom) = (room.width() as i32 - 1, room.height() as i32 - 1);
        let along = |last: i32| [last / 4, last / 2, last - last / 4][self.place as usize];
        match self.wall {
            Facing::North => Cell::new(along(right), 0),
            Facing::East => Cell::new(right, along(bottom)),
            Facing::South => Cell::new(right - along(right), bottom),
            Facing::West => Cell::new(0, bottom - along(bottom)),
        }
    }
}

impl Map {
    /// Whether the party can be on it: it is no battle map, and no room.
    pub fn is_land(&self) -> bool {
        self.battle.is_none() && self.room.is_none()
    }

    /// Whether the game builds it anew on each visit.
    pub fn is_fresh(&self) -> bool {
        self.level.as_ref().is_some_and(|level| level.fresh)
    }
}
