//! Cuts the maps into zones, within which the party can always walk, and finds the steps between them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use cartouche_formats::map::{Cell, Grid};

use super::Control;
use super::formulas::Formulas;
use super::presence::{Presence, presence};
use super::survey::{Class, Survey};
use super::term::{Term, Terms};
use super::things::Things;
use crate::world::Build;

pub struct Zone {
    pub map: usize,
    /// One of its cells.
    pub cell: Cell,
    /// Each zone that a step leads into, with when it can be taken.
    pub exits: BTreeSet<(usize, Term)>,
}

pub struct World<'a> {
    pub things: Things<'a>,
    pub presences: Vec<Presence>,
    pub surveys: Vec<Survey<'a>>,
    /// The first stands for none.
    pub zones: Vec<Zone>,
    /// For each map, its zones, and that of each cell.
    pub parts: Vec<(Range<usize>, Vec<u32>)>,
    /// For a zone, the cells beside it or in it at which things can be.
    pub touched: BTreeMap<usize, BTreeSet<Cell>>,
}

impl<'a> World<'a> {
    /// `None` if it was cancelled.
    pub fn new(build: &Build, things: Things<'a>, formulas: &mut Formulas<'_>, control: &Control) -> Option<Self> {
        let presences: Vec<Presence> =
            (0..things.all.len()).map(|index| presence(build, &things, index, formulas)).collect();
        let zones = vec![Zone { map: usize::MAX, cell: Cell::default(), exits: BTreeSet::new() }];
        let mut world =
            Self { things, presences, surveys: Vec::new(), zones, parts: Vec::new(), touched: BTreeMap::new() };
        for map in 0..world.things.maps.len() {
            let survey = Survey::new(build, &world.things, &world.presences, map, &mut formulas.terms);
            world.divide(map, &survey, &mut formulas.terms, control)?;
            let cells: Vec<Cell> = survey.at.keys().chain(survey.sent.values().flatten()).copied().collect();
            world.surveys.push(survey);
            for (cell, land) in cells.into_iter().zip(std::iter::repeat(world.things.maps[map].1)) {
                let beside = land.grid().steps(cell).filter(|&own| {
                    land.contains(cell) && land.contains(own) && land.level(own).abs_diff(land.level(cell)) <= 1
                });
                for zone in Vec::from_iter(beside.chain([cell]).map(|own| world.zone_at(map, own))) {
                    world.touched.entry(zone).or_default().insert(cell);
                }
            }
        }
        Some(world)
    }

    pub fn zone_at(&self, map: usize, cell: Cell) -> usize {
        self.surveys[map].index(cell).map_or(0, |index| self.parts[map].1[index] as usize)
    }

    pub fn class(&self, zone: usize) -> &Class {
        self.surveys[self.zones[zone].map].class(self.zones[zone].cell)
    }

    fn divide(&mut self, index: usize, survey: &Survey<'_>, terms: &mut Terms, control: &Control) -> Option<()> {
        let (map, grid, first) = (survey.map, survey.map.grid(), self.zones.len());
        let levels: Vec<u8> = map.cells().map(|cell| map.level(cell)).collect();
        // The classes that must be free for a step: that of its end and, on a diagonal, those of the corners.
        let needs = |from: Cell, to: Cell| {
            let is_diagonal = grid == Grid::Square && from.x != to.x && from.y != to.y;
            let cells = if is_diagonal { [to, Cell::new(to.x, from.y), Cell::new(from.x, to.y)] } else { [to; 3] };
            let level = levels[survey.index(from)?];
            let [a, b, c] = cells.map(|cell| {
                let own = survey.index(cell).filter(|&own| levels[own].abs_diff(level) <= 1)?;
                Some(survey.cells[own] as usize).filter(|&class| survey.classes[class].is_free != Term::FALSE)
            });
            Some([a?, b?, c?])
        };
        let (mut zones, mut borders) = (vec![0_u32; levels.len()], Vec::<(Cell, Cell, [usize; 3])>::new());
        for (start, seed) in map.cells().enumerate() {
            let class = survey.cells[start] as usize;
            if zones[start] != 0 || survey.classes[class].is_free == Term::FALSE {
                continue;
            }
            let is_plain = |needs: [usize; 3]| {
                needs[0] == class && needs.iter().all(|&own| own == class || survey.classes[own].is_free == Term::TRUE)
            };
            let (zone, mut pending) = (self.zones.len() as u32, vec![seed]);
            zones[start] = zone;
            self.zones.push(Zone { map: index, cell: seed, exits: BTreeSet::new() });
            while let Some(from) = pending.pop() {
                for (to, at) in grid.steps(from).filter_map(|to| Some((to, survey.index(to)?))) {
                    match if zones[at] == zone { None } else { needs(from, to) } {
                        Some(own) if is_plain(own) && needs(to, from).is_some_and(is_plain) => {
                            zones[at] = zone;
                            pending.push(to);
                        }
                        own => borders.extend(own.map(|own| (from, to, own))),
                    }
                }
                Some(()).filter(|()| !control.is_cancelled())?;
            }
        }
        for (from, to, needs) in borders {
            let [from, to] = [from, to].map(|cell| survey.index(cell).map_or(0, |index| zones[index] as usize));
            let own = survey.class(self.zones[from].cell);
            let others = BTreeSet::from_iter(
                needs
                    .map(|class| &survey.classes[class])
                    .into_iter()
                    .filter(|class| *class != own)
                    .map(|class| class.is_free),
            );
            self.zones[from].exits.extend((from != to).then(|| (to, terms.all(others))));
        }
        self.parts.push((first..self.zones.len(), zones));
        Some(())
    }
}
