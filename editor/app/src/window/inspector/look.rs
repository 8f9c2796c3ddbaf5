//! How the game is drawn: quality, camera and post effects, kept in the manifest.

use cartouche_editor::settings;
use cartouche_formats::FilePath;
use cartouche_formats::look::{Look, Projection, Quality};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::heading;
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button, Lead, Slider};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let before = desk.editor.project().look();
    let mut look = before;
    heading(ui, &Lead::Icon(icon::APERTURE), 44.0, "Look and quality", "In the editor and the game");
    widgets::section(ui, "Quality");
    widgets::choose(
        ui,
        &mut look.quality,
        &[
            (Quality::Auto, "", "Auto"),
            (Quality::Low, "", "Low"),
            (Quality::Medium, "", "Medium"),
            (Quality::High, "", "High"),
        ],
    );
    widgets::toggle(ui, "Edges", "Supersample 1.5×", &mut look.supersample);
    Slider::new("Pixel size", 1.0..=8.0).row(ui, &mut look.pixel_size);
    widgets::note(ui, "A pixel size over 1 draws the map as pixel art.");
    widgets::section(ui, "The game's camera");
    let cameras = [
        (Projection::Tilted, "", "Tilted"),
        (Projection::Orthographic, "", "Orthographic"),
        (Projection::TopDown, "", "Top-down"),
    ];
    widgets::choose(ui, &mut look.camera, &cameras);
    let resets = widgets::section_with(ui, "Grade and effects", |ui| {
        Button::new(icon::ARROW_COUNTER_CLOCKWISE, "Reset").slight().show(ui)
    })
    .clicked();
    let usual = Look::default();
    for (name, least, value, usual) in [
        ("Exposure", -1.0, &mut look.exposure, usual.exposure),
        ("Contrast", -1.0, &mut look.contrast, usual.contrast),
        ("Saturation", -1.0, &mut look.saturation, usual.saturation),
        ("Warmth", -1.0, &mut look.warmth, usual.warmth),
        ("Bloom", 0.0, &mut look.bloom, usual.bloom),
        ("Vignette", 0.0, &mut look.vignette, usual.vignette),
    ] {
        Slider::new(name, least..=1.0).row(ui, value);
        if resets {
            *value = usual;
        }
    }
    if look != before {
        let edit = settings::set_value(desk.editor.project(), &FilePath::manifest(), &["look"], &look);
        let made = edit.and_then(|edit| {
            desk.editor.perform_in_run("Change the look", Some(egui::Id::new("look").value()), vec![edit])
        });
        desk.report(made);
    }
}
