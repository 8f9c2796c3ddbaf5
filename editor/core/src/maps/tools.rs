//! Which tool is in hand, how it is set, and what is selected.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, Entity, Facing, LayerId, Map};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::art::Art;
use cartouche_runtime::render::Plant;
use cartouche_runtime::world::plan;
use glam::Vec2;

use super::clipboard::Lifted;
use super::gestures::Gesture;
use super::{Area, Brush, Limits, Paint, Stamp, Symmetry, shapes};
use crate::{Edit, EditError, Editor, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    /// Selects and moves entities.
    Select,
    Marquee,
    Lasso,
    Wand,
    Brush,
    Line,
    Rectangle,
    Ellipse,
    Fill,
    /// Paints over every cell that is like the one clicked.
    Replace,
    Road,
    River,
    /// Drags a straight wall or fence.
    Wall,
    Erase,
    /// Pins, moves or removes one plant.
    Tree,
    Stamp,
    Pick,
    Ruler,
}

impl Tool {
    /// Whether it lays down the paint that is held.
    pub fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Ellipse | Self::Fill | Self::Replace)
    }

    pub fn selects_land(self) -> bool {
        matches!(self, Self::Marquee | Self::Lasso | Self::Wand)
    }

    pub fn has_size(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Erase)
    }
}

/// The pointer, in a map's terms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pointer {
    pub cell: Cell,
    /// From the cell's middle.
    pub offset: Vec2,
    /// The entity whose picture is under the pointer, which may stand on another cell.
    pub entity: Option<Id>,
    /// Likewise, the tree or rock.
    pub plant: Option<Plant>,
    pub shift: bool,
    pub control: bool,
}

pub struct MapTools {
    pub tool: Tool,
    pub paint: Paint,
    pub brush: Brush,
    pub limits: Limits,
    pub symmetry: Symmetry,
    /// Whether entities keep to the middles of cells. Control does the opposite.
    pub snaps: bool,
    /// The way that the held entity has been turned to.
    pub facing: Option<Facing>,
    pub selection: BTreeSet<Id>,
    /// The selected land. While there is any, paint stays inside it.
    pub area: Option<Area>,
    pub stamp: Option<Stamp>,
    /// The two ends of the last measurement.
    pub ruler: Option<[Cell; 2]>,
    /// The field of the selected entities that is to name the next entity clicked or, if it is their route, to take each cell clicked.
    pub linking: Option<String>,
    pub(super) gesture: Option<Gesture>,
    pub(super) lifted: Option<Lifted>,
    /// Where the last stroke ended, for Shift+click.
    pub(super) anchor: Option<Cell>,
    /// Gives each stroke its own ragged edge and scatter.
    pub(super) strokes: u32,
}

impl Default for MapTools {
    fn default() -> Self {
        Self {
            tool: Tool::Brush,
            paint: Paint::Cover("trees".into()),
            brush: Brush::default(),
            limits: Limits::default(),
            symmetry: Symmetry::None,
            snaps: true,
            facing: None,
            selection: BTreeSet::new(),
            area: None,
            stamp: None,
            ruler: None,
            linking: None,
            gesture: None,
            lifted: None,
            anchor: None,
            strokes: 0,
        }
    }
}

impl MapTools {
    /// Holds a paint, with a tool that can use it.
    pub fn hold(&mut self, paint: Paint) {
        let keeps_building = self.tool == Tool::Wall && matches!(paint, Paint::Cover(_));
        if !keeps_building && (!self.tool.paints() || paint.is_placed()) {
            self.tool = Tool::Brush;
        }
        // Tiles are laid one by one, until the brush is widened for them.
        if matches!(paint, Paint::Tile { .. }) && !matches!(self.paint, Paint::Tile { .. }) {
            self.brush.size = 1;
        }
        (self.paint, self.facing) = (paint, None);
    }

    /// Holds a cover that has gates with the wall tool, and any other with a brush.
    pub fn hold_suitably(&mut self, art: &Art, paint: Paint) {
        match (super::walls::held(art, &paint).is_some(), self.tool) {
            (true, Tool::Select | Tool::Brush) => self.tool = Tool::Wall,
            (false, Tool::Wall) => self.tool = Tool::Brush,
            _ => {}
        }
        self.hold(paint);
    }

    /// The entity that a click on a cell would place. A building faces the camera until it is turned.
    pub fn held_entity(&self, map: &Map, art: &Art, cell: Cell) -> Option<Entity> {
        let mut entity = self.paint.entity(map, art, cell).filter(|_| self.tool.paints())?;
        entity.facing = self.facing.or(plan(art, &entity).map(|_| Facing::South)).unwrap_or(entity.facing);
        Some(entity)
    }

    pub fn hold_stamp(&mut self, stamp: Stamp) {
        self.deselect();
        (self.tool, self.stamp) = (Tool::Stamp, Some(stamp));
    }

    /// Takes up whatever is under the pointer.
    pub fn pick(&mut self, map: &Map, pointer: &Pointer) {
        match pointer.entity.as_ref().and_then(|id| map.entity(id)) {
            Some(entity) => self.hold(Paint::Entity {
                kind: entity.kind.clone(),
                preset: entity.text(super::paint::preset_field(&entity.kind)).map(String::from),
            }),
            None if map.contains(pointer.cell) => self.hold(self.paint.picked(map, pointer.cell)),
            None => {}
        }
    }

    pub fn has_selection(&self) -> bool {
        self.area.is_some() || !self.selection.is_empty()
    }

    pub fn deselect(&mut self) {
        (self.selection, self.area, self.lifted, self.linking) = (BTreeSet::new(), None, None, None);
    }

    /// Puts down a paint for a layer of the team's own that a map does not have.
    pub fn suit(&mut self, map: &Map) {
        if !self.paint.is_entity() && map.find_layer(self.paint.layer_name()).is_none() {
            self.stamp.take_if(|stamp| stamp.tiles(self.paint.layer_name()).is_some());
            (self.tool, self.paint) = (Tool::Select, Self::default().paint);
        }
    }

    /// Forgets all that belongs to the map that was open.
    pub fn leave_map(&mut self) {
        self.deselect();
        (self.anchor, self.ruler, self.gesture) = (None, None, None);
    }

    /// The cells that a press would act on, with their mirror images. The outline and the real stroke both come from here.
    /// A fill of more than `limit` cells gives only the cell under the pointer.
    pub fn footprint(&self, map: &Map, pointer: &Pointer, limit: usize) -> Vec<Cell> {
        let cells = self.reach(map, pointer, limit);
        if !(self.tool.paints() || matches!(self.tool, Tool::Erase | Tool::Road | Tool::River | Tool::Wall)) {
            return cells.into_iter().filter(|&cell| map.contains(cell)).collect();
        }
        let images = self.symmetry.images(map);
        let mirrored = images.iter().flat_map(|image| cells.iter().map(|&cell| image.of(cell)));
        mirrored.filter(|&cell| self.admits(map, cell)).collect::<BTreeSet<Cell>>().into_iter().collect()
    }

    /// As [`Self::footprint`], before symmetry and limits.
    pub(super) fn reach(&self, map: &Map, pointer: &Pointer, limit: usize) -> Vec<Cell> {
        let (single, layer) = (vec![pointer.cell], map.find_layer(self.paint.layer_name()));
        let size = |map: &Map| map.width() as usize * map.height() as usize;
        match (self.tool, layer, &self.stamp) {
            // Cover also keeps to one ground, so that filling a field with trees stops at its shores and roads.
            (Tool::Fill, Some(LayerId::COVER), _) => {
                shapes::flood(map, [LayerId::COVER, LayerId::GROUND], pointer.cell, limit).unwrap_or(single)
            }
            (Tool::Fill, Some(layer), _) => shapes::flood(map, [layer; 2], pointer.cell, limit).unwrap_or(single),
            (Tool::Replace, Some(layer), _) if size(map) <= limit => shapes::alike(map, layer, pointer.cell),
            (Tool::Wand, ..) => {
                let layers = match self.limits.layer.as_ref().and_then(|name| map.find_layer(name)) {
                    Some(only) => [only; 2],
                    None if &**map.get(LayerId::COVER, pointer.cell) != LayerId::COVER.blank() => [LayerId::COVER; 2],
                    None => [LayerId::COVER, LayerId::GROUND],
                };
                shapes::flood(map, layers, pointer.cell, limit).unwrap_or(single)
            }
            (Tool::Brush | Tool::Line, Some(_), _) | (Tool::Erase, ..) => {
                let from = self.anchor.filter(|_| pointer.shift && self.tool != Tool::Line).unwrap_or(pointer.cell);
                self.brush.swept(map.grid(), from, pointer.cell, self.strokes)
            }
            (Tool::Brush | Tool::Line, ..) if self.paint.is_entity() && !self.paint.is_placed() => {
                self.brush.swept(map.grid(), pointer.cell, pointer.cell, self.strokes)
            }
            (Tool::Stamp, _, Some(stamp)) if size(stamp.map()) <= limit && !stamp.is_landless() => {
                stamp.cover(map, pointer.cell).into_iter().map(|(cell, _)| cell).collect()
            }
            _ => single,
        }
    }

    pub(super) fn admits(&self, map: &Map, cell: Cell) -> bool {
        self.limits.admits(map, cell) && self.area.as_ref().is_none_or(|area| area.contains(cell))
    }

    /// Refuses a change to a layer that is locked, hidden, left out, or not in this map.
    pub(super) fn check(&self, map: &Map, layer: &str) -> Result<(), EditError> {
        let is_missing = layer != super::ENTITIES && map.find_layer(layer).is_none();
        let missing = is_missing.then(|| format!("This map has no layer called “{layer}”. Add one in Layers."));
        missing.or_else(|| self.limits.refusal(layer)).map_or(Ok(()), |reason| Err(EditError::Refused(reason)))
    }
}

pub(super) fn map_of(editor: &Editor, file: &FilePath) -> Result<Map, EditError> {
    let map = editor.project().document(file).and_then(|document| document.map());
    map.map(|map| Map::clone(map)).ok_or_else(|| EditError::Stale(file.clone()))
}

/// The edit that makes the map this one. An undo shows `near`.
pub(super) fn becomes(file: &FilePath, map: Map, near: Cell) -> Vec<Edit> {
    vec![Edit::Map { file: file.clone(), map: map.into(), spot: Spot::Cell(near) }]
}
