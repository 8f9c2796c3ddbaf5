//! A piece of a map, to be laid down elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use cartouche_formats::map::{BLANK, Cell, Entity, Grid, LayerId, Map, Sheet, Sky, Tile};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Diagnostic, FilePath, Id};
use cartouche_runtime::world::START_KIND;
use glam::Mat2;

use super::area::{Area, block, bounds};
use super::easel::Easel;

/// The layer that marks which of the cells belong to the stamp.
pub(super) const SHAPE: &str = "stamp";

/// It is kept as a small map: in a file under `stamps/`, and as that file's text on the clipboard.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    map: Map,
    /// How it is to be flipped and turned about its middle cell.
    pub(super) turn: Mat2,
    /// The template that its entities are to be instances of.
    pub template: Option<String>,
    /// The layers that it lays. With none, it lays all.
    only: Vec<String>,
}

impl Stamp {
    /// A whole map, unless it has a layer that marks its shape.
    pub fn new(map: &Map) -> Self {
        Self { map: map.detached(), turn: Mat2::IDENTITY, template: None, only: Vec::new() }
    }

    /// A block of the sheet or the tileset that `corner` is of, as far as a column and a row.
    pub fn of_tiles(grid: Grid, layer: &str, sheet: &Sheet, corner: &Tile, last: Cell) -> Self {
        let first = Cell::new(corner.column.into(), corner.row.into());
        let mut map = Map::new(grid, (last.x - first.x + 1) as u32, (last.y - first.y + 1) as u32, 0);
        let own = map.add_layer(layer, Some(sheet.clone()));
        for cell in map.cells() {
            let tile = Tile { column: (first.x + cell.x) as u16, row: (first.y + cell.y) as u16, ..corner.clone() };
            map.set(own, cell, &tile.to_string());
        }
        Self::of_layers(&map, &[layer])
    }

    pub(super) fn of_layers(map: &Map, layers: &[&str]) -> Self {
        Self { only: layers.iter().map(|&own| own.into()).collect(), ..Self::new(map) }
    }

    /// The corners that [`Self::of_tiles`] was given for this layer.
    pub fn tiles(&self, layer: &str) -> Option<[Cell; 2]> {
        let own = self.map.find_layer(layer).filter(|_| self.only == [layer])?;
        let tiles = self.map.cells().filter_map(|cell| self.map.get(own, cell).parse::<Tile>().ok());
        bounds(tiles.map(|tile| Cell::new(tile.column.into(), tile.row.into())))
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (map, problems) = Map::read(&FilePath::stamp("clipboard"), text.into());
        (!problems.iter().any(Diagnostic::is_error)).then(|| Self::new(&map))
    }

    /// Also gives the cell of `map` that the stamp's middle was taken from.
    pub(super) fn cut(map: &Map, area: Option<&Area>, ids: &BTreeSet<Id>) -> Option<(Self, Cell)> {
        let stands = ids.iter().filter_map(|id| Some(map.entity(id)?.cell));
        let [first, last] = bounds(area.into_iter().flat_map(Area::bounds).chain(stands))?;
        let mut piece = map.reframed(first, (last.x - first.x + 1) as u32, (last.y - first.y + 1) as u32);
        (piece.sky, piece.battle, piece.music, piece.sight) = (Sky::default(), None, None, None);
        map.entities().filter(|(id, _)| !ids.contains(id)).for_each(|(id, _)| drop(piece.replace_entity(id, None)));
        let layers: Vec<LayerId> =
            piece.layers().map(|(layer, _)| layer).filter(|&layer| layer > LayerId::HEIGHT).collect();
        let shape = piece.add_layer(SHAPE, None);
        for cell in piece.cells() {
            if area.is_some_and(|area| area.contains(Cell::new(cell.x + first.x, cell.y + first.y))) {
                piece.set(shape, cell, "1");
            } else {
                layers.iter().for_each(|&layer| drop(piece.set(layer, cell, layer.blank())));
            }
        }
        let stamp = Self::new(&piece);
        let middle = stamp.middle();
        Some((stamp, Cell::new(middle.x + first.x, middle.y + first.y)))
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Whether it has only entities.
    pub fn is_landless(&self) -> bool {
        let shape = self.map.find_layer(SHAPE);
        !self.map.cells().any(|cell| self.holds(shape, cell))
    }

    fn middle(&self) -> Cell {
        Cell::new((self.map.width() as i32 - 1) / 2, (self.map.height() as i32 - 1) / 2)
    }

    fn holds(&self, shape: Option<LayerId>, cell: Cell) -> bool {
        self.map.contains(cell) && shape.is_none_or(|shape| &**self.map.get(shape, cell) != BLANK)
    }

    /// Where one of its own cells falls on a map, when its middle is at `at`.
    fn landing(&self, map: &Map, at: Cell, own: Cell) -> Cell {
        let apart = self.map.grid().centre(own) - self.map.grid().centre(self.middle());
        map.grid().cell_at(map.grid().centre(at) + self.turn * apart)
    }

    /// Each cell of `map` that it covers, and the cell of its own that falls there.
    /// The map's cells look back at the stamp's, so that no hole is left on another grid.
    pub(super) fn cover(&self, map: &Map, at: Cell) -> Vec<(Cell, Cell)> {
        let (right, bottom) = (self.map.width() as i32 + 1, self.map.height() as i32 + 1);
        let corners =
            [(-2, -2), (right, -2), (-2, bottom), (right, bottom)].map(|(x, y)| self.landing(map, at, Cell::new(x, y)));
        let (own, back, shape) = (self.map.grid(), self.turn.transpose(), self.map.find_layer(SHAPE));
        let source = |cell: Cell| {
            own.cell_at(own.centre(self.middle()) + back * (map.grid().centre(cell) - map.grid().centre(at)))
        };
        let cells = bounds(corners).into_iter().flat_map(block).filter(|&cell| map.contains(cell));
        cells.map(|cell| (cell, source(cell))).filter(|&(_, own)| self.holds(shape, own)).collect()
    }

    /// Returns the ids that its entities were given. A copy gives new ones, and its references follow them.
    pub(super) fn lay(&self, easel: &mut Easel<'_>, at: Cell, is_copy: bool) -> BTreeSet<Id> {
        let before = easel.map.clone();
        let has_start = before.entities().any(|(_, entity)| entity.kind == START_KIND);
        let is_wanted = |entity: &Entity| {
            easel.limits.admits(&before, self.landing(&before, at, entity.cell))
                && !(is_copy && has_start && entity.kind == START_KIND)
        };
        let wanted = self.map.entities().filter(|(_, entity)| is_wanted(entity));
        let ids: BTreeMap<&str, Id> =
            wanted.map(|(id, _)| (id.as_str(), if is_copy { id_like(id) } else { id.clone() })).collect();
        let mut cover = self.cover(&before, at);
        cover.retain(|&(cell, _)| easel.limits.admits(&before, cell));
        for (own_layer, layer) in self.map.layers().filter(|(_, layer)| {
            layer.name() != SHAPE
                && (self.only.is_empty() || self.only.iter().any(|only| only == layer.name()))
                && easel.limits.allows(layer.name())
        }) {
            if before.find_layer(layer.name()).is_none() && cover.iter().all(|&(_, own)| &**layer.get(own) == BLANK) {
                continue;
            }
            let target = easel.map.add_layer(layer.name(), layer.sheet().cloned());
            for &(cell, own) in &cover {
                let value = &**layer.get(own);
                let tile = layer
                    .sheet()
                    .and_then(|_| value.parse::<cartouche_formats::map::Tile>().ok())
                    .map(|tile| tile.turned(self.turn).to_string());
                let value = match ids.get(value) {
                    // The cell keeps its biome, which has a name of its own for this ground.
                    _ if own_layer == LayerId::GROUND && !self.only.is_empty() => easel.art.ground_after(
                        value,
                        self.map.get(LayerId::BIOME, own),
                        before.get(LayerId::BIOME, cell),
                    ),
                    _ if own_layer != LayerId::REGION => tile.as_deref().unwrap_or(value),
                    Some(id) => id.as_str(),
                    None if before.entity(&value.into()).is_some() => value,
                    None => BLANK,
                };
                easel.set(target, cell, value);
            }
        }
        for (id, entity) in self.map.entities().filter_map(|(id, entity)| Some((ids.get(id.as_str())?, entity))) {
            let mut entity = entity.turned(self.landing(&before, at, entity.cell), self.turn);
            let fields = easel.art.entity_kind(&entity.kind).into_iter().flat_map(|kind| &kind.fields);
            for (field, _) in fields.filter(|(_, own)| **own == FieldType::Entity) {
                match entity.text(field).map(|target| (ids.get(target), before.entity(&target.into()))) {
                    Some((Some(copy), _)) => entity = entity.with(field, copy.as_str()),
                    // What it referred to was left on another map.
                    Some((None, None)) if is_copy => entity = entity.with(field, ""),
                    _ => {}
                }
            }
            if let Some(template) = &self.template {
                entity = entity.with(super::templates::TEMPLATE_FIELD, template);
            }
            easel.put(id, entity);
        }
        ids.into_values().filter(|id| easel.map.entity(id).is_some()).collect()
    }
}

/// A new id that draws the same of any six variants or fewer, so that a copy looks like its model.
fn id_like(model: &Id) -> Id {
    std::iter::repeat_with(Id::random).find(|id| id.lot() % 60 == model.lot() % 60).unwrap_or_else(Id::random)
}
