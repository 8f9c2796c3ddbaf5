//! Pictures of what can be painted, set out in rows.

use cartouche_editor::maps::Paint;
use cartouche_formats::FilePath;
use cartouche_formats::map::Map;
use cartouche_runtime::art::Shelf;
use egui::{Align2, FontId, Rect, Response, Sense, Stroke, StrokeKind, TextureId, Ui, WidgetInfo, WidgetType, vec2};

use crate::window::desk::Desk;
use crate::window::theme::{RADIUS, tokens};
use crate::window::widgets;

pub const NARROWEST: f32 = 50.0;
const SPACING: f32 = 5.0;

pub struct Swatch<'a> {
    pub label: &'a str,
    pub action: String,
    pub is_held: bool,
    pub picture: Picture<'a>,
}

pub enum Picture<'a> {
    Sprite(&'a str),
    /// A paint, as it looks in a biome.
    Land(&'a Paint, &'a str),
    Stamp(&'a Map),
}

fn land_picture(desk: &Desk, paint: &Paint, biome: &str) -> TextureId {
    let key = format!("{paint:?} {}", if let Paint::Biome(_) = paint { "" } else { biome });
    desk.stage.thumbnail(key, || paint.swatch(desk.editor.art(), biome))
}

pub fn grid(ui: &mut Ui, desk: &Desk, swatches: &[Swatch<'_>], narrowest: f32) -> Vec<Response> {
    let columns = ((ui.available_width() + SPACING) / (narrowest + SPACING)).floor().max(1.0);
    let width = ((ui.available_width() + SPACING) / columns - SPACING).floor();
    let mut responses: Vec<Response> = Vec::new();
    for row in swatches.chunks(columns as usize) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = SPACING;
            responses.extend(row.iter().map(|swatch| show(ui, desk, swatch, width)));
        });
    }
    responses
}

fn show(ui: &mut Ui, desk: &Desk, swatch: &Swatch<'_>, width: f32) -> Response {
    let (tokens, aspect) = (tokens(ui), if let Picture::Land(..) = swatch.picture { 0.74 } else { 1.0 });
    let (rect, response) = ui.allocate_exact_size(vec2(width, width * aspect + 17.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, swatch.is_held, &swatch.action));
    if !ui.is_rect_visible(rect) {
        return response;
    }

    let picture = Rect::from_min_size(rect.min, vec2(width, width * aspect));
    let paint = |texture: TextureId| {
        let middle = Rect::from_center_size(egui::pos2(0.5, 0.5), vec2(1.0, aspect));
        egui::Image::new((texture, picture.size())).uv(middle).corner_radius(RADIUS).paint_at(ui, picture);
    };
    ui.painter().rect_filled(picture, RADIUS, tokens.hover);
    match swatch.picture {
        Picture::Sprite(sprite) => desk
            .stage
            .picture(ui.ctx(), Shelf::Sprites, sprite, width)
            .iter()
            .for_each(|texture| widgets::paint_picture(ui, texture, picture.shrink(3.0))),
        Picture::Land(own, biome) => paint(land_picture(desk, own, biome)),
        Picture::Stamp(map) => paint(desk.overview(ui, &FilePath::stamp(&swatch.action), map, vec2(96.0, 96.0))),
    }
    if swatch.is_held || response.hovered() || response.has_focus() {
        let stroke = if swatch.is_held { Stroke::new(2.0, tokens.accent) } else { Stroke::new(1.0, tokens.strong) };
        ui.painter().rect_stroke(picture, RADIUS, stroke, StrokeKind::Outside);
    }
    let text = |size: f32| widgets::clipped(ui, swatch.label, FontId::proportional(size), width + SPACING - 2.0, 1);
    let galley = Some(text(10.5)).filter(|galley| !galley.elided).unwrap_or_else(|| text(9.5));
    let place = Align2::CENTER_BOTTOM.anchor_size(rect.center_bottom(), galley.size());
    ui.painter().galley(place.min, galley, if swatch.is_held { tokens.accent } else { tokens.text });
    response.on_hover_text(&swatch.action)
}
