//! The map in play: the camera that follows the party, and the pointer and keys that lead it.

use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::{Colour, Id};
use egui::{Align2, Key, Response, Stroke, Ui};
use egui_phosphor::regular as icon;
use glam::{Vec2, vec2};

use super::{Host, Lens, Stage, Viewport, fog, icon_font, look, strong_font};
use crate::render::{Camera, Figure, Scene};
use crate::world::{self, Game, Input, Party};

/// For a project that names no leader.
const LEADER_FIGURE: &str = "figure-surveyor";

/// The room over a figure that its mark takes. A click there is a click on the figure.
const MARK: egui::Vec2 = egui::vec2(32.0, 36.0);

#[derive(Default)]
pub(super) struct Walking {
    viewport: Viewport,
    focus: Option<Vec2>,
    /// Where the map was last drawn, and how.
    pub shown: Option<(egui::Rect, Camera)>,
    /// The wheel's zoom, in doublings.
    zoom: f32,
    /// Seconds, for wind and water.
    time: f32,
    /// The way to the cell under the pointer, which is searched once and not on every frame.
    route: Option<Route>,
    /// The map that the focus is on.
    map: String,
    /// A motion that the camera is making, and its seconds so far.
    camera_move: Option<(String, f32)>,
    /// Where each companion is, in the file behind the leader.
    file: Vec<Vec2>,
    skirmish: super::skirmish::Skirmishing,
    pub sounds: Vec<String>,
}

struct Route {
    ends: (Cell, Cell),
    map: Arc<Map>,
    path: Option<Vec<Cell>>,
}

impl Walking {
    pub fn reset(&mut self) {
        (self.focus, self.route, self.camera_move, self.time, self.file, self.skirmish) = Default::default();
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        stage: &Stage,
        game: &mut Game,
        host: &Host<'_>,
        scale: f32,
    ) {
        let (seconds, has_keys) =
            (if host.is_held { 0.0 } else { ui.input(|input| input.unstable_dt.min(0.25)) }, host.has_keys);
        // A glance is not played, so its map does not live.
        game.tick(if host.is_glance && game.is_alive() && game.party().is_some_and(|own| own.path.is_empty()) {
            0.0
        } else {
            seconds
        });
        self.sounds = self.skirmish.follow(game, seconds);
        let (Some(party), Some(map)) = (game.party().cloned(), game.map().cloned()) else { return };
        let build = game.build().clone();
        if std::mem::replace(&mut self.map, party.map.clone()) != party.map {
            self.reset();
        }
        self.camera_move = game.take_camera_move().map(|name| (name, 0.0)).or(self.camera_move.take());
        let pose = self.camera_move.take().and_then(|(name, so_far)| {
            let motion = build.art.definitions().motions.get(&name).filter(|motion| so_far < motion.seconds)?;
            self.camera_move = Some((name, so_far + seconds));
            Some(motion.pose(so_far))
        });
        let is_free = game.talk().is_none() && game.ending().is_none() && !host.is_held && !game.is_in_battle();
        let rect = response.rect;
        if response.hovered() {
            self.zoom = (self.zoom + ui.input(|input| input.smooth_scroll_delta.y) / 300.0).clamp(-1.3, 0.8);
        }
        let cell_size =
            (70.0 * scale).min(rect.height() / 5.0) * self.zoom.exp2() * if game.is_in_battle() { 0.8 } else { 1.0 };
        let wanted = focus_on(
            &map,
            game.focus().map_or(party.position, |cell| map.grid().centre(cell)),
            vec2(rect.width(), rect.height()) / cell_size,
            game.talk().is_some(),
        );
        let behind = self.focus.filter(|focus| focus.distance(wanted) > 0.02);
        let focus = *self.focus.insert(behind.map_or(wanted, |focus| focus.lerp(wanted, 1.0 - (-5.0 * seconds).exp())));
        // A game that nobody is playing stands still, and costs no frames. So does one on a software driver,
        // where wind and water alone would take every core.
        let is_lively = (has_keys && game.ending().is_none() && !stage.is_software())
            || (game.is_alive() && !host.is_glance && (has_keys || game.is_in_battle()));
        if !host.is_held
            && (behind.is_some() || !party.path.is_empty() || pose.is_some() || is_lively || game.is_astir())
        {
            self.time += seconds;
            ui.ctx().request_repaint();
        }
        let time = self.time;

        let game_look = build.project.look();
        let camera =
            Camera { focus, cell_size, viewport: vec2(rect.width(), rect.height()), projection: game_look.camera }
                .moved(pose.unwrap_or_default());
        self.shown = Some((rect, camera));
        let lens = Lens { map: &map, art: &build.art, camera, rect };

        let fighting = Vec::from_iter(game.skirmish().into_iter().flat_map(|own| own.entities()));
        let (shown, mut figures): (Vec<(&Id, &Entity)>, Vec<Figure>) = game
            .entities()
            .filter(|(id, entity)| game.has_seen(game.cell_of(id, entity)) && !fighting.contains(id))
            .filter_map(|(id, entity)| Some(((id, entity), figure(game, &map, id, entity)?)))
            .unzip();
        let pointer = response.hover_pos().filter(|_| is_free);
        let responds = |&index: &usize| game.responds(shown[index].1);
        let is_under_mark = |index: &usize| {
            let figure =
                Some(&figures[*index]).filter(|own| own.opacity > 0.0 && rect.contains(lens.screen(own.position)));
            let mark = |own: &Figure| {
                Align2::CENTER_BOTTOM.anchor_size(stage.figure_rect(&lens, own).center_top(), MARK * scale)
            };
            figure.zip(pointer).is_some_and(|(own, pointer)| mark(own).contains(pointer))
        };
        let hovered = pointer.and_then(|pointer| {
            stage
                .figure_at(&lens, &figures, pointer)
                .filter(responds)
                .or_else(|| (0..figures.len()).filter(responds).find(is_under_mark))
        });
        let goal = hovered
            .map(|index| game.cell_of(shown[index].0, shown[index].1))
            .or(pointer.map(|pointer| map.grid().cell_at(lens.ground(pointer))));
        hovered
            .iter()
            .for_each(|&index| figures[index].outline = Some(Colour([look::GOLD.r(), look::GOLD.g(), look::GOLD.b()])));
        let flames =
            shown.iter().zip(&figures).flat_map(|((_, entity), figure)| world::flames(&build.art, figure, entity));
        figures.extend(
            Vec::from_iter(flames)
                .into_iter()
                .chain(self.party_figures(game, &party))
                .chain(self.skirmish.figures(game, &lens)),
        );
        let wash = fog::wash(game, &map, &camera);
        let background = [look::NIGHT.r(), look::NIGHT.g(), look::NIGHT.b()];
        stage.paint(
            ui.painter(),
            rect,
            &mut self.viewport,
            &Scene {
                figures: &figures,
                time,
                background,
                look: game_look,
                wash: wash.as_ref(),
                ..Scene::new(&map, camera)
            },
        );
        if !is_free {
            self.route = None;
            if game.talk().is_none() && !host.is_held {
                self.skirmish.show(ui, response, &lens, game, (has_keys, scale));
            }
            return;
        }

        for (index, ((id, entity), figure)) in shown.into_iter().zip(&figures).enumerate() {
            if let Some(actor) = game.actor(id).filter(|_| entity.kind == world::ENCOUNTER_KIND) {
                let watch = world::Watch::of(entity, actor.stride.cell, actor.stride.facing);
                let colour = look::BAD.gamma_multiply(if actor.is_chasing { 0.75 } else { 0.4 });
                for cell in watch.cells(world::Land { map: &map, art: &build.art }).filter(|&cell| game.has_seen(cell))
                {
                    ui.painter().circle_filled(lens.screen(map.grid().centre(cell)), cell_size / 11.0, colour);
                }
            }
            if game.responds(entity) && figure.opacity > 0.0 && rect.contains(lens.screen(figure.position)) {
                let name = (hovered == Some(index)).then(|| game.phrasebook().name(&world::name_of(entity)).to_owned());
                let symbol = match game.talk_of(entity) {
                    _ if entity.kind == world::ENCOUNTER_KIND => icon::SWORD,
                    _ if let Some(key) = entity.text(world::NEEDS_FIELD) => {
                        if game.count_of(key) > 0.0 {
                            icon::KEY
                        } else {
                            icon::LOCK_SIMPLE
                        }
                    }
                    _ if game.gift_of(entity).is_some() => icon::HAND_GRABBING,
                    Some(_) => icon::CHAT_TEARDROP_DOTS,
                    None => icon::DOOR_OPEN,
                };
                let bob = egui::vec2(0.0, 2.0 * (time * 3.0 + figure.position.x).sin());
                speech_mark(ui, stage.figure_rect(&lens, figure).center_top() + bob, name, symbol, scale);
            }
        }
        self.show_route(ui, &lens, game, &party, goal);
        self.skirmish.show(ui, response, &lens, game, (has_keys, scale));
        let keyed = (has_keys && party.path.len() <= 1).then(|| keyed_step(ui, &map, &party)).flatten();
        if let Some(cell) = goal.filter(|_| host.can_edit && response.secondary_clicked()) {
            game.input(Input::Teleport(party.map.clone(), cell));
            ui.ctx().request_repaint();
        } else if let Some(cell) = goal.filter(|_| response.clicked()).or(keyed) {
            game.walk_to(cell);
            ui.ctx().request_repaint();
        }
    }

    /// The leader, and the companions in its steps.
    fn party_figures(&mut self, game: &Game, party: &Party) -> Vec<Figure> {
        const APART: f32 = 0.62;
        let project = &game.build().project;
        let walker = |name: Option<&str>, position: Vec2| Figure {
            facing: party.facing,
            shows_through: true,
            clip: if party.path.is_empty() { String::new() } else { "walk".into() },
            ..Figure::new(
                name.and_then(|name| project.character(name)?.figure.as_deref()).unwrap_or(LEADER_FIGURE),
                position,
            )
        };
        let mut figures = vec![walker(project.start().leader.as_deref(), party.position)];
        self.file.resize(game.companions().len(), Vec2::INFINITY);
        for (place, name) in self.file.iter_mut().zip(game.companions()) {
            let ahead = figures[figures.len() - 1].position;
            let behind = Some(*place - ahead).filter(|behind| behind.length() < 3.0).unwrap_or(vec2(-0.9, -0.4));
            *place = ahead + behind.clamp_length_max(APART);
            figures.push(walker(Some(name), *place));
        }
        figures
    }

    fn show_route(&mut self, ui: &Ui, lens: &Lens<'_>, game: &Game, party: &Party, goal: Option<Cell>) {
        let at = |cell: Cell| lens.screen(lens.map.grid().centre(cell));
        let unit = lens.camera.cell_size / 16.0;
        let dots = |path: &mut dyn Iterator<Item = &Cell>, colour: egui::Color32| {
            for &cell in path.filter(|&&cell| game.has_seen(cell)) {
                ui.painter().circle(at(cell), unit, colour, Stroke::new(1.0, look::VEIL));
            }
        };
        if !party.path.is_empty() {
            return dots(&mut party.path.iter().skip(1), look::GOLD);
        }
        let (Some(goal), Some(map)) = (goal.filter(|&goal| game.has_seen(goal)), game.map()) else { return };
        let ends = (party.cell, goal);
        self.route.take_if(|route| route.ends != ends || !Arc::ptr_eq(&route.map, map));
        match &self.route.get_or_insert_with(|| Route { ends, map: map.clone(), path: game.path_to(goal) }).path {
            Some(path) => dots(&mut path.iter(), look::TEXT),
            None => {
                ui.painter().text(at(goal), Align2::CENTER_CENTER, icon::PROHIBIT, icon_font(unit * 6.0), look::BAD);
            }
        }
    }
}

/// An entity as it is at this moment.
fn figure(game: &Game, map: &Map, id: &Id, entity: &Entity) -> Option<Figure> {
    let mut figure = world::figure_in_play(&game.build().project, &game.build().art, map, id, entity)?;
    figure.position += game.lag_of(id);
    if let Some(actor) = game.actor(id) {
        let is_walking = actor.stride.is_under_way() && game.is_alive();
        (figure.position, figure.facing) =
            (actor.stride.position(map.grid(), game.part_of_step()), actor.stride.facing);
        figure.clip = if is_walking {
            "walk".into()
        } else if actor.is_striking() {
            "attack".into()
        } else {
            figure.clip
        };
        figure.holds.splice(..0, actor.is_laden.then(|| ("hand".into(), "sack".into())));
    }
    Some(figure)
}

/// Where the camera looks: at the party, as far as that keeps a view of `cells` on the map.
fn focus_on(map: &Map, party: Vec2, cells: Vec2, is_talking: bool) -> Vec2 {
    let middle = map.grid().centre(Cell::new(map.width() as i32 - 1, map.height() as i32 - 1)) / 2.0;
    let slack = (middle + 0.5 - cells * vec2(0.54, 0.58)).max(Vec2::ZERO);
    let focus = party.clamp(middle - slack, middle + slack);
    // While the dialogue box is up, the party stands in the part of the screen above it.
    if is_talking { focus.max(vec2(focus.x, party.y + cells.y * 0.14)) } else { focus }
}

/// Marks something to talk to or go through, with its name while the pointer is on it.
fn speech_mark(ui: &Ui, top: egui::Pos2, name: Option<String>, symbol: &str, scale: f32) {
    let galley = match name {
        Some(name) => ui.painter().layout_no_wrap(name, strong_font(14.0 * scale), look::TEXT),
        None => ui.painter().layout_no_wrap(symbol.into(), icon_font(16.0 * scale), look::GOLD),
    };
    let place = Align2::CENTER_BOTTOM.anchor_size(top - egui::vec2(0.0, 8.0 * scale), galley.size());
    ui.painter().rect_filled(place.expand2(egui::vec2(6.0, 4.0) * scale), 12.0 * scale, look::PANEL);
    ui.painter().galley(place.min, galley, look::TEXT);
}

/// The neighbouring cell that the arrow keys, or W, A, S and D, point to.
fn keyed_step(ui: &Ui, map: &Map, party: &Party) -> Option<Cell> {
    let held = |keys: [Key; 2]| {
        // A key that is merely held moves on only from a standstill, so that a tap is one step.
        let is_on = |input: &egui::InputState, key: Key| {
            input.key_pressed(key) || (party.path.is_empty() && input.key_down(key))
        };
        f32::from(ui.input(|input| input.modifiers.is_none() && keys.iter().any(|&key| is_on(input, key))))
    };
    let across = held([Key::ArrowRight, Key::D]) - held([Key::ArrowLeft, Key::A]);
    let direction = vec2(across, held([Key::ArrowDown, Key::S]) - held([Key::ArrowUp, Key::W])).try_normalize()?;
    let (grid, from) = (map.grid(), party.path.front().copied().unwrap_or(party.cell));
    // Where two hexes lie equally in that direction, the one in the same row or column keeps the walk straight.
    let fit = |cell: &Cell| {
        let along = (grid.centre(*cell) - grid.centre(from)).normalize().dot(direction);
        (along * 100.0).round() as i32 * 2 + i32::from(cell.x == from.x || cell.y == from.y)
    };
    grid.steps(from).max_by_key(fit)
}
