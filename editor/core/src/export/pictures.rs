//! A map as a picture from straight above, and as a height map.

use std::io::Cursor;

use cartouche_formats::look::Projection;
use cartouche_formats::map::{Cell, Grid, HIGHEST, Map};
use cartouche_runtime::render::{Camera, Figure, Gpu, RenderError, Renderer, Scene};
use cartouche_runtime::world::{self, Build};
use glam::Vec2;
use image::{DynamicImage, ImageBuffer, Luma};

const PIXELS_PER_CELL: f32 = 64.0;
const LONGEST_SIDE: f32 = 4096.0;

pub(crate) fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    // Writing to memory fails only for a picture with no pixels, which then stays an empty file.
    let _ = image.into().write_to(&mut bytes, image::ImageFormat::Png);
    bytes.into_inner()
}

pub fn figures_in_play(build: &Build, map: &Map) -> Vec<Figure> {
    map.entities()
        .filter_map(|(id, entity)| world::figure_in_play(&build.project, &build.art, map, id, entity))
        .collect()
}

/// The cells fill it from edge to edge.
pub fn from_above(build: &Build, map: &Map) -> Result<Vec<u8>, RenderError> {
    let (grid, last) = (map.grid(), Vec2::new(map.width() as f32, map.height() as f32) - 1.0);
    let (half, stagger) = match grid {
        Grid::Square => (Vec2::splat(0.5), Vec2::ZERO),
        Grid::HexRows(_) => (Vec2::new(0.5, 0.578), Vec2::X / 2.0),
        Grid::HexColumns(_) => (Vec2::new(0.578, 0.5), Vec2::Y / 2.0),
    };
    let extent = last * grid.pitch() + stagger + 2.0 * half;
    let cell_size = map
        .tiling
        .as_ref()
        .map_or(PIXELS_PER_CELL, |own| own.scale(grid).x.recip() as f32)
        .min(LONGEST_SIDE / extent.max_element());
    let size = (extent * cell_size).round().max(Vec2::ONE);
    let mut camera = Camera::framing(map, size, Projection::TopDown);
    (camera.focus, camera.cell_size) = (extent / 2.0 - half, cell_size);
    let (figures, mut look) = (figures_in_play(build, map), build.project.look());
    look.vignette = 0.0;
    let (gpu, scene) = (Gpu::headless()?, Scene { figures: &figures, look, ..Scene::new(map, camera) });
    let (image, _) =
        gpu.capture(&mut Renderer::new(&gpu.device, &gpu.queue, build.art.clone()), &scene, size.as_uvec2())?;
    Ok(png(image))
}

/// A pixel for each cell, of sixteen bits: black at height 0, and white at the highest.
pub fn heights(map: &Map) -> Vec<u8> {
    let level = |x: u32, y: u32| u32::from(map.level(Cell::new(x as i32, y as i32)));
    let grey = |x: u32, y: u32| Luma([(level(x, y) * u32::from(u16::MAX) / u32::from(HIGHEST)) as u16]);
    png(DynamicImage::ImageLuma16(ImageBuffer::from_fn(map.width(), map.height(), grey)))
}
