//! The whole sheet in a corner of the graph, with a frame around what is in view. Click or drag on it to go there.

use egui::emath::RectTransform;
use egui::{
    Align2, Color32, ColorImage, Pos2, Rect, Sense, StrokeKind, TextureHandle, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};

use super::camera::Camera;
use super::face;
use super::sheet::{Placed, Sheet};
use crate::window::theme::tokens;
use crate::window::widgets;

const SIZE: Vec2 = vec2(156.0, 100.0);
const PIXELS_PER_POINT: f32 = 2.0;

#[derive(Default)]
pub struct Minimap {
    /// With the revision of the sheet that it shows, and whether in the dark theme.
    picture: Option<((u64, bool), TextureHandle)>,
}

impl Minimap {
    pub fn show(&mut self, ui: &Ui, canvas: Rect, sheet: &Sheet, camera: &mut Camera, selected: Option<usize>) {
        let bounds = sheet.geometry.bounds;
        if camera.view().contains_rect(bounds) || canvas.size().min_elem() < 3.0 * SIZE.y {
            return;
        }
        // It gives way to the card that is being written, unless it is in use.
        let corner = Rect::from_min_max(canvas.max - SIZE, canvas.max);
        let covers = |card: &Placed| card.rect.intersects(camera.sheet_from_screen(canvas) * corner);
        let is_in_use = ui
            .ctx()
            .layer_id_at(ui.input(|input| input.pointer.latest_pos().unwrap_or_default()))
            .is_some_and(|own| own.id == egui::Id::new("minimap"));
        if !is_in_use && selected.and_then(|index| sheet.cards.get(index)).is_some_and(covers) {
            return;
        }
        let area = Rect::from_center_size(bounds.center(), SIZE * (bounds.size() / SIZE).max_elem() * 1.08);
        let key = (sheet.geometry.revision, ui.visuals().dark_mode);
        self.picture.take_if(|(old, _)| *old != key);
        let load = || (key, ui.ctx().load_texture("minimap", draw(ui, sheet, area), egui::TextureOptions::LINEAR));
        let picture = &self.picture.get_or_insert_with(load).1;
        widgets::floating(ui, "minimap", canvas, Align2::RIGHT_BOTTOM, |ui| {
            let (rect, response) = ui.allocate_exact_size(SIZE, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "The whole graph"));
            let screen_from_sheet = RectTransform::from_to(area, rect);
            egui::Image::new(picture).paint_at(ui, rect);
            let frame = screen_from_sheet.transform_rect(camera.view());
            let frame = Rect::from_center_size(frame.center(), frame.size().max(Vec2::splat(4.0))).intersect(rect);
            if frame.is_positive() {
                ui.painter().rect(frame, 2.0, tokens(ui).hover, (1.0, tokens(ui).accent), StrokeKind::Inside);
            }
            if let Some(pointer) = response.interact_pointer_pos() {
                camera.pan(screen_from_sheet.inverse().transform_pos_clamped(pointer) - camera.view().center());
                ui.ctx().request_repaint();
            }
        });
    }
}

fn draw(ui: &Ui, sheet: &Sheet, area: Rect) -> ColorImage {
    let (tokens, pixels) = (tokens(ui), SIZE * PIXELS_PER_POINT);
    let mut image = ColorImage::filled([pixels.x as usize, pixels.y as usize], Color32::TRANSPARENT);
    let pixel_from_sheet = RectTransform::from_to(area, Rect::from_min_size(Pos2::ZERO, pixels));
    for own in &sheet.cards {
        let Rect { min, max } = pixel_from_sheet.transform_rect(own.rect);
        let colour = tokens.panel.lerp_to_gamma(face::colour_of(tokens, &own.card), 0.6);
        let across = |from: f32, to: f32, most: usize| from as usize..(to as usize).max(from as usize + 1).min(most);
        for y in across(min.y, max.y, image.height()) {
            across(min.x, max.x, image.width()).for_each(|x| image[(x, y)] = colour);
        }
    }
    image
}
