//! What the prover says of small stories.

use std::time::Duration;

use cartouche_runtime::prove::{Control, Kind, Known, Unreached, Verdict, prove, route, what_holds};

use super::{line, messages, proof, scope, script};
use crate::playing::spoken;
use crate::playtests::build;

const END: &str = "\n===\ntitle: End\ntags: ending\n---\nOver.";
const TOPIC: &str = "\n===\ntitle: Blades\nkind: topic\ntiers: rumour 1, well informed 3\nkeywords: star-iron\n---\n\
    <<declare $heard = false>>\n<<declare $saw = false>>\n<<declare $blades = number($heard) + 2 * number($saw)>>";

#[test]
fn dead_lines_options_nodes_and_constant_conditions_are_named() {
    let text = "<<declare $a = false>>\n-> Take\n    <<set $a to true>>\n-> Leave\n    <<if $a>>\n        One.\n        Two.\n        <<jump Far>>\n    <<endif>>\n\
        -> Cheat <<if $a>>\n<<if $a or not $a>>\n    Fine.\n<<endif>>\n===\ntitle: Far\n---\nFar.";
    let proof = proof(&script(text));
    let found = [
        "No playthrough reaches Far.",
        "“$a” is never true here.",
        "This line is never shown: “One.”",
        "This option is never open: “Cheat”",
        "“$a or not $a” is always true here.",
    ];
    assert_eq!((messages(&proof), proof.lines, proof.no_traps), (found.into(), [3, 7], None));
    assert_eq!(proof.findings.iter().filter(|own| own.kind == Kind::Unreachable).count(), 4);
}

#[test]
fn each_trap_is_shown_by_the_choice_that_leads_into_it() {
    let text = "<<declare $boat = true>>\n-> Keep it\n-> Burn it\n    <<set $boat to false>>\n-> Sleep\n    <<jump Bed>>\nDawn.\n<<if $boat>>\n    <<jump End>>\n<<endif>>\n\
        ===\ntitle: Bed\n---\n-> Snore\n    <<jump Bed>>";
    let proof = proof(&script(&format!("{text}{END}")));
    let paths = Vec::from_iter(proof.findings.iter().map(|own| (own.kind, own.path.clone().unwrap().choices)));
    assert_eq!((paths, proof.no_traps), (vec![(Kind::Trap, vec![2]), (Kind::Trap, vec![3])], Some(Verdict::Refuted)));
    assert_eq!(messages(&proof)[0], "After choosing “Burn it”, a player can be left with no ending.");
}

#[test]
fn traps_that_end_alike_are_each_listed_and_say_where_play_stops() {
    let text = "-> Quit\n    Bye.\n-> Fight\n    <<jump Field>>\n-> Wait\n-> Go\n    <<jump End>>\n===\ntitle: Field\n---\nNo way on.";
    let found = [
        "“Quit”, a player can be left with no ending.",
        "“Fight”, a player can be left with no ending. Play can stop in Field.",
        "“Wait”, a player can be left with no ending.",
    ];
    assert_eq!(messages(&proof(&script(&format!("{text}{END}")))), found.map(|own| format!("After choosing {own}")));
}

#[test]
fn the_start_can_be_a_trap_and_so_can_a_loop_that_shows_nothing() {
    for (text, choices) in [
        ("Hello.\n-> A\n-> B", vec![]),
        ("-> A\n    <<jump End>>\n-> B\n    <<jump Loop>>\n===\ntitle: Loop\n---\n<<jump Loop>>", vec![2]),
    ] {
        let proof = proof(&script(&format!("{text}{END}")));
        let traps = proof.findings.iter().filter(|own| own.kind == Kind::Trap);
        assert_eq!(Vec::from_iter(traps.map(|own| own.path.clone().unwrap().choices)), [choices]);
    }
}

#[test]
fn a_counter_with_no_bound_is_followed_as_far_as_it_is_compared() {
    let text = "<<declare $gold = 0>>\n-> Work\n    <<set $gold += 2>>\n    <<jump Start>>\n-> Buy <<if $gold >= 600>>\n    <<jump End>>\n-> Owe <<if $gold < 0>>\n-> Seven <<if $gold == 7>>";
    let proof = proof(&script(&format!("{text}{END}")));
    assert_eq!(messages(&proof), ["This option is never open: “Owe”", "This option is never open: “Seven”"]);
    assert_eq!(proof.no_traps, Some(Verdict::Proved));
}

#[test]
fn a_comparison_of_counters_that_is_made_again_is_known_until_one_of_them_changes() {
    let text = "-> Kind\n    <<set $likes += 1>>\n    <<jump Start>>\n-> Rude\n    <<set $hates += 1>>\n    <<jump Start>>\n-> Ask <<if $likes > $hates>>\n    \
        <<if $likes > $hates>>\n        Yes.\n    <<else>>\n        No.\n    <<endif>>\n    <<set $hates += 1>>\n    Still. <<if $likes > $hates>>";
    let proof = proof(&script(text));
    assert_eq!(messages(&proof), ["This line is never shown: “No.”", "“$likes > $hates” is always true here."]);
}

#[test]
fn what_it_has_to_approximate_is_unknown_and_says_why() {
    let cases = [
        ("Never? <<if luck() > 3>>", "It depends on the game's function “luck”."),
        ("Never? <<if random() < 0.0000001>>", "It depends on a random number."),
        (
            "-> More\n    <<set $n += 2>>\n    <<jump Start>>\n-> Stop\nNever? <<if $n % 2 == 1>>",
            "It depends on $n, which has too many values to list.",
        ),
    ];
    for (text, reason) in cases {
        let proof = proof(&script(text));
        assert_eq!(
            (messages(&proof), proof.is_complete),
            (vec![&*format!("It is unknown whether the line “Never?” is ever shown. {reason}")], false)
        );
    }
    let build = build(&script(&format!("-> A\n    <<jump End>>\n-> B\n    <<jump End>>{END}")));
    let mut scope = scope(&build);
    scope.time = Duration::ZERO;
    let proof = prove(&build, &scope, &Control::default());
    assert!(
        proof.no_traps == Some(Verdict::Unknown)
            && messages(&proof).iter().all(|own| own.ends_with("The time ran out."))
    );
}

#[test]
fn dice_are_exact_and_a_path_has_the_seed_that_rolls_them() {
    let build = build(&script("Lucky. <<if dice(6) + dice(6) == 12>>\nNever. <<if dice(6) > 6>>"));
    let to = |words: &str| route(&build, &scope(&build), &line(&build, words), None, &Control::default());
    assert_eq!((spoken(&to("Lucky").unwrap().play(&build)), to("Never")), (Some("Lucky."), Err(Unreached::Never)));
}

#[test]
fn a_line_that_assumes_too_much_or_says_a_keyword_is_found_with_its_path() {
    let text = "-> Listen\n    They use Star-iron.\n    <<set $heard to true>>\n-> Look\n    <<set $saw to true>>\n-> Walk on\n\
        <<if $heard>>\n    Safe. #assumes:blades.rumour\n    Bold. #assumes:blades.well_informed\n<<endif>>\n\
        Mind the star-iron.\nNo star-irony here. #assumes:herd";
    let proof = proof(&script(&format!("{text}{TOPIC}")));
    let found = [
        "A line of Start assumes “Blades: well informed”, but can be reached without that.",
        "This line assumes “herd”, which is no fact or topic. Did you mean “heard”?",
        "A line of Start says “star-iron”, but can be reached with nothing known of Blades.",
    ];
    assert_eq!((messages(&proof), proof.no_leaks), (found.into(), Some(Verdict::Refuted)));
    assert_eq!(Vec::from_iter(proof.findings.iter().filter_map(|own| Some(own.path.clone()?.choices))), [[1], [3]]);
}

#[test]
fn a_line_says_what_can_be_true_at_it_and_is_reached_under_a_condition() {
    let text = "<<declare $village = 0>>\n<<declare $late = false>>\n-> Help\n    <<set $village += 2>>\n    <<set $saw to true>>\n-> Rob\n    <<set $village -= 3>>\n\
        -> Flee\n    <<stop>>\n<<set $heard to true>>\nHere.\n-> Later\n    <<set $late to true>>\n-> Not";
    let build = build(&script(&format!("{text}{TOPIC}")));
    let (scope, here, control) = (scope(&build), line(&build, "Here."), Control::default());
    let found = what_holds(&build, &scope, &here, &control).unwrap();
    assert_eq!(
        found.truths,
        [("$late".into(), Known::Never), ("$heard".into(), Known::Always), ("$saw".into(), Known::Sometimes)]
    );
    let ranges = found.numbers.iter().map(|(name, own)| (&**name, own.ends, own.doubts == [None, None]));
    assert_eq!(Vec::from_iter(ranges), [("$village", [-3.0, 2.0], true), ("$blades", [1.0, 3.0], true)]);
    let choices = found.choices.concat().into_iter().map(|(option, leads)| (option.text, leads.unwrap()));
    assert_eq!(Vec::from_iter(choices), [("Help".into(), true), ("Rob".into(), true), ("Flee".into(), false)]);
    let under = |condition: &str| route(&build, &scope, &here, Some(condition), &control).map(|path| path.choices);
    assert_eq!((under("$village < 0"), under("$village < 0 and $saw")), (Ok(vec![2]), Err(Unreached::NeverSo)));
    assert!(under("$vilage < 0").unwrap_err().to_string().contains("Did you mean “$village”?"));
}
