//! The preview's tools, the inbox and the player, with mouse and keys.

use cartouche_formats::Value;
use cartouche_runtime::player::Player;
use cartouche_runtime::save::{Home, Session};
use cartouche_runtime::world::Start;
use egui::{Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Window;
use crate::folder::{Folder, eventually, text};
use crate::playtests::{build, story};

const SHOP: &str = "<<declare $gold = 0>>\nOne.\nTwo.\n<<set $gold += 1>>\nThree.\nWell?\n-> Buy <<if $gold >= 2>>\n    Sold.\n-> Leave";

fn gold(window: &Window) -> Option<Value> {
    window.0.state().game()?.runner().get("$gold")
}

#[test]
fn a_tester_breaks_steps_back_sets_a_variable_and_keeps_it_as_a_preset() {
    let folder = story(SHOP);
    let mut window = Window::open(folder.path());
    window.press(Key::F5);
    window.click("Break on Gold");
    (0..2).for_each(|_| window.read_on());
    assert!(window.shows("Stopped: Gold changed from 0 to 1."));
    window.press(Key::F10);
    assert_eq!((window.spoken(), gold(&window)), (Some("Two."), Some(Value::Number(0.0))));
    window.click("Break on Gold");
    (0..2).for_each(|_| window.read_on());
    window.read_line();
    assert!(window.shows("(gold is 1)"));
    window.click("More: Gold");
    window.click("Buy");
    assert_eq!(window.spoken(), Some("Sold."));
    window.pick("Preset", "rich");
    window.press(Key::F5);
    assert_eq!((window.spoken(), gold(&window)), (Some("One."), Some(Value::Number(2.0))));
}

#[test]
fn what_was_read_before_a_restart_is_skipped() {
    let folder = story(SHOP);
    let mut window = Window::open(folder.path());
    window.press(Key::F5);
    window.read_on();
    window.click("Skip seen text");
    window.press(Key::F5);
    window.read_line();
    assert_eq!(window.spoken(), Some("Three."));
}

#[test]
fn play_begins_and_stops_at_chosen_lines_and_a_click_edits_the_one_on_show() {
    let folder = story(SHOP);
    let mut window = Window::open(folder.path());
    window.click("Story layout");
    window.pick("Menu of line 3", "break here");
    window.pick("Menu of line 2", "play from this");
    assert_eq!(window.spoken(), Some("Two."));
    window.read_on();
    window.click("Play on");
    window.click("Edit this line");
    window.write("!");
    assert_eq!(window.spoken(), Some("Three.!"));
    window.editor().save().unwrap();
    folder.change("story/test.yarn", "Three", "Four");
    eventually(|| {
        window.settle();
        window.spoken().unwrap().contains("Four")
    });
}

#[test]
fn a_report_is_written_with_one_key_and_replays_from_the_inbox() {
    let folder = story(SHOP);
    let mut window = Window::open(folder.path());
    window.press(Key::F5);
    window.read_on();
    window.press(Key::F8);
    window.settle();
    window.enter("Two is too few");
    window.press(Key::F5);
    window.click("Reports tab");
    window.wait_until_shown("The tester's screen");
    window.click("Confirmed");
    window.pick("Keep as a test", "two");
    folder.run("test tests/two.run").succeeded();
    assert!(window.has("Two is too few") && folder.read("reports/status.json").contains("confirmed"));
    window.click("Replay");
    assert!(window.spoken() == Some("Two.") && window.has("Menu of line 2"));
}

#[test]
fn a_command_and_its_arguments_are_picked_and_a_team_declares_its_own() {
    let folder = story("One.");
    let mut window = Window::open(folder.path());
    window.find(">project settings");
    window.pick("Declare a command", "shake");
    window.pick("Add an argument to shake", "who");
    window.pick("who: Text", "character");
    window.click("Story layout");
    let more = "Add a condition, a memory or a command";
    window.pick(more, "shake");
    window.pick("Who of shake", "pedlar");
    window.pick(more, "move an entity");
    window.pick("To of move", "3,4");
    window.pick(more, "give brass lamp");
    window.pick("Count of give", "2");
    let script = text(window.editor(), "story/test.yarn");
    assert!(script.contains("<<shake Pedlar>>\n<<move party 3,4>>\n<<give brass_lamp 2>>"), "{script}");
    assert_eq!(window.editor().analysis().diagnostics, []);
}

fn harness<App: eframe::App + 'static>(
    folder: &Folder,
    size: egui::Vec2,
    wrap: impl FnOnce(Player) -> App,
) -> Harness<'static, App> {
    let session = Session::open(build(folder), Home::at(folder.join(".home")), "Ann", &Start::Beginning, 1);
    let builder = Harness::builder().with_size(size).with_step_dt(0.1).wgpu();
    builder.build_eframe(|context| {
        wrap(Player::new(&context.egui_ctx, context.wgpu_render_state.clone().unwrap(), session))
    })
}

#[test]
fn the_players_menu_rewinds_and_keeps_profiles_apart() {
    let folder = story("<<jump Camp>>\n===\ntitle: Camp\nkind: hub\n---\n-> North\n    Pedlar: Cold.\n-> South");
    let mut player = harness(&folder, vec2(1100.0, 680.0), |player| player);
    let act = |player: &mut Harness<'_, Player>, key: Option<Key>, names: &[&str]| {
        key.into_iter().for_each(|key| player.key_press(key));
        for name in names {
            player.run_steps(3);
            player.get_all_by_label(name).last().unwrap().click();
        }
        player.run_steps(3);
        player.state().game().sight().to_string()
    };
    act(&mut player, None, &["Talk to Pedlar"]);
    assert!(player.query_by_label("South").is_none());
    assert_eq!(act(&mut player, None, &["North"]), "the line “Pedlar: Cold.” in Camp");
    act(&mut player, Some(Key::Escape), &["Profile name"]);
    player.event(egui::Event::Text("Bo".into()));
    assert_eq!(act(&mut player, None, &["New profile"]), "a choice in Camp");
    assert_eq!(act(&mut player, Some(Key::Escape), &["Ann"]), "the line “Pedlar: Cold.” in Camp");
    assert_eq!(act(&mut player, Some(Key::M), &["Rewind to Camp"]), "a choice in Camp");
}

/// The player, in the part of a window that the preview has.
struct Placed(Player, egui::Rect);

impl eframe::App for Placed {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.0.ui(&mut ui.new_child(egui::UiBuilder::new().max_rect(self.1)), frame);
    }
}

#[test]
fn the_preview_and_the_player_draw_the_same_pixels() {
    let folder = story("<<join Pedlar>>\nPedlar: The [b]same[/b] in both.");
    folder.change("maps/meadow.toml", "\n[layers]", "sight = 6\n[layers]");
    let mut window = Window::open(folder.path());
    window.press(Key::F5);
    // Begun again in this layout, so that its camera has no way to travel.
    window.press(Key::F5);
    let rect = window.rect("Game");
    let mut player = harness(&folder, vec2(1400.0, 900.0), |player| Placed(player, rect));
    window.0.run_steps(90);
    player.run_steps(90);
    let pencil = window.rect("Edit this line");
    let [ours, theirs] = [window.0.render(), player.render()].map(|picture| {
        let inside = |(x, y, _): &(u32, u32, _)| {
            let point = egui::pos2(*x as f32, *y as f32);
            rect.shrink(1.0).contains(point) && !pencil.contains(point)
        };
        Vec::from_iter(picture.unwrap().enumerate_pixels().filter(inside).map(|(.., pixel)| pixel.0))
    });
    assert!(theirs.iter().collect::<std::collections::HashSet<_>>().len() > 10_000);
    // A letter lies elsewhere in each one's atlas, which can round an edge of it the other way.
    let gaps = ours.as_flattened().iter().zip(theirs.as_flattened()).map(|(one, other)| one.abs_diff(*other));
    assert!(gaps.clone().max() <= Some(1) && gaps.filter(|gap| *gap > 0).count() < 10);

    window.pick("Resolution", "1920x1080");
    assert_eq!(window.rect("Game").size().x / window.rect("Game").size().y, 16.0 / 9.0);
}
