//! Decides which room lies where: grows from the start, sets the objective far off, and closes what is open, last first.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use cartouche_formats::map::room::Level;
use cartouche_formats::map::{Cell, LARGEST_SIDE};
use indexmap::IndexMap;

use super::RoomError;
use super::set::{BLANK, Role, RoomSet, Wall, Walls, count, is_walked, reversed};
use crate::noise::Dice;

/// How many times a level begins again before it fails, and how many rooms each try may lay for each that is wanted.
const TRIES: u32 = 6;
const PATIENCE: usize = 8;
const START: Cell = Cell::new(0, 0);

/// What the rooms around a place ask of each of its walls.
type Needs = [Option<Wall>; 4];

#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub variant: usize,
    pub seed: u32,
    /// The room that it hangs on. The start and the kept rooms have none, and are never taken up.
    parent: Option<Cell>,
    order: u32,
}

pub(super) struct Layout {
    /// By their distance from the start. Solid rooms come last.
    pub spots: IndexMap<Cell, Spot>,
    /// For each: the one before it on its shortest way, that way's length, and those that it has a door to, with its wall.
    pub parents: Vec<usize>,
    pub depths: Vec<u32>,
    pub links: Vec<Vec<(usize, usize)>>,
    pub objective: Option<usize>,
}

pub(super) fn beside(at: Cell, side: usize) -> Cell {
    let (x, y) = [(0, -1), (1, 0), (0, 1), (-1, 0)][side];
    Cell::new(at.x + x, at.y + y)
}

impl Layout {
    fn of(set: &RoomSet<'_>, all: &HashMap<Cell, Spot>) -> Self {
        let (mut spots, mut parents, mut depths) = (IndexMap::from([(START, all[&START])]), vec![0], vec![0]);
        let mut links: Vec<Vec<(usize, usize)>> = Vec::new();
        for is_solid in [false, true] {
            let mut index = 0;
            while let Some((&at, spot)) = spots.get_index(index) {
                let (walls, mut own) = (set.variants[spot.variant].walls, Vec::new());
                for side in (0..4).filter(|&side| if is_solid { walls[side] != BLANK } else { is_walked(walls[side]) })
                {
                    let Some(&next) = all.get(&beside(at, side)) else { continue };
                    let (place, old) = spots.insert_full(beside(at, side), next);
                    parents.extend(old.is_none().then_some(index));
                    depths.extend(old.is_none().then(|| if is_solid { 0 } else { depths[index] + 1 }));
                    own.push((place, side));
                }
                links.extend((!is_solid).then_some(own));
                index += 1;
            }
        }
        links.resize(spots.len(), Vec::new());
        let objective = spots.values().position(|spot| set.variants[spot.variant].role == Role::Objective);
        Self { spots, parents, depths, links, objective }
    }

    /// At least two thirds as far from the start as the farthest room.
    pub fn is_objective_far(&self) -> bool {
        self.objective.is_none_or(|index| self.depths.iter().all(|depth| 2 * depth <= 3 * self.depths[index]))
    }
}

pub(super) struct Search<'a> {
    set: &'a RoomSet<'a>,
    level: &'a Level,
    fitting: HashMap<(Needs, Role), Rc<[usize]>>,
    /// How often each room that the set lacks was wanted, and whether that stopped the level.
    lacks: BTreeMap<Walls, [u32; 2]>,
    spots: HashMap<Cell, Spot>,
    /// The empty places that connectors open on, by when they were opened, and the other way round.
    open: BTreeMap<u32, Cell>,
    opened: HashMap<Cell, u32>,
    clock: u32,
    objective: Option<Cell>,
    /// In rooms from the start: where growth turns to closing, and where no room may lie.
    bounds: [i32; 2],
}

impl<'a> Search<'a> {
    pub fn new(set: &'a RoomSet<'a>, level: &'a Level) -> Self {
        let (fitting, lacks, spots, open, opened, clock, objective, bounds) = Default::default();
        Self { set, level, fitting, lacks, spots, open, opened, clock, objective, bounds }
    }

    /// The most wanted first.
    pub fn wanted(&self) -> Vec<Walls> {
        let mut all = Vec::from_iter(self.lacks.iter());
        all.sort_by_key(|(walls, [times, _])| (count(walls), std::cmp::Reverse(*times)));
        all.into_iter().map(|(walls, _)| *walls).collect()
    }

    pub fn run(&mut self, dice: &mut Dice) -> Result<Layout, RoomError> {
        let widest = ((LARGEST_SIDE as i32 / self.set.size[0].max(self.set.size[1])) - 1) / 2;
        let mut error = RoomError::Stunted(self.level.rooms);
        for attempt in 0..TRIES {
            // A compact level first, so that its map grows only as its rooms do.
            let reach = if attempt < TRIES / 2 { i32::from(self.level.rooms.isqrt()) + 1 } else { widest };
            self.bounds = [reach.min(widest - 1), (reach + 4).min(widest)];
            (self.spots, self.open, self.opened, self.objective) = Default::default();
            self.begin(dice)?;
            match self.grow(dice) {
                Ok(()) => return Ok(Layout::of(self.set, &self.spots)),
                Err(own) => error = own,
            }
        }
        Err(error)
    }

    /// Lays the start, or the rooms that are kept.
    fn begin(&mut self, dice: &mut Dice) -> Result<(), RoomError> {
        let set = self.set;
        for (index, piece) in self.level.kept.iter().enumerate() {
            let own = set.variants.iter().position(|own| {
                (set.rooms[own.room].0, own.mirrored, own.turns) == (&piece.room, piece.mirrored, piece.turns)
            });
            let is_placed = (index == 0) == (piece.at == START)
                && !self.spots.contains_key(&piece.at)
                && self.distance(piece.at) <= self.bounds[1] + 64;
            let needs = self.needs(piece.at);
            let own = own.filter(|&own| {
                is_placed && self.fits(own, &needs) && (index == 0) == (set.variants[own].role == Role::Start)
            });
            let own = own.ok_or_else(|| RoomError::Kept(piece.room.clone()))?;
            let is_alike = |other: &usize| {
                let [other, own] = [*other, own].map(|index| &set.variants[index]);
                (other.walls, other.role) == (own.walls, own.role)
            };
            let other = self.draw(&Vec::from_iter((0..set.variants.len()).filter(is_alike)), dice);
            let (variant, seed) = if piece.locked { (own, piece.seed) } else { (other.unwrap_or(own), dice.number()) };
            self.put(piece.at, variant, None, seed);
        }
        if self.spots.is_empty() {
            let starts = self.fitting([None; 4], Role::Start);
            let viable = Vec::from_iter(starts.iter().copied().filter(|&own| self.openings(START, own).is_ok()));
            let start = self.draw(&viable, dice).or(self.draw(&starts, dice)).unwrap_or_default();
            self.put(START, start, None, dice.number());
        }
        Ok(())
    }

    fn grow(&mut self, dice: &mut Dice) -> Result<(), RoomError> {
        let (wanted, has_objective) = (
            usize::from(self.level.rooms),
            self.set.variants.iter().any(|own| own.role == Role::Objective && own.weight > 0),
        );
        let (mut misfit, mut has_grown) = (None, false);
        for _ in 0..wanted * PATIENCE + 200 {
            // Each open place will hold a room.
            let is_growing = self.spots.len() + self.open.len() < wanted;
            has_grown |= !is_growing;
            let Some((&first, _)) = self.open.first_key_value() else {
                if !is_growing && has_objective == self.objective.is_some() {
                    return Ok(());
                }
                let Some(last) = self.spots.iter().max_by_key(|(_, spot)| spot.order).map(|(at, _)| *at) else { break };
                self.take_up(last, dice);
                continue;
            };
            if !is_growing && has_objective && self.objective.is_none() {
                misfit = self.place_objective(dice).err();
                if misfit.is_none() {
                    continue;
                }
            }
            let from = if is_growing { first + dice.index((self.clock - first) as usize) as u32 } else { u32::MAX };
            let Some(&at) = self.open.range(from..).next().or(self.open.last_key_value()).map(|(_, at)| at) else {
                break;
            };
            let is_last = (is_growing || misfit.is_some()) && self.open.len() == 1;
            let closes = (!is_growing && misfit.is_none()) || self.distance(at) > self.bounds[0];
            if !self.fill(at, Role::Plain, (closes, is_last), dice) {
                let around = (0..4).map(|side| beside(at, side));
                let latest = around.filter_map(|at| Some((self.spots.get(&at)?.order, at))).max();
                latest.into_iter().for_each(|(_, at)| self.take_up(at, dice));
            }
        }
        // A dead end that is missing matters before any other room.
        let blocking = self.lacks.iter().filter(|(walls, [_, stops])| *stops > 0 || count(walls) == 1 || has_grown);
        let lack = blocking.min_by_key(|(walls, [times, _])| {
            (walls.iter().filter(|own| **own != BLANK).count(), std::cmp::Reverse(*times))
        });
        Err(match (misfit, lack) {
            (Some(walls), _) => RoomError::NoObjective(self.set.describe(&walls)),
            (_, Some((walls, _))) => RoomError::Unclosed(self.set.describe(walls)),
            _ => RoomError::Stunted(self.level.rooms),
        })
    }

    /// At the open place that is farthest from the start, of those where one fits. The error is what would have.
    fn place_objective(&mut self, dice: &mut Dice) -> Result<(), Walls> {
        let layout = Layout::of(self.set, &self.spots);
        let depth = |at: Cell| {
            let doors = self.needs(at).into_iter().enumerate().filter(|(_, wall)| wall.is_some_and(is_walked));
            doors.filter_map(|(side, _)| Some(layout.depths[layout.spots.get_index_of(&beside(at, side))?])).min()
        };
        let mut places = Vec::from_iter(self.open.values().map(|&at| (depth(at), at)));
        places.sort_by_key(|own| std::cmp::Reverse(*own));
        let farthest = self.needs(places[0].1).map(|wall| wall.unwrap_or(BLANK));
        places
            .into_iter()
            .any(|(_, at)| self.fill(at, Role::Objective, (true, false), dice))
            .then_some(())
            .ok_or(farthest)
    }

    /// Lays a room that leaves every neighbouring place fillable: with `closes`, one of those with the fewest connectors;
    /// with `is_last`, one that leads on.
    fn fill(&mut self, at: Cell, role: Role, (closes, is_last): (bool, bool), dice: &mut Dice) -> bool {
        let (needs, set, mut viable) = (self.needs(at), self.set, Vec::new());
        let (fitting, exact) = (self.fitting(needs, role), needs.map(|wall| wall.unwrap_or(BLANK)));
        if role == Role::Plain && fitting.iter().all(|&own| set.variants[own].walls != exact) {
            self.lack(exact, fitting.is_empty());
        }
        for &own in fitting.iter() {
            match self.openings(at, own) {
                Ok(openings) => viable.extend((openings > 0 || !is_last).then_some(own)),
                Err(walls) => self.lack(walls, false),
            }
        }
        let fewest = viable.iter().map(|&own| count(&set.variants[own].walls)).min();
        viable.retain(|&own| !closes || Some(count(&set.variants[own].walls)) == fewest);
        let Some(variant) = self.draw(&viable, dice) else { return false };
        let side = (0..4).max_by_key(|&side| needs[side].map(|wall| (is_walked(wall), wall != BLANK))).unwrap_or(0);
        self.put(at, variant, Some(beside(at, side)), dice.number());
        true
    }

    fn lack(&mut self, walls: Walls, stops: bool) {
        let [times, stopped] = self.lacks.entry(walls).or_default();
        (*times, *stopped) = (*times + 1, *stopped + u32::from(stops));
    }

    /// How many empty places a room would open on. The error is a room that one of the places around it would need.
    fn openings(&mut self, at: Cell, variant: usize) -> Result<usize, Walls> {
        let (walls, mut count) = (self.set.variants[variant].walls, 0);
        for (side, wall) in walls.into_iter().enumerate() {
            let next = beside(at, side);
            if self.spots.contains_key(&next) || (wall == BLANK && !self.opened.contains_key(&next)) {
                continue;
            }
            let mut needs = self.needs(next);
            needs[(side + 2) % 4] = Some(reversed(wall));
            let awaits = self.objective.is_none() && self.set.variants[variant].role != Role::Objective;
            if self.fitting(needs, Role::Plain).is_empty()
                && (!awaits || self.fitting(needs, Role::Objective).is_empty())
            {
                return Err(needs.map(|wall| wall.unwrap_or(BLANK)));
            }
            count += usize::from(wall != BLANK);
        }
        Ok(count)
    }

    fn distance(&self, at: Cell) -> i32 {
        at.x.abs().max(at.y.abs())
    }

    fn needs(&self, at: Cell) -> Needs {
        std::array::from_fn(|side| match self.spots.get(&beside(at, side)) {
            Some(spot) => Some(reversed(self.set.variants[spot.variant].walls[(side + 2) % 4])),
            None => (self.distance(at) == self.bounds[1] && self.distance(beside(at, side)) > self.bounds[1])
                .then_some(BLANK),
        })
    }

    /// A room that has a floor is entered by a door, unless it is the start.
    fn fits(&self, variant: usize, needs: &Needs) -> bool {
        let own = &self.set.variants[variant];
        let is_entered = own.role == Role::Start || needs.iter().any(|wall| wall.is_some_and(is_walked));
        needs.iter().zip(&own.walls).all(|(need, wall)| need.is_none_or(|need| need == *wall))
            && is_entered == self.set.has_floor(own)
    }

    fn fitting(&mut self, needs: Needs, role: Role) -> Rc<[usize]> {
        if let Some(known) = self.fitting.get(&(needs, role)) {
            return known.clone();
        }
        let all = self.set.variants.iter().enumerate().filter(|(_, own)| own.role == role && own.weight > 0);
        let fitting: Rc<[usize]> = all.map(|(index, _)| index).filter(|&index| self.fits(index, &needs)).collect();
        self.fitting.entry((needs, role)).or_insert(fitting).clone()
    }

    fn draw(&self, variants: &[usize], dice: &mut Dice) -> Option<usize> {
        dice.weighted(variants.iter().map(|&own| (own, self.set.variants[own].weight)))
    }

    fn put(&mut self, at: Cell, variant: usize, parent: Option<Cell>, seed: u32) {
        self.clock += 1;
        self.spots.insert(at, Spot { variant, seed, parent, order: self.clock });
        self.objective = self.objective.or((self.set.variants[variant].role == Role::Objective).then_some(at));
        self.review(at);
    }

    /// Backtracks: takes up a room, now and then with the one that it hangs on, and all that hang on those.
    fn take_up(&mut self, mut at: Cell, dice: &mut Dice) {
        let parent = |spots: &HashMap<Cell, Spot>, at: Cell| spots.get(&at)?.parent;
        while let Some(up) =
            parent(&self.spots, at).filter(|&up| parent(&self.spots, up).is_some() && dice.index(3) == 0)
        {
            at = up;
        }
        let mut pending = Vec::from_iter(parent(&self.spots, at).map(|_| at));
        while let Some(at) = pending.pop() {
            self.spots.remove(&at);
            self.objective.take_if(|own| *own == at);
            self.review(at);
            pending.extend((0..4).map(|side| beside(at, side)).filter(|&next| parent(&self.spots, next) == Some(at)));
        }
    }

    /// Brings the open places at and around one up to date.
    fn review(&mut self, middle: Cell) {
        for at in (0..4).map(|side| beside(middle, side)).chain([middle]) {
            let is_open =
                !self.spots.contains_key(&at) && self.needs(at).iter().any(|wall| wall.is_some_and(|own| own != BLANK));
            if !is_open {
                self.opened.remove(&at).into_iter().for_each(|time| _ = self.open.remove(&time));
            } else if !self.opened.contains_key(&at) {
                self.opened.insert(at, self.clock);
                self.open.insert(self.clock, at);
                self.clock += 1;
            }
        }
    }
}
