//! Options, conditions, jumps, detours, `once` and commands.

use super::*;

const FERRY: &str = "
    -> Cross
        -> Pay
            Paid.
        -> Swim
            Wet.
        Across.
    -> Stay
    Night.";

#[test]
fn nested_options_meet_again_after_their_group() {
    plays(FERRY, "-> Cross\n-> Stay\n> Cross\n-> Pay\n-> Swim\n> Swim\nWet.\nAcross.\nNight.\n(end)");
    plays(FERRY, "-> Cross\n-> Stay\n> Stay\nNight.\n(end)");
}

#[test]
fn options_wait_until_one_is_chosen() {
    plays("-> A\n    a\n-> B <<if false>>", "-> A\n-x B\n-> A\n-x B\n> A\na\n(end)");
}

#[test]
fn play_goes_past_options_that_are_all_closed() {
    plays("-> A <<if false>>\n    a\nAfter.", "-x A\nAfter.\n(end)");
}

#[test]
fn a_blank_line_parts_two_groups_but_keeps_an_option_whole() {
    plays("-> A\n\n-> B", "-> A\n> A\n-> B\n> B\n(end)");
    let (program, diagnostics) = build(&["-> A\n    one\n\n    two\n-> B"], "");
    assert_eq!(diagnostics.iter().map(|warning| warning.code).collect::<Vec<_>>(), ["indentation"]);
    Game::start(program, 0).plays("-> A\n-> B\n> B\n(end)\n@ Start\n-> A\n-> B\n> A\none\ntwo\n(end)");
}

#[test]
fn only_the_first_branch_that_holds_plays() {
    plays(
        "
        <<set $n += 1>>
        <<if $n == 1>>
            one
        <<elseif $n <= 2>>
            two
        <<else>>
            many
            odd <<if $n % 2 == 1>>
        <<endif>>",
        "one\n(end)\n@ Start\ntwo\n(end)\n@ Start\nmany\nodd\n(end)\n@ Start\nmany\n(end)",
    );
}

#[test]
fn a_jump_leaves_for_good_and_may_be_worked_out() {
    plays(
        "<<jump A>>\nnever\n===\ntitle: A\n---\na\n<<jump {\"B\" + string(2)}>>\n===\ntitle: B2\n---\nb",
        "a\nb\n(end)",
    );
    plays("<<jump {\"B\" + \"3\"}>>", "! The story stopped in “Start”: there is no node “B3” to go to.\n(end)");
}

#[test]
fn a_detour_comes_back_unless_it_jumps_or_stops() {
    for (way_out, after) in
        [("", "rest\nback\n"), ("<<return>>", "back\n"), ("<<stop>>", ""), ("<<jump Away>>", "away\n")]
    {
        let script = format!(
            "<<detour Aside>>\nback\n===\ntitle: Aside\n---\naside\n{way_out}\nrest\n===\ntitle: Away\n---\naway"
        );
        plays(&script, &format!("aside\n{after}(end)"));
    }
    plays("a\n<<return>>\nb", "a\n(end)");
}

#[test]
fn a_visit_counts_when_it_is_over() {
    plays(
        r#"
        {visited("Start")} {visited_count("Aside")} {visited_count("Hidden")}
        <<detour Aside>>
        <<detour Aside>>
        <<detour Hidden>>
        ===
        title: Aside
        ---
        ===
        title: Hidden
        tracking: never
        ---"#,
        "False 0 0\n(end)\n@ Start\nTrue 2 0\n@ Start\nTrue 2 0",
    );
}

#[test]
fn a_once_block_plays_the_first_time_that_its_condition_holds() {
    plays(
        "<<once if $ready>>\n    first\n<<else>>\n    other\n<<endonce>>\n<<set $ready to true>>",
        "other\n(end)\n@ Start\nfirst\n(end)\n@ Start\nother\n(end)",
    );
}

#[test]
fn equal_once_lines_are_counted_apart() {
    plays("Hm. <<once>>\nHm. <<once>>\nSo.", "Hm.\nHm.\nSo.\n(end)\n@ Start\nSo.\n(end)");
}

#[test]
fn a_once_option_closes_when_chosen_and_not_when_seen() {
    plays("-> A <<once>>\n-> B\n<<jump Start>>", "-> A\n-> B\n> B\n-> A\n-> B\n> A\n-x A\n-> B");
}

#[test]
fn commands_go_to_the_game_with_their_values() {
    plays(
        "<<give \"old key\" {1 + 1} >>\n<<settle down>><<stop music>>\n<<wait 1>>",
        "<<give \"old key\" 2>>\n<<settle down>>\n<<stop music>>\n<<wait 1>>\n(end)",
    );
}
