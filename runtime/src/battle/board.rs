//! The field as the rules see it: costs, heights, and what blocks the view.

use std::sync::OnceLock;

use cartouche_formats::map::{Cell, Grid, LayerId, Map};

use super::{DEPLOYMENT_KIND, Side, TROOP_KIND};
use crate::art::Art;
use crate::world::{GROUND_COST, Terrain, blocks, walking_cost};

pub struct Board {
    grid: Grid,
    first: Cell,
    size: [i32; 2],
    squares: Vec<Square>,
    deployment: [Vec<Cell>; 2],
}

struct Square {
    cost: Option<u32>,
    level: u8,
    is_opaque: bool,
    /// For each cell, whether it is seen from here and what it costs to walk to. A thousand battles share them.
    sight: OnceLock<Vec<bool>>,
    walks: OnceLock<Vec<u32>>,
}

impl Board {
    /// The most cells that a field can have.
    #[doc(hidden)]
    pub const LARGEST: usize = 64 * 64;

    /// The part of `map` that is not scenery; `None` if that has more than [`Self::LARGEST`] cells.
    #[doc(hidden)]
    pub fn new(map: &Map, art: &Art) -> Option<Self> {
        let [first, last] = map.field();
        let size = [last.x - first.x + 1, last.y - first.y + 1];
        if size[0] as usize * size[1] as usize > Self::LARGEST {
            return None;
        }
        let mut board = Self { grid: map.grid(), first, size, squares: Vec::new(), deployment: Default::default() };
        let square = |cell: Cell| Square {
            // A road is no quicker in a fight.
            cost: walking_cost(map, art, cell).map(|cost| cost.max(GROUND_COST)),
            level: map.level(cell),
            is_opaque: art.cover(map.get(LayerId::COVER, cell)).is_some_and(|cover| cover.blocks),
            sight: OnceLock::new(),
            walks: OnceLock::new(),
        };
        board.squares = board.cells().map(square).collect();
        for (_, entity) in map.entities().filter(|(_, entity)| entity.kind != TROOP_KIND && blocks(art, entity)) {
            if let Some(index) = board.index(entity.cell) {
                (board.squares[index].cost, board.squares[index].is_opaque) = (None, true);
            }
        }
        board.deployment = Side::BOTH.map(|side| {
            let marks = map
                .entities()
                .map(|(_, entity)| entity)
                .filter(|entity| entity.kind == DEPLOYMENT_KIND && Side::of(entity) == Some(side));
            let mut cells: Vec<Cell> =
                marks.map(|entity| entity.cell).filter(|&cell| board.cost(cell).is_some()).collect();
            cells.sort();
            cells.dedup();
            cells
        });
        Some(board)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (first, [width, height]) = (self.first, self.size);
        (0..height).flat_map(move |y| (0..width).map(move |x| Cell::new(first.x + x, first.y + y)))
    }

    pub(super) fn area(&self) -> usize {
        self.squares.len()
    }

    /// A cell's place in [`Self::cells`].
    #[inline]
    #[doc(hidden)]
    pub fn index(&self, cell: Cell) -> Option<usize> {
        let (x, y) = (cell.x.wrapping_sub(self.first.x), cell.y.wrapping_sub(self.first.y));
        (x >= 0 && y >= 0 && x < self.size[0] && y < self.size[1]).then(|| (y * self.size[0] + x) as usize)
    }

    /// The open cells that a side can deploy on.
    pub fn deployment(&self, side: Side) -> &[Cell] {
        &self.deployment[side as usize]
    }

    /// Whether two cells are near enough for a blow.
    #[doc(hidden)]
    pub fn touch(&self, from: Cell, to: Cell) -> bool {
        self.grid.distance(from, to) == 1 && self.is_level(from, to)
    }

    /// Ground higher than both ends hides them from each other. So does an obstacle, unless one end is higher than it.
    pub fn sees(&self, from: Cell, to: Cell) -> bool {
        let Some((own, other)) = self.index(from).zip(self.index(to)) else { return false };
        self.squares[own]
            .sight
            .get_or_init(|| self.cells().map(|to| self.is_clear(from.min(to), from.max(to))).collect())[other]
    }

    fn is_clear(&self, from: Cell, to: Cell) -> bool {
        let eye = self.level(from).max(self.level(to));
        let between = self.grid.line(from, to).filter(|&cell| cell != from && cell != to);
        between
            .filter_map(|cell| self.index(cell))
            .all(|index| self.squares[index].level + u8::from(self.squares[index].is_opaque) <= eye)
    }

    /// What the walk from one cell to another costs on an empty field, in tenths; `None` if there is no way.
    pub fn walk(&self, from: Cell, to: Cell) -> Option<u32> {
        let walks = self.squares[self.index(from)?].walks.get_or_init(|| {
            let mut walks = vec![u32::MAX; self.squares.len()];
            for reached in self.reach(from, u64::from(u32::MAX) - 1, |_| false) {
                self.index(reached.cell).into_iter().for_each(|index| walks[index] = reached.cost as u32);
            }
            walks
        });
        Some(walks[self.index(to)?]).filter(|&cost| cost < u32::MAX)
    }
}

impl Terrain for Board {
    #[inline]
    fn grid(&self) -> Grid {
        self.grid
    }

    #[inline]
    fn cost(&self, cell: Cell) -> Option<u32> {
        self.squares[self.index(cell)?].cost
    }

    #[inline]
    fn level(&self, cell: Cell) -> u8 {
        self.index(cell).map_or(0, |index| self.squares[index].level)
    }
}
