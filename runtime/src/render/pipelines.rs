//! The shaders, and what they are given.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use wgpu::{BindingType, CompareFunction, Device, RenderPipeline, TextureViewDimension, VertexStepMode};

use super::ground::Vertex;
use super::scenery::{Billboard, Block};
use super::target::{DEPTH, MASK};
use super::texture::COLOUR;

const SOURCE: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/block.wgsl"),
    include_str!("shaders/billboard.wgsl"),
);

/// The struct of the same name in `common.wgsl`, where the fields are described.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    pub clip_from_world: Mat4,
    pub background: Vec3,
    pub time: f32,
    pub clip_per_cell: Vec2,
    pub pixel: Vec2,
    pub grid_origin: Vec2,
    pub grid: u32,
    pub pixels_per_cell: f32,
    pub depth_of_cell: f32,
    pub steepness: f32,
    pub atlas_side: f32,
    pub spacing: f32,
}

pub struct Pipelines {
    /// The globals, the two samplers, the atlas and the grain.
    pub shared: wgpu::BindGroupLayout,
    /// The shadow mask and the pages' sheets.
    pub land: wgpu::BindGroupLayout,
    pub billboard_shadows: RenderPipeline,
    pub block_shadows: RenderPipeline,
    pub ground: RenderPipeline,
    pub blocks: RenderPipeline,
    pub billboards: RenderPipeline,
    pub ghosts: RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Shadow,
    Solid,
    Blended,
    /// Over everything.
    Ghost,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("map"), source });
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let [flat, layered] = [TextureViewDimension::D2, TextureViewDimension::D2Array].map(|view_dimension| {
            let sample_type = wgpu::TextureSampleType::Float { filterable: true };
            BindingType::Texture { sample_type, view_dimension, multisampled: false }
        });
        let (shared, land) = (
            layout(device, &[uniform, sampler, sampler, flat, flat]),
            layout(device, &[flat, layered, layered, layered]),
        );

        let pipeline = |vertex: &str, fragment: &str, buffer: &wgpu::VertexBufferLayout, stage: Stage| {
            let groups = [Some(&shared), Some(&land)];
            let bind_group_layouts = if stage == Stage::Shadow { &groups[..1] } else { &groups };
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts,
                immediate_size: 0,
            });
            let is_strip = buffer.attributes == Billboard::ATTRIBUTES;
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &[Some(buffer.clone())],
                },
                primitive: wgpu::PrimitiveState {
                    topology: if is_strip {
                        wgpu::PrimitiveTopology::TriangleStrip
                    } else {
                        wgpu::PrimitiveTopology::TriangleList
                    },
                    cull_mode: (stage == Stage::Solid).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: stage.depth(),
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(stage.target())],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let vertices = buffer::<Vertex>(VertexStepMode::Vertex, Vertex::ATTRIBUTES);
        let blocks = buffer::<Block>(VertexStepMode::Instance, Block::ATTRIBUTES);
        let billboards = buffer::<Billboard>(VertexStepMode::Instance, Billboard::ATTRIBUTES);
        Self {
            billboard_shadows: pipeline("place_shadow", "paint_shadow", &billboards, Stage::Shadow),
            block_shadows: pipeline("place_block_shadow", "paint_block_shadow", &blocks, Stage::Shadow),
            ground: pipeline("place_ground", "paint_ground", &vertices, Stage::Solid),
            blocks: pipeline("place_block", "paint_block", &blocks, Stage::Solid),
            billboards: pipeline("place_billboard", "paint_billboard", &billboards, Stage::Blended),
            ghosts: pipeline("place_billboard", "paint_ghost", &billboards, Stage::Ghost),
            shared,
            land,
        }
    }
}

impl Stage {
    fn depth(self) -> Option<wgpu::DepthStencilState> {
        (self != Self::Shadow).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(self == Self::Solid),
            depth_compare: Some(if self == Self::Ghost { CompareFunction::Always } else { CompareFunction::LessEqual }),
            stencil: Default::default(),
            bias: Default::default(),
        })
    }

    fn target(self) -> wgpu::ColorTargetState {
        let one = wgpu::BlendFactor::One;
        let darkest = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Max };
        let (format, blend) = match self {
            Self::Shadow => (MASK, Some(wgpu::BlendState { color: darkest, alpha: darkest })),
            Self::Solid => (COLOUR, None),
            Self::Blended | Self::Ghost => (COLOUR, Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
        };
        wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL }
    }
}

fn layout(device: &Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn buffer<T>(step_mode: VertexStepMode, attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes }
}

/// The resources are bound in order, from 0.
pub fn bind(device: &Device, layout: &wgpu::BindGroupLayout, resources: &[wgpu::BindingResource]) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources.iter().cloned())
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
