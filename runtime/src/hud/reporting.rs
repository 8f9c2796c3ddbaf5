//! Writes a report: takes a picture of the screen, and then asks for the tester's note.

use std::path::PathBuf;

use egui::{ColorImage, Key, Modifiers, Rect, Ui, vec2};
use egui_phosphor::regular as icon;

use super::look;
use super::page::Kit;
use crate::save::{Home, Occasion, Report};
use crate::world::Game;

/// A window that gives no picture by then never will.
const PATIENCE_FRAMES: u8 = 12;

#[derive(Default)]
pub(super) enum Reporting {
    #[default]
    Idle,
    /// With the frames waited.
    Picturing(u8),
    Asking {
        note: String,
        png: Vec<u8>,
        failure: Option<String>,
    },
}

fn png(window: &ColorImage, part: Rect, pixels_per_point: f32) -> Option<Vec<u8>> {
    let [width, height] = window.size.map(|side| side as u32);
    let whole = image::RgbaImage::from_raw(width, height, window.as_raw().into())?;
    let part = part * pixels_per_point;
    let [x, y, width, height] =
        [part.left(), part.top(), part.width(), part.height()].map(|pixels| pixels.round() as u32);
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::DynamicImage::from(whole).crop_imm(x, y, width, height);
    picture.into_rgb8().write_to(&mut bytes, image::ImageFormat::Png).ok().map(|()| bytes.into_inner())
}

impl Reporting {
    /// Returns the file, once it is written.
    pub fn show(&mut self, ui: &mut Ui, kit: Kit, game: &mut Game, home: &Home, tester: &str) -> Option<PathBuf> {
        let screen = ui.max_rect();
        if let Self::Picturing(frames) = self {
            if *frames == 0 {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Screenshot(Default::default()));
            }
            *frames += 1;
            let part = ui.ctx().layer_transform_to_global(ui.layer_id()).unwrap_or_default() * screen;
            let picture = ui.input(|input| {
                input.events.iter().find_map(|event| match event {
                    egui::Event::Screenshot { image, .. } => png(image, part, input.pixels_per_point),
                    _ => None,
                })
            });
            if picture.is_some() || *frames > PATIENCE_FRAMES {
                *self = Self::Asking { note: String::new(), png: picture.unwrap_or_default(), failure: None };
            }
            ui.ctx().request_repaint();
        }
        let Self::Asking { note, png, failure } = self else { return None };
        let is_pressed =
            |key: Key| ui.input_mut(|input| !input.modifiers.shift && input.consume_key(Modifiers::NONE, key));
        let (mut is_sent, mut is_dropped) = (is_pressed(Key::Enter), is_pressed(Key::Escape));
        let ui = &mut kit.sheet(ui, screen, vec2(560.0, if failure.is_some() { 330.0 } else { 280.0 }));
        kit.title(ui, "Write a report", look::GOLD);
        kit.note(ui, "It holds a picture of the screen and all that you did, so that the team can play it again.");
        egui::ScrollArea::vertical().max_height(118.0 * kit.0).show(ui, |ui| {
            let field = egui::TextEdit::multiline(note).hint_text("What went wrong, or what did you expect?");
            let field = field.font(egui::FontId::proportional(15.0 * kit.0)).margin(8.0 * kit.0).desired_rows(5);
            let field = ui.add(
                field
                    .desired_width(f32::INFINITY)
                    .return_key(egui::KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter)),
            );
            field.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Note"));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        });
        failure.iter().for_each(|failure| _ = kit.title(ui, failure, look::BAD));
        ui.horizontal(|ui| {
            is_sent |= kit.button(ui, icon::BUG, "Save the report", true).on_hover_text("Enter").clicked();
            is_dropped |= kit.button(ui, "", "Cancel", false).on_hover_text("Esc").clicked();
        });
        let filed =
            is_sent.then(|| home.file(&Report::new(game, Occasion::Note, tester, note.trim()).with_screenshot(png)));
        let path = filed.and_then(|filed| filed.map_err(|error| *failure = Some(error.to_string())).ok());
        if path.is_some() || is_dropped {
            *self = Self::Idle;
            ui.ctx().request_repaint();
        }
        path
    }
}

/// What shows after a crash. Returns whether the player wants to go on.
#[cfg(feature = "player")]
pub(crate) fn apology(ui: &mut Ui, news: &str) -> bool {
    let kit = Kit(1.0);
    let ui = &mut kit.sheet(ui, ui.max_rect(), vec2(560.0, 200.0));
    kit.title(ui, "The game has crashed", look::GOLD);
    kit.prose(ui, news, look::TEXT);
    kit.button(ui, icon::PLAY, "Go on from the last move", true).clicked()
}
