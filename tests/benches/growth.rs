//! How costs grow from a usual size, which is the peer, to ten times that; and what opening and the journal wait for.

#[allow(dead_code, reason = "only the script is wanted here")]
#[path = "proofs/campaign.rs"]
mod campaign;
mod cost;
mod noisy;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cartouche_editor::operations::{Template, create_project};
use cartouche_editor::{Edit, Editor};
use cartouche_formats::map::{LARGEST_SIDE, Map};
use cartouche_formats::{FilePath, disk};
use cost::{CARTOUCHE, measure, medians};

type Fill = fn(&Path, usize) -> Result<()>;

/// The side of a square with `times` the cells of one of `usual` a side.
fn side(usual: usize, times: usize) -> usize {
    (usual * usual * times).isqrt()
}

fn story(folder: &Path, times: usize) -> Result<()> {
    let script = campaign::campaign(200 * times, false, 1)?.script.replacen("title: Start", "title: First", 1);
    Ok(disk::write(&folder.join("story/long.yarn"), script.as_bytes())?)
}

fn map(folder: &Path, times: usize) -> Result<()> {
    Ok(disk::write(&folder.join("maps/large.toml"), noisy::noisy_map(side(640, times) as u32).text().as_bytes())?)
}

fn pictures(folder: &Path, times: usize) -> Result<()> {
    let (mut dice, mut png) = (fastrand::Rng::with_seed(1), std::io::Cursor::new(Vec::<u8>::new()));
    image::RgbaImage::from_fn(256, 256, |x, _| [x as u8, dice.u8(..4), 0, 255].into())
        .write_to(&mut png, image::ImageFormat::Png)?;
    std::fs::create_dir_all(folder.join("packs/ours/sprites"))?;
    Ok((0..200 * times).try_for_each(|index| {
        std::fs::write(folder.join(format!("packs/ours/sprites/s{index}x.png")), png.get_ref())
    })?)
}

fn entities(folder: &Path, times: usize) -> Result<()> {
    let mut map = Map::new(cartouche_formats::map::Grid::Square, 512, 512, 1);
    for cell in map.cells().step_by(4).take(5000 * times) {
        map.replace_entity(&cartouche_formats::Id::random(), Some(cartouche_formats::map::Entity::new("barrel", cell)));
    }
    Ok(disk::write(&folder.join("maps/large.toml"), map.text().as_bytes())?)
}

fn wesnoth(folder: &Path, times: usize) -> Result<()> {
    let (mut dice, side) = (fastrand::Rng::with_seed(1), side(400, times));
    let row = |_| Vec::from_iter((0..side).map(|_| ["Gg", "Ww", "Gs^Fp", "Hh", "Dd"][dice.usize(..5)])).join(", ");
    Ok(std::fs::write(folder.join("in.map"), Vec::from_iter((0..side).map(row)).join("\n"))?)
}

fn project(fill: Fill, times: usize) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    create_project(folder.path(), Template::Starter)?;
    fill(folder.path(), times).map(|()| folder)
}

/// With 2,000 pictures that are not on screen, against none, until the editor can draw.
fn opening() -> Result<()> {
    let folders = [project(pictures, 0)?, project(pictures, 10)?];
    let open = |index: usize| -> Result<[f64; 2]> {
        let began = Instant::now();
        let mut editor = Editor::open(folders[index].path(), Default::default(), || {})?;
        let opened = began.elapsed();
        editor.settle();
        Ok([opened, began.elapsed()].map(|own| own.as_secs_f64() * 1e3))
    };
    let ([bare, _], [opened, checked]) = (medians(5, |_| open(0))?, medians(5, |_| open(1))?);
    println!(
        "Opening with 2,000 pictures: {opened:.0} ms, against {bare:.0} with none. They are checked by {checked:.0} ms."
    );
    Ok(())
}

/// While the largest map is edited without a pause, the age of the oldest edit that a kill would lose.
fn journal() -> Result<()> {
    let (folder, file) = (project(|_, _| Ok(()), 1)?, FilePath::map("large"));
    disk::write(&file.under(folder.path()), noisy::noisy_map(LARGEST_SIDE).text().as_bytes())?;
    let (mut editor, mut times) = (Editor::open(folder.path(), Default::default(), || {})?, Vec::<Instant>::new());
    let mut longest = Duration::ZERO;
    for count in 1..=200_u8 {
        let mut map = Map::clone(editor.project().map("large").context("no map")?);
        map.sight = Some(count);
        editor.perform("Edit", vec![Edit::map(&file, map)])?;
        times.push(Instant::now());
        std::thread::sleep(Duration::from_millis(50));
        let kept = folder.path().join(disk::PRIVATE_FOLDER).read_dir()?.flatten().find_map(|entry| {
            let (path, mut head) = (entry.path(), [0_u8; 400]);
            path.extension().filter(|own| *own == "unsaved")?;
            std::io::Read::read_exact(&mut std::fs::File::open(path).ok()?, &mut head).ok()?;
            String::from_utf8_lossy(&head).split_once("sight = ")?.1.split_once('\\')?.0.parse::<usize>().ok()
        });
        longest = longest.max(times.get(kept.unwrap_or(0)).map_or(Duration::ZERO, Instant::elapsed));
    }
    println!("On a noisy map of 2048², an edit waited at most {:.2} s for the journal.", longest.as_secs_f64());
    Ok(())
}

fn main() -> Result<()> {
    let works: [(&str, Fill, &str); 5] = [
        ("A story of 200 hubs", story, "check ."),
        ("A noisy map of 640²", map, "check ."),
        ("5,000 entities", entities, "check ."),
        ("200 pictures of 256²", pictures, "check ."),
        ("A Wesnoth map of 400²", wesnoth, "import in.map --into . --name isle"),
    ];
    for (work, fill, command) in works {
        let cost = |times: usize| medians(3, |_| measure(project(fill, times)?.path(), CARTOUCHE, command));
        let ([seconds, memory], [more_seconds, more_memory]) = (cost(1)?, cost(10)?);
        println!(
            "{work}: {seconds:.2} CPU s, {memory:.0} MB. Ten times that: {more_seconds:.2} s ({:.1}×), {more_memory:.0} MB ({:.1}×).",
            more_seconds / seconds,
            more_memory / memory
        );
    }
    opening()?;
    journal()
}
