//! Tiled's own `tmxrasterizer` judges what goes out.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbaImage;

use super::studio;
use super::tiled::{NESTED, TEMPLATE, infinite, layer, tmx, with_sheet};
use crate::folder::{Folder, Ran};

fn drawn(folder: &Folder, map: &Path) -> RgbaImage {
    let mut command = Command::new("tmxrasterizer");
    Ran::of(command.env("QT_QPA_PLATFORM", "offscreen").arg(map).arg(folder.join("drawn.png"))).succeeded();
    image::open(folder.join("drawn.png")).unwrap().into_rgba8()
}

/// The formats in which a map looks otherwise after its trip.
fn changed_by_a_trip(folder: &Folder, map: &Path, name: &str) -> Vec<String> {
    Ran::of(folder.command(&["import", "--into", "game", "--name", name]).arg(map)).succeeded();
    let before = drawn(folder, map);
    let changed = ["tmx", "tmj"].map(|extension| format!("out/{name}.{extension}")).into_iter().filter(|file| {
        folder.run(&format!("export game {name} -o {file}")).succeeded();
        drawn(folder, &folder.join(file)) != before
    });
    changed.map(|file| format!("{} as {file}", map.display())).collect()
}

#[test]
#[ignore = "needs the corpus and Tiled"]
fn the_corpus_draws_the_same_pixels_after_a_trip() {
    let corpus = PathBuf::from(std::env::var("CARTOUCHE_CORPUS").unwrap()).join("tiled").canonicalize().unwrap();
    let (mut kept, mut refused, mut changed) = (0, 0, Vec::new());
    for file in cartouche_formats::disk::list(&corpus, &corpus).iter().filter(|file| file.has_extension("tmx")) {
        let (folder, map) = (studio(), file.under(&corpus));
        let text = std::fs::read_to_string(&map).unwrap();
        match ["isometric", "staggered"].iter().find(|own| text.contains(&format!("orientation=\"{own}\""))) {
            Some(name) => {
                Ran::of(folder.command(&["import", "--into", "game", "--name", "new"]).arg(map)).failed(1, name);
                refused += 1;
            }
            None => {
                changed.extend(changed_by_a_trip(&folder, &map, "new"));
                kept += 1;
            }
        }
    }
    assert_eq!((kept, refused, changed), (26, 2, vec![]));
}

#[test]
#[ignore = "needs Tiled"]
fn what_the_corpus_lacks_draws_the_same_pixels_after_a_trip() {
    let (folder, square) = (with_sheet(), "orientation=\"orthogonal\"");
    folder.write("hero.tx", TEMPLATE);
    let turned = layer("<data encoding=\"csv\">536870913,268435458,805306371,2684354564,1342177281,3221225474</data>");
    let mut maps = vec![tmx(square, NESTED), infinite(square)];
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        let about =
            format!("orientation=\"hexagonal\" hexsidelength=\"4\" staggeraxis=\"{axis}\" staggerindex=\"{index}\"");
        maps.extend([tmx(&about, &(turned.clone() + NESTED)), infinite(&about)]);
    }
    for (index, text) in maps.into_iter().enumerate() {
        folder.write("in.tmx", &text);
        assert_eq!(changed_by_a_trip(&folder, &folder.join("in.tmx"), &format!("m{index}")), [""; 0], "{text}");
    }
}

#[test]
#[ignore = "needs Tiled"]
fn tiled_draws_a_painted_map_alike_from_both_formats_with_no_gaps() {
    let folder = studio();
    for grid in ["square", "hex-rows", "hex-columns"] {
        folder.run(&format!("generate landscape game --name {grid} --grid {grid} --size 16x16 --seed 3")).succeeded();
        let [xml, json] = ["tmx", "tmj"].map(|extension| {
            folder.run(&format!("export game {grid} -o map.{extension}")).succeeded();
            drawn(&folder, &folder.join(&format!("map.{extension}")))
        });
        assert!(xml == json, "{grid}");
        assert!((64..700).all(|x| (64..700).all(|y| xml.get_pixel(x, y)[3] == 255)), "{grid}");
    }
}
