//! What a press, a drag and a release do with each tool.

use std::collections::BTreeSet;

use cartouche_formats::map::{Cell, Entity, Map, ROUTE_FIELD};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::art::Art;
use cartouche_runtime::knowledge::{label, words};
use cartouche_runtime::world::{PROP_KIND, START_KIND, misfit};
use glam::Vec2;

use super::easel::Easel;
use super::routes::{self, Route};
use super::tools::{becomes, map_of};
use super::{Area, ENTITIES, LARGEST_BRUSH, MapTools, Paint, Pointer, Tool, entities, shapes, walls, waypoints};
use crate::{EditError, Editor};

pub(super) struct Gesture {
    /// The map before the press.
    before: Map,
    start: Pointer,
    /// The cells that the pointer has been through, or for a route the route itself.
    path: Vec<Cell>,
    kind: Kind,
}

enum Kind {
    /// Paint that builds up as the pointer goes.
    Stroke(Paint),
    /// Paint that is laid afresh between the two ends.
    Shape(Paint),
    Route(Route),
    Wall,
    /// The selected entities, from where they are in this map.
    Move(Map),
    /// A point of the route of an entity.
    Waypoint(Id, usize),
    /// The selected land, whose middle was at this cell.
    Carry(Cell),
    /// A selection is being drawn.
    Enclose,
    Measure,
    /// The press has done all there is to do.
    Done,
}

impl MapTools {
    pub fn press(&mut self, editor: &mut Editor, file: &FilePath, pointer: &Pointer) -> Result<(), EditError> {
        let (before, art) = (map_of(editor, file)?, editor.art().clone());
        let is_plain = !pointer.shift && !pointer.control;
        let is_on_area = is_plain && self.area.as_ref().is_some_and(|area| area.contains(pointer.cell));
        let under = pointer.entity.as_ref().filter(|id| before.entity(id).is_some());
        if self.linking.as_deref() == Some(ROUTE_FIELD) {
            return self.extend_route(editor, file, &before, pointer.cell);
        } else if let Some(field) = self.linking.take() {
            return under.map_or(Ok(()), |target| self.link(editor, file, &field, target));
        }
        // What has just been placed is selected, and a press on it takes hold of it.
        let grabs = under.is_some_and(|id| match self.tool {
            Tool::Select => true,
            Tool::Tree => !pointer.shift && before.entity(id).is_some_and(|entity| entity.kind == PROP_KIND),
            tool => tool.paints() && self.paint.is_placed() && self.selection.contains(id),
        });
        let kind = match (self.tool, self.paint.clone()) {
            (Tool::Pick, _) => {
                self.pick(&before, pointer);
                return Ok(());
            }
            (Tool::Ruler, _) => Kind::Measure,
            (tool, _) if is_on_area && (tool == Tool::Select || tool.selects_land()) => {
                editor.begin("Move the selection");
                self.lift(&before, &art).map_or(Kind::Done, |lifted| Kind::Carry(lifted.at))
            }
            (Tool::Select, _) if let Some((id, index)) = self.waypoint_at(&before, pointer.cell) => {
                self.check(&before, ENTITIES)?;
                editor.begin(&format!("Move a point of the route of {}", self.selection_name(&before)));
                Kind::Waypoint(id, index)
            }
            _ if let Some(id) = under.filter(|_| grabs) => self.grab(editor, &before, id, pointer.shift),
            (Tool::Select | Tool::Marquee | Tool::Lasso | Tool::Wand, _) => Kind::Enclose,
            (Tool::Tree, _) => self.take_plant(editor, file, &before, pointer)?,
            (Tool::Stamp, _) => {
                let stamped = self.preview(&before, &art, pointer);
                editor.begin("Stamp");
                editor.apply(stamped.map(|map| becomes(file, map, pointer.cell)).unwrap_or_default())?;
                Kind::Done
            }
            (Tool::Wall, paint) => {
                self.check(&before, "cover")?;
                self.paint = walls::chosen(&art, &paint)
                    .ok_or_else(|| EditError::Refused("No pack has a wall or a fence.".into()))?;
                editor.begin(&label(&self.paint.action().replacen("paint", "build a", 1)));
                Kind::Wall
            }
            (tool @ (Tool::Road | Tool::River), _) => {
                self.check(&before, "ground")?;
                editor.begin(if tool == Tool::Road { "Draw a road" } else { "Draw a river" });
                Kind::Route(if tool == Tool::Road { Route::Road } else { Route::River })
            }
            (tool, paint)
                if tool != Tool::Erase
                    && paint.is_placed()
                    && let Some(entity) = self.held_entity(&before, &art, pointer.cell) =>
            {
                self.place(editor, file, &before, entity, pointer)?
            }
            (tool, paint) => {
                self.check(&before, paint.layer_name())?;
                editor.begin(&if tool == Tool::Erase {
                    format!("Erase {}", paint.erases())
                } else {
                    label(&paint.action())
                });
                let paint = if paint == Paint::Flatten { Paint::Height(before.level(pointer.cell)) } else { paint };
                if matches!(tool, Tool::Line | Tool::Rectangle | Tool::Ellipse) {
                    Kind::Shape(paint)
                } else {
                    let painted =
                        self.painted(&before, &before, &art, &paint, self.reach(&before, pointer, usize::MAX), pointer);
                    editor.apply(becomes(file, painted, pointer.cell))?;
                    if tool.has_size() { Kind::Stroke(paint) } else { Kind::Done }
                }
            }
        };
        let path = vec![within_reach(&before, pointer.cell)];
        self.gesture = Some(Gesture { before, start: pointer.clone(), path, kind });
        self.follow(editor, file, pointer)
    }

    fn grab(&mut self, editor: &mut Editor, map: &Map, id: &Id, adds: bool) -> Kind {
        self.area = None;
        if adds && self.selection.remove(id) {
            return Kind::Done;
        } else if !adds && !self.selection.contains(id) {
            self.selection.clear();
        }
        self.selection.insert(id.clone());
        editor.begin(&format!("Move {}", self.selection_name(map)));
        Kind::Move(map.clone())
    }

    fn place(
        &mut self,
        editor: &mut Editor,
        file: &FilePath,
        map: &Map,
        mut entity: Entity,
        pointer: &Pointer,
    ) -> Result<Kind, EditError> {
        self.check(map, ENTITIES)?;
        if self.snaps == pointer.control {
            entity.offset = entities::tidy(pointer.offset);
        }
        if !self.admits(map, entity.cell) {
            return Ok(Kind::Done);
        } else if let Some(other) = entities::in_the_way(map, &entity, &BTreeSet::new()) {
            self.tool = Tool::Select;
            return Ok(self.grab(editor, map, other, false));
        }
        let art = editor.art().clone();
        if let Some((misfit, _)) = misfit(map, &art, &entity, None) {
            return Err(EditError::Refused(format!("The {} does not fit there. {misfit}", words(&entity.kind))));
        }
        let mut easel = Easel::new(map, &art, &self.limits);
        self.selection = [entities::place(&mut easel, &entity, self.symmetry)].into();
        editor.begin(&format!("Place {}", self.selection_name(&easel.map)));
        editor.apply(becomes(file, easel.map.clone(), entity.cell))?;
        // Houses come by the street, but the next thing to do with a person is to give them something to say.
        if entity.text("character").is_some() || entity.kind == START_KIND {
            self.tool = Tool::Select;
        }
        Ok(Kind::Move(easel.map))
    }

    fn take_plant(
        &mut self,
        editor: &mut Editor,
        file: &FilePath,
        map: &Map,
        pointer: &Pointer,
    ) -> Result<Kind, EditError> {
        let pinned = pointer.entity.as_ref().filter(|id| map.entity(id).is_some_and(|entity| entity.kind == PROP_KIND));
        let art = editor.art().clone();
        self.deselect();
        let mut easel = Easel::new(map, &art, &self.limits);
        match (pinned, &pointer.plant) {
            (Some(id), _) => {
                self.check(map, ENTITIES)?;
                editor.begin("Remove a prop");
                easel.remove(id);
            }
            (None, Some(plant)) if pointer.shift => {
                self.check(map, "cover")?;
                editor.begin(&format!("Remove one {}", words(&plant.sprite)));
                entities::fell(&mut easel, plant);
            }
            (None, Some(plant)) => {
                self.check(map, "cover").and(self.check(map, ENTITIES))?;
                editor.begin(&format!("Pin one {}", words(&plant.sprite)));
                self.selection.insert(entities::pin(&mut easel, plant));
            }
            (None, None) => return Ok(Kind::Done),
        }
        editor.apply(becomes(file, easel.map.clone(), pointer.cell))?;
        Ok(Kind::Move(easel.map))
    }

    pub fn drag(&mut self, editor: &mut Editor, file: &FilePath, pointer: &Pointer) -> Result<(), EditError> {
        // Escape, undo or a refused edit may have closed the transaction under the gesture.
        let needs_no_edit = |gesture: &Gesture| matches!(gesture.kind, Kind::Enclose | Kind::Measure | Kind::Done);
        if let Some(gesture) = self.gesture.take_if(|gesture| !editor.is_in_transaction() && !needs_no_edit(gesture))
            && matches!(gesture.kind, Kind::Carry(_))
        {
            self.deselect();
        }
        let is_still = |gesture: &Gesture| {
            !matches!(gesture.kind, Kind::Move(_))
                && gesture.path.last() == Some(&within_reach(&gesture.before, pointer.cell))
        };
        if self.gesture.as_ref().is_none_or(is_still) { Ok(()) } else { self.follow(editor, file, pointer) }
    }

    fn follow(&mut self, editor: &mut Editor, file: &FilePath, pointer: &Pointer) -> Result<(), EditError> {
        let Some(mut gesture) = self.gesture.take() else { return Ok(()) };
        let Gesture { before, start, path, kind } = &mut gesture;
        let (art, grid) = (editor.art().clone(), before.grid());
        let (from, last, to) = (path[0], path[path.len() - 1], within_reach(before, pointer.cell));
        if matches!(kind, Kind::Route(_)) {
            routes::extend(grid, path, to);
        } else if to != last {
            path.push(to);
        }
        let by: Vec2 = grid.centre(to) - grid.centre(from);
        let changed = match kind {
            Kind::Stroke(paint) if to != last => {
                let cells = self.brush.swept(grid, last, to, self.strokes);
                Some(self.painted(&map_of(editor, file)?, before, &art, paint, cells, pointer))
            }
            Kind::Shape(paint) => {
                let cells = match self.tool {
                    Tool::Rectangle => self.brush.frayed(grid, shapes::rectangle(from, to), self.strokes),
                    Tool::Ellipse => self.brush.frayed(grid, shapes::ellipse(grid, from, to), self.strokes),
                    _ => self.brush.swept(grid, from, to, self.strokes),
                };
                let cells =
                    if self.brush.is_hollow && self.tool != Tool::Line { shapes::rim(grid, &cells) } else { cells };
                Some(self.painted(before, before, &art, paint, cells, pointer))
            }
            Kind::Wall => {
                let (mut easel, cells) =
                    (Easel::new(before, &art, &self.limits), walls::run(grid, [from, to], pointer.shift));
                for image in self.symmetry.images(before) {
                    let cells = cells.iter().map(|&cell| image.of(cell)).filter(|&cell| self.admits(before, cell));
                    cells.for_each(|cell| self.paint.apply(&mut easel, before, cell));
                }
                Some(easel.map)
            }
            Kind::Route(route) => {
                let (mut easel, whole) = (Easel::new(before, &art, &self.limits), route.joined(before, &art, path));
                for image in self.symmetry.images(before) {
                    route.lay(
                        &mut easel,
                        before,
                        whole.iter().map(|&cell| image.of(cell)).filter(|&cell| self.admits(before, cell)),
                    );
                }
                Some(easel.map)
            }
            Kind::Move(held) => {
                let (snaps, mut easel) =
                    (self.snaps != pointer.control && self.tool != Tool::Tree, Easel::new(held, &art, &self.limits));
                let by = if snaps { by } else { by + pointer.offset - start.offset };
                entities::shift(&mut easel, &self.selection, by, snaps).then_some(easel.map)
            }
            Kind::Waypoint(id, index) if before.contains(to) => Some(waypoints::moved(before, id, *index, to)),
            Kind::Carry(middle) if to != last => self.set_down(&art, grid.cell_at(grid.centre(*middle) + by)),
            Kind::Measure => {
                self.ruler = Some([from, to]);
                None
            }
            _ => None,
        };
        self.gesture = Some(gesture);
        changed.map_or(Ok(()), |map| editor.apply(becomes(file, map, to)))
    }

    pub fn release(&mut self, editor: &mut Editor, file: &FilePath) {
        let Some(gesture) = self.gesture.take() else { return editor.commit() };
        match gesture.kind {
            Kind::Stroke(_) | Kind::Shape(_) => self.anchor = gesture.path.last().copied(),
            Kind::Enclose => self.enclose(&gesture),
            Kind::Carry(_) if !editor.is_in_transaction() => self.deselect(),
            _ => {}
        }
        self.strokes += 1;
        // A gesture that comes to nothing leaves nothing to undo.
        if map_of(editor, file).is_ok_and(|map| map == gesture.before) {
            editor.cancel();
        }
        editor.commit();
    }

    /// Shift adds to the selection, and Control takes from it.
    fn enclose(&mut self, Gesture { before: map, start, path, .. }: &Gesture) {
        let mut cells = match self.tool {
            Tool::Wand => self.reach(map, start, usize::MAX),
            Tool::Lasso => shapes::lasso(map.grid(), path),
            _ => shapes::rectangle(path[0], path[path.len() - 1]),
        };
        // A plain click is the way to select nothing.
        let (is_click, builds) = (path.len() == 1 && self.tool != Tool::Wand, start.shift || start.control);
        cells.retain(|&cell| self.limits.admits(map, cell) && (!is_click || builds));
        let (drawn, old) = (Area::new(&cells), self.area.take().filter(|_| builds));
        let is_in = |area: &Option<Area>, cell: Cell| area.as_ref().is_some_and(|area| area.contains(cell));
        let keeps = |was: bool, cell: Cell| {
            if start.control { was && !is_in(&drawn, cell) } else { was || is_in(&drawn, cell) }
        };
        let was = std::mem::take(&mut self.selection);
        let entities = map.entities().filter(|(id, entity)| keeps(builds && was.contains(id), entity.cell));
        self.selection = entities.filter(|_| self.limits.allows(ENTITIES)).map(|(id, _)| id.clone()).collect();
        if self.tool != Tool::Select {
            cells.extend(old.iter().flat_map(Area::cells));
            cells.retain(|&cell| keeps(is_in(&old, cell), cell));
            self.area = Area::new(&cells);
        }
        self.lifted = None;
    }

    /// The outline of the selection that is being drawn, as points on the ground.
    pub fn sketch(&self) -> Vec<Vec2> {
        let Some(Gesture { before, path, kind: Kind::Enclose, .. }) = &self.gesture else { return Vec::new() };
        let (a, b) = (before.grid().centre(path[0]), before.grid().centre(path[path.len() - 1]));
        let (low, high) = (a.min(b) - 0.5, a.max(b) + 0.5);
        match self.tool {
            Tool::Lasso => path.iter().map(|&cell| before.grid().centre(cell)).collect(),
            Tool::Wand => Vec::new(),
            _ if path.len() == 1 => Vec::new(),
            _ => vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)],
        }
    }

    /// Whether the pointer is in the middle of a gesture.
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    /// The map as a click with the stamp or the tile in hand would leave it.
    pub fn preview(&self, map: &Map, art: &Art, pointer: &Pointer) -> Option<Map> {
        if self.holds_tile() {
            return Some(self.painted(map, map, art, &self.paint, vec![pointer.cell], pointer));
        }
        let stamp = self.stamp.as_ref().filter(|_| self.tool == Tool::Stamp && map.contains(pointer.cell))?;
        let (mut easel, mut copy) = (Easel::new(map, art, &self.limits), stamp.clone());
        let mut laid: BTreeSet<Cell> = BTreeSet::new();
        for image in self.symmetry.images(map).into_iter().filter(|image| laid.insert(image.of(pointer.cell))) {
            copy.turn = image.turn * stamp.turn;
            copy.lay(&mut easel, image.of(pointer.cell), true);
        }
        Some(easel.map)
    }

    /// `map` with the cells and their mirror images painted, or erased by the eraser.
    fn painted(&self, map: &Map, before: &Map, art: &Art, paint: &Paint, cells: Vec<Cell>, pointer: &Pointer) -> Map {
        let (mut easel, cells) = (Easel::new(map, art, &self.limits), self.brush.thinned(cells, self.strokes));
        for (copy, image) in self.symmetry.images(map).into_iter().enumerate() {
            let paint = paint.turned(image.turn);
            let cells = cells.iter().map(|&cell| image.of(cell)).filter(|&cell| self.admits(before, cell));
            if paint.is_entity() && self.tool != Tool::Erase {
                cells
                    .filter_map(|cell| paint.entity(map, art, cell))
                    .for_each(|mark| entities::mark(&mut easel, entities::on_side(mark, copy)));
            } else if paint.is_entity() {
                let swept = Area::new(&cells.collect::<Vec<Cell>>());
                let is_hit = |id: &Id, entity: &Entity| {
                    pointer.entity.as_ref() == Some(id)
                        || swept.as_ref().is_some_and(|swept| swept.contains(entity.cell))
                };
                map.entities().filter(|(id, entity)| is_hit(id, entity)).for_each(|(id, _)| easel.remove(id));
            } else if self.tool == Tool::Erase {
                cells.for_each(|cell| {
                    paint.eraser(before, art, cell).iter().for_each(|eraser| eraser.apply(&mut easel, before, cell))
                });
            } else {
                cells.for_each(|cell| paint.apply(&mut easel, before, cell));
            }
        }
        easel.map
    }
}

/// Near the horizon, a pointer that has left the map is a very long way off.
fn within_reach(map: &Map, cell: Cell) -> Cell {
    let margin = LARGEST_BRUSH as i32;
    Cell::new(cell.x.clamp(-margin, map.width() as i32 + margin), cell.y.clamp(-margin, map.height() as i32 + margin))
}
