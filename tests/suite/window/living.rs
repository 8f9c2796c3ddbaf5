use cartouche_formats::map::{Cell, Entity, LayerId};
use egui::{Key, PointerButton};

use super::Window;
use crate::folder::Folder;
use crate::living::fixtures::{meadow, rooms, skirmishers};
use crate::living::project;

#[test]
fn rooms_are_drawn_from_nothing_until_a_level_closes() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    let draw = |window: &mut Window, name: &str, walls: &[&str]| {
        window.find(">New room");
        window.enter(name);
        walls.iter().for_each(|wall| window.click(&format!("{wall} wall, centre, low")));
    };
    draw(&mut window, "first", &["North"]);
    let first = window.editor().project().map("first").unwrap().clone();
    assert_eq!([4, 5].map(|x| first.get(LayerId::COVER, Cell::new(x, 0)).to_string()), ["none", "wall"]);
    draw(&mut window, "fork", &["North", "East", "West"]);
    window.click("Build levels");
    window.wait_for("Draw a room with only a door at the centre");
    window.wait_for("Add a room with only");
    let lacking = window.names().into_iter().find(|own| own.starts_with("Add a room with only a door at the centre"));
    window.pick(&lacking.unwrap(), "end");
    window.click("Build levels");
    window.wait_for("Lock the room at 0, 0");
}

#[test]
fn a_seed_is_picked_locked_rerolled_and_kept() {
    let folder = project(rooms(), "");
    let mut window = Window::open(folder.path());
    window.find(">Levels from rooms");
    window.wait_for("Seed 4");
    window.click("Seed 4");
    let name = window.names().into_iter().rfind(|own| own.starts_with("Lock the room at")).unwrap();
    window.click(&name);
    window.click("Reroll the rest");
    window.wait_for("Seed 12");
    window.pick("Build anew on each visit…", "deep");
    let level = window.editor().project().map("deep").unwrap().level.clone().unwrap();
    let locked =
        Vec::from_iter(level.kept.iter().filter(|own| own.locked).map(|own| format!("Lock the room at {}", own.at)));
    assert_eq!((level.seed, level.fresh, locked), (12, true, vec![name]));

    window.click("Levels tab");
    window.click("Unlock 1 room");
    assert!(!window.shows("Unlock"));
    window.pick("Key and lock", "Bone key");
    assert!(window.editor().knowledge().items.contains(&"$bone_key".into()) && window.has("Bone key"));
}

#[test]
fn the_first_room_of_a_set_can_lie_outdoors() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.find(">New room");
    window.write("glade");
    ["Outdoors", "Create"].into_iter().for_each(|name| window.click(name));
    assert_eq!(window.cells_with("glade", LayerId::COVER, "trees").len(), 32);
}

#[test]
fn a_route_is_drawn_on_the_map_and_a_spawn_table_in_the_inspector() {
    let entities = [("own", Entity::new("militia", Cell::new(3, 3))), ("point", Entity::new("spawn", Cell::new(9, 9)))];
    let folder = project([("field".into(), meadow(12, Cell::new(1, 10), entities))], "");
    let mut window = Window::open(folder.path());
    let click = |window: &mut Window, x: i32, y: i32| window.click_at(window.cell(x, y), PointerButton::Primary, 1);
    click(&mut window, 3, 3);
    window.pick("Does", "Patrol");
    window.click("Draw the route");
    [(8, 3), (8, 6), (5, 6), (5, 6)].into_iter().for_each(|(x, y)| click(&mut window, x, y));
    window.press(Key::Escape);
    let map = window.editor().project().map("field").unwrap().clone();
    assert_eq!(map.entity(&"own".into()).unwrap().route(map.grid()).unwrap(), [Cell::new(8, 3), Cell::new(8, 6)]);
    window.drag(&[window.cell(8, 6), window.cell(7, 7)]);
    let map = window.editor().project().map("field").unwrap().clone();
    assert_eq!(map.entity(&"own".into()).unwrap().route(map.grid()).unwrap(), [Cell::new(8, 3), Cell::new(7, 7)]);

    click(&mut window, 9, 9);
    window.pick("Table", "junk");
    window.pick("Add to the table", "barrel");
    window.click("More: Barrel");
    assert_eq!(window.editor().project().manifest().unwrap().value().spawns["junk"]["barrel"], 2);
}

#[test]
fn a_skirmish_is_fought_in_the_preview() {
    let foe = skirmishers(Cell::new(7, 6)).with("does", "attack").with("won", "Won");
    let folder =
        project([("field".into(), meadow(14, Cell::new(4, 6), [("foe", foe)]))], "title: Won\n---\nThey run.\n===\n");
    let mut window = Window::open(folder.path());
    window.press(Key::F5);
    window.wait_for("Charge (C)");
    window.press(Key::T);
    window.wait_for("They run.");
}

#[test]
fn a_high_door_lays_its_steps_and_takes_them_back() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.find(">New room");
    window.enter("loft");
    for (slot, heights) in [("high", [5, 4, 3, 2, 1]), ("middle", [3, 2, 1, 1, 1]), ("middle", [1; 5])] {
        window.click(&format!("North wall, centre, {slot}"));
        let room = window.editor().project().map("loft").unwrap().clone();
        assert_eq!([0, 1, 2, 3, 4].map(|y| room.level(Cell::new(4, y))), heights);
        assert_eq!(window.editor().analysis().diagnostics, []);
    }
}

#[test]
fn a_settlement_is_found_by_name_and_takes_the_land_that_it_is_laid_on() {
    for (name, building) in [("village", "inn"), ("farm", "barn"), ("fort", "keep")] {
        let folder = Folder::starter();
        let art = cartouche_runtime::art::Art::built_in();
        let mut desert =
            cartouche_editor::operations::blank_map(&art, cartouche_formats::map::Grid::Square, [20, 20], "desert", 1);
        desert.fill(LayerId::HEIGHT, "3");
        folder.write("maps/waste.toml", &*desert.text());
        let mut window = Window::open(folder.path());
        window.find("waste");
        window.find(&format!("stamp a {name}"));
        window.click_at(window.cell(10, 10), PointerButton::Primary, 1);
        let map = window.editor().project().map("waste").unwrap().clone();
        assert!(map.entities().any(|(_, own)| own.kind == building), "{name}");
        assert!(map.layer(LayerId::BIOME).is_all("desert") && map.layer(LayerId::HEIGHT).is_all("3"));
        assert!(map.cells().all(|cell| ["sand", "road"].contains(&&**map.get(LayerId::GROUND, cell))));
        assert_eq!(window.editor().analysis().diagnostics, []);
    }
}

#[test]
fn a_building_under_mountains_is_a_problem() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    for thing in ["place: chapel", ""] {
        if thing.is_empty() {
            ["Land page", "Paint mountains"].into_iter().for_each(|name| window.click(name))
        } else {
            window.find(thing)
        }
        window.click_at(window.cell(5, 5), PointerButton::Primary, 1);
        assert_eq!(window.shows("Chapel at 5, 5 is buried under the mountains"), thing.is_empty());
    }
}

#[test]
fn a_click_on_the_mark_over_someone_talks_to_them() {
    let folder = Folder::starter();
    let mut window = Window::open(folder.path());
    window.press(Key::F5);
    window.read_on();
    window.0.run_steps(8);
    let cell_size = window.cell(14, 11).x - window.cell(13, 11).x;
    window.click_at(window.cell(13, 11) - egui::vec2(0.0, cell_size * 1.3), PointerButton::Primary, 1);
    window.0.run_steps(40);
    assert!(window.spoken().is_some_and(|own| own.starts_with("Nothing here yet")));
}
