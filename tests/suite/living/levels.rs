use std::collections::{BTreeSet, HashMap, HashSet};

use cartouche_formats::map::room::{Level, Piece, Storey};
use cartouche_formats::map::{Cell, Entity, Facing, Grid, Map};
use cartouche_runtime::generate::rooms::{self, Built};
use cartouche_runtime::world::{self, Build, Game, Input, Land, Start, Terrain, Watch};

use super::fixtures::{meadow, room, rooms};
use super::{build, project, walk};
use crate::folder::{Folder, cases};

fn level(rooms: u16, seed: u32, keys: &[&str]) -> Level {
    let mut level = Level::default();
    (level.rooms, level.seed, level.keys) = (rooms, seed, keys.iter().map(|&own| own.into()).collect());
    level.treasure = Some("coin".into());
    level
}

/// A room's cell in the level, worked out a quarter at a time.
fn outer(built: &Built, piece: &Piece, cell: Cell) -> Cell {
    let [first, last] = built.bounds(piece);
    let (side, mut own) = (last.x - first.x, cell);
    own.x = if piece.mirrored { side - own.x } else { own.x };
    own = (0..piece.turns).fold(own, |own, _| Cell::new(side - own.y, own.x));
    Cell::new(first.x + own.x, first.y + own.y)
}

/// By four-way steps.
fn flood(build: &Build, map: &Map, from: Cell, barred: &HashSet<Cell>) -> HashMap<Cell, u32> {
    let (land, mut steps, mut pending) =
        (Land { map, art: &build.art }, HashMap::from([(from, 0)]), std::collections::VecDeque::from([from]));
    while let Some(cell) = pending.pop_front() {
        for next in map.neighbours(cell) {
            if !steps.contains_key(&next) && land.step_cost(cell, next, |own| barred.contains(&own)).is_some() {
                steps.insert(next, steps[&cell] + 1);
                pending.push_back(next);
            }
        }
    }
    steps
}

fn check(build: &Build, level: &Level) -> Built {
    let (built, art) = (rooms::build(build, level).unwrap_or_else(|error| panic!("{error} {level:?}")), &build.art);
    let (map, entities) = (&built.map, || built.map.entities().map(|(_, own)| own));
    assert!(built.pieces.len() >= level.rooms.into(), "{level:?}");
    let mut connectors: BTreeSet<(Cell, Cell, Storey, &str)> = BTreeSet::new();
    for piece in &built.pieces {
        let room = build.project.map(&piece.room).unwrap();
        connectors.extend(room.room.as_ref().unwrap().connectors.iter().map(|own| {
            let beyond = Grid::Square.cell_at(Grid::Square.centre(own.cell(room)) + own.wall.way());
            (outer(&built, piece, own.cell(room)), outer(&built, piece, beyond), own.height, own.kind.as_str())
        }));
    }
    for &(from, to, height, kind) in &connectors {
        assert!(connectors.contains(&(to, from, height, kind)), "the {kind} at {from} has no match: {level:?}");
    }

    let goes = |own: &Entity| own.kind == "encounter" || own.text("needs").or(own.text("gives")).is_some();
    let fixed = entities().filter(|own| world::blocks(art, own) && !goes(own));
    let fixed = HashSet::from_iter(fixed.flat_map(|own| world::cells_of(art, map.grid(), own)));
    let start = entities().find(|own| own.kind == "start").unwrap().cell;
    let steps = flood(build, map, start, &fixed);
    let floor = map.cells().filter(|cell| world::walking_cost(map, art, *cell).is_some() && !fixed.contains(cell));
    assert_eq!(floor.count(), steps.len(), "{level:?}");
    let objective = &built.pieces[built.objective.unwrap()];
    let way = |steps: &HashMap<Cell, u32>| {
        steps.iter().filter(|(cell, _)| built.piece_at(**cell) == Some(objective)).map(|(_, own)| *own).max()
    };
    assert!(way(&steps).unwrap() * 2 > *steps.values().max().unwrap(), "the objective is near: {level:?}");

    // Each round takes the keys in reach. The objective must wait for the last.
    let mut held: BTreeSet<&str> = BTreeSet::new();
    for _ in 0..=level.keys.len() {
        let locks =
            entities().filter(|own| own.text("needs").is_some_and(|key| !held.contains(key))).map(|own| own.cell);
        let steps = flood(build, map, start, &locks.chain(fixed.iter().copied()).collect());
        assert_eq!(way(&steps).is_some(), level.keys.iter().all(|key| held.contains(key.as_str())), "{level:?}");
        held.extend(entities().filter(|own| steps.contains_key(&own.cell)).filter_map(|own| own.text("gives")));
    }
    assert!(level.keys.iter().all(|key| held.contains(key.as_str())), "{level:?}");

    for piece in &built.pieces[1..] {
        let inside = |cell: Cell| built.piece_at(cell) == Some(piece);
        let doors = Vec::from_iter(connectors.iter().filter(|own| inside(own.0) && own.3 == "door").map(|own| own.0));
        let finds = entities().filter(|own| {
            inside(own.cell) && own.kind != "encounter" && own.text("gives").or(own.text("talk")).is_some()
        });
        assert!(doors.len() != 1 || piece == objective || finds.count() > 0, "{piece:?} is a bare dead end: {level:?}");
        let watches = entities().filter(|own| inside(own.cell) && own.text("does") == Some("patrol")).map(|guard| {
            let end = guard.route(map.grid()).unwrap()[0];
            Watch::of(guard, end, Facing::along(map.grid().centre(end) - map.grid().centre(guard.cell)))
        });
        let seen = Vec::from_iter(watches.flat_map(|watch| watch.cells(Land { map, art })));
        if !seen.is_empty() {
            let outside = connectors.iter().filter(|own| inside(own.0)).map(|own| own.1);
            let past =
                flood(build, map, doors[0], &seen.into_iter().chain(outside).chain(fixed.iter().copied()).collect());
            assert!(doors.iter().all(|door| past.contains_key(door)), "no way past in {piece:?}: {level:?}");
        }
    }
    built
}

#[test]
fn over_a_thousand_seeds_connectors_match_and_the_floor_the_keys_and_the_objective_are_reached() {
    let (own, sample) =
        (build(&project(rooms(), "")), build(&Folder::of(cartouche_editor::operations::Template::Sample)));
    let stored = sample.project.maps().find_map(|(_, map)| map.level.as_deref()).unwrap();
    assert!(sample.project.maps().filter(|(_, map)| map.room.is_some()).count() >= 16);
    let (mut guards, mut barrels, mut bones) = (0, 0, 0);
    for seed in 0..cases(6) as u32 {
        let built = check(&own, &level(12 + seed as u16 % 30, seed, &["red_key", "blue_key"][..seed as usize % 3]));
        let count = |kind: &str| built.map.entities().filter(|(_, own)| own.kind == kind).count();
        (guards, barrels, bones) = (guards + count("encounter"), barrels + count("barrel"), bones + count("bones"));
        let mut level = stored.clone();
        level.seed = seed;
        check(&sample, &level);
    }
    // Some barrels would have blocked a door, and are left out.
    assert!(guards > 100 && bones < barrels && barrels < 3 * bones, "{guards} {barrels} {bones}");
}

#[test]
fn a_seed_gives_one_level_which_its_file_holds_whole() {
    let build = build(&project(rooms(), ""));
    let [one, same, other] = [1, 1, 2].map(|seed| rooms::build(&build, &level(500, seed, &["red_key"])).unwrap().map);
    assert!(one == same && one != other);
    let (read, faults) = Map::read(&cartouche_formats::FilePath::map("one"), one.text().into());
    assert!(faults.is_empty() && read.detached().text() == one.text(), "{faults:?}");
}

#[test]
fn locked_rooms_stay_as_they_are_while_the_rest_is_rerolled() {
    let build = build(&project(rooms(), ""));
    for seed in 0..20 {
        let old = check(&build, &level(20, seed, &[]));
        let places = [5, 12].map(|index| old.pieces[index].at);
        let mut again = level(20, seed + 100, &[]);
        again.kept = old.keeping(|own| places.contains(&own.at));
        let new = rooms::build(&build, &again).unwrap();
        let about = |built: &Built, at: Cell| {
            built
                .pieces
                .iter()
                .find(|own| own.at == at)
                .map(|own| (own.room.clone(), own.turns, own.mirrored, own.seed))
        };
        assert_eq!(places.map(|at| about(&new, at)), places.map(|at| about(&old, at)));
        assert_ne!(new.pieces, old.pieces);
        assert_eq!(new.pieces.iter().filter(|own| own.locked).count(), 2);
    }
}

#[test]
fn a_level_that_is_rerolled_on_the_command_line_keeps_its_settings() {
    let folder = crate::folder::Folder::of(cartouche_editor::operations::Template::Sample);
    let settings = "--rooms 20 --key culvert_key --treasure water_pennies --fresh";
    folder.run(&format!("generate rooms . --name crypt --seed 1 {settings}")).succeeded();
    folder.run("generate rooms . --name again --seed 2 --from crypt").succeeded();
    let project = cartouche_formats::Project::open(folder.path()).unwrap();
    let [mut old, new] =
        ["crypt", "again"].map(|name| Level::clone(project.map(name).unwrap().level.as_ref().unwrap()));
    old.seed = 2;
    assert_eq!((new.rooms, &new), (20, &old));
}

#[test]
fn a_room_that_cannot_be_read_is_named() {
    let folder = project(rooms(), "");
    folder.write("maps/cap.toml", "");
    folder.run("generate rooms . --name deep --rooms 12").failed(1, "maps/cap.toml may be a room");
}

#[test]
fn a_set_that_cannot_make_a_level_names_the_piece_to_draw() {
    let fixed = |doors: &str, tag: &str| {
        let mut map = room(doors, tag);
        map.room
            .iter_mut()
            .map(std::sync::Arc::make_mut)
            .for_each(|room| (room.rotates, room.mirrors) = (false, false));
        map
    };
    let mut split = room("n s", "");
    split
        .cells()
        .filter(|cell| cell.y == 4)
        .for_each(|cell| _ = split.set(cartouche_formats::map::LayerId::COVER, cell, "wall"));
    let mut holed = room("n", "");
    holed.set(cartouche_formats::map::LayerId::COVER, Cell::new(8, 2), "none");
    let sets = [
        (vec![], "The project has no rooms"),
        (vec![room("", "start")], "It is the start, and has no door."),
        (vec![room("n", "start"), holed], "The gap at 8, 2 opens on nothing."),
        (vec![room("n", "")], "has no start room"),
        (vec![fixed("n", "start"), fixed("n s", "")], "Draw a room with only a door at the centre of its south wall."),
        (vec![fixed("el", "start"), fixed("w", "")], "Draw a room with only a door at the right of its west wall."),
        (vec![fixed("n^", "start"), fixed("s", "")], "a mid-height door at the centre of its south wall."),
        (
            vec![fixed("n ev", "start"), fixed("s", ""), fixed("n s", "")],
            "solid room, with no floor, with only a high vent at the centre of its west wall.",
        ),
        (
            vec![room("n", "start"), room("n s", ""), room("n e s", "")],
            "Draw a room with only a door at the centre of its",
        ),
        (vec![room("n", "start"), room("n", "")], "cannot grow to 12 rooms"),
        (
            vec![room("n", "start"), room("n", ""), room("n e s", ""), room("n s", ""), room("nl", "objective")],
            "No objective room fits",
        ),
        (
            vec![room("n", "start"), split],
            "The room “r1” cannot be used. The floor at 1, 5 cannot be walked to from 4, 0.",
        ),
        (vec![room("n", "start"), room("n", ""), room("n", "").reframed(Cell::default(), 11, 9)], "Resize it to 9 × 9"),
    ];
    for (set, message) in sets {
        let folder = project(set.into_iter().enumerate().map(|(index, map)| (format!("r{index}"), map)), "");
        let before = folder.files();
        folder.run("generate rooms . --name deep --rooms 12").failed(1, message);
        assert!(folder.files() == before);
    }
}

#[test]
fn the_command_line_builds_rerolls_and_reports() {
    let folder =
        project(rooms().into_iter().filter(|(name, _)| name != "n e s w").chain([("odd".into(), room("n^r", ""))]), "");
    folder.change("maps/odd.toml", "mirrors = true", "");
    folder.run("generate rooms . --name deep --rooms 20 --seed 4 --key red_key --treasure coin").succeeded();
    let built = check(&build(&folder), &level(20, 4, &["red_key"]));
    assert_eq!(folder.read("maps/deep.toml"), built.map.text());
    assert!(!folder.run("check .").succeeded().contains("maps/deep.toml"));
    let [cell, _] = built.bounds(&built.pieces[7]);
    folder.run(&format!("generate rooms . --name again --from deep --lock {},{}", cell.x, cell.y)).succeeded();
    let kept = build(&folder).project.map("again").unwrap().level.as_ref().unwrap().kept.clone();
    assert_eq!(Vec::from_iter(kept.iter().filter(|own| own.locked).map(|own| &own.room)), [&built.pieces[7].room]);
    let report = folder.run("generate rooms . --report --rooms 40").succeeded();
    assert!(
        report.contains("never picked  odd: No room matches its north wall.")
            && report.contains("lacking  a room with only"),
        "{report}"
    );
    folder.run("generate rooms . --name x --key green_key").failed(2, "green_key");
}

#[test]
fn a_fresh_level_is_new_on_each_visit_resumes_from_a_save_and_is_never_called_unreachable() {
    let link = |map: &str, cell: Cell| Entity::new("stairs", cell).with("map", map);
    let mut all = rooms();
    for (name, map) in &mut all {
        match name.as_str() {
            "field" => *map = meadow(8, Cell::new(1, 1), [("down", link("deep", Cell::new(5, 5)))]),
            "start n e" => _ = map.replace_entity(&"up".into(), Some(link("field", Cell::new(6, 6)))),
            "nl er" => {
                _ = map
                    .replace_entity(&"rare".into(), Some(Entity::new("shrine", Cell::new(6, 6)).with("talk", "Rare")))
            }
            _ => {}
        }
    }
    let folder = project(all, "title: Rare\n---\nSeldom seen.\n===\n");
    folder.run("generate rooms . --name deep --rooms 3 --seed 1 --fresh").succeeded();
    assert!(!folder.read("maps/deep.toml").contains("Rare"));
    let (mut game, mut visits) = (Game::new(build(&folder), &Start::Beginning, 1), HashSet::new());
    for _ in 0..4 {
        walk(&mut game, Cell::new(5, 5));
        game.input(Input::Wait(7));
        let loaded = Game::load(build(&folder), &game.save());
        assert!(loaded.map() == game.map() && loaded.state() == game.state() && game.party().unwrap().map == "deep");
        visits.insert(game.map().unwrap().text().into_owned());
        game.input(Input::Settle(true));
        let up = game.entities().find(|(_, own)| own.kind == "stairs").unwrap().1.cell;
        walk(&mut game, up);
    }
    assert_eq!(visits.len(), 4);
    let proof = folder.run("prove . --seconds 5 --json").succeeded();
    assert!(!proof.contains("\"dead-node\"") && !proof.contains("\"unreachable"), "{proof}");
}

#[test]
fn a_level_follows_the_new_names_of_its_items_and_rooms() {
    let folder = crate::folder::Folder::of(cartouche_editor::operations::Template::Sample);
    let kept = "[level]\nkept = [{ room = \"undercroft stair\", locked = true }]\n";
    folder.change("maps/undercroft.toml", "[level]\n", kept);
    ["rename . $culvert_key $key", "rename . $water_pennies $coins"]
        .iter()
        .for_each(|own| _ = folder.run(own).succeeded());
    let (mut editor, file) = (folder.open(), cartouche_formats::FilePath::map("undercroft stair"));
    let edits = cartouche_editor::operations::rename_map(editor.project(), editor.art(), &file, "way in").unwrap();
    editor.perform("Rename", edits).unwrap();
    let level = editor.project().map("undercroft").unwrap().level.as_ref().unwrap();
    assert_eq!((&*level.keys[0], level.treasure.as_deref(), &*level.kept[0].room), ("key", Some("coins"), "way in"));
}
