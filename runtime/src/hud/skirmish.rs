//! A skirmish on the screen: its fighters, the numbers that float from their blows, their ranges and threats, and the player's orders.

use std::collections::HashMap;

use cartouche_formats::map::Cell;
use egui::{Align2, Color32, Key, Pos2, Rect, Response, Shape, Stroke, Ui, vec2};
use egui_phosphor::regular as icon;
use glam::Vec2;

use super::page::Kit;
use super::{Lens, look, strong_font};
use crate::battle::Side;
use crate::render::Figure;
use crate::world::{Fighter, Game, Happening, Input, SCAN_CELLS, SIDE_COLOURS, Skirmish};

const FLOAT_SECONDS: f32 = 1.1;
const SHOT_SECONDS: f32 = 0.25;
const CLIP_SECONDS: f32 = 0.55;
/// Smaller than on hexes, since they come in crowds.
const STATURE: f32 = 0.9;

#[derive(Default)]
pub(super) struct Skirmishing {
    /// By fighter: the clip that it last began, and how long ago.
    clips: HashMap<usize, (&'static str, f32)>,
    floats: Vec<(Vec2, String, Color32, f32)>,
    shots: Vec<([Vec2; 2], f32)>,
    shows_ranges: bool,
}

/// A circle on the ground.
fn ring(lens: &Lens<'_>, middle: Vec2, cells: f32) -> Vec<Pos2> {
    (0..=40)
        .map(|step| lens.screen(middle + Vec2::from_angle(step as f32 * std::f32::consts::TAU / 40.0) * cells))
        .collect()
}

impl Skirmishing {
    /// Takes in what has happened, and returns the sounds of it.
    pub fn follow(&mut self, game: &mut Game, seconds: f32) -> Vec<String> {
        self.clips.values_mut().for_each(|(_, age)| *age += seconds);
        self.floats.retain_mut(|(.., age)| std::mem::replace(age, *age + seconds) < FLOAT_SECONDS);
        self.shots.retain_mut(|(_, age)| std::mem::replace(age, *age + seconds) < SHOT_SECONDS);
        let (happenings, mut sounds) = (game.take_happenings(), Vec::<String>::new());
        let Some((skirmish, map)) = game.skirmish().zip(game.map()) else {
            self.clips.clear();
            return sounds;
        };
        let place = |index: usize| {
            skirmish.fighters.get(index).map(|own| own.stride.position(map.grid(), 0.0)).unwrap_or_default()
        };
        for (index, happening) in happenings {
            let Some(own) = skirmish.fighters.get(index) else { continue };
            let harm = if own.side == Side::Attacker { look::BAD } else { look::TEXT };
            let (clip, float) = match happening {
                Happening::Strikes(foe, is_shot) => {
                    self.shots.extend(is_shot.then(|| ([place(index), place(foe)], 0.0)));
                    sounds.extend(sounds.is_empty().then(|| if is_shot { "shot" } else { "strike" }.into()));
                    ("attack", None)
                }
                Happening::Dodges => ("dodge", Some(("Dodged".into(), look::LEARNED))),
                Happening::IsHurt(damage, is_blocked) => (
                    if own.health == 0 { "death" } else { "hit" },
                    Some((format!("{}−{damage}", if is_blocked { "Blocked " } else { "" }), harm)),
                ),
                Happening::Heals(amount) => ("", Some((format!("+{amount}"), look::GOOD))),
                Happening::Improves(stat) => {
                    ("", Some((format!("{stat:?} +1"), look::ESSENCE)).filter(|_| own.side == Side::Attacker))
                }
                Happening::Earns(amount) => {
                    ("", Some((format!("+{amount} XP"), look::GOLD)).filter(|_| own.side == Side::Attacker))
                }
            };
            self.clips.extend((!clip.is_empty()).then_some((index, (clip, 0.0))));
            let above =
                self.floats.iter().filter(|(at, .., age)| *age < 0.2 && at.distance(place(index)) < 0.7).count();
            self.floats
                .extend(float.map(|(text, colour)| (place(index) - Vec2::Y * 0.3 * above as f32, text, colour, 0.0)));
        }
        sounds
    }

    pub fn figures(&self, game: &Game, lens: &Lens<'_>) -> Vec<Figure> {
        let fighters = game.skirmish().into_iter().flat_map(|own| &own.fighters).enumerate();
        let figure = |(index, own): (usize, &Fighter)| {
            let (clip, clip_seconds) = match self.clips.get(&index) {
                Some(&("death", age)) if own.health == 0 => ("death", Some(age)),
                _ if own.health == 0 => ("death", Some(60.0)),
                Some(&(clip, age)) if age < CLIP_SECONDS => (clip, Some(age)),
                _ => (if own.stride.is_under_way() { "walk" } else { "" }, None),
            };
            Figure {
                variant: index as u32,
                facing: own.stride.facing,
                size: STATURE,
                team: Some(SIDE_COLOURS[own.side as usize]),
                clip: clip.into(),
                clip_seconds,
                ..Figure::new(
                    &own.definition(lens.art).sprite,
                    own.stride.position(lens.map.grid(), game.part_of_step()),
                )
            }
        };
        fighters.filter(|(_, own)| !own.has_left).map(figure).collect()
    }

    /// Draws over the map, and takes the player's orders.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        response: &Response,
        lens: &Lens<'_>,
        game: &mut Game,
        (has_keys, scale): (bool, f32),
    ) {
        let Some(skirmish) = game.skirmish() else { return };
        let (grid, unit) = (lens.map.grid(), lens.camera.cell_size);
        let place = |own: &Fighter| own.stride.position(grid, game.part_of_step());
        let standing = || skirmish.fighters.iter().filter(|own| own.health > 0 && !own.has_left);
        let pointed = response.hover_pos().filter(|_| skirmish.outcome.is_none());
        let gap = |own: &Fighter, pointer: Pos2| (lens.screen(place(own)) - vec2(0.0, unit * 0.35)).distance(pointer);
        let hovered = pointed.and_then(|at| {
            standing().filter(|own| gap(own, at) < unit * 0.45).min_by(|a, b| gap(a, at).total_cmp(&gap(b, at)))
        });
        for own in standing().filter(|own| {
            (self.shows_ranges && skirmish.outcome.is_none()) || hovered.is_some_and(|other| std::ptr::eq(*own, other))
        }) {
            overlay(ui, lens, skirmish, own, &place, hovered.is_some_and(|other| std::ptr::eq(own, other)));
        }
        for own in standing().filter(|own| own.health < own.full_health(lens.art)) {
            let track =
                Rect::from_center_size(lens.screen(place(own)) + vec2(0.0, unit * 0.1), vec2(unit * 0.55, 4.0 * scale));
            let share = own.health as f32 / own.full_health(lens.art) as f32;
            ui.painter().rect_filled(track.expand(1.0), 2.0, look::NIGHT);
            ui.painter().rect_filled(
                track.with_max_x(track.left() + track.width() * share),
                2.0,
                look::SIDES[own.side as usize],
            );
        }
        for cell in skirmish.rally.iter().map(|&cell| grid.centre(cell)) {
            ui.painter().line(ring(lens, cell, 0.45), Stroke::new(2.5, look::GOLD));
            ui.painter().text(
                lens.screen(cell),
                Align2::CENTER_BOTTOM,
                icon::FLAG_BANNER,
                super::icon_font(unit * 0.5),
                look::GOLD,
            );
        }
        self.effects(ui, lens, scale);
        if skirmish.outcome.is_none() {
            let cell: Option<Cell> =
                hovered.map(|own| own.stride.cell).or(pointed.map(|at| grid.cell_at(lens.ground(at))));
            let order =
                self.orders(ui, lens, skirmish, (has_keys, scale)).or(response.clicked().then_some(Input::Rally(cell)));
            order.into_iter().for_each(|order| _ = game.input(order));
        }
    }

    fn effects(&self, ui: &Ui, lens: &Lens<'_>, scale: f32) {
        let unit = lens.camera.cell_size;
        for &([from, to], age) in &self.shots {
            let at = |part: f32| {
                lens.screen(from.lerp(to, part))
                    - vec2(0.0, unit * (0.4 + part * (1.0 - part) * from.distance(to) * 0.3))
            };
            let part = (age / SHOT_SECONDS).min(1.0);
            ui.painter().line_segment([at((part - 0.12).max(0.0)), at(part)], Stroke::new(1.8, look::TEXT));
        }
        let mut taken: Vec<Rect> = Vec::new();
        for (place, text, colour, age) in &self.floats {
            let part = (age / FLOAT_SECONDS).min(1.0);
            let (place, fade) =
                (lens.screen(*place) - vec2(0.0, unit * (0.75 + part.sqrt() * 0.5)), ((1.0 - part) * 3.5).min(1.0));
            // In a crush, an older number hides a newer one until it has faded.
            let size = ui.painter().layout_no_wrap(text.clone(), strong_font(14.0 * scale), *colour).size();
            let rect = Align2::CENTER_BOTTOM.anchor_size(place, size).shrink2(vec2(-1.0, 3.0 * scale));
            if taken.iter().any(|other| other.intersects(rect)) {
                continue;
            }
            taken.extend((fade > 0.5).then_some(rect));
            for (offset, colour) in
                [(vec2(-1.0, -1.0), look::NIGHT), (vec2(1.0, 1.3), look::NIGHT), (vec2(0.0, 0.0), *colour)]
            {
                ui.painter().text(
                    place + offset,
                    Align2::CENTER_BOTTOM,
                    text,
                    strong_font(14.0 * scale),
                    colour.gamma_multiply(fade),
                );
            }
        }
    }

    /// The bar of both sides' strength, with the buttons under it.
    fn orders(
        &mut self,
        ui: &mut Ui,
        lens: &Lens<'_>,
        skirmish: &Skirmish,
        (has_keys, scale): (bool, f32),
    ) -> Option<Input> {
        let panel = Align2::CENTER_BOTTOM
            .anchor_size(lens.rect.center_bottom() - vec2(0.0, 12.0 * scale), vec2(470.0, 98.0) * scale);
        ui.painter().rect_filled(panel, 10.0 * scale, look::PANEL);
        ui.interact(panel, ui.id().with("skirmish"), egui::Sense::CLICK);
        let inner = panel.shrink(12.0 * scale);
        let (track, [ours, theirs]) =
            (inner.with_max_y(inner.top() + 7.0 * scale), skirmish.health().map(|own| own as f32));
        ui.painter().rect_filled(track, 3.0, look::SIDES[1]);
        ui.painter().rect_filled(
            track.with_max_x(track.left() + track.width() * ours / (ours + theirs).max(1.0)),
            3.0,
            look::SIDES[0],
        );
        let count =
            |side: Side| skirmish.fighters.iter().filter(|own| own.side == side && own.health > 0).count().to_string();
        let under = track.translate(vec2(0.0, 3.0 * scale));
        for (place, align, text, colour) in [
            (under.left_bottom(), Align2::LEFT_TOP, count(Side::Attacker), look::TEXT),
            (
                under.center_bottom(),
                Align2::CENTER_TOP,
                "Click an enemy to go for it, or the ground to stand there".into(),
                look::FAINT,
            ),
            (under.right_bottom(), Align2::RIGHT_TOP, count(Side::Defender), look::TEXT),
        ] {
            ui.painter().text(place, align, text, strong_font(12.0 * scale), colour);
        }
        let row = egui::UiBuilder::new()
            .max_rect(inner.with_min_y(inner.top() + 34.0 * scale))
            .layout(egui::Layout::left_to_right(egui::Align::Center));
        let ui = &mut ui.new_child(row);
        let mut button = |symbol: &str, name: &str, key: Key, is_on: bool| {
            let is_keyed = has_keys && ui.input(|input| input.modifiers.is_none() && input.key_pressed(key));
            Kit(scale).button(ui, symbol, &format!("{name} ({})", key.name()), is_on).clicked() || is_keyed
        };
        let charges = button(icon::SWORD, "Charge", Key::C, skirmish.rally.is_none());
        self.shows_ranges ^= button(icon::TARGET, "Ranges and threat", Key::T, self.shows_ranges);
        button(icon::SNEAKER_MOVE, "Yield", Key::Y, false)
            .then_some(Input::Settle(false))
            .or(charges.then_some(Input::Rally(None)))
    }
}

/// How far a fighter strikes, and a line to its target. In full, also how far it scans, and each threat with its figure.
fn overlay(
    ui: &Ui,
    lens: &Lens<'_>,
    skirmish: &Skirmish,
    own: &Fighter,
    place: &dyn Fn(&Fighter) -> Vec2,
    in_full: bool,
) {
    let (colour, range) =
        (look::SIDES[own.side as usize].lerp_to_gamma(look::TEXT, 0.3), f32::from(own.definition(lens.art).range));
    if in_full || range > 0.0 {
        ui.painter().line(
            ring(lens, place(own), range.max(1.5)),
            Stroke::new(1.5, colour.gamma_multiply(if in_full { 1.0 } else { 0.35 })),
        );
    }
    if in_full {
        ui.painter().extend(Shape::dashed_line(
            &ring(lens, place(own), range.max(SCAN_CELLS as f32)),
            Stroke::new(1.2, look::TEXT),
            5.0,
            6.0,
        ));
    }
    for &(index, threat) in own.threats.iter().filter(|(index, _)| in_full || Some(*index) == own.target) {
        let Some(foe) = skirmish.fighters.get(index) else { continue };
        let [from, to] = [own, foe].map(|own| lens.screen(place(own)));
        ui.painter().arrow(
            from,
            (to - from) * 0.8,
            Stroke::new(if Some(index) == own.target { 2.2 } else { 1.0 }, colour),
        );
        if in_full {
            let label = Rect::from_center_size(to, vec2(34.0, 16.0));
            ui.painter().rect_filled(label, 8.0, look::PANEL);
            ui.painter().text(to, Align2::CENTER_CENTER, threat, strong_font(11.0), look::GOLD);
        }
    }
}
