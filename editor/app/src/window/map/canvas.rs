//! The map canvas: its camera, and the pointer as the tools see it.

use std::collections::BTreeMap;

use cartouche_editor::maps::{ENTITIES, Limits, Paint, Pointer, Stamp, Symmetry, Tool};
use cartouche_formats::look::Projection;
use cartouche_formats::map::{BLANK, Cell, Entity, LayerId, Map};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::art::NO_COVER;
use cartouche_runtime::hud::{Lens, Viewport};
use cartouche_runtime::knowledge::words;
use cartouche_runtime::render::{Camera, Figure, Scene};
use cartouche_runtime::world::{self, figure_of};
use egui::{CursorIcon, Event, Key, PointerButton, Pos2, Rect, Response, Sense, Ui};
use egui_phosphor::regular as icon;
use glam::{Vec2, vec2};

use super::guides::{self, Ruler};
use super::minimap::Chart;
use super::overlay::Tinter;
use super::view::Clock;
use super::{marks, options, toolbars};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{ON_MAP, to_colour, tokens};
use crate::window::widgets;

/// A fill larger than this is not outlined before it is made.
const MOST_OUTLINED: usize = 4000;

#[derive(Default)]
pub struct Canvas {
    viewport: Viewport,
    /// A map with no camera of its own yet is fitted to the view.
    cameras: BTreeMap<FilePath, Camera>,
    shown: Option<(Rect, Camera)>,
    is_pressing: bool,
    clock: Clock,
    tinter: Tinter,
    ruler: Ruler,
    chart: Chart,
    /// The map as the held stamp or tile would leave it. Kept, because each laying gives new ids.
    stamped: Option<(Stamping, Option<Map>)>,
}

type Stamping = (FilePath, u64, Cell, Option<Stamp>, Paint, Symmetry, Limits);

impl Canvas {
    pub fn fit(&mut self, desk: &Desk) {
        self.cameras.retain(|file, _| Some(file) != desk.map.as_ref());
    }

    pub fn cell_on_screen(&self, desk: &Desk, cell: Cell) -> Option<Pos2> {
        let ((rect, camera), (_, map)) = self.shown.zip(desk.open_map())?;
        Some(Lens { map, art: desk.editor.art(), camera, rect }.screen(map.grid().centre(cell)))
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, has_keys: bool) {
        let Some(file) = desk.open_map().map(|(file, _)| file.clone()) else {
            ui.painter().rect_filled(ui.max_rect(), 0.0, tokens(ui).canvas);
            let button = |ui: &mut Ui| {
                drop(Command::NewMap.show_as(ui, desk, Command::NewMap.labelled("New map").main().tall()))
            };
            return widgets::empty(
                ui,
                icon::MAP_TRIFOLD,
                "The project has no map yet. Make one, or drop a Wesnoth map here.",
                button,
            );
        };
        toolbars::lock_notice(ui, desk, &file);
        ui.spacing_mut().item_spacing.y = 0.0;
        options::show(ui, desk);
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Map canvas"));
        let is_panning = !self.is_pressing
            && (response.dragged_by(PointerButton::Middle)
                || (has_keys && ui.input(|input| input.key_down(Key::Space))));
        let Some(camera) = self.steer(ui, &response, desk, &file, is_panning) else { return };
        self.shown = Some((rect, camera));
        desk.site.is_pointed = false;
        let pointer = if is_panning { None } else { self.use_tool(ui, &response, desk, &file, camera) };
        ui.scope_builder(egui::UiBuilder::new().max_rect(rect), |ui| {
            ui.shrink_clip_rect(rect);
            self.draw(ui, rect, desk, &file, camera, pointer.as_ref());
        });
        toolbars::show(ui, rect, desk);
        if let Some((_, map)) = desk.open_map().filter(|_| desk.shows_minimap)
            && let Some(focus) =
                self.chart.show(ui, &Lens { map, art: desk.editor.art(), camera, rect }, desk.editor.art())
        {
            self.cameras.insert(file, Camera { focus, ..camera });
            ui.ctx().request_repaint();
        }
        if response.hovered() || self.is_pressing {
            ui.set_cursor_icon(match desk.tools.tool {
                _ if is_panning => CursorIcon::Grabbing,
                Tool::Select if pointer.is_some_and(|pointer| pointer.entity.is_some()) => CursorIcon::Grab,
                Tool::Select => CursorIcon::Default,
                _ => CursorIcon::Crosshair,
            });
        }
        if desk.status.hint.is_empty() {
            desk.status.hint = desk.tools.hint();
        }
    }

    /// Pans and zooms.
    fn steer(
        &mut self,
        ui: &Ui,
        response: &Response,
        desk: &mut Desk,
        file: &FilePath,
        is_panning: bool,
    ) -> Option<Camera> {
        let wanted = desk.wishes.cell_in_view.take();
        let (map, rect) = (desk.open_map()?.1, response.rect);
        let (viewport, projection) = (vec2(rect.width(), rect.height()), desk.view.projection(desk.editor.project()));
        let before = self
            .cameras
            .get(file)
            .map_or_else(|| fitted(map, viewport, projection), |own| Camera { viewport, projection, ..*own });
        let mut camera = before;
        let local = |point: Pos2| vec2(point.x - rect.min.x, point.y - rect.min.y);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_panning && response.dragged()) {
            camera.pan(local(pointer - response.drag_delta()), local(pointer));
        }
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 260.0).exp2());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            // A map is never zoomed out of sight.
            let smallest = Camera::framing(map, viewport, projection).cell_size / 3.0;
            camera.zoom_at(local(pointer), factor.max((smallest / camera.cell_size).min(1.0)));
        }
        if let Some(place) = wanted.map(|cell| map.grid().centre(cell))
            && !rect.shrink(24.0).contains(Lens { map, art: desk.editor.art(), camera, rect }.screen(place))
        {
            camera.focus = place;
        }
        // A stroke that raises the skyline must not move a fitted view under the pointer.
        if camera != before || self.is_pressing {
            let corner = map.grid().centre(Cell::new(map.width() as i32, map.height() as i32));
            camera.focus = camera.focus.clamp(Vec2::splat(-4.0), corner + 4.0);
            self.cameras.insert(file.clone(), camera);
        }
        Some(camera)
    }

    /// Passes presses and drags to the tool. Returns the pointer, if it is on the canvas.
    fn use_tool(
        &mut self,
        ui: &Ui,
        response: &Response,
        desk: &mut Desk,
        file: &FilePath,
        camera: Camera,
    ) -> Option<Pointer> {
        let (events, keys, is_down) =
            ui.input(|input| (input.events.clone(), input.modifiers, input.pointer.primary_down()));
        let locate = |desk: &Desk, point: Pos2| pointer_at(desk, camera, response.rect, point, keys);
        // Every move counts, so that a quick curve is not cut short on a slow frame.
        for event in events {
            let done = match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }
                    if response.is_pointer_button_down_on() =>
                {
                    (self.is_pressing, desk.aside) = (true, None);
                    locate(desk, pos).map(|pointer| desk.tools.press(&mut desk.editor, file, &pointer))
                }
                Event::PointerMoved(pos) if self.is_pressing => {
                    locate(desk, pos).map(|pointer| desk.tools.drag(&mut desk.editor, file, &pointer))
                }
                _ => None,
            };
            desk.report(done.transpose());
        }
        if self.is_pressing && !is_down {
            self.is_pressing = false;
            desk.tools.release(&mut desk.editor, file);
        }
        let pointer = locate(desk, response.hover_pos().or(response.interact_pointer_pos())?)?;
        let cell = desk
            .entity()
            .filter(|(_, id, _)| pointer.entity.as_ref() == Some(id))
            .map_or(pointer.cell, |(.., entity)| entity.cell);
        if desk.open_map()?.1.contains(cell) {
            desk.site.point(file, cell, response.clicked() && desk.tools.tool == Tool::Select);
        }
        if response.secondary_clicked() {
            let map = desk.open_map()?.1.clone();
            desk.tools.pick(&map, &pointer);
        }
        if let Some(title) = desk
            .entity()
            .and_then(|(_, _, entity)| entity.text("talk").map(String::from))
            .filter(|_| response.double_clicked() && desk.tools.tool == Tool::Select)
        {
            desk.go_to_title(&title);
        }
        Some(pointer)
    }

    fn draw(
        &mut self,
        ui: &Ui,
        rect: Rect,
        desk: &mut Desk,
        file: &FilePath,
        camera: Camera,
        pointer: Option<&Pointer>,
    ) {
        let Some((_, real)) = desk.open_map() else { return };
        let (project, art, tools) = (desk.editor.project(), desk.editor.art(), &desk.tools);
        let at_rest = pointer.filter(|pointer| !self.is_pressing && real.contains(pointer.cell));
        let stamped = at_rest.and_then(|pointer| self.stamped(desk, pointer));
        let map = &tools.limits.shown(stamped.as_ref().unwrap_or(real));
        let lens = Lens { map, art, camera, rect };

        let hovered = pointer
            .and_then(|pointer| pointer.entity.as_ref())
            .filter(|_| matches!(tools.tool, Tool::Select | Tool::Pick | Tool::Tree));
        let figure = |&(id, entity): &(&Id, &Entity)| {
            let outline = tools
                .selection
                .contains(id)
                .then_some(ON_MAP.accent)
                .or((Some(id) == hovered).then_some(ON_MAP.strong));
            Figure {
                outline: outline.map(to_colour),
                opacity: if world::is_marker(art, entity) { 0.8 } else { 1.0 },
                ..figure_of(project, art, map, id, entity)
            }
        };
        let [first, last] = marks::cells_in_view(&lens, 12);
        let is_near = |cell: Cell| (first.x..=last.x).contains(&cell.x) && (first.y..=last.y).contains(&cell.y);
        let shows_entities = !tools.limits.hidden.contains(ENTITIES);
        let entities: Vec<(&Id, &Entity)> =
            map.entities().filter(|(_, entity)| shows_entities && is_near(entity.cell)).collect();
        let mut figures: Vec<Figure> = entities.iter().map(figure).collect();
        figures.extend(at_rest.and_then(|pointer| foretaste(desk, map, pointer)));

        let scene = Scene {
            figures: &figures,
            time: self.clock.tick(ui, desk.view.animates),
            grid: desk.view.shows_grid,
            background: to_colour(tokens(ui).canvas).0,
            look: project.look(),
            wash: self.tinter.wash(ui, desk, &lens, pointer.map(|pointer| pointer.cell)),
            ..Scene::new(map, camera)
        };
        desk.stage.paint(ui.painter(), rect, &mut self.viewport, &scene);

        self.tinter.legend(ui, desk, rect);
        guides::show(ui, desk, &lens, &entities);
        super::living::show(ui, desk, &lens, file, at_rest);
        self.ruler.show(ui, desk, &lens);
        marks::entities(ui, desk, &lens, file, entities.into_iter().zip(&figures), hovered);
        let Some(pointer) = pointer.filter(|pointer| map.contains(pointer.cell) || tools.tool.has_size()) else {
            return;
        };
        if tools.tool != Tool::Tree && (!self.is_pressing || tools.tool.has_size()) {
            marks::outline(
                ui,
                &lens,
                &tools.footprint(map, pointer, MOST_OUTLINED),
                marks::footprint_colour(tools.tool),
            );
        }
        if map.contains(pointer.cell) {
            (desk.status.readout, desk.status.cell) = (describe(real, pointer.cell), Some(pointer.cell));
        }
    }

    fn stamped(&mut self, desk: &Desk, pointer: &Pointer) -> Option<Map> {
        let ((file, map), tools) = (desk.open_map()?, &desk.tools);
        let stamp = tools.stamp.clone().filter(|_| tools.tool == Tool::Stamp);
        if stamp.is_none() && !tools.holds_tile() {
            return None;
        }
        let key = (
            file.clone(),
            desk.editor.revision(),
            pointer.cell,
            stamp,
            tools.paint.clone(),
            tools.symmetry,
            tools.limits.clone(),
        );
        self.stamped.take_if(|(own, _)| *own != key);
        self.stamped.get_or_insert_with(|| (key, tools.preview(map, desk.editor.art(), pointer))).1.clone()
    }
}

/// The whole map, clear of the strip of tools.
fn fitted(map: &Map, viewport: Vec2, projection: Projection) -> Camera {
    const STRIP: Vec2 = vec2(72.0, 0.0);
    let mut camera = Camera { viewport, ..Camera::framing(map, (viewport - STRIP).max(viewport / 2.0), projection) };
    camera.pan(viewport / 2.0, (viewport + STRIP) / 2.0);
    camera
}

/// The entity that a click would place, or the outline of the plant that it would take.
fn foretaste(desk: &Desk, map: &Map, pointer: &Pointer) -> Option<Figure> {
    if let Some(plant) = pointer.plant.as_ref().filter(|_| pointer.entity.is_none()) {
        let outline = Some(to_colour(if pointer.shift { ON_MAP.error } else { ON_MAP.strong }));
        return Some(Figure {
            variant: plant.variant,
            size: plant.size,
            outline,
            opacity: 0.0,
            ..Figure::new(&plant.sprite, plant.position)
        });
    }
    let mut ghost = desk.tools.held_entity(map, desk.editor.art(), pointer.cell)?;
    if desk.tools.snaps == pointer.control {
        ghost.offset = pointer.offset;
    }
    desk.tools.tool.paints().then(|| Figure {
        opacity: 0.6,
        ..figure_of(desk.editor.project(), desk.editor.art(), map, &"ghost".into(), &ghost)
    })
}

fn pointer_at(desk: &Desk, camera: Camera, rect: Rect, point: Pos2, keys: egui::Modifiers) -> Option<Pointer> {
    let (map, art) = (&desk.tools.limits.shown(desk.open_map()?.1), desk.editor.art());
    let lens = Lens { map, art, camera, rect };
    let place = lens.ground(point);
    let (cell, may_touch) = (map.grid().cell_at(place), desk.tools.limits.allows(ENTITIES));
    let near = || {
        map.entities().filter(|(_, entity)| {
            may_touch && entity.cell.x.abs_diff(cell.x).max(entity.cell.y.abs_diff(cell.y)) < 6 + 3 * entity.size as u32
        })
    };
    let figures: Vec<Figure> =
        near().map(|(id, entity)| figure_of(desk.editor.project(), art, map, id, entity)).collect();
    Some(Pointer {
        cell,
        offset: place - map.grid().centre(cell),
        entity: desk
            .stage
            .figure_at(&lens, &figures, point)
            .and_then(|index| near().nth(index))
            .or_else(|| map.entities().find(|(_, entity)| may_touch && marks::is_on_edge(&lens, entity, point)))
            .map(|(id, _)| id.clone()),
        plant: (desk.tools.tool == Tool::Tree).then(|| desk.stage.plant_at(&lens, point)).flatten(),
        shift: keys.shift,
        control: keys.command,
    })
}

fn describe(map: &Map, cell: Cell) -> String {
    let land = [LayerId::BIOME, LayerId::GROUND, LayerId::COVER].map(|layer| words(map.get(layer, cell)));
    let region = map.entity(&(&**map.get(LayerId::REGION, cell)).into()).map(world::name_of);
    let own = map.layers().filter(|(id, layer)| !id.is_standard() && &**layer.get(cell) != BLANK);
    let parts = [cell.to_string()]
        .into_iter()
        .chain(land.into_iter().filter(|name| name != NO_COVER))
        .chain([format!("height {}", map.level(cell))]);
    parts
        .chain(region)
        .chain(own.map(|(_, layer)| format!("{} {}", words(layer.name()), layer.get(cell))))
        .collect::<Vec<String>>()
        .join(" · ")
}
