//! Line groups and node groups.

use std::collections::BTreeSet;

use super::*;
use crate::story::Saliency;

#[test]
fn a_line_group_takes_the_least_seen_and_then_the_most_demanding() {
    plays(
        "
        => plain
        => closed <<if false>>
        => one <<if true>>
            under
        => two <<if true and true>>
        <<jump Start>>",
        "two\none\nunder\nplain\ntwo\none\nunder\nplain",
    );
}

#[test]
fn a_line_group_with_nothing_open_is_passed_over() {
    plays("=> a <<once>>\n=> b <<if false>>\nafter", "a\nafter\n(end)\n@ Start\nafter\n(end)");
}

const GUARD: &str = r#"
    <<detour Guard>>
    {visited_count("Guard")} {visited_count("Guard.friend")}
    <<set $known to true>>
    <<jump Start>>
    ===
    title: Guard
    when: always
    ---
    Move on.
    ===
    title: Guard
    when: once
    ---
    Who goes there?
    ===
    title: Guard
    subtitle: friend
    when: $known
    when: true
    ---
    You again."#;

#[test]
fn a_node_group_takes_its_most_salient_member() {
    plays(GUARD, "Who goes there?\n1 0\nYou again.\n2 1\nMove on.\n3 1\nYou again.\n4 2\nMove on.");
    assert_eq!(program(GUARD).titles().collect::<Vec<_>>(), ["Start", "Guard"]);
}

#[test]
fn a_node_group_can_run_out_of_content() {
    plays(
        r#"
        {has_any_content("News")}
        <<detour News>>
        {has_any_content("News")}
        <<detour News>>
        last
        <<jump News>>
        ===
        title: News
        when: once
        ---
        Rain."#,
        "True\nRain.\nFalse\nlast\n(end)",
    );
}

#[test]
fn each_saliency_strategy_chooses_in_its_own_way() {
    let program = program("=> a\n=> b <<if true>>\n=> c <<if true>>\n=> d <<if false>>\n<<jump Start>>");
    let played = |saliency: Saliency, seed: u64| {
        let mut game = Game::start(program.clone(), seed);
        game.runner.set_saliency(saliency);
        (0..3).flat_map(|_| game.advance()).collect::<String>()
    };
    let all = |saliency: Saliency| (0..300).map(|seed| played(saliency, seed)).collect::<BTreeSet<String>>();
    for (saliency, orders) in [
        (Saliency::First, &["aaa"][..]),
        (Saliency::Best, &["bbb"]),
        (Saliency::BestLeastRecentlySeen, &["bca"]),
        (Saliency::RandomBestLeastRecentlySeen, &["bca", "cba"]),
    ] {
        assert_eq!(Vec::from_iter(all(saliency)), orders);
    }
    assert_eq!(all(Saliency::Random).len(), 3 * 3 * 3);
}
