//! What the renderer draws, judged by its pixels.

use std::sync::Arc;

use cartouche_editor::operations::blank_map;
use cartouche_formats::look::Projection;
use cartouche_formats::map::{Cell, Grid, LayerId, Map, Shifted};
use cartouche_runtime::art::Art;
use cartouche_runtime::render::{Camera, Figure, FrameStats, Gpu, Renderer, Scene, Target, ground_height};
use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;

pub const SIZE: UVec2 = UVec2::new(320, 240);
pub const GRIDS: [Grid; 3] = [Grid::Square, Grid::HexRows(Shifted::Odd), Grid::HexColumns(Shifted::Even)];

pub struct Studio {
    gpu: Gpu,
    pub art: Arc<Art>,
    pub renderer: Renderer,
}

impl Studio {
    pub fn new() -> Self {
        Self::with(Art::built_in().into())
    }

    pub fn with(art: Arc<Art>) -> Self {
        let gpu = Gpu::headless().unwrap();
        Self { renderer: Renderer::new(&gpu.device, &gpu.queue, art.clone()), gpu, art }
    }

    pub fn land(&self, grid: Grid, biome: &str) -> Map {
        blank_map(&self.art, grid, [16, 16], biome, 3)
    }

    pub fn shoot(&mut self, scene: &Scene) -> (RgbaImage, FrameStats) {
        self.gpu.capture(&mut self.renderer, scene, SIZE).unwrap()
    }
}

pub fn scene(map: &Map) -> Scene<'_> {
    Scene::new(map, Camera::framing(map, SIZE.as_vec2(), Projection::Tilted))
}

pub fn paint(map: &mut Map, layer: LayerId, value: &str, middle: Cell, radius: f32) {
    map.grid().disc(middle, radius).for_each(|cell| drop(map.set(layer, cell, value)));
}

pub fn colour_at(image: &RgbaImage, point: Vec2) -> Vec3 {
    let near = (0..25).map(|index| image.get_pixel(point.x as u32 + index % 5 - 2, point.y as u32 + index / 5 - 2));
    near.map(|pixel| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 25.0).sum()
}

pub fn changed_pixels(first: &RgbaImage, second: &RgbaImage) -> Vec<Vec2> {
    let changed = first.enumerate_pixels().filter(|(x, y, pixel)| second.get_pixel(*x, *y) != *pixel);
    changed.map(|(x, y, _)| Vec2::new(x as f32, y as f32)).collect()
}

#[test]
fn a_lake_is_blue_where_it_was_painted_and_moves() {
    let mut studio = Studio::new();
    for grid in GRIDS {
        let mut map = studio.land(grid, "temperate");
        paint(&mut map, LayerId::GROUND, "water", Cell::new(4, 11), 2.5);
        let (scene, (image, _)) = (scene(&map), studio.shoot(&scene(&map)));
        let at = |cell: Cell| {
            colour_at(
                &image,
                scene.camera.project(grid.centre(cell).extend(ground_height(&map, &studio.art, grid.centre(cell)))),
            )
        };
        let (lake, meadow) = (at(Cell::new(4, 11)), at(Cell::new(11, 4)));
        assert!(lake.z > lake.x + 30.0 && meadow.y > meadow.z + 30.0, "{lake} {meadow}");
        assert!(changed_pixels(&image, &studio.shoot(&Scene { time: 1.0, ..scene }).0).len() > 50);
    }
}

#[test]
fn a_meadow_is_green_from_any_distance() {
    let mut studio = Studio::new();
    for side in [8, 40, 150, 600] {
        let map = blank_map(&studio.art, GRIDS[2], [side; 2], "temperate", 3);
        let colour = colour_at(&studio.shoot(&scene(&map)).0, SIZE.as_vec2() / 2.0);
        assert!(colour.y > colour.x + 15.0 && colour.y > colour.z + 30.0, "{side}: {colour}");
    }
}

#[test]
fn each_biome_has_its_own_look_and_all_of_its_pictures() {
    let mut studio = Studio::new();
    let mut looks: Vec<Vec3> = Vec::new();
    for (name, biome) in studio.art.clone().biomes() {
        let sprites = biome
            .covers
            .values()
            .flat_map(|look| &look.sprites)
            .chain(biome.grounds.values().flat_map(|ground| &ground.scatter));
        sprites.for_each(|sprite| {
            assert!(!studio.art.variants(cartouche_runtime::art::Shelf::Sprites, sprite).is_empty(), "{sprite}")
        });
        let look = colour_at(&studio.shoot(&scene(&studio.land(Grid::Square, name))).0, SIZE.as_vec2() / 2.0);
        assert!(looks.iter().all(|other| other.distance(look) > 8.0), "{name}");
        looks.push(look);
    }
    assert!(looks.len() == 8);
}

#[test]
fn draw_calls_do_not_grow_with_the_trees() {
    let mut studio = Studio::new();
    let mut map = studio.land(Grid::Square, "temperate");
    map.set(LayerId::COVER, Cell::new(8, 8), "trees");
    let one = studio.shoot(&scene(&map)).1;
    map.fill(LayerId::COVER, "trees");
    let all = studio.shoot(&scene(&map)).1;
    assert!(all.draw_calls == one.draw_calls && all.billboards > one.billboards + 256, "{one:?} {all:?}");
}

#[test]
fn painting_a_tree_changes_nothing_far_from_it() {
    let mut studio = Studio::new();
    let mut map = studio.land(Grid::Square, "temperate");
    paint(&mut map, LayerId::COVER, "trees", Cell::new(4, 4), 3.0);
    let before = studio.shoot(&scene(&map)).0;
    map.set(LayerId::COVER, Cell::new(12, 11), "trees");
    let (changed, camera) = (changed_pixels(&before, &studio.shoot(&scene(&map)).0), scene(&map).camera);
    let tree = camera.project(map.grid().centre(Cell::new(12, 11)).extend(0.5));
    assert!(changed.len() > 20 && changed.iter().all(|pixel| pixel.distance(tree) < 4.0 * camera.cell_size));
}

#[test]
fn a_view_that_is_kept_between_edits_draws_what_a_fresh_one_does() {
    let mut studio = Studio::new();
    for (grid, cell_size) in [(GRIDS[1], 4.0), (GRIDS[0], 24.0), (GRIDS[2], 12.0)] {
        let mut map = blank_map(&studio.art, grid, [70, 50], "temperate", 3);
        let (mut kept, camera, mut random) = (
            Target::new(&studio.gpu.device, SIZE),
            Camera { cell_size, ..scene(&map).camera },
            fastrand::Rng::with_seed(1),
        );
        let paints = [
            (LayerId::COVER, "trees"),
            (LayerId::GROUND, "water"),
            (LayerId::HEIGHT, "4"),
            (LayerId::BIOME, "desert"),
            (LayerId::COVER, "mountains"),
            (LayerId::GROUND, "road"),
            (LayerId::COVER, "wall"),
            (LayerId::FELLED, "1"),
        ];
        for (layer, value) in paints.repeat(3) {
            paint(&mut map, layer, value, Cell::new(random.i32(26..44), random.i32(18..32)), 3.0);
            studio.renderer.draw(&studio.gpu.device, &studio.gpu.queue, &mut kept, &Scene { camera, ..scene(&map) });
        }
        let fresh = studio.shoot(&Scene { camera, ..scene(&map) }).0;
        assert_eq!(changed_pixels(&studio.gpu.read(&kept).unwrap(), &fresh).len(), 0, "{grid:?}");
    }
}

#[test]
fn unknown_land_and_missing_sprites_show_as_placeholders() {
    let mut studio = Studio::new();
    let map = studio.land(Grid::Square, "temperate");
    let plain = studio.shoot(&scene(&map)).0;
    for layer in [LayerId::BIOME, LayerId::GROUND, LayerId::COVER] {
        let mut odd = map.clone();
        paint(&mut odd, layer, "unheard-of", Cell::new(8, 8), 2.0);
        assert!(changed_pixels(&plain, &studio.shoot(&scene(&odd)).0).len() > 200, "{layer:?}");
    }
    let figure = Figure::new("unheard-of", Vec2::splat(8.0));
    assert!(changed_pixels(&plain, &studio.shoot(&Scene { figures: &[figure], ..scene(&map) }).0).len() > 30);
}

#[test]
fn pointing_at_the_top_of_a_hill_picks_that_cell() {
    let art = Art::built_in();
    for (grid, projection) in GRIDS
        .into_iter()
        .flat_map(|grid| [Projection::Tilted, Projection::Orthographic, Projection::TopDown].map(|own| (grid, own)))
    {
        let (mut map, top) = (blank_map(&art, grid, [16, 16], "temperate", 3), Cell::new(11, 5));
        paint(&mut map, LayerId::HEIGHT, "7", top, 1.5);
        let camera = Camera::framing(&map, SIZE.as_vec2(), projection);
        let pointer = camera.project(grid.centre(top).extend(ground_height(&map, &art, grid.centre(top))));
        assert_eq!(grid.cell_at(camera.pick(&map, &art, pointer)), top);
    }
}
