//! What a save remembers, and how that fares when declarations and `once` lines are edited.

use super::*;
use crate::story::Snapshot;

#[test]
fn a_save_is_unchanged_by_loading_it() {
    let mut game = Game::new("<<set $n to 0.1>>\n<<detour A>>\n===\ntitle: A\n---\n{dice(1)} <<once>>");
    let before = game.plays("1").runner.snapshot();
    assert_eq!(game.load(game.runner.program().clone()), Resumed::InPlace);
    assert_eq!(game.runner.snapshot(), before);
}

#[test]
fn an_edited_default_reaches_only_variables_that_were_never_set() {
    let script = |first| format!("<<declare $a = {first}>>\n<<declare $b = {first}>>\n<<set $a to 1>>\n{{$a}} {{$b}}");
    Game::new(&script(1)).plays("1 1").edit(&script(5)).plays("1 5");
}

#[test]
fn a_value_outlasts_an_edit_that_has_no_place_for_it() {
    Game::new("<<set $n to 3>>")
        .plays("(end)")
        .edit("nothing")
        .edit("<<declare $n = \"text\">>\n{$n}")
        .plays("@ Start\ntext\n(end)")
        .edit("<<declare $n = 0>>\n{$n}")
        .plays("@ Start\n3");
}

#[test]
fn an_enum_is_saved_by_its_case() {
    let script = |cases| format!("<<enum Tide>>{cases}<<endenum>>\n<<set $tide to Tide.High>>\n{{$tide == .High}}");
    Game::new(&script("<<case Low>><<case High>>"))
        .plays("True")
        .edit(&script("<<case High>><<case Slack>><<case Low>>"))
        .plays("True");
}

#[test]
fn a_once_stays_spent_when_it_is_moved_given_an_id_and_then_reworded() {
    Game::new("Hello. <<once>>\nSo.")
        .plays("Hello.\nSo.\n(end)")
        .edit("New. <<once>>\nHello. <<once>> #line:a\nSo.")
        .plays("@ Start\nNew.\nSo.\n(end)")
        .edit("Good day. <<once>> #line:a\nSo.")
        .plays("@ Start\nSo.");
}

#[test]
fn an_empty_or_damaged_save_loads() {
    let program = program("a\nb");
    for (save, is_in_place) in [
        ("{}", true),
        (r#"{"variables": {"$gone": 1}, "visits": {"Gone": 2}}"#, true),
        (r#"{"places": [{"node": "Start", "passed": 9}]}"#, false),
        (r#"{"places": [{"node": "Start", "passed": 1, "shown": 18446744073709551615}]}"#, false),
    ] {
        let snapshot: Snapshot = serde_json::from_str(save).unwrap();
        let (mut runner, resumed) = Runner::restore(program.clone(), &snapshot);
        assert_eq!((resumed == Resumed::InPlace, runner.advance()), (is_in_place, Ok(Event::Finished)), "{save}");
    }
}
