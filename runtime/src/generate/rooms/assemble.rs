//! Copies the rooms of a layout into one map.

use cartouche_formats::Id;
use cartouche_formats::map::room::{Level, Piece};
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map, Tile};
use cartouche_formats::pack::FieldType;
use glam::{Mat2, Vec2, vec2};

use super::Built;
use super::furnish::{Furnished, TREASURE_KIND};
use super::layout::Layout;
use super::set::RoomSet;
use crate::art::VOID;
use crate::world::{Build, START_KIND};

/// A room as it lies in the level. What stands in it is still in the room's own cells.
pub(super) struct Lot<'a> {
    pub piece: Piece,
    pub room: Furnished<'a>,
    turn: Mat2,
    /// Its middle in the room, and in the level.
    middles: [Vec2; 2],
}

pub(super) struct Site<'a> {
    pub build: &'a Build,
    pub lots: Vec<Lot<'a>>,
    size: [i32; 2],
    corners: [Cell; 2],
}

impl Lot<'_> {
    /// Where a cell of the room lies in the level.
    pub fn outer(&self, cell: Cell) -> Cell {
        let place = self.middles[1] + self.turn * (vec2(cell.x as f32, cell.y as f32) - self.middles[0]);
        Cell::new(place.x.round() as i32, place.y.round() as i32)
    }

    /// The way in the level that a way in the room is.
    pub fn outer_way(&self, way: Vec2) -> Vec2 {
        self.turn * way
    }

    fn outer_id(&self, id: &str) -> Id {
        format!("{id}_{}_{}", self.piece.at.x, self.piece.at.y).as_str().into()
    }

    pub fn add(&mut self, name: &str, entity: Entity) {
        let id: Id = format!("{name}-{}", self.room.entities.len()).as_str().into();
        self.room.entities.insert(id, entity);
    }

    /// Whether it holds anything worth coming for.
    pub fn has_find(&self, build: &Build) -> bool {
        self.room.entities.values().any(|own| own.kind != crate::world::ENCOUNTER_KIND && build.responds(own))
    }

    fn copy(&self, build: &Build, map: &mut Map) {
        let room = self.room.floor.map;
        // The scatter differs in the level, so the trees that were felled are not there.
        for (from, layer) in room.layers().filter(|(id, _)| *id != LayerId::FELLED) {
            if from > LayerId::HEIGHT && layer.is_all(from.blank()) {
                continue;
            }
            let to = map.add_layer(layer.name(), layer.sheet().cloned());
            let values = Vec::from_iter(layer.legend().map(|value| match value.parse::<Tile>() {
                Ok(tile) if layer.sheet().is_some() => tile.turned(self.turn).to_string(),
                _ if from == LayerId::REGION && &**value != from.blank() => self.outer_id(value).to_string(),
                _ => value.to_string(),
            }));
            room.cells().for_each(|cell| _ = map.set(to, self.outer(cell), &values[layer.index(cell)]));
        }
        for (id, entity) in &self.room.entities {
            let mut own = entity.turned(self.outer(entity.cell), self.turn);
            let fields = build.art.entity_kind(&own.kind).into_iter().flat_map(|kind| &kind.fields);
            for (name, _) in fields.filter(|(_, sort)| **sort == FieldType::Entity) {
                let other = entity.text(name).filter(|other| self.room.entities.contains_key(&Id::from(*other)));
                own = own.with(name, &other.map(|other| self.outer_id(other).to_string()).unwrap_or_default());
            }
            map.replace_entity(&self.outer_id(id.as_str()), Some(own));
        }
    }
}

impl<'a> Site<'a> {
    pub fn new(build: &'a Build, set: &RoomSet<'a>, level: &Level, layout: &Layout) -> Self {
        let corners = [i32::min, i32::max].map(|end| {
            layout.spots.keys().fold(Cell::default(), |own, at| Cell::new(end(own.x, at.x), end(own.y, at.y)))
        });
        let size = vec2(set.size[0] as f32, set.size[1] as f32);
        let lots = layout.spots.iter().map(|(&at, spot)| {
            let (variant, mut piece) = (&set.variants[spot.variant], Piece::default());
            let (name, floor) = &set.rooms[variant.room];
            (piece.at, piece.room, piece.mirrored, piece.turns) = (at, (*name).into(), variant.mirrored, variant.turns);
            (piece.seed, piece.locked) = (spot.seed, level.kept.iter().any(|own| own.locked && own.at == at));
            let mirror = Mat2::from_diagonal(vec2(if variant.mirrored { -1.0 } else { 1.0 }, 1.0));
            let turn = (0..variant.turns).fold(mirror, |turn, _| Mat2::from_cols(Vec2::Y, Vec2::NEG_X) * turn);
            let (middle, place) =
                ((size - 1.0) / 2.0, vec2((at.x - corners[0].x) as f32, (at.y - corners[0].y) as f32));
            Lot { piece, room: Furnished::new(build, floor, spot.seed), turn, middles: [middle, place * size + middle] }
        });
        let mut site = Self { build, lots: lots.collect(), size: set.size, corners };
        site.lots[1..].iter_mut().for_each(|lot| lot.room.entities.retain(|_, own| own.kind != START_KIND));
        if site.start().is_none() {
            let first = &mut site.lots[0];
            let cell = first.room.nook(|_| true).or(first.room.floor.cells.first().copied());
            first.add("start", Entity::new(START_KIND, cell.unwrap_or_default()));
        }
        site
    }

    /// In the level.
    pub fn start(&self) -> Option<Cell> {
        let first = &self.lots[0];
        first.room.entities.values().find(|own| own.kind == START_KIND).map(|own| first.outer(own.cell))
    }

    /// Gives each dead end something to find, and makes the map.
    pub fn finish(mut self, level: &Level, layout: &Layout) -> Built {
        let ends = self.lots.iter_mut().enumerate().skip(1).filter(|(index, lot)| {
            layout.links[*index].len() == 1 && Some(*index) != layout.objective && !lot.has_find(self.build)
        });
        for (_, lot) in ends {
            let chest = lot.room.nook(|_| true).map(|cell| Entity::new(TREASURE_KIND, cell));
            chest
                .into_iter()
                .for_each(|own| lot.add("find", own.with("gives", level.treasure.as_deref().unwrap_or_default())));
        }
        let ([first, last], [width, height], model) = (self.corners, self.size, self.lots[0].room.floor.map);
        let mut map = Map::new(
            Grid::Square,
            ((last.x - first.x + 1) * width) as u32,
            ((last.y - first.y + 1) * height) as u32,
            level.seed,
        );
        map.fill(LayerId::BIOME, model.get(LayerId::BIOME, Cell::default()));
        map.fill(LayerId::GROUND, VOID);
        (map.sky, map.music, map.sight, map.level) =
            (model.sky.clone(), model.music.clone(), model.sight, Some(level.clone().into()));
        self.lots.iter().for_each(|lot| lot.copy(self.build, &mut map));
        let pieces = self.lots.into_iter().map(|lot| lot.piece).collect();
        Built {
            map,
            pieces,
            objective: layout.objective,
            parents: layout.parents.clone(),
            size: self.size,
            corner: first,
        }
    }
}
