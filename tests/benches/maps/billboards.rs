//! A whole scene of billboards, beside a bare pass of as many textured, blended quads of the same area.

use std::sync::Arc;

use cartouche_editor::operations::blank_map;
use cartouche_formats::look::{Projection, Quality};
use cartouche_formats::map::Grid;
use cartouche_runtime::art::Art;
use cartouche_runtime::render::{Camera, Figure, Gpu, Renderer, Scene, Target};
use glam::{UVec2, Vec2, vec2};
use wgpu::util::DeviceExt;

use super::{Fallible, race};

const QUAD: Vec2 = vec2(32.0, 48.0);
const QUALITIES: [Quality; 3] = [Quality::Low, Quality::Medium, Quality::High];

pub fn run(count: usize, size: UVec2) -> Fallible<()> {
    let (gpu, art) = (Gpu::headless()?, Arc::new(Art::built_in()));
    let map = blank_map(&art, Grid::Square, [256; 2], "temperate", 1);
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, art.clone());
    let camera = Camera {
        focus: Vec2::splat(128.0),
        cell_size: 40.0,
        viewport: size.as_vec2(),
        projection: Projection::Orthographic,
    };

    // Both draw the same number of pixels, at the same places, all of them in view.
    let mut random = fastrand::Rng::with_seed(1);
    let corners: Vec<Vec2> = (0..count).map(|_| vec2(random.f32(), random.f32()) * (size.as_vec2() - QUAD)).collect();
    let model = Figure::new("birch", camera.focus);
    let [low, high] = renderer.outline(&Scene::new(&map, camera), &model).bounds;
    let scale = (QUAD.element_product() / (high - low).element_product()).sqrt();
    let tree = |corner: &Vec2| Figure {
        position: camera.pick(&map, &art, *corner + QUAD * vec2(0.5, 0.95)),
        size: scale,
        ..model.clone()
    };
    let figures: Vec<Figure> = corners.iter().map(tree).collect();

    let mut targets = [(); 4].map(|()| Target::new(&gpu.device, size));
    let (quads, mut drawn) = (Quads::new(&gpu, &targets[0], &corners), [0; 4]);
    let times = race(&gpu, targets.len(), |job, round| {
        let mut scene = Scene { figures: &figures, time: round as f32 / 60.0, ..Scene::new(&map, camera) };
        if let Some(&quality) = QUALITIES.get(job) {
            scene.look.quality = quality;
            drawn[job] = renderer.draw(&gpu.device, &gpu.queue, &mut targets[job], &scene).billboards;
        } else {
            quads.draw(&gpu, &targets[job]);
        }
        Ok(())
    })?;
    println!(
        "{}×{} pixels on {}. The peer, {count} bare quads, takes {:.1} ms.\n",
        size.x, size.y, gpu.adapter_name, times[3]
    );
    println!("| Quality | Billboards | Frame, ms | Times the peer |\n|---|---|---|---|");
    for (job, quality) in QUALITIES.iter().enumerate() {
        println!("| {quality:?} | {} | {:.1} | {:.2} |", drawn[job], times[job], times[job] / times[3]);
    }
    Ok(())
}

struct Quads {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    corners: wgpu::Buffer,
    count: u32,
}

impl Quads {
    fn new(Gpu { device, .. }: &Gpu, target: &Target, corners: &[Vec2]) -> Self {
        let (module, size) = (device.create_shader_module(wgpu::include_wgsl!("quads.wgsl")), target.size().as_dvec2());
        let compilation_options = wgpu::PipelineCompilationOptions {
            constants: &[("WIDTH", size.x), ("HEIGHT", size.y)],
            ..Default::default()
        };
        let layout = wgpu::VertexBufferLayout {
            array_stride: 8,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2],
        };
        let colour = wgpu::ColorTargetState {
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..target.view().texture().format().into()
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: compilation_options.clone(),
                buffers: &[Some(layout)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: None,
                compilation_options,
                targets: &[Some(colour)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        let picture = Target::new(device, QUAD.as_uvec2());
        let linear = wgpu::FilterMode::Linear;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: linear,
            min_filter: linear,
            ..Default::default()
        });
        let entries =
            [(0, wgpu::BindingResource::TextureView(picture.view())), (1, wgpu::BindingResource::Sampler(&sampler))];
        let entries = entries.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });
        let contents: Vec<u8> =
            corners.iter().flat_map(|corner| corner.to_array()).flat_map(f32::to_ne_bytes).collect();
        let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents: &contents,
            usage: wgpu::BufferUsages::VERTEX,
        });
        Self { pipeline, bindings, corners: buffer, count: corners.len() as u32 }
    }

    fn draw(&self, gpu: &Gpu, target: &Target) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let colour = wgpu::RenderPassColorAttachment {
            view: target.view(),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, self.corners.slice(..));
        pass.draw(0..4, 0..self.count);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
