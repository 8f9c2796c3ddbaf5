//! Bridges: which way each cell of one runs, how high it lies, and its planks and rails.

use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use cartouche_formats::pack::Shape;
use glam::{Vec2, Vec3, vec3};

use super::Block;
use crate::art::{Art, ROAD};
use crate::render::palette::pack;
use crate::render::relief::{Footing, STEP, shape_at};

/// A deck takes its height from the banks within this many cells.
pub const REACH: i32 = 4;
const CLEARANCE: f32 = 0.17;
const HALF_WIDTH: f32 = 0.36;

/// The height of the planks at `position`, if its cell has any.
pub fn height(map: &Map, art: &Art, position: Vec2) -> Option<f32> {
    let (site, cell) = (Site { map, art }, map.grid().cell_at(position));
    let middle = site.is_deck(cell).then(|| site.middle(cell))?;
    let heights = site.links(cell).into_iter().map(|next| {
        let span = site.end(middle, next) - middle;
        let along = (position - middle.truncate()).dot(span.truncate()) / span.truncate().length_squared();
        (along, middle.z + span.z * along.clamp(0.0, 1.0))
    });
    Some(heights.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(middle.z, |(_, height)| height))
}

pub fn build(blocks: &mut Vec<Block>, map: &Map, art: &Art, cell: Cell, tone: Vec3, is_close: bool) {
    let site = Site { map, art };
    let (middle, links) = (site.middle(cell), site.links(cell));
    let below = f32::from(map.level(cell)) * STEP - 0.09;
    let (planks, timber) = (pack(tone, 1.0), pack(tone * 0.74, 1.0));
    let headings: Vec<Vec2> =
        links.iter().map(|&next| (map.grid().centre(next) - middle.truncate()).normalize()).collect();
    for (index, (&next, &along)) in links.iter().zip(&headings).enumerate() {
        let end = site.end(middle, next);
        let is_straight = headings.iter().any(|other| other.dot(along) < -0.99);
        // Spans overlap at a bend, each a hair above the last so that they do not flicker.
        let start = if is_straight { middle } else { middle - (along * 0.22).extend(-0.004 * index as f32) };
        blocks.push(Block { from: start, to: end, size: vec3(HALF_WIDTH, 0.09, below), colour: planks });
        for side in [along.perp(), -along.perp()] {
            let turn = headings.iter().map(|other| other.dot(side)).fold(0.0, f32::max);
            if !is_close || (turn > 0.1 && links.len() > 2) {
                continue;
            }
            let rail = (side * (HALF_WIDTH - 0.03)).extend(0.2);
            let inset = if turn > 0.1 {
                0.24
            } else if is_straight {
                0.0
            } else {
                -0.2
            };
            let from = middle + (along * inset).extend(0.0) + rail;
            blocks.push(Block { from, to: end + rail, size: vec3(0.025, 0.05, below), colour: planks });
            for top in [from, end + rail].map(|top| top + Vec3::Z * 0.06) {
                blocks.push(Block::post(top, vec3(0.042, top.z - below + 0.05, below), timber));
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Site<'a> {
    map: &'a Map,
    art: &'a Art,
}

impl Site<'_> {
    fn is_deck(self, cell: Cell) -> bool {
        self.map.contains(cell) && shape_at(self.map, self.art, cell) == Some(Shape::Deck)
    }

    /// How well a cell would serve as a bridge's end.
    fn appeal(self, cell: Cell) -> f32 {
        let footing = Footing::of(self.map, self.art, cell);
        if footing.water || footing.void || footing.outcrop {
            0.0
        } else if &**self.map.get(LayerId::GROUND, cell) == ROAD {
            3.2
        } else {
            1.0
        }
    }

    /// The cells that the planks run toward: other decks, and the best banks to make up two.
    fn links(self, cell: Cell) -> Vec<Cell> {
        let grid = self.map.grid();
        let heading = |next: Cell| grid.centre(next) - grid.centre(cell);
        let best = |score: &dyn Fn(Cell) -> f32| grid.neighbours(cell).max_by(|&a, &b| score(a).total_cmp(&score(b)));
        let mut links: Vec<Cell> = grid.neighbours(cell).filter(|&next| self.is_deck(next)).collect();
        if links.is_empty() {
            let opposite = |next: Cell| grid.cell_at(grid.centre(cell) - heading(next));
            links.extend(best(&|next| self.appeal(next) + self.appeal(opposite(next)) + heading(next).x * 0.01));
        }
        if let [only] = links[..] {
            let weight = if grid == Grid::Square { 2.0 } else { 1.1 };
            links.extend(best(&|next| self.appeal(next) - weight * heading(next).dot(heading(only))));
        }
        links
    }

    /// The top of the planks in the middle of a cell, level with the highest bank nearby.
    fn middle(self, cell: Cell) -> Vec3 {
        let mut level = self.map.level(cell);
        let mut decks = vec![cell];
        let mut visited = 0;
        while let Some(&deck) = decks.get(visited) {
            visited += 1;
            for next in self.links(deck) {
                if !self.is_deck(next) {
                    level = level.max(self.map.level(next));
                } else if decks.len() < REACH as usize * 2
                    && (next.x - cell.x).abs().max((next.y - cell.y).abs()) < REACH
                    && !decks.contains(&next)
                {
                    decks.push(next);
                }
            }
        }
        self.map.grid().centre(cell).extend(f32::from(level) * STEP + CLEARANCE)
    }

    fn end(self, middle: Vec3, next: Cell) -> Vec3 {
        if self.is_deck(next) {
            return middle.midpoint(self.middle(next));
        }
        let landing = middle.truncate().lerp(self.map.grid().centre(next), 0.85);
        landing.extend(if self.appeal(next) > 0.0 { f32::from(self.map.level(next)) * STEP + 0.05 } else { middle.z })
    }
}
