//! Drawing and moving the points of an entity's route.

use cartouche_formats::map::{Cell, Map};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::world::Behaviour;

use super::{ENTITIES, MapTools};
use crate::{EditError, Editor};

impl MapTools {
    /// Adds a point to the routes of the selected entities. A click on the last point takes it back.
    pub(super) fn extend_route(
        &mut self,
        editor: &mut Editor,
        file: &FilePath,
        map: &Map,
        cell: Cell,
    ) -> Result<(), EditError> {
        self.check(map, ENTITIES)?;
        let edits = self.selection.iter().filter(|_| map.contains(cell)).filter_map(|id| {
            let (entity, grid) = (map.entity(id)?.clone(), map.grid());
            let mut route = entity.route(grid).unwrap_or_default();
            if route.pop_if(|last| *last == cell).is_none() {
                route.push(cell);
            }
            Some(crate::Edit::Entity {
                file: file.clone(),
                id: id.clone(),
                entity: Some(entity.with_route(grid, &route)),
            })
        });
        editor.perform(&format!("Draw the route of {}", self.selection_name(map)), edits.collect())
    }

    /// The selected entity whose route shows a point on a cell, and which point that is.
    pub(super) fn waypoint_at(&self, map: &Map, cell: Cell) -> Option<(Id, usize)> {
        self.selection.iter().find_map(|id| {
            let entity = map
                .entity(id)
                .filter(|own| own.cell != cell && Behaviour::of(own).is_some_and(Behaviour::has_route))?;
            Some((id.clone(), entity.route(map.grid())?.iter().position(|own| *own == cell)?))
        })
    }
}

pub(super) fn moved(map: &Map, id: &Id, index: usize, to: Cell) -> Map {
    let entity = map.entity(id).map(|entity| {
        let mut route = entity.route(map.grid()).unwrap_or_default();
        route.get_mut(index).into_iter().for_each(|point| *point = to);
        entity.clone().with_route(map.grid(), &route)
    });
    let mut map = map.clone();
    map.replace_entity(id, entity);
    map
}
