//! Renaming, and giving lines their ids.

use std::collections::HashSet;

use cartouche_editor::story::{CardId, Symbol, Usage, rename};

use super::{change, codes};
use crate::folder::{Folder, Ran, texts, without_ids};

const GATE: &str = "\u{feff}title: Gate\r\n---\r\n<<declare $toll = 1>>\r\nPedlar: the Gate 門 asks $toll: {$toll}. // Gate\r\n===\r\n\
    title: Gate2\r\nstatus: locked\r\nlocation: Arch\r\n---\r\n<<detour Gate>>\r\n<<if visited(\"Gate\") and $toll > $tolls>>\r\n\
    \t<<set $toll += 1>>\r\n\t<<jump Gate2>>\r\n<<endif>>\r\nAnn: Pedlar: go. 🐉\r\n<<jump Gate>>\r\n===\r\n";

fn gate() -> Folder {
    let folder = Folder::starter();
    folder.write("story/gate.yarn", GATE);
    folder.write("locations.toml", "# Places\n[Arch]\nnotes = \"The Arch\"\n");
    folder.change("maps/meadow.toml", "talk = \"Pedlar\"", "talk = \"Gate\", when = \"$toll > 0 and $toll != $tolls\"");
    folder.change("cartouche.toml", "node = \"Start\"", "node = \"Gate\"");
    folder
}

/// Renames, and holds that just these texts changed, in these files, and that one undo gives everything back.
#[track_caller]
fn renames(old: Symbol, new: &str, changes: &[(&str, &str, &str)]) {
    let folder = gate();
    let mut editor = folder.open();
    let (before, problems) = (texts(&editor), codes(&editor));
    let mut expected = before.clone();
    for (file, old, new) in changes {
        assert!(expected[*file].contains(old), "{file} has no {old}");
        expected.insert((*file).into(), expected[*file].replace(old, new));
    }
    let edits = rename(editor.project(), editor.art(), &old, new).unwrap();
    editor.perform_through_locks("Rename", edits).unwrap();
    editor.settle();
    let mut after = texts(&editor);
    let noted = after.remove("renames.toml").is_some_and(|text| text.contains(&format!("old = {:?}", old.name())));
    assert_eq!(noted, !matches!(old, Symbol::Location(_)));
    assert_eq!((after, codes(&editor)), (expected, problems));
    editor.undo();
    assert_eq!(texts(&editor), before);
}

#[test]
fn renaming_a_card_reaches_jumps_detours_visits_and_maps_but_no_words() {
    let in_script = [
        ("title: Gate\r", "title: Door\r"),
        ("<<detour Gate>>", "<<detour Door>>"),
        ("<<jump Gate>>", "<<jump Door>>"),
        ("visited(\"Gate\")", "visited(\"Door\")"),
    ];
    let elsewhere = ["maps/meadow.toml", "cartouche.toml"].map(|file| (file, "\"Gate\"", "\"Door\""));
    let changes = [&in_script.map(|(old, new)| ("story/gate.yarn", old, new))[..], &elsewhere].concat();
    renames(Symbol::Card("Gate".into()), "Door", &changes);
}

#[test]
fn renaming_a_variable_reaches_conditions_on_maps_but_no_longer_name() {
    let changes = [
        ("story/gate.yarn", "$toll ", "$fee "),
        ("story/gate.yarn", "{$toll}", "{$fee}"),
        ("maps/meadow.toml", "$toll ", "$fee "),
    ];
    renames(Symbol::Variable("$toll".into()), "$fee", &changes);
}

#[test]
fn renaming_a_character_reaches_the_cast_and_the_maps_but_not_a_card_of_that_title() {
    let changes = [
        ("story/gate.yarn", "\nPedlar:", "\nOld Tom:"),
        ("story/main.yarn", "Pedlar: ", "Old Tom: "),
        ("characters.toml", "[Pedlar]", "[\"Old Tom\"]"),
        ("maps/meadow.toml", "character = \"Pedlar\"", "character = \"Old Tom\""),
    ];
    renames(Symbol::Character("Pedlar".into()), "Old Tom", &changes);
}

#[test]
fn renaming_a_location_keeps_its_notes() {
    let changes = [("story/gate.yarn", "location: Arch", "location: Ford"), ("locations.toml", "[Arch]", "[Ford]")];
    renames(Symbol::Location("Arch".into()), "Ford", &changes);
}

#[test]
fn references_say_how_each_place_uses_a_name() {
    let folder = gate();
    let editor = folder.open();
    let uses = editor.analysis().references.of(&Symbol::Card("Gate".into())).iter();
    assert_eq!(
        uses.map(|own| (own.file.stem(), own.usage)).collect::<Vec<_>>(),
        [
            ("gate", Usage::Defines),
            ("gate", Usage::Leads),
            ("gate", Usage::Reads),
            ("gate", Usage::Leads),
            ("meadow", Usage::Leads),
            ("cartouche", Usage::Leads)
        ]
    );
}

#[test]
fn a_rename_that_would_clash_or_miss_something_is_refused_with_its_reason() {
    let folder = gate();
    folder.write("story/torn.yarn", "title: Torn\n---\n<<jump Gate2\n===\n");
    let before = folder.files();
    for (arguments, reason) in [
        ("Gate Start", "story/main.yarn already has a card called Start"),
        ("$toll $tolls", "already has a variable called $tolls"),
        ("Pedlar Ann --character", "already has a character called Ann"),
        ("Gate 2nd", "“2nd” cannot be a title"),
        ("Pedlar A:B --character", "cannot hold “:”"),
        ("Gatte Door", "There is no card called Gatte. Did you mean “Gate”?"),
        ("Gate2 Door", "story/torn.yarn, line 3, mentions Gate2 but cannot be read"),
    ] {
        folder.run(&format!("rename . {arguments}")).failed(1, reason);
    }
    assert!(folder.files() == before);
}

#[test]
fn the_rename_command_writes_what_it_changes() {
    let folder = gate();
    let Ran { status, err, .. } = folder.run("rename . Gate Door");
    assert_eq!((status, err.as_str()), (0, "Renamed Gate in 6 places, in 4 files.\n"));
    folder.run("rename . Door Gate").succeeded();
    assert_eq!(folder.read("story/gate.yarn"), GATE);
}

#[test]
fn ids_go_at_the_ends_of_lines_and_all_else_is_unchanged() {
    let script = "\u{feff}title: A\r\n---\r\nA: 🐉@\r\nB: 門 \\#1@\r\n-> Go <<if true>> #loud@ // why\r\n\tSo. #line:_\r\nSo. #shadow:_\r\n===";
    let folder = Folder::with(&[("a.yarn", &script.replace('@', ""))]);
    let played = folder.run("play . --text --start A --choose 1").succeeded();
    folder.run("tag .").succeeded();
    let marked = folder.read("a.yarn").replace(" #line:", "@ #line:").replace("@ #line:_", "SO");
    assert_eq!(without_ids(&marked).replace("SO", " #line:_"), script);
    assert_eq!(folder.run("play . --text --start A --choose 1").succeeded(), played);
}

#[test]
fn equal_lines_and_their_duplicates_all_get_different_ids_and_a_second_run_changes_nothing() {
    let folder = Folder::with(&[]);
    for title in ["A", "B", "C"] {
        folder.write(&format!("{title}.yarn"), format!("title: {title}\n---\n{}===\n", "Ann: Yes.\n".repeat(1000)));
    }
    folder.run("tag .").succeeded();
    let mut editor = folder.open();
    change(&mut editor, "A", |editor, source, _| {
        let copy = source.copy_cards(&[CardId::new(source.file, "A")]);
        vec![source.paste_cards(editor.project(), &copy, None).unwrap().1]
    })
    .unwrap();
    editor.save().unwrap();
    let (all, before) = (texts(&editor).into_values().collect::<String>(), folder.files());
    assert_eq!(all.lines().filter_map(|line| line.split_once("#line:")).collect::<HashSet<_>>().len(), 4000);
    folder.run("tag .").succeeded();
    assert!(folder.files() == before);
}

#[test]
fn no_id_is_given_while_a_script_cannot_be_read() {
    let script = "title: A\n---\nHello.\nBroken {\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    folder.run("tag .").failed(1, "Nothing was changed");
    assert_eq!(folder.read("a.yarn"), script);
}
