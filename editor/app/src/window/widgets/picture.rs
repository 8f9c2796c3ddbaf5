//! Portraits and other pictures.

use cartouche_formats::Project;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::hud::Stage;
use egui::{Color32, Rect, TextureHandle, Ui};
use egui_phosphor::regular as icon;

use super::Lead;
use crate::window::theme::{self, tokens};

/// Fits a picture inside `rect`.
pub fn paint_picture(ui: &Ui, texture: &TextureHandle, rect: Rect) {
    let size = texture.size_vec2() * (rect.size() / texture.size_vec2()).min_elem();
    egui::Image::new(texture)
        .corner_radius(size.min_elem() / 6.0)
        .paint_at(ui, Rect::from_center_size(rect.center(), size));
}

/// A speaker's portrait, or an icon for one who has none.
pub fn face(ui: &Ui, stage: &Stage, project: &Project, name: &str) -> Lead {
    portrait(ui, stage, project.character(name).and_then(|character| character.portrait.as_deref()))
}

pub fn portrait(ui: &Ui, stage: &Stage, portrait: Option<&str>) -> Lead {
    portrait
        .and_then(|portrait| stage.picture(ui.ctx(), Shelf::Portraits, portrait, 48.0))
        .map_or(Lead::Icon(icon::USER), Lead::Picture)
}

pub fn speaker_colour(ui: &Ui, project: &Project, name: &str) -> Color32 {
    project
        .character(name)
        .and_then(|character| character.colour)
        .map_or(tokens(ui).strong, |colour| theme::readable(ui, colour))
}

impl Lead {
    /// Paints it on a plate that fills `rect`.
    pub fn paint_plate(&self, ui: &Ui, rect: Rect) {
        ui.painter().rect_filled(rect, rect.width() / 6.0, tokens(ui).hover);
        match self {
            Self::Picture(texture) => paint_picture(ui, texture, rect),
            Self::Icon(icon) => super::paint_icon(ui, rect.center(), icon, rect.width() * 0.55, tokens(ui).faint),
            Self::Tinted(icon, colour) => super::paint_icon(ui, rect.center(), icon, rect.width() * 0.55, *colour),
        }
    }
}
