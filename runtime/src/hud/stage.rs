//! The one adapter between the renderer and egui.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::look::{Look, Projection, Quality};
use cartouche_formats::map::{Cell, LayerId, Map};
use egui::emath::GuiRounding;
use egui::{Color32, Pos2, Rect, TextureHandle, TextureId, pos2};
use egui_wgpu::RenderState;
use glam::{UVec2, Vec2, vec2};

use super::look;
use crate::art::{Art, Shelf};
use crate::render::{self, Camera, Figure, Outline, Plant, Renderer, Scene, Target, Wash};

/// Draws maps into egui, and turns a pack's pictures into egui's textures.
pub struct Stage {
    gpu: RenderState,
    art: Arc<Art>,
    renderer: RefCell<Renderer>,
    textures: RefCell<HashMap<(Shelf, String, u32), Option<TextureHandle>>>,

    thumbnails: RefCell<HashMap<String, Registered>>,
    overviews: RefCell<HashMap<String, (Map, Registered)>>,
    sheets: RefCell<HashMap<(Shelf, String), Option<Sheet>>>,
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
    wash: Option<Wash>,
    view: (Camera, f32, bool, [u8; 3], Look, UVec2),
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
            thumbnails: RefCell::default(),
            overviews: RefCell::default(),
            sheets: RefCell::default(),
        }
    }

    pub fn set_art(&mut self, art: &Arc<Art>) {
        if !Arc::ptr_eq(art, &self.art) && **art != *self.art {
            self.renderer.get_mut().set_art(&self.gpu.device, &self.gpu.queue, art.clone());
            if !art.shares_pictures(&self.art) {
                self.textures.get_mut().clear();
                self.sheets.get_mut().clear();
            }
            self.thumbnails.get_mut().clear();
            self.overviews.get_mut().clear();
        }
        self.art = art.clone();
    }

    /// A small picture of a whole map, drawn again when the map changes.
    pub fn overview(&self, name: &str, scene: Scene<'_>, figures: impl FnOnce() -> Vec<Figure>) -> TextureId {
        let mut overviews = self.overviews.borrow_mut();
        overviews.retain(|own, (old, _)| own != name || old == scene.map);
        let draw = || (scene.map.clone(), self.snapshot(&Scene { figures: &figures(), ..scene }));
        overviews.entry(name.into()).or_insert_with(draw).1.id
    }

    /// A figure's head and shoulders on a plain colour, drawn once.
    pub fn bust(&self, figure: &Figure, backing: Color32) -> TextureId {
        const SIDE: f32 = 128.0;
        let draw = || {
            let mut map = crate::generate::plain(LayerId::BIOME.blank(), 0);
            map.fill(LayerId::GROUND, crate::art::VOID);
            let mut camera = Camera {
                focus: Vec2::ZERO,
                cell_size: SIDE * 1.25,
                viewport: Vec2::splat(SIDE),
                projection: Projection::Orthographic,
            };
            let [low, high] = self.renderer.borrow_mut().outline(&Scene::new(&map, camera), figure).bounds;
            camera.pan(vec2(SIDE / 2.0, low.y.midpoint(high.y).min(low.y + SIDE * 0.5)), Vec2::splat(SIDE / 2.0));
            self.snapshot(&Scene {
                figures: std::slice::from_ref(figure),
                background: [backing.r(), backing.g(), backing.b()],
                ..Scene::new(&map, camera)
            })
        };
        let key = format!("{} {:?} {:?} {backing:?}", figure.sprite, figure.team, figure.facing);
        self.thumbnails.borrow_mut().entry(key).or_insert_with(draw).id
    }

    fn snapshot(&self, scene: &Scene<'_>) -> Registered {
        let mut target = Target::new(&self.gpu.device, scene.camera.viewport.as_uvec2());
        self.renderer.borrow_mut().draw(&self.gpu.device, &self.gpu.queue, &mut target, scene);
        Registered::new(&self.gpu, &target)
    }

    /// A picture with hard pixels, as a tile sheet wants, and its own size.
    pub fn sheet(&self, context: &egui::Context, shelf: Shelf, name: &str) -> Option<(TextureHandle, egui::Vec2)> {
        let picture = self.art.variants(shelf, name).first()?;
        let load = || {
            let size = render::natural_size(picture).ok()?;
            let largest = context.input(|input| input.max_texture_side) as u32;
            let image = render::rasterise(picture, (size.max_element() as u32 > largest).then_some(largest)).ok()?;
            Some((upload(context, name, &image, egui::TextureOptions::NEAREST), egui::vec2(size.x, size.y)))
        };
        self.sheets.borrow_mut().entry((shelf, name.into())).or_insert_with(load).clone()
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
            let map = &map();
            let middle = map.grid().centre(Cell::new(map.width() as i32 / 2, map.height() as i32 / 2));
            let camera = Camera {
                focus: middle - vec2(0.0, 0.55),
                cell_size: SIDE as f32 / CELLS,
                viewport: Vec2::splat(SIDE as f32),
                projection: Projection::Tilted,
            };
            self.snapshot(&Scene::new(map, camera))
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
        let quality = if scene.look.quality == Quality::Auto && self.is_software() {
            Quality::Medium
        } else {
            scene.look.quality
        };
        let mut scene = *scene;
        scene.look.quality = quality;
        let view = (scene.camera, scene.time, scene.grid, scene.background, scene.look, size);
        let is_current = viewport.shown.as_ref().is_some_and(|shown| {
            shown.view == view
                && Arc::ptr_eq(&shown.art, &self.art)
                && shown.figures == scene.figures
                && shown.wash.as_ref() == scene.wash
                && shown.map == *scene.map
        });
        if !is_current {
            self.renderer.borrow_mut().draw(device, queue, target, &scene);
            viewport.shown = Some(Shown {
                map: scene.map.clone(),
                art: self.art.clone(),
                figures: scene.figures.into(),
                wash: scene.wash.cloned(),
                view,
            });
        }
        // Texel for pixel, or the picture would blur.
        let exact = Rect::from_min_size(
            rect.min.round_to_pixels(painter.pixels_per_point()),
            egui::vec2(pixels.x as f32, pixels.y as f32) / painter.pixels_per_point(),
        );
        painter.image(texture.id, exact, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        self.label_placeholders(
            painter,
            &Lens { map: scene.map, art: &self.art, camera: scene.camera, rect },
            scene.figures,
        );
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
            Some(upload(context, name, &image, egui::TextureOptions::LINEAR))
        };
        self.textures.borrow_mut().entry((shelf, name.into(), side)).or_insert_with(load).clone()
    }

    /// Names each sprite whose picture is missing or damaged, under its placeholder.
    fn label_placeholders(&self, painter: &egui::Painter, lens: &Lens<'_>, figures: &[Figure]) {
        const SMALLEST_LABELLED_CELL: f32 = 20.0;
        let is_lost = |figure: &&Figure| {
            lens.camera.cell_size >= SMALLEST_LABELLED_CELL && self.renderer.borrow_mut().lacks(&figure.sprite)
        };
        for figure in figures.iter().filter(is_lost) {
            let galley = painter.layout_no_wrap(figure.sprite.clone(), super::strong_font(11.0), look::TEXT);
            let place = egui::Align2::CENTER_TOP
                .anchor_size(lens.screen(figure.position) + egui::vec2(0.0, 6.0), galley.size());
            painter.rect_filled(place.expand2(egui::vec2(5.0, 2.0)), 4.0, look::PANEL);
            painter.galley(place.min, galley, look::TEXT);
        }
    }

    /// A figure's box and points at a moment, measured from the corner of the lens.
    pub fn outline(&self, lens: &Lens<'_>, figure: &Figure, time: f32) -> Outline {
        self.renderer.borrow_mut().outline(&Scene { time, ..Scene::new(lens.map, lens.camera) }, figure)
    }

    /// The part of the screen that a figure covers.
    pub fn figure_rect(&self, lens: &Lens<'_>, figure: &Figure) -> Rect {
        let [min, max] =
            self.outline(lens, figure, 0.0).bounds.map(|corner| lens.rect.min + egui::vec2(corner.x, corner.y));
        Rect { min, max }
    }

    /// The frontmost of `figures` under the pointer, or else one that stands on the cell there.
    pub fn figure_at(&self, lens: &Lens<'_>, figures: &[Figure], pointer: Pos2) -> Option<usize> {
        let (grid, scene) = (lens.map.grid(), Scene { figures, ..Scene::new(lens.map, lens.camera) });
        self.renderer.borrow_mut().figure_at(&scene, lens.local(pointer)).or_else(|| {
            let cell = grid.cell_at(lens.ground(pointer));
            figures.iter().position(|figure| grid.cell_at(figure.position) == cell)
        })
    }

    /// The tree, rock or shrub under the pointer.
    pub fn plant_at(&self, lens: &Lens<'_>, pointer: Pos2) -> Option<Plant> {
        self.renderer.borrow_mut().plant_at(&Scene::new(lens.map, lens.camera), lens.local(pointer))
    }

    /// The clips that a sprite has frames for.
    pub fn clips(&self, sprite: &str) -> Vec<String> {
        self.renderer.borrow_mut().clips(sprite)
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
}

type Sheet = (TextureHandle, egui::Vec2);

fn upload(
    context: &egui::Context,
    name: &str,
    image: &image::RgbaImage,
    options: egui::TextureOptions,
) -> TextureHandle {
    let size = [image.width() as usize, image.height() as usize];
    context.load_texture(name, egui::ColorImage::from_rgba_premultiplied(size, image), options)
}
