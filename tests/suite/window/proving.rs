//! The prover in the window.

use egui::{Key, Modifiers};

use super::Window;
use crate::folder::{Folder, text};

const STORY: &str = "title: Start\nposition: 0,0\n---\n-> Listen\n    <<set $heard to true>>\n    <<set $village += 2>>\n-> Rob\n    <<set $village -= 3>>\n\
    -> Swim\n    <<stop>>\n<<jump Gate>>\n===\n\
    title: Gate\nposition: 400,0\n---\nAt the gate.\nThey use star-iron.\n-> Bribe <<if $village > 5>>\n    <<jump Vault>>\n-> Knock\n    <<jump End>>\n===\n\
    title: Vault\nposition: 800,300\n---\nGold.\n<<jump End>>\n===\ntitle: End\ntags: ending\nposition: 800,0\n---\nOver.\n===\n\
    title: Blades\nkind: topic\ntiers: rumour 1\nposition: 0,400\n---\n<<declare $heard = false>>\n<<declare $blades = number($heard)>>\n===\n\
    title: Village\nkind: goal\nposition: 400,400\n---\n<<declare $village = 0>>\n===\n";

fn open() -> (Folder, Window) {
    let folder = Folder::with(&[("a.yarn", STORY), ("cartouche.toml", "format = 1\n[start]\nnode = \"Start\"\n")]);
    let mut window = Window::open(folder.path());
    window.find(">Prove after each edit");
    window.wait_for("3 findings");
    (folder, window)
}

#[test]
fn findings_come_after_edits_and_replay_and_can_be_waived() {
    let (_folder, mut window) = open();
    assert!(window.has("No playthrough reaches Vault.") && window.has("This option is never open: “Bribe”"));
    window.find("End");
    window.click("After choosing “Swim”, a player can be left with no ending.");
    assert!(window.has("Play on") && window.0.state().game().unwrap().talk().is_none());

    window.press(Key::F4);
    assert!(window.has("Words of line 1") && window.shows("Gold."));
    window.find("Gate");
    window.pick("Menu of line 2", "assumes heard");
    assert!(text(window.editor(), "a.yarn").contains("They use star-iron. #assumes:heard"));
    window.wait_for("4 findings");
    window.click("Replay");
    assert_eq!(window.spoken(), Some("They use star-iron."));
    window.press(Key::Escape);
    window.find(">Proof and charts");
    assert!(window.shows("1 leak.") && window.shows("1 trap.") && window.shows("7 of 9."));

    window.pick("Waive leak", "She guesses");
    assert!(text(window.editor(), "a.yarn").contains("waive: leak They use star-iron. -- She guesses"));
    assert!(window.shows("Waived, since: She guesses"));
    window.pick("assumes Heard", "nothing");
    window.wait_for("Not asked.");
    assert!(!text(window.editor(), "a.yarn").contains("#assumes"));
}

#[test]
fn a_line_says_what_can_be_true_and_takes_the_writer_there() {
    let (_folder, mut window) = open();
    window.find("Gate");
    window.click("Words of line 2");
    window.press_with(Modifiers::SHIFT, Key::F9);
    window.wait_for("Sometimes: Heard");
    for name in ["Village: -3 to 2", "Blades: nothing to rumour", "Can lead here: Rob", "Never leads here: Swim"] {
        assert!(window.has(name), "{name}: {:?}", window.names());
    }
    window.pick("Condition of the way", "$village < 0");
    window.click("Take me there");
    window.wait_for("Played here in 1 choice");
    window.click("Its choices");
    assert!(window.has("Rob"));
    window.press(Key::Escape);
    let game = window.0.state().game().unwrap();
    assert_eq!((window.spoken(), game.count_of("$village")), (Some("They use star-iron."), -3.0));

    window.press(Key::Escape);
    window.find("Vault");
    window.wait_for("No playthrough reaches this line.");
}

#[test]
fn random_playthroughs_are_charted() {
    let (_folder, mut window) = open();
    window.find(">Play at random");
    window.wait_for("The median of 200 playthroughs is 5 steps.");
    assert!(window.shows("No ending, after Start: ") && window.has("Gold.: Vault  ·  never"));
}

#[test]
fn a_finding_quotes_its_condition_in_the_words_of_the_cards() {
    let (folder, mut window) = open();
    folder.change("a.yarn", "At the gate.\n", "At the gate. <<if $blades >= 1 or not $heard>>\n");
    window.wait_for("“Blades: rumour or does not know: heard” is always true here.");
}
