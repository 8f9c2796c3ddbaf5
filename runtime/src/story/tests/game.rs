//! The game's side: its requests, its functions and their stand-ins.

use cartouche_formats::Value;

use super::*;
use crate::story::RunError;

#[test]
fn a_refused_choice_or_start_changes_nothing() {
    let mut game = Game::new("first\n-> A <<if false>>\n-> B\n    b");
    assert_eq!(game.runner.choose(0), Err(RunError::NoOptions));
    game.plays("first\n-x A\n-> B");
    assert_eq!(game.runner.choose(0), Err(RunError::ClosedOption(0)));
    assert_eq!(game.runner.choose(2), Err(RunError::ClosedOption(2)));
    assert_eq!(game.runner.start("Gate"), Err(RunError::UnknownNode("Gate".into())));
    game.plays("> B");
    assert_eq!(game.runner.choose(1), Err(RunError::NoOptions));
    game.plays("b\n(end)");
}

#[test]
fn the_game_can_break_off() {
    let mut game = Game::new("{visited(\"Start\")}\nmore");
    game.plays("False");
    assert_eq!((game.runner.is_running(), game.runner.node()), (true, Some("Start")));
    game.runner.stop();
    assert_eq!((game.runner.is_running(), game.runner.node()), (false, None));
    game.plays("(end)\n@ Start\nFalse");
}

#[test]
fn the_game_sets_only_what_a_variable_can_hold() {
    let Game { mut runner, .. } = Game::new("<<declare $coins = 1>>\n<<declare $half = $coins / 2>>");
    runner.set("$coins", Value::Number(0.2)).unwrap();
    assert_eq!(runner.set("$half", Value::Number(1.0)), Err(RunError::SmartVariable("$half".into())));
    assert_eq!(runner.set("$gold", Value::Number(1.0)), Err(RunError::UnknownVariable("$gold".into())));
    for value in ["3".into(), Value::Number(f64::NAN), Value::Number(1e300)] {
        assert!(matches!(runner.set("$coins", value), Err(RunError::WrongType { .. })));
    }
    assert_eq!((runner.get("$half"), runner.get("$gold")), (Some(Value::Number(0.1)), None));
}

#[test]
fn a_condition_can_stand_alone() {
    let Game { runner, .. } = Game::new("<<declare $coins = 1>>");
    assert_eq!(runner.test("$coins > 0 and not visited(\"Start\")"), Ok(true));
    assert_eq!(runner.test("$coins > 1"), Ok(false));
    assert!(matches!(runner.test("$coins / 0 > 1"), Err(RunError::Condition(_))));
    for (condition, message) in [
        ("$coin > 0", "No script has a variable $coin. Did you mean “$coins”?"),
        ("$coins", "This needs to be true or false, but it is a number. Compare it with something, as in “> 0”."),
        ("$coins >", "Expected a value, but the line ends here."),
        ("dise(2) > 1", "There is no function “dise”. Did you mean “dice”?"),
    ] {
        assert_eq!(runner.program().check_condition(condition), Err(message.into()));
    }
}

const STAND_INS: &str = r#"
    variables = { name = "Wren", "$coins" = 5 }
    functions.price = { parameters = ["string"], value = 2 }"#;

#[test]
fn stand_ins_serve_until_the_game_supplies_its_own() {
    let (program, diagnostics) = build(&["<<declare $coins = 0>>\n{$name} {$coins} {price(\"eel\")}"], STAND_INS);
    assert_eq!(diagnostics, []);
    let mut game = Game::start(program.clone(), 0);
    game.plays("Wren 5 2");
    game.runner.register_function("price", |values| Ok(Value::Number(values[0].to_string().len() as f64)));
    assert_eq!(game.runner.reload(program), Resumed::InPlace);
    game.plays("Wren 5 3");
}

#[test]
fn a_function_that_fails_or_gives_the_wrong_type_stops_the_story() {
    let mut game = Game::start(build(&["<<call price(\"eel\")>>\nnever"], STAND_INS).0, 0);
    game.runner.register_function("price", |_| Err("no market.".into()));
    game.plays("! The story stopped in “Start”: the function “price” failed: no market.\n(end)\n@ Start");
    game.runner.register_function("price", |_| Ok("dear".into()));
    game.plays("! The story stopped in “Start”: the function “price” gave “dear”, where a number is needed.");
}

#[test]
fn a_function_without_a_stand_in_gives_its_default() {
    Game::start(build(&["{luck() + 1} {not cursed()}"], "").0, 0).plays("1 True");
}

#[test]
fn a_stand_in_that_is_no_number_never_reaches_a_save() {
    for stand_ins in ["variables.far = inf\nfunctions.f.value = 0", "variables.far = 0\nfunctions.f.value = nan"] {
        let (program, _) = build(&["<<set $a to $far>>\n<<set $b to f()>>\nnever"], stand_ins);
        let mut game = Game { saves_at_each_step: true, ..Game::start(program, 0) };
        game.plays("! The story stopped in “Start”: a number has grown too large to hold.");
    }
}

#[test]
fn a_stand_in_can_work_out_its_result_and_refuse_its_arguments() {
    let stand_ins =
        r#"functions.per = { parameters = ["number", "number"], value = 0, formula = "$a / $b", requires = "$b > 0" }"#;
    Game::start(build(&["{per(6, 4)}\n{per(1, -1)}"], stand_ins).0, 0).plays(
        "1.5\n! The story stopped in “Start”: the function “per” failed: it requires $b > 0, and was given 1, -1.",
    );
}
