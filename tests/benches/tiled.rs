//! Converts a large TMX, and opens and saves a large map of our own. The peer is `tiled --export-map` on the same cells.
//! `tiled resave DIR` is our side of the second.

mod cost;
mod noisy;

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, ensure};
// For the editor's allocator.
use cartouche as _;
use cartouche_editor::{Edit, operations};
use cartouche_formats::map::{Cell, LARGEST_SIDE, LayerId, Map};
use cartouche_formats::{FilePath, Project};
use cost::{CARTOUCHE, measure, medians};
use serde_json::Value;

const ROUNDS: usize = 9;

/// Four layers as CSV, over a set of 256 tiles.
fn tmx(side: u32, mut tile: impl FnMut(usize, Cell) -> usize) -> anyhow::Result<String> {
    let size = format!("width=\"{side}\" height=\"{side}\"");
    let mut text = format!(
        "<map version=\"1.8\" orientation=\"orthogonal\" {size} tilewidth=\"16\" tileheight=\"16\">\n\
         <tileset firstgid=\"1\" name=\"set\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"256\" columns=\"16\">\
         <image source=\"set.png\" width=\"256\" height=\"256\"/></tileset>\n"
    );
    for layer in 0..4 {
        let row = |y: i32| Vec::from_iter((0..side as i32).map(|x| tile(layer, Cell::new(x, y)).to_string())).join(",");
        let rows = Vec::from_iter((0..side as i32).map(row)).join(",\n");
        writeln!(text, "<layer name=\"layer{layer}\" {size}><data encoding=\"csv\">\n{rows}\n</data></layer>")?;
    }
    Ok(text + "</map>\n")
}

fn cells(file: &Path) -> anyhow::Result<Vec<Value>> {
    let mut map: Value = serde_json::from_slice(&std::fs::read(file)?)?;
    Ok(map["layers"].as_array_mut().context("no layers")?.iter_mut().map(|layer| layer["data"].take()).collect())
}

/// The kernel's time for fresh memory varies widely in a virtual machine, so the least is given beside the median.
fn race(work: &str, mut round: impl FnMut(usize) -> anyhow::Result<[f64; 4]>) -> anyhow::Result<()> {
    let mut least = [f64::MAX; 4];
    let [seconds, memory, peer_seconds, peer_memory] =
        medians(ROUNDS, |index| round(index).inspect(|own| least = std::array::from_fn(|at| least[at].min(own[at]))))?;
    println!("{work}: {seconds:.2} CPU s, {memory:.0} MB. Tiled: {peer_seconds:.2} CPU s, {peer_memory:.0} MB.");
    println!("  That is {:.3} of its time, and {:.2} of its memory.", seconds / peer_seconds, memory / peer_memory);
    println!("  The quickest rounds took {:.2} s and {:.2} s: {:.3}.", least[0], least[2], least[0] / least[2]);
    Ok(())
}

fn convert(folder: &Path) -> anyhow::Result<()> {
    let mut dice = fastrand::Rng::with_seed(1);
    std::fs::write(folder.join("in.tmx"), tmx(1024, |_, _| dice.usize(1..=256))?)?;
    race("1024², TMX to TMJ", |round| {
        measure(folder, CARTOUCHE, &format!("new {round}"))?;
        let import = measure(folder, CARTOUCHE, &format!("import in.tmx --into {round} --name large"))?;
        let export = measure(folder, CARTOUCHE, &format!("export {round} large -o {round}.tmj"))?;
        let peer = measure(folder, "tiled", "--export-map json in.tmx peer.tmj")?;
        Ok([import[0] + export[0], import[1].max(export[1]), peer[0], peer[1]])
    })?;
    ensure!(cells(&folder.join("0.tmj"))? == cells(&folder.join("peer.tmj"))?, "the two wrote different cells");
    Ok(())
}

/// One cell is changed, or nothing would be written.
fn resave(folder: &Path) -> anyhow::Result<()> {
    let (before, corner) = (Project::open(folder)?, Cell::new(0, 0));
    let (mut after, mut map) = (before.clone(), Map::clone(before.map("large").context("no map")?));
    map.set(LayerId::HEIGHT, corner, if &**map.get(LayerId::HEIGHT, corner) == "0" { "1" } else { "0" });
    operations::apply(&mut after, vec![Edit::map(&FilePath::map("large"), map)])?;
    ensure!(operations::write_changes(&before, &after)? == 1, "nothing was written");
    Ok(())
}

fn open_and_save(folder: &Path) -> anyhow::Result<()> {
    let (map, own) = (noisy::noisy_map(LARGEST_SIDE), std::env::current_exe()?);
    measure(folder, CARTOUCHE, "new own")?;
    std::fs::write(folder.join("own/maps/large.toml"), &*map.text())?;
    std::fs::write(
        folder.join("in.tmx"),
        tmx(LARGEST_SIDE, |layer, cell| 1 + map.layer(noisy::LAYERS[layer].0).index(cell))?,
    )?;
    race("2048², opened and saved", |_| {
        let ours = measure(folder, own.to_str().context("an odd path")?, "resave own")?;
        let peer = measure(folder, "tiled", "--export-map tmx in.tmx peer.tmx")?;
        Ok([ours[0], ours[1], peer[0], peer[1]])
    })
}

fn main() -> anyhow::Result<()> {
    if let [_, verb, folder] = &Vec::from_iter(std::env::args())[..]
        && verb == "resave"
    {
        return resave(folder.as_ref());
    }
    let folder = tempfile::tempdir()?;
    image::RgbaImage::new(256, 256).save(folder.path().join("set.png"))?;
    convert(folder.path())?;
    open_and_save(folder.path())
}
