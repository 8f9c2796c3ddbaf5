//! The forms for an emitter and for a motion.

use cartouche_formats::pack::{Emitter, Key, Motion, Pose};
use egui::{Stroke, Ui};
use egui_phosphor::regular as icon;

use super::form;
use crate::window::desk::Desk;
use crate::window::theme::{RADIUS, SMALL, tokens};
use crate::window::widgets::{self, Button, Slider};

pub fn emitter(ui: &mut Ui, desk: &mut Desk, emitter: &mut Emitter) {
    form::sprite(ui, desk, "Sprite", None, &mut emitter.sprite);
    widgets::toggle(ui, "Weather", "Fills the view", &mut emitter.weather);
    Slider::new("Particles", 1.0..=if emitter.weather { 2000.0 } else { 200.0 }).row(ui, &mut emitter.count);
    Slider::new("Life", 0.1..=20.0).unit(" s").row(ui, &mut emitter.seconds);
    widgets::section(ui, "Movement, in cells");
    Slider::new("Spread", 0.0..=3.0).row(ui, &mut emitter.radius);
    Slider::new("Rise", -5.0..=5.0).row(ui, &mut emitter.rise);
    Slider::new("Drift", -4.0..=4.0).row(ui, &mut emitter.drift);
    Slider::new("Wander", 0.0..=1.0).row(ui, &mut emitter.wander);
    widgets::section(ui, "From birth to death");
    form::pair(ui, "Size", ["at birth", "at death"], 0.0..=10.0, &mut emitter.sizes);
    ["First colour", "Last colour"]
        .into_iter()
        .zip(&mut emitter.colours)
        .for_each(|(name, colour)| form::colour(ui, name, colour));
    Slider::new("Opacity", 0.0..=1.0).percent().row(ui, &mut emitter.opacity);
    widgets::toggle(ui, "Glow", "Shines by itself", &mut emitter.glows);
    Slider::new("Lights up", 0.0..=6.0).decimals(1).unit(" cells").row(ui, &mut emitter.light);
}

pub fn motion(ui: &mut Ui, _: &mut Desk, motion: &mut Motion) {
    Slider::new("Length", 0.1..=10.0).unit(" s").row(ui, &mut motion.seconds);
    widgets::toggle(ui, "Repeat", "Loops", &mut motion.loops);
    curves(ui, motion);
    if widgets::section_with(ui, "Keys", |ui| Button::icon(icon::PLUS, "Add a key").slight().show(ui)).clicked() {
        // In the middle of the longest stretch that has none.
        let mut times: Vec<f32> = motion.keys.iter().map(|key| key.at).chain([0.0, 1.0]).collect();
        times.sort_by(f32::total_cmp);
        let mut key = Key::default();
        key.at = times
            .windows(2)
            .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))
            .map_or(0.5, |gap| gap[0].midpoint(gap[1]));
        motion.keys.insert(motion.keys.partition_point(|own| own.at < key.at), key);
    }
    let mut number = 0;
    motion.keys.retain_mut(|key| {
        number += 1;
        form::entry(ui, &format!("key {number}"), true, |ui| {
            Slider::new("At", 0.0..=1.0).percent().row(ui, &mut key.at);
            form::pair(ui, "Offset", ["forward", "up"], -4.0..=4.0, &mut key.offset);
            form::pair(ui, "Stretch", ["wide", "tall"], 0.0..=3.0, &mut key.scale);
            Slider::new("Turn", -180.0..=180.0).decimals(0).unit("°").row(ui, &mut key.turn);
            Slider::new("Opacity", 0.0..=1.0).percent().row(ui, &mut key.opacity);
        })
    });
}

type Part = fn(&Pose) -> f32;

/// The spline of each part that moves, scaled to fill the chart.
fn curves(ui: &mut Ui, motion: &Motion) {
    let (tokens, (_, rect)) = (tokens(ui), ui.allocate_space(egui::vec2(ui.available_width(), 84.0)));
    ui.painter().rect_filled(rect, RADIUS, tokens.field);
    let chart = rect.shrink(8.0).with_min_y(rect.top() + 22.0);
    motion.keys.iter().for_each(|key| {
        _ = ui.painter().vline(
            egui::lerp(chart.x_range(), key.at.clamp(0.0, 1.0)),
            chart.y_range(),
            Stroke::new(1.0, tokens.line),
        )
    });
    let poses: Vec<Pose> = (0..=60).map(|step| motion.pose(motion.seconds * step as f32 / 60.0)).collect();
    let parts: [(&str, Part); 5] = [
        ("Forward", |pose| pose.offset.x),
        ("Up", |pose| pose.offset.y),
        ("Stretch", |pose| pose.scale.y - 1.0),
        ("Turn", |pose| pose.turn),
        ("Opacity", |pose| pose.opacity - 1.0),
    ];
    let mut left = rect.left_top() + egui::vec2(8.0, 11.0);
    for (index, ((name, part), colour)) in
        parts.into_iter().zip([tokens.accent, tokens.good, tokens.knowledge, tokens.dilemma, tokens.text]).enumerate()
    {
        let most = poses.iter().map(|pose| part(pose).abs()).fold(0.0, f32::max);
        if most > 1e-4 {
            // Each has a height of its own, or two that move together would lie on each other.
            let place =
                |at: f32, pose: &Pose| chart.lerp_inside([at, 0.5 - part(pose) / most * (0.5 - index as f32 * 0.08)]);
            let points = poses.iter().enumerate().map(|(step, pose)| place(step as f32 / 60.0, pose));
            ui.painter().line(points.collect(), Stroke::new(1.5, colour));
            for at in motion.keys.iter().map(|key| key.at.clamp(0.0, 1.0)) {
                ui.painter().circle_filled(place(at, &motion.pose(motion.seconds * at)), 2.5, colour);
            }
            left.x =
                widgets::paint_text(ui, left, rect.right() - left.x, name, egui::FontId::proportional(SMALL), colour)
                    .right()
                    + 8.0;
        }
    }
}
