//! Finding the saved place again in a script that was edited.

use super::*;

const SPARE: &str = "-> Spare\n    Spared.\n";
const KILL: &str = "-> Kill\n    Killed.\n";
const ROB: &str = "-> Rob\n    Robbed.\n";

#[test]
fn an_option_inserted_above_does_not_shift_the_choice() {
    Game::new(&[SPARE, KILL].concat())
        .plays("-> Spare\n-> Kill")
        .edit(&[ROB, SPARE, KILL].concat())
        .plays("-> Rob\n-> Spare\n-> Kill\n> Spare\nSpared.\n(end)");
}

#[test]
fn a_choice_just_made_holds_however_the_options_are_rearranged() {
    for edited in [[ROB, SPARE, KILL], [KILL, SPARE, ""], [KILL, ROB, SPARE], [SPARE, "", ""]] {
        for (option, line) in [("Spare", "Spared."), ("Kill", "Killed.")] {
            if edited.concat().contains(line) {
                Game::new(&[SPARE, KILL].concat())
                    .plays(&format!("-> Spare\n-> Kill\n> {option}"))
                    .edit(&edited.concat())
                    .plays(&format!("{line}\n(end)"));
            }
        }
    }
}

#[test]
fn a_deleted_option_never_leads_into_another() {
    for (option, left, next) in [("Spare", "Kill", "-> Kill"), ("Kill", "Spare", "After.")] {
        for shown in ["", "Done."] {
            Game::new("-> Spare\n    Done.\n-> Kill\n    Done.\nAfter.")
                .plays(&format!("-> Spare\n-> Kill\n> {option}\n{shown}"))
                .cut(&format!("-> {left}\n    Other.\nAfter."))
                .plays(next);
        }
    }
}

#[test]
fn a_deleted_branch_never_leads_into_another_even_by_an_equal_line() {
    for first in ["<<pay>>", "Done.\n<<pay>>"] {
        Game::new("<<if false>>\nx\n<<else>>\nDone.\n<<endif>>\nAfter.")
            .plays("Done.")
            .cut(&format!("<<if false>>\nx\n{first}\n<<endif>>\nAfter."))
            .plays("After.\n(end)");
    }
}

#[test]
fn play_stays_in_a_block_that_is_reworded_or_newly_wrapped() {
    Game::new("-> A\n    a\n    b\n-> B")
        .plays("-> A\n-> B\n> A\na")
        .edit("-> A, then\n    a\n    b\n-> B")
        .edit("<<if true>>\n-> A, then\n    a\n    b\n-> B\n<<endif>>")
        .plays("a\nb\n(end)");
}

#[test]
fn a_line_that_is_moved_into_another_option_does_not_take_play_there() {
    Game::new("-> A\n    a #line:1\n-> B")
        .plays("-> A\n-> B\n> A\na")
        .cut("-> A\n-> B\n    a #line:1\n    b")
        .plays("(end)");
}

#[test]
fn options_are_offered_afresh() {
    Game::new("-> A\n-> B").plays("-> A\n-> B").edit("-> A <<if false>>\n-> B, then").plays("-x A\n-> B, then");
}

#[test]
fn the_line_on_show_is_found_among_new_and_equal_lines() {
    Game::new("a\nb\nc").plays("a\nb").edit("x\na\ny\nb\nz\nc").plays("b\nz\nc\n(end)");
    Game::new("Hm.\na\nHm.\nb").plays("Hm.\na\nHm.").edit("x\nHm.\na\nHm.\nb").plays("Hm.\nb\n(end)");
}

#[test]
fn a_reworded_line_is_shown_in_its_new_words() {
    Game::new("a\nb\nc").plays("a\nb").edit("a\nB!\nc").plays("B!\nc");
    Game::new("a\nb #line:1\nc").plays("a\nb").edit("x\ny\nB! #line:1\nz").plays("B!\nz");
}

#[test]
fn a_line_with_an_id_is_followed_where_its_node_is_split_and_not_onto_another_road() {
    Game::new("a\nb #line:1")
        .plays("a\nb")
        .edit("a\n<<jump B>>\n===\ntitle: B\n---\nx\nb #line:1\nc")
        .plays("b\nc\n(end)");
    Game::new("a\nb #line:1").plays("a\nb").cut("a\n===\ntitle: B\n---\nx\nb #line:1\nc").plays("a\n(end)");
    Game::new("-> a #line:1").plays("-> a").edit("x\n===\ntitle: B\n---\n-> a #line:1").plays("-> a");
}

#[test]
fn a_renamed_node_and_the_detour_to_it_are_followed() {
    let script = |title| format!("<<detour {title}>>\nback\n===\ntitle: {title}\n---\na\nb");
    Game::new(&script("Gate")).plays("a").edit(&script("Door")).plays("a\nb\nback\n(end)");
}

#[test]
fn a_deleted_node_returns_to_its_caller() {
    Game::new("<<detour A>>\nback\n===\ntitle: A\n---\na").plays("a").cut("back").plays("back\n(end)");
}

#[test]
fn a_deleted_line_resumes_at_the_line_before() {
    Game::new("a\nb\nc").plays("a\nb").cut("a\nc").plays("a\nc\n(end)");
}

#[test]
fn a_command_is_not_given_again() {
    Game::new("<<pay>>\na").plays("<<pay>>").edit("new\n<<pay>>\na").plays("a\n(end)");
}

#[test]
fn no_effect_is_applied_twice() {
    let played = || {
        let mut game = Game::new("a\n<<set $n += 1>>\n<<pay>>\nb\n{$n}");
        game.plays("a\n<<pay>>\nb");
        game
    };
    // The line is gone, with the effects kept or edited.
    played().cut("a\n<<set $n += 1>>\n<<pay>>\n{$n}").plays("1\n(end)");
    played().cut("a\n<<set $n += 10>>\n<<pay more>>\n{$n}").plays("1\n(end)");
    // The effects now come after the line, which a second save must remember too.
    let moved = "a\nb\n<<set $n += 1>>\n<<pay>>\n{$n}";
    played().edit(moved).edit(moved).plays("b\n1\n(end)\n@ Start\na\nb\n<<pay>>\n2");
}

#[test]
fn an_effect_that_was_still_to_come_is_applied() {
    Game::new("<<set $n += 1>>\na\nb\n<<set $n += 1>>\n{$n}")
        .plays("a\nb")
        .cut("<<set $n += 1>>\na\n<<set $n += 1>>\n{$n}")
        .plays("a\n2\n(end)");
}

#[test]
fn an_effect_of_a_branch_not_taken_is_not_replayed_by_going_back() {
    Game::new("<<if false>>\n    <<set $n += 1>>\n    hidden\n<<endif>>\na\n{$n}")
        .plays("a")
        .cut("<<if false>>\n    <<set $n += 1>>\n    hidden\n<<endif>>\n{$n}")
        .plays("0\n(end)");
}
