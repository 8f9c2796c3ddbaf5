//! The rooms of one set, each in every way that it may lie, with the patterns of connectors on its walls.

use std::collections::BTreeSet;

use cartouche_formats::map::room::{Connector, DOOR, OBJECTIVE_TAG, Place, START_TAG, Storey};
use cartouche_formats::map::{Facing, Map};
use cartouche_formats::{Project, did_you_mean};
use indexmap::IndexSet;

use super::RoomError;
use super::floor::{Floor, faults};
use crate::world::Build;

/// For each height, then each place: 0, or a kind's number, which is odd if it is walked through.
pub(super) type Wall = [u16; 9];
/// From the north, clockwise.
pub(super) type Walls = [Wall; 4];

pub(super) const BLANK: Wall = [0; 9];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Start,
    Objective,
    Plain,
}

pub(super) struct Variant {
    pub room: usize,
    pub mirrored: bool,
    pub turns: u8,
    pub walls: Walls,
    pub role: Role,
    /// Its share of its room's.
    pub weight: u32,
}

pub(super) struct RoomSet<'a> {
    pub rooms: Vec<(&'a str, Floor<'a>)>,
    pub variants: Vec<Variant>,
    pub size: [i32; 2],
    kinds: IndexSet<&'a str>,
}

/// What a set could do with.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// Each room that was wanted and is not there, the most wanted first.
    pub lacking: Vec<Lack>,
    /// The names of the rooms that are never picked, each with why.
    pub unpicked: Vec<(String, String)>,
}

/// A room that a set could do with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lack {
    pub words: String,
    pub connectors: Vec<Connector>,
}

/// A wall from its other side.
pub(super) fn reversed(wall: Wall) -> Wall {
    std::array::from_fn(|slot| wall[slot / 3 * 3 + 2 - slot % 3])
}

pub(super) fn is_walked(wall: Wall) -> bool {
    wall.iter().any(|kind| kind % 2 == 1)
}

pub(super) fn count(walls: &Walls) -> usize {
    walls.as_flattened().iter().filter(|kind| **kind != 0).count()
}

fn turned(mut walls: Walls, mirrored: bool, turns: u8) -> Walls {
    if mirrored {
        walls = [0, 3, 2, 1].map(|side| reversed(walls[side]));
    }
    walls.rotate_right(turns.into());
    walls
}

pub fn set_names(project: &Project) -> Vec<&str> {
    BTreeSet::from_iter(project.maps().filter_map(|(_, map)| Some(map.room.as_ref()?.set.as_str())))
        .into_iter()
        .collect()
}

impl<'a> RoomSet<'a> {
    pub fn gather(build: &'a Build, name: &str) -> Result<Self, RoomError> {
        let damaged = build.project.documents().filter(|(file, own)| file.map_name().is_some() && own.is_partial());
        // A room says that it is one before its layers begin.
        let mut doubtful = damaged.filter(|(_, own)| own.text().contains("[room]") || !own.text().contains("[layers]"));
        if let Some(fault) = doubtful.find_map(|(_, own)| own.diagnostics().first()) {
            let (file, line) = (fault.file.clone(), fault.position.line);
            return Err(RoomError::Unreadable { file, line, fault: fault.message.clone() });
        }
        let members = build.project.maps().filter_map(|(own, map)| Some((own, &**map, map.room.as_deref()?)));
        let members = Vec::from_iter(members.filter(|(.., room)| room.set == name));
        let size = |map: &Map| [map.width() as i32, map.height() as i32];
        let alike = |map: &Map| members.iter().filter(|(_, other, _)| size(other) == size(map)).count();
        let Some((_, usual, _)) = members.iter().rev().max_by_key(|(_, map, _)| alike(map)) else {
            return Err(match set_names(&build.project) {
                sets if sets.is_empty() => RoomError::NoRooms,
                sets => RoomError::NoSet { set: name.into(), hint: did_you_mean(name, sets) },
            });
        };
        let mut set = Self { rooms: Vec::new(), variants: Vec::new(), size: size(usual), kinds: IndexSet::new() };
        for &(name, map, room) in &members {
            let [width, height] = set.size;
            let misfit =
                (size(map) != set.size).then(|| format!("Resize it to {width} × {height}, as the rest of its set."));
            if let Some(fault) = misfit.or(faults(build, map).into_iter().next().map(|(_, fault)| fault)) {
                return Err(RoomError::Room { room: name.into(), fault });
            }
            let (floor, mut walls) = (Floor::of(build, map), [BLANK; 4]);
            for own in &room.connectors {
                let kind = 2 * (set.kinds.insert_full(&own.kind).0 as u16 + 1) + u16::from(floor.is_open(own));
                walls[own.wall as usize][own.height as usize * 3 + own.place as usize] = kind;
            }
            let roles = [(START_TAG, Role::Start), (OBJECTIVE_TAG, Role::Objective)];
            let role = roles.into_iter().find(|(tag, _)| room.has_tag(tag)).map_or(Role::Plain, |(_, role)| role);
            // An oblong room can only be turned round.
            let turns = (0..if room.rotates { 4 } else { 1 }).filter(|turns| width == height || turns % 2 == 0);
            let ways = Vec::from_iter(turns.flat_map(|turns| [(false, turns), (room.mirrors, turns)]));
            let ways = IndexSet::<(bool, u8)>::from_iter(ways);
            let weight = u32::from(room.weight) * 8 / ways.len() as u32;
            set.variants.extend(ways.into_iter().map(|(mirrored, turns)| Variant {
                room: set.rooms.len(),
                mirrored,
                turns,
                walls: turned(walls, mirrored, turns),
                role,
                weight,
            }));
            set.rooms.push((name, floor));
        }
        let starts = set.variants.iter().any(|own| own.role == Role::Start && own.weight > 0 && set.has_floor(own));
        if starts { Ok(set) } else { Err(RoomError::NoStart(name.into())) }
    }

    /// That no level can leave its start, if that is so.
    pub fn doorless_start(&self) -> Option<RoomError> {
        let mut starts = self.variants.iter().filter(|own| own.role == Role::Start);
        let first = starts.clone().next().filter(|_| starts.all(|own| count(&own.walls) == 0))?;
        let fault = "It is the start, and has no door. Click a slot of its plan in the inspector.".into();
        Some(RoomError::Room { room: self.rooms[first.room].0.into(), fault })
    }

    pub fn has_floor(&self, variant: &Variant) -> bool {
        !self.rooms[variant.room].1.cells.is_empty()
    }

    /// Each with whether it is walked through.
    fn connectors(&self, walls: &Walls) -> impl Iterator<Item = (Connector, bool)> {
        let slots = Facing::ALL
            .into_iter()
            .zip(walls)
            .flat_map(|(side, wall)| (0..9).map(move |slot| (side, slot, wall[slot])));
        slots.filter(|(.., number)| *number != 0).map(|(wall, slot, number)| {
            let kind = self.kinds[usize::from(number / 2 - 1)].into();
            (Connector { wall, place: Place::ALL[slot % 3], height: Storey::ALL[slot / 3], kind }, number % 2 == 1)
        })
    }

    /// As in "a room with only a door at the centre of its north wall".
    pub fn describe(&self, walls: &Walls) -> String {
        let named = self.connectors(walls).map(|(Connector { wall, place, height, kind }, is_open)| {
            let height = ["", "mid-height ", "high "][height as usize];
            let state = if kind != DOOR && is_open { "walkable " } else { "" };
            format!("a {height}{state}{kind} {}", format!("at the {place:?} of its {wall:?} wall").to_lowercase())
        });
        let sort = if walls.iter().copied().any(is_walked) { "room" } else { "solid room, with no floor," };
        format!("a {sort} with only {}", Vec::from_iter(named).join(" and "))
    }

    /// Of patterns that one room could be turned or mirrored into, only the first is named.
    pub fn audit(&self, used: &BTreeSet<usize>, wanted: Vec<Walls>) -> Audit {
        let rotates = self.variants.iter().any(|own| own.turns > 0);
        let mirrors = self.variants.iter().any(|own| own.mirrored);
        let mut seen: BTreeSet<Walls> = BTreeSet::new();
        let is_new = |walls: &Walls| {
            let ways = (0..if rotates { 4 } else { 1 })
                .flat_map(|turns| [false, mirrors].map(|own| turned(*walls, own, turns)));
            seen.insert(ways.min().unwrap_or(*walls))
        };
        let lack = |walls: Walls| Lack {
            words: self.describe(&walls),
            connectors: self.connectors(&walls).map(|own| own.0).collect(),
        };
        let lacking = wanted.into_iter().filter(is_new).map(lack).collect();
        let why = |room: usize| {
            let own = Vec::from_iter(self.variants.iter().filter(|own| own.room == room));
            let is_met = |side: usize, wall: Wall| {
                let others = self.variants.iter().filter(|other| other.room != room || other.role == Role::Plain);
                others.map(|other| other.walls[(side + 2) % 4]).any(|other| wall == BLANK || other == reversed(wall))
            };
            let unmet = |own: &Variant| (0..4).find(|&side| !is_met(side, own.walls[side]));
            match unmet(own[0]) {
                _ if own[0].weight == 0 => "Its weight is 0.".into(),
                _ if count(&own[0].walls) == 0 => "It has no connector.".into(),
                Some(side) if own.iter().all(|own| unmet(own).is_some()) => {
                    format!("No room matches its {} wall.", format!("{:?}", Facing::ALL[side]).to_lowercase())
                }
                _ if used.is_empty() => "No level can be built yet.".into(),
                _ => "It never fitted, or its weight is too low.".into(),
            }
        };
        let unpicked = (0..self.rooms.len()).filter(|room| !used.contains(room));
        Audit { lacking, unpicked: unpicked.map(|room| (self.rooms[room].0.into(), why(room))).collect() }
    }
}
