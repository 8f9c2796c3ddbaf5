//! The view of a map: where it looks, and how the world and the viewport correspond.

use cartouche_formats::look::Projection;
use cartouche_formats::map::{Cell, Map};
use cartouche_formats::pack::Pose;
use glam::{FloatExt, Mat4, Vec2, Vec3, Vec4, vec2, vec3};

use super::relief::{self, FLOOR, SUMMIT};
use crate::art::Art;

const CELL_SIZES: (f32, f32) = (0.05, 240.0);
const NEAR_PITCH_DEGREES: f32 = 50.0;
const FAR_PITCH_DEGREES: f32 = 80.0;

/// Always looks north.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The ground position in the middle of the viewport.
    pub focus: Vec2,
    /// The viewport units that one cell spans at the focus.
    pub cell_size: f32,
    /// In any unit, such as UI points: the target may have more pixels.
    pub viewport: Vec2,
    pub projection: Projection,
}

impl Camera {
    /// Fits the whole map snugly.
    pub fn framing(map: &Map, viewport: Vec2, projection: Projection) -> Self {
        let [low, high] = relief::bounds(map);
        let room = viewport.max(Vec2::ONE);
        let cell_size = (room / (high - low)).min_element().clamp(CELL_SIZES.0, CELL_SIZES.1);
        let mut camera = Self { focus: low.midpoint(high), cell_size, viewport, projection };
        let back_row = (0..map.width() as i32).map(|x| map.level(Cell::new(x, 0)));
        let skyline = f32::from(back_row.max().unwrap_or(0)) * relief::STEP + 1.2;
        let corners = [low.extend(skyline), vec3(low.x, high.y, FLOOR), high.extend(0.4), vec3(low.x, high.y, 0.4)];
        camera.close_in(&corners, viewport / 2.0, room * 0.97);
        camera
    }

    /// Fits a battle map's field into the part of the viewport between two corners. Its scenery fills the rest.
    #[doc(hidden)]
    pub fn on_field(map: &Map, viewport: Vec2, [from, to]: [Vec2; 2], projection: Projection) -> Self {
        let [first, last] = map.field();
        let (low, high) = (map.grid().centre(first) - 0.6, map.grid().centre(last) + Vec2::new(1.1, 0.5));
        let height = f32::from(map.level(map.grid().cell_at(low.midpoint(high)))) * relief::STEP;
        let corners = [low.extend(height + 0.8), vec3(low.x, high.y, height), high.extend(height)];
        let room = (to - from).max(Vec2::ONE);
        let mut camera =
            Self { focus: low.midpoint(high), cell_size: (room / (high - low)).min_element(), viewport, projection };
        camera.close_in(&corners, from.midpoint(to), room);
        camera
    }

    /// The tilt depends on the zoom, so a fit is found by closing in on it.
    fn close_in(&mut self, corners: &[Vec3], middle: Vec2, room: Vec2) {
        for _ in 0..12 {
            let seen = corners.iter().map(|&corner| self.project(corner));
            let (from, to) = seen.fold((Vec2::MAX, Vec2::MIN), |(from, to), point| (from.min(point), to.max(point)));
            self.pan(from.midpoint(to), middle);
            self.cell_size = (self.cell_size * (room / (to - from)).min_element()).clamp(CELL_SIZES.0, CELL_SIZES.1);
        }
    }

    /// The camera in a pose of a motion: its offset is cells east and north, and the width of its scale is the zoom.
    pub fn moved(self, pose: Pose) -> Self {
        let cell_size = (self.cell_size * pose.scale.x).clamp(CELL_SIZES.0, CELL_SIZES.1);
        Self { focus: self.focus + pose.offset * vec2(1.0, -1.0), cell_size, ..self }
    }

    /// Where a point of the world lies in the viewport, measured from its top left.
    pub fn project(&self, world: Vec3) -> Vec2 {
        self.lens().project(world)
    }

    /// Moves the view so that the ground under `from` comes to lie under `to`.
    pub fn pan(&mut self, from: Vec2, to: Vec2) {
        let lens = self.lens();
        self.focus += lens.unproject(from, 0.0) - lens.unproject(to, 0.0);
    }

    /// Zooms in by `factor`, within limits, and keeps the ground under the pointer where it is.
    pub fn zoom_at(&mut self, pointer: Vec2, factor: f32) {
        if factor.is_nan() {
            return;
        }
        let held = self.lens().unproject(pointer, 0.0);
        self.cell_size = (self.cell_size * factor).clamp(CELL_SIZES.0, CELL_SIZES.1);
        self.focus += held - self.lens().unproject(pointer, 0.0);
    }

    /// The ground position under the pointer, on the real relief. It may lie off the map.
    pub fn pick(&self, map: &Map, art: &Art, pointer: Vec2) -> Vec2 {
        const STRIDE: f32 = 0.08;
        let lens = self.lens();
        let is_buried = |z: f32| z <= relief::ground_height(map, art, lens.unproject(pointer, z));
        let mut above = SUMMIT;
        while above > FLOOR && !is_buried(above - STRIDE) {
            above -= STRIDE;
        }
        let mut below = above - STRIDE;
        for _ in 0..8 {
            let middle = above.midpoint(below);
            *(if is_buried(middle) { &mut below } else { &mut above }) = middle;
        }
        lens.unproject(pointer, below)
    }

    pub(super) fn lens(&self) -> Lens {
        let (viewport, cell_size) = (self.viewport.max(Vec2::splat(1e-3)), self.cell_size.max(1e-6));
        let rows = viewport.y / cell_size;
        let far = rows.log2().smoothstep(4.2, 7.6);
        let (degrees, convergence) = match self.projection {
            Projection::TopDown => (90.0, 0.0),
            Projection::Orthographic => (NEAR_PITCH_DEGREES, 0.0),
            _ => (NEAR_PITCH_DEGREES.lerp(FAR_PITCH_DEGREES, far), 1.0 / (rows * 3.2).max(20.0)),
        };
        let (sin, cos) = f32::to_radians(degrees).sin_cos();
        Lens { focus: self.focus, viewport, cell_size, sin, cos, convergence }
    }
}

/// A camera with its tilt and perspective worked out.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub focus: Vec2,
    pub viewport: Vec2,
    pub cell_size: f32,
    pub sin: f32,
    pub cos: f32,
    /// One over the eye's distance from the focus.
    convergence: f32,
}

impl Lens {
    pub fn project(&self, world: Vec3) -> Vec2 {
        let from = world - self.focus.extend(0.0);
        let w = 1.0 - (from.y * self.cos + from.z * self.sin) * self.convergence;
        self.viewport / 2.0 + vec2(from.x, from.y * self.sin - from.z * self.cos) * (self.cell_size / w.max(0.01))
    }

    /// The viewport units that a cell spans at a point of the world.
    pub fn scale_at(&self, world: Vec3) -> f32 {
        self.project(world + Vec3::X).x - self.project(world).x
    }

    /// Where the line of sight through a point of the viewport meets the height `z`.
    pub fn unproject(&self, point: Vec2, z: f32) -> Vec2 {
        let seen = (point - self.viewport / 2.0) / self.cell_size;
        let nearness = 1.0 - z * self.sin * self.convergence;
        // A pointer dragged far above the viewport would pass the horizon.
        let y = (seen.y * nearness + z * self.cos) / (self.sin + seen.y * self.cos * self.convergence).max(0.1);
        self.focus + vec2(seen.x * (nearness - y * self.cos * self.convergence), y)
    }

    /// The corners of the ground that may show, or carry something that does.
    pub fn visible(&self, margin_cells: f32) -> [Vec2; 2] {
        let corners = [Vec2::ZERO, self.viewport * Vec2::X, self.viewport * Vec2::Y, self.viewport];
        let points = [FLOOR, SUMMIT].into_iter().flat_map(|z| corners.map(|corner| self.unproject(corner, z)));
        let (low, high) = points.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
        [low - vec2(margin_cells, 0.0), high + margin_cells]
    }

    /// The depth, in clip space, of one cell along the line of sight.
    pub fn depth_of_cell(&self) -> f32 {
        0.25 / (self.viewport.y / self.cell_size + 20.0)
    }

    pub fn clip_from_world(&self) -> Mat4 {
        let row = |axis: Vec3| axis.extend(-axis.dot(self.focus.extend(0.0)));
        let scale = 2.0 * self.cell_size / self.viewport;
        let toward_eye = row(vec3(0.0, self.cos, self.sin));
        let w = Vec4::W - toward_eye * self.convergence;
        let (x, y) = (row(Vec3::X) * scale.x, row(vec3(0.0, -self.sin, self.cos)) * scale.y);
        Mat4::from_cols(x, y, w * 0.5 - toward_eye * self.depth_of_cell(), w).transpose()
    }
}
