//! One value for each cell, kept in chunks that snapshots share.

use std::sync::{Arc, LazyLock};

use indexmap::IndexSet;

use super::{BLANK, Cell, Sheet};

/// A value in a layer, such as `desert` or `3`. It has no white space.
pub type Name = Arc<str>;

/// A layer's place in its map's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LayerId(pub(super) usize);

impl LayerId {
    pub const BIOME: Self = Self(0);
    pub const GROUND: Self = Self(1);
    pub const HEIGHT: Self = Self(2);
    pub const COVER: Self = Self(3);
    /// `yes` or `no` overrides what the ground and cover allow; `auto` does not.
    pub const PASSABLE: Self = Self(4);
    /// A number overrides the cost of walking into the cell; `auto` does not.
    pub const COST: Self = Self(5);
    /// The id of the entity whose region the cell lies in.
    pub const REGION: Self = Self(6);
    /// Which of the cover's sprites have been taken out, as a number with a bit for each.
    pub const FELLED: Self = Self(7);

    pub fn is_standard(self) -> bool {
        self.0 < STANDARD.len()
    }

    /// What the layer holds where nothing has been painted.
    pub fn blank(self) -> &'static str {
        STANDARD.get(self.0).map_or(BLANK, |(_, value)| value)
    }
}

/// The layers that every map has, in the order of [`LayerId`], each with its first value.
pub(super) const STANDARD: [(&str, &str); 8] = [
    ("biome", "temperate"),
    ("ground", "grass"),
    ("height", "0"),
    ("cover", "none"),
    ("passable", "auto"),
    ("cost", "auto"),
    ("region", BLANK),
    ("felled", BLANK),
];

const SIDE: usize = 32;
type Chunk = [u16; SIDE * SIDE];

#[derive(Clone, Debug)]
pub struct Layer {
    name: Name,
    sheet: Option<Arc<Sheet>>,
    last: Cell,
    /// Only ever grows, so that chunks shared with a snapshot keep their meaning.
    legend: Arc<IndexSet<Name, foldhash::fast::RandomState>>,
    /// Bands of chunks: a change copies one band's pointers and one chunk.
    bands: Vec<Arc<Vec<Arc<Chunk>>>>,
}

impl Layer {
    pub(super) fn filled(name: &str, value: &str, width: u32, height: u32) -> Self {
        // One for all layers, so that filling a layer again with its first value is seen to change nothing.
        static UNTOUCHED: LazyLock<Arc<Chunk>> = LazyLock::new(|| Arc::new([0; SIDE * SIDE]));
        let band = Arc::new(vec![UNTOUCHED.clone(); (width as usize).div_ceil(SIDE)]);
        Self {
            name: name.into(),
            sheet: None,
            last: Cell::new(width as i32 - 1, height as i32 - 1),
            legend: Arc::new(IndexSet::from_iter([Name::from(value)])),
            bands: vec![band; (height as usize).div_ceil(SIDE)],
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The sheet of a layer of tiles.
    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_deref()
    }

    pub(super) fn with_sheet(self, sheet: Option<Sheet>) -> Self {
        Self { sheet: sheet.map(Arc::new), ..self }
    }

    pub(super) fn relabel(&mut self, name: &str, sheet: Option<Sheet>) {
        (self.name, self.sheet) = (name.into(), sheet.map(Arc::new));
    }

    /// Cells beyond the old edges take `outside`, or else the value of the nearest old cell.
    pub(super) fn reframed(&self, corner: Cell, width: u32, height: u32, outside: Option<&str>) -> Self {
        let empty = Self::filled(&self.name, self.value(0), width, height);
        let mut layer = Self { legend: self.legend.clone(), sheet: self.sheet.clone(), ..empty };
        let outside = outside.and_then(|value| layer.intern(value));
        for y in 0..height as i32 {
            let index = |x: i32| {
                let old = Cell::new(x + corner.x, y + corner.y);
                let is_outside = old.x < 0 || old.y < 0 || old.x > self.last.x || old.y > self.last.y;
                outside.filter(|_| is_outside).unwrap_or_else(|| self.index(old) as u16)
            };
            layer.set_row(y as usize, &(0..width as i32).map(index).collect::<Vec<u16>>());
        }
        layer
    }

    /// Every value that the layer holds, and perhaps some that it held before.
    #[doc(hidden)]
    pub fn legend(&self) -> impl ExactSizeIterator<Item = &Name> {
        self.legend.iter()
    }

    /// The place in [`Self::legend`] of the value at a cell, or at the nearest cell of the map.
    #[doc(hidden)]
    pub fn index(&self, cell: Cell) -> usize {
        let (x, y) = self.clamp(cell);
        self.bands[y / SIDE][x / SIDE][y % SIDE * SIDE + x % SIDE].into()
    }

    pub fn get(&self, cell: Cell) -> &Name {
        &self.legend[self.index(cell)]
    }

    pub(super) fn set(&mut self, cell: Cell, value: &str) -> Name {
        let old = self.get(cell).clone();
        if *old != *value
            && let Some(index) = self.intern(value)
        {
            let (x, y) = self.clamp(cell);
            self.write(x, y, &[index]);
        }
        old
    }

    /// The legend's index for `value`; `None` once it has 65,536 others.
    pub(super) fn intern(&mut self, value: &str) -> Option<u16> {
        if let Some(index) = self.legend.get_index_of(value) {
            return Some(index as u16);
        }
        let index = u16::try_from(self.legend.len()).ok()?;
        Arc::make_mut(&mut self.legend).insert(value.into());
        Some(index)
    }

    pub(super) fn set_row(&mut self, y: usize, indices: &[u16]) {
        for (chunk, run) in indices.chunks(SIDE).enumerate() {
            self.write(chunk * SIDE, y, run);
        }
    }

    fn write(&mut self, x: usize, y: usize, run: &[u16]) {
        let at = y % SIDE * SIDE + x % SIDE;
        if self.bands[y / SIDE][x / SIDE][at..at + run.len()] != *run {
            let band = Arc::make_mut(&mut self.bands[y / SIDE]);
            Arc::make_mut(&mut band[x / SIDE])[at..at + run.len()].copy_from_slice(run);
        }
    }

    /// A row's places in [`Self::legend`], in runs from west to east.
    #[doc(hidden)]
    pub fn runs(&self, y: usize) -> impl Iterator<Item = &[u16]> {
        let (width, chunks) = (self.last.x as usize + 1, self.bands[y / SIDE].iter().enumerate());
        chunks.map(move |(index, chunk)| &chunk[y % SIDE * SIDE..][..SIDE.min(width - index * SIDE)])
    }

    pub(super) fn value(&self, index: u16) -> &Name {
        &self.legend[usize::from(index)]
    }

    #[doc(hidden)]
    pub fn is_all(&self, value: &str) -> bool {
        let wanted = self.legend.get_index_of(value).map(|index| index as u16);
        (wanted.is_some() && self.legend.len() == 1)
            || (0..=self.last.y as usize)
                .all(|y| self.runs(y).all(|run| wanted.is_some_and(|own| *run == [own; SIDE][..run.len()])))
    }

    /// Whether shared chunks mean the same in both.
    pub(super) fn is_akin(&self, other: &Self) -> bool {
        (&self.name, &self.sheet, self.last) == (&other.name, &other.sheet, other.last)
    }

    /// The first and last cell of each chunk that the two do not share.
    pub(super) fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = [Cell; 2]> {
        let is_refilled = self.value(0) != other.value(0);
        let bands = self.bands.iter().zip(&other.bands).enumerate();
        bands.filter(move |(_, (ours, theirs))| is_refilled || !Arc::ptr_eq(ours, theirs)).flat_map(
            move |(y, (ours, theirs))| {
                (0..ours.len()).filter(move |&x| is_refilled || !Arc::ptr_eq(&ours[x], &theirs[x])).map(move |x| {
                    let first = Cell::new((x * SIDE) as i32, (y * SIDE) as i32);
                    [
                        first,
                        Cell::new(
                            (first.x + SIDE as i32 - 1).min(self.last.x),
                            (first.y + SIDE as i32 - 1).min(self.last.y),
                        ),
                    ]
                })
            },
        )
    }

    pub(super) fn shares(&self, other: &Self, from: Cell, to: Cell) -> bool {
        let ((left, top), (right, bottom)) = (self.clamp(from), self.clamp(to));
        self.value(0) == other.value(0)
            && (top / SIDE..=bottom / SIDE).all(|band| {
                let (ours, theirs) = (&self.bands[band], &other.bands[band]);
                Arc::ptr_eq(ours, theirs) || (left / SIDE..=right / SIDE).all(|x| Arc::ptr_eq(&ours[x], &theirs[x]))
            })
    }

    fn clamp(&self, cell: Cell) -> (usize, usize) {
        (cell.x.clamp(0, self.last.x) as usize, cell.y.clamp(0, self.last.y) as usize)
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        let same_chunk = |[first, last]: [Cell; 2]| {
            (first.y..=last.y)
                .all(|y| (first.x..=last.x).all(|x| self.get(Cell::new(x, y)) == other.get(Cell::new(x, y))))
        };
        self.is_akin(other) && self.unshared(other).all(same_chunk)
    }
}
