//! Faulty files open as far as they can, say what is wrong and where, and lose nothing to a save.

use cartouche_editor::maps::{Pointer, Tool};
use cartouche_editor::story::Source;
use cartouche_editor::{EditError, Editor, operations};
use cartouche_formats::map::{Cell, LayerId};

use crate::folder::Folder;
use crate::map_tools::{Painter, trees};

const MAP: &str = "maps/meadow.toml";

fn problems(editor: &Editor) -> Vec<String> {
    editor.analysis().diagnostics.iter().map(|own| format!("{} {}:{}", own.code, own.file, own.position.line)).collect()
}

#[test]
fn a_script_with_errors_shows_what_parsed_and_can_be_edited_around_them() {
    let script = "title: A\n---\nOne.\n<<if>>\nTwo {$x\n===\nstray\ntitle: B\n---\n-> Three\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    let mut editor = folder.open();
    let lines: std::collections::BTreeSet<usize> =
        editor.analysis().story_errors().map(|own| own.position.line).collect();
    assert_eq!(lines, [4, 5, 7].into());
    let source = Source::all(editor.project()).next().unwrap();
    let cards = source.cards(editor.knowledge());
    assert_eq!((cards[0].lines[0].1.as_str(), cards[1].exits[0].option.as_deref()), ("One.", Some("Three")));
    editor.perform("Wire", vec![source.wire(&cards[1].exits[0], "A")]).unwrap();
    editor.save().unwrap();
    assert_eq!(folder.read("a.yarn"), script.replace("Three\n", "Three\n    <<jump A>>\n"));
}

#[test]
fn an_unknown_biome_and_a_missing_picture_are_reported_and_kept() {
    let folder = Folder::starter();
    folder.change(MAP, "t=temperate", "t=tundra");
    folder.change(MAP, "kind = \"start\"", "kind = \"obelisk\"");
    folder.change("characters.toml", "\"merchant\"", "\"nobody\"");
    let mut painter = Painter::on(&folder, "meadow");
    let expected = [
        "unknown-biome maps/meadow.toml:9",
        "unknown-entity-kind maps/meadow.toml:104",
        "missing-picture characters.toml:7",
    ];
    assert_eq!(problems(&painter.editor), expected);
    painter.stroke(Tool::Brush, trees(), 3, &[(5, 0)]);
    painter.editor.save().unwrap();
    assert_eq!(problems(&folder.open()), expected);
    folder.run("render . meadow -o out.png --size 64x64").failed(1, "Unknown biome “tundra”");
    assert!(folder.join("out.png").exists());
}

#[test]
fn a_damaged_map_is_never_overwritten_and_a_copy_can_be_recovered() {
    let folder = Folder::starter();
    folder.change(MAP, "gggggggggmmmmggggggggggg", "gggggg");
    let damaged = folder.read(MAP);
    let mut painter = Painter::on(&folder, "meadow");
    assert!(problems(&painter.editor)[0].ends_with("maps/meadow.toml:44"), "{:?}", problems(&painter.editor));
    let refusal = painter.tools.press(
        &mut painter.editor,
        &painter.file,
        &Pointer { cell: Cell::new(5, 5), ..Pointer::default() },
    );
    assert!(matches!(refusal, Err(EditError::Locked(_))));
    let edits =
        operations::recover_map(painter.editor.project(), painter.editor.art(), "meadow", painter.map()).unwrap();
    painter.editor.perform("Recover", edits).unwrap();
    painter.editor.save().unwrap();
    assert_eq!(folder.read(MAP), damaged);
    let copy = Painter::on(&folder, "meadow recovered");
    assert!(problems(&copy.editor).iter().all(|problem| !problem.contains("recovered")));
    assert_eq!((&**copy.map().get(LayerId::GROUND, Cell::new(0, 13)), copy.map().entities().count()), ("road", 2));
    folder.run("export . meadow -o out.json").failed(1, "Nothing was written");
}

#[test]
fn files_as_windows_saves_them_give_the_same_results() {
    let results = |encode: fn(&str) -> Vec<u8>| {
        let folder = Folder::starter();
        folder.files().keys().for_each(|file| folder.write(file, encode(&folder.read(file))));
        folder.run("export . meadow -o out.json").succeeded();
        [
            folder.run("check .").succeeded(),
            folder.run("play . --text --start Pedlar --choose 1").succeeded(),
            folder.read("out.json"),
        ]
    };
    let clean = results(|text| text.into());
    assert_eq!(results(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()), clean);
    assert_eq!(results(|text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()), clean);
}

#[test]
fn a_script_that_is_not_utf_8_is_reported_and_locked() {
    let folder = Folder::with(&[]);
    folder.write("a.yarn", b"title: A\n---\nCaf\xe9.\n===\n");
    let mut editor = folder.open();
    assert_eq!(problems(&editor), ["encoding a.yarn:3"]);
    let edit = Source::all(editor.project()).next().unwrap().replace(&(0..0), "// note\n");
    assert!(matches!(editor.perform("Type", vec![edit]), Err(EditError::Locked(_))));
}
