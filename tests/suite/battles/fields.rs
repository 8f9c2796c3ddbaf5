//! Generated battlefields: they mirror the land, and can always be fought on.

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_editor::operations::{blank_battle_map, blank_map};
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map, Shifted};
use cartouche_runtime::art::Art;
use cartouche_runtime::battle::{Battle, Setup, Side};
use cartouche_runtime::generate::{Site, battlefield, dressed};
use cartouche_runtime::world::{blocks, walking_cost};

use crate::folder::cases;

const MIDDLE: Cell = Cell::new(10, 10);
const GRIDS: [Grid; 3] = [Grid::Square, Grid::HexRows(Shifted::Odd), Grid::HexColumns(Shifted::Even)];

/// `paint` is given each cell's place from the middle.
fn land(grid: Grid, paint: impl Fn(i32, i32) -> Vec<(LayerId, &'static str)>) -> Map {
    let mut map = blank_map(&Art::built_in(), grid, [21; 2], "temperate", 1);
    for cell in map.cells() {
        paint(cell.x - 10, cell.y - 10).into_iter().for_each(|(layer, value)| drop(map.set(layer, cell, value)));
    }
    map
}

fn made(land: &Map, seed: u32) -> Map {
    battlefield(&Art::built_in(), Site { map: land, cell: MIDDLE, seed }).unwrap()
}

fn share(map: &Map, layer: LayerId, value: &str, within: impl Fn(Cell) -> bool) -> f32 {
    let cells: Vec<Cell> = map.cells().filter(|&cell| within(cell)).collect();
    cells.iter().filter(|&&cell| &**map.get(layer, cell) == value).count() as f32 / cells.len() as f32
}

fn zone(map: &Map, side: Side) -> Vec<Cell> {
    map.entities().filter(|(_, entity)| Side::of(entity) == Some(side)).map(|(_, entity)| entity.cell).collect()
}

#[test]
fn the_sea_the_wood_the_road_and_the_border_keep_their_directions() {
    for (grid, seed) in GRIDS.into_iter().flat_map(|grid| (0..8).map(move |seed| (grid, seed))) {
        let field = |paint: &dyn Fn(i32, i32) -> Option<(LayerId, &'static str)>| {
            made(&land(grid, |x, y| paint(x, y).into_iter().collect()), seed).without_scenery()
        };
        let coast = field(&|_, y| (y <= -2).then_some((LayerId::GROUND, "water")));
        assert!(
            share(&coast, LayerId::GROUND, "water", |cell| cell.y == 0) > 0.7
                && share(&coast, LayerId::GROUND, "water", |cell| cell.y > 4) == 0.0
        );
        let wood = field(&|x, _| (x >= 1).then_some((LayerId::COVER, "trees")));
        assert!(
            share(&wood, LayerId::COVER, "trees", |cell| cell.x >= 13) > 0.7
                && share(&wood, LayerId::COVER, "trees", |cell| cell.x < 5) < 0.2
        );
        let road = field(&|_, y| (y == 0).then_some((LayerId::GROUND, "road")));
        assert!(
            (0..15)
                .all(|x| share(&road, LayerId::GROUND, "road", |cell| cell.x == x && (2..9).contains(&cell.y)) > 0.0)
                && share(&road, LayerId::GROUND, "road", |_| true) < 0.2
        );
        let border = field(&|x, _| Some((LayerId::BIOME, if x <= 0 { "desert" } else { "swamp" })));
        assert!(
            share(&border, LayerId::BIOME, "desert", |cell| cell.x < 5) == 1.0
                && share(&border, LayerId::BIOME, "swamp", |cell| cell.x >= 13) > 0.9
        );
    }
}

#[test]
fn the_defender_has_the_town_and_its_wall_at_his_back() {
    for way in [glam::IVec2::X, glam::IVec2::NEG_X, glam::IVec2::Y, glam::IVec2::NEG_Y] {
        let mut town =
            land(Grid::Square, |x, y| if x * way.x + y * way.y == 2 { vec![(LayerId::COVER, "wall")] } else { vec![] });
        town.replace_entity(&"inn".into(), Some(Entity::new("inn", Cell::new(10 + way.x * 3, 10 + way.y * 3))));
        let map = made(&town, 0);
        let along = |cells: Vec<Cell>| {
            cells.iter().map(|cell| (cell.x * way.x + cell.y * way.y) as f32).sum::<f32>() / cells.len() as f32
        };
        let walls: Vec<Cell> = map
            .cells()
            .filter(|&cell| &**map.get(LayerId::COVER, cell) == "wall")
            .filter(|cell| ((cell.x - 17) * way.y + (cell.y - 13) * way.x).abs() < 4)
            .collect();
        let inn = map.entities().filter(|(_, entity)| entity.kind == "inn").map(|(_, entity)| entity.cell).collect();
        assert!(walls.iter().all(|&cell| !map.is_in_field(cell)));
        let order = [zone(&map, Side::Attacker), zone(&map, Side::Defender), walls, inn].map(along);
        assert!(order.is_sorted() && order.iter().all(|place| place.is_finite()), "{way} {order:?}");
    }
}

#[test]
fn a_seed_gives_the_same_file_and_the_pack_sets_the_rules() {
    let plain = land(Grid::Square, |_, _| vec![]);
    assert!(made(&plain, 1).text() == made(&plain, 1).text() && made(&plain, 1).text() != made(&plain, 2).text());
    let art =
        super::art_with("[battlefields.temperate]\nsize = [9, 7]\nobstacles = 0.0\nhills = 0.0\ndeployment = 3\n");
    let map = battlefield(&art, Site { map: &plain, cell: MIDDLE, seed: 1 }).unwrap().without_scenery();
    assert_eq!(
        (
            map.width(),
            map.height(),
            map.entities().count(),
            share(&map, LayerId::COVER, "none", |_| true),
            share(&map, LayerId::HEIGHT, "3", |_| true)
        ),
        (9, 7, 6, 1.0, 1.0)
    );
}

/// Islands, cliff tops, lava, mazes and noise, with the site anywhere on the map.
fn hostile(random: &mut fastrand::Rng) -> (Map, Cell) {
    let sort = random.usize(..6);
    let mut map = blank_map(
        &Art::built_in(),
        GRIDS[random.usize(..3)],
        [random.u32(1..14), random.u32(1..14)],
        ["temperate", "volcanic", "cave", "interior"][random.usize(..4)],
        random.u32(..),
    );
    let (site, radius, odds) = (
        Cell::new(random.i32(0..map.width() as i32), random.i32(0..map.height() as i32)),
        random.u32(..2),
        random.f32(),
    );
    for cell in map.cells() {
        let is_out = map.grid().distance(cell, site) > radius;
        let mut set = |layer: LayerId, values: &[&str], chance: f32| {
            if random.f32() < chance {
                map.set(layer, cell, values[random.usize(..values.len())]);
            }
        };
        match sort {
            0 => set(LayerId::GROUND, &["water", "deep-water"], is_out.into()),
            1 => set(LayerId::HEIGHT, if is_out { &["0"] } else { &["7"] }, 1.0),
            2 => set(LayerId::COVER, &["mountains", "trees", "wall"], 1.0),
            3 => set(LayerId::GROUND, &["lava", "void", "water"], 1.0),
            _ => {
                set(LayerId::HEIGHT, &["0", "1", "2", "3", "5", "7"], odds);
                set(LayerId::GROUND, &["water", "road", "lava", "deep-water", "void"], odds);
                set(LayerId::COVER, &["trees", "rocks", "wall", "bridge", "crops", "mountains"], odds);
                set(LayerId::BIOME, &["swamp", "snow", "no-such-biome"], 0.1);
                if random.f32() < 0.1 {
                    map.replace_entity(
                        &format!("{}-{}", cell.x, cell.y).as_str().into(),
                        Some(Entity::new("house", cell)),
                    );
                }
            }
        }
    }
    if matches!(&**map.get(LayerId::GROUND, site), "deep-water" | "void") {
        map.set(LayerId::GROUND, site, "water");
    }
    (map, site)
}

/// The walk is worked out here from the map alone, and not by the pathfinder that the generator trusts.
#[test]
fn all_deployment_cells_can_reach_each_other_whatever_the_land() {
    let art = Art::built_in();
    for seed in 0..cases(1) * 7 {
        let (land, cell) = hostile(&mut fastrand::Rng::with_seed(seed));
        let map = battlefield(&art, Site { map: &land, cell, seed: seed as u32 }).unwrap().without_scenery();
        let zones = Side::BOTH.map(|side| zone(&map, side));
        let is_open = |cell: Cell| walking_cost(&map, &art, cell).is_some();
        let (mut seen, mut waiting) = (BTreeSet::from([zones[0][0]]), vec![zones[0][0]]);
        while let Some(cell) = waiting.pop() {
            waiting.extend(
                map.neighbours(cell).filter(|&next| {
                    is_open(next) && map.level(next).abs_diff(map.level(cell)) <= 1 && seen.insert(next)
                }),
            );
        }
        assert!(
            zones.iter().all(|zone| zone.len() == 12 && zone.iter().all(|&cell| is_open(cell) && seen.contains(&cell))),
            "seed {seed}"
        );
        assert!(map.entities().all(|(_, entity)| !blocks(&art, entity)), "seed {seed}");
    }
}

#[test]
fn the_computer_gives_only_lawful_orders_and_finishes_on_any_field() {
    let art = Arc::new(Art::built_in());
    let mut stalemates = 0;
    for seed in 0..cases(3) {
        let (land, cell) = hostile(&mut fastrand::Rng::with_seed(seed));
        let armies = ["escort", "war-band"].map(|name| Setup::army(&art, Some(name)).unwrap());
        let setup = Setup::new(battlefield(&art, Site { map: &land, cell, seed: 0 }).unwrap(), armies);
        let mut battle = Battle::new(&setup, art.clone(), seed).unwrap();
        battle = if seed % 2 == 0 { battle } else { battle.swapped().unwrap() };
        while let Some(command) = battle.suggestion() {
            battle.command(&command).unwrap_or_else(|refusal| panic!("seed {seed}: {command:?} {refusal}"));
            let cells: BTreeSet<Cell> = battle.standing().map(|(_, stack)| stack.cell).collect();
            assert!(
                cells.len() == battle.standing().count()
                    && cells
                        .iter()
                        .all(|&cell| setup.map.is_in_field(cell) && walking_cost(&setup.map, &art, cell).is_some()),
                "seed {seed}"
            );
        }
        stalemates += u64::from(battle.outcome() == Some(cartouche_runtime::battle::Outcome::Stalemate));
    }
    assert!(stalemates * 100 <= cases(3), "{stalemates} stalemates");
}

#[test]
fn a_painted_layout_keeps_its_cells_and_takes_the_biome_and_scenery_round_it() {
    let art = Art::built_in();
    let desert = land(Grid::Square, |_, y| {
        vec![(LayerId::BIOME, "desert"), (LayerId::GROUND, if y < -2 { "water" } else { "sand" })]
    });
    for (grid, takes_biome) in GRIDS.into_iter().zip([true, false, true]) {
        let mut layout = blank_battle_map(&art, grid, [11, 9], "temperate", 1);
        layout.battle.as_mut().unwrap().takes_biome = takes_biome;
        layout.set(LayerId::COVER, Cell::new(5, 4), "trees");
        let whole = dressed(&art, &layout, Some(Site { map: &desert, cell: MIDDLE, seed: 0 }));
        let field = whole.without_scenery();
        assert!(
            [LayerId::GROUND, LayerId::COVER, LayerId::HEIGHT]
                .iter()
                .all(|&layer| field.layer(layer) == layout.layer(layer))
                && field.entities().eq(layout.entities())
                && field.grid() == grid
        );
        assert_eq!(
            (
                share(&field, LayerId::BIOME, "desert", |_| true),
                share(&whole, LayerId::BIOME, "desert", |cell| !whole.is_in_field(cell))
            ),
            (f32::from(takes_biome), 1.0)
        );
        assert!(share(&whole, LayerId::GROUND, "water", |cell| cell.y < 4) > 0.6);
    }
}
