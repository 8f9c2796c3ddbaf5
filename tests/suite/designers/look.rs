//! Light, figures and effects, judged by their pixels.

use cartouche_formats::Colour;
use cartouche_formats::look::{Look, Projection, Quality};
use cartouche_formats::map::{Cell, Facing, Grid, LayerId, Map};
use cartouche_runtime::render::{Camera, Figure, Scene};
use glam::{Vec2, Vec3, vec2};
use image::RgbaImage;

use crate::folder::{Folder, eventually};
use crate::pictures::{SIZE, Studio, changed_pixels, colour_at, paint, scene};

const MIDDLE: Vec2 = Vec2::splat(8.0);

fn near<'a>(map: &'a Map, figures: &'a [Figure]) -> Scene<'a> {
    Scene {
        figures,
        camera: Camera { focus: MIDDLE - vec2(0.0, 0.8), cell_size: 80.0, ..scene(map).camera },
        ..scene(map)
    }
}

fn mean(image: &RgbaImage) -> Vec3 {
    image.pixels().map(|pixel| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into())).sum::<Vec3>()
        / SIZE.element_product() as f32
}

#[test]
fn a_tree_casts_its_shadow_to_the_east_near_and_far_and_longer_at_dusk() {
    let mut studio = Studio::new();
    let mut map = cartouche_editor::operations::blank_map(&studio.art, Grid::Square, [64; 2], "snow", 3);
    let mut reach = |hour: f32, cell_size: f32, quality: Quality| {
        map.sky.hour = hour;
        let mut bare =
            Scene { camera: Camera { focus: Vec2::splat(32.0), cell_size, ..scene(&map).camera }, ..scene(&map) };
        bare.look.quality = quality;
        let figures = [Figure::new("pine", Vec2::splat(32.0))];
        let [without, with] = [&[][..], &figures].map(|figures| studio.shoot(&Scene { figures, ..bare }).0);
        let shaded = with.enumerate_pixels().filter(|(x, y, pixel)| without[(*x, *y)][0].saturating_sub(pixel[0]) > 20);
        shaded.map(|(x, ..)| (x as f32 - SIZE.x as f32 / 2.0) / cell_size).fold(0.0, f32::max)
    };
    let [low, close, far, dusk] = [
        (12.0, 40.0, Quality::Low),
        (12.0, 40.0, Quality::High),
        (12.0, 10.0, Quality::High),
        (19.0, 40.0, Quality::High),
    ]
    .map(|(hour, size, quality)| reach(hour, size, quality));
    assert!(close > low + 0.2 && (close - far).abs() < 0.35 && dusk > close + 0.5, "{low} {close} {far} {dusk}");
}

#[test]
fn night_is_dark_and_blue_but_for_the_ground_by_a_fire() {
    let mut studio = Studio::new();
    let mut map = studio.land(Grid::Square, "desert");
    let noon = mean(&studio.shoot(&near(&map, &[])).0);
    map.sky.hour = 23.0;
    let (dark, lit) =
        (studio.shoot(&near(&map, &[])).0, studio.shoot(&near(&map, &[Figure::new("campfire", MIDDLE)])).0);
    assert!(mean(&dark).x < noon.x * 0.5 && mean(&dark).z / mean(&dark).x > 1.5 * noon.z / noon.x);
    let beside = near(&map, &[]).camera.project((MIDDLE - vec2(0.8, 0.0)).extend(0.4));
    assert!(colour_at(&lit, beside).x > colour_at(&dark, beside).x + 40.0);
}

#[test]
fn a_team_colour_tints_only_its_mask_and_each_way_clip_and_weapon_shows() {
    let mut studio = Studio::new();
    let (map, knight) = (
        studio.land(Grid::Square, "temperate"),
        Figure { clip_seconds: Some(0.3), ..Figure::new("troop-knight", MIDDLE) },
    );
    let bare = studio.shoot(&near(&map, &[])).0;
    let mut shoot = |figure: Figure| studio.shoot(&near(&map, &[figure])).0;
    let [red, blue] =
        [[220, 30, 30], [30, 30, 220]].map(|team| shoot(Figure { team: Some(Colour(team)), ..knight.clone() }));
    let (tinted, whole) = (changed_pixels(&red, &blue), changed_pixels(&bare, &red).len());
    assert!(
        tinted.len() > 100 && tinted.len() < whole / 2 && mean(&red).x > mean(&blue).x && mean(&red).z < mean(&blue).z
    );

    let clips =
        ["idle", "walk", "attack", "dodge", "hit", "death"].map(|clip| Figure { clip: clip.into(), ..knight.clone() });
    let ways = [Facing::West, Facing::North, Facing::South].map(|facing| Figure { facing, ..knight.clone() });
    let others = [
        Figure { holds: vec![("hand".into(), "weapon-axe".into())], ..knight.clone() },
        Figure { outline: Some(Colour([255; 3])), ..knight.clone() },
    ];
    let pictures: Vec<RgbaImage> = clips.into_iter().chain(ways).chain(others).map(shoot).collect();
    for (index, picture) in pictures.iter().enumerate() {
        assert!(pictures[..index].iter().all(|other| changed_pixels(picture, other).len() > 100), "{index}");
    }
}

#[test]
fn smoke_rises_over_its_source_and_weather_fills_the_view() {
    let mut studio = Studio::new();
    let mut map = studio.land(Grid::Square, "temperate");
    let (clear, foot) = (studio.shoot(&near(&map, &[])).0, near(&map, &[]).camera.project(MIDDLE.extend(0.4)));
    let smoke = Figure { emitter: Some("smoke".into()), opacity: 0.0, ..Figure::new("marker-emitter", MIDDLE) };
    let plume = changed_pixels(&clear, &studio.shoot(&near(&map, &[smoke])).0);
    let middle = plume.iter().sum::<Vec2>() / plume.len() as f32;
    assert!(plume.len() > 300 && middle.y < foot.y - 20.0 && (middle.x - foot.x).abs() < 50.0, "{middle} {foot}");
    map.sky.weather = Some("snow".into());
    let flakes = changed_pixels(&clear, &studio.shoot(&near(&map, &[])).0);
    let quarters: std::collections::HashSet<_> =
        flakes.iter().map(|pixel| pixel.cmplt(SIZE.as_vec2() / 2.0).bitmask()).collect();
    assert_eq!(quarters.len(), 4);
}

#[test]
fn each_effect_does_what_it_is_called() {
    let mut studio = Studio::new();
    let mut map = studio.land(Grid::Square, "temperate");
    paint(&mut map, LayerId::COVER, "trees", Cell::new(7, 8), 1.0);
    map.sky.hour = 20.0;
    let figures = [Figure::new("campfire", MIDDLE + Vec2::X)];
    let mut shoot = |change: fn(&mut Look)| {
        let mut scene = near(&map, &figures);
        change(&mut scene.look);
        studio.shoot(&scene).0
    };
    let usual = shoot(|_| {});
    assert!(mean(&shoot(|look| look.exposure = 1.0)).y > mean(&usual).y * 1.4);
    assert!(mean(&shoot(|look| look.warmth = 1.0)).x > mean(&usual).x * 1.1);
    assert!(shoot(|look| look.saturation = -1.0).pixels().all(|pixel| pixel[0].abs_diff(pixel[2]) <= 1));
    assert!(mean(&shoot(|look| look.bloom = 1.0)).x > mean(&shoot(|look| look.bloom = 0.0)).x + 0.1);
    let (framed, corner, middle) = (shoot(|look| look.vignette = 1.0), Vec2::splat(4.0), SIZE.as_vec2() / 2.0);
    assert!(
        colour_at(&framed, corner).y < colour_at(&usual, corner).y * 0.5
            && colour_at(&framed, middle) == colour_at(&usual, middle)
    );
    let blocky = shoot(|look| look.pixel_size = 4);
    assert!(blocky.enumerate_pixels().all(|(x, y, pixel)| pixel == blocky.get_pixel(x & !3, y & !3)));
    let smooth = shoot(|look| look.supersample = true);
    assert!(smooth != usual && mean(&smooth).distance(mean(&usual)) < 3.0);
}

#[test]
fn a_sprite_is_one_size_anywhere_only_without_perspective() {
    let mut studio = Studio::new();
    let map = studio.land(Grid::Square, "temperate");
    for (projection, is_even) in
        [(Projection::Tilted, false), (Projection::Orthographic, true), (Projection::TopDown, true)]
    {
        let scene = Scene::new(&map, Camera::framing(&map, SIZE.as_vec2(), projection));
        let [far, close] = [1.0, 14.0]
            .map(|y| studio.renderer.outline(&scene, &Figure::new("house", vec2(8.0, y))).bounds)
            .map(|[low, high]| high.y - low.y);
        assert_eq!((far - close).abs() < 0.01, is_even, "{projection:?}");
    }
}

#[test]
fn the_look_reloads_from_the_manifest() {
    let folder = Folder::starter();
    let mut editor = folder.open();
    folder.write("cartouche.toml", folder.read("cartouche.toml") + "\n[look]\nquality = \"low\"\nvignette = 0.5\n");
    eventually(|| {
        editor.poll();
        (editor.project().look().quality, editor.project().look().vignette) == (Quality::Low, 0.5)
    });
}
