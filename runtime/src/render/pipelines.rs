//! The shaders, and what they are given.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use wgpu::{BindingType, CompareFunction, Device, RenderPipeline, TextureViewDimension, VertexStepMode};

use super::billboard::Billboard;
use super::ground::Vertex;
use super::scenery::Block;
use super::scenery::tiles::Decal;
use super::shadows::MOST_CASCADES;
use super::target::DEPTH;
use super::texture::COLOUR;

const SOURCE: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/light.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/block.wgsl"),
    include_str!("shaders/billboard.wgsl"),
    include_str!("shaders/decal.wgsl"),
    include_str!("shaders/finish.wgsl"),
);

/// The struct of the same name in `common.wgsl`, where the fields are described.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    pub clip_from_world: Mat4,
    pub cascades: [Vec4; MOST_CASCADES],
    pub wash: Vec4,
    pub grade: Vec4,
    pub background: Vec3,
    pub time: f32,
    pub sun: Vec3,
    pub bloom: f32,
    pub shade: Vec3,
    pub vignette: f32,
    pub clip_per_cell: Vec2,
    pub pixel: Vec2,
    pub grid_origin: Vec2,
    pub fall: Vec2,
    pub grid: u32,
    pub shows_grid: u32,
    pub pixels_per_cell: f32,
    pub depth_of_cell: f32,
    pub steepness: f32,
    pub atlas_side: f32,
    pub spacing: f32,
    pub pixel_size: f32,
    pub outline: f32,
    pub cascade_count: f32,
    pub unused: Vec2,
}

pub struct Pipelines {
    /// The globals, the two samplers, the atlas, the grain and the patterns.
    pub shared: wgpu::BindGroupLayout,
    /// The mask, the wash, the cascades with their sampler, and the pages' sheets.
    pub land: wgpu::BindGroupLayout,
    /// A picture to finish, and its bloom.
    pub pictures: wgpu::BindGroupLayout,
    /// For each cascade, the casters of the ground, of blocks and of billboards.
    pub casters: [[RenderPipeline; 3]; MOST_CASCADES],
    pub contacts: RenderPipeline,
    pub block_contacts: RenderPipeline,
    pub lamps: RenderPipeline,
    pub ground: RenderPipeline,
    /// For the lowest quality.
    pub plain_ground: RenderPipeline,
    pub decals: RenderPipeline,
    pub blocks: RenderPipeline,
    pub billboards: RenderPipeline,
    pub over: RenderPipeline,
    pub outlines: RenderPipeline,
    /// The bright parts, blurred across, and blurred down.
    pub bloom: [RenderPipeline; 3],
    pub finish: RenderPipeline,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Cascade(usize),
    Mask,
    Solid,
    /// Solid, with the shader's costlier parts left out.
    Plain,
    Blended,
    /// Blended, whatever lies in front.
    Over,
    Finish,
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
        let [sampler, comparer] =
            [wgpu::SamplerBindingType::Filtering, wgpu::SamplerBindingType::Comparison].map(BindingType::Sampler);
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let colours = wgpu::TextureSampleType::Float { filterable: true };
        let (flat, layered) =
            (texture(colours, TextureViewDimension::D2), texture(colours, TextureViewDimension::D2Array));
        let depths = texture(wgpu::TextureSampleType::Depth, TextureViewDimension::D2Array);
        let shared = layout(device, &[uniform, sampler, sampler, flat, flat, flat]);
        let land = layout(device, &[flat, flat, depths, comparer, layered, layered, layered, layered]);
        let pictures = layout(device, &[flat, flat]);
        let pipeline = |vertex: &str, fragment: &str, buffer: Option<&wgpu::VertexBufferLayout>, stage: Stage| {
            let bind_group_layouts: &[_] = match stage {
                Stage::Cascade(_) | Stage::Mask => &[Some(&shared)],
                Stage::Finish => &[Some(&shared), Some(&pictures)],
                _ => &[Some(&shared), Some(&land)],
            };
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts,
                immediate_size: 0,
            });
            let is_strip =
                buffer.is_some_and(|buffer| [Billboard::ATTRIBUTES, Decal::ATTRIBUTES].contains(&buffer.attributes));
            let cascade = if let Stage::Cascade(index) = stage { index as f64 } else { 0.0 };
            let constants = &[("CASCADE", cascade), ("IS_RICH", f64::from(stage != Stage::Plain))];
            let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: compilation_options.clone(),
                    buffers: buffer.cloned().map(Some).as_slice(),
                },
                primitive: wgpu::PrimitiveState {
                    topology: if is_strip {
                        wgpu::PrimitiveTopology::TriangleStrip
                    } else {
                        wgpu::PrimitiveTopology::TriangleList
                    },
                    cull_mode: matches!(stage, Stage::Solid | Stage::Plain).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: stage.depth(),
                multisample: Default::default(),
                fragment: (!fragment.is_empty()).then_some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options,
                    targets: stage.target().map(Some).as_slice(),
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let vertices = &buffer::<Vertex>(VertexStepMode::Vertex, Vertex::ATTRIBUTES);
        let blocks = &buffer::<Block>(VertexStepMode::Instance, Block::ATTRIBUTES);
        let billboards = &buffer::<Billboard>(VertexStepMode::Instance, Billboard::ATTRIBUTES);
        let decals = &buffer::<Decal>(VertexStepMode::Instance, Decal::ATTRIBUTES);
        let finishing = |fragment: &str| pipeline("cover_screen", fragment, None, Stage::Finish);
        Self {
            casters: std::array::from_fn(|index| {
                [
                    ("cast_ground", "", vertices),
                    ("cast_block", "", blocks),
                    ("cast_billboard", "cut_caster", billboards),
                ]
                .map(|(vertex, fragment, buffer)| pipeline(vertex, fragment, Some(buffer), Stage::Cascade(index)))
            }),
            contacts: pipeline("place_contact", "paint_pool", Some(billboards), Stage::Mask),
            block_contacts: pipeline("place_block_contact", "paint_block_contact", Some(blocks), Stage::Mask),
            lamps: pipeline("place_lamp", "paint_pool", Some(billboards), Stage::Mask),
            ground: pipeline("place_ground", "paint_ground", Some(vertices), Stage::Solid),
            plain_ground: pipeline("place_ground", "paint_ground", Some(vertices), Stage::Plain),
            decals: pipeline("place_decal", "paint_decal", Some(decals), Stage::Blended),
            blocks: pipeline("place_block", "paint_block", Some(blocks), Stage::Solid),
            billboards: pipeline("place_billboard", "paint_billboard", Some(billboards), Stage::Blended),
            over: pipeline("place_billboard", "paint_billboard", Some(billboards), Stage::Over),
            outlines: pipeline("place_outline", "paint_outline", Some(billboards), Stage::Over),
            bloom: ["keep_bright", "blur_across", "blur_down"].map(finishing),
            finish: finishing("finish"),
            shared,
            land,
            pictures,
        }
    }
}

impl Stage {
    fn depth(self) -> Option<wgpu::DepthStencilState> {
        let slope_scale = if matches!(self, Self::Cascade(_)) { 2.0 } else { 0.0 };
        (!matches!(self, Self::Mask | Self::Finish)).then(|| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(!matches!(self, Self::Blended | Self::Over)),
            depth_compare: Some(if self == Self::Over { CompareFunction::Always } else { CompareFunction::LessEqual }),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
        })
    }

    fn target(self) -> Option<wgpu::ColorTargetState> {
        let one = wgpu::BlendFactor::One;
        let darkest = wgpu::BlendComponent { src_factor: one, dst_factor: one, operation: wgpu::BlendOperation::Max };
        // Two lamps are brighter than one, but never twice as bright.
        let screened =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::OneMinusSrc, ..wgpu::BlendComponent::OVER };
        let blend = match self {
            Self::Cascade(_) => return None,
            Self::Mask => Some(wgpu::BlendState { color: screened, alpha: darkest }),
            Self::Solid | Self::Plain | Self::Finish => None,
            Self::Blended | Self::Over => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        Some(wgpu::ColorTargetState { format: COLOUR, blend, write_mask: wgpu::ColorWrites::ALL })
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
