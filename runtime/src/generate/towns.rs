//! Towns with their fields, and the landmarks between them.

use std::collections::HashSet;

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map};

use super::climate::Role;
use super::roads;
use super::terrain::{Form, Terrain};
use crate::art::{Art, NO_COVER, ROAD, WATER};
use crate::noise::{self, Dice};
use crate::world::START_KIND;

const CELLS_PER_TOWN: usize = 650;
const MOST_TOWNS: usize = 60;
const ROOTS: [&str; 12] =
    ["Alder", "Bram", "Crow", "Dun", "Elm", "Fern", "Gorse", "Hazel", "Marl", "Otter", "Rush", "Thorn"];
const ENDS: [&str; 7] = ["by", "ford", "holt", "mere", "stead", "wick", "worth"];
const BANNERS: [&str; 5] = ["#c8403a", "#3f6fc4", "#e0b23c", "#4a9a58", "#8c55b8"];

struct Settlers<'a> {
    map: &'a mut Map,
    art: &'a Art,
    terrain: &'a Terrain,
    dice: Dice,
    /// The cells that buildings stand on or right beside.
    taken: HashSet<Cell>,
}

pub fn settle(map: &mut Map, art: &Art, terrain: &Terrain) {
    let mainland = roads::mainland(map, terrain);
    let dice = Dice::new(Cell::default(), map.seed(), 9);
    let mut settlers = Settlers { map, art, terrain, dice, taken: HashSet::new() };
    let towns = settlers.choose_sites(&mainland);
    roads::join(settlers.map, terrain, &towns);
    towns.iter().enumerate().for_each(|(number, &middle)| settlers.build_town(number, middle));
    settlers.add_landmarks(&mainland, &towns);
}

impl Settlers<'_> {
    fn around(&self, middle: Cell, radius: f32) -> Vec<Cell> {
        self.map.grid().disc(middle, radius).filter(|&cell| self.map.contains(cell)).collect()
    }

    fn apart(&self, a: Cell, b: Cell) -> f32 {
        self.map.grid().centre(a).distance(self.map.grid().centre(b))
    }

    /// Dry land off the roads, with no cliff beside it.
    fn is_plot(&self, cell: Cell) -> bool {
        let Terrain { form, level, .. } = self.terrain;
        form[cell] == Form::Land
            && !matches!(&**self.map.get(LayerId::GROUND, cell), ROAD | WATER)
            && !self.taken.contains(&cell)
            && self.map.neighbours(cell).all(|next| level[next].abs_diff(level[cell]) < 2)
            && !self.is_road_corner(cell)
    }

    /// Whether a road that runs aslant brushes the cell, so that anything on it would stop a walker.
    fn is_road_corner(&self, cell: Cell) -> bool {
        let is_road = |x: i32, y: i32| &**self.map.get(LayerId::GROUND, Cell::new(cell.x + x, cell.y + y)) == ROAD;
        self.map.grid() == Grid::Square
            && [(1, 1), (1, -1), (-1, 1), (-1, -1)]
                .into_iter()
                .any(|(x, y)| is_road(x, 0) && is_road(0, y) && !is_road(x, y))
    }

    /// Level ground near water, and far from the other towns.
    fn choose_sites(&mut self, mainland: &[Cell]) -> Vec<Cell> {
        let mut towns: Vec<Cell> = Vec::new();
        let wanted = if mainland.is_empty() { 0 } else { (mainland.len() / CELLS_PER_TOWN).clamp(2, MOST_TOWNS) };
        let spacing = (mainland.len() as f32 / wanted.max(1) as f32).sqrt();
        for _ in 0..wanted {
            let tried: Vec<Cell> = (0..80).map(|_| mainland[self.dice.index(mainland.len())]).collect();
            let room = |cell: Cell| towns.iter().map(|&town| self.apart(town, cell)).fold(spacing, f32::min);
            let worth = |&cell: &Cell| {
                let is_fit = |&near: &Cell| self.is_plot(near) && self.terrain.level[near] == self.terrain.level[cell];
                let has_water = self.around(cell, 6.0).iter().any(|&near| self.terrain.form[near].is_water());
                self.around(cell, 4.0).into_iter().filter(is_fit).count()
                    + 8 * usize::from(has_water)
                    + (room(cell) / spacing * 50.0) as usize
            };
            let site = tried
                .into_iter()
                .filter(|&cell| self.is_plot(cell) && room(cell) >= spacing.min(9.0))
                .max_by_key(worth);
            towns.extend(site);
        }
        towns
    }

    fn place(&mut self, kind: &str, cell: Cell, dress: impl FnOnce(Entity) -> Entity) {
        let mut entity = dress(Entity::new(kind, cell));
        if kind != START_KIND {
            entity.offset = (self.dice.offset(0.16) * 100.0).round() / 100.0;
            self.taken.extend(self.around(cell, if matches!(kind, "keep" | "inn" | "chapel") { 1.5 } else { 1.0 }));
        }
        // Trees in front would hide it.
        for near in self.around(Cell::new(cell.x, cell.y + 1), 1.5).into_iter().chain([cell]) {
            if matches!(&**self.map.get(LayerId::COVER, near), "trees" | "rocks" | "shrubs") {
                self.map.set(LayerId::COVER, near, NO_COVER);
            }
        }
        let id = format!("g{:07x}{:x}", noise::hash(cell.x, cell.y, self.map.seed()) >> 4, self.map.entities().count());
        self.map.replace_entity(&Id::from(id.as_str()), Some(entity));
    }

    fn build_town(&mut self, number: usize, middle: Cell) {
        let name = format!(
            "{}{}",
            ROOTS[(self.map.seed() as usize + number * 5) % ROOTS.len()],
            ENDS[(self.map.seed() as usize / 12 + number) % ENDS.len()]
        );

        let is_green = self.is_green(middle);
        for cell in self.around(middle, 3.6) {
            if self.is_plot(cell) {
                self.map.set(LayerId::COVER, cell, NO_COVER);
                if self.apart(cell, middle) < 2.1 {
                    let role = if number == 0 { Role::Paved } else { Role::Bare };
                    self.map.set(
                        LayerId::GROUND,
                        cell,
                        role.ground(self.art, &self.map.get(LayerId::BIOME, cell).clone()),
                    );
                }
            }
        }
        if number == 0 {
            self.place(START_KIND, middle, |start| start);
        }
        self.taken.extend(self.around(middle, 0.5));
        let seat = if number == 0 {
            "keep"
        } else if is_green {
            ["chapel", "inn", "tower"][number % 3]
        } else {
            "tower"
        };
        let trades: &[&str] = if is_green { &["well", "market", "smithy", "lamp"] } else { &["well", "market"] };
        let houses = std::iter::repeat_n("house", 4 + self.dice.index(3) + 3 * usize::from(number == 0));
        for kind in [seat].into_iter().chain(trades.iter().copied()).chain(houses) {
            // The tallest stands at the back, where it hides nothing.
            let wish = if kind == seat { Cell::new(middle.x, middle.y - 3) } else { middle };
            let plots: Vec<(Cell, f32)> =
                self.around(middle, 4.6).into_iter().map(|cell| (cell, self.dice.between(0.0, 1.2))).collect();
            let fit = plots.into_iter().filter(|&(cell, _)| self.is_plot(cell));
            if let Some((cell, _)) = fit.min_by_key(|&(cell, whim)| ((self.apart(cell, wish) + whim) * 100.0) as u32) {
                let team = if matches!(kind, "keep" | "tower") { BANNERS[number % BANNERS.len()] } else { "" };
                self.place(kind, cell, |entity| {
                    entity.with("name", if kind == seat { &name } else { "" }).with("team", team)
                });
            }
        }
        if is_green {
            self.sow(middle);
        }
    }

    fn is_green(&self, cell: Cell) -> bool {
        matches!(&**self.map.get(LayerId::BIOME, cell), "temperate" | "conifer")
    }

    fn sow(&mut self, town: Cell) {
        for building in ["mill", "barn", "haystack"] {
            let field = |corner: Cell| (0..12).map(move |index| Cell::new(corner.x + index % 4, corner.y + index / 4));
            let is_free = |cell: Cell| {
                self.map.contains(cell)
                    && self.is_plot(cell)
                    && &**self.map.get(LayerId::COVER, cell) != "crops"
                    && self.is_green(cell)
            };
            let corners: Vec<Cell> = self
                .around(Cell::new(town.x - 2, town.y - 1), 7.5)
                .into_iter()
                .filter(|&corner| field(corner).all(is_free))
                .collect();
            let Some(&corner) = corners.get(self.dice.index(corners.len())) else { return };
            field(corner).for_each(|cell| drop(self.map.set(LayerId::COVER, cell, "crops")));
            self.map.set(LayerId::COVER, corner, NO_COVER);
            self.place(building, corner, |entity| entity);
            self.taken.extend(field(corner).flat_map(|cell| self.map.neighbours(cell)));
        }
    }

    fn add_landmarks(&mut self, mainland: &[Cell], towns: &[Cell]) {
        let mut placed = towns.to_vec();
        for turn in 0..(mainland.len() / 170).min(400) {
            let (kind, behind) = [
                ("ruins", Form::Land),
                ("mine", Form::Mountain),
                ("lighthouse", Form::Sea),
                ("camp", Form::Land),
                ("standing-stones", Form::Land),
                ("cave-mouth", Form::Mountain),
                ("tower", Form::Land),
                ("shrine", Form::Land),
                ("ruins", Form::Land),
            ][turn % 9];
            let tried: Vec<Cell> = (0..120).map(|_| mainland[self.dice.index(mainland.len())]).collect();
            let has = |cell: Cell, rows: i32, form: Form| {
                Some(Cell::new(cell.x, cell.y + rows))
                    .is_some_and(|near| self.map.contains(near) && self.terrain.form[near] == form)
            };
            let is_fit = |&cell: &Cell| {
                self.is_plot(cell)
                    && has(cell, -1, behind)
                    && has(cell, 1, Form::Land)
                    && has(cell, 2, Form::Land)
                    && placed.iter().all(|&other| self.apart(cell, other) > 8.5)
            };
            if let Some(cell) = tried.into_iter().find(is_fit) {
                placed.push(cell);
                self.place(kind, cell, |entity| entity);
            }
        }
    }
}
