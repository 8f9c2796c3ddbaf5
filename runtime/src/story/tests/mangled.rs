//! No script, however broken, makes the compiler or the runner panic or hang.
//! `CARTOUCHE_CASES` sets how many are tried.

use std::sync::mpsc;
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

const SCRIPT: &str = r#"title: Start
---
<<enum Tide>>
    <<case Low>>
    <<case High>>
<<endenum>>
/// Coins in hand.
<<declare $coins = 3 as number>>
<<declare $rich = $coins * 2 >= 8 and not visited("Inn")>>
<<declare $tide = Tide.Low>>
門: [b]Toll[/b] is [plural value={$coins} one="% coin" other="% coins"/]. #line:a #loud
-> Pay {dice(6)} <<once if $coins > 0>> #line:b
    <<set $coins -= 1>>
    <<pay {format("{0:F1}", $coins)}>>
    -> Ask [pause/] \[why\]
        <<detour Inn>>
    -> Go <<if $rich or $tide == .High>>
-> Wait
    <<set $tide to .High>>
    <<call luck($coins)>>
<<if has_any_content("Inn")>>
    => Rain. <<if $rich>>
    => Fog. <<once>>
<<elseif random() < 0.5>>
    <<stop>>
<<else>>
    <<set $name += "x">>
<<endif>>
<<jump {"In" + "n"}>>
===
title: Inn
when: once if $coins % 2 == 0
subtitle: first
---
<<once>>
    Host: Welcome, {$name}.
    <<return>>
<<endonce>>
===
title: Inn
when: always
---
Host: Again? #line:c
<<jump Start>>
===
"#;

const SCRAPS: [&str; 24] = [
    "<<", ">>", "{", "}", "[", "/]", "\"", "\\", "(", ")", "#", "$", ":", "\n", "\r", "\t", "-> ", "=> ", "===", "---",
    "🐉", "\u{feff}", " / 0", ".",
];

#[test]
fn no_mangled_script_panics_or_hangs() {
    let cases = std::env::var("CARTOUCHE_CASES").map_or(300, |count| count.parse().expect("a count of cases"));
    let (sender, finished) = mpsc::channel();
    std::thread::spawn(move || (0..cases).try_for_each(|seed| sender.send(play_mangled(seed))));
    let mut events = 0;
    for seed in 0..cases {
        // A panic closes the channel, and a hang runs out the time.
        events += finished.recv_timeout(Duration::from_secs(60)).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
    assert!(events >= cases, "too few mangled scripts play for the runner to be tested");
}

/// Plays while the script is mangled more and more, and counts the events.
fn play_mangled(seed: u64) -> u64 {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |bound: usize| random.next_u32() as usize % bound.max(1);
    let mut game = Game::start(build(&[SCRIPT], "").0, seed);
    let mut text = SCRIPT.to_owned();
    let mut events = 0;
    for _ in 0..6 {
        text = mangle(&text, &mut below);
        assert_eq!(Script::parse(text.clone()).to_string(), text);
        game.load(build(&[&text], "").0);
        for _ in 0..below(12) {
            match game.runner.advance() {
                // The same error would only come again, and a loop takes long to reach its guard.
                Err(_) => break,
                Ok(Event::Finished) => drop(game.runner.start("Start")),
                Ok(Event::Options(choices)) => {
                    let index = below(choices.len());
                    assert_eq!(game.runner.choose(index).is_ok(), choices[index].open);
                }
                Ok(_) => events += 1,
            }
        }
        assert_eq!(game.load(game.runner.program().clone()), Resumed::InPlace, "{text}");
    }
    events
}

fn mangle(text: &str, below: &mut impl FnMut(usize) -> usize) -> String {
    let mut rows: Vec<&str> = text.split_inclusive('\n').collect();
    let (row, other) = (below(rows.len()), below(rows.len()));
    let start = text.floor_char_boundary(below(text.len()));
    let end = text.floor_char_boundary(start + below(12));
    match below(6) {
        0 => drop(rows.remove(row)),
        1 => rows.swap(row, other),
        2 => rows.insert(row, rows[other]),
        3 => rows = vec![&text[..start], &text[end..]],
        4 => rows = vec![&text[..end], &text[start..]],
        _ => rows = vec![&text[..start], SCRAPS[below(SCRAPS.len())], &text[start..]],
    }
    rows.concat()
}
