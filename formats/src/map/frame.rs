//! Changes to a map as a whole: its size, and its list of layers.

use std::sync::Arc;

use super::layer::STANDARD;
use super::tiling::Holds;
use super::{BLANK, Cell, Grid, Layer, LayerId, Map, Sheet, Shifted};

impl Map {
    /// The standard layers, then the map's own from the lowest up.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = (LayerId, &Layer)> {
        self.layers.iter().enumerate().map(|(index, layer)| (LayerId(index), layer))
    }

    pub fn find_layer(&self, name: &str) -> Option<LayerId> {
        self.layers.iter().position(|layer| layer.name() == name).map(LayerId)
    }

    /// Adds a blank layer on top: of tiles if it has a sheet, and otherwise of data. One of that name is returned as it is.
    pub fn add_layer(&mut self, name: &str, sheet: Option<Sheet>) -> LayerId {
        self.find_layer(name).unwrap_or_else(|| {
            self.layers.push(Layer::filled(name, BLANK, self.width, self.height).with_sheet(sheet));
            LayerId(self.layers.len() - 1)
        })
    }

    /// A standard layer stays. The ids of later layers change.
    pub fn remove_layer(&mut self, layer: LayerId) {
        if !layer.is_standard() {
            self.layers.remove(layer.0);
        }
    }

    /// Moves one of the map's own layers above the next, if there is one.
    #[doc(hidden)]
    pub fn raise_layer(&mut self, layer: LayerId) {
        if (STANDARD.len()..self.layers.len() - 1).contains(&layer.0) {
            self.layers.swap(layer.0, layer.0 + 1);
        }
    }

    /// The map seen through another frame, whose first cell is `corner`. Every cell keeps its neighbours, and every
    /// entity its cell, even if that is now outside. Beyond the old edges, the land goes on as it was there, bare.
    #[doc(hidden)]
    pub fn reframed(&self, corner: Cell, width: u32, height: u32) -> Self {
        let after = |shifted: Shifted, lines: i32| match (shifted, lines & 1) {
            (_, 0) => shifted,
            (Shifted::Odd, _) => Shifted::Even,
            (Shifted::Even, _) => Shifted::Odd,
        };
        let grid = match self.grid {
            Grid::Square => Grid::Square,
            Grid::HexRows(shifted) => Grid::HexRows(after(shifted, corner.y)),
            Grid::HexColumns(shifted) => Grid::HexColumns(after(shifted, corner.x)),
        };
        let Self { width, height, .. } = Self::new(grid, width, height, 0);
        let reframe = |(id, layer): (LayerId, &Layer)| {
            layer.reframed(corner, width, height, (id > LayerId::HEIGHT).then(|| id.blank()))
        };
        let mut map = Self { grid, width, height, layers: self.layers().map(reframe).collect(), ..self.clone() };
        map.tiling.iter_mut().for_each(|tiling| Arc::make_mut(tiling).follow_frame(corner));
        for entity in Arc::make_mut(&mut map.entities).values_mut() {
            entity.cell = Cell::new(entity.cell.x - corner.x, entity.cell.y - corner.y);
        }
        map
    }

    /// The first and last cell that can be fought on: all but a battle map's scenery.
    #[doc(hidden)]
    pub fn field(&self) -> [Cell; 2] {
        let [across, down] = self.battle.map_or([0; 2], |arena| arena.margin.map(i32::from));
        let last = Cell::new(self.width as i32 - 1, self.height as i32 - 1);
        let first = Cell::new(across.min(last.x / 2), down.min(last.y / 2));
        [first, Cell::new(last.x - first.x, last.y - first.y)]
    }

    #[doc(hidden)]
    pub fn is_in_field(&self, cell: Cell) -> bool {
        let [first, last] = self.field();
        (first.x..=last.x).contains(&cell.x) && (first.y..=last.y).contains(&cell.y)
    }

    /// A battle map without its scenery. Any other map stays as it is.
    #[doc(hidden)]
    pub fn without_scenery(&self) -> Self {
        let [first, last] = self.field();
        if first == Cell::default() {
            return self.clone();
        }
        let mut map = self.reframed(first, (last.x - first.x + 1) as u32, (last.y - first.y + 1) as u32);
        map.battle.iter_mut().for_each(|arena| arena.margin = [0; 2]);
        Arc::make_mut(&mut map.entities)
            .retain(|id, _| self.entity(id).is_some_and(|entity| self.is_in_field(entity.cell)));
        map
    }

    /// The first and last cell of each block that may differ from `other`'s. The work follows the change, not the size.
    #[doc(hidden)]
    pub fn changed_blocks(&self, other: &Self) -> Vec<[Cell; 2]> {
        let last = Cell::new(self.width as i32 - 1, self.height as i32 - 1);
        if !self.same_frame(other) {
            return vec![[Cell::default(), last]];
        }
        let mut blocks: Vec<[Cell; 2]> =
            self.layers.iter().zip(&other.layers).flat_map(|(a, b)| a.unshared(b)).collect();
        blocks.sort();
        blocks.dedup();
        blocks
    }

    /// Gives a team's own layer another name and sheet. The name must not be another layer's.
    #[doc(hidden)]
    pub fn relabel_layer(&mut self, layer: LayerId, name: &str, sheet: Option<Sheet>) {
        if !layer.is_standard() {
            let old = self.layers[layer.0].name().to_owned();
            let strata =
                self.tiling.iter_mut().filter(|_| old != name).flat_map(|tiling| &mut Arc::make_mut(tiling).layers);
            for stratum in strata.filter(|own| own.key == old && own.holds == Holds::Tiles) {
                stratum.key = name.into();
                stratum.rest.insert("name".into(), name.into());
            }
            self.layers[layer.0].relabel(name, sheet);
        }
    }
}
