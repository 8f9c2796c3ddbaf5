//! Declared, inferred and smart variables, and enums.

use super::*;

#[test]
fn a_declaration_counts_wherever_it_stands() {
    plays(
        "{$coins} {$name}\n===\ntitle: Unplayed\n---\n<<declare $coins = -3>>\n<<declare $name = \"Pip\" as string>>",
        "-3 Pip",
    );
}

#[test]
fn every_assignment_works() {
    plays(
        r#"
        <<set $n to 4>><<set $n += 6>><<set $n -= 1>><<set $n *= 4>><<set $n /= 2>><<set $n %= 5>>
        <<set $word = "fen">><<set $word += "land">>
        {$n} {$word}"#,
        "3 fenland",
    );
}

#[test]
fn an_undeclared_variable_starts_as_its_inferred_type_says() {
    plays(
        "{$a} {$b} <{$c}>\n<<set $a to $later>>\n<<set $later to 1>>\nx <<if $b>>\n<<set $c to \"c\">>",
        "0 False <>\n(end)",
    );
}

#[test]
fn a_smart_variable_follows_what_it_reads() {
    plays(
        "
        <<declare $rich = $worth >= 10>>
        <<declare $worth = $coins * 2>>
        <<declare $coins = 1>>
        {$worth} {$rich}
        <<set $coins to 5>>
        {$worth} {$rich}",
        "2 False\n10 True",
    );
}

#[test]
fn enum_cases_compare_and_show_their_raw_values() {
    plays(
        r#"
        <<enum Tide>>
            <<case Low>>
            <<case High>>
        <<endenum>>
        <<enum Ground>>
            <<case Low = "Fen">>
            <<case Hill = "Down">>
        <<endenum>>
        <<declare $tide = Tide.Low>>
        <<declare $ground = .Hill>>
        {$tide} {$ground} {.Low == $tide}
        <<set $tide to .High>>
        <<set $ground to .Low>>
        {$tide} {$tide != Tide.Low}
        <<jump {$ground}>>
        ===
        title: Fen
        ---
        Damp."#,
        "0 Down True\n1 True\nDamp.",
    );
}

#[test]
fn the_program_describes_its_variables() {
    let program = program(
        "
        /// Coins
        /// in hand.
        <<declare $coins = 0.1>>
        <<declare $rich = $coins > 9>> /// Enough.
        <<set $met to true>>",
    );
    let found: Vec<String> = program
        .variables()
        .map(|found| format!("{} {:?} {:?} {}", found.name, found.initial, found.description, found.declared))
        .collect();
    assert_eq!(
        found,
        [
            r#"$coins Some(Number(0.1)) "Coins in hand." true"#,
            r#"$rich None "Enough." true"#,
            r#"$met Some(Bool(false)) "" false"#
        ]
    );
}
