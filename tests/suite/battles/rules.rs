//! The rules, on small fields with round numbers.

use cartouche_formats::Value;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map, Shifted};
use cartouche_formats::pack::Stat;
use cartouche_runtime::battle::balance::{Progress, Tally};
use cartouche_runtime::battle::{Battle, Board, Command, Event, Outcome, Refusal, Setup, Side, Source, survey};
use cartouche_runtime::world::{Search, Terrain};

use super::{art_with, field};

/// `a` is plain, and quick enough to act first; `b` is plain; `s` shoots; `m` has powers; the rest have one thing each.
const PACK: &str = r#"
[factions]
test = { spells = ["bolt", "wave", "cure", "haste", "call"] }
[units]
a = { health = 10, damage = [4, 4], initiative = 20, movement = 3 }
b = { health = 10, damage = [4, 4], experience = 3 }
s = { health = 10, damage = [4, 4], initiative = 20, range = 4, movement = 1 }
m = { faction = "test", health = 10, damage = [4, 4], initiative = 20, essence = 5, abilities = ["bash"] }
p = { health = 10, damage = [4, 4], armour = 1, defence = 4 }
d = { health = 1000, damage = [0, 0], dodge = 30, block = 50 }
w = { health = 10, damage = [4, 4], initiative = 20, traits = ["darting", "hamstring"] }
[abilities]
bash = { range = 1, cooldown = 1, effects = [{ do = "stun", turns = 1 }] }
[spells]
bolt = { cost = 6, effects = [{ do = "damage", amount = 25 }] }
wave = { cost = 1, target = "cell", area = 1, effects = [{ do = "damage", amount = 5 }, { do = "push", cells = 3 }] }
cure = { target = "friend", effects = [{ do = "heal", amount = 500 }] }
haste = { target = "self", effects = [{ do = "boost", stat = "movement", amount = 2, turns = 2 }] }
call = { target = "self", effects = [{ do = "summon", unit = "b", count = 2 }] }
"#;

fn begun(map: Map) -> Battle {
    let mut battle = Battle::new(&Setup::new(map, Default::default()), art_with(PACK), 1).unwrap();
    battle.command(&Command::Begin).unwrap();
    battle
}

fn on(rows: &[&str]) -> Battle {
    begun(field(Grid::Square, rows))
}

fn healths(battle: &Battle) -> Vec<u32> {
    battle.stacks().iter().map(|stack| stack.health).collect()
}

fn attack(battle: &mut Battle, x: i32) -> Result<Vec<Event>, Refusal> {
    battle.command(&Command::Attack { target: 1, from: Cell::new(x, 0) })
}

fn cast(battle: &mut Battle, name: &str, x: i32) -> Result<Vec<Event>, Refusal> {
    battle.command(&Command::Use {
        source: if name == "bash" { Source::Ability } else { Source::Spell },
        name: name.into(),
        cell: Cell::new(x, 0),
    })
}

#[test]
fn a_blow_is_answered_by_its_survivors_as_the_forecast_says() {
    let mut battle = on(&["A...b"]);
    let forecast = battle.forecast(0, Cell::new(3, 0), 1).unwrap();
    assert_eq!((forecast.damage, forecast.kills, forecast.retaliation), ([40; 2], [4; 2], Some([24; 2])));
    attack(&mut battle, 3).unwrap();
    assert_eq!((healths(&battle), battle.active(), battle.experience(Side::Attacker)), (vec![76, 60], Some(1), 12));

    let mut far = on(&["A....b"]);
    assert_eq!([attack(&mut far, 4), attack(&mut far, 3)], [Err(Refusal::OutOfReach), Err(Refusal::OutOfRange)]);
    assert_eq!((far.stacks()[0].cell, far.active()), (Cell::new(0, 0), Some(0)));
}

#[test]
fn height_armour_skill_and_a_foe_at_the_elbow_change_the_damage() {
    let damage = |row: &str, [own, other]: [&str; 2]| {
        let mut map = field(Grid::Square, &[row]);
        map.set(LayerId::HEIGHT, Cell::new(0, 0), own);
        map.set(LayerId::HEIGHT, Cell::new(row.len() as i32 - 1, 0), other);
        begun(map).forecast(0, Cell::new(0, 0), 1).map(|forecast| forecast.damage[0])
    };
    assert_eq!(
        [["1", "0"], ["0", "1"], ["2", "0"]].map(|levels| damage("Ab", levels)),
        [Ok(50), Ok(30), Err(Refusal::OutOfRange)]
    );
    assert_eq!([damage("Ap", ["0"; 2]), damage("S..b", ["5", "0"]), damage("Sb", ["0"; 2])], [Ok(24), Ok(60), Ok(20)]);
    assert_eq!(
        [
            damage("S.Tb", ["0"; 2]),
            damage("S.Tb", ["1", "0"]),
            damage("S.2b", ["1", "0"]),
            damage("S~~b", ["0"; 2]),
            damage("S....b", ["0"; 2])
        ],
        [Err(Refusal::OutOfSight), Ok(50), Err(Refusal::OutOfSight), Ok(40), Err(Refusal::OutOfRange)]
    );
}

#[test]
fn a_stack_retaliates_once_in_a_round_and_never_against_a_shot_or_a_darter() {
    let mut battle = on(&["AbM"]);
    attack(&mut battle, 0).unwrap();
    attack(&mut battle, 2).unwrap();
    assert_eq!(healths(&battle), [76, 20, 100]);
    for row in ["S.b", "Wb"] {
        let mut battle = on(&[row]);
        attack(&mut battle, 0).unwrap();
        assert_eq!(
            (healths(&battle), battle.stacks()[1].stat(Stat::Movement)),
            (vec![100, 60], if row == "Wb" { 3 } else { 4 })
        );
    }
}

#[test]
fn dodges_and_blocks_come_as_often_as_they_say() {
    let battle = on(&["Ad"]);
    let lost: Vec<u32> = (0..2000)
        .map(|seed| {
            let mut battle = battle.reseeded(seed);
            attack(&mut battle, 0).unwrap();
            10_000 - healths(&battle)[1]
        })
        .collect();
    let shares = [0, 20, 40].map(|damage| lost.iter().filter(|own| **own == damage).count() as f32 / 2000.0);
    assert!(shares.iter().zip([0.3, 0.35, 0.35]).all(|(share, wanted)| (share - wanted).abs() < 0.04), "{shares:?}");
}

#[test]
fn spells_cost_essence_and_come_one_to_a_turn() {
    let mut battle = on(&["M....b"]);
    assert_eq!(cast(&mut battle, "bolt", 5), Err(Refusal::Essence(6)));
    cast(&mut battle, "haste", 0).unwrap();
    assert_eq!(cast(&mut battle, "cure", 0), Err(Refusal::AlreadyCast));
    let next_turn = |battle: &mut Battle| {
        (0..2).for_each(|_| drop(battle.command(&Command::Defend).unwrap()));
        battle.stacks()[0].stat(Stat::Movement)
    };
    assert_eq!(next_turn(&mut battle), 6);
    assert_eq!(cast(&mut battle, "bolt", 0), Err(Refusal::NoTarget));
    cast(&mut battle, "bolt", 5).unwrap();
    assert_eq!((healths(&battle), battle.essence(Side::Attacker), next_turn(&mut battle)), (vec![100, 75], 4, 4));
}

#[test]
fn an_area_spares_nobody_a_push_stops_at_water_and_a_heal_at_full_strength() {
    let mut battle = on(&["M.b.~"]);
    cast(&mut battle, "wave", 1).unwrap();
    assert_eq!((healths(&battle), battle.stacks()[1].cell.x), (vec![95, 95], 3));
    (0..2).for_each(|_| drop(battle.command(&Command::Defend)));
    cast(&mut battle, "cure", 0).unwrap();
    assert_eq!(healths(&battle), [100, 95]);
}

#[test]
fn a_stun_costs_a_turn_an_ability_rests_and_the_summoned_join_in() {
    let mut battle = on(&[".Mb"]);
    cast(&mut battle, "call", 1).unwrap();
    cast(&mut battle, "bash", 2).unwrap();
    assert_eq!((battle.round(), battle.active(), battle.stack_at(Cell::new(0, 0))), (2, Some(0), Some(2)));
    assert_eq!(cast(&mut battle, "bash", 2), Err(Refusal::Cooling(3)));
    assert_eq!(battle.queue()[..3], [(0, 2), (1, 2), (2, 2)]);
}

#[test]
fn scripted_events_happen_once_each() {
    let mut map = field(Grid::Square, &["A...b"]);
    let event = |talk: &str, x: i32| Entity::new("battle-event", Cell::new(x, 0)).with("talk", talk);
    let mut timed = event("Second", 0);
    timed.fields.insert("round".into(), Value::Number(2.0));
    for event in
        [timed, event("Death", 0).with("death", "b"), event("Entry", 1), event("Never", 1).with("side", "defender")]
    {
        map.replace_entity(&event.text("talk").unwrap().into(), Some(event.clone()));
    }
    let (mut battle, mut talks) = (begun(map), Vec::new());
    while let Some(command) = battle.suggestion() {
        talks.extend(
            battle
                .command(&command)
                .unwrap()
                .into_iter()
                .filter_map(|event| if let Event::Talk(node) = event { Some(node) } else { None }),
        );
    }
    assert_eq!(talks, ["Entry", "Second", "Death"]);
}

#[test]
fn the_computer_shoots_from_the_hill_and_steps_back_from_a_foe() {
    assert_eq!(on(&["S..b", "1..."]).suggestion(), Some(Command::Attack { target: 1, from: Cell::new(0, 1) }));
    assert_eq!(on(&[".Sb"]).suggestion(), Some(Command::Attack { target: 1, from: Cell::new(0, 0) }));
    assert_eq!(on(&["A..b", "..1."]).suggestion(), Some(Command::Attack { target: 1, from: Cell::new(2, 1) }));
}

#[test]
fn sides_that_cannot_meet_end_in_a_stalemate() {
    let mut battle = on(&["A.~~.b"]);
    while let Some(command) = battle.suggestion() {
        battle.command(&command).unwrap();
    }
    assert_eq!((battle.outcome(), battle.round()), (Some(Outcome::Stalemate), 15));
}

#[test]
fn a_tally_is_the_same_on_any_number_of_threads_and_swapping_shows_the_hill() {
    let mut map = field(Grid::Square, &["S~~s"]);
    map.set(LayerId::HEIGHT, Cell::new(3, 0), "2");
    let battle = Battle::new(&Setup::new(map, Default::default()), art_with(PACK), 1).unwrap();
    let tally = |battle: &Battle, threads: usize| Tally::of(battle, 35, 7, Some(threads), &Progress::default());
    let (placed, swapped) = (tally(&battle, 1), tally(&battle.swapped().unwrap(), 2));
    assert_eq!(
        (placed.wins, swapped.wins, placed.fallen[&Cell::new(0, 0)], &placed),
        ([0, 35], [35, 0], [350, 0], &tally(&battle, 3))
    );
    // Wilson's upper bound for none in 35 is 3.8416 / 38.8416.
    assert!((placed.win_rate(Side::Attacker).high - 0.0989).abs() < 0.0001);
}

#[test]
fn gaps_of_one_and_two_cells_are_choke_points_but_a_lone_tree_makes_none() {
    for grid in [Grid::Square, Grid::HexRows(Shifted::Odd)] {
        let board = |rows: &[&str]| Board::new(&field(grid, rows), &art_with("")).unwrap();
        let (river, open) = ("....~....", ".........");
        let chokes = |rows: &[&str]| {
            survey::choke_points(&board(rows))
                .into_iter()
                .filter(|cell| cell.x == 4)
                .map(|cell| cell.y)
                .collect::<Vec<i32>>()
        };
        assert_eq!(chokes(&[river, river, open, river, river]), [2]);
        assert_eq!(chokes(&[river, river, open, open, river]), [2, 3]);
        assert_eq!(chokes(&[open, open, open, "....T....", open, open, open]), [0; 0]);

        let board = board(&[river, open, river]);
        let searches: Vec<Search> =
            board.cells().map(|to| Search { from: Cell::new(0, 0), to, avoided: Vec::new() }).collect();
        assert_eq!(
            board.paths(&searches),
            searches.iter().map(|search| board.path(search.from, search.to, false, |_| false)).collect::<Vec<_>>()
        );
    }
}
