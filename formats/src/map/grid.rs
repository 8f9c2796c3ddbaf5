//! Square and hex grids: which cells touch, and where each lies.

use std::fmt;

use glam::{IVec2, Vec2, Vec2Swizzles, Vec3, vec2};
use serde::{Deserialize, Serialize};

/// A cell's column and row. `x` grows to the east and `y` to the south.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "[i16; 2]", into = "[i32; 2]")]
pub struct Cell {
    pub y: i32,
    pub x: i32,
}

impl Cell {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

/// What is read is bounded, so that no sum on a cell from a file overflows.
impl From<[i16; 2]> for Cell {
    fn from([x, y]: [i16; 2]) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.x, self.y)
    }
}

/// How cells are laid out. On every grid, the centres of cells that share an edge are 1 apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    Square,
    /// Pointed tops; the shifted rows sit half a cell to the east.
    HexRows(Shifted),
    /// Flat tops; the shifted columns sit half a cell to the south.
    HexColumns(Shifted),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shifted {
    #[default]
    Odd,
    Even,
}

/// The distance between two lines of hexes.
const HEX_PITCH: f32 = 0.866_025_4;
const SQUARE_STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
const HEX_STEPS: [(i32, i32); 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];

impl Grid {
    /// The names that files give to the grid and to its shifted lines.
    #[doc(hidden)]
    pub fn names(self) -> (&'static str, Option<&'static str>) {
        let lines = |shifted: Shifted| Some(if shifted == Shifted::Odd { "odd" } else { "even" });
        match self {
            Self::Square => ("square", None),
            Self::HexRows(shifted) => ("hex-rows", lines(shifted)),
            Self::HexColumns(shifted) => ("hex-columns", lines(shifted)),
        }
    }

    /// How far apart columns and rows are.
    pub fn pitch(self) -> Vec2 {
        match self {
            Self::Square => Vec2::ONE,
            Self::HexRows(_) => vec2(1.0, HEX_PITCH),
            Self::HexColumns(_) => vec2(HEX_PITCH, 1.0),
        }
    }

    pub fn centre(self, cell: Cell) -> Vec2 {
        let shift = match self {
            Self::Square => Vec2::ZERO,
            Self::HexRows(shifted) => vec2(shifted.amount(cell.y), 0.0),
            Self::HexColumns(shifted) => vec2(0.0, shifted.amount(cell.x)),
        };
        vec2(cell.x as f32, cell.y as f32) * self.pitch() + shift
    }

    /// The cell whose centre is nearest to `point`.
    pub fn cell_at(self, point: Vec2) -> Cell {
        let (point, shifted) = match self {
            Self::Square => return Cell::new((point.x + 0.5).floor() as i32, (point.y + 0.5).floor() as i32),
            Self::HexRows(shifted) => (point, shifted),
            Self::HexColumns(shifted) => (point.yx(), shifted),
        };
        let line = point.y / HEX_PITCH;
        let along = point.x - shifted.amount(0) - line / 2.0;
        let exact = Vec3::new(along, line, -along - line);
        let mut cube = exact.round();
        let worst = (cube - exact).abs().max_position();
        cube[worst] -= cube.element_sum();
        self.cell_from_axial(IVec2::new(cube.x as i32, cube.y as i32))
    }

    /// The cells that share an edge with `cell`.
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let steps: &[(i32, i32)] = if self == Self::Square { &SQUARE_STEPS } else { &HEX_STEPS };
        let from = self.axial(cell);
        steps.iter().map(move |&step| self.cell_from_axial(from + IVec2::from(step)))
    }

    /// The cells one step of walking away: the neighbours and, on squares, the diagonals.
    pub fn steps(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let diagonals: &[(i32, i32)] = if self == Self::Square { &[(1, 1), (-1, 1), (-1, -1), (1, -1)] } else { &[] };
        self.neighbours(cell).chain(diagonals.iter().map(move |(x, y)| Cell::new(cell.x + x, cell.y + y)))
    }

    /// The two ends of the edge between a cell and its neighbour.
    pub fn edge(self, cell: Cell, neighbour: Cell) -> [Vec2; 2] {
        let (from, to) = (self.centre(cell), self.centre(neighbour));
        let half_length = if self == Self::Square { 0.5 } else { 0.25 / HEX_PITCH };
        let along = (to - from).perp() * half_length;
        [from.midpoint(to) - along, from.midpoint(to) + along]
    }

    /// The cells whose centres lie within `radius_cells` of this one's.
    pub fn disc(self, middle: Cell, radius_cells: f32) -> impl Iterator<Item = Cell> {
        let reach = (radius_cells / HEX_PITCH).ceil() as i32;
        (-reach..=reach)
            .flat_map(move |y| (-reach..=reach).map(move |x| Cell::new(middle.x + x, middle.y + y)))
            .filter(move |&cell| self.centre(cell).distance(self.centre(middle)) <= radius_cells + 0.01)
    }

    /// The fewest steps between two cells.
    pub fn distance(self, from: Cell, to: Cell) -> u32 {
        let apart = self.axial(to) - self.axial(from);
        let across = if self == Self::Square { 0 } else { apart.element_sum().abs() };
        apart.abs().max_element().max(across) as u32
    }

    /// An unbroken run of steps from one cell to another, both included.
    pub fn line(self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let count = self.distance(from, to) as i32;
        // The nudge keeps a line that runs along edges on one side of them.
        let (start, end) = (self.centre(from) + vec2(0.002, 0.001), self.centre(to) + vec2(0.002, 0.001));
        (0..=count).map(move |step| self.cell_at(start.lerp(end, step as f32 / count.max(1) as f32)))
    }

    /// Coordinates in which a step is the same from every cell: along a line of cells, and across lines.
    fn axial(self, cell: Cell) -> IVec2 {
        match self {
            Self::Square => IVec2::new(cell.x, cell.y),
            Self::HexRows(shifted) => IVec2::new(cell.x - shifted.slant(cell.y), cell.y),
            Self::HexColumns(shifted) => IVec2::new(cell.y - shifted.slant(cell.x), cell.x),
        }
    }

    fn cell_from_axial(self, axial: IVec2) -> Cell {
        match self {
            Self::Square => Cell::new(axial.x, axial.y),
            Self::HexRows(shifted) => Cell::new(axial.x + shifted.slant(axial.y), axial.y),
            Self::HexColumns(shifted) => Cell::new(axial.y, axial.x + shifted.slant(axial.y)),
        }
    }
}

impl Shifted {
    fn amount(self, line: i32) -> f32 {
        if (line & 1 == 1) == (self == Self::Odd) { 0.5 } else { 0.0 }
    }

    fn slant(self, line: i32) -> i32 {
        (line + i32::from(self == Self::Even)) >> 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRIDS: [Grid; 5] = [
        Grid::Square,
        Grid::HexRows(Shifted::Odd),
        Grid::HexRows(Shifted::Even),
        Grid::HexColumns(Shifted::Odd),
        Grid::HexColumns(Shifted::Even),
    ];

    #[test]
    fn neighbours_lie_one_apart_and_points_fall_in_the_nearest_cell() {
        for grid in GRIDS {
            for cell in grid.disc(Cell::new(0, 1), 4.0) {
                for next in grid.neighbours(cell) {
                    let (from, to) = (grid.centre(cell), grid.centre(next));
                    assert!((from.distance(to) - 1.0).abs() < 1e-4, "{grid:?} {cell} {next}");
                    assert_eq!(grid.cell_at(from.lerp(to, 0.45)), cell, "{grid:?}");
                    assert_eq!(grid.cell_at(from.lerp(to, 0.55)), next, "{grid:?}");
                }
            }
        }
    }

    #[test]
    fn lines_have_no_gaps() {
        for grid in GRIDS {
            let from = Cell::new(3, 2);
            for to in grid.disc(from, 7.0) {
                let line: Vec<_> = grid.line(from, to).collect();
                assert_eq!((line[0], line[line.len() - 1]), (from, to));
                assert!(line.windows(2).all(|pair| grid.steps(pair[0]).any(|next| next == pair[1])));
            }
        }
    }

    #[test]
    fn even_columns_sit_half_a_cell_south() {
        let grid = Grid::HexColumns(Shifted::Even);
        assert_eq!(grid.centre(Cell::new(0, 0)).y, 0.5);
        assert_eq!(grid.centre(Cell::new(1, 0)).y, 0.0);
    }
}
