use cartouche_formats::map::{Cell, Entity, LayerId};
use cartouche_runtime::battle::Side;
use cartouche_runtime::save::{Occasion, Report, Save};
use cartouche_runtime::world::{Game, Happening, Input, Start};

use super::fixtures::{armies, meadow, skirmishers};
use super::{build, project, walk};
use crate::folder::Folder;

const STORY: &str = "title: Won\ntags: ending\n---\nWon.\n===\ntitle: Lost\n---\nLost.\n===\n";

fn begin(counts: [u16; 2], units: &str) -> (Folder, Game) {
    let foe = skirmishers(Cell::new(12, 10)).with("won", "Won").with("lost", "Lost");
    let mut map = meadow(24, Cell::new(8, 10), [("foe", foe)]);
    map.fill(LayerId::HEIGHT, "1");
    let folder = project([("field".into(), map)], &STORY.replace("tags: ending\n", ""));
    armies(folder.path(), counts, units).unwrap();
    let mut game = Game::new(build(&folder), &Start::Beginning, 1);
    walk(&mut game, Cell::new(12, 10));
    assert!(game.is_in_battle() && game.fight().is_none());
    (folder, game)
}

/// What happens in so many steps, each with its step and its fighter.
fn watch(game: &mut Game, steps: u32) -> Vec<(u32, usize, Happening)> {
    let all = (1..=steps).flat_map(|step| {
        game.input(Input::Wait(1));
        game.take_happenings().into_iter().map(move |(who, what)| (step, who, what))
    });
    all.collect()
}

#[test]
fn the_stronger_side_wins_and_the_story_goes_on() {
    for (counts, node, is_gone) in [([12, 4], "Won", true), ([2, 14], "Lost", false)] {
        let (_folder, mut game) = begin(counts, "");
        assert!(!game.walk_to(Cell::new(1, 1)));
        watch(&mut game, 900);
        assert_eq!(
            (game.talk().unwrap().node.as_str(), game.map().unwrap().entity(&"foe".into()).is_none()),
            (node, is_gone)
        );
        assert_eq!(game.experience() > 0, is_gone);
    }
}

#[test]
fn each_strikes_at_its_own_speed_by_the_rules_of_a_hex_battle_and_improves() {
    let units = "units.our = { health = 60000, damage = [10, 10], offence = 6, initiative = 30 }\n\
                 units.their = { health = 60000, damage = [1, 1], defence = 2, armour = 2, dodge = 20, block = 50, initiative = 10 }";
    let (_folder, mut game) = begin([1, 1], units);
    let seen = watch(&mut game, 6000);
    let count = |who: usize, is_it: fn(&Happening) -> bool| {
        seen.iter().filter(|own| own.1 == who && is_it(&own.2)).count() as f32
    };
    let [quick, slow] = [0, 1].map(|who| count(who, |own| matches!(own, Happening::Strikes(..))));
    assert!((2.4..3.0).contains(&(quick / slow)), "{quick} {slow}");
    let (dodged, blocked) =
        (count(1, |own| *own == Happening::Dodges), count(1, |own| matches!(own, Happening::IsHurt(_, true))));
    assert!(
        (0.16..0.24).contains(&(dodged / quick)) && (0.45..0.55).contains(&(blocked / (quick - dodged))),
        "{dodged} {blocked}"
    );
    // Ten less two of armour, and a fifth more for four points of skill. Both improve alike.
    let blows = seen.iter().filter_map(|own| {
        if let (1, Happening::IsHurt(damage, is_blocked)) = (own.1, own.2) { Some((damage, is_blocked)) } else { None }
    });
    assert_eq!(std::collections::BTreeSet::from_iter(blows), [(5, true), (9, false)].into());
    assert_eq!(
        (game.skirmish().unwrap().fighters[0].skill(), count(0, |own| matches!(own, Happening::Improves(_)))),
        ([5, 5], 10.0)
    );
}

#[test]
fn experience_is_shared_and_scaled_by_the_enemys_strength() {
    let earned = |count: u16, health: u16| {
        let units = format!(
            "units.our = {{ health = 100, damage = [4, 4] }}\nunits.their = {{ health = {health}, damage = [1, 1], experience = 12 }}"
        );
        let (_folder, mut game) = begin([count, 1], &units);
        watch(&mut game, 3000);
        let fighters = &game.skirmish().unwrap().fighters;
        (
            Vec::from_iter(fighters.iter().filter(|own| own.side == Side::Attacker).map(|own| own.experience)),
            game.experience(),
        )
    };
    assert_eq!(
        [earned(1, 200), earned(2, 200), earned(2, 400)],
        [(vec![600], 6), (vec![300, 300], 6), (vec![600, 600], 12)]
    );
}

#[test]
fn the_wounded_heal_from_five_seconds_after_their_last_blow() {
    let (_folder, mut game) =
        begin([1, 1], "units.our = { health = 40, damage = [3, 3] }\nunits.their = { health = 12, damage = [4, 4] }");
    let mut seen = Vec::new();
    for step in 0..400 {
        game.advance();
        seen.extend(watch(&mut game, 1).into_iter().filter(|own| own.1 == 0).map(|own| (step, own.2)));
    }
    let last = seen.iter().rfind(|own| matches!(own.1, Happening::Strikes(..) | Happening::IsHurt(..))).unwrap().0;
    let heals = Vec::from_iter(seen.iter().filter(|own| matches!(own.1, Happening::Heals(_))).map(|own| own.0 - last));
    assert_eq!(heals[..3], [50, 60, 70]);
    assert!(game.skirmish().is_none());
}

#[test]
fn orders_are_obeyed_and_bystanders_with_a_side_join_in() {
    let (_folder, mut game) =
        begin([5, 3], "units.our = { health = 900 }\nunits.their = { health = 900, movement = 0 }");
    let (post, fighters) = (Cell::new(3, 18), |game: &Game| game.skirmish().unwrap().fighters.clone());
    game.input(Input::Rally(Some(post)));
    watch(&mut game, 150);
    assert!(
        fighters(&game)[..5].iter().all(|own| own
            .stride
            .cell
            .x
            .abs_diff(post.x)
            .max(own.stride.cell.y.abs_diff(post.y))
            <= 2)
    );
    game.input(Input::Rally(Some(fighters(&game)[6].stride.cell)));
    watch(&mut game, 100);
    assert!(fighters(&game)[..5].iter().all(|own| own.target == Some(6)) && fighters(&game)[6].health < 900);

    let bystander = |x: i32, side: &str| Entity::new("spearman", Cell::new(x, 5)).with("side", side);
    let all = [
        ("foe", skirmishers(Cell::new(9, 9))),
        ("ally", bystander(7, "attacker")),
        ("idle", bystander(8, "")),
        ("far", bystander(23, "attacker")),
    ];
    let (_folder, mut game) = super::field(meadow(24, Cell::new(7, 9), all), "");
    walk(&mut game, Cell::new(9, 9));
    assert_eq!(Vec::from_iter(game.skirmish().unwrap().entities().map(|id| id.as_str())), ["ally", "foe"]);
}

#[test]
fn a_save_from_any_step_resumes_and_a_report_replays() {
    let (folder, mut game) = begin([14, 14], "");
    let mut copies = Vec::new();
    for step in 0..200 {
        if step % 23 == 0 {
            game.save().write(&folder.join(".save")).unwrap();
            copies.push(Game::load(
                game.build().clone(),
                &Save::open(&folder.join(".save"), &game.build().project).unwrap().0,
            ));
        }
        for game in copies.iter_mut().chain([&mut game]) {
            game.input(if step == 40 { Input::Rally(Some(Cell::new(6, 6))) } else { Input::Wait(1) });
        }
    }
    assert!(
        game.skirmish().unwrap().fighters.iter().any(|own| own.health == 0)
            && copies.iter().all(|own| own.state() == game.state())
    );
    let replay = Report::new(&game, Occasion::Run, "", "").replay(&build(&folder));
    assert!(replay.parting.is_none() && replay.game.state() == game.state());
}

#[test]
fn the_prover_takes_either_result_of_a_skirmish() {
    let foe = skirmishers(Cell::new(6, 6)).with("won", "Won").with("lost", "Lost");
    let folder = project([("field".into(), meadow(12, Cell::new(1, 1), [("foe", foe)]))], STORY);
    let proof: serde_json::Value = serde_json::from_str(&folder.run("prove . --json").succeeded()).unwrap();
    assert_eq!((&proof["findings"], &proof["no_traps"]), (&serde_json::json!([]), &"proved".into()));
}
