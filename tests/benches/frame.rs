//! Times the renderer's frames on a Wesnoth map, named by the first argument.
//!
//! The peer is the least that any renderer of that picture must do: a pass that reads a texture
//! once for each pixel, on the same device in the same run.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use cartouche_editor::operations;
use cartouche_formats::look::Projection;
use cartouche_formats::map::{LayerId, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::render::{Camera, FrameStats, Gpu, Renderer, Scene, Target};
use glam::UVec2;

const SIZE: UVec2 = UVec2::new(1280, 720);
const FRAMES: usize = 31;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The milliseconds that the first frame takes, and the median of the rest, each until the device has finished it.
fn time(gpu: &Gpu, mut frame: impl FnMut(usize)) -> Fallible<(f64, f64)> {
    let mut times: Vec<f64> = Vec::new();
    for index in 0..=FRAMES {
        let began = Instant::now();
        frame(index);
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        times.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    times[1..].sort_by(f64::total_cmp);
    Ok((times[0], times[1 + FRAMES / 2]))
}

fn main() -> Fallible<()> {
    let path =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).ok_or("name a Wesnoth .map file")?;
    let (map, _) = operations::import_map(Path::new(&path))?;
    let (gpu, art) = (Gpu::headless()?, Arc::new(Art::built_in()));
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, art);

    let (from, to) = (Target::new(&gpu.device, SIZE), Target::new(&gpu.device, SIZE));
    let blitter = wgpu::util::TextureBlitter::new(&gpu.device, to.view().texture().format());
    let (_, peer) = time(&gpu, |_| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        blitter.copy(&gpu.device, &mut encoder, from.view(), to.view());
        gpu.queue.submit([encoder.finish()]);
    })?;
    println!("{}×{} cells at {}×{} pixels, on {}", map.width(), map.height(), SIZE.x, SIZE.y, gpu.adapter_name);
    println!("The peer, one textured pass, takes {peer:.2} ms.\n");
    println!(
        "| View | Billboards | Draw calls | First frame, ms | Frame, ms | Times the peer |\n|---|---|---|---|---|---|"
    );

    let covered = |cover: &str| {
        let mut map = map.clone();
        map.fill(LayerId::COVER, cover);
        map
    };
    let (bare, wooded) = (covered("none"), covered("trees"));
    let whole = Camera::framing(&map, SIZE.as_vec2(), Projection::Tilted);
    let near = Camera { cell_size: 48.0, ..whole };
    // The first frame of all also draws the atlas and compiles the shaders.
    let scene = Scene::new(&map, whole);
    gpu.capture(&mut renderer, &scene, SIZE)?;
    let views: [(&str, &Map, Camera); 6] = [
        ("Whole map", &map, whole),
        ("Whole map, no cover", &bare, whole),
        ("Whole map, trees on every cell", &wooded, whole),
        ("Near", &map, near),
        ("Near, no cover", &bare, near),
        ("Near, trees on every cell", &wooded, near),
    ];
    for (name, map, camera) in views {
        let (mut target, mut stats) = (Target::new(&gpu.device, SIZE), FrameStats::default());
        let (first, frame) = time(&gpu, |index| {
            stats = renderer.draw(
                &gpu.device,
                &gpu.queue,
                &mut target,
                &Scene { map, camera, time: index as f32 / 60.0, ..scene },
            );
        })?;
        println!(
            "| {name} | {} | {} | {first:.0} | {frame:.1} | {:.1} |",
            stats.billboards,
            stats.draw_calls,
            frame / peer
        );
    }
    Ok(())
}
