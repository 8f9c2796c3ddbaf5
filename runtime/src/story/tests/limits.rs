//! The guards against stories that never end, and scripts as large as the limits allow.

use super::*;
use crate::story::RunError;

#[test]
fn a_loop_that_shows_nothing_is_stopped_and_named() {
    plays(
        "<<jump A>>\n===\ntitle: A\n---\n<<jump B>>\n===\ntitle: B\n---\n<<jump A>>",
        "! The story goes round for ever and shows nothing, in “A”, “B”.\n(end)",
    );
}

#[test]
fn a_long_loop_that_ends_is_left_alone() {
    plays("<<set $n += 1>>\n<<if $n < 100000>>\n<<jump Start>>\n<<endif>>\n{$n}", "100000\n(end)");
}

#[test]
fn detours_that_never_return_are_stopped() {
    plays("<<detour Start>>", "! The story detours without ever returning, in “Start”.\n(end)");
}

#[test]
fn endless_output_without_a_choice_is_stopped() {
    for shown in ["Again.", "<<again>>", "-> Closed <<if false>>"] {
        let Game { mut runner, .. } = Game::new(&format!("{shown}\n<<jump Start>>"));
        let stopped = (0..60_000).find_map(|count| Some((count, runner.advance().err()?)));
        assert_eq!(stopped, Some((50_000, RunError::EndlessLines { nodes: vec!["Start".into()] })));
    }
}

#[test]
fn a_loop_with_a_choice_may_go_on() {
    let Game { mut runner, .. } = Game::new("-> Again\n<<jump Start>>");
    for _ in 0..60_000 {
        assert!(matches!(runner.advance(), Ok(Event::Options(_))));
        runner.choose(0).unwrap();
    }
}

#[test]
fn a_text_cannot_grow_without_end() {
    plays(
        "<<set $text += $text + \"x\">>\n<<jump Start>>",
        "! The story stopped in “Start”: a text has grown past 65536 bytes.",
    );
}

#[test]
fn a_group_that_asks_about_itself_is_stopped() {
    plays(
        "<<jump A>>\n===\ntitle: A\nwhen: has_any_content(\"A\")\n---",
        "! The story stopped in “Start”: whether “A” has any content depends on itself.",
    );
}

#[test]
fn scripts_at_the_parsers_limits_play() {
    let deepest = format!("{{{}1{}{}}}", "(".repeat(63), "+1".repeat(1000), ")".repeat(63));
    plays(&format!("{}{deepest}\n{}", "<<if true>>\n".repeat(100), "<<endif>>\n".repeat(100)), "1001\n(end)");
}

#[test]
fn a_long_chain_of_smart_variables_is_worked_out_once() {
    let chain: String = (1..=5000).map(|n| format!("<<declare $v{n} = max($v{0}, $v{0}) + 1>>\n", n - 1)).collect();
    plays(&format!("<<declare $v0 = 0>>\n{chain}{{$v5000}}"), "5000");
}
