//! Random numbers: their ranges, and that a seed decides them.

use std::collections::BTreeSet;

use super::*;

const ROLLS: &str = "{dice(1000)}\n<<jump Start>>";

fn draws(game: &mut Game, count: usize) -> Vec<String> {
    (0..count).flat_map(|_| game.advance()).collect()
}

#[test]
fn a_seed_gives_the_same_numbers_in_every_release() {
    let rolls = |seed| draws(&mut Game::start(program(ROLLS), seed), 4);
    assert_eq!(rolls(7), ["158", "168", "705", "727"]);
    assert_ne!(rolls(7), rolls(8));
}

#[test]
fn saving_neither_rolls_again_nor_changes_later_rolls() {
    let script = "{dice(1000)} <<if random() < 0.7>>\n<<roll {random()}>>\n-> {dice(9)} <<if false>>\n<<jump Start>>";
    plays(script, &draws(&mut Game::new(script), 30).join("\n"));
}

#[test]
fn the_games_questions_use_up_no_numbers() {
    let mut game = Game::new(ROLLS);
    assert_eq!(game.runner.test("dice(6) > 0"), Ok(true));
    assert_eq!(draws(&mut game, 4), draws(&mut Game::new(ROLLS), 4));
}

#[test]
fn each_function_covers_its_range_and_no_more() {
    for (expression, values) in [
        ("dice(3)", "1 2 3"),
        ("random_range(-1, 1)", "-1 0 1"),
        ("floor(random() * 2)", "0 1"),
        ("floor(random_range_float(2, 5))", "2 3 4"),
    ] {
        let seen = BTreeSet::from_iter(draws(&mut Game::new(&format!("{{{expression}}}\n<<jump Start>>")), 200));
        assert_eq!(Vec::from_iter(seen).join(" "), values);
    }
}
