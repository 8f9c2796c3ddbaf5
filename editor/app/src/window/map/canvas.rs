//! The map canvas: its camera, and the pointer as the tools see it.

use std::collections::BTreeMap;

use cartouche_editor::maps::{Paint, Pointer, Tool};
use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_formats::{FilePath, Id};
use cartouche_runtime::hud::{Lens, Viewport};
use cartouche_runtime::knowledge::words;
use cartouche_runtime::render::{Camera, Figure, Scene};
use cartouche_runtime::world::{self, figure_of};
use egui::{CursorIcon, Event, Key, PointerButton, Pos2, Rect, Response, Sense, Ui};
use egui_phosphor::regular as icon;
use glam::{Vec2, vec2};

use super::{marks, toolbars};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets;

/// Water and trees move for this long after the last input.
const LIVELY_SECONDS: f32 = 3.0;
/// A fill larger than this is not outlined before it is made.
const MOST_OUTLINED: usize = 4000;

#[derive(Default)]
pub struct Canvas {
    viewport: Viewport,
    /// A map with no camera of its own yet is fitted to the view.
    cameras: BTreeMap<FilePath, Camera>,
    shown: Option<(Rect, Camera)>,
    is_pressing: bool,
    time: f32,
    lively_for: f32,
}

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
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Map canvas"));
        let is_panning = !self.is_pressing
            && (response.dragged_by(PointerButton::Middle)
                || (has_keys && ui.input(|input| input.key_down(Key::Space))));
        let Some(camera) = self.steer(ui, &response, desk, &file, is_panning) else { return };
        self.shown = Some((rect, camera));
        let pointer = if is_panning { None } else { self.use_tool(ui, &response, desk, &file, camera) };
        self.draw(ui, rect, desk, &file, camera, pointer.as_ref());
        toolbars::show(ui, rect, desk);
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
        let (viewport, top_down) = (vec2(rect.width(), rect.height()), desk.is_top_down);
        let before = self
            .cameras
            .get(file)
            .map_or_else(|| Camera::framing(map, viewport, top_down), |own| Camera { viewport, top_down, ..*own });
        let mut camera = before;
        let local = |point: Pos2| vec2(point.x - rect.min.x, point.y - rect.min.y);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_panning && response.dragged()) {
            camera.pan(local(pointer - response.drag_delta()), local(pointer));
        }
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 260.0).exp2());
        if let Some(pointer) = response.hover_pos().filter(|_| factor != 1.0) {
            // A map is never zoomed out of sight.
            let smallest = Camera::framing(map, viewport, top_down).cell_size / 3.0;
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
        let (events, shift, is_down) =
            ui.input(|input| (input.events.clone(), input.modifiers.shift, input.pointer.primary_down()));
        let locate = |desk: &Desk, point: Pos2| pointer_at(desk, camera, response.rect, point, shift);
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
        let (seconds, had_input) = ui.input(|input| (input.stable_dt.min(0.1), !input.events.is_empty()));
        self.lively_for =
            if had_input && !desk.stage.is_software() { LIVELY_SECONDS } else { self.lively_for - seconds };
        if self.lively_for > 0.0 {
            self.time += seconds;
            ui.ctx().request_repaint();
        }
        let Some((_, map)) = desk.open_map() else { return };
        let (project, art, tools) = (desk.editor.project(), desk.editor.art(), &desk.tools);
        let hovered = pointer
            .and_then(|pointer| pointer.entity.as_ref())
            .filter(|_| matches!(tools.tool, Tool::Select | Tool::Pick));
        let figure = |(id, entity): (&Id, &Entity)| {
            let highlight = if Some(id) == hovered || Some(id) == tools.selection.as_ref() { 0.4 } else { 0.0 };
            Figure {
                highlight,
                opacity: if world::is_marker(art, entity) { 0.8 } else { 1.0 },
                ..figure_of(project, art, map, id, entity)
            }
        };
        let mut figures: Vec<Figure> = map.entities().map(figure).collect();
        let pointer = pointer.filter(|pointer| map.contains(pointer.cell) || tools.tool == Tool::Brush);
        if let (Tool::Brush | Tool::Fill, Paint::Entity { kind, character }, Some(pointer), false) =
            (tools.tool, &tools.paint, pointer, self.is_pressing)
        {
            let ghost = Entity::new(kind, pointer.cell).with("character", character.as_deref().unwrap_or_default());
            figures.extend(
                map.contains(pointer.cell)
                    .then(|| Figure { opacity: 0.6, ..figure_of(project, art, map, &"ghost".into(), &ghost) }),
            );
        }
        let [red, green, blue, _] = tokens(ui).canvas.to_array();
        let scene = Scene {
            map,
            camera,
            figures: &figures,
            time: self.time,
            grid: desk.shows_grid,
            background: [red, green, blue],
        };
        desk.stage.paint(ui.painter(), rect, &mut self.viewport, &scene);

        let lens = Lens { map, art, camera, rect };
        marks::entities(ui, desk, &lens, file, &figures, hovered);
        let Some(pointer) = pointer else { return };
        marks::outline(
            ui,
            &lens,
            &tools.footprint(file, map, pointer, MOST_OUTLINED),
            marks::footprint_colour(tools.tool),
        );
        if map.contains(pointer.cell) {
            (desk.status.readout, desk.status.cell) = (describe(map, pointer.cell), Some(pointer.cell));
        }
    }
}

fn pointer_at(desk: &Desk, camera: Camera, rect: Rect, point: Pos2, shift: bool) -> Option<Pointer> {
    let (map, art) = (desk.open_map()?.1, desk.editor.art());
    let lens = Lens { map, art, camera, rect };
    let cell = map.grid().cell_at(lens.ground(point));
    let near =
        || map.entities().filter(|(_, entity)| entity.cell.x.abs_diff(cell.x).max(entity.cell.y.abs_diff(cell.y)) < 6);
    let figures: Vec<Figure> =
        near().map(|(id, entity)| figure_of(desk.editor.project(), art, map, id, entity)).collect();
    let entity =
        desk.stage.figure_at(&lens, &figures, point).and_then(|index| near().nth(index)).map(|(id, _)| id.clone());
    Some(Pointer { cell, entity, shift })
}

fn describe(map: &Map, cell: Cell) -> String {
    let [biome, ground, cover] =
        [LayerId::BIOME, LayerId::GROUND, LayerId::COVER].map(|layer| words(map.get(layer, cell)));
    let cover = if cover == cartouche_runtime::art::NO_COVER { String::new() } else { format!(" · {cover}") };
    format!("{cell} · {biome} · {ground}{cover} · height {}", map.level(cell))
}
