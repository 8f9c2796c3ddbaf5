//! One step of a skirmish: each fighter heals, scans, and strikes or moves.

use cartouche_formats::map::Cell;
use cartouche_formats::pack::Unit;

use super::fighter::{RESPITE, SCAN_CELLS};
use super::{Arena, Happening, Happenings, SECOND, Skirmish};
use crate::battle::Side;
use crate::world::Land;
use crate::world::watch::is_clear;

/// Each fighter scans once in so many steps, and not all in the same one.
const SCAN_STEPS: usize = 5;
/// The steps from blow to blow, and from cell to cell, are these divided by its initiative and by its movement.
const STRIKE_STEPS: u16 = 150;
const STRIDE_STEPS: u16 = 20;
/// Those who are told where to stand run there.
const RUNNING_STEPS: u16 = 12;

/// What is worked out once for all fighters.
pub(super) struct Moment<'a> {
    pub land: Land<'a>,
    pub units: Vec<&'a Unit>,
    /// The party's.
    pub level: u32,
    arena: &'a Arena,
    /// For each cell of the arena, who stands there; and for each fighter, where.
    occupants: Vec<Option<usize>>,
    places: Vec<usize>,
}

impl Skirmish {
    pub(super) fn step(&mut self, land: Land<'_>, arena: &Arena, level: u32, happenings: &mut Happenings) {
        self.steps = self.steps.saturating_add(1);
        let places = Vec::from_iter(self.fighters.iter().map(|own| arena.place(own.stride.cell)));
        let units = self.fighters.iter().map(|own| own.definition(land.art)).collect();
        let mut now = Moment { land, units, level, arena, occupants: vec![None; arena.cells.len()], places };
        let fighters = &self.fighters;
        let standing =
            |side: Side| (0..fighters.len()).filter(move |&own| fighters[own].side == side && fighters[own].health > 0);
        Side::BOTH.into_iter().flat_map(standing).for_each(|own| now.occupants[now.places[own]] = Some(own));
        let mut ways = Side::BOTH.map(|side| arena.distances(standing(side.other()).map(|own| now.places[own])));
        let crowd = standing(Side::Attacker).count().isqrt() as u16 / 2 + 1;
        self.rally.into_iter().for_each(|cell| ways[0] = arena.distances([arena.place(cell)].into_iter()));
        for index in 0..self.fighters.len() {
            let (own, full) = (&mut self.fighters[index], |own: &super::Fighter| own.full_health(land.art));
            let is_ready = own.stride.advance();
            (own.stride.cell, own.cooldown, own.calm) =
                (arena.cells[now.places[index]], own.cooldown.saturating_sub(1), own.calm.saturating_add(1));
            if own.calm >= RESPITE
                && own.calm.is_multiple_of(SECOND)
                && !own.has_left
                && (1..full(own)).contains(&own.health)
            {
                let amount = full(own).div_ceil(10).min(full(own) - own.health);
                own.health += amount;
                happenings.push((index, Happening::Heals(amount)));
            }
            if own.health == 0 || self.outcome.is_some() {
                continue;
            }
            let (side, way) = (own.side, &ways[own.side as usize]);
            self.look_about(index, &now);
            let is_held = side == Side::Attacker && self.rally.is_some();
            let is_called = is_held && way[now.places[index]] > crowd;
            match self.victim(index, &now) {
                _ if !is_ready || (is_called && self.advance(index, &mut now, way, None)) => {}
                Some(foe) if self.fighters[index].cooldown == 0 => {
                    self.fighters[index].cooldown =
                        (STRIKE_STEPS / now.units[index].initiative.max(1)).max(2) as u8 + self.dice.index(3) as u8;
                    let is_pressed = self.beside(index, &now).next().is_some();
                    self.strike([index, foe], is_pressed, &now, happenings);
                }
                None if !is_held => {
                    let target = self.fighters[index].target.map(|foe| self.fighters[foe].stride.cell);
                    self.advance(index, &mut now, way, target);
                }
                _ => {}
            }
        }
    }

    fn is_foe(&self, index: usize, other: usize) -> bool {
        self.fighters.get(other).is_some_and(|other| other.health > 0 && other.side != self.fighters[index].side)
    }

    /// Lets old threats fade, notes the nearest enemies in sight, and picks its target.
    fn look_about(&mut self, index: usize, now: &Moment<'_>) {
        let (grid, from) = (now.land.map.grid(), self.fighters[index].stride.cell);
        if (self.steps as usize + index).is_multiple_of(SCAN_STEPS) {
            let reach = SCAN_CELLS.max(now.units[index].range.min(24).into());
            let around = grid.disc(from, reach as f32).filter_map(|cell| {
                Some((grid.distance(from, cell), now.occupants[now.arena.cells.get_index_of(&cell)?]?))
            });
            let mut foes = Vec::from_iter(around.filter(|&(_, other)| self.is_foe(index, other)));
            foes.sort_by_key(|&(distance, _)| distance);
            foes.truncate(3);
            foes.retain(|&(_, foe)| is_clear(now.land, from, self.fighters[foe].stride.cell));
            let own = &mut self.fighters[index];
            own.threats.iter_mut().for_each(|(_, threat)| *threat -= threat.div_ceil(8));
            foes.into_iter().for_each(|(distance, foe)| own.add_threat(foe, 24 / distance.max(1)));
        }
        let gone = Vec::from_iter(
            self.fighters[index].threats.iter().map(|own| own.0).filter(|&other| !self.is_foe(index, other)),
        );
        self.fighters[index].choose_target(|other| !gone.contains(&other));
    }

    fn beside<'a>(&'a self, index: usize, now: &'a Moment<'_>) -> impl Iterator<Item = usize> {
        now.arena.steps[now.places[index]]
            .iter()
            .filter_map(|&place| now.occupants[place])
            .filter(move |&other| self.is_foe(index, other))
    }

    /// Its target if that is in reach, or else whoever stands in its way.
    fn victim(&self, index: usize, now: &Moment<'_>) -> Option<usize> {
        let own = &self.fighters[index];
        let is_in_reach = |&foe: &usize| {
            let (from, to) = (own.stride.cell, self.fighters[foe].stride.cell);
            let can_shoot =
                now.land.map.grid().distance(from, to) <= now.units[index].range.into() && is_clear(now.land, from, to);
            can_shoot || from == to || now.arena.steps[now.places[index]].contains(&now.places[foe])
        };
        own.target.filter(is_in_reach).or_else(|| self.beside(index, now).next())
    }

    /// Takes a free step down a way, and toward its target where that is as good. Returns whether it did.
    fn advance(&mut self, index: usize, now: &mut Moment<'_>, way: &[u16], target: Option<Cell>) -> bool {
        let (grid, from, movement) = (now.land.map.grid(), now.places[index], now.units[index].movement);
        let gap = |place: usize| {
            target.map_or(0, |cell| {
                (grid.centre(cell).distance_squared(grid.centre(now.arena.cells[place])) * 16.0) as u32
            })
        };
        let is_free = |place: &usize| now.occupants[*place].is_none_or(|other| self.fighters[other].health == 0);
        let best = now.arena.steps[from].iter().copied().filter(is_free).min_by_key(|&place| (way[place], gap(place)));
        // In a crush, it now and then steps aside to get round.
        let sidesteps = self.dice.index(6) == 0;
        let is_worth = |&place: &usize| {
            (way[place], gap(place)) < (way[from], gap(from)) || (sidesteps && way[place] == way[from])
        };
        let Some(to) = best.filter(|_| movement > 0 && way[from] != u16::MAX).filter(is_worth) else { return false };
        let runs = self.rally.is_some() && self.fighters[index].side == Side::Attacker;
        let steps = if runs { RUNNING_STEPS } else { STRIDE_STEPS };
        self.fighters[index].stride.go(grid, now.arena.cells[to], (steps / movement).max(2) as u8);
        (now.occupants[from], now.occupants[to], now.places[index]) = (None, Some(index), to);
        true
    }
}
