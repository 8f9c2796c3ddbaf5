//! Many seeds of one level, as small pictures.

use std::sync::{Arc, Weak};

use cartouche_editor::maps::Minimap;
use cartouche_formats::map::room::Level;
use cartouche_runtime::generate::rooms::{self, Built, RoomError};
use cartouche_runtime::world::Build;
use egui::{
    Align2, Color32, ColorImage, FontId, Rect, Sense, StrokeKind, TextureHandle, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icon;

use crate::window::theme::{ON_MAP, RADIUS, SMALL, tokens};
use crate::window::widgets::{self, paint_icon};

pub const SEEDS: u32 = 12;
const COLUMNS: usize = 3;

pub struct Sheet {
    first_seed: u32,
    pub levels: Vec<(Result<Built, RoomError>, ColorImage)>,
}

#[derive(Default)]
pub struct Thumbnails {
    of: Weak<Sheet>,
    textures: Vec<TextureHandle>,
}

impl Sheet {
    pub fn new(build: &Build, level: &Level) -> Self {
        let levels = (0..SEEDS).map(|index| {
            let mut own = level.clone();
            own.seed = level.seed.wrapping_add(index);
            let built = rooms::build(build, &own);
            let patch = built.as_ref().ok().and_then(|own| Minimap::default().update(&own.map, &build.art).pop());
            (
                built,
                patch.map_or(ColorImage::filled([1, 1], Color32::from_gray(16)), |own| {
                    ColorImage::from_rgb(own.size, &own.rgb)
                }),
            )
        });
        Self { first_seed: level.seed, levels: levels.collect() }
    }
}

impl Thumbnails {
    /// Returns the one that was clicked.
    pub fn show(&mut self, ui: &mut Ui, sheet: &Arc<Sheet>, chosen: usize) -> Option<usize> {
        if !self.of.ptr_eq(&Arc::downgrade(sheet)) {
            let load = |(_, image): &(_, ColorImage)| {
                ui.ctx().load_texture("level", image.clone(), egui::TextureOptions::LINEAR)
            };
            (self.of, self.textures) = (Arc::downgrade(sheet), sheet.levels.iter().map(load).collect());
        }
        widgets::section(ui, "Seeds");
        let (side, mut clicked) = (ui.available_width() / COLUMNS as f32, None);
        let (_, whole) =
            ui.allocate_space(vec2(ui.available_width(), side * sheet.levels.len().div_ceil(COLUMNS) as f32));
        for (index, ((built, _), texture)) in sheet.levels.iter().zip(&self.textures).enumerate() {
            let corner = whole.min + vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * side;
            let (rect, seed) = (
                Rect::from_min_size(corner, vec2(side, side)).shrink(2.0),
                sheet.first_seed.wrapping_add(index as u32),
            );
            let response = ui.interact(rect, ui.id().with(index), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(WidgetType::Button, true, index == chosen, format!("Seed {seed}"))
            });
            ui.painter().rect_filled(rect, RADIUS, Color32::from_gray(16));
            let picture = Rect::from_center_size(
                rect.center(),
                texture.size_vec2() * ((rect.width() - 10.0) / texture.size_vec2().max_elem()),
            );
            egui::Image::new(texture).paint_at(ui, picture);
            match built {
                Ok(built) => {
                    for (piece, symbol, colour) in super::large::ends(built) {
                        let [first, last] = built.bounds(piece);
                        let middle = vec2(
                            (first.x + last.x + 1) as f32 / built.map.width() as f32,
                            (first.y + last.y + 1) as f32 / built.map.height() as f32,
                        );
                        paint_icon(ui, picture.lerp_inside(middle / 2.0), symbol, 11.0, colour);
                    }
                }
                Err(_) => paint_icon(ui, rect.center(), icon::WARNING, 18.0, ON_MAP.error),
            }
            ui.painter().text(
                rect.left_bottom() + vec2(4.0, -2.0),
                Align2::LEFT_BOTTOM,
                seed,
                FontId::proportional(SMALL),
                ON_MAP.strong,
            );
            if index == chosen || response.hovered() || response.has_focus() {
                let colour = if index == chosen { tokens(ui).accent } else { tokens(ui).faint };
                ui.painter().rect_stroke(rect, RADIUS, (2.0, colour), StrokeKind::Inside);
            }
            clicked = response.clicked().then_some(index).or(clicked);
        }
        clicked
    }
}
