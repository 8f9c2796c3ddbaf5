//! Times painting and drawing. `tests/bench maps` runs all of it, and `tests/bench maps billboards 1000000 3840x2160` one part.

mod billboards;
mod sizes;

use std::time::Instant;

use cartouche_runtime::render::Gpu;
use glam::UVec2;

const SIZE: UVec2 = UVec2::new(1280, 720);
const ROUNDS: usize = 31;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The median milliseconds of each of `count` jobs, until the device has finished it. They take turns, so that a busy
/// moment falls on all alike. `run` is given the job and the round.
fn race(gpu: &Gpu, count: usize, mut run: impl FnMut(usize, usize) -> Fallible<()>) -> Fallible<Vec<f64>> {
    let mut times: Vec<Vec<f64>> = vec![Vec::new(); count];
    for round in 0..=ROUNDS {
        for (job, times) in times.iter_mut().enumerate() {
            let began = Instant::now();
            run(job, round)?;
            gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
            // The first round compiles shaders and fills caches.
            times.extend((round > 0).then(|| began.elapsed().as_secs_f64() * 1000.0));
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    Ok(times.iter().map(|times| times[ROUNDS / 2]).collect())
}

fn main() -> Fallible<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["open", project] => sizes::open(project.as_ref()),
        ["billboards", count, size] => {
            let (width, height) = size.split_once('x').ok_or("give a size such as 3840x2160")?;
            billboards::run(count.parse()?, UVec2::new(width.parse()?, height.parse()?))
        }
        [] => billboards::run(10_000, SIZE).and_then(|()| sizes::run()),
        _ => Err("give nothing, or: billboards COUNT WIDTHxHEIGHT".into()),
    }
}
