//! Gestures on the graph, and typing in the inspector.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};

use super::Window;
use crate::folder::{Folder, text, without_ids};

const SCRIPT: &str = "title: Gate\nposition: 0,0\n---\nAnn: Halt.\n-> Pay\n-> Run\n===\n\ntitle: Town\nposition: 400,0\n---\nAnn: Welcome.\n===\n";

fn open() -> (Folder, Window) {
    let folder = Folder::with(&[("a.yarn", SCRIPT), ("characters.toml", "[Ann]\n[Bo]\n")]);
    let window = Window::open(folder.path());
    (folder, window)
}

impl Window {
    fn script(&mut self) -> String {
        without_ids(&text(self.editor(), "a.yarn"))
    }

    fn socket(&self, name: &str) -> Pos2 {
        self.rect(name).center()
    }

    fn grip(&self, title: &str) -> Pos2 {
        self.rect(&format!("{title} card")).center_top() + vec2(0.0, 12.0)
    }
}

#[test]
fn cards_are_wired_unwired_added_and_deleted() {
    let (_folder, mut window) = open();
    let socket = window.socket("Exit 2 of Gate");
    window.drag(&[socket, socket + vec2(30.0, 0.0), window.grip("Town")]);
    let wired = SCRIPT.replace("-> Run\n", "-> Run\n    <<jump Town>>\n");
    assert_eq!(window.script(), wired);
    let entrance = window.rect("Town card").left_top() + vec2(0.0, 18.0);
    window.click_at(socket.lerp(entrance, 0.5), PointerButton::Primary, 1);
    window.press(Key::Delete);
    assert_eq!(window.script(), SCRIPT);
    window.press_with(Modifiers::COMMAND, Key::Z);

    window.click_at(window.grip("Gate") + vec2(0.0, 250.0), PointerButton::Primary, 2);
    window.write("New words.");
    assert!(
        window.script().starts_with(&wired) && window.script().ends_with("---\nNew words.\n===\n"),
        "{}",
        window.script()
    );
    for title in ["Talk", "Town"] {
        window.click_at(window.grip(title), PointerButton::Primary, 1);
        window.press(Key::Delete);
    }
    assert_eq!(window.script(), SCRIPT.split_once("\ntitle: Town").unwrap().0);
}

#[test]
fn a_drag_moves_a_card_unless_it_is_cancelled() {
    let (_folder, mut window) = open();
    let path = [window.grip("Town"), window.grip("Town") + vec2(0.0, 100.0), window.grip("Town") + vec2(0.0, 200.0)];
    for (modifiers, key) in [(Modifiers::NONE, Key::Escape), (Modifiers::COMMAND, Key::Z)] {
        window.hold_down(&path);
        window.press_with(modifiers, key);
        window.let_go(path[2]);
        assert_eq!(window.script(), SCRIPT, "{key:?}");
    }
    window.drag(&path);
    let zoom = (window.grip("Town").x - window.grip("Gate").x) / 400.0;
    assert_eq!(window.script(), SCRIPT.replace("400,0", &format!("400,{}", (200.0 / zoom).round())));
}

#[test]
fn a_talk_is_typed_from_the_keyboard_and_letters_are_no_shortcuts_there() {
    let (_folder, mut window) = open();
    window.press(Key::ArrowRight);
    window.press(Key::ArrowRight);
    window.press(Key::Enter);
    window.press(Key::Enter);
    window.write("bo:");
    window.press(Key::N);
    window.write(" No ");
    window.enter("thanks. #2");
    window.enter("As you like.");
    window.press(Key::Backspace);
    window.write("!");
    assert_eq!(window.script(), SCRIPT.replace("Welcome.\n", "Welcome.\nBo: No thanks. \\#2\nAnn: As you like.!\n"));
}

#[test]
fn a_problem_leads_to_its_place_where_it_can_be_mended() {
    let folder = Folder::with(&[("a.yarn", SCRIPT), ("b.yarn", "title: Far\n---\nHi.\n<<jump Town\n===\n")]);
    let mut window = Window::open(folder.path());
    let message = window.editor().analysis().diagnostics[0].message.clone();
    window.click(&message);
    window.press(Key::End);
    window.write(">>");
    assert_eq!(text(window.editor(), "b.yarn"), "title: Far\n---\nHi.\n<<jump Town>>\n===\n");
    assert!(window.shows("No problems"));
}

#[test]
fn a_bare_slash_leads_with_what_can_be_added_and_begins_the_typing() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.find("An empty meadow");
    window.press(Key::Enter);
    window.write("/");
    assert!(window.rect("Teach a fact…").top() < window.rect("Move up").top());
    window.click("Teach a fact…");
    window.enter("the ford");
    assert!(text(window.editor(), "story/main.yarn").contains("<<set $the_ford to true>>"));
}

#[test]
fn the_empty_line_that_added_a_battle_goes_when_its_card_is_left() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.find("An empty meadow");
    window.press(Key::Enter);
    window.write("/");
    window.enter("fight a battle");
    assert!(window.has("Words of line 2"));
    window.find("Somebody ought to paint");
    let script = without_ids(&text(window.editor(), "story/main.yarn"));
    assert!(script.contains("ask the way.\n<<battle war-band>>\n==="), "{script}");
}
