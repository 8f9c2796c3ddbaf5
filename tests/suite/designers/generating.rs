//! What a generated landscape must hold, whatever its seed.

use std::collections::BTreeSet;

use cartouche_editor::maps::survey;
use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::generate::{Recipe, landscape};

use super::{GRIDS, cells_with};
use crate::folder::{Folder, cases};

fn count(map: &Map, layer: LayerId, value: &str) -> usize {
    cells_with(map, layer, value).len()
}

#[test]
fn rivers_run_downhill_and_roads_join_every_town() {
    let art = Art::built_in();
    for seed in 0..cases(4).max(10) as u32 {
        let map = landscape(&art, &Recipe::new(GRIDS[seed as usize % 5], [80, 64], seed));
        let wet: BTreeSet<Cell> =
            &cells_with(&map, LayerId::GROUND, "water") | &cells_with(&map, LayerId::GROUND, "deep-water");
        // Upstream from the map's edge and from all at sea level, never stepping down.
        let is_outlet =
            |cell: &Cell| map.level(*cell) == 1 || map.neighbours(*cell).count() < map.grid().neighbours(*cell).count();
        let mut drained: BTreeSet<Cell> = wet.iter().copied().filter(is_outlet).collect();
        let mut waiting = Vec::from_iter(drained.clone());
        while let Some(cell) = waiting.pop() {
            waiting.extend(
                map.neighbours(cell)
                    .filter(|&next| wet.contains(&next) && map.level(next) >= map.level(cell) && drained.insert(next)),
            );
        }
        assert_eq!(&wet - &drained, BTreeSet::new(), "seed {seed}");

        let reached = survey::reachable(&map, &art).unwrap();
        let roads = cells_with(&map, LayerId::GROUND, "road");
        assert_eq!(roads.iter().find(|&&cell| !reached.contains(cell)), None, "seed {seed}");
        let towns: Vec<Cell> =
            map.entities().filter(|(_, entity)| entity.text("name").is_some()).map(|(_, entity)| entity.cell).collect();
        assert!(
            towns.len() >= 2 && towns.iter().all(|&town| map.grid().disc(town, 8.0).any(|cell| roads.contains(&cell))),
            "seed {seed}"
        );
        assert!(
            count(&map, LayerId::COVER, "mountains") > 100 && (0.28..0.6).contains(&(wet.len() as f32 / (80.0 * 64.0))),
            "seed {seed}"
        );
    }
}

#[test]
fn each_setting_moves_the_land_its_own_way_and_odd_sizes_work() {
    let (art, usual) = (Art::built_in(), Recipe::new(Grid::Square, [48, 48], 5));
    let with = |change: fn(&mut Recipe)| {
        let mut recipe = usual;
        change(&mut recipe);
        landscape(&art, &recipe)
    };
    let plain = with(|_| {});
    assert!(plain == with(|_| {}) && plain != with(|recipe| recipe.seed = 6));
    for (map, layer, value) in [
        (with(|recipe| recipe.warmth = 1.0), LayerId::BIOME, "desert"),
        (with(|recipe| recipe.warmth = 0.0), LayerId::BIOME, "snow"),
        (with(|recipe| recipe.woods = 1.0), LayerId::COVER, "trees"),
        (with(|recipe| recipe.mountains = 1.0), LayerId::COVER, "mountains"),
        (with(|recipe| recipe.sea = 0.8), LayerId::GROUND, "deep-water"),
    ] {
        assert!(count(&map, layer, value) > count(&plain, layer, value) + 100, "{value}");
    }
    for size in [[1, 1], [1, 40], [40, 2], [5, 5]] {
        assert_eq!(
            GRIDS.map(|grid| landscape(&art, &Recipe::new(grid, size, 1)).cells().count()),
            [(size[0] * size[1]) as usize; 5]
        );
    }
}

#[test]
fn the_command_adds_a_map_that_checks_clean_and_never_replaces_one() {
    let folder = Folder::starter();
    folder.run("generate landscape . --name isle --size 40x30 --grid hex-rows --seed 7").succeeded();
    folder.run("check .").succeeded();
    assert_eq!(folder.open().analysis().diagnostics, []);
    let files = folder.files();
    folder.run("generate landscape . --name isle").failed(2, "already has maps/isle.toml");
    folder.run("generate landscape . --name other --size 4000x10").failed(2, "2048");
    assert!(folder.files() == files);
}
