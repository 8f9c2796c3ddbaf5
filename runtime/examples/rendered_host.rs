//! A game that hosts the runtime and its renderer on a device of its own. It draws the party's map to a file.
//!
//! `cargo run -p cartouche-runtime --features render --example rendered_host -- PROJECT`

use std::error::Error;
use std::path::Path;

use cartouche_formats::Project;
use cartouche_runtime::render::{Camera, Figure, Gpu, Renderer, Scene, Target};
use cartouche_runtime::world::{Build, Game, Start, figure_in_play};
use glam::uvec2;

fn draw(folder: &Path) -> Result<image::RgbaImage, Box<dyn Error>> {
    let (build, _) = Build::new(Project::open(folder)?);
    let (game, gpu, size) = (Game::new(build.clone(), &Start::Beginning, 7), Gpu::headless()?, uvec2(640, 360));
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue, build.art.clone());
    let mut target = Target::new(&gpu.device, size);

    // The rest is one frame.
    let (party, map) = game.party().zip(game.map()).ok_or("The project has no map.")?;
    let figures =
        game.entities().filter_map(|(id, entity)| figure_in_play(&build.project, &build.art, map, id, entity));
    let figures: Vec<Figure> = figures.chain([Figure::new("figure-surveyor", party.position)]).collect();
    let look = build.project.look();
    let camera = Camera { focus: party.position, cell_size: 48.0, viewport: size.as_vec2(), projection: look.camera };
    renderer.draw(&gpu.device, &gpu.queue, &mut target, &Scene { figures: &figures, look, ..Scene::new(map, camera) });
    // A game would put `target.view()` on its screen.
    Ok(gpu.read(&target)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).ok_or("Name a project's folder.")?;
    Ok(draw(folder.as_ref())?.save("frame.png")?)
}

#[test]
fn it_draws_the_samples_grass_and_river() {
    let picture = draw(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/games/high-water")).unwrap();
    let share =
        |is_it: fn([u8; 4]) -> bool| picture.pixels().filter(|pixel| is_it(pixel.0)).count() * 100 / (640 * 360);
    assert!(share(|[red, green, blue, _]| green > red && green > blue) > 30);
    assert!(share(|[red, green, blue, _]| blue > red && blue >= green) > 3);
}
