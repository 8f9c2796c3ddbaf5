//! Things that stand on a map: people, buildings and markers.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat2, Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::tiling::Object;
use super::{Cell, Grid};
use crate::Value;

/// The field that holds the points of a route, each as `x,y` from the middle of the entity's cell.
pub const ROUTE_FIELD: &str = "route";

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// An entity kind of an art pack, which gives it a sprite and says what its fields mean.
    pub kind: String,
    pub cell: Cell,
    pub facing: Facing,
    /// From the middle of its cell, in cells.
    pub offset: Vec2,
    /// Multiplies its sprite's size.
    pub size: f32,
    /// Degrees, clockwise.
    pub rotation: f32,
    /// Which of its sprite's variants it has, from 0. Without one, its id decides.
    pub variant: Option<u32>,
    pub fields: BTreeMap<String, Value>,
    /// Of an entity that came from Tiled.
    pub object: Option<Arc<Object>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Facing {
    North,
    #[default]
    East,
    South,
    West,
}

impl Facing {
    /// Clockwise.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn way(self) -> Vec2 {
        [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X][self as usize]
    }

    /// The nearest to a direction. A diagonal is east or west.
    pub fn along(way: Vec2) -> Self {
        match way.y.abs() > way.x.abs() + 0.001 {
            true => {
                if way.y < 0.0 {
                    Self::North
                } else {
                    Self::South
                }
            }
            false => {
                if way.x < 0.0 {
                    Self::West
                } else {
                    Self::East
                }
            }
        }
    }

    /// By so many quarters, clockwise.
    pub fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters % 4) % 4]
    }
}

/// Hundredths of a cell are fine enough, and keep the file readable.
fn tidy(offset: Vec2) -> Vec2 {
    (offset * 100.0).round() / 100.0 + Vec2::ZERO
}

impl Entity {
    pub fn new(kind: &str, cell: Cell) -> Self {
        Self {
            kind: kind.into(),
            cell,
            facing: Facing::default(),
            offset: Vec2::ZERO,
            size: 1.0,
            rotation: 0.0,
            variant: None,
            fields: BTreeMap::new(),
            object: None,
        }
    }

    /// Sets a text field. An empty text removes it.
    pub fn with(mut self, field: &str, text: &str) -> Self {
        match text {
            "" => self.fields.remove(field),
            _ => self.fields.insert(field.into(), text.into()),
        };
        self
    }

    /// `None` if a point is not two numbers, or is farther off than a map is wide.
    fn waypoints(&self) -> Option<Vec<Vec2>> {
        let number = |text: &str| text.parse().ok().filter(|own: &f32| own.abs() <= super::LARGEST_SIDE as f32);
        let point = |word: &str| word.split_once(',').and_then(|(x, y)| Some(vec2(number(x)?, number(y)?)));
        self.text(ROUTE_FIELD).unwrap_or_default().split_whitespace().map(point).collect()
    }

    fn with_waypoints(self, points: impl Iterator<Item = Vec2>) -> Self {
        self.with(ROUTE_FIELD, &Vec::from_iter(points.map(tidy).map(|own| format!("{},{}", own.x, own.y))).join(" "))
    }

    /// The cells of its route, which moves and turns with it. `None` if that cannot be read.
    pub fn route(&self, grid: Grid) -> Option<Vec<Cell>> {
        Some(self.waypoints()?.into_iter().map(|point| grid.cell_at(grid.centre(self.cell) + point)).collect())
    }

    pub fn with_route(self, grid: Grid, cells: &[Cell]) -> Self {
        let middle = grid.centre(self.cell);
        self.with_waypoints(cells.iter().map(|&cell| grid.centre(cell) - middle))
    }

    /// On another cell, facing another way and standing elsewhere in it, but still upright.
    #[doc(hidden)]
    pub fn turned(&self, cell: Cell, turn: Mat2) -> Self {
        let own = Self { cell, ..self.clone() };
        if turn.abs_diff_eq(Mat2::IDENTITY, 1e-3) {
            return own;
        }
        let own = Self { facing: Facing::along(turn * own.facing.way()), offset: tidy(turn * own.offset), ..own };
        match own.waypoints() {
            Some(points) => own.with_waypoints(points.into_iter().map(|point| turn * point)),
            None => own,
        }
    }

    /// A text field that is not empty.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_text().filter(|text| !text.is_empty())
    }
}
