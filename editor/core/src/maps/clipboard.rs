//! Copying, deleting, carrying and turning what is selected.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, Grid, Map};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::art::Art;
use cartouche_runtime::world::{START_KIND, name_of};

use super::easel::Easel;
use super::tools::{becomes, map_of};
use super::{Area, ENTITIES, Limits, MapTools, Paint, Stamp, Tool, Turn, entities};
use crate::{Edit, EditError, Editor};

/// A selection that has been taken off the map, so that moving and turning it again and again spoils nothing under it.
pub(super) struct Lifted {
    stamp: Stamp,
    /// Where its middle is.
    pub at: Cell,
    under: Map,
    /// The map and the selection as it last left them. If either has changed, it is lifted afresh.
    left: (Map, BTreeSet<Id>),
}

impl MapTools {
    /// As in "Pedlar" or "3 entities".
    pub fn selection_name(&self, map: &Map) -> String {
        match (&self.area, self.selection.first().and_then(|id| map.entity(id))) {
            (None, Some(only)) if self.selection.len() == 1 => name_of(only),
            (None, _) => format!("{} entities", self.selection.len()),
            (Some(_), _) => "the selection".into(),
        }
    }

    pub fn copy(&self, map: &Map) -> Option<Stamp> {
        Stamp::cut(map, self.area.as_ref(), &self.selection).map(|(stamp, _)| stamp)
    }

    /// `verb` begins the step's name in the history.
    pub fn delete(&mut self, editor: &mut Editor, file: &FilePath, verb: &str) -> Result<(), EditError> {
        let (map, art) = (map_of(editor, file)?, editor.art().clone());
        if self.area.is_none() {
            self.check(&map, ENTITIES)?;
        }
        let Some((_, middle)) = Stamp::cut(&map, self.area.as_ref(), &self.selection) else { return Ok(()) };
        let mut easel = Easel::new(&map, &art, &self.limits);
        self.area.iter().flat_map(Area::cells).for_each(|cell| easel.clear(cell));
        self.selection.iter().for_each(|id| easel.remove(id));
        editor.perform(&format!("{verb} {}", self.selection_name(&map)), becomes(file, easel.map, middle))?;
        self.deselect();
        Ok(())
    }

    /// Entities are copied to the nearest free place beside them. Land is taken in hand as a stamp.
    pub fn duplicate(&mut self, editor: &mut Editor, file: &FilePath) -> Result<(), EditError> {
        let (map, art) = (map_of(editor, file)?, editor.art().clone());
        let Some((stamp, middle)) = Stamp::cut(&map, self.area.as_ref(), &self.selection) else { return Ok(()) };
        if self.area.is_some() {
            self.hold_stamp(stamp);
            return Ok(());
        }
        self.check(&map, ENTITIES)?;
        let wanted = stamp.map().entities().filter(|(_, entity)| entity.kind != START_KIND).count();
        if wanted == 0 {
            return Err(EditError::Refused("A map has only one start.".into()));
        }
        let (free, grid) = (Limits::default(), map.grid());
        let copied = grid.steps(middle).chain(grid.disc(middle, 4.0)).find_map(|at| {
            let mut easel = Easel::new(&map, &art, &free);
            let ids = stamp.lay(&mut easel, at, true);
            let is_clear =
                |id: &Id| easel.map.entity(id).is_some_and(|copy| entities::in_the_way(&map, copy, &ids).is_none());
            (ids.len() == wanted && ids.iter().all(is_clear)).then_some((easel.map, ids))
        });
        let (copied, ids) =
            copied.ok_or_else(|| EditError::Refused("There is no free cell beside it for a copy.".into()))?;
        editor.perform(&format!("Duplicate {}", self.selection_name(&map)), becomes(file, copied, middle))?;
        self.selection = ids;
        Ok(())
    }

    /// Makes a field of the selected entities name `target`.
    pub(super) fn link(&self, editor: &mut Editor, file: &FilePath, field: &str, target: &Id) -> Result<(), EditError> {
        let map = map_of(editor, file)?;
        self.check(&map, ENTITIES)?;
        let edit = |id: &Id| {
            Some(Edit::Entity {
                file: file.clone(),
                id: id.clone(),
                entity: Some(map.entity(id)?.clone().with(field, target.as_str())),
            })
        };
        let edits = self.selection.iter().filter(|id| *id != target).filter_map(edit).collect();
        editor.perform(&format!("Set the {field} of {}", self.selection_name(&map)), edits)
    }

    /// Whether [`Self::turn`] has anything to act on.
    pub fn can_turn(&self) -> bool {
        self.has_selection()
            || (self.tool == Tool::Stamp && self.stamp.is_some())
            || self.holds_tile()
            || (self.tool.paints() && self.paint.is_placed())
    }

    pub fn holds_tile(&self) -> bool {
        self.tool.paints() && matches!(self.paint, Paint::Tile { .. })
    }

    /// Flips or turns the stamp or the tile in hand, or else the selection.
    pub fn turn(&mut self, editor: &mut Editor, file: &FilePath, turn: Turn) -> Result<(), EditError> {
        let (map, art) = (map_of(editor, file)?, editor.art().clone());
        let (grid, matrix) = (map.grid(), turn.matrix(map.grid()));
        if let Some(stamp) = self.stamp.as_mut().filter(|_| self.tool == Tool::Stamp) {
            stamp.turn = matrix * stamp.turn;
            return Ok(());
        } else if self.holds_tile() {
            self.paint = self.paint.turned(turn.matrix(Grid::Square));
            return Ok(());
        }
        let turns_held = |own: &cartouche_formats::map::Entity| {
            !self.has_selection() || cartouche_runtime::world::plan(&art, own).is_some()
        };
        if let Some(held) = self.held_entity(&map, &art, Default::default()).filter(turns_held) {
            self.facing = Some(held.turned(held.cell, turn.matrix(Grid::Square)).facing);
            return Ok(());
        }
        let (name, is_flip) = (self.selection_name(&map), matches!(turn, Turn::FlipAcross | Turn::FlipDown));
        let bounds = self.area.as_ref().map(Area::bounds).filter(|_| is_flip && grid == Grid::Square);
        let Some(lifted) = self.lift(&map, &art) else { return Ok(()) };
        // A block of an even width has no middle cell, and still flips where it lies.
        let pivot =
            bounds.map_or(grid.centre(lifted.at), |[first, last]| grid.centre(first).midpoint(grid.centre(last)));
        let at = grid.cell_at(pivot + matrix * (grid.centre(lifted.at) - pivot));
        let old = lifted.stamp.turn;
        lifted.stamp.turn = matrix * old;
        let Some(turned) = self.set_down(&art, at) else {
            self.lifted.iter_mut().for_each(|lifted| lifted.stamp.turn = old);
            return Err(EditError::Refused("That would put an entity off the edge of the map.".into()));
        };
        editor.perform(&format!("{} {name}", if is_flip { "Flip" } else { "Turn" }), becomes(file, turned, at))
    }

    pub(super) fn lift(&mut self, map: &Map, art: &Art) -> Option<&mut Lifted> {
        if self.lifted.as_ref().is_none_or(|lifted| lifted.left.0 != *map || lifted.left.1 != self.selection) {
            self.selection.retain(|id| map.entity(id).is_some() && self.limits.allows(ENTITIES));
            let (stamp, at) = Stamp::cut(map, self.area.as_ref(), &self.selection)?;
            let mut easel = Easel::new(map, art, &self.limits);
            self.area.iter().flat_map(Area::cells).for_each(|cell| easel.clear(cell));
            self.selection.iter().for_each(|id| drop(easel.map.replace_entity(id, None)));
            self.lifted = Some(Lifted { stamp, at, under: easel.map, left: (map.clone(), self.selection.clone()) });
        }
        self.lifted.as_mut()
    }

    /// The map with what is lifted laid at a cell; `None` if that would lose an entity.
    pub(super) fn set_down(&mut self, art: &Art, at: Cell) -> Option<Map> {
        let (lifted, limits) = (self.lifted.as_mut()?, Limits { under: None, ..self.limits.clone() });
        let mut easel = Easel::new(&lifted.under, art, &limits);
        if lifted.stamp.lay(&mut easel, at, false) != self.selection || !easel.map.contains(at) {
            return None;
        }
        let cells: Vec<Cell> = lifted.stamp.cover(&easel.map, at).into_iter().map(|(cell, _)| cell).collect();
        (self.area, lifted.at, lifted.left.0) = (Area::new(&cells), at, easel.map.clone());
        Some(easel.map)
    }
}
