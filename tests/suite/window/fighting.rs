//! The battle panels, and a battle fought with the mouse.

use cartouche_editor::operations::Template;
use egui::{Key, PointerButton};

use super::Window;
use crate::folder::{Folder, eventually, text};

impl Window {
    pub fn wait_until_shown(&mut self, part: &str) {
        eventually(|| {
            self.settle();
            self.shows(part)
        });
    }
}

#[test]
fn a_hovered_battlefield_is_rerolled_kept_and_fought_a_thousand_times() {
    let folder = Folder::starter();
    folder.write("packs/ours/pack.toml", "[armies]\nescort.stacks = [{ unit = \"knight\", count = 9 }]\nwar-band.stacks = [{ unit = \"wolf\", count = 1 }]\n");
    let mut window = Window::open(folder.path());
    window.click("Battlefield tab");
    window.click_at(window.cell(6, 6), PointerButton::Primary, 1);
    assert!(window.has("The battlefield at 6, 6"));
    window.click("Reroll");
    window.click("Keep");
    folder.run("battlefield . meadow --at 6,6 --name same --seed 1").succeeded();
    assert_eq!(text(window.editor(), "maps/meadow 6-6.toml"), folder.read("maps/same.toml"));
    window.click("Battle tab");
    window.click("Fight this 1,000 times");
    window.wait_until_shown("Attacker wins 100.0%");
    window.click("In every biome");
    assert!(window.has("The layout in Desert") && window.has("The layout in Snow"));
}

#[test]
fn a_spell_is_made_of_effects_and_a_unit_is_changed_in_its_table() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.click("Troops tab");
    window.fill_in("Health of wolf", "33");
    window.press(Key::Enter);
    window.click("Spells");
    window.pick("New spell", "Quake");
    window.pick("Add to Effects, in order", "stun");
    let pack = window.editor().art().definitions().clone();
    assert_eq!(pack.units["wolf"].health, 33);
    assert_eq!(
        pack.spells["quake"].effects.iter().map(ToString::to_string).collect::<Vec<_>>(),
        ["heals 28", "stuns for 1 turn"]
    );
}

#[test]
fn a_stage_is_deployed_fought_and_won_on_the_screen() {
    let folder = Folder::of(Template::Sample);
    let mut window = Window::open(folder.path());
    window.click("first barge");
    window.press(Key::F6);
    window.click("Begin the battle");
    window.wait_until_shown("Card of Knight");
    window.wait_until_shown("Defend");
    // The field lies within its scenery.
    let cell = |window: &Window, x: i32, y: i32| window.cell(x + 10, y + 8);
    window.click_at(cell(&window, 5, 4), PointerButton::Primary, 1);
    window.wait_until_shown("Defend");
    window.press(Key::D);
    window.wait_until_shown("Turn 1: 12 archer");
    window.wait_until_shown("Volley");
    window.0.hover_at(cell(&window, 9, 3));
    window.wait_until_shown(" damage, ");
    window.click("Win");
    window.wait_until_shown("Victory");
    window.click("On to the next part");
    assert!(window.spoken().unwrap().starts_with("One down."));
    (0..2).for_each(|_| window.read_on());
    window.wait_until_shown("Deploy Part 2");
    window.click("Lose");
    window.wait_until_shown("Defeat");
}
