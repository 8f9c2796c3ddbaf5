//! The form for a sprite: how it stands, what it holds and how its clips move.

use cartouche_formats::pack::Sprite;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::hud::Lens;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::render::{Camera, Figure};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::form;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::inspector::lists;
use crate::window::map::Plinth;
use crate::window::widgets::{self, Button, Item, Slider, counted, picker};

pub fn show(ui: &mut Ui, desk: &mut Desk, name: &str, sprite: &mut Sprite) {
    let art = desk.editor.art().clone();
    widgets::property(ui, "Pictures", |ui| {
        Command::AddPictures.show_as(
            ui,
            desk,
            Button::new(icon::FILE_IMAGE, "Add or replace…").named("Add or replace its pictures").plain(),
        );
    });
    let own = art.variants(Shelf::Sprites, name).iter().filter(|picture| !picture.is_built_in).count();
    let words = format!("Remove my {}", counted(own, "picture"));
    if own > 0 && widgets::property(ui, "", |ui| Button::new(icon::TRASH, &words).plain().show(ui)).clicked() {
        let removed = cartouche_editor::packs::remove_pictures(&mut desk.editor, Shelf::Sprites, name);
        if desk.report(removed).is_some() {
            desk.say(format!("Moved your {name} to .cartouche/replaced."));
        }
    }
    form::pair(ui, "Anchor", ["across", "down"], 0.0..=1.0, &mut sprite.anchor);
    Slider::new("Scale", 0.1..=8.0).percent().row(ui, &mut sprite.scale);
    Slider::new("Sway", 0.0..=2.0).percent().row(ui, &mut sprite.sway);

    let added = form::entries(ui, desk, "Attachment points", "point", "Such as: hand, or an emitter: smoke");
    added.into_iter().for_each(|point| _ = sprite.points.entry(point).or_insert([0.5; 2]));
    let map = Plinth::plain(&art, "temperate", "grass");
    let lens = Lens {
        map: &map,
        art: &art,
        camera: Camera::framing(&map, glam::Vec2::ONE, Default::default()),
        rect: ui.max_rect(),
    };
    let points = desk.stage.outline(&lens, &Figure::new(name, Plinth::MIDDLE), 0.0).points;
    if points.is_empty() {
        widgets::note(ui, "A point can hold a weapon. One that is named after an emitter gives off its particles.");
    }
    for (point, _) in points {
        let mut held = sprite.holds.get(&point).cloned().unwrap_or_default();
        let stays = form::entry(ui, &point, sprite.points.contains_key(&point), |ui| {
            match sprite.points.get_mut(&point) {
                Some(place) => form::pair(ui, "Place", ["across", "down"], 0.0..=1.0, place),
                None => widgets::fact(ui, "Place", "Marked in the picture"),
            }
            form::sprite(ui, desk, "Holds", Some("Nothing"), &mut held);
        });
        if !stays {
            sprite.points.shift_remove(&point);
        }
        match held.is_empty() || !stays {
            true => sprite.holds.shift_remove(&point),
            false => sprite.holds.insert(point, held),
        };
    }

    form::entries(ui, desk, "Clips", "clip", "Such as: walk")
        .into_iter()
        .for_each(|clip| _ = sprite.clips.entry(clip).or_default());
    widgets::note(
        ui,
        "Frames and Aseprite tags make clips by themselves. Add one here to give it a motion, a speed or an offset.",
    );
    sprite.clips.retain(|name, clip| {
        form::entry(ui, name, true, |ui| {
            let usual = if art.definitions().motions.contains_key(name) { label(name) } else { "None".into() };
            let button = widgets::property(ui, "Motion", |ui| {
                Button::choice("Motion", &clip.motion.as_deref().map_or(usual.clone(), label)).show(ui)
            });
            let motions = art
                .definitions()
                .motions
                .keys()
                .map(|motion| Item::new(icon::BEZIER_CURVE, label(motion), motion.clone()));
            if let Some(motion) = picker(&button, "Find a motion", |_, _| lists::or_none("As usual", motions.collect()))
            {
                clip.motion = Some(motion).filter(|motion| !motion.is_empty());
            }
            Slider::new("Speed", 0.1..=4.0).percent().row(ui, &mut clip.speed);
            form::pair(ui, "Offset", ["forward", "up"], -2.0..=2.0, &mut clip.offset);
        })
    });
}
