use serde_json::json;

use super::{STORY, json, short_story};
use crate::folder::{Folder, eventually};

#[test]
fn the_samples_json_has_the_keys_that_its_schema_names() {
    let folder = Folder::with(&[]);
    folder.run("new game --sample").succeeded();
    folder.run("export game -o out/game.json").succeeded();
    let [project, schema] = ["out/game.json", "out/game.schema.json"].map(|file| json(&folder.read(file)));
    assert_eq!(schema, json(&folder.run("schema").succeeded()));
    let keys = |table: &serde_json::Value| Vec::from_iter(table.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&project), keys(&schema["properties"]));
    for (list, sort) in [("nodes", "Node"), ("topics", "Topic"), ("variables", "Variable")] {
        assert_eq!(keys(&project[list][1]), keys(&schema["$defs"][sort]["properties"]));
    }
}

#[test]
fn the_reference_page_is_the_one_that_the_schema_makes() {
    let page = Folder::with(&[]).run("schema --markdown").succeeded();
    assert!(
        page.trim_end() == include_str!("../../../docs/json.md").trim_end(),
        "run: ./run schema --markdown > docs/json.md"
    );
}

#[test]
fn a_scripts_statements_go_out_as_a_tree() {
    let folder = short_story();
    folder.run("export game -o game.json").succeeded();
    let body = json(&folder.read("game.json"))["nodes"][0]["body"].clone();
    assert_eq!(body[0], json!({ "type": "declare", "variable": "$coins", "value": "3" }));
    assert_eq!(json!([body[2]["line"]["speaker"], body[2]["line"]["values"]]), json!(["Bob", ["$coins"]]));
    assert_eq!(body[3]["choices"][0]["body"][0]["line"]["id"], "line:d");
}

#[test]
fn an_engines_folder_is_a_yarn_project_that_plays_the_same() {
    let folder = short_story();
    folder.write("game/strings/de.csv", "id,text\nline:d,'=SUMME\n");
    folder.write("game/voice/de/d.ogg", "take");
    folder.write("engine/story/left_over.yarn", STORY);
    folder.run("export game -o engine").succeeded();
    let lists = json(&folder.read("engine/story.yarnproject"));
    assert_eq!(lists["localisation"], json!({ "de": { "strings": "strings/de.csv", "assets": "voice/de" } }));
    assert!(folder.read("engine/strings/de.csv").contains("de,line:d,=SUMME,story/main.yarn,Start,8,"));
    let [here, there] = ["game", "engine"].map(|own| folder.run(&format!("play {own} --text --choose 2")).succeeded());
    assert_eq!(here, there);
    folder.run("export game -o engine").failed(0, "Exported 0 changed files");
    ["game/out", "."]
        .iter()
        .for_each(|place| folder.run(&format!("export game -o {place}")).failed(2, "Choose another folder"));
}

#[test]
fn a_yarn_projects_lists_are_honoured_as_people_write_them() {
    let node = |title: &str| format!("title: {title}\n---\nHello.\n===\n");
    let files = [
        ("a.yarn", "Start"),
        ("act/b.yarn", "B"),
        ("act/old/c.yarn", "Start"),
        ("act/d.draft.yarn", "Start"),
        ("notes/e.yarn", "Start"),
    ];
    let folder = Folder::with(&[]);
    files.iter().for_each(|(file, title)| folder.write(file, node(title)));
    assert_eq!(folder.run("check .").status, 1);
    let lists = r#"{"projectFileVersion": 3, "sourceFiles": ["*.yarn", "act/**/*.yarn"], "excludeFiles": ["**/old", "**/*.draft.yarn"]}"#;
    let loose = lists.replace("]}", ",],\r\n// Drafts stay out.\r\n}").replace("act/**/", ".\\\\Act\\\\**\\\\");
    for text in [lists.into(), format!("\u{feff}{loose}")] {
        folder.write("game.yarnproject", text);
        folder.run("play . --text --start B").succeeded();
    }
    folder.write("game.yarnproject", "{\n\"sourceFiles\": [oops]}");
    let ran = folder.run("check .");
    assert!(ran.out.contains("game.yarnproject:2:") && ran.out.contains("Every script is read"), "{}", ran.out);
}

#[test]
fn watching_exports_each_save() {
    struct Watcher(std::process::Child);
    impl Drop for Watcher {
        fn drop(&mut self) {
            self.0.kill().and_then(|()| self.0.wait()).unwrap();
        }
    }
    let folder = short_story();
    let _watcher = Watcher(folder.command(&["export", "game", "-o", "engine", "--watch"]).spawn().unwrap());
    let has =
        |words: &str| std::fs::read_to_string(folder.join("engine/project.json")).is_ok_and(|own| own.contains(words));
    eventually(|| has("Good morning"));
    folder.change("game/story/main.yarn", "Good morning", "Good night");
    eventually(|| has("Good night"));
}
