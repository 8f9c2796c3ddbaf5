//! Mirrors and turns, worked out on the plane so that they hold for every grid.

use std::f32::consts::TAU;

use cartouche_formats::map::{Cell, Grid, Map};
use glam::{Mat2, Vec2, vec2};

const ACROSS: Mat2 = Mat2::from_diagonal(vec2(-1.0, 1.0));
const DOWN: Mat2 = Mat2::from_diagonal(vec2(1.0, -1.0));

/// Where else a tool acts as it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    #[default]
    None,
    LeftAndRight,
    TopAndBottom,
    FourCorners,
    /// So many times round the middle.
    Round(u8),
}

/// A change to a selection or a stamp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    FlipAcross,
    FlipDown,
    /// A quarter on squares, and a sixth on hexes.
    Clockwise,
    Anticlockwise,
}

/// One of the copies that a symmetry makes.
#[derive(Clone, Copy)]
pub(super) struct Image {
    grid: Grid,
    centre: Vec2,
    pub turn: Mat2,
}

impl Symmetry {
    /// Those under which a grid's cells fall exactly on cells.
    pub fn all(grid: Grid) -> Vec<Self> {
        let rounds: &[u8] = if grid == Grid::Square { &[2, 4] } else { &[2, 3, 6] };
        let mirrors = [Self::None, Self::LeftAndRight, Self::TopAndBottom, Self::FourCorners];
        mirrors.into_iter().chain(rounds.iter().map(|&times| Self::Round(times))).collect()
    }

    /// The map's middle, or the middle of a cell beside it where only that takes cells to cells.
    pub fn centre(self, map: &Map) -> Vec2 {
        let (grid, last) = (map.grid(), Cell::new(map.width() as i32 - 1, map.height() as i32 - 1));
        let is_exact = match self {
            Self::Round(2) => true,
            Self::Round(_) => grid == Grid::Square && (last.x + last.y) % 2 == 0,
            _ => grid == Grid::Square,
        };
        match is_exact {
            true => grid.centre(Cell::default()).midpoint(grid.centre(last)),
            false => grid.centre(Cell::new(last.x / 2, last.y / 2)),
        }
    }

    /// The first is the stroke itself.
    pub(super) fn images(self, map: &Map) -> Vec<Image> {
        let turns: Vec<Mat2> = match self {
            Self::LeftAndRight => vec![Mat2::IDENTITY, ACROSS],
            Self::TopAndBottom => vec![Mat2::IDENTITY, DOWN],
            Self::FourCorners => vec![Mat2::IDENTITY, ACROSS, DOWN, ACROSS * DOWN],
            Self::Round(times) if Self::all(map.grid()).contains(&self) => {
                (0..times).map(|step| Mat2::from_angle(TAU * f32::from(step) / f32::from(times))).collect()
            }
            _ => vec![Mat2::IDENTITY],
        };
        turns.into_iter().map(|turn| Image { grid: map.grid(), centre: self.centre(map), turn }).collect()
    }
}

impl Image {
    pub fn of(&self, cell: Cell) -> Cell {
        self.grid.cell_at(self.centre + self.turn * (self.grid.centre(cell) - self.centre))
    }
}

impl Turn {
    pub(super) fn matrix(self, grid: Grid) -> Mat2 {
        let step = TAU / if grid == Grid::Square { 4.0 } else { 6.0 };
        match self {
            Self::FlipAcross => ACROSS,
            Self::FlipDown => DOWN,
            Self::Clockwise => Mat2::from_angle(step),
            Self::Anticlockwise => Mat2::from_angle(-step),
        }
    }
}
