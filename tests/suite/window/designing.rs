//! The designers' panels and dialogs.

use cartouche_formats::map::{Cell, LayerId};
use egui::{Key, Modifiers, PointerButton, vec2};

use super::Window;
use crate::designers::art::png;
use crate::folder::{Folder, eventually, text};

impl Window {
    fn click_cell(&mut self, x: i32, y: i32) {
        self.click_at(self.cell(x, y), PointerButton::Primary, 1);
    }

    fn set_number(&mut self, name: &str, typed: &str) {
        self.fill_in(name, typed);
        self.press(Key::Enter);
    }
}

#[test]
fn a_dropped_picture_becomes_a_kind_of_entity_with_a_field_of_its_own() {
    let (folder, desktop) = (Folder::starter(), Folder::with(&[]));
    desktop.write("Old idol.png", png(48, 96, |_, _| [200, 40, 200, 255]));
    let mut window = Window::sized(folder.path(), None, vec2(1400.0, 1200.0), 1.0);
    window.drop_file(&desktop.join("Old idol.png"));
    window.click("Add");
    window.set_number("Scale", "150");
    window.click("Entity kinds");
    window.pick("New entity kind", "Idol");
    window.pick("Sprite", "old idol");
    window.pick("Add a field", "Gold");
    window.pick("Gold", "Number");
    window.click("Entities page");
    window.fill_in("Find in the palette", "idol");
    window.click("Place idol");
    window.click_cell(6, 6);
    window.set_number("Gold", "25");
    window.press_with(Modifiers::COMMAND, Key::S);
    assert!(folder.read("maps/meadow.toml").contains("{ kind = \"idol\", x = 6, y = 6, fields = { gold = 25 } }"));
    let editor = folder.open();
    assert_eq!(
        (
            editor.art().sprite(&editor.art().entity_kind("idol").unwrap().sprite).scale,
            &editor.analysis().diagnostics[..]
        ),
        (1.5, &[][..])
    );
}

#[test]
fn a_new_biome_is_made_in_the_pack_editor_and_painted() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.click("Art tab");
    window.click("Biomes");
    window.pick("New biome", "Salt marsh");
    window.pick("Add a sprite to Trees", "palm");
    window.fill_in("Water", "#102030");
    window.click("Biomes page");
    window.click("Paint the salt marsh biome");
    window.click_cell(6, 6);
    let biome = window.editor().art().biome("salt-marsh").unwrap().clone();
    assert!(biome.water.0 == [16, 32, 48] && biome.covers["trees"].sprites.contains(&"palm".into()));
    assert_eq!(window.cells_with("meadow", LayerId::BIOME, "salt-marsh").len(), 9);
}

#[test]
fn a_dropped_sheet_becomes_a_layer_of_tiles_that_can_be_locked() {
    let (folder, desktop) = (Folder::starter(), Folder::with(&[]));
    desktop.write("floors.png", png(64, 32, |x, y| [x as u8 * 4, y as u8 * 8, 0, 255]));
    let mut window = Window::open(folder.path());
    window.drop_file(&desktop.join("floors.png"));
    ["Tile sheet", "Add", "Create"].into_iter().for_each(|name| window.click(name));
    window.click_at(window.rect("Tile sheet").right_bottom() - vec2(4.0, 4.0), PointerButton::Primary, 1);
    window.click_cell(6, 6);
    window.click("Lock the floors layer");
    window.click_cell(12, 6);
    assert!(window.shows("The floors layer is locked"));
    let layer = window.editor().project().map("meadow").unwrap().find_layer("floors").unwrap();
    assert_eq!(window.cells_with("meadow", layer, "3,1").len(), 1);
}

#[test]
fn several_entities_are_edited_at_once_and_a_link_shows_in_the_world() {
    let folder = Folder::starter();
    folder.run("generate landscape . --name isle --size 24x24 --seed 1").succeeded();
    let mut window = Window::open(folder.path());
    window.click("Entities page");
    window.fill_in("Find in the palette", "tower");
    window.click("Place tower");
    [6, 9].into_iter().for_each(|x| window.click_cell(x, 5));
    window.press(Key::R);
    window.drag(&[window.cell(4, 7), window.cell(11, 3)]);
    window.click("Blue team");
    window.pick("Map", "isle");
    assert_eq!(
        text(window.editor(), "maps/meadow.toml").matches("fields = { map = \"isle\", team = \"#3a6cc8\" }").count(),
        2
    );
    window.click("World tab");
    assert!(window.has("Tower leads to isle"));
    window.click("Open the map isle");
    assert!(window.has("24 × 24 squares") && window.has("Map canvas"));
}

#[test]
fn a_piece_is_pasted_on_a_generated_map_which_is_then_resized() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.click("Paint wall");
    window.press(Key::B);
    window.click_cell(6, 6);
    window.press(Key::W);
    window.click_cell(6, 6);
    window.click("Save as a stamp");
    window.enter("fort");
    let copied = text(window.editor(), "stamps/fort.toml");
    window.click("New map…");
    window.write("isle");
    ["Generated", "Create"].into_iter().for_each(|name| window.click(name));
    eventually(|| {
        window.settle();
        window.editor().project().map("isle").is_some()
    });
    window.paste(&copied);
    window.click_cell(20, 20);
    window.click("Resize…");
    window.enter("3");
    let walls = window.cells_with("isle", LayerId::COVER, "wall");
    assert!(walls.len() == 9 && walls.contains(&Cell::new(23, 20)) && window.has("51 × 36 squares"), "{walls:?}");
    assert!(!window.cells_with("isle", LayerId::GROUND, "road").is_empty());
}

#[test]
fn the_minimap_moves_the_view_and_the_look_is_kept_in_the_manifest() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    assert!(!window.has("Minimap of the map"));
    window.0.hover_at(window.cell(12, 9));
    window.0.event(egui::Event::Zoom(2.0));
    window.settle();
    let minimap = window.rect("Minimap of the map");
    window.click_at(minimap.lerp_inside([4.5 / 24.0, 4.5 / 18.0]), PointerButton::Primary, 1);
    assert!(window.cell(4, 4).distance(window.rect("Map canvas").center()) < 20.0);
    window.press(Key::Num3);
    eventually(|| {
        window.settle();
        window.shows("cannot be reached from the start")
    });
    window.click("Look and quality");
    window.set_number("Vignette", "0.3");
    assert!(text(window.editor(), "cartouche.toml").contains("vignette = 0.3\n"));
}

#[test]
fn a_lost_device_closes_the_window_and_every_edit_is_offered_back() {
    let folder = Folder::starter();
    let launch = cartouche::Launch::new(folder.path(), Default::default(), None).unwrap();
    let mut device: Option<wgpu::Device> = None;
    let mut window =
        Window(egui_kittest::Harness::builder().with_size(vec2(1400.0, 900.0)).wgpu().build_eframe(|context| {
            let gpu = context.wgpu_render_state.clone().unwrap();
            device = Some(gpu.device.clone());
            launch.start(&context.egui_ctx, gpu)
        }));
    window.settle();
    window.click("Paint wall");
    window.click_cell(4, 4);
    window.hold_down(&[window.cell(10, 4), window.cell(14, 4)]);
    let (edited, device) = (text(window.editor(), "maps/meadow.toml"), device.unwrap());
    device.destroy();
    let _ = device.poll(wgpu::PollType::wait_indefinitely());
    window.0.step();
    assert!(
        window.0.output().viewport_output[&egui::ViewportId::ROOT].commands.contains(&egui::ViewportCommand::Close)
    );
    drop(window);
    let mut editor = folder.open();
    assert!(text(&editor, "maps/meadow.toml") != edited);
    editor.resolve_recovery(true).unwrap();
    assert_eq!(text(&editor, "maps/meadow.toml"), edited);
}

#[test]
fn a_block_of_tiles_is_stamped_on_the_chosen_layer_alone_and_outlives_an_edit_of_it() {
    let (folder, desktop) = (Folder::starter(), Folder::with(&[]));
    desktop.write("floors.png", png(64, 32, |x, y| [x as u8 * 4, y as u8 * 8, 0, 255]));
    let mut window = Window::open(folder.path());
    let before = window.editor().project().map("meadow").unwrap().clone();
    window.drop_file(&desktop.join("floors.png"));
    ["Tile sheet", "Add", "Create"].into_iter().for_each(|name| window.click(name));
    let sheet = window.rect("Tile sheet");
    window.drag(&[sheet.lerp_inside([0.3, 0.2]), sheet.center(), sheet.lerp_inside([0.6, 0.8])]);
    window.click_cell(6, 6);
    window.click("Edit the layer");
    window.write("paving");
    window.set_number("Spacing", "1");
    window.click("Passable");
    window.click_cell(12, 6);
    let map = window.editor().project().map("meadow").unwrap().clone();
    let layer = map.find_layer("paving").unwrap();
    assert_eq!(
        [(6, 6), (7, 6), (6, 7), (7, 7), (12, 6)].map(|(x, y)| &**map.get(layer, Cell::new(x, y))),
        ["1,0", "2,0", "1,1", "2,1", "none"]
    );
    assert_eq!(map.layer(layer).sheet().unwrap().corner(2, 1), [34, 17]);
    assert_eq!(&**map.get(LayerId::PASSABLE, Cell::new(12, 6)), "no");
    assert!([LayerId::GROUND, LayerId::HEIGHT, LayerId::COVER].iter().all(|&own| map.layer(own) == before.layer(own)));
}

#[test]
fn a_reference_is_picked_on_the_map_and_a_renamed_map_keeps_its_links() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.click("Entities page");
    for (kind, x) in [("tower", 6), ("knight", 10)] {
        window.fill_in("Find in the palette", kind);
        window.click(&format!("Place {kind}"));
        window.click_cell(x, 5);
    }
    window.click("Pick on the map");
    window.click_cell(6, 5);
    window.click_cell(6, 5);
    window.pick("Map", "meadow");
    window.click_at(window.rect("meadow").center(), PointerButton::Secondary, 1);
    window.click("Rename…");
    window.enter("old pasture");
    window.press_with(Modifiers::COMMAND, Key::S);
    let editor = folder.open();
    let of_kind =
        |kind: &str| editor.project().map("old pasture").unwrap().entities().find(|(_, own)| own.kind == kind).unwrap();
    assert_eq!(of_kind("knight").1.text("target"), Some(of_kind("tower").0.as_str()));
    assert_eq!(of_kind("tower").1.text("map"), Some("old pasture"));
    assert_eq!(editor.project().start().map.as_deref(), Some("old pasture"));
    assert_eq!((editor.project().maps().count(), &editor.analysis().diagnostics[..]), (1, &[][..]));
}

#[test]
fn an_anchor_is_dragged_and_a_replaced_picture_is_taken_back() {
    let (folder, desktop) = (Folder::starter(), Folder::with(&[]));
    desktop.write("well.png", png(96, 96, |_, _| [200, 40, 200, 255]));
    let mut window = Window::open(folder.path());
    window.drop_file(&desktop.join("well.png"));
    window.click("Add");
    let handle = window.rect("Anchor handle").center();
    window.drag(&[handle, handle + vec2(10.0, -10.0), handle + vec2(30.0, -30.0)]);
    let [across, down] = window.editor().art().sprite("well").anchor;
    assert!(across > 0.55 && down < 0.8, "{across} {down}");
    window.click("Remove my 1 picture");
    assert!(window.editor().art().variants(cartouche_runtime::art::Shelf::Sprites, "well")[0].is_built_in);
    assert_eq!(std::fs::read_dir(folder.join(".cartouche/replaced")).unwrap().count(), 1);
}
