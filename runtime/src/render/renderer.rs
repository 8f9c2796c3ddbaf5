//! Puts a frame together.

use std::sync::Arc;

use cartouche_formats::map::{Cell, Grid};
use glam::{Vec2, Vec3};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{Device, Queue};

use super::camera::Lens;
use super::palette::Palette;
use super::pipelines::{Globals, Pipelines, bind};
use super::scenery::Billboard;
use super::texture::List;
use super::{FrameStats, Scene, Target, grain};
use crate::art::Art;

const QUAD_VERTICES: u32 = 4;
const BLOCK_VERTICES: u32 = 30;
/// A figure narrower than this many cells shows through whatever hides it. Buildings are large enough to find.
const GHOST_WIDTH: f32 = 0.8;

/// What all views share: the shaders and the art.
pub struct Renderer {
    pipelines: Pipelines,
    palette: Palette,
    grain: wgpu::TextureView,
    clamped: wgpu::Sampler,
    tiled: wgpu::Sampler,
}

impl Renderer {
    pub fn new(device: &Device, queue: &Queue, art: Arc<Art>) -> Self {
        let [clamped, tiled] = [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat].map(|mode| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            })
        });
        let (palette, grain) = (Palette::new(device, queue, art), grain::create(device, queue));
        Self { pipelines: Pipelines::new(device), palette, grain, clamped, tiled }
    }

    pub fn set_art(&mut self, device: &Device, queue: &Queue, art: Arc<Art>) {
        if !Arc::ptr_eq(&art, &self.palette.art) {
            self.palette = Palette::new(device, queue, art);
        }
    }

    /// Encodes and submits one frame.
    pub fn draw(&mut self, device: &Device, queue: &Queue, target: &mut Target, scene: &Scene) -> FrameStats {
        let (lens, size) = (scene.camera.lens(), target.size());
        target.pages.update(device, queue, &mut self.palette, scene.map, &lens, size);
        self.fill_billboards(device, queue, target, scene, &lens);
        queue.write_buffer(&target.globals, 0, bytemuck::bytes_of(&self.globals(target, scene, &lens)));

        let Target { surfaces, pages, .. } = &*target;
        let (pipelines, atlas) = (&self.pipelines, &self.palette.atlas.view);
        let globals = target.globals.as_entire_binding();
        let shared =
            [globals, Sampler(&self.clamped), Sampler(&self.tiled), TextureView(atlas), TextureView(&self.grain)];
        let shared = bind(device, &pipelines.shared, &shared);
        let [colours, overlays, fields] = &pages.sheet_views;
        let land = bind(device, &pipelines.land, &[&surfaces.shadows, colours, overlays, fields].map(TextureView));

        let mut stats = FrameStats::default();
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = begin(&mut encoder, &surfaces.shadows, [0; 3], None);
        pass.set_bind_group(0, &shared, &[]);
        draw_each(&mut pass, &mut stats, &pipelines.billboard_shadows, &target.casters, QUAD_VERTICES);
        draw_each(&mut pass, &mut stats, &pipelines.block_shadows, &pages.blocks, BLOCK_VERTICES);
        drop(pass);

        let mut pass = begin(&mut encoder, &surfaces.colour, scene.background, Some(&surfaces.depth));
        pass.set_bind_group(0, &shared, &[]);
        pass.set_bind_group(1, &land, &[]);
        draw_each(&mut pass, &mut stats, &pipelines.blocks, &pages.blocks, BLOCK_VERTICES);
        pass.set_pipeline(&pipelines.ground);
        pass.set_vertex_buffer(0, pages.vertices.buffer.slice(..));
        pass.set_index_buffer(pages.indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..pages.indices.count, 0, 0..1);
        stats.draw_calls += 1;
        stats.billboards += draw_each(&mut pass, &mut stats, &pipelines.billboards, &target.billboards, QUAD_VERTICES);
        draw_each(&mut pass, &mut stats, &pipelines.ghosts, &target.ghosts, QUAD_VERTICES);
        drop(pass);
        queue.submit([encoder.finish()]);
        stats
    }

    /// Merges the figures into the scenery, from north to south, and leaves out what is off the screen.
    fn fill_billboards(&mut self, device: &Device, queue: &Queue, target: &mut Target, scene: &Scene, lens: &Lens) {
        let is_in_view = |billboard: &Billboard| {
            let foot = lens.project(billboard.foot);
            let reach =
                Vec2::new(billboard.width() + billboard.extent[1] * 0.5, billboard.extent[1] * 1.25) * lens.cell_size;
            foot.cmpgt(-reach * 0.8).all() && foot.cmplt(lens.viewport + reach).all()
        };
        let Palette { atlas, art, .. } = &mut self.palette;
        let figures = scene.figures.iter().filter(|figure| figure.position.is_finite()).map(|figure| {
            let variants = atlas.variants(queue, art, &figure.sprite);
            Billboard::of_figure(figure, &variants[figure.variant as usize % variants.len()], scene.map, art)
        });
        let mut figures: Vec<Billboard> = figures.filter(is_in_view).collect();
        figures.sort_by(|a, b| a.foot.y.total_cmp(&b.foot.y));

        let mut all = Vec::with_capacity(target.pages.billboards.len() + figures.len());
        let mut waiting = figures.iter().peekable();
        for billboard in target.pages.billboards.iter().filter(|billboard| is_in_view(billboard)) {
            while let Some(figure) = waiting.next_if(|figure| figure.foot.y < billboard.foot.y) {
                all.push(*figure);
            }
            all.push(*billboard);
        }
        all.extend(waiting);
        target.billboards.fill(device, queue, &all);
        all.retain(Billboard::casts_shadow);
        target.casters.fill(device, queue, &all);
        figures.retain(|figure| figure.width() < GHOST_WIDTH);
        target.ghosts.fill(device, queue, &figures);
    }

    fn globals(&self, target: &Target, scene: &Scene, lens: &Lens) -> Globals {
        Globals {
            clip_from_world: lens.clip_from_world(),
            background: Vec3::from(scene.background.map(f32::from)) / 255.0,
            time: scene.time,
            clip_per_cell: 2.0 * lens.cell_size / lens.viewport,
            pixel: target.size().as_vec2().recip(),
            grid_origin: scene.map.grid().centre(Cell::default()),
            grid: match scene.map.grid() {
                _ if !scene.grid => 0,
                Grid::Square => 1,
                Grid::HexRows(_) => 2,
                Grid::HexColumns(_) => 3,
            },
            pixels_per_cell: lens.cell_size * target.size().y as f32 / lens.viewport.y,
            depth_of_cell: lens.depth_of_cell(),
            steepness: lens.sin / lens.cos.max(0.15),
            atlas_side: self.palette.atlas.side(),
            spacing: target.pages.spacing(),
        }
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: [u8; 3],
    depth: Option<&wgpu::TextureView>,
) -> wgpu::RenderPass<'a> {
    let [r, g, b] = clear.map(|channel| f64::from(channel) / 255.0);
    let ops =
        wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), store: wgpu::StoreOp::Store };
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

/// Draws every instance of a list in one call, and returns how many there were.
fn draw_each(
    pass: &mut wgpu::RenderPass,
    stats: &mut FrameStats,
    pipeline: &wgpu::RenderPipeline,
    instances: &List,
    vertices: u32,
) -> u32 {
    if instances.count > 0 {
        pass.set_pipeline(pipeline);
        pass.set_vertex_buffer(0, instances.buffer.slice(..));
        pass.draw(0..vertices, 0..instances.count);
        stats.draw_calls += 1;
    }
    instances.count
}
