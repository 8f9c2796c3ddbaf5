//! Imports a large TMX and exports it as TMJ. The peer is `tiled --export-map` on the same file.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::Value;

const SIDE: usize = 1024;
const ROUNDS: usize = 5;

/// The CPU seconds and the peak megabytes of a program, as GNU time counts them.
fn measure(folder: &Path, program: &str, arguments: &str) -> anyhow::Result<[f64; 2]> {
    let mut time = Command::new("/usr/bin/time");
    time.current_dir(folder).env("QT_QPA_PLATFORM", "offscreen").args(["-f", "%U %S %M", "-o", "cost", program]);
    let output = time.args(arguments.split(' ')).output()?;
    ensure!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    let cost = std::fs::read_to_string(folder.join("cost"))?;
    let cost: Vec<f64> = cost.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    Ok([cost[0] + cost[1], cost[2] / 1024.0])
}

/// Four layers, in which every cell is any of 256 tiles.
fn noisy_map() -> anyhow::Result<String> {
    let (mut dice, size) = (fastrand::Rng::with_seed(1), format!("width=\"{SIDE}\" height=\"{SIDE}\""));
    let mut text = format!(
        "<map version=\"1.8\" orientation=\"orthogonal\" {size} tilewidth=\"16\" tileheight=\"16\">\n\
         <tileset firstgid=\"1\" name=\"set\" tilewidth=\"16\" tileheight=\"16\" tilecount=\"256\" columns=\"16\">\
         <image source=\"set.png\" width=\"256\" height=\"256\"/></tileset>\n"
    );
    for layer in 0..4 {
        let rows = (0..SIDE).map(|_| Vec::from_iter((0..SIDE).map(|_| dice.u32(1..=256).to_string())).join(","));
        let rows = Vec::from_iter(rows).join(",\n");
        writeln!(text, "<layer name=\"layer{layer}\" {size}><data encoding=\"csv\">\n{rows}\n</data></layer>")?;
    }
    Ok(text + "</map>\n")
}

fn cells(file: &Path) -> anyhow::Result<Vec<Value>> {
    let mut map: Value = serde_json::from_slice(&std::fs::read(file)?)?;
    Ok(map["layers"].as_array_mut().context("no layers")?.iter_mut().map(|layer| layer["data"].take()).collect())
}

fn main() -> anyhow::Result<()> {
    let (folder, cartouche) = (tempfile::tempdir()?, env!("CARGO_BIN_EXE_cartouche-tested"));
    let (folder, mut rounds) = (folder.path(), Vec::<[f64; 4]>::new());
    std::fs::write(folder.join("in.tmx"), noisy_map()?)?;
    image::RgbaImage::new(256, 256).save(folder.join("set.png"))?;
    for round in 0..ROUNDS {
        measure(folder, cartouche, &format!("new {round}"))?;
        let import = measure(folder, cartouche, &format!("import in.tmx --into {round} --name large"))?;
        let export = measure(folder, cartouche, &format!("export {round} large -o {round}.tmj"))?;
        let peer = measure(folder, "tiled", "--export-map json in.tmx peer.tmj")?;
        rounds.push([import[0] + export[0], import[1].max(export[1]), peer[0], peer[1]]);
    }
    ensure!(cells(&folder.join("0.tmj"))? == cells(&folder.join("peer.tmj"))?, "the two wrote different cells");
    let [seconds, memory, peer_seconds, peer_memory] = std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    });
    println!("Cartouche: {seconds:.2} CPU s, {memory:.0} MB. Tiled: {peer_seconds:.2} CPU s, {peer_memory:.0} MB.");
    println!("That is {:.2} of its time, and {:.2} of its memory.", seconds / peer_seconds, memory / peer_memory);
    Ok(())
}
