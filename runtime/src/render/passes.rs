//! The render passes of a frame.

use glam::Vec3;
use wgpu::{BindGroup, CommandEncoder, RenderPass, RenderPipeline, TextureView};

use super::pipelines::Pipelines;
use super::texture::List;
use super::{FrameStats, Target};

const QUAD_VERTICES: u32 = 4;
const FACE_VERTICES: u32 = 6;
const BLOCK_VERTICES: u32 = 30;

pub struct Passes<'a> {
    pub encoder: CommandEncoder,
    pub pipelines: &'a Pipelines,
    pub shared: BindGroup,
    pub stats: FrameStats,
}

/// One open pass, which counts its calls.
struct Pass<'a> {
    pass: RenderPass<'a>,
    stats: &'a mut FrameStats,
}

impl Passes<'_> {
    pub fn shadows(&mut self, Target { surfaces, pages, lists, .. }: &Target) {
        let pipelines = self.pipelines;
        for (layer, [ground, blocks, billboards]) in surfaces.cascades.layers.iter().zip(&pipelines.casters) {
            let mut pass = self.begin(None, Some(layer));
            pass.mesh(ground, &pages.vertices, &pages.indices);
            pass.each(blocks, &pages.blocks, BLOCK_VERTICES);
            pass.each(billboards, &lists.casters, QUAD_VERTICES);
        }
        let mut pass = self.begin(Some((&surfaces.mask, wgpu::Color::TRANSPARENT)), None);
        pass.each(&pipelines.contacts, &lists.contacts, QUAD_VERTICES);
        pass.each(&pipelines.block_contacts, &pages.blocks, FACE_VERTICES);
        pass.each(&pipelines.lamps, &lists.lamps, QUAD_VERTICES);
    }

    pub fn scene(&mut self, target: &Target, into: &TextureView, land: &BindGroup, background: Vec3) {
        let (Target { surfaces, pages, lists, .. }, pipelines) = (target, self.pipelines);
        let [r, g, b] = background.to_array().map(f64::from);
        let mut pass = self.begin(Some((into, wgpu::Color { r, g, b, a: 1.0 })), Some(&surfaces.depth));
        pass.pass.set_bind_group(1, land, &[]);
        pass.each(&pipelines.blocks, &pages.blocks, BLOCK_VERTICES);
        let ground = if surfaces.cascades.layers.is_empty() { &pipelines.plain_ground } else { &pipelines.ground };
        pass.mesh(ground, &pages.vertices, &pages.indices);
        pass.each(&pipelines.decals, &pages.decals, QUAD_VERTICES);
        pass.each(&pipelines.billboards, &lists.standing, QUAD_VERTICES);
        pass.each(&pipelines.over, &lists.over, QUAD_VERTICES);
        pass.each(&pipelines.outlines, &lists.outlines, QUAD_VERTICES);
        pass.stats.billboards = lists.standing.count;
    }

    /// Fills a surface from one or two pictures.
    pub fn cover(&mut self, pipeline: &RenderPipeline, pictures: &BindGroup, into: &TextureView) {
        let Pass { mut pass, stats } = self.begin(Some((into, wgpu::Color::BLACK)), None);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, pictures, &[]);
        pass.draw(0..3, 0..1);
        stats.draw_calls += 1;
    }

    fn begin(&mut self, colour: Option<(&TextureView, wgpu::Color)>, depth: Option<&TextureView>) -> Pass<'_> {
        let store = if colour.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
        let colour = colour.map(|(view, clear)| {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
        });
        let mut pass = self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: colour.as_slice(),
            depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.shared, &[]);
        Pass { pass, stats: &mut self.stats }
    }
}

impl Pass<'_> {
    /// Draws every instance of a list in one call.
    fn each(&mut self, pipeline: &RenderPipeline, instances: &List, vertices: u32) {
        if instances.count > 0 {
            self.pass.set_pipeline(pipeline);
            self.pass.set_vertex_buffer(0, instances.buffer.slice(..));
            self.pass.draw(0..vertices, 0..instances.count);
            self.stats.draw_calls += 1;
        }
    }

    fn mesh(&mut self, pipeline: &RenderPipeline, vertices: &List, indices: &List) {
        self.pass.set_pipeline(pipeline);
        self.pass.set_vertex_buffer(0, vertices.buffer.slice(..));
        self.pass.set_index_buffer(indices.buffer.slice(..), wgpu::IndexFormat::Uint32);
        self.pass.draw_indexed(0..indices.count, 0, 0..1);
        self.stats.draw_calls += 1;
    }
}
