//! The one adapter between the renderer and egui.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Map};
use egui::{Color32, Pos2, Rect, TextureHandle, TextureId, pos2};
use egui_wgpu::RenderState;
use glam::{UVec2, Vec2, vec2};

use crate::art::{Art, Shelf};
use crate::render::{self, Camera, Figure, Renderer, Scene, Target};

/// Draws maps into egui, and turns a pack's pictures into egui's textures.
pub struct Stage {
    gpu: RenderState,
    art: Arc<Art>,
    renderer: RefCell<Renderer>,
    textures: RefCell<HashMap<(Shelf, String, u32), Option<TextureHandle>>>,
    sprite_sizes: RefCell<HashMap<String, Vec2>>,
    thumbnails: RefCell<HashMap<String, Registered>>,
}

/// One place on the screen where a map is drawn.
#[derive(Default)]
pub struct Viewport {
    target: Option<(Target, Registered)>,
    shown: Option<Shown>,
}

/// A target's picture as one of egui's textures, for as long as this lives.
struct Registered {
    id: TextureId,
    gpu: RenderState,
}

impl Registered {
    fn new(gpu: &RenderState, target: &Target) -> Self {
        Self {
            id: gpu.renderer.write().register_native_texture(&gpu.device, target.view(), wgpu::FilterMode::Linear),
            gpu: gpu.clone(),
        }
    }
}

impl Drop for Registered {
    fn drop(&mut self) {
        self.gpu.renderer.write().free_texture(&self.id);
    }
}

/// What a viewport's picture holds, so that a frame which changes none of it draws nothing.
struct Shown {
    map: Map,
    art: Arc<Art>,
    figures: Vec<Figure>,
    view: (Camera, f32, bool, [u8; 3], UVec2),
}

/// Converts between a map and the part of the screen that shows it.
#[derive(Clone, Copy)]
pub struct Lens<'a> {
    pub map: &'a Map,
    pub art: &'a Art,
    pub camera: Camera,
    pub rect: Rect,
}

impl Stage {
    pub fn new(gpu: RenderState, art: Arc<Art>) -> Self {
        let renderer = Renderer::new(&gpu.device, &gpu.queue, art.clone()).into();
        Self {
            gpu,
            art,
            renderer,
            textures: RefCell::default(),
            sprite_sizes: RefCell::default(),
            thumbnails: RefCell::default(),
        }
    }

    pub fn set_art(&mut self, art: &Arc<Art>) {
        if !Arc::ptr_eq(art, &self.art) && **art != *self.art {
            self.renderer.get_mut().set_art(&self.gpu.device, &self.gpu.queue, art.clone());
            self.textures.get_mut().clear();
            self.sprite_sizes.get_mut().clear();
            self.thumbnails.get_mut().clear();
        }
        self.art = art.clone();
    }

    /// Whether frames are drawn by the processor, where idle animation would slow everything else.
    pub fn is_software(&self) -> bool {
        self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// A small picture of the middle of a map, drawn once for each `key`.
    pub fn thumbnail(&self, key: String, map: impl FnOnce() -> Map) -> TextureId {
        const SIDE: u32 = 128;
        const CELLS: f32 = 2.9;
        let draw = || {
            let RenderState { device, queue, .. } = &self.gpu;
            let map = &map();
            let middle = map.grid().centre(Cell::new(map.width() as i32 / 2, map.height() as i32 / 2));
            let camera = Camera {
                focus: middle - vec2(0.0, 0.55),
                cell_size: SIDE as f32 / CELLS,
                viewport: Vec2::splat(SIDE as f32),
                top_down: false,
            };
            let mut target = Target::new(device, UVec2::splat(SIDE));
            let scene = Scene { map, camera, figures: &[], time: 0.0, grid: false, background: [16, 19, 26] };
            self.renderer.borrow_mut().draw(device, queue, &mut target, &scene);
            Registered::new(&self.gpu, &target)
        };
        self.thumbnails.borrow_mut().entry(key).or_insert_with(draw).id
    }

    pub fn paint(&self, painter: &egui::Painter, rect: Rect, viewport: &mut Viewport, scene: &Scene<'_>) {
        let RenderState { device, queue, renderer: textures, .. } = &self.gpu;
        let pixels = (vec2(rect.width(), rect.height()) * painter.pixels_per_point()).round().as_uvec2();
        let size = pixels.clamp(UVec2::ONE, UVec2::splat(device.limits().max_texture_dimension_2d));
        let (target, texture) = viewport.target.get_or_insert_with(|| {
            let target = Target::new(device, size);
            let texture = Registered::new(&self.gpu, &target);
            (target, texture)
        });
        if target.size() != size {
            target.resize(device, size);
            textures.write().update_egui_texture_from_wgpu_texture(
                device,
                target.view(),
                wgpu::FilterMode::Linear,
                texture.id,
            );
        }
        let view = (scene.camera, scene.time, scene.grid, scene.background, size);
        let is_current = viewport.shown.as_ref().is_some_and(|shown| {
            shown.view == view
                && Arc::ptr_eq(&shown.art, &self.art)
                && shown.figures == scene.figures
                && shown.map == *scene.map
        });
        if !is_current {
            self.renderer.borrow_mut().draw(device, queue, target, scene);
            viewport.shown =
                Some(Shown { map: scene.map.clone(), art: self.art.clone(), figures: scene.figures.into(), view });
        }
        painter.image(texture.id, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
    }

    /// A picture's first variant, sharp at about `side_points` on its longer side. `None` if it is missing or damaged.
    pub fn picture(
        &self,
        context: &egui::Context,
        shelf: Shelf,
        name: &str,
        side_points: f32,
    ) -> Option<TextureHandle> {
        let largest = context.input(|input| input.max_texture_side).min(2048) as u32;
        let side =
            ((side_points * context.pixels_per_point()) as u32).clamp(32, largest).next_power_of_two().min(largest);
        let load = || {
            let image = render::rasterise(self.art.variants(shelf, name).first()?, Some(side)).ok()?;
            let size = [image.width() as usize, image.height() as usize];
            let image = egui::ColorImage::from_rgba_premultiplied(size, &image);
            Some(context.load_texture(name, image, egui::TextureOptions::LINEAR))
        };
        self.textures.borrow_mut().entry((shelf, name.into(), side)).or_insert_with(load).clone()
    }

    /// The part of the screen that a figure covers.
    pub fn figure_rect(&self, lens: &Lens<'_>, figure: &Figure) -> Rect {
        const PIXELS_PER_CELL: f32 = 128.0;
        let sprite = self.art.sprite(&figure.sprite);
        let measure = || {
            let picture = self.art.variants(Shelf::Sprites, &figure.sprite).first();
            picture
                .and_then(|picture| render::natural_size(picture).ok())
                .map_or(Vec2::splat(0.8), |size| size / PIXELS_PER_CELL)
        };
        let size_cells =
            *self.sprite_sizes.borrow_mut().entry(figure.sprite.clone()).or_insert_with(measure) * sprite.scale;
        let size = egui::Vec2::from(size_cells.to_array()) * lens.cell_size_at(figure.position);
        Rect::from_min_size(lens.screen(figure.position) - size * egui::Vec2::from(sprite.anchor), size)
    }

    /// The frontmost of `figures` under the pointer.
    pub fn figure_at(&self, lens: &Lens<'_>, figures: &[Figure], pointer: Pos2) -> Option<usize> {
        const REACH_CELLS: f32 = 5.0;
        let ground = lens.ground(pointer);
        let is_hit = |figure: &Figure| {
            figure.position.distance(ground) < REACH_CELLS
                && (self.figure_rect(lens, figure).scale_from_center2(egui::vec2(0.8, 0.95)).contains(pointer)
                    || lens.map.grid().cell_at(figure.position) == lens.map.grid().cell_at(ground))
        };
        let hits = figures.iter().enumerate().filter(|(_, figure)| is_hit(figure));
        hits.max_by(|(_, a), (_, b)| a.position.y.total_cmp(&b.position.y)).map(|(index, _)| index)
    }
}

impl Lens<'_> {
    /// Where a point on the ground shows.
    pub fn screen(&self, position: Vec2) -> Pos2 {
        let point = self.camera.project(position.extend(render::ground_height(self.map, self.art, position)));
        self.rect.min + egui::vec2(point.x, point.y)
    }

    /// The point on the ground that shows at a place.
    pub fn ground(&self, pointer: Pos2) -> Vec2 {
        self.camera.pick(self.map, self.art, self.local(pointer))
    }

    /// A place on the screen in the camera's own units.
    pub fn local(&self, pointer: Pos2) -> Vec2 {
        vec2(pointer.x - self.rect.min.x, pointer.y - self.rect.min.y)
    }

    /// How wide a cell shows at a point on the ground.
    pub fn cell_size_at(&self, position: Vec2) -> f32 {
        self.camera.project((position + Vec2::X).extend(0.0)).distance(self.camera.project(position.extend(0.0)))
    }
}
