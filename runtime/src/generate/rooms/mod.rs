//! Builds a level from rooms: lays them out, furnishes each, copies them into one map, and locks the way.

mod assemble;
mod floor;
mod furnish;
mod layout;
mod locks;
mod set;

use cartouche_formats::FilePath;
use cartouche_formats::map::room::{Level, Piece};
use cartouche_formats::map::{Cell, Map};
pub use floor::faults;
#[cfg(feature = "prove")]
pub(crate) use furnish::possible_entities;
pub use furnish::{NOTHING, SPAWN_KIND};
pub use set::{Audit, Lack, set_names};

use crate::noise::Dice;
use crate::world::Build;

pub const MOST_ROOMS: u16 = 2000;
/// The levels that an audit is drawn from. Of large ones it takes fewer.
const AUDITED: u32 = 100;
/// Layouts that are tried for one whose objective lies far off, behind its locks.
const ATTEMPTS: u32 = 12;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RoomError {
    #[error("The project has no rooms. Draw a start room with a door, and a dead end: Maps → New room.")]
    NoRooms,
    #[error("No room is in the set “{set}”.{hint}")]
    NoSet { set: String, hint: String },
    #[error("The room “{room}” cannot be used. {fault}")]
    Room { room: String, fault: String },
    #[error("{file} may be a room, and cannot be read at line {line}. {fault}")]
    Unreadable { file: FilePath, line: usize, fault: String },
    #[error("The set “{0}” has no start room. Draw a room with a door, and give it the tag “start”.")]
    NoStart(String),
    #[error("The level cannot be closed. Draw {0}.")]
    Unclosed(String),
    #[error(
        "The level cannot grow to {0} rooms. Draw a room with three doors that fit the others', or let more rooms rotate."
    )]
    Stunted(u16),
    #[error("No objective room fits. Draw {0}, and give it the tag “objective”.")]
    NoObjective(String),
    #[error(
        "There is no place for the lock of the {0}. It needs a door on the only way to a room with the tag “objective”."
    )]
    NoLock(String),
    #[error("The locked room “{0}” no longer fits where it is. Unlock the rooms.")]
    Kept(String),
    #[error("A level has from 1 to {MOST_ROOMS} rooms.")]
    Count,
}

/// A level, with where its rooms lie.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    pub map: Map,
    /// The start comes first, and each other after the one that leads to it.
    pub pieces: Vec<Piece>,
    /// Which of them is the objective.
    pub objective: Option<usize>,
    /// For each, the one before it on the shortest way from the start.
    parents: Vec<usize>,
    /// The width and height of a room, and the place of the room that the map begins with.
    size: [i32; 2],
    corner: Cell,
}

impl Built {
    /// The first and the last cell of a piece.
    pub fn bounds(&self, piece: &Piece) -> [Cell; 2] {
        let [width, height] = self.size;
        let first = Cell::new((piece.at.x - self.corner.x) * width, (piece.at.y - self.corner.y) * height);
        [first, Cell::new(first.x + width - 1, first.y + height - 1)]
    }

    /// The piece that a cell of the map is in.
    pub fn piece_at(&self, cell: Cell) -> Option<&Piece> {
        let at =
            Cell::new(cell.x.div_euclid(self.size[0]) + self.corner.x, cell.y.div_euclid(self.size[1]) + self.corner.y);
        self.pieces.iter().find(|own| own.at == at)
    }

    /// What a level must keep for some of its pieces to stay as they are.
    pub fn keeping(&self, is_locked: impl Fn(&Piece) -> bool) -> Vec<Piece> {
        let mut is_kept = Vec::from_iter(self.pieces.iter().map(&is_locked));
        (1..is_kept.len()).rev().for_each(|index| is_kept[self.parents[index]] |= is_kept[index]);
        let kept = self.pieces.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
        let marked = |(piece, _): (&Piece, bool)| {
            let mut own = piece.clone();
            own.locked = is_locked(piece);
            own
        };
        kept.map(marked).collect()
    }
}

pub fn build(build: &Build, level: &Level) -> Result<Built, RoomError> {
    (1..=MOST_ROOMS).contains(&level.rooms).then_some(()).ok_or(RoomError::Count)?;
    let (set, mut dice) = (set::RoomSet::gather(build, &level.set)?, Dice::new(Cell::default(), level.seed, 21));
    let (mut search, mut attempt) = (layout::Search::new(&set, level), 0);
    loop {
        attempt += 1;
        let layout = search.run(&mut dice).map_err(|error| set.doorless_start().unwrap_or(error))?;
        if layout.is_objective_far() || attempt >= ATTEMPTS {
            let mut site = assemble::Site::new(build, &set, level, &layout);
            match locks::lock(&mut site, level, &layout) {
                Ok(()) => return Ok(site.finish(level, &layout)),
                Err(error) if attempt >= ATTEMPTS => return Err(error),
                Err(_) => {}
            }
        }
    }
}

/// What a set lacks, and which of its rooms no level has.
pub fn audit(build: &Build, level: &Level) -> Result<Audit, RoomError> {
    let (set, mut dice) = (set::RoomSet::gather(build, &level.set)?, Dice::new(Cell::default(), 0, 22));
    let mut free = level.clone();
    free.kept.clear();
    let mut search = layout::Search::new(&set, &free);
    let layouts = Vec::from_iter(
        (0..AUDITED.min(AUDITED * 50 / u32::from(level.rooms.max(1)))).map_while(|_| search.run(&mut dice).ok()),
    );
    let used = layouts.iter().flat_map(|layout| layout.spots.values()).map(|spot| set.variants[spot.variant].room);
    Ok(set.audit(&used.collect(), search.wanted()))
}
