//! Select, brush, fill, erase and pick.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::{START_KIND, name_of};

use super::Paint;
use super::region::region;
use crate::{Edit, EditError, Editor};

/// The widest brush, in cells.
pub const LARGEST_BRUSH: u32 = 15;
/// The height of a new map, which leaves room below it for rivers and pits.
pub(crate) const PLAIN_LEVEL: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Select,
    Brush,
    Fill,
    Erase,
    Pick,
}

/// The pointer, in a map's terms.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pointer {
    pub cell: Cell,
    /// The entity whose picture is under the pointer, which may stand on another cell.
    pub entity: Option<Id>,
    pub shift: bool,
}

pub struct MapTools {
    pub tool: Tool,
    pub paint: Paint,
    /// The brush's width in cells, which is odd.
    pub size: u32,
    pub selection: Option<Id>,
    gesture: Option<Gesture>,
    /// Where the last stroke ended, for Shift+click.
    anchor: Option<(FilePath, Cell)>,
}

enum Gesture {
    /// `painted` keeps a stroke from raising a cell twice.
    Stroke { last: Cell, painted: HashSet<Cell> },
    /// The entity stays put until the pointer has left the cell where it took hold.
    Move { id: Id, from: Cell, grip: Cell },
}

impl Default for MapTools {
    fn default() -> Self {
        Self {
            tool: Tool::Brush,
            paint: Paint::Cover("trees".into()),
            size: 3,
            selection: None,
            gesture: None,
            anchor: None,
        }
    }
}

impl MapTools {
    /// The cells that a press would act on. The overlay and the real stroke both come from here.
    /// A fill of more than `limit` cells gives only the cell under the pointer.
    pub fn footprint(&self, file: &FilePath, map: &Map, pointer: &Pointer, limit: usize) -> Vec<Cell> {
        let single = || Some(pointer.cell).filter(|&cell| map.contains(cell)).into_iter().collect();
        match (self.tool, self.paint.layer()) {
            (Tool::Fill, Some(layer)) => region(map, layer, pointer.cell, limit).unwrap_or_else(single),
            (Tool::Brush, Some(_)) | (Tool::Erase, _) => {
                let anchor = self.anchor.as_ref().filter(|(own, _)| pointer.shift && own == file);
                self.swept(map, anchor.map_or(pointer.cell, |(_, cell)| *cell), pointer.cell)
            }
            _ => single(),
        }
    }

    fn swept(&self, map: &Map, from: Cell, to: Cell) -> Vec<Cell> {
        let radius = self.size as f32 / 2.0 - 0.05;
        let cells = map.grid().line(from, to).flat_map(|middle| map.grid().disc(middle, radius));
        cells.filter(|&cell| map.contains(cell)).collect::<BTreeSet<Cell>>().into_iter().collect()
    }

    /// What the mouse does now, as pairs of a gesture and its effect.
    pub fn hint(&self) -> Vec<(&'static str, String)> {
        let mut hint = match (self.tool, self.paint.layer()) {
            (Tool::Select, _) => vec![("Click", "select a person or place".into()), ("Drag", "move it".into())],
            (Tool::Pick, _) => vec![("Click", "pick up what is there".into())],
            (Tool::Erase, _) => vec![("Drag", format!("erase {}", self.paint.erases())), ("[ ]", "size".into())],
            (_, None) => vec![("Click", self.paint.action())],
            (Tool::Fill, _) => vec![("Click", format!("{} over the whole area", self.paint.action()))],
            (Tool::Brush, _) => {
                vec![("Drag", self.paint.action()), ("Shift+click", "line".into()), ("[ ]", "size".into())]
            }
        };
        if self.gesture.is_some() {
            return vec![("Esc", "cancel".into())];
        }
        hint.extend([("Right-click", "pick".into()), ("Space+drag", "pan".into()), ("Wheel", "zoom".into())]);
        hint
    }

    /// Holds a paint, with a tool that can use it.
    pub fn hold(&mut self, paint: Paint) {
        if self.tool != Tool::Fill || paint.layer().is_none() {
            self.tool = Tool::Brush;
        }
        self.paint = paint;
    }

    /// Takes up whatever is under the pointer.
    pub fn pick(&mut self, map: &Map, pointer: &Pointer) {
        match pointer.entity.as_ref().and_then(|id| map.entity(id)) {
            Some(entity) => self.hold(Paint::Entity {
                kind: entity.kind.clone(),
                character: entity.text("character").map(String::from),
            }),
            None if map.contains(pointer.cell) => self.hold(self.paint.picked(map, pointer.cell)),
            None => {}
        }
    }

    pub fn press(&mut self, editor: &mut Editor, file: &FilePath, pointer: &Pointer) -> Result<(), EditError> {
        let map = map_of(editor, file)?;
        match (self.tool, self.paint.clone()) {
            (Tool::Pick, _) => self.pick(&map, pointer),
            // What has just been placed is selected, and a press on it takes hold of it.
            (tool, paint)
                if tool == Tool::Select
                    || (tool != Tool::Erase
                        && paint.layer().is_none()
                        && pointer.entity.is_some()
                        && pointer.entity == self.selection) =>
            {
                self.selection = pointer.entity.clone();
                if let Some((id, entity)) = pointer.entity.as_ref().and_then(|id| Some((id, map.entity(id)?))) {
                    editor.begin(&format!("Move {}", name_of(entity)));
                    self.gesture = Some(Gesture::Move { id: id.clone(), from: entity.cell, grip: pointer.cell });
                }
            }
            (Tool::Brush | Tool::Fill, Paint::Entity { kind, character }) => {
                let entity = Entity::new(&kind, pointer.cell).with("character", &character.unwrap_or_default());
                self.place(editor, file, &map, entity)?;
            }
            (tool, paint) => {
                editor.begin(&if tool == Tool::Erase {
                    format!("Erase {}", paint.erases())
                } else {
                    label(&paint.action())
                });
                let cells = self.footprint(file, &map, pointer, usize::MAX);
                if tool != Tool::Fill {
                    self.gesture =
                        Some(Gesture::Stroke { last: pointer.cell, painted: cells.iter().copied().collect() });
                }
                let edits = self.edits(editor, file, &map, &cells, pointer);
                // Holding the old map would make the edit copy it.
                drop(map);
                editor.apply(edits)?;
            }
        }
        Ok(())
    }

    fn place(&mut self, editor: &mut Editor, file: &FilePath, map: &Map, entity: Entity) -> Result<(), EditError> {
        if !map.contains(entity.cell) {
            return Ok(());
        }
        let is_person = entity.text("character").is_some();
        if let Some((id, other)) = map.entities().find(|(_, other)| other.cell == entity.cell) {
            (self.selection, self.tool) = (Some(id.clone()), Tool::Select);
            editor.begin(&format!("Move {}", name_of(other)));
            self.gesture = Some(Gesture::Move { id: id.clone(), from: other.cell, grip: other.cell });
            return Ok(());
        }
        // A map has one start, so placing it again moves it.
        let start = map.entities().find(|(_, other)| other.kind == START_KIND && entity.kind == START_KIND);
        let (id, cell) = (start.map_or_else(Id::random, |(id, _)| id.clone()), entity.cell);
        editor.begin(&format!("Place {}", name_of(&entity)));
        editor.apply(vec![Edit::Entity { file: file.clone(), id: id.clone(), entity: Some(entity) }])?;
        self.gesture = Some(Gesture::Move { id: id.clone(), from: cell, grip: cell });
        self.selection = Some(id);
        // Houses come by the street, but the next thing to do with a person is to give them something to say.
        if is_person || start.is_some() {
            self.tool = Tool::Select;
        }
        Ok(())
    }

    pub fn drag(&mut self, editor: &mut Editor, file: &FilePath, pointer: &Pointer) -> Result<(), EditError> {
        // Escape, undo or a refused edit may have closed the transaction under the gesture.
        let gesture = self.gesture.take().filter(|_| editor.is_in_transaction());
        let map = map_of(editor, file)?;
        let edits = match gesture {
            None => return Ok(()),
            Some(Gesture::Stroke { last, mut painted }) => {
                // Near the horizon, a pointer that has left the map is a very long way off.
                let margin = LARGEST_BRUSH as i32;
                let x = pointer.cell.x.clamp(-margin, map.width() as i32 + margin);
                let to = Cell::new(x, pointer.cell.y.clamp(-margin, map.height() as i32 + margin));
                let mut cells = self.swept(&map, last, to);
                cells.retain(|&cell| painted.insert(cell));
                self.gesture = Some(Gesture::Stroke { last: to, painted });
                self.edits(editor, file, &map, &cells, pointer)
            }
            Some(Gesture::Move { id, from, grip }) => {
                let grid = map.grid();
                let cell = grid.cell_at(grid.centre(from) + grid.centre(pointer.cell) - grid.centre(grip));
                let is_free = map.contains(cell) && map.entities().all(|(_, other)| other.cell != cell);
                let mut moved = map.entity(&id).filter(|_| is_free).cloned();
                moved.iter_mut().for_each(|entity| entity.cell = cell);
                self.gesture = Some(Gesture::Move { id: id.clone(), from, grip });
                moved.map(|entity| Edit::Entity { file: file.clone(), id, entity: Some(entity) }).into_iter().collect()
            }
        };
        drop(map);
        editor.apply(edits)
    }

    pub fn release(&mut self, editor: &mut Editor, file: &FilePath) {
        if let Some(Gesture::Stroke { last, .. }) = self.gesture.take() {
            self.anchor = Some((file.clone(), last));
        }
        editor.commit();
    }

    fn edits(&self, editor: &Editor, file: &FilePath, map: &Map, cells: &[Cell], pointer: &Pointer) -> Vec<Edit> {
        if self.tool == Tool::Erase && self.paint.layer().is_none() {
            let hit = map
                .entities()
                .filter(|(id, entity)| cells.contains(&entity.cell) || pointer.entity.as_ref() == Some(id));
            return hit.map(|(id, _)| Edit::Entity { file: file.clone(), id: id.clone(), entity: None }).collect();
        }
        let mut changes = Vec::new();
        for &cell in cells {
            match self.tool {
                Tool::Erase => self
                    .paint
                    .eraser(map, editor.art(), cell)
                    .iter()
                    .for_each(|paint| paint.apply(map, editor.art(), cell, &mut changes)),
                _ => self.paint.apply(map, editor.art(), cell, &mut changes),
            }
        }
        if changes.is_empty() { Vec::new() } else { vec![Edit::Cells { file: file.clone(), cells: changes }] }
    }
}

fn map_of(editor: &Editor, file: &FilePath) -> Result<Arc<Map>, EditError> {
    editor
        .project()
        .document(file)
        .and_then(|document| document.map())
        .cloned()
        .ok_or_else(|| EditError::Stale(file.clone()))
}

/// A copy of an entity on the nearest free cell, with its id.
pub fn duplicate_entity(file: &FilePath, map: &Map, entity: &Entity) -> Result<(Id, Edit), EditError> {
    if entity.kind == START_KIND {
        return Err(EditError::Refused("A map has only one start.".into()));
    }
    let free = map
        .grid()
        .steps(entity.cell)
        .find(|&cell| map.contains(cell) && map.entities().all(|(_, other)| other.cell != cell));
    let (id, mut copy) = (Id::random(), entity.clone());
    copy.cell = free.ok_or_else(|| EditError::Refused("There is no free cell beside it for a copy.".into()))?;
    Ok((id.clone(), Edit::Entity { file: file.clone(), id, entity: Some(copy) }))
}
