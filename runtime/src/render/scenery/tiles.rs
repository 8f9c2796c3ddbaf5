//! Lays tiles, tile objects and pictures on the ground.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use cartouche_formats::map::tiling::{Finish, Holds};
use cartouche_formats::map::{Grid, Map, Sheet, Tile};
use cartouche_formats::pack::Part;
use glam::{Mat2, Vec2, Vec4, vec2};

use crate::art::{Art, Shelf};
use crate::render::atlas::Atlas;
use crate::render::patch::Patch;
use crate::render::relief::STEP;
use crate::render::{Flat, ground_height};

/// How often a picture repeats along one axis, at most.
const MOST_REPEATS: f32 = 64.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Decal {
    middle: Vec2,
    /// From the middle to the picture's right edge, and to its lower one.
    axes: [f32; 4],
    /// The corners' heights, row by row.
    heights: [f32; 4],
    pub uv: [u16; 4],
    tint: [u8; 4],
}

impl Decal {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4, 2 => Float32x4, 3 => Uint16x4, 4 => Unorm8x4];
}

/// Places in the atlas, each with the millisecond at which it ends. A still tile has none.
type Frames = Option<Arc<[([u16; 4], u32)]>>;

#[derive(Clone)]
pub struct Laid {
    /// Its layer, and its place in that.
    pub depth: (u32, i64),
    pub decal: Decal,
    pub frames: Frames,
}

impl Laid {
    pub fn at(&self, seconds: f32) -> Decal {
        let frame = self.frames.as_ref().and_then(|frames| {
            let now = (f64::from(seconds) * 1000.0).rem_euclid(frames.last()?.1.max(1).into()) as u32;
            frames.iter().find(|(_, end)| now < *end)
        });
        Decal { uv: frame.map_or(self.decal.uv, |(uv, _)| *uv), ..self.decal }
    }
}

/// A tile in the atlas, with its measures in pixels.
struct Cut {
    uv: [u16; 4],
    frames: Frames,
    size: Vec2,
    offset: Vec2,
}

impl Cut {
    /// `axes` takes the picture's lower right corner, as (1, 1), to where it lies from the middle.
    fn laid(
        &self,
        depth: (u32, i64),
        (middle, axes): (Vec2, Mat2),
        tint: [f32; 4],
        height: impl Fn(Vec2) -> f32,
    ) -> Laid {
        let heights =
            [Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE].map(|corner| height(middle + axes * corner));
        let tint = (Vec4::from(tint) * 255.0).to_array().map(|channel| channel.round() as u8);
        Laid {
            depth,
            decal: Decal { middle, axes: axes.to_cols_array(), heights, uv: self.uv, tint },
            frames: self.frames.clone(),
        }
    }
}

pub struct Tiler<'a> {
    pub art: &'a Art,
    pub atlas: &'a mut Atlas,
    pub map: &'a Map,
}

impl Tiler<'_> {
    /// One that its sheet lacks shows the placeholder.
    fn cut(&mut self, tile: &Tile, sheet: Option<&Sheet>) -> Cut {
        let set = tile.set.as_ref().map(|name| self.art.definitions().tilesets.get(&**name));
        let part = match set {
            Some(set) => set.and_then(|set| set.part([tile.column, tile.row])),
            None => sheet.map(|sheet| sheet.part(tile.column, tile.row)),
        };
        let (set, mut end) = (set.flatten(), 0_u32);
        let frames = Vec::from_iter(set.into_iter().flat_map(|set| set.frames(tile)).map(|(part, time)| {
            end = end.saturating_add(time);
            (self.place(&part), end)
        }));
        let size = part.as_ref().map(|part| part.size).or(self.map.tiling.as_ref().map(|own| own.tile.map(u32::from)));
        Cut {
            uv: part.map_or(self.atlas.placeholder.uv, |part| self.place(&part)),
            frames: (!frames.is_empty()).then(|| frames.into()),
            size: size.unwrap_or([1; 2]).map(|side| side.max(1) as f32).into(),
            offset: set.map_or(Vec2::ZERO, |set| set.offset.map(|own| own as f32).into()),
        }
    }

    fn place(&mut self, part: &Part) -> [u16; 4] {
        let cell = self.map.tiling.as_ref().map_or(part.size, |tiling| tiling.tile.map(u32::from));
        self.atlas.tile(self.art, part, cell[0].max(cell[1])).unwrap_or(self.atlas.placeholder.uv)
    }

    /// Where a tile lies from the middle of its cell, and its axes.
    fn fit(&self, tile: &Tile, cut: &Cut, finish: &Finish) -> (Vec2, Mat2) {
        let grid = self.map.grid();
        let Some(tiling) = self.map.tiling.as_ref().filter(|_| tile.set.is_some()) else {
            // It fills the box around its cell, which on hexes is longer than the pitch.
            let half = match grid {
                Grid::Square => Vec2::splat(0.5),
                Grid::HexRows(_) => vec2(0.5, 0.578),
                Grid::HexColumns(_) => vec2(0.578, 0.5),
            };
            return (
                Vec2::ZERO,
                if tile.sixths > 0 {
                    tile.turn() * Mat2::from_diagonal(half)
                } else {
                    Mat2::from_diagonal(half) * tile.turn()
                },
            );
        };
        // Its lower left corner is that of its cell's box, whatever its size.
        let (scale, cell) = (tiling.scale(grid).as_vec2(), Vec2::from(tiling.tile.map(f32::from)));
        let size = if tile.diagonal { vec2(cut.size.y, cut.size.x) } else { cut.size };
        let shift = (size - cell) * vec2(0.5, -0.5) + cut.offset + finish.offset;
        (shift * scale, Mat2::from_diagonal(scale) * tile.turn() * Mat2::from_diagonal(cut.size / 2.0))
    }

    /// A page's tiles.
    pub fn lay(&mut self, patch: &Patch) -> Vec<Laid> {
        let (map, stride, mut laid) = (self.map, patch.key.stride() as f32, Vec::new());
        let order = map.tiling.as_ref().and_then(|tiling| tiling.rest.get("renderorder")?.as_str()).unwrap_or_default();
        let [across, down] =
            [order.starts_with("left"), order.ends_with("up")].map(|is_back| if is_back { -1 } else { 1 });
        for (stratum, finish) in
            map.finishes().into_iter().filter(|(own, finish)| own.holds == Holds::Tiles && finish.tint[3] > 0.0)
        {
            let Some(layer) = map.find_layer(&stratum.key).map(|id| map.layer(id)) else { continue };
            let mut known = std::collections::HashMap::<usize, Option<(Cut, (Vec2, Mat2))>>::new();
            for place in patch.all().filter(|&place| patch.owns(place) && map.contains(patch.cell(place))) {
                let cell = patch.cell(place);
                let found = known.entry(layer.index(cell)).or_insert_with(|| {
                    let tile: Tile = layer.get(cell).parse().ok()?;
                    let cut = self.cut(&tile, layer.sheet());
                    let fit = self.fit(&tile, &cut, &finish);
                    Some((cut, fit))
                });
                let Some((cut, (shift, axes))) = found else { continue };
                let (centre, level) = (patch.centre(place), f32::from(patch.footing(place).level) * STEP);
                let height = |corner: Vec2| match patch.key.coarseness {
                    ..=-2 if map.tiling.is_none() || level > 0.0 => {
                        let near = corner.clamp(centre - 0.6, centre + 0.6);
                        patch.relief(near).height.clamp(level - STEP * 0.75, level + STEP * 0.75)
                    }
                    _ => level,
                };
                // Of two neighbours, the one further south is drawn later.
                let row = (map.grid().centre(cell).y * 4.0).round() as i64;
                let depth = (finish.depth, ((row * down) << 16) + i64::from(cell.x) * across);
                laid.push(cut.laid(depth, (centre + *shift, *axes * stride), finish.tint, height));
            }
        }
        laid
    }

    /// A tile object, whose middle is at `middle`.
    pub fn lay_flat(&mut self, flat: &Flat, (middle, turn): (Vec2, Mat2), opacity: f32) -> Laid {
        let (cut, [red, green, blue, alpha]) = (self.cut(&flat.tile, None), flat.tint);
        let level = f32::from(self.map.level(self.map.grid().cell_at(middle))) * STEP;
        let height = level.max(ground_height(self.map, self.art, middle));
        let (shift, axes) = (
            turn * (cut.offset * flat.size / cut.size),
            turn * flat.tile.turn() * Mat2::from_diagonal(flat.size / 2.0),
        );
        cut.laid(flat.depth, (middle + flat.shift + shift, axes), [red, green, blue, alpha * opacity], |_| height)
    }

    /// The map's layers that are one picture each.
    pub fn lay_pictures(&mut self) -> Vec<Laid> {
        let (map, mut laid) = (self.map, Vec::new());
        let Some(tiling) = map.tiling.as_ref().filter(|own| own.layers.iter().any(|own| own.holds == Holds::Picture))
        else {
            return laid;
        };
        let (grid, [low, high]) = (map.grid(), crate::render::relief::bounds(map));
        for (stratum, finish) in map.finishes().into_iter().filter(|(_, finish)| finish.tint[3] > 0.0) {
            let picture = self.art.variants(Shelf::Tiles, &stratum.picture).first();
            let Some(facts) = picture.and_then(|picture| self.atlas.facts(picture)) else { continue };
            let whole = Part { picture: stratum.picture.clone(), corner: [0; 2], size: facts.size.as_uvec2().into() };
            let cut = Cut { uv: self.place(&whole), frames: None, size: facts.size, offset: Vec2::ZERO };
            let (corner, size) = (
                tiling.world_from_pixels(grid, finish.offset.as_dvec2()).as_vec2(),
                facts.size * tiling.scale(grid).as_vec2(),
            );
            let [columns, rows] = [(0, "repeatx"), (1, "repeaty")].map(|(axis, key)| {
                let [first, last] = [low, high].map(|edge| ((edge[axis] - corner[axis]) / size[axis]).floor());
                let repeats = stratum.rest.get(key).is_some_and(|own| own == true);
                if repeats { first as i32..=last.min(first + MOST_REPEATS) as i32 } else { 0..=0 }
            });
            for copy in rows.flat_map(|y| columns.clone().map(move |x| vec2(x as f32, y as f32))) {
                let place = (corner + (copy + 0.5) * size, Mat2::from_diagonal(size / 2.0));
                laid.push(
                    cut.laid((finish.depth, 0), place, finish.tint, |_| {
                        f32::from(map.level(Default::default())) * STEP
                    }),
                );
            }
        }
        laid
    }
}
