//! Work on many cards at once, and the panels that look across the whole story.

use cartouche_editor::operations::Template;
use egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::Window;
use crate::folder::{Folder, text, texts};

const SCRIPT: &str = "title: Gate\nposition: 0,0\n---\nAnn: The toll.\n<<jump Town>>\n===\n\n\
    title: Town\nposition: 400,0\n---\nAnn: No toll.\n===\n";

fn open() -> (Folder, Window) {
    let folder = Folder::with(&[("a.yarn", SCRIPT), ("b.yarn", ""), ("characters.toml", "[Ann]\n[Bo]\n")]);
    let window = Window::open(folder.path());
    (folder, window)
}

#[test]
fn swept_cards_are_coloured_clustered_and_moved_to_another_script() {
    let (_folder, mut window) = open();
    let all = window.rect("Gate card").union(window.rect("Town card")).expand(20.0);
    window.drag(&[all.max, all.center(), all.min]);
    window.pick("Colour", "red");
    window.pick("Cluster", "Act one");
    assert_eq!(text(window.editor(), "a.yarn").matches("color: red\ncluster: Act one\n").count(), 2);
    window.0.event(Event::Cut);
    let mut copied = None;
    for _ in 0..3 {
        window.0.step();
        let commands = &window.0.output().platform_output.commands;
        copied = copied.or(commands.iter().find_map(|command| match command {
            egui::OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        }));
    }
    window.click("b");
    window.paste(&copied.unwrap());
    assert!(
        text(window.editor(), "a.yarn").trim().is_empty() && text(window.editor(), "b.yarn").contains("<<jump Town>>")
    );
    assert!(window.has("Gate card") && window.has("Town card") && window.shows("No problems"));
}

#[test]
fn cards_with_no_positions_are_laid_out_apart_and_the_minimap_moves_the_view() {
    let card = |index: usize| format!("title: C{index}\n---\nHi.\n<<jump C{}>>\n===\n", (index + 1).min(29));
    let folder = Folder::with(&[("a.yarn", &(0..30).map(card).collect::<String>())]);
    let mut window = Window::open(folder.path());
    assert!(window.rect("C0 card").right() < window.rect("C1 card").left() && !window.has("C28 card"));
    window.click_at(window.rect("The whole graph").right_center() - vec2(12.0, 0.0), PointerButton::Primary, 1);
    assert!(window.has("C28 card") && !window.has("C1 card") && window.editor().unsaved().is_empty());
}

#[test]
fn replace_all_is_one_step() {
    let (_folder, mut window) = open();
    window.press_with(Modifiers::COMMAND, Key::F);
    window.write("toll");
    window.wait_for("No toll.");
    window.fill_in("Replace with", "fee");
    window.click("Replace all");
    assert_eq!(text(window.editor(), "a.yarn"), SCRIPT.replace("toll", "fee"));
    window.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(text(window.editor(), "a.yarn"), SCRIPT);
}

#[test]
fn a_character_has_a_page_with_their_lines_and_a_clashing_name_is_refused() {
    let (_folder, mut window) = open();
    window.click("Ann");
    assert!(window.has("The toll.") && window.has("No toll."));
    window.fill_in("Faction", "The crown");
    window.pick("Add a field", "Voice");
    window.write("Low");
    let before = texts(window.editor());
    window.fill_in("Name", "Bo");
    window.press(Key::Enter);
    assert!(window.shows("already has a character called Bo") && texts(window.editor()) == before);
    window.fill_in("Name", "Anna");
    window.press(Key::Enter);
    let anna = window.editor().project().character("Anna").unwrap().clone();
    assert_eq!((anna.faction.as_str(), anna.fields["Voice"].as_text()), ("The crown", Some("Low")));
    assert_eq!(text(window.editor(), "a.yarn"), SCRIPT.replace("Ann", "Anna"));
}

#[test]
fn the_review_filters_by_status_and_by_open_comments() {
    let (_folder, mut window) = open();
    window.find("Gate");
    window.pick("Status", "final");
    window.find("Town");
    window.press_with(Modifiers::COMMAND, Key::M);
    window.enter("Too curt?");
    window.press_with(Modifiers::COMMAND, Key::Num9);
    window.click("Bo");
    let listed = |window: &Window| ["Gate", "Town"].map(|title| window.has(title));
    window.click("Only final");
    assert_eq!(listed(&window), [true, false]);
    window.click("Only final");
    window.click("Only with open comments");
    assert_eq!(listed(&window), [false, true]);
    window.click("Resolve “Too curt?”");
    assert!(listed(&window) == [false; 2] && text(window.editor(), "a.yarn").contains("resolved: Too curt?"));
}

#[test]
fn a_topic_and_its_fact_are_made_in_the_panel_and_a_warning_is_waived_where_it_stands() {
    let (_folder, mut window) = open();
    window.press_with(Modifiers::COMMAND, Key::Num7);
    window.pick("New topic", "the ford");
    window.pick("Add a fact to The ford", "waded");
    window.pick("Waive fact-never-used", "For act two");
    window.find("Gate");
    window.pick("Teach a fact", "waded");
    assert_eq!((window.editor().analysis().diagnostics.len(), window.editor().analysis().waived.len()), (0, 1));
    window.find("Town");
    window.pick("Menu of line 1", "only if knows");
    window.press_with(Modifiers::COMMAND, Key::Num7);
    assert!(window.has("Waded is tested in Town"));
    window.click("Waded is learned in Gate");
    assert!(window.has("learns: waded"));
}

#[test]
fn a_double_click_on_the_story_map_goes_into_the_card() {
    let folder = Folder::of(Template::Sample);
    let mut window = Window::open(folder.path());
    let dilemma = window.editor().analysis().dilemmas[0].title.clone();
    window.press_with(Modifiers::COMMAND, Key::Num6);
    let stop = format!("Moral choice {dilemma}");
    window.wait_for(&stop);
    window.click_at(window.rect(&stop).center(), PointerButton::Primary, 2);
    assert!(window.has(&format!("{dilemma} card")) && window.shows("WHAT DEPENDS ON THIS CHOICE"));
}
