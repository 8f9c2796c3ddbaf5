//! Puts a frame together.

use std::sync::Arc;

use cartouche_formats::look::{Look, Quality};
use cartouche_formats::map::{Cell, Grid};
use glam::{Vec2, Vec3, Vec4, vec4};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{Device, Queue};

use super::atlas::{Atlas, budget};
use super::billboard::Billboard;
use super::camera::Lens;
use super::clips::Reels;
use super::daylight::Daylight;
use super::figures::{Cast, Dresser};
use super::palette::Palette;
use super::passes::Passes;
use super::pipelines::{Globals, Pipelines, bind};
use super::{FrameStats, Scene, Target, grain};
use crate::art::Art;

/// An atlas that fills up again within this many frames is too small for what is in use.
const THRASHING_FRAMES: u32 = 120;
const COARSEST_TEXELS_PER_CELL: f32 = 24.0;

/// What all views share: the shaders and the art.
pub struct Renderer {
    pipelines: Pipelines,
    pub(super) palette: Palette,
    reels: Reels,
    atlas_age: u32,
    grain: [wgpu::TextureView; 2],
    clamped: wgpu::Sampler,
    tiled: wgpu::Sampler,
    comparer: wgpu::Sampler,
}

impl Renderer {
    pub fn new(device: &Device, queue: &Queue, art: Arc<Art>) -> Self {
        let sampler = |mode: wgpu::AddressMode, compare: Option<wgpu::CompareFunction>| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare,
                ..Default::default()
            })
        };
        Self {
            pipelines: Pipelines::new(device),
            palette: Palette::new(Atlas::new(device, queue, budget(device).1), art),
            reels: Reels::default(),
            atlas_age: THRASHING_FRAMES,
            grain: grain::create(device, queue),
            clamped: sampler(wgpu::AddressMode::ClampToEdge, None),
            tiled: sampler(wgpu::AddressMode::Repeat, None),
            comparer: sampler(wgpu::AddressMode::ClampToEdge, Some(wgpu::CompareFunction::Greater)),
        }
    }

    pub fn set_art(&mut self, device: &Device, queue: &Queue, art: Arc<Art>) {
        if art.shares_pictures(&self.palette.art) {
            return self.palette.redefine(art);
        }
        (self.palette, self.reels) = (Palette::new(Atlas::new(device, queue, budget(device).1), art), Reels::default());
    }

    pub(super) fn dresser<'a>(&'a mut self, scene: &'a Scene) -> Dresser<'a> {
        Dresser { art: &self.palette.art, atlas: &mut self.palette.atlas, reels: &mut self.reels, scene }
    }

    /// Encodes and submits one frame.
    pub fn draw(&mut self, device: &Device, queue: &Queue, target: &mut Target, scene: &Scene) -> FrameStats {
        let (lens, daylight) = (scene.camera.lens(), Daylight::at(scene.map.sky.hour));
        target.prepare(device, &scene.look);
        scene.wash.iter().for_each(|wash| target.upload_wash(device, queue, wash));
        let cast = self.gather(device, queue, target, scene, &lens);
        fill_lists(device, queue, target, &cast, &lens, daylight.fall);
        target.pages.lay(device, queue, &cast.laid, scene.time);
        let globals = self.globals(target, scene, &lens, &daylight);
        queue.write_buffer(&target.globals, 0, bytemuck::bytes_of(&globals));
        let needs_finish = target.surfaces.size != target.size()
            || globals.bloom > 0.0
            || globals.vignette > 0.0
            || globals.grade != Vec4::ZERO;
        let unfinished = needs_finish.then(|| target.surfaces.unfinished(device));

        let (pipelines, [grain, patterns]) = (&self.pipelines, self.grain.each_ref().map(TextureView));
        let (uniform, atlas) = (target.globals.as_entire_binding(), TextureView(&self.palette.atlas.view));
        let shared = bind(
            device,
            &pipelines.shared,
            &[uniform, Sampler(&self.clamped), Sampler(&self.tiled), atlas, grain, patterns],
        );
        let mut land = [&target.surfaces.mask, &target.wash, &target.surfaces.cascades.whole].map(TextureView).to_vec();
        land.extend([Sampler(&self.comparer)].into_iter().chain(target.pages.sheet_views.iter().map(TextureView)));
        let encoder = device.create_command_encoder(&Default::default());
        let mut passes = Passes { encoder, pipelines, shared, stats: FrameStats::default() };
        passes.shadows(target);
        let into = unfinished.as_ref().map_or(target.view(), |[picture, ..]| picture);
        passes.scene(target, into, &bind(device, &pipelines.land, &land), globals.background);
        if let Some([picture, bloom, spare]) = &unfinished {
            let from = |first, second| bind(device, &pipelines.pictures, &[TextureView(first), TextureView(second)]);
            let steps = pipelines.bloom.iter().zip([(picture, bloom), (bloom, spare), (spare, bloom)]);
            for (pipeline, (source, into)) in steps.filter(|_| globals.bloom > 0.0) {
                passes.cover(pipeline, &from(source, source), into);
            }
            passes.cover(&pipelines.finish, &from(picture, bloom), target.view());
        }
        queue.submit([passes.encoder.finish()]);
        passes.stats
    }

    /// Brings the pages up to date and dresses the figures, in a fresh atlas if this one has no room for them.
    fn gather(&mut self, device: &Device, queue: &Queue, target: &mut Target, scene: &Scene, lens: &Lens) -> Cast {
        let is_low = scene.look.quality == Quality::Low;
        self.atlas_age = self.atlas_age.saturating_add(1);
        loop {
            target.pages.update((device, queue), &mut self.palette, scene.map, lens, target.surfaces.size, !is_low);
            let cast = self.dresser(scene).cast(lens, target.pages.heights[0], if is_low { 0.5 } else { 1.0 });
            let texels = self.palette.atlas.texels_per_cell;
            if !self.palette.atlas.is_full || texels < COARSEST_TEXELS_PER_CELL {
                return cast;
            }
            let texels = if std::mem::take(&mut self.atlas_age) < THRASHING_FRAMES { texels * 0.72 } else { texels };
            self.palette = Palette::new(Atlas::new(device, queue, texels), self.palette.art.clone());
        }
    }

    fn globals(&self, target: &Target, scene: &Scene, lens: &Lens, daylight: &Daylight) -> Globals {
        let Look { quality, exposure, contrast, saturation, warmth, bloom, vignette, pixel_size, .. } = scene.look;
        let (size, cascades) = (target.surfaces.size.as_vec2(), &target.surfaces.cascades);
        let blooms = quality != Quality::Low && (quality != Quality::Medium || daylight.darkness > 0.5);
        let pixels_per_unit = size.y / lens.viewport.y;
        Globals {
            clip_from_world: lens.clip_from_world(),
            cascades: cascades.fit(lens, daylight.fall, target.pages.heights),
            wash: scene.wash.map_or(Vec4::ZERO, |wash| {
                vec4(
                    wash.first.x as f32,
                    wash.first.y as f32,
                    wash.stride as f32,
                    f32::from(wash.is_board) - f32::from(wash.is_soft),
                )
            }),
            grade: vec4(exposure, contrast, saturation, warmth).clamp(Vec4::NEG_ONE, Vec4::ONE),
            background: Vec3::from(scene.background.map(f32::from)) / 255.0,
            time: scene.time,
            sun: daylight.sun,
            bloom: if blooms { bloom.clamp(0.0, 1.0) } else { 0.0 },
            shade: daylight.shade,
            vignette: vignette.clamp(0.0, 1.0),
            clip_per_cell: 2.0 * lens.cell_size / lens.viewport,
            pixel: size.recip(),
            grid_origin: scene.map.grid().centre(Cell::default()),
            fall: daylight.fall,
            grid: match scene.map.grid() {
                Grid::Square => 1,
                Grid::HexRows(_) => 2,
                Grid::HexColumns(_) => 3,
            },
            shows_grid: scene.grid.into(),
            pixels_per_cell: lens.cell_size * pixels_per_unit,
            depth_of_cell: lens.depth_of_cell(),
            steepness: lens.sin / lens.cos.max(0.15),
            atlas_side: self.palette.atlas.side(),
            spacing: target.pages.spacing(),
            pixel_size: pixel_size.into(),
            outline: (2.2 * pixels_per_unit).max(1.0),
            cascade_count: cascades.layers.len() as f32,
            unused: Vec2::ZERO,
        }
    }
}

/// Merges the figures into the scenery, from north to south, and leaves out what cannot show.
fn fill_lists(device: &Device, queue: &Queue, target: &mut Target, cast: &Cast, lens: &Lens, fall: Vec2) {
    let casts = !target.surfaces.cascades.layers.is_empty();
    let (mut standing, mut casters) =
        (Vec::with_capacity(target.pages.billboards.len() + cast.standing.len()), Vec::new());
    let mut add = |billboard: &Billboard| {
        let (foot, reach) = (lens.project(billboard.foot), billboard.reach() * lens.cell_size * 1.25);
        let is_within = |before: Vec2| foot.cmpgt(-before * reach).all() && foot.cmplt(lens.viewport + reach).all();
        standing.extend(is_within(Vec2::ONE).then_some(*billboard));
        casters.extend((casts && billboard.casts_shadow() && is_within(fall + 1.0)).then_some(*billboard));
    };
    let mut waiting = cast.standing.iter().peekable();
    for billboard in &target.pages.billboards {
        while let Some(figure) = waiting.next_if(|figure| figure.foot.y < billboard.foot.y) {
            add(figure);
        }
        add(billboard);
    }
    waiting.for_each(add);
    let lists = &mut target.lists;
    lists.standing.fill(device, queue, &standing);
    standing.retain(|billboard| billboard.has_shadow() && billboard.reach() * lens.cell_size > 6.0);
    lists.contacts.fill(device, queue, &standing);
    lists.casters.fill(device, queue, &casters);
    lists.lamps.fill(device, queue, &cast.lamps);
    lists.over.fill(device, queue, &cast.over);
    lists.outlines.fill(device, queue, &cast.outlines);
}
