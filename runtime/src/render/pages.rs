//! Keeps the pages that a view needs, and bakes again only those whose cells have changed.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::map::{Cell, Map};
use glam::{UVec2, ivec2, uvec3};
use wgpu::{Device, Queue};

use super::billboard::Billboard;
use super::camera::Lens;
use super::ground::{self, Ground, Mesh, Roads, SHEETS, SIDE};
use super::palette::Palette;
use super::patch::{PageKey, Patch};
use super::relief;
use super::scenery::tiles::{Laid, Tiler};
use super::scenery::{Scenery, deck};
use super::texture::{self, List};

const SLOTS: usize = 192;
/// Sixteen samples a cell.
const FINEST: i32 = -4;

pub struct Pages {
    sheets: [wgpu::Texture; SHEETS],
    pub sheet_views: [wgpu::TextureView; SHEETS],
    pages: HashMap<PageKey, Page>,
    edition: u64,
    frame: u64,
    shown: Vec<PageKey>,
    pub vertices: List,
    pub indices: List,
    pub blocks: List,
    pub decals: List,
    /// The tiles of the pages on show, in order, and whether `decals` holds just those, none of which moves.
    laid: Vec<Laid>,
    is_laid: bool,
    /// The lowest and the highest ground on show.
    pub heights: [f32; 2],
    has_litter: bool,
    /// Those of the pages on show, from north to south.
    pub billboards: Vec<Billboard>,
}

struct Page {
    /// Its layer in each of the sheets.
    slot: u32,
    last_shown: u64,
    /// The map as it was when the page was last found to be right.
    map: Arc<Map>,
    patch: Patch,
    mesh: Mesh,
    scenery: Scenery,
    decals: Vec<Laid>,
}

impl Pages {
    pub fn new(device: &Device) -> Self {
        let size = uvec3(SIDE as u32, SIDE as u32, SLOTS as u32);
        let sheets = [(); SHEETS].map(|()| texture::create(device, "pages", size, 1, texture::COLOUR, texture::FILLED));
        Self {
            sheet_views: sheets.each_ref().map(|sheet| sheet.create_view(&Default::default())),
            sheets,
            pages: HashMap::new(),
            edition: 0,
            frame: 0,
            shown: Vec::new(),
            vertices: List::new(device),
            indices: List::new(device),
            blocks: List::new(device),
            decals: List::new(device),
            laid: Vec::new(),
            is_laid: false,
            heights: [0.0; 2],
            has_litter: true,
            billboards: Vec::new(),
        }
    }

    pub fn update(
        &mut self,
        (device, queue): (&Device, &Queue),
        palette: &mut Palette,
        map: &Map,
        lens: &Lens,
        size: UVec2,
        has_litter: bool,
    ) {
        if std::mem::replace(&mut self.edition, palette.edition) != palette.edition {
            self.pages.clear();
        }
        self.frame += 1;
        let wanted = wanted(map, lens, size);
        let mut stale = Vec::new();
        for &key in &wanted {
            let page = self.pages.get_mut(&key);
            let is_current = page.is_some_and(|page| {
                page.last_shown = self.frame;
                let [from, to] = key.tiles(map.grid());
                let cell =
                    |tile: Cell, more: i32| Cell::new(tile.x * key.stride() + more, tile.y * key.stride() + more);
                page.map.shares_cells(map, cell(from, -deck::REACH), cell(to, deck::REACH))
            });
            stale.extend((!is_current).then_some(key));
        }
        if !stale.is_empty() {
            self.refresh(queue, palette, map, &stale);
        }
        if !stale.is_empty() || wanted != self.shown || has_litter != self.has_litter {
            (self.shown, self.has_litter) = (wanted, has_litter);
            self.gather(device, queue);
        }
    }

    fn refresh(&mut self, queue: &Queue, palette: &mut Palette, map: &Map, stale: &[PageKey]) {
        let snapshot = Arc::new(map.clone());
        let mut jobs = Vec::new();
        for &key in stale {
            let patch = Patch::new(key, map, palette);
            let decals = Tiler { art: &palette.art, atlas: &mut palette.atlas, map }.lay(&patch);
            let old = self.pages.remove(&key);
            let keeps_ground = old.as_ref().is_some_and(|old| old.patch == patch);
            let (slot, mesh) = old.map_or_else(|| (self.free_slot(), Mesh::default()), |old| (old.slot, old.mesh));
            let page = Page {
                slot,
                last_shown: self.frame,
                map: snapshot.clone(),
                patch,
                mesh,
                scenery: Scenery::default(),
                decals,
            };
            self.pages.insert(key, page);
            jobs.push((key, keeps_ground));
        }

        let baked = crate::parallel::map(&jobs, |(key, keeps_ground)| {
            let Page { patch, slot, .. } = &self.pages[key];
            let roads = Roads::new(patch, &palette.looks);
            let ground = (!keeps_ground).then(|| ground::bake(patch, &palette.looks, &roads, *slot));
            (*key, ground, Scenery::new(patch, map, palette, &roads))
        });
        for (key, ground, scenery) in baked {
            let Some(page) = self.pages.get_mut(&key) else { continue };
            page.scenery = scenery;
            if let Some(Ground { sheets, mesh }) = ground {
                page.mesh = mesh;
                for (sheet, texels) in self.sheets.iter().zip(&sheets) {
                    texture::write(
                        queue,
                        sheet,
                        0,
                        uvec3(0, 0, page.slot),
                        UVec2::splat(SIDE as u32),
                        texels.as_flattened(),
                    );
                }
            }
        }
    }

    /// The next unused slot, or that of the page which has been out of sight the longest.
    fn free_slot(&mut self) -> u32 {
        if self.pages.len() < SLOTS {
            return self.pages.len() as u32;
        }
        let oldest = self.pages.iter().min_by_key(|(_, page)| page.last_shown).map(|(&key, _)| key);
        oldest.and_then(|key| self.pages.remove(&key)).map_or(0, |page| page.slot)
    }

    fn gather(&mut self, device: &Device, queue: &Queue) {
        let (mut vertices, mut indices, mut blocks, mut decals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        self.billboards.clear();
        for page in self.shown.iter().filter_map(|key| self.pages.get(key)) {
            indices.extend(page.mesh.indices.iter().map(|index| index + vertices.len() as u32));
            vertices.extend_from_slice(&page.mesh.vertices);
            blocks.extend_from_slice(&page.scenery.blocks);
            self.billboards.extend_from_slice(&page.scenery.billboards);
            self.billboards.extend_from_slice(if self.has_litter { &page.scenery.litter } else { &[] });
            decals.extend_from_slice(&page.decals);
        }
        self.billboards.sort_by(|a, b| a.foot.y.total_cmp(&b.foot.y));
        self.vertices.fill(device, queue, &vertices);
        self.indices.fill(device, queue, &indices);
        self.blocks.fill(device, queue, &blocks);
        decals.sort_by_key(|own: &Laid| own.depth);
        (self.laid, self.is_laid) = (decals, false);
        let heights = || vertices.iter().map(|vertex| vertex.position.z.max(0.0));
        self.heights = [heights().fold(relief::SUMMIT, f32::min).floor(), heights().fold(0.0, f32::max).ceil()];
    }

    /// Fills the list of decals with the tiles as they are at a moment, and `others` among them.
    pub fn lay(&mut self, device: &Device, queue: &Queue, others: &[Laid], seconds: f32) {
        if !self.is_laid || !others.is_empty() {
            let mut all = Vec::from_iter(self.laid.iter().chain(others));
            all.sort_by_key(|own| own.depth);
            self.decals.fill(device, queue, &Vec::from_iter(all.iter().map(|own| own.at(seconds))));
            self.is_laid = others.is_empty() && all.iter().all(|own| own.frames.is_none());
        }
    }

    /// The cells between two samples of the pages on show.
    pub fn spacing(&self) -> f32 {
        self.shown.first().map_or(1.0, |key| key.spacing())
    }
}

/// The pages in view, at a few pixels to a sample.
fn wanted(map: &Map, lens: &Lens, size: UVec2) -> Vec<PageKey> {
    let pixels_per_cell = lens.cell_size * size.y as f32 / lens.viewport.y;
    let pixels_per_sample = (size.as_vec2().element_product().sqrt() / 300.0).max(3.3);
    // Once a sample stands for several cells, a wood or a river is a sample wide, and must not be blurred.
    let pixels_per_sample = pixels_per_sample * if pixels_per_cell < 2.0 { 0.55 } else { 1.0 };
    let ideal = ((pixels_per_sample / pixels_per_cell).log2().round() as i32).clamp(FINEST, 5);
    let ([low, high], [seen_low, seen_high]) = (relief::bounds(map), lens.visible(1.5));
    let (low, high) = ((low - 0.2).max(seen_low), (high + 0.2).min(seen_high));
    let fitting = (ideal..=5).find_map(|coarseness| {
        let side = PageKey { place: ivec2(0, 0), coarseness }.side();
        let (first, last) = ((low / side).floor().as_ivec2(), (high / side).floor().as_ivec2());
        let places = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| ivec2(x, y)));
        let keys: Vec<_> = places.map(|place| PageKey { place, coarseness }).take(SLOTS + 1).collect();
        (keys.len() <= SLOTS).then_some(keys)
    });
    fitting.unwrap_or_default()
}
