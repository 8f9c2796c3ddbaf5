//! Writing a card from the keyboard: its keys, its menu, completion, pasting and spelling.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::folder::{Folder, eventually, text, without_ids};

const REST: &str = "===\ntitle: Town\n---\nGuard: Welcome.\n===\ntitle: Ford\nkind: topic\ntiers: rumour 1\n---\n\
    <<declare $heard = false>>\n<<declare $ford = number($heard)>>\n===\n";

/// Opens a card, with the cursor at the end of its first line.
fn writing(body: &str) -> (Folder, Window) {
    let script = format!("title: Gate\n---\n{body}{REST}");
    let folder = Folder::with(&[("a.yarn", &script), ("characters.toml", "[Ann]\nportrait = \"merchant\"\n")]);
    let mut window = Window::open(folder.path());
    window.find("Gate");
    window.press(Key::Enter);
    (folder, window)
}

impl Window {
    fn body(&mut self) -> String {
        let script = without_ids(&text(self.editor(), "a.yarn"));
        script.split_once("---\n").unwrap().1.split_once("===").unwrap().0.into()
    }

    pub fn paste(&mut self, text: &str) {
        self.0.event(Event::Paste(text.into()));
        self.settle();
    }

    fn menu(&mut self, typed: &str) {
        self.press_with(Modifiers::COMMAND, Key::Period);
        self.enter(typed);
    }
}

#[test]
fn a_branching_talk_is_written_without_the_mouse() {
    let (_folder, mut window) = writing("Ann: Hello.\n");
    window.press(Key::Enter);
    window.write("gu");
    window.press(Key::Tab);
    window.write("Halt.");
    window.press_with(Modifiers::COMMAND, Key::Enter);
    window.write("Pay");
    window.press_with(Modifiers::COMMAND, Key::Enter);
    window.write("Here.");
    window.menu("teach heard");
    window.menu("go on to gate");
    window.menu("go on to town");
    window.press(Key::Enter);
    window.press(Key::Enter);
    window.write("Run");
    window.menu("only if knows");
    window.press_with(Modifiers::ALT, Key::ArrowUp);
    window.write("!");
    let options = "-> Run! <<if $heard>>\n-> Pay\n    Guard: Here.\n    <<set $heard to true>>\n    <<jump Town>>\n";
    assert_eq!(window.body(), format!("Ann: Hello.\nGuard: Halt.\n{options}"));
    assert!(window.has("learns: heard") && window.has("if knows: heard"));
}

#[test]
fn a_typed_name_takes_a_new_line_from_the_speaker_that_was_guessed() {
    let (_folder, mut window) = writing("Ann: Hello.\n");
    window.press(Key::Enter);
    for typed in ["Maud", ":", " Look", ":", " a {boat", " 門"] {
        window.write(typed);
    }
    assert_eq!(window.body(), "Ann: Hello.\nMaud: Look: a \\{boat 門\n");
    window.press(Key::Escape);
    assert!(window.shows("Look: a {boat 門"));
}

#[test]
fn a_pasted_manuscript_becomes_lines_in_one_step() {
    let (_folder, mut window) = writing("Ann: Hello.\n");
    window.press(Key::Enter);
    let before = window.body();
    window.paste("ANN (sad): So.\r\n\r\nBo: Well.\r\n");
    assert_eq!(window.body(), "Ann: Hello.\nAnn: So. #mood:sad\nBo: Well.\n");
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.body(), before);
}

#[test]
fn rows_are_dragged_into_order_and_a_card_is_split() {
    let (_folder, mut window) = writing("One.\nTwo.\nThree.\n");
    let (from, to) =
        (window.rect("Menu of line 3").center(), window.rect("Words of line 1").center_top() + vec2(0.0, 2.0));
    window.drag(&[from, from.lerp(to, 0.5), to]);
    assert_eq!(window.body(), "Three.\nOne.\nTwo.\n");
    window.pick("Menu of line 2", "split");
    window.enter("the count");
    assert_eq!(window.body(), "Three.\n<<jump TheCount>>\n");
    assert!(text(window.editor(), "a.yarn").ends_with("title: TheCount\n---\nOne.\nTwo.\n===\n"));
}

#[test]
fn the_variants_of_an_accent_stand_side_by_side_each_with_its_mood() {
    let (_folder, mut window) = writing("Ann: Cross.\n");
    window.menu("accent");
    let [unknown, rumour] = ["unknown", "rumour"].map(|tier| window.rect(&format!("Words of the {tier} variant")));
    assert!(unknown.right() <= rumour.left() && unknown.top() == rumour.top());
    window.fill_in("Words of the rumour variant", "Not here.");
    window.pick("Mood of the rumour variant", "angry");
    assert_eq!(
        window.body(),
        "<<if $ford >= 1>>\n    Ann: Not here. #mood:angry\n<<else>>\n    Ann: Cross.\n<<endif>>\n"
    );
}

#[test]
fn a_misspelt_word_is_mended_or_learned() {
    let (_folder, mut window) = writing("Recieve the Quellix.\n");
    window.press(Key::F7);
    eventually(|| {
        window.settle();
        window.has("Quellix")
    });
    window.click("Add “Quellix” to the word list");
    window.click_at(window.rect("Words of line 1").left_center() + vec2(20.0, 0.0), PointerButton::Secondary, 1);
    window.click("Receive");
    assert_eq!(
        (window.body(), text(window.editor(), "words.txt")),
        ("Receive the Quellix.\n".into(), "Quellix\n".into())
    );
}

#[test]
fn the_script_tab_completes_shows_errors_and_keeps_in_step_with_the_cards() {
    let (_folder, mut window) = writing("Ann: Hello.\n");
    window.pick("Menu of line 1", "show in the script");
    window.press(Key::End);
    window.press(Key::Enter);
    window.write("<<jump Nowhere>>");
    let error = format!("Beside the line: {}", window.editor().analysis().story_errors().next().unwrap().message);
    assert!(window.has(&error) && window.has("goes on to Nowhere"));
    (0.."Nowhere>>".len()).for_each(|_| window.press(Key::Backspace));
    window.write("t");
    window.press(Key::Tab);
    assert!(!window.has(&error));
    window.fill_in("Words of line 1", "Bye.");
    assert_eq!(window.body(), "Ann: Bye.\n<<jump Town>>\n");
    let shown = window.0.get_by_label("Script text").value().unwrap();
    assert_eq!(shown, text(window.editor(), "a.yarn"));
    window.find("Town");
    window.write("color: red\n");
    assert!(text(window.editor(), "a.yarn").contains("===\ncolor: red\ntitle: Town"));
}

#[test]
fn the_verb_typed_in_a_rows_menu_decides_what_is_made() {
    let (_folder, mut window) = writing("Ann: Hello.\n");
    for typed in ["costs the crown", "remember was rude", "teach the toll", "go on to the bridge"] {
        window.menu(typed);
    }
    let effects = "<<set $the_crown -= 1>>\n<<set $was_rude to true>>\n<<set $the_toll to true>>\n<<jump TheBridge>>\n";
    assert_eq!(window.body(), format!("<<declare $was_rude = false>>\nAnn: Hello.\n{effects}"));
}

#[test]
fn the_cursor_stays_in_its_line_through_a_closed_menu_and_rows_that_land_above_it() {
    let script = format!("title: Inn\nkind: hub\n---\nOne.\nTwo.\nThree.\n{REST}");
    let folder = Folder::with(&[("a.yarn", &script)]);
    let mut window = Window::open(folder.path());
    window.find("Three");
    window.press_with(Modifiers::COMMAND, Key::Period);
    window.press(Key::Escape);
    window.press(Key::Backspace);
    for (typed, mark) in [("only if came from", "!"), ("remember a long and rude remark", "?")] {
        window.menu(typed);
        window.write(mark);
    }
    assert!(window.body().contains("\nOne.\nTwo.\nThree!? <<if $last_hub == \"Inn\">>\n"), "{}", window.body());
}

#[test]
fn enter_inside_a_line_splits_it() {
    let (_folder, mut window) = writing("Ann: 門 one. Two. <<if $heard>> #loud\n");
    (0..4).for_each(|_| window.press(Key::ArrowLeft));
    window.press(Key::Enter);
    window.write("And ");
    assert_eq!(window.body(), "Ann: 門 one. <<if $heard>> #loud\nAnn: And Two. <<if $heard>>\n");
}

#[test]
fn each_line_of_a_group_has_its_speaker_and_mood() {
    let (_folder, mut window) = writing("=> Ann: Hello.\n=> Ann: Well?\n");
    window.write(" You.");
    window.pick("Mood of option 2", "angry");
    assert_eq!(window.body(), "=> Ann: Hello. You.\n=> Ann: Well? #mood:angry\n");
}

#[test]
fn a_card_made_from_a_row_lands_clear_of_a_tall_neighbour() {
    let tall = format!("title: Tall\nposition: 380,0\n---\n{}===\n", "-> Ask <<if true>>\n".repeat(7));
    let folder = Folder::with(&[("a.yarn", &format!("title: Gate\nposition: 0,0\n---\nHello.\n===\n{tall}"))]);
    let mut window = Window::open(folder.path());
    window.find("Hello");
    window.menu("go on to the bridge");
    assert!(window.rect("TheBridge card").top() > window.rect("Tall card").bottom());
}
