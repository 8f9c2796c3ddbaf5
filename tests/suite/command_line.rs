//! The commands, flags, JSON and exit statuses that teams script.

use serde_json::{Value, json};

use crate::folder::{Folder, Ran};

const GATE: &str = "title: Start\n---\n<<declare $paid = false>>\nGuard: Toll.\n-> Bribe <<if $paid>>\n-> Pay\n    <<set $paid to true>>\n    <<ring bell>>\n\
                    -> Leave\n    <<stop>>\nGuard: Paid: {$paid}.\n-> Thank him\n    Guard: Go on.\n-> Spit\n===\n";

#[test]
fn new_projects_check_clean_and_differ_in_id() {
    let folder = Folder::with(&[]);
    for made in ["new one", "new two", "new sample --sample"] {
        folder.run(made).succeeded();
        let name = made.split(' ').nth(1).unwrap();
        assert_eq!(folder.run(&format!("check {name}")).succeeded(), "0 errors, 0 warnings.\n");
    }
    assert!(folder.read("one/cartouche.toml").contains("name = \"one\""));
    assert_ne!(folder.read("one/cartouche.toml").replace("one", "two"), folder.read("two/cartouche.toml"));
}

#[test]
fn new_leaves_a_folder_that_has_files_alone() {
    let folder = Folder::with(&[("game/notes.txt", "mine")]);
    folder.run("new game").failed(2, "already has something in it");
    assert_eq!(folder.files().len(), 1);
}

#[test]
fn check_gives_each_error_its_place_in_json_and_in_text() {
    let folder = Folder::with(&[("a.yarn", "title: Start\n---\nÉ: Hello.\n<<set $n to 1 + >>\n<<jump Strat>>\n===\n")]);
    let ran = folder.run("check . --json");
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    let found = report["diagnostics"].as_array().unwrap().iter();
    let found: Vec<Value> =
        found.map(|own| json!([own["severity"], own["code"], own["file"], own["line"], own["column"]])).collect();
    assert_eq!(found, [json!(["error", "syntax", "a.yarn", 4, 17]), json!(["error", "unknown-node", "a.yarn", 5, 8])]);
    assert_eq!(ran.status, 1);
    let ran = folder.run("check a.yarn");
    assert!(ran.status == 1 && ran.out.contains("a.yarn:5:8") && ran.out.contains("<<jump Strat>>"), "{}", ran.out);
}

#[test]
fn a_command_that_cannot_run_exits_2_and_prints_no_json() {
    let folder = Folder::with(&[("notes.txt", ""), ("newer/cartouche.toml", "format = 99\n")]);
    for (path, message) in [("missing", "missing"), ("notes.txt", "is not a project"), ("newer", "newer Cartouche")] {
        let ran = folder.run(&format!("check {path} --json"));
        assert_eq!(ran.out, "");
        ran.failed(2, message);
    }
}

#[test]
fn stand_ins_describe_the_games_functions() {
    let stand_ins = "[functions]\ngold = { parameters = [], value = 7 }\n";
    let folder =
        Folder::with(&[("a.yarn", "title: Start\n---\nYou have {gold() + 1}.\n===\n"), ("game.toml", stand_ins)]);
    assert_eq!(folder.run("play . --text --stand-ins game.toml").succeeded(), "You have 8.\n");
    assert!(folder.run("check .").succeeded().contains("warning[unknown-function]"));
}

#[test]
fn choose_counts_only_open_options_and_stops_at_the_next_choice() {
    let folder = Folder::with(&[("gate.yarn", GATE)]);
    let opening = "Guard: Toll.\n  1. Pay\n  2. Leave\n";
    assert_eq!(Ran::of(&mut folder.command(&["play", ".", "--text", "--choose", ""])).succeeded(), opening);
    let paid = format!("{opening}> Pay\n<<ring bell>>\nGuard: Paid: True.\n  1. Thank him\n  2. Spit\n");
    assert_eq!(folder.run("play . --text --choose 1").succeeded(), paid);
    folder.run("play . --text --choose 3").failed(2, "only 1 to 2 are open");
    folder.run("play . --text --start Strat").failed(2, "Start");
}

#[test]
fn a_save_finds_its_option_after_another_is_put_above_it() {
    let folder = Folder::with(&[("gate.yarn", GATE)]);
    folder.run("play . --text --choose 1 --save game.json").succeeded();
    folder.change("gate.yarn", "-> Thank him", "-> Rob him\n    Guard: Thief!\n-> Thank him");
    let played = folder.run("play . --text --load game.json --choose 2").succeeded();
    assert_eq!(played, "  1. Rob him\n  2. Thank him\n  3. Spit\n> Thank him\nGuard: Go on.\n");
    folder.write("game.json", &folder.read("game.json")[..20]);
    folder.run("play . --text --load game.json").failed(2, "game.json is damaged");
}

#[test]
fn a_seed_fixes_the_random_numbers() {
    let folder = Folder::with(&[("a.yarn", "title: Start\n---\n{dice(1000)} {dice(1000)} {dice(1000)}\n===\n")]);
    let roll = |seed: u32| folder.run(&format!("play . --text --seed {seed}")).succeeded();
    assert_eq!(roll(7), roll(7));
    assert_ne!(roll(7), roll(8));
}

#[test]
fn an_imported_map_exports_with_every_cell() {
    let folder = Folder::starter();
    folder.write("ford.map", "Gg^Fp, Wo, 1 Gg\nDd, Gg, Gg\n");
    folder.run("import ford.map --into . --name ford").succeeded();
    folder.run("export . ford -o ford.json").succeeded();
    let map: Value = serde_json::from_str(&folder.read("ford.json")).unwrap();
    let head = json!([map["name"], map["grid"], map["shifted"], map["width"], map["height"]]);
    assert_eq!(head, json!(["ford", "hex-columns", "even", 3, 2]));
    let at = |layer: &str, index: usize| {
        &map["layers"][layer]["legend"][map["layers"][layer]["cells"][index].as_u64().unwrap() as usize]
    };
    assert_eq!(json!([at("cover", 0), at("ground", 1), at("biome", 3)]), json!(["trees", "deep-water", "desert"]));
    assert_eq!(json!([at("passable", 1), at("passable", 4), at("height", 4).is_number()]), json!([false, true, true]));
    assert_eq!(json!([map["entities"][0]["x"], map["entities"][0]["y"]]), json!([2, 0]));
}

#[test]
fn a_refused_import_or_export_writes_nothing() {
    let folder = Folder::starter();
    folder.write("ragged.map", "Gg, Gg, Gg\nGg, Gg\n");
    folder.write("fine.map", "Gg, Gg\nGg, Gg\n");
    let before = folder.files();
    folder.run("import ragged.map --into . --name ragged").failed(1, "ragged.map:2");
    folder.run("import fine.map --into . --name ../out").failed(2, "/");
    folder.run("import fine.map --into . --name a\\b").failed(2, "\\");
    folder.run("import fine.map --into . --name MEADOW").failed(2, "already has");
    folder.run("export . medow -o out.json").failed(2, "meadow");
    folder.run("export . meadow -o out.txt").failed(2, ".json");
    assert!(folder.files() == before);
}

#[test]
fn render_writes_a_picture_of_the_size_and_view_asked_for() {
    let folder = Folder::starter();
    let render = |flags: &str| {
        folder.run(&format!("render . meadow -o out.png --size 320x200{flags}")).succeeded();
        image::open(folder.join("out.png")).unwrap().into_rgba8()
    };
    let tilted = render("");
    assert_eq!(tilted.dimensions(), (320, 200));
    assert!(tilted == render(" --time 0") && tilted != render(" --top-down"));
    folder.run("render . meadow -o out.png --size 0x9").failed(2, "0 by 9");
}

#[test]
#[cfg(target_os = "linux")]
fn no_display_and_no_driver_are_messages() {
    let folder = Folder::starter();
    folder.run("play .").failed(2, "no display");
    folder.run(".").failed(2, "no display");
    let mut render = folder.command(&["render", ".", "meadow", "-o", "out.png"]);
    Ran::of(render.env("WGPU_BACKEND", "metal")).failed(2, "No graphics driver");
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = folder.run(&format!("completions {shell}")).succeeded();
        assert!(script.contains("battlefield") && script.contains("stand-ins"), "{shell}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_starts_this_program_and_can_be_removed() {
    let folder = Folder::with(&[]);
    let files = [".data/applications/cartouche.desktop", ".data/icons/hicolor/scalable/apps/cartouche.svg"];
    folder.run("desktop-entry").succeeded();
    assert!(folder.read(files[0]).contains("/cartouche-tested\" %f\n") && folder.read(files[1]).contains("<svg"));
    folder.run("desktop-entry --remove").succeeded();
    assert_eq!(files.map(|file| folder.join(file).exists()), [false; 2]);
}
