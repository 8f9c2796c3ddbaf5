//! Sorts the cells of one map into classes: those of a class are alike in when they can be entered, and in what that does.

use std::collections::{BTreeMap, HashMap, HashSet};

use cartouche_formats::map::{Cell, LayerId, Map};
use indexmap::IndexSet;
use pathfinding::prelude::bfs_reach;

use super::Doubt;
use super::presence::Presence;
use super::term::{Term, Terms, Variable};
use super::things::Things;
use crate::world::build::{SEARCHED_CELLS, footing_rank};
use crate::world::changes::paint;
use crate::world::roaming::roaming_radius;
use crate::world::{Build, REGION_KIND, name_of, walking_cost};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class {
    /// Its terrain lets the party in.
    pub is_passable: Term,
    /// Nobody stands in the way either.
    pub is_free: Term,
    pub region: Option<usize>,
    /// Those that can catch the party here.
    pub roamers: Vec<usize>,
    /// A cell that something comes to, leaves or waits in is a class of its own.
    pub cell: Option<Cell>,
}

pub struct Survey<'a> {
    pub map: &'a Map,
    pub classes: IndexSet<Class>,
    /// Row by row.
    pub cells: Vec<u32>,
    /// The things that can be at a cell, each with its site, in the map's order.
    pub at: BTreeMap<Cell, Vec<(usize, usize)>>,
    /// The same for the other cells of buildings, at which they cannot be met.
    covered: BTreeMap<Cell, Vec<(usize, usize)>>,
    /// For a thing and a site that a command sends it to: the likeliest cell, then each other that it could get.
    pub sent: BTreeMap<(usize, usize), Vec<Cell>>,
}

/// The cells round one, in the order in which a newcomer tries them.
pub fn footings(map: &Map, wanted: Cell) -> Vec<Cell> {
    let mut cells: Vec<Cell> = map.grid().disc(wanted, SEARCHED_CELLS).filter(|&cell| map.contains(cell)).collect();
    cells.sort_by_cached_key(|&cell| footing_rank(map.grid(), wanted, cell));
    cells
}

impl<'a> Survey<'a> {
    pub fn new(build: &Build, things: &Things<'a>, presences: &[Presence], index: usize, terms: &mut Terms) -> Self {
        let map: &Map = things.maps[index].1;
        let plain = |own: Term| Class { is_passable: own, is_free: own, region: None, roamers: Vec::new(), cell: None };
        let cells = map.cells().map(|cell| walking_cost(map, &build.art, cell).is_some().into()).collect();
        let classes = [Term::FALSE, Term::TRUE].map(plain).into();
        let mut survey =
            Self { map, classes, cells, at: BTreeMap::new(), covered: BTreeMap::new(), sent: BTreeMap::new() };
        let own: Vec<usize> = (0..things.all.len()).filter(|&own| things.all[own].map == index).collect();
        survey.mark_regions(build, things, presences, &own, terms);
        for &thing in &own {
            match roaming_radius(&things.all[thing].entity) {
                _ if things.all[thing].spawn.is_some() || things.all[thing].goes_about() => {}
                0 => survey.at.entry(things.all[thing].entity.cell).or_default().push((thing, 0)),
                radius => survey.mark_range(thing, things.all[thing].entity.cell, radius),
            }
        }
        survey.cover(build, things);
        survey.send(things, presences, &own, terms);
        survey.cover(build, things);
        for cell in
            Vec::from_iter(survey.at.keys().chain(survey.covered.keys()).copied().filter(|&cell| map.contains(cell)))
        {
            let is_occupied = survey.is_occupied(cell, presences, terms, |own| own.is_there);
            let is_awaited = survey.at.get(&cell).into_iter().flatten().any(|&(thing, _)| {
                presences[thing].responds != Term::FALSE && things.all[thing].entity.kind != REGION_KIND
            });
            let is_free = terms.and_not(survey.class(cell).is_passable, is_occupied);
            if is_occupied != Term::FALSE || is_awaited {
                survey.change(cell, |class| {
                    (class.is_free, class.cell) = (is_free, Some(cell).filter(|_| is_free != Term::FALSE))
                });
            }
        }
        survey
    }

    pub fn index(&self, cell: Cell) -> Option<usize> {
        self.map.contains(cell).then(|| cell.y as usize * self.map.width() as usize + cell.x as usize)
    }

    pub fn class(&self, cell: Cell) -> &Class {
        &self.classes[self.index(cell).map_or(0, |index| self.cells[index] as usize)]
    }

    fn change(&mut self, cell: Cell, change: impl FnOnce(&mut Class)) {
        let (Some(index), mut class) = (self.index(cell), self.class(cell).clone()) else { return };
        change(&mut class);
        self.cells[index] = self.classes.insert_full(class).0 as u32;
    }

    /// Whether something that `counts` blocks a cell.
    pub fn is_occupied(
        &self,
        cell: Cell,
        presences: &[Presence],
        terms: &mut Terms,
        counts: fn(&Presence) -> Term,
    ) -> Term {
        let each = self.at.get(&cell).into_iter().chain(self.covered.get(&cell)).flatten().map(|&(thing, site)| {
            let own = &presences[thing];
            terms.all([counts(own), own.blocks, own.is_at[site]])
        });
        let each: Vec<Term> = each.collect();
        terms.any(each)
    }

    fn cover(&mut self, build: &Build, things: &Things<'_>) {
        self.covered.clear();
        for (&cell, &(thing, site)) in self.at.iter().flat_map(|(cell, all)| all.iter().map(move |own| (cell, own))) {
            let entity = things.all[thing].entity.turned(cell, glam::Mat2::IDENTITY);
            let others = crate::world::cells_of(&build.art, self.map.grid(), &entity).skip(1);
            others.for_each(|cell| self.covered.entry(cell).or_default().push((thing, site)));
        }
    }

    fn mark_regions(
        &mut self,
        build: &Build,
        things: &Things<'_>,
        presences: &[Presence],
        own: &[usize],
        terms: &mut Terms,
    ) {
        let matters =
            |thing: &usize| presences[*thing].responds != Term::FALSE || !things.all[*thing].terrains.is_empty();
        let regions: HashMap<&str, usize> =
            own.iter().copied().filter(matters).map(|own| (things.all[own].id.as_str(), own)).collect();
        let mut painted: HashMap<usize, Vec<Map>> = HashMap::new();
        for cell in self.map.cells().filter(|_| !regions.is_empty()) {
            let Some(&region) = regions.get(&**self.map.get(LayerId::REGION, cell)) else { continue };
            let thing = &things.all[region];
            let maps = painted.entry(region).or_insert_with(|| {
                let repaint = |terrain: &String| {
                    let mut map = self.map.clone();
                    paint(build, &mut map, &thing.id, terrain);
                    map
                };
                thing.terrains.iter().map(repaint).collect()
            });
            let can_pass: Vec<bool> =
                [self.map].into_iter().chain(&*maps).map(|map| walking_cost(map, &build.art, cell).is_some()).collect();
            // A ground replaces all that was painted before it. Covers and biomes add up, in an order that is not kept.
            let is_known = thing.terrains.len() < 2 || thing.terrains.iter().all(|own| build.art.has_ground(own));
            let variants = can_pass.iter().enumerate().map(|(variant, &passes)| {
                let holds = if variant > 0 && !is_known {
                    terms.maybe(Doubt::Terrain(name_of(&thing.entity)))
                } else if passes {
                    Term::TRUE
                } else {
                    Term::FALSE
                };
                let is_it = terms.is(Variable::Terrain(region), variant);
                terms.and(is_it, holds)
            });
            let variants: Vec<Term> = variants.collect();
            let is_passable = if is_known && can_pass.iter().all(|own| *own == can_pass[0]) {
                self.class(cell).is_passable
            } else {
                terms.any(variants)
            };
            self.change(cell, |class| {
                (class.is_passable, class.is_free, class.region) = (is_passable, is_passable, Some(region))
            });
        }
    }

    /// The cells that a roamer can get to, and those beside them.
    fn mark_range(&mut self, roamer: usize, home: Cell, radius: u32) {
        let (map, grid) = (self.map, self.map.grid());
        let beside = |from: Cell| {
            let is_open =
                |to: &Cell| self.class(*to).is_passable != Term::FALSE && map.level(from).abs_diff(map.level(*to)) <= 1;
            Vec::from_iter(grid.steps(from).filter(is_open))
        };
        let range: Vec<Cell> =
            bfs_reach(home, |&from| if grid.distance(from, home) <= radius { beside(from) } else { Vec::new() })
                .collect();
        range.into_iter().for_each(|cell| self.change(cell, |class| class.roamers.push(roamer)));
    }

    /// Finds the cells that commands can send things to.
    fn send(&mut self, things: &Things<'_>, presences: &[Presence], own: &[usize], terms: &mut Terms) {
        // The party, and each that moves, can take a cell first.
        let rivals = 1 + own.iter().filter(|&&own| !things.all[own].stays()).count();
        let placed = Vec::from_iter(
            self.at
                .keys()
                .chain(self.covered.keys())
                .map(|&cell| (cell, self.is_occupied(cell, presences, terms, |own| own.exists))),
        );
        let [fixed, changing] = [true, false].map(|is_fixed| {
            HashSet::<Cell>::from_iter(
                placed
                    .iter()
                    .filter(|(_, own)| *own != Term::FALSE && (*own == Term::TRUE) == is_fixed)
                    .map(|(cell, _)| *cell),
            )
        });
        for &thing in own {
            for (site, place) in things.all[thing].sites.iter().enumerate() {
                let Some(wanted) = place.as_ref().and_then(|place| things.anchor(things.all[thing].map, place)) else {
                    continue;
                };
                let (mut cells, mut sure) = (Vec::new(), 0);
                for cell in footings(self.map, wanted).into_iter().filter(|cell| !fixed.contains(cell)) {
                    let is_passable = self.class(cell).is_passable;
                    if is_passable != Term::FALSE && sure <= rivals {
                        cells.push(cell);
                        if sure == 0 && !things.all[thing].goes_about() {
                            self.at.entry(cell).or_default().push((thing, site));
                        }
                        sure += usize::from(is_passable == Term::TRUE && !changing.contains(&cell));
                    }
                }
                self.sent.insert((thing, site), cells);
            }
        }
    }
}
