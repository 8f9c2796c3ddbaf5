use cartouche_formats::map::{Cell, Entity, Facing, Grid, LayerId};
use cartouche_runtime::world::{Game, Input};

use super::fixtures::meadow;
use super::{build, field, walk};

const PARTY: Cell = Cell::new(1, 14);

fn doing(behaviour: &str, x: i32, y: i32) -> Entity {
    Entity::new("militia", Cell::new(x, y)).with("does", behaviour)
}

/// The cells that an entity passes in so many seconds.
fn trail(game: &mut Game, id: &str, seconds: u32) -> Vec<Cell> {
    let mut cells = Vec::from_iter((0..seconds * 10).map(|_| {
        game.input(Input::Wait(1));
        game.actor(&id.into()).unwrap().stride.cell
    }));
    cells.dedup();
    cells
}

#[test]
fn a_patrol_goes_round_its_route_and_round_what_is_in_its_way() {
    let route = [Cell::new(8, 2), Cell::new(8, 6)];
    let mut map = meadow(16, PARTY, [("own", doing("patrol", 2, 2).with_route(Grid::Square, &route))]);
    (0..5).for_each(|y| _ = map.set(LayerId::COVER, Cell::new(5, y), "wall"));
    let trail = trail(&mut field(map, "").1, "own", 70);
    let stops = Vec::from_iter(trail.iter().copied().filter(|cell| route.contains(cell) || *cell == Cell::new(2, 2)));
    assert_eq!(stops[..5], [route[0], route[1], Cell::new(2, 2), route[0], route[1]]);
    assert!(
        trail.iter().all(|cell| cell.x != 5 || cell.y >= 5)
            && trail.windows(2).all(|own| Grid::Square.distance(own[0], own[1]) == 1)
    );
}

#[test]
fn the_others_wander_guard_gather_attack_and_follow() {
    let well = Cell::new(12, 3);
    let entities = [
        ("well", Entity::new("well", well)),
        ("wander", doing("wander", 8, 8)),
        ("guard", doing("guard", 2, 2).with("target", "well")),
        ("gather", doing("gather", 6, 3).with("target", "well")),
        ("attack", doing("attack", 2, 5).with("target", "well").with_route(Grid::Square, &[Cell::new(6, 10)])),
        ("follow", doing("follow", 14, 14)),
    ];
    let fresh = || field(meadow(16, PARTY, entities.clone()), "").1;
    let is_at_well = |cell: &Cell| Grid::Square.distance(*cell, well) == 1;
    let strolls = trail(&mut fresh(), "wander", 120);
    assert!(strolls.len() > 20 && strolls.iter().all(|&cell| Grid::Square.distance(cell, Cell::new(8, 8)) <= 4));
    assert!(is_at_well(trail(&mut fresh(), "guard", 60).last().unwrap()));
    let rounds = trail(&mut fresh(), "gather", 60);
    assert!(
        rounds.iter().filter(|own| is_at_well(own)).count() >= 4
            && rounds.iter().filter(|own| **own == Cell::new(6, 3)).count() >= 4
    );

    let mut game = fresh();
    let charge = trail(&mut game, "attack", 15);
    assert!(
        charge.contains(&Cell::new(6, 10))
            && is_at_well(charge.last().unwrap())
            && game.actor(&"attack".into()).unwrap().is_striking()
    );
    walk(&mut game, Cell::new(9, 1));
    assert_eq!(Grid::Square.distance(*trail(&mut game, "follow", 15).last().unwrap(), Cell::new(9, 1)), 1);
}

#[test]
fn someone_who_walks_about_is_met_where_they_are_and_the_prover_knows_it() {
    let walker = doing("patrol", 2, 2).with_route(Grid::Square, &[Cell::new(12, 2)]).with("talk", "Hail");
    let (folder, mut game) =
        field(meadow(16, PARTY, [("own", walker)]), "title: Hail\ntags: ending\n---\nGood day.\n===\n");
    let cell = *trail(&mut game, "own", 4).last().unwrap();
    walk(&mut game, Cell::new(2, 2));
    assert!(game.talk().is_none() && game.walk_to(cell));
    (0..40).for_each(|_| game.tick(0.1));
    assert_eq!(game.talk().unwrap().node, "Hail");
    assert!(folder.run("prove . --json").succeeded().contains("\"no_traps\": \"proved\""));
}

#[test]
fn a_guard_gives_chase_only_to_what_it_sees() {
    let caught = |party: Cell, wall: bool| {
        let mut guard = Entity::new("encounter", Cell::new(8, 8)).with("army", "theirs").with("does", "guard");
        guard.facing = Facing::East;
        let mut map = meadow(16, party, [("own", guard)]);
        (0..16).filter(|_| wall).for_each(|y| _ = map.set(LayerId::COVER, Cell::new(10, y), "wall"));
        let mut game = field(map, "").1;
        (0..30).for_each(|_| _ = game.input(Input::Wait(10)));
        game.fight().is_some()
    };
    let cases = [((12, 8), false), ((13, 8), false), ((12, 8), true), ((5, 8), false), ((8, 11), false)];
    assert_eq!(cases.map(|((x, y), wall)| caught(Cell::new(x, y), wall)), [true, false, false, false, true]);
}

#[test]
fn the_frame_rate_changes_nothing_and_a_save_resumes_in_mid_stride() {
    let entities = [("a", doing("wander", 8, 8)), ("b", doing("follow", 2, 2).with("target", "a"))];
    let (folder, mut slow) = field(meadow(16, PARTY, entities.clone()), "");
    let mut fast = field(meadow(16, PARTY, entities), "").1;
    (0..50).for_each(|_| slow.tick(0.25));
    (0..800).for_each(|_| fast.tick(1.0 / 64.0));
    assert!(slow.state() == fast.state() && slow.recording().1.len() == 13);
    let mut loaded = Game::load(build(&folder), &slow.save());
    assert_eq!(trail(&mut loaded, "b", 30), trail(&mut slow, "b", 30));
}

#[test]
fn a_point_that_cannot_be_reached_is_a_diagnostic_on_the_map() {
    let mut map = meadow(
        16,
        PARTY,
        [("own", doing("patrol", 2, 2).with_route(Grid::Square, &[Cell::new(4, 2), Cell::new(12, 2)]))],
    );
    map.cells().filter(|cell| cell.x == 8).for_each(|cell| _ = map.set(LayerId::GROUND, cell, "water"));
    let mut editor = field(map, "").0.open();
    editor.settle();
    let found = editor.analysis().diagnostics.iter().filter(|own| own.code == "unreachable-point");
    assert_eq!(
        Vec::from_iter(found.map(|own| (own.cell, own.message.contains("point 2")))),
        [(Some(Cell::new(12, 2)), true)]
    );
}
