//! A small live scene on a patch of land: the inspector's portrait and the asset viewer's stage.

use cartouche_editor::operations::blank_map;
use cartouche_formats::look::Projection;
use cartouche_formats::map::{Grid, LayerId, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::hud::{Lens, Stage, Viewport};
use cartouche_runtime::render::{Camera, Figure, Scene};
use egui::{Rect, Ui};
use glam::{Vec2, vec2};

use super::view::Clock;
use crate::window::theme::{RADIUS, tokens};

const SIDE: u32 = 41;

#[derive(Default)]
pub struct Plinth {
    viewport: Viewport,
    pub clock: Clock,
    /// Kept from frame to frame, since the renderer knows its ground by the cells that it shares.
    land: Option<Map>,
}

impl Plinth {
    /// Where things stand.
    pub const MIDDLE: Vec2 = Vec2::splat((SIDE / 2) as f32);

    /// Level land of one ground, wide enough that its edge is out of sight.
    pub fn plain(art: &Art, biome: &str, ground: &str) -> Map {
        let mut map = blank_map(art, Grid::Square, [SIDE; 2], biome, 7);
        map.fill(LayerId::GROUND, art.ground_after(ground, biome, biome));
        map
    }

    /// A camera in which the figures fill most of `rect`, but no closer than `closest` points a cell.
    pub fn framing(stage: &Stage, art: &Art, map: &Map, figures: &[Figure], rect: Rect, closest: f32) -> Camera {
        let viewport = vec2(rect.width(), rect.height());
        let mut camera =
            Camera { focus: Self::MIDDLE, cell_size: 64.0, viewport, projection: Projection::Orthographic };
        let lens = Lens { map, art, camera, rect };
        // Framed at rest, so that the camera holds still while they move.
        let at_rest = |figure: &Figure| {
            stage.figure_rect(&lens, &Figure { clip: String::new(), clip_seconds: None, ..figure.clone() })
        };
        if let Some(seen) = figures.iter().map(at_rest).reduce(Rect::union) {
            camera.pan(lens.local(seen.center()), viewport / 2.0);
            camera.cell_size = (64.0 * 0.8 * (rect.size() / seen.size()).min_elem()).clamp(8.0, closest);
        }
        camera
    }

    pub fn paint(&mut self, ui: &Ui, rect: Rect, stage: &Stage, scene: Scene<'_>) {
        self.land.take_if(|land| land != scene.map);
        let map = self.land.get_or_insert_with(|| scene.map.clone());
        stage.paint(ui.painter(), rect, &mut self.viewport, &Scene { map, ..scene });
        // A frame in the panel's colour rounds the picture's corners.
        ui.painter_at(rect.expand(1.0)).rect_stroke(
            rect,
            RADIUS,
            (4.0, if ui.layer_id().order == egui::Order::Background { tokens(ui).panel } else { tokens(ui).raised }),
            egui::StrokeKind::Outside,
        );
    }
}
