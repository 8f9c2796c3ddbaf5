//! From nothing to a played, saved and reopened game, with the mouse and the keyboard alone.

use cartouche_formats::Value;
use cartouche_formats::map::{Cell, LayerId};
use egui::{Key, Modifiers, PointerButton, vec2};

use super::Window;
use crate::folder::{Folder, text, texts, without_ids};

#[test]
fn make_paint_place_wire_play_undo_save_and_reopen() {
    let (first, home) = (Folder::starter(), Folder::with(&[]));
    let mut window = Window::open(first.path());
    window.press_with(Modifiers::COMMAND, Key::N);
    window.write("Ford");
    window.fill_in("In folder", home.path().to_str().unwrap());
    window.click("Create");
    assert_eq!(window.editor().project().name(), "Ford");

    // A forest, a lake and a hill.
    for (paint, x) in [("Paint trees", 4), ("Paint water", 11), ("Raise the ground", 18)] {
        window.click(paint);
        window.drag(&[window.cell(x, 4), window.cell(x + 2, 5)]);
    }
    let map = window.editor().project().map("meadow").unwrap().clone();
    let at = |layer: LayerId, x: i32| map.get(layer, Cell::new(x, 4)).to_string();
    assert_eq!([at(LayerId::COVER, 5), at(LayerId::GROUND, 12), at(LayerId::HEIGHT, 19)], ["trees", "water", "2"]);

    // A guard, whose talk teaches a fact and is wired to a moral choice.
    window.click("Entities page");
    window.click("Place guard");
    window.click_at(window.cell(7, 11), PointerButton::Primary, 1);
    window.click("Write a talk");
    window.write("The bridge is rotten.");
    window.pick("Teach a fact", "rotten bridge");
    let beside = window.rect("Guard card").right_top() + vec2(130.0, 20.0);
    window.drag(&[window.rect("Exit 1 of Guard").center(), beside - vec2(20.0, 0.0), beside]);
    window.write("Do we warn the carters?");
    window.pick("Kind of card", "moral");
    window.press(Key::F2);
    window.enter("the warning");
    window.click("Add an option");
    window.enter("Warn them.");
    window.write("Keep the toll coming.");
    window.pick("Serve or cost a goal under option 1", "village");
    window.pick("Serve or cost a goal under option 1", "crown");
    window.click("Less: Crown");
    window.pick("Serve or cost a goal under option 2", "serves crown");
    let script = without_ids(&text(window.editor(), "story/main.yarn"));
    let guard = "Guard: The bridge is rotten.\n<<set $rotten_bridge to true>>\n<<jump TheWarning>>\n";
    let choice = "Guard: Do we warn the carters?\n-> Warn them.\n    <<set $village += 1>>\n    <<set $crown -= 1>>\n\
                  -> Keep the toll coming.\n    <<set $crown += 1>>\n";
    assert!(script.contains(guard) && script.contains(choice) && script.contains("kind: dilemma"), "{script}");

    // The pedlar has a line for those who know.
    window.find("Somebody ought to paint");
    window.pick("Menu of line 1", "only if does not know");
    window.press(Key::Enter);
    window.write("So you have heard about the bridge.");
    window.pick("Menu of line 2", "only if knows");
    assert_eq!(window.editor().analysis().error_count(), 0);

    window.press(Key::F5);
    window.read_on();
    window.walk_up_to(13, 11);
    assert!(window.spoken().unwrap().starts_with("Nothing here yet"));
    window.read_on();
    window.click("Good day.");
    window.walk_up_to(7, 11);
    assert_eq!(window.spoken(), Some("The bridge is rotten."));
    window.read_on();
    window.read_line();
    window.press(Key::Num1);
    let goals = ["$village", "$crown"].map(|goal| window.0.state().game().unwrap().runner().get(goal));
    assert_eq!(goals, [Some(Value::Number(1.0)), Some(Value::Number(-1.0))]);
    window.walk_up_to(13, 11);
    assert_eq!(window.spoken(), Some("So you have heard about the bridge."));

    // An edit, and its undoing, show in the running game.
    window.click("Edit the card Pedlar");
    window.fill_in("Words of line 2", "Mind the bridge.");
    assert_eq!(window.spoken(), Some("Mind the bridge."));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.spoken(), Some("So you have heard about the bridge."));

    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(window.has("Saved"));
    let saved = texts(window.editor());
    window.press_with(Modifiers::COMMAND, Key::O);
    window.enter(first.path().to_str().unwrap());
    assert!(texts(window.editor()) != saved);
    window.click("File menu");
    window.click("Ford");
    assert_eq!(texts(window.editor()), saved);
}
