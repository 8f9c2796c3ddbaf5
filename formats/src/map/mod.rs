//! Maps: layers of cells on a grid, and the entities that stand on them.

mod entity;
mod frame;
mod grid;
mod layer;
mod read;
#[doc(hidden)]
pub mod room;
mod row;
mod tile;
#[doc(hidden)]
pub mod tiling;
#[doc(hidden)]
pub mod wesnoth;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

pub use entity::{Entity, Facing, ROUTE_FIELD};
pub use grid::{Cell, Grid, Shifted};
pub use layer::{Layer, LayerId, Name};
pub use tile::{Sheet, Tile};

use crate::{Id, Position};

/// The longest side of a map, in cells.
pub const LARGEST_SIDE: u32 = 2048;
/// The highest value of the height layer.
pub const HIGHEST: u8 = 7;
/// Fills the cells that a damaged file does not give.
pub const UNREADABLE: &str = "?";

/// A cell that holds no cover, region, tile or data.
pub const BLANK: &str = "none";

/// The light and the weather over a map.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// From 0 to 24.
    pub hour: f32,
    /// An emitter of a pack.
    pub weather: Option<Name>,
}

impl Default for Sky {
    fn default() -> Self {
        Self { hour: 12.0, weather: None }
    }
}

/// What makes a map one to fight on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Arena {
    /// The columns at each side, and the rows at the top and bottom, that are only scenery.
    /// With none, the scenery is made from the surroundings of the fight.
    pub margin: [u16; 2],
    /// The field takes its biome from the surroundings too.
    pub takes_biome: bool,
}

/// A map. Its cells live in shared chunks, so a clone is cheap at any size.
#[derive(Clone, Debug)]
pub struct Map {
    grid: Grid,
    width: u32,
    height: u32,
    seed: u32,
    pub sky: Sky,
    pub battle: Option<Arena>,
    pub room: Option<Arc<room::Room>>,
    /// Of a map that was built from rooms.
    pub level: Option<Arc<room::Level>>,
    /// What plays while the party is here.
    pub music: Option<Name>,
    /// With fog of war, how many cells the party sees.
    pub sight: Option<u8>,
    /// Of a map that came from Tiled.
    pub tiling: Option<Arc<tiling::Tiling>>,
    layers: Vec<Layer>,
    entities: Arc<BTreeMap<Id, Entity>>,
    origin: Option<Arc<read::Origin>>,
}

impl Map {
    /// Flat temperate grass. Each side is kept between 1 and [`LARGEST_SIDE`].
    pub fn new(grid: Grid, width: u32, height: u32, seed: u32) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, LARGEST_SIDE));
        let layers = layer::STANDARD.map(|(name, value)| Layer::filled(name, value, width, height));
        Self {
            grid,
            width,
            height,
            seed,
            sky: Sky::default(),
            battle: None,
            room: None,
            level: None,
            music: None,
            sight: None,
            tiling: None,
            layers: layers.into(),
            entities: Arc::default(),
            origin: None,
        }
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    /// Decides the scatter: which tree, and where in its cell.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.seed = seed;
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.width as i32).contains(&cell.x) && (0..self.height as i32).contains(&cell.y)
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width as i32;
        (0..self.height as i32).flat_map(move |y| (0..width).map(move |x| Cell::new(x, y)))
    }

    /// The cells of this map that share an edge with `cell`.
    pub fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.grid.neighbours(cell).filter(|&next| self.contains(next))
    }

    pub fn layer(&self, layer: LayerId) -> &Layer {
        &self.layers[layer.0]
    }

    /// The value at a cell, or at the nearest cell of the map if it lies outside.
    pub fn get(&self, layer: LayerId, cell: Cell) -> &Name {
        self.layer(layer).get(cell)
    }

    /// Sets a cell and returns what it held. A cell outside the map is left alone.
    pub fn set(&mut self, layer: LayerId, cell: Cell, value: &str) -> Option<Name> {
        self.contains(cell).then(|| self.layers[layer.0].set(cell, value))
    }

    /// Gives a whole layer one value.
    pub fn fill(&mut self, layer: LayerId, value: &str) {
        let old = self.layer(layer);
        self.layers[layer.0] =
            Layer::filled(old.name(), value, self.width, self.height).with_sheet(old.sheet().cloned());
    }

    /// Gives a whole layer its cells at once: row by row, each an index into `values`, which all differ.
    /// Returns `false`, and changes nothing, if they do not fit the map or the values.
    #[doc(hidden)]
    pub fn replace_cells(&mut self, layer: LayerId, values: &[String], cells: &[u16]) -> bool {
        let (old, count) = (self.layer(layer), self.width as usize * self.height as usize);
        let mut new = Layer::filled(old.name(), values.first().map_or(BLANK, |own| own), self.width, self.height);
        let fits = values.iter().enumerate().all(|(index, value)| new.intern(value).map(usize::from) == Some(index))
            && cells.len() == count
            && cells.iter().max().is_none_or(|&most| usize::from(most) < values.len());
        if fits {
            cells.chunks(self.width as usize).enumerate().for_each(|(y, row)| new.set_row(y, row));
            self.layers[layer.0] = new.with_sheet(old.sheet().cloned());
        }
        fits
    }

    /// The height layer as a number from 0 to [`HIGHEST`].
    pub fn level(&self, cell: Cell) -> u8 {
        match self.get(LayerId::HEIGHT, cell).as_bytes() {
            [digit @ b'0'..=b'7'] => digit - b'0',
            _ => self.get(LayerId::HEIGHT, cell).parse().map_or(0, |level: u8| level.min(HIGHEST)),
        }
    }

    pub fn entities(&self) -> impl Iterator<Item = (&Id, &Entity)> {
        self.entities.iter()
    }

    pub fn entity(&self, id: &Id) -> Option<&Entity> {
        self.entities.get(id)
    }

    /// Adds, replaces or removes an entity, and returns what was there.
    pub fn replace_entity(&mut self, id: &Id, entity: Option<Entity>) -> Option<Entity> {
        let entities = Arc::make_mut(&mut self.entities);
        match entity {
            Some(entity) => entities.insert(id.clone(), entity),
            None => entities.remove(id),
        }
    }

    /// Whether both maps still share the storage of every cell between two corners. It is quick,
    /// and `true` proves that nothing there changed; `false` proves nothing.
    #[doc(hidden)]
    pub fn shares_cells(&self, other: &Self, from: Cell, to: Cell) -> bool {
        self.same_frame(other) && self.layers.iter().zip(&other.layers).all(|(a, b)| a.shares(b, from, to))
    }

    fn same_frame(&self, other: &Self) -> bool {
        (self.grid, self.width, self.height, self.seed, self.layers.len())
            == (other.grid, other.width, other.height, other.seed, other.layers.len())
            && self.layers.iter().zip(&other.layers).all(|(a, b)| a.is_akin(b))
            && (self.tiling.as_ref().zip(other.tiling.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
                || self.tiling == other.tiling)
    }

    /// The file's text: as it was read while the content is unchanged, and in the one standard form otherwise.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.origin {
            Some(origin) if origin.map == *self => origin.text.as_str().into(),
            _ => self.standard_text().into(),
        }
    }

    /// What was understood of this map, cut loose from the file that it came from.
    #[doc(hidden)]
    pub fn detached(&self) -> Self {
        Self { origin: None, ..self.clone() }
    }

    /// Where a cell stood in the file when it was read.
    #[doc(hidden)]
    pub fn cell_position(&self, layer: LayerId, cell: Cell) -> Position {
        let row = self.origin.as_ref().and_then(|origin| origin.rows.get(&(layer, cell.y)));
        row.map_or_else(Position::default, |row| Position { column: row.column + 1 + cell.x as usize, ..*row })
    }

    /// Where an entity stood in the file when it was read.
    #[doc(hidden)]
    pub fn entity_position(&self, id: &Id) -> Position {
        self.origin.as_ref().and_then(|origin| origin.entities.get(id).copied()).unwrap_or_default()
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.same_frame(other)
            && self.sky == other.sky
            && (self.battle, &self.room, &self.level) == (other.battle, &other.room, &other.level)
            && (&self.music, self.sight) == (&other.music, other.sight)
            && (Arc::ptr_eq(&self.entities, &other.entities) || self.entities == other.entities)
            && self.layers == other.layers
    }
}

#[cfg(test)]
mod tests;
