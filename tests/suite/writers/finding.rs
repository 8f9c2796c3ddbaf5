//! Find and replace, completion, and pasted manuscripts.

use cartouche_editor::story::{self, Block, Query, complete, manuscript_rows};

use crate::folder::{Folder, text, texts};
use crate::story_edits::{card, edited};

fn query(text: &str) -> Query {
    Query { text: text.into(), ..Query::default() }
}

#[track_caller]
fn replaced(body: &str, query: Query, new: &str) -> String {
    edited(&card(body), |editor, _, _| story::replace_all(&story::find(editor.project(), editor.art(), &query, new)))
}

#[test]
fn replacing_changes_only_what_the_player_reads_unless_code_is_asked_for() {
    let body = "<<declare $gold = 1>>\nGold: {$gold} [gold]gold[/gold], golden. #gold // gold\n-> Gold!\n";
    let words = body.replace("]gold[", "]tin[");
    assert_eq!(replaced(body, query("gold"), "tin"), card(&words.replace("golden", "tinen").replace("Gold!", "Tin!")));
    assert_eq!(replaced(body, Query { whole_words: true, matches_case: true, ..query("gold") }, "tin"), card(&words));
    assert_eq!(
        replaced(body, Query { in_code: true, matches_case: true, ..query("gold") }, "tin"),
        card(&body.replace("gold", "tin"))
    );
}

#[test]
fn a_replacement_in_small_letters_takes_the_capitals_of_what_it_replaces() {
    assert_eq!(replaced("CLAY, Clay, clay.\n", query("clay"), "mud"), card("MUD, Mud, mud.\n"));
    assert_eq!(replaced("CLAY, clay.\n", query("clay"), "McMud"), card("McMud, McMud.\n"));
}

#[test]
fn what_is_sought_and_what_replaces_it_are_plain_text() {
    assert_eq!(replaced("A.b axb 門\n", query("a.b"), "#1: $0"), card("\\#1\\: $0 axb 門\n"));
    assert_eq!(replaced("It’s \\#1.\n", query("it's #1"), "Top"), card("Top.\n"));
}

#[test]
fn replacing_everywhere_is_one_step_which_reaches_maps_and_spares_locked_cards() {
    let folder = Folder::starter();
    folder.write("story/b.yarn", "title: Open\n---\nA yew.\n===\ntitle: Shut\nstatus: locked\n---\nA yew.\n===\n");
    let well = "w1 = { kind = \"well\", x = 1, y = 0, fields = { name = \"Yew well\" } }";
    folder.change("maps/meadow.toml", "# row 0\n", &format!("# row 0\n{well}\n"));
    let mut editor = folder.open();
    let (before, found) = (texts(&editor), story::find(editor.project(), editor.art(), &query("yew"), "oak"));
    assert_eq!(found.iter().map(|own| own.passage.home.as_str()).collect::<Vec<_>>(), ["Open", "Shut", "meadow"]);
    editor.perform("Replace", story::replace_all(&found)).unwrap();
    assert_eq!(text(&editor, "story/b.yarn"), before["story/b.yarn"].replacen("yew", "oak", 1));
    assert!(text(&editor, "maps/meadow.toml").contains("\"Oak well\""));
    editor.undo();
    assert_eq!(texts(&editor), before);
}

#[test]
fn completion_offers_speakers_variables_and_cards() {
    let folder =
        Folder::with(&[("a.yarn", "title: Gate\n---\n<<declare $gold = 1>>\nGuard: Halt.\n門番: 止まれ\n===\n")]);
    let editor = folder.open();
    let offers = |row: &str, rest: &str, is_code: bool| {
        complete(editor.analysis(), row, rest, is_code).map(|found| found.offers.join("|")).unwrap_or_default()
    };
    assert_eq!([offers("gu", "", false), offers("門", "", false)], ["Guard: ", "門番: "]);
    assert_eq!([offers("I have {$g", "", false), offers("I have {$g", "}", false)], ["$gold}", "$gold"]);
    assert_eq!([offers("  <<jump g", "", true), offers("<<if visited(\"", "\")>>", true)], ["Gate>>", "Gate"]);
    assert_eq!([offers("It costs $g", "", false), offers("A guard", "", false)], ["", ""]);
}

#[test]
fn a_manuscript_from_a_word_processor_becomes_lines() {
    let pasted = "\u{feff}Old Osk:\u{a0}“It’s #1 <<here>>.”\r\n\r\nWREN (Angry):\tNo: never.\u{b}At 10:30 it rains.\u{2029}\
        The sign reads: closed\r\n門番：止まれ\r\n-> Leave: now\r\n";
    let folder = Folder::with(&[("a.yarn", &card("")), ("characters.toml", "[Wren]\n")]);
    let rows = manuscript_rows(folder.open().project(), pasted);
    let script = edited(&card(""), |_, source, node| vec![source.add_rows(&Block::of(node), &rows)]);
    let expected = "Old Osk: “It’s \\#1 \\<<here>>.”\nWren: No: never. #mood:angry\nAt 10\\:30 it rains.\n\
        The sign reads\\: closed\n門番: 止まれ\n-> Leave\\: now\n";
    assert_eq!(script, card(expected));
}
