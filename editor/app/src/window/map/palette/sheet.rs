//! A tile layer's sheet, to pick a tile from.

use cartouche_editor::maps::Paint;
use cartouche_formats::map::{Sheet, Tile};
use cartouche_runtime::art::Shelf;
use egui::{Key, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets;

/// A wide sheet scrolls, so that its tiles stay large enough to hit.
const SMALLEST_TILE: f32 = 22.0;

pub fn show(ui: &mut Ui, desk: &mut Desk, layer: &str, sheet: &Sheet) {
    let Some((texture, pixels)) = desk.stage.sheet(ui.ctx(), Shelf::Tiles, &sheet.picture) else {
        let text = format!(
            "The picture “{}” is missing or cannot be read. Drop it on the window, as a tile sheet.",
            sheet.picture
        );
        return widgets::callout(ui, icon::WARNING, tokens(ui).warning, &text, |_| {});
    };
    let tile = vec2(sheet.tile[0].max(1).into(), sheet.tile[1].max(1).into());
    let (counts, zoom) = (
        (pixels / tile).floor().max(Vec2::ONE),
        (ui.available_width() / pixels.x).clamp(SMALLEST_TILE / tile.x, 64.0 / tile.x),
    );
    egui::ScrollArea::horizontal().id_salt(layer).show(ui, |ui| {
        let (rect, response) = ui.allocate_exact_size(pixels * zoom, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Tile sheet"));
        ui.painter().rect_filled(rect, 0.0, tokens(ui).hover);
        egui::Image::new(&texture).paint_at(ui, rect);
        let held = match &desk.tools.paint {
            Paint::Tile { layer: own, tile } if own == layer => Some(vec2(tile.column.into(), tile.row.into())),
            _ => None,
        };
        let hovered =
            response.hover_pos().map(|pointer| ((pointer - rect.min) / (tile * zoom)).floor().min(counts - Vec2::ONE));
        for (place, stroke) in
            [(hovered, Stroke::new(1.0, tokens(ui).strong)), (held, Stroke::new(2.0, tokens(ui).accent))]
        {
            place.into_iter().for_each(|place| {
                _ = ui.painter().rect_stroke(
                    Rect::from_min_size(rect.min + place * tile * zoom, tile * zoom),
                    0.0,
                    stroke,
                    StrokeKind::Inside,
                )
            });
        }
        let arrows = egui::EventFilter { horizontal_arrows: true, vertical_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let pressed = |key: Key| f32::from(response.has_focus() && ui.input(|input| input.key_pressed(key)));
        let step =
            vec2(pressed(Key::ArrowRight) - pressed(Key::ArrowLeft), pressed(Key::ArrowDown) - pressed(Key::ArrowUp));
        let stepped = (held.unwrap_or_default() + step).clamp(Vec2::ZERO, counts - Vec2::ONE);
        if response.clicked() || step != Vec2::ZERO {
            let place = hovered.filter(|_| response.clicked()).unwrap_or(stepped);
            response.request_focus();
            super::hold(
                desk,
                Paint::Tile {
                    layer: layer.into(),
                    tile: Tile { column: place.x as u16, row: place.y as u16, ..Tile::default() },
                },
            );
        }
    });
}
