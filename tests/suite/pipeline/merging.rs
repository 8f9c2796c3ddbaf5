use cartouche_editor::git::merge;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map};
use cartouche_formats::{Document, FilePath, Id};

use super::studio;
use super::tiled::{layer, tmx, with_sheet};
use crate::folder::{Folder, cases};

fn edited(map: &Map, edit: impl FnOnce(&mut Map)) -> Map {
    let mut map = map.clone();
    edit(&mut map);
    map
}

fn read(folder: &Folder, name: &str) -> Map {
    let file = FilePath::map(name);
    let document = Document::parse(&file, folder.read(&format!("game/{file}"))).unwrap();
    assert_eq!(document.diagnostics(), []);
    Map::clone(document.map().unwrap())
}

#[test]
fn edits_to_different_cells_and_fields_merge_to_what_both_would_have_made() {
    for seed in 0..cases(3) {
        let (mut dice, mut base) = (fastrand::Rng::with_seed(seed), Map::new(Grid::Square, 5, 4, 1));
        let ids = [(); 3].map(|()| Id::random());
        ids.iter().for_each(|id| _ = base.replace_entity(id, Some(Entity::new("prop", Cell::new(0, 0)))));
        // Ours, theirs, and both at once.
        let mut maps = [(); 3].map(|()| base.clone());
        let mut apply = |dice: &mut fastrand::Rng, edit: &dyn Fn(&mut Map)| {
            let sides: &[usize] = dice.choice([&[][..], &[0, 2], &[1, 2], &[0, 1, 2]]).unwrap();
            sides.iter().for_each(|&side| edit(&mut maps[side]));
        };
        for cell in base.cells() {
            apply(&mut dice, &|map| _ = map.set(LayerId::GROUND, cell, "road"));
            apply(&mut dice, &|map| _ = map.set(LayerId::HEIGHT, cell, "4"));
            apply(&mut dice, &|map| {
                let layer = map.find_layer("traps").unwrap_or_else(|| map.add_layer("traps", None));
                map.set(layer, cell, "pit");
            });
        }
        for id in &ids[..2] {
            let changes: [fn(Entity) -> Entity; 3] = [
                |own| own.with("name", "Urn"),
                |own| own.with("note", "x"),
                |mut own| {
                    own.cell = Cell::new(3, 2);
                    own
                },
            ];
            for change in changes {
                apply(&mut dice, &|map| _ = map.replace_entity(id, map.entity(id).cloned().map(change)));
            }
        }
        let new = Id::random();
        apply(&mut dice, &|map| _ = map.replace_entity(&ids[2], None));
        apply(&mut dice, &|map| _ = map.replace_entity(&new, Some(Entity::new("start", Cell::new(1, 1)))));
        apply(&mut dice, &|map| map.sky.hour = 19.0);
        let merged = merge(&base, &maps[0], &maps[1]);
        assert_eq!((merged.clashes, merged.map.detached().text()), (vec![], maps[2].detached().text()), "seed {seed}");
    }
}

#[test]
fn true_clashes_are_named_and_keep_ours() {
    let (mut base, [urn, well]) = (Map::new(Grid::Square, 5, 4, 1), [(); 2].map(|()| Id::random()));
    let prop = |name: &str| Some(Entity::new("prop", Cell::new(0, 0)).with("name", name));
    base.replace_entity(&urn, prop("Urn"));
    base.replace_entity(&well, prop("Well"));
    let [ours, theirs] = [("road", "Jar", None), ("water", "Pot", prop("Deep well"))].map(|(ground, name, other)| {
        edited(&base, |map| {
            map.set(LayerId::GROUND, Cell::new(2, 1), ground);
            map.replace_entity(&urn, prop(name));
            map.replace_entity(&well, other);
        })
    });
    let (merged, kept) =
        (merge(&base, &ours, &theirs), edited(&ours, |map| _ = map.replace_entity(&well, prop("Deep well"))));
    assert_eq!((merged.clashes.len(), merged.map.detached().text()), (3, kept.detached().text()));
    for part in ["the ground layer at (2, 1)", "the field “name” of Jar", "One side removed Deep well"] {
        assert!(merged.clashes.iter().any(|own| own.contains(part)), "{:?}", merged.clashes);
    }
}

#[test]
fn a_stroke_follows_a_map_that_the_other_side_widened() {
    let base = edited(&Map::new(Grid::Square, 6, 6, 1), |map| _ = map.set(LayerId::GROUND, Cell::new(1, 1), "water"));
    let painted = edited(&base, |map| _ = map.set(LayerId::GROUND, Cell::new(4, 4), "road"));
    let widened = |map: &Map| map.reframed(Cell::new(-3, 0), 9, 6);
    for merged in [merge(&base, &widened(&base), &painted), merge(&base, &painted, &widened(&base))] {
        assert_eq!((merged.clashes, merged.map.detached().text()), (vec![], widened(&painted).detached().text()));
    }
}

#[test]
fn a_layer_from_tiled_that_one_side_added_is_no_clash() {
    let (folder, floor) = (with_sheet(), layer("<data encoding=\"csv\">1,2,3,4,1,2</data>"));
    let (faded, roof) = (floor.replace("name=", "opacity=\"0.5\" name="), floor.replace("Floor", "Roof"));
    let versions =
        [("base", floor.clone()), ("ours", faded.clone()), ("theirs", floor + &roof), ("both", faded + &roof)];
    let [base, ours, theirs, both] = versions.map(|(name, layers)| {
        folder.write("in.tmx", tmx("orientation=\"orthogonal\"", &layers));
        folder.run(&format!("import in.tmx --into game --name {name}")).succeeded();
        read(&folder, name)
    });
    for merged in [merge(&base, &ours, &theirs), merge(&base, &theirs, &ours)] {
        assert_eq!((merged.clashes, merged.map.detached().text()), (vec![], both.detached().text()));
    }
}

#[test]
fn git_merges_two_strokes_on_one_row_and_stops_at_a_clash() {
    let folder = studio();
    let git = |words: &str| folder.git("game", words);
    let paint = |branch: &str, x: i32, ground: &str| {
        git(&format!("checkout -q -b {branch} main")).succeeded();
        let map = edited(&read(&folder, "land"), |map| _ = map.set(LayerId::GROUND, Cell::new(x, 0), ground));
        folder.write("game/maps/land.toml", &*map.text());
        git("commit -qam paint").succeeded();
    };
    folder.write("game/maps/land.toml", &*Map::new(Grid::Square, 4, 4, 1).text());
    folder.write("game/.cartouche/own", "");
    ["init -qb main", "add .", "commit -qm first"].into_iter().for_each(|words| _ = git(words).succeeded());
    assert!(!git("ls-files").succeeded().contains(".cartouche/"));
    folder.run("merge --install game").succeeded();
    assert_eq!(git("status --porcelain").succeeded(), "", "a new project has its settings");
    paint("left", 0, "road");
    paint("clash", 0, "water");
    paint("right", 1, "water");
    git("merge -q --no-edit left").succeeded();
    let row = || [0, 1].map(|x| read(&folder, "land").get(LayerId::GROUND, Cell::new(x, 0)).to_string());
    assert_eq!(row(), ["road", "water"]);
    git("merge -q --no-edit clash").failed(1, "maps/land.toml: Both painted the ground layer at (0, 0).");
    assert_eq!(row(), ["road", "water"]);

    let ours = folder.read("game/maps/land.toml");
    folder.write("torn", &ours[..40]);
    folder.run("merge game/maps/land.toml game/maps/land.toml torn").failed(1, "Their version cannot be read");
    assert_eq!(folder.read("game/maps/land.toml"), ours);
}
