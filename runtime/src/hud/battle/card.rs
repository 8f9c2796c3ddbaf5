//! The card of the stack that is pointed at, or whose turn it is: a live portrait and all its numbers.

use cartouche_formats::look::Projection;
use cartouche_formats::pack::Stat;
use egui::{Align2, Rect, Sense, Ui, vec2};
use egui_phosphor::regular as icon;

use super::View;
use super::parts::span;
use super::playback::Playback;
use crate::battle::StackId;
use crate::hud::{Lens, Viewport, look};
use crate::render::{Camera, Figure, Scene};

const STATS: [(Stat, &str, &str); 8] = [
    (Stat::Offence, icon::SWORD, "Offence: each point over the target's defence adds 5% to the damage"),
    (Stat::Defence, icon::SHIELD, "Defence: each point over the attacker's offence takes 5% off the damage"),
    (Stat::Armour, icon::SHIELD_CHECKERED, "Armour: taken off each soldier's blow"),
    (Stat::Movement, icon::FOOTPRINTS, "Movement: cells of open ground in a turn"),
    (Stat::Dodge, icon::WIND, "Dodge: the chance in a hundred of taking no damage"),
    (Stat::Block, icon::HAND_PALM, "Block: the chance in a hundred of taking half"),
    (Stat::Initiative, icon::LIGHTNING, "Initiative: the highest acts first"),
    (Stat::Range, icon::CROSSHAIR, "Range: how far it shoots"),
];

#[derive(Default)]
pub struct Portrait(Viewport);

impl Portrait {
    pub fn show(&mut self, ui: &Ui, view: &View<'_>, playback: &Playback, id: StackId, time: f32) {
        let (stack, actor, scale) = (&view.battle.stacks()[id], &playback.actors[id], view.scale);
        let whole = Align2::LEFT_BOTTOM
            .anchor_size(view.lens.rect.left_bottom() + vec2(10.0, -10.0) * scale, vec2(356.0, 112.0) * scale);
        let name = view.own_name(stack).map_or_else(|| view.label(&stack.kind), String::from);
        view.plate(ui, &format!("Card of {name}"), whole);
        let inner = whole.shrink(8.0 * scale);
        let (picture, words) = inner.split_left_right_at_x(inner.left() + 84.0 * scale);
        let figures: Vec<Figure> =
            view.figures(playback).filter(|(own, _)| *own == id).map(|(_, figure)| figure).collect();
        let viewport = glam::vec2(picture.width(), picture.height());
        let mut camera = Camera {
            focus: actor.position,
            cell_size: viewport.y * 0.62,
            viewport,
            projection: Projection::Orthographic,
        };
        let at_rest = Figure {
            position: actor.position,
            facing: actor.facing,
            size: super::field::STATURE,
            ..view.figure(stack)
        };
        let seen = |camera: Camera| view.stage.figure_rect(&Lens { camera, rect: picture, ..view.lens }, &at_rest);
        camera.cell_size *= (picture.size() * 0.86 / seen(camera).size()).min_elem().clamp(0.2, 1.4);
        let middle = seen(camera).center() - picture.min;
        camera.pan(glam::vec2(middle.x, middle.y), viewport / 2.0);
        view.stage.paint(
            ui.painter(),
            picture,
            &mut self.0,
            &Scene { figures: &figures, time, ..Scene::new(view.lens.map, camera) },
        );
        ui.painter().rect_stroke(picture, 2.0, (1.5, look::SIDES[stack.side as usize]), egui::StrokeKind::Outside);

        let (left, count) = (words.left() + 10.0 * scale, stack.count_at(actor.health));
        let row = |down: f32| egui::pos2(left, words.top() + down * scale);
        view.strong(ui, row(8.0), Align2::LEFT_CENTER, format!("{name} × {count}"), 15.0, look::TEXT);
        let foremost = actor.health - count.saturating_sub(1) * u32::from(stack.unit.health);
        let blows = span(stack.unit.damage.map(u32::from));
        view.text(
            ui,
            row(27.0),
            Align2::LEFT_CENTER,
            format!("Health {foremost}/{}  Damage {blows}  Essence +{}", stack.unit.health, stack.unit.essence),
            12.0,
            look::NARRATION,
        );
        for (index, (stat, symbol, tip)) in STATS.into_iter().enumerate() {
            let place = row(47.0 + (index / 4) as f32 * 19.0) + vec2((index % 4) as f32 * 60.0 * scale, 0.0);
            let (now, usual) = (stack.stat(stat), u32::from(stat.of(&stack.unit)));
            let colour = match now.cmp(&usual) {
                std::cmp::Ordering::Less => look::BAD,
                std::cmp::Ordering::Greater => look::GOOD,
                _ if now == 0 => look::FAINT,
                _ => look::TEXT,
            };
            view.icon(ui, place + vec2(7.0 * scale, 0.0), symbol, 14.0, look::FAINT);
            view.strong(
                ui,
                place + vec2(18.0 * scale, 0.0),
                Align2::LEFT_CENTER,
                format!("{now}{}", if matches!(stat, Stat::Dodge | Stat::Block) { "%" } else { "" }),
                12.5,
                colour,
            );
            ui.interact(
                Align2::LEFT_CENTER.anchor_size(place, vec2(56.0, 18.0) * scale),
                ui.id().with(tip),
                Sense::hover(),
            )
            .on_hover_text(tip);
        }
        let pack = view.lens.art.definitions();
        let traits = stack.unit.traits.iter().filter_map(|name| {
            Some((view.label(name), view.book.name(&pack.traits.get(name)?.description).to_owned(), look::GOLD))
        });
        let abilities = stack.unit.abilities.iter().filter_map(|name| {
            Some((view.label(name), view.book.name(&pack.abilities.get(name)?.description).to_owned(), look::ESSENCE))
        });
        let stunned = (stack.stunned > 0)
            .then(|| ("Stunned".into(), "It misses its next turn, and cannot strike back.".into(), look::BAD));
        let mut place = row(87.0);
        for (name, tip, colour) in stunned.into_iter().chain(traits).chain(abilities).take(3) {
            let rect: Rect = view.text(ui, place, Align2::LEFT_CENTER, &name, 12.0, colour);
            ui.interact(rect, ui.id().with(("trait", name)), Sense::hover()).on_hover_text(tip);
            place.x = rect.right() + 10.0 * scale;
        }
    }
}
