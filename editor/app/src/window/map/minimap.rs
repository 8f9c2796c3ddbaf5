//! The whole map in small, with the view marked on it.

use std::sync::Arc;

use cartouche_editor::maps::Minimap;
use cartouche_formats::map::{Cell, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::hud::Lens;
use egui::{Align2, ColorImage, Sense, Shape, Stroke, TextureHandle, TextureOptions, Ui, WidgetInfo, WidgetType};
use glam::{Vec2, vec2};

use super::marks;
use crate::window::theme::ON_MAP;
use crate::window::widgets;

const LARGEST: Vec2 = vec2(136.0, 104.0);
const SHARP: TextureOptions = TextureOptions { magnification: egui::TextureFilter::Nearest, ..TextureOptions::LINEAR };

#[derive(Default)]
pub struct Chart {
    minimap: Minimap,
    texture: Option<TextureHandle>,
}

/// The width and height of a map's ground.
fn extent(map: &Map) -> Vec2 {
    vec2(map.width() as f32, map.height() as f32) * map.grid().pitch()
}

impl Chart {
    /// The map's picture, of which only what changed is sent again.
    pub fn texture(&mut self, ui: &Ui, map: &Map, art: &Arc<Art>) -> Option<&TextureHandle> {
        for patch in self.minimap.update(map, art) {
            let image = ColorImage::from_rgb(patch.size, &patch.rgb);
            match self.texture.as_mut().zip(patch.corner) {
                Some((texture, corner)) => texture.set_partial(corner, image, SHARP),
                None => self.texture = Some(ui.ctx().load_texture("minimap", image, SHARP)),
            }
        }
        self.texture.as_ref()
    }

    /// Returns the place that was clicked or dragged to.
    pub fn show(&mut self, ui: &Ui, lens: &Lens<'_>, art: &Arc<Art>) -> Option<Vec2> {
        let (right, bottom) = (lens.map.width() as i32 - 1, lens.map.height() as i32 - 1);
        let corners = [(0, 0), (right, 0), (0, bottom), (right, bottom)].map(|(x, y)| Cell::new(x, y));
        // With the whole map in view, it would only hide a part.
        if corners.iter().all(|&cell| lens.rect.contains(lens.screen(lens.map.grid().centre(cell)))) {
            return None;
        }
        let (texture, extent) = (self.texture(ui, lens.map, art)?, extent(lens.map));
        let size = (extent * (LARGEST / extent).min_element()).max(Vec2::splat(12.0));
        widgets::floating(ui, "map minimap", lens.rect, Align2::RIGHT_BOTTOM, |ui| {
            let (rect, response) = ui.allocate_exact_size(egui::vec2(size.x, size.y), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap of the map"));
            egui::Image::new(texture).corner_radius(4).paint_at(ui, rect);
            let in_small = |point: Vec2| rect.lerp_inside(((point + 0.5) / extent).to_array());
            let painter = ui.painter_at(rect);
            let dot = |cell: Cell| {
                Shape::rect_filled(
                    egui::Rect::from_center_size(in_small(lens.map.grid().centre(cell)), egui::Vec2::splat(2.0)),
                    0.0,
                    ON_MAP.strong,
                )
            };
            painter.extend(
                lens.map.entities().filter(|_| extent.max_element() <= 256.0).map(|(_, entity)| dot(entity.cell)),
            );
            painter.add(Shape::closed_line(
                marks::view_corners(lens).map(in_small).into(),
                Stroke::new(1.5, ON_MAP.accent),
            ));
            let part = (rect.clamp(response.interact_pointer_pos()?) - rect.min) / rect.size();
            Some(vec2(part.x, part.y) * extent - 0.5)
        })
    }
}
