use std::io::Cursor;

use calamine::Reader;
use serde_json::json;

use super::{STORY, json, short_story};
use crate::folder::{Folder, Ran};

const GERMAN: [[&str; 2]; 4] = [
    ["line:a", "Ann: Guten Morgen, schöne Welt."],
    ["line:b", "Bob: [b]{0}[/b] Münzen; \"gib\" sie aus."],
    ["line:c", "-Zahlen"],
    ["line:d", "=SUMME(A1) steht da."],
];

fn table(header: &str, delimiter: &str, row: impl Fn([String; 2]) -> String) -> String {
    let rows =
        GERMAN.map(|cells| row(cells.map(|cell| format!("\"{}\"", cell.replace('"', "\"\"")))).replace('|', delimiter));
    format!("{}\n{}\n", header.replace('|', delimiter), rows.join("\n"))
}

fn clean() -> String {
    table("id|text", ",", |cells| cells.join("|"))
}

fn import(folder: &Folder, file: &str, bytes: impl AsRef<[u8]>) -> Ran {
    folder.write(file, bytes);
    folder.run(&format!("strings import game {file} --language de"))
}

fn translated() -> Folder {
    let folder = short_story();
    import(&folder, "de.csv", clean()).succeeded();
    folder
}

fn status(folder: &Folder) -> serde_json::Value {
    json(&folder.run("strings status game --json").succeeded())["languages"]["de"].clone()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let (wanted, plain) = (translated().read("game/strings/de.csv"), |cells: [String; 2]| cells.join("|"));
    let tabs = table("id|text", "\t", plain).replace('\n', "\r\n");
    let wide = |order: fn(u16) -> [u8; 2]| Vec::from_iter(format!("\u{feff}{tabs}").encode_utf16().flat_map(order));
    let saved: [Vec<u8>; 10] = [
        table("id|text", ";", plain).into(),
        format!("\u{feff}{}", clean()).into(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
        table("Notes| TEXT |Id", ";", |[id, text]| format!("a, b|{text}|{id}")).into(),
        clean().replace('\n', "\n\n,\n").into(),
        format!("German, second draft\n\n{}", table("id|text", ";", plain)).into(),
        format!("sep=;\n{}", table("id|text", ";", plain)).into(),
        clean().trim_end().replace('\n', "\r").into(),
        clean().replace("\"=", "\"'=").replace("line:", "").into(),
    ];
    for (index, bytes) in saved.into_iter().enumerate() {
        let folder = short_story();
        import(&folder, "de.csv", bytes).succeeded();
        assert_eq!(folder.read("game/strings/de.csv"), wanted, "variant {index}");
    }
}

#[test]
fn a_faulty_table_names_its_cause_and_changes_nothing() {
    let folder = translated();
    let faulty: [(&str, &[u8], &str); 14] = [
        ("de.csv", b"id,text\nline:a,Sch\xf6n\n", "legacy encoding"),
        ("de.csv", b"key,words\nline:a,Tag\n", "needs a header with “id” and “text”"),
        ("de.csv", b"id,text,Text\nline:a,Tag,Hallo\n", "Two columns are called “text”"),
        ("de.csv", b"id,text\nline:e,Neu\nline:a,Tag, Welt\n", "de.csv:3:1: This row has 3 cells"),
        ("de.csv", b"id,text\nline:a,\"Tag\nline:e,Neu\n", "de.csv:2:1: A quotation mark opens a cell"),
        ("de.csv", b"id,text\nline:e,Neu\nline:a,Tag\nline:a,Hallo\n", "“line:a” (rows 3 and 4)"),
        ("de.po", b"msgctxt \"line:e\"\nmsgid \"x\"\nmsgstr \"Neu\n", "de.po:3:1: This line is not gettext's"),
        ("de.po", b"msgctxt \"line:e\"\nmsgid \"x\"\n", "cut short"),
        ("de.po", b"", "No entry has a msgctxt"),
        (
            "de.po",
            b"msgid \"\"\rmsgstr \"Language: fr\"\rmsgctxt \"line:a\"\rmsgid \"x\"\rmsgstr \"y\"",
            "it is in “fr”",
        ),
        ("de.csv", b"language,id,text\nfr,line:a,Bonjour\n", "it is in “fr”"),
        ("de.csv", b"id,text,german\nline:c,Pay,Zahlen\n", "“text” holds the source"),
        ("de.csv", b"id,text\nline:c,Zah\x00len\n", "a control character"),
        ("de.xlsx", b"id,text\n", "not a workbook"),
    ];
    let before = folder.read("game/strings/de.csv");
    for (file, bytes, cause) in faulty {
        import(&folder, file, bytes).failed(1, cause);
        assert_eq!(folder.read("game/strings/de.csv"), before);
    }
    import(&folder, "de.csv", "id,text\nline:gone,Weg\n").failed(0, "no text with the id “line:gone”");
    folder.run("strings import game de.csv --language ../../x").failed(2, "is not the code of a language");
}

#[test]
fn every_format_carries_the_context_and_comes_back_unchanged() {
    let folder = translated();
    for extension in ["csv", "xlsx", "po"] {
        let (file, fresh) = (format!("out.{extension}"), short_story());
        folder.run(&format!("strings export game --language de -o {file}")).succeeded();
        import(&fresh, &file, std::fs::read(folder.join(&file)).unwrap()).succeeded();
        assert_eq!(fresh.read("game/strings/de.csv"), folder.read("game/strings/de.csv"), "{extension}");
    }
    let csv = folder.read("out.csv");
    assert!(csv.starts_with("language,id,text,file,node,line_number,lock,comment\n"), "{csv}");
    for part in [
        "Said with a smile.",
        "Speaker: Bob | Before: Ann: Good morning.",
        "{0} is $coins",
        ",'=SUMME",
        ",'-Zahlen",
        ",'+1",
        "'@home",
    ] {
        assert!(csv.contains(part), "{part}: {csv}");
    }
    assert!(folder.read("out.po").contains("#. Speaker: Bob\n#. Before: Ann: Good morning.\n"));
    let mut book = calamine::Xlsx::new(Cursor::new(std::fs::read(folder.join("out.xlsx")).unwrap())).unwrap();
    assert!(book.worksheet_formula("Strings").unwrap().is_empty());
    assert_eq!(book.worksheet_range("Strings").unwrap().get((4, 4)).unwrap(), "=SUMME(A1) steht da.");
}

#[test]
fn a_text_may_be_its_source_but_for_one_that_was_only_filled_in() {
    let folder = short_story();
    folder.run("strings export game --language de -o de.csv").succeeded();
    import(&folder, "de.csv", folder.read("de.csv")).succeeded();
    assert_eq!(status(&folder)["done"], 0);
    import(&folder, "de.csv", "id,text\ncharacter:Ann,Ann\n").succeeded();
    assert_eq!(status(&folder)["done"], 1);
}

#[test]
fn a_translation_plays_with_its_values_and_falls_back_on_the_source() {
    let folder = translated();
    let played = folder.run("play game --text --language de --choose 1").succeeded();
    for part in ["Guten Morgen, schöne Welt.", "3 Münzen; \"gib\" sie aus.", "-Zahlen", "+1 for me", "=SUMME(A1)"] {
        assert!(played.contains(part), "{part}: {played}");
    }
    folder.run("play game --text --language fr").failed(2, "fr");
}

#[test]
fn a_reworded_line_goes_stale_and_a_mismatch_is_named() {
    let folder = translated();
    assert_eq!((&status(&folder)["done"], &status(&folder)["stale"]), (&json!(4), &json!([])));
    folder.run("strings export game --language de -o sent.csv").succeeded();
    folder.change("game/story/main.yarn", "Good morning.", "Good night.");
    // It was translated from the old words, though it comes back after they changed.
    import(&folder, "sent.csv", folder.read("sent.csv").replace("Guten Morgen", "Morgen")).succeeded();
    assert_eq!(status(&folder)["stale"], json!(["line:a"]));
    let faults = [
        ("Bob: [b]Viele[/b].", "The placeholder {0} is missing."),
        ("Bob: [b]{0}{1}[/b].", "The source has no placeholder {1}."),
        ("Bob: {0}.", "The markup [b] is missing"),
        ("Bob: [b][i]{0}[/i][/b].", "The source has no markup [i]."),
        ("[b]{0}[/b].", "It should begin with the speaker"),
    ];
    for (text, fault) in faults {
        import(&folder, "de.csv", format!("id,text\nline:b,{text}\n")).failed(0, fault);
        assert_eq!(status(&folder)["mismatched"], json!(["line:b"]));
    }
}

#[test]
fn a_language_that_runs_from_right_to_left_is_kept_and_noticed() {
    let (folder, words) = (short_story(), "Ann: \u{200f}صباح الخير، يا عالم.");
    folder.write("ar.csv", format!("id,text\nline:a,{words}\n"));
    folder.run("strings import game ar.csv --language ar").failed(0, "right to left");
    folder.run("strings export game --language ar -o ar.po").succeeded();
    assert!(folder.read("ar.po").contains(&format!("msgstr \"{words}\"")));
}

#[test]
fn names_are_in_the_table_and_the_sample_is_translated_in_full() {
    let folder = Folder::with(&[]);
    folder.run("new game --sample").succeeded();
    let state = status(&folder);
    assert_eq!(json!([state["missing"], state["stale"], state["mismatched"]]), json!([[], [], []]));
    folder.run("strings export game --language de -o de.csv").succeeded();
    for sort in ["A character's name", "A topic of the journal", "A unit in battle"] {
        assert!(folder.read("de.csv").contains(sort), "{sort}");
    }
}

#[test]
fn lines_without_ids_are_counted_and_not_dropped_in_silence() {
    let folder = short_story();
    folder.write("game/story/main.yarn", STORY.replace(" #line:a", ""));
    folder.run("strings export game --language de -o de.po").failed(0, "Without an id, 1 line");
}

#[test]
#[ignore = "needs the corpus"]
fn a_table_of_yarn_spinners_comes_in_with_its_locks() {
    let (folder, demo) = (short_story(), std::env::var("CARTOUCHE_CORPUS").unwrap() + "/yarn-games/rust-demo/");
    folder.write("game/story/main.yarn", std::fs::read(demo.clone() + "lines_with_ids.yarn").unwrap());
    import(&folder, "de.csv", std::fs::read(demo + "de-CH.strings.csv").unwrap()).succeeded();
    let state = status(&folder);
    assert!(state["done"].as_u64() > Some(10) && state["stale"] == json!([]), "{state}");
    assert!(folder.run("play game --text --language de").succeeded().contains("Hexe: Und jetzt zu deinem"));
}
