//! Draws the field, the stacks on it, and what rises and flies over them.

use std::collections::HashMap;

use cartouche_formats::Colour;
use cartouche_formats::map::Cell;
use egui::{Align2, Color32, Rect, Stroke, StrokeKind, Ui, vec2};
use egui_phosphor::regular as icon;

use super::aiming::Aim;
use super::playback::{DEATH_SECONDS, FLOAT_SECONDS, Playback};
use super::{Fighting, Hand, View};
use crate::battle::{Phase, Side, Stack, StackId, TROOP_KIND, survey};
use crate::hud::{look, strong_font};
use crate::render::{Figure, Scene, Wash};
use crate::world::{self, Build, SIDE_COLOURS, Terrain};

/// Soldiers are drawn larger than on an adventure map.
pub const STATURE: f32 = 1.1;

impl View<'_> {
    /// Two sides of one faction are told apart by the sides' own colours.
    pub fn figure(&self, stack: &Stack) -> Figure {
        let is_shared = self
            .battle
            .stacks()
            .iter()
            .any(|other| other.side != stack.side && other.unit.faction == stack.unit.faction);
        let faction = self.lens.art.definitions().factions.get(&stack.unit.faction).filter(|_| !is_shared);
        Figure {
            team: Some(faction.map_or(SIDE_COLOURS[stack.side as usize], |faction| faction.colour)),
            ..Figure::new(&stack.unit.sprite, glam::Vec2::ZERO)
        }
    }

    /// What its troop on the map is called, if anything.
    pub fn own_name(&self, stack: &Stack) -> Option<&str> {
        self.lens.map.entity(stack.entity.as_ref()?)?.text("name")
    }

    pub fn figures(&self, playback: &Playback) -> impl Iterator<Item = (StackId, Figure)> {
        let seen = playback
            .actors
            .iter()
            .zip(self.battle.stacks())
            .enumerate()
            .filter(|(_, (actor, _))| actor.health > 0 || actor.clip.is_some());
        seen.map(|(id, (actor, stack))| {
            let fade = actor
                .clip
                .filter(|_| actor.health == 0)
                .map_or(1.0, |(_, age)| ((DEATH_SECONDS - age) * 2.5).clamp(0.0, 1.0));
            let figure = Figure {
                position: actor.position,
                facing: actor.facing,
                size: STATURE,
                opacity: fade,
                variant: id as u32,
                shows_through: true,
                clip: actor.clip.map_or("", |(clip, _)| clip).into(),
                clip_seconds: actor.clip.map(|(_, age)| age),
                ..self.figure(stack)
            };
            (id, figure)
        })
    }
}

impl Fighting {
    pub(super) fn paint(
        &mut self,
        ui: &Ui,
        view: &View<'_>,
        build: &Build,
        is_mine: bool,
        hovered: Option<StackId>,
        aim: &Aim,
    ) {
        let (map, lens) = (view.lens.map, &view.lens);
        let scenery = map.entities().filter(|(_, entity)| entity.kind != TROOP_KIND);
        let mut figures: Vec<Figure> = scenery
            .filter_map(|(id, entity)| world::figure_in_play(&build.project, &build.art, map, id, entity))
            .collect();
        figures.extend(view.figures(&self.playback).map(|(id, figure)| {
            let is_marked = self.playback.active == Some(id) || self.hand == Hand::Stack(id);
            let outline = if is_marked { Some(look::GOLD) } else { (hovered == Some(id)).then_some(look::TEXT) };
            Figure { outline: outline.map(|colour| Colour([colour.r(), colour.g(), colour.b()])), ..figure }
        }));
        // An emitter needs a figure to rise from, which is left unseen.
        let source = view.battle.stacks().first().map_or("", |stack| &stack.unit.sprite);
        figures.extend(self.playback.bursts.iter().map(|(emitter, place, _)| Figure {
            emitter: Some(emitter.clone()),
            opacity: 0.0,
            variant: (place.x * 7.0 + place.y * 31.0) as u32,
            ..Figure::new(source, *place)
        }));
        let tints = self.tints(view, is_mine, hovered, aim);
        let wash = Wash::board(map, |cell| match tints.get(&cell) {
            Some((colour, opacity)) => [colour.r(), colour.g(), colour.b(), *opacity],
            None => [0, 0, 0, view.battle.board().cost(cell).map_or(0, |_| 8)],
        });
        let background = [look::NIGHT.r(), look::NIGHT.g(), look::NIGHT.b()];
        let scene = Scene {
            figures: &figures,
            time: self.time,
            background,
            look: build.project.look(),
            wash: Some(&wash),
            ..Scene::new(map, lens.camera)
        };
        view.stage.paint(ui.painter(), lens.rect, &mut self.viewport, &scene);

        let unit = lens.camera.cell_size;
        for &cell in &aim.path {
            ui.painter().circle(
                lens.screen(map.grid().centre(cell)),
                unit / 13.0,
                look::TEXT,
                Stroke::new(1.0, look::VEIL),
            );
        }
        self.badges(ui, view);
        if let Some((ends, part)) = self.playback.missile() {
            let [from, to] = ends.map(|end| lens.screen(end) - vec2(0.0, unit * 0.55));
            let at = |part: f32| from.lerp(to, part) - vec2(0.0, from.distance(to) * 0.7 * part * (1.0 - part));
            let way = (at(part + 0.02) - at(part)).normalized() * unit * 0.22;
            [Stroke::new(4.0, look::VEIL), Stroke::new(2.0, look::TEXT)]
                .into_iter()
                .for_each(|stroke| _ = ui.painter().line_segment([at(part) - way, at(part) + way], stroke));
        }
        for float in &self.playback.floats {
            let part = float.age / FLOAT_SECONDS;
            let place = lens.screen(float.place)
                - vec2(0.0, unit * (1.0 + part.sqrt() * 0.55) + float.row as f32 * 20.0 * view.scale);
            let fade = ((1.0 - part) * 3.5).min(1.0);
            for offset in [vec2(-1.3, 0.0), vec2(1.3, 0.0), vec2(0.0, -1.3), vec2(0.0, 1.6)] {
                view.strong(
                    ui,
                    place + offset,
                    Align2::CENTER_BOTTOM,
                    &float.text,
                    18.0,
                    look::NIGHT.gamma_multiply(fade),
                );
            }
            view.strong(ui, place, Align2::CENTER_BOTTOM, &float.text, 18.0, float.colour.gamma_multiply(fade));
        }
    }

    /// The colour and opacity of each cell that is marked.
    fn tints(
        &self,
        view: &View<'_>,
        is_mine: bool,
        hovered: Option<StackId>,
        aim: &Aim,
    ) -> HashMap<Cell, (Color32, u8)> {
        let battle = view.battle;
        // High ground is a little paler.
        let high = survey::heights(battle.board()).into_iter().filter(|(_, rise)| *rise > 0);
        let mut tints: HashMap<Cell, (Color32, u8)> =
            high.map(|(cell, rise)| (cell, (look::TEXT, 34 * rise.min(2) as u8))).collect();
        let reach = |id: StackId| battle.reach(id).into_iter().map(|reached| reached.cell);
        match (battle.phase(), &self.hand) {
            (Phase::Deploying, _) => {
                for side in Side::BOTH {
                    tints.extend(
                        battle.board().deployment(side).iter().map(|&cell| (cell, (look::SIDES[side as usize], 80))),
                    );
                }
            }
            (Phase::Turn(id), Hand::Power(source, name)) if is_mine => {
                let (Some(power), from) = (source.find(view.lens.art.definitions(), name), battle.stacks()[id].cell)
                else {
                    return tints;
                };
                for cell in battle.board().cells() {
                    let is_in_range = battle.board().grid().distance(from, cell) <= power.range.into()
                        && battle.board().sees(from, cell);
                    match battle.touched(id, power, cell) {
                        Ok(_) if battle.stack_at(cell).is_some() => tints.insert(cell, (look::ESSENCE, 210)),
                        aimed if aimed.is_ok() || is_in_range => tints.insert(cell, (look::ESSENCE, 70)),
                        _ => None,
                    };
                }
            }
            (Phase::Turn(id), _) if is_mine => {
                let threat = hovered.filter(|&other| other != id && aim.area.is_empty());
                tints.extend(
                    reach(id).map(|cell| (cell, ([look::LEARNED, look::BAD][battle.stacks()[id].side as usize], 85))),
                );
                tints.extend(threat.into_iter().flat_map(|other| {
                    reach(other).map(move |cell| (cell, (look::SIDES[battle.stacks()[other].side as usize], 70)))
                }));
                tints.insert(battle.stacks()[id].cell, (look::GOLD, 130));
            }
            _ => {}
        }
        tints.extend(aim.path.last().map(|&cell| (cell, (look::TEXT, 140))));
        tints.extend(
            aim.area
                .iter()
                .map(|&cell| (cell, (if matches!(self.hand, Hand::Power(..)) { look::GOLD } else { look::BAD }, 150))),
        );
        tints
    }

    /// Each stack's count, with a bar for its health.
    fn badges(&self, ui: &Ui, view: &View<'_>) {
        let scale = (view.lens.camera.cell_size / 56.0).clamp(0.55, 1.5);
        for (actor, stack) in
            self.playback.actors.iter().zip(view.battle.stacks()).filter(|(actor, _)| actor.health > 0)
        {
            let galley = ui.painter().layout_no_wrap(
                stack.count_at(actor.health).to_string(),
                strong_font(12.0 * scale),
                look::TEXT,
            );
            let rect = Rect::from_center_size(
                view.lens.screen(actor.position) + vec2(15.0, 5.0) * scale,
                vec2(galley.size().x.max(14.0 * scale) + 8.0 * scale, 18.0 * scale),
            );
            let colour = look::SIDES[stack.side as usize];
            ui.painter().rect(
                rect,
                4.0 * scale,
                look::NIGHT.lerp_to_gamma(colour, 0.5),
                Stroke::new(1.0, look::NIGHT),
                StrokeKind::Outside,
            );
            let bar = Rect::from_min_size(
                rect.left_bottom() + vec2(2.0, -4.5) * scale,
                vec2((rect.width() - 4.0 * scale) * actor.health as f32 / stack.full_health() as f32, 2.5 * scale),
            );
            ui.painter().rect_filled(bar, 1.0, look::GOOD);
            ui.painter().galley(rect.center() - galley.size() / 2.0 - vec2(0.0, 2.0 * scale), galley, look::TEXT);
            if let Some(name) = view.own_name(stack) {
                let galley = ui.painter().layout_no_wrap(name.into(), strong_font(10.5 * scale), look::GOLD);
                let tag = Align2::CENTER_TOP.anchor_size(rect.center_bottom() + vec2(0.0, 2.0), galley.size());
                ui.painter().rect_filled(tag.expand2(vec2(4.0, 0.5)), 4.0, look::PANEL);
                ui.painter().galley(tag.min, galley, look::GOLD);
            }
            let mark = match stack.boosts.iter().map(|boost| boost.amount).min() {
                _ if stack.stunned > 0 => Some((icon::SPIRAL, look::GOLD)),
                Some(..0) => Some((icon::CARET_DOUBLE_DOWN, look::BAD)),
                boost => boost.map(|_| (icon::CARET_DOUBLE_UP, look::GOOD)),
            };
            if let Some((symbol, colour)) = mark {
                let place = rect.right_center() + vec2(9.0 * scale, 0.0);
                ui.painter().circle_filled(place, 8.0 * scale, look::PANEL);
                view.icon(ui, place, symbol, 11.0 * scale / view.scale, colour);
            }
        }
    }
}
