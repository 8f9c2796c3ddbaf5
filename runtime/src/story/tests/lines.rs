//! Lines: speakers, tags, escapes and markup.

use super::*;
use crate::story::Line;

#[track_caller]
fn line(script: &str) -> Line {
    match Game::new(script).runner.advance() {
        Ok(Event::Line(line)) => Line::clone(&line),
        other => panic!("{other:?}"),
    }
}

#[test]
fn lines_play_in_order_without_comments_or_blanks() {
    plays("Wren: Rain. // again\n\n// nothing\n    門: 🐉", "Wren: Rain.\n門: 🐉\n(end)\n(end)");
}

#[test]
fn a_line_has_a_speaker_an_id_and_tags() {
    let line = line("Old Osk :  Mind: it's wet. #mood:wary #line:a1 #loud");
    assert_eq!((line.speaker.as_deref(), line.text.as_str()), (Some("Old Osk"), "Mind: it's wet."));
    assert_eq!((line.id.as_deref(), &line.tags[..]), (Some("line:a1"), &["mood:wary".into(), "loud".into()][..]));
    assert_eq!(line.to_string(), "Old Osk :  Mind: it's wet.");
}

#[test]
fn the_speaker_is_found_after_values_and_markup() {
    for (script, speaker, text) in [
        ("{\"Pip\"}: Hello", Some("Pip"), "Hello"),
        ("[b]Pip[/b]: Hello", Some("Pip"), "Hello"),
        ("Notice\\: no boats", None, "Notice: no boats"),
        ("[link to=\"a:b\"]Hello[/link]", None, "Hello"),
        (": Hello", None, ": Hello"),
    ] {
        let line = line(script);
        assert_eq!((line.speaker.as_deref(), line.text.as_str()), (speaker, text), "{script}");
    }
}

#[test]
fn escapes_give_plain_signs() {
    plays(r"\#1 \{a\} \<<b\>> \// \[c\] \\", r"#1 {a} <<b>> // [c] \");
}

#[test]
fn markup_is_taken_out() {
    for (script, text) in [
        ("[b]a [i]b[/b] c[/i]", "a b c"),
        ("[wave=2 size=\"very big\"]a[b]b[/] c", "ab c"),
        ("a [pause/] b", "a b"),
        ("a [pause trimwhitespace=false/] b", "a  b"),
        ("[nomarkup][b]a[/b][/nomarkup]", "[b]a[/b]"),
    ] {
        assert_eq!(line(script).text, text);
    }
}

#[test]
fn broken_markup_stays_as_text() {
    for text in ["[sighs] Fine.", "a[/b]", "a [ b", "[]", "[a=\"b] c", "[nomarkup]a", "[select value=x y=\"z\"/]"] {
        assert_eq!(line(text).text, text);
    }
}

#[test]
fn select_chooses_by_a_value() {
    plays(
        r#"
        [select value={"f"} m="he" f="she"/] rows.
        [select value=x m="he" other="the %, 5\\%"/]"#,
        "she rows.\nthe x, 5%",
    );
}

#[cfg(feature = "plurals")]
#[test]
fn plurals_and_ordinals_follow_english() {
    for (number, text) in [(1, "1 eel, 1st"), (2, "2 eels, 2nd"), (11, "11 eels, 11th"), (23, "23 eels, 23rd")] {
        let plural = format!(r#"[plural value={{{number}}} one="% eel" other="% eels"/]"#);
        plays(&format!(r#"{plural}, [ordinal value={number} one="%st" two="%nd" few="%rd" other="%th"/]"#), text);
    }
    plays(r#"[plural value={1.5} one="one" other="% feet"/] [plural value={-1} one="% foot"/]"#, "1.5 feet -1 foot");
}

#[test]
fn a_shadow_line_plays_as_its_source() {
    plays("Halt. #line:a\nHalt. #shadow:a", "Halt.\nHalt.\n(end)");
}

#[test]
fn markup_reaches_the_game_as_ranges_of_the_text() {
    let line = line("門: [wave size=2]é [b]{1 + 1}[/wave]![/b] [pause=5/] so");
    let parts = line.markup.iter().map(|own| (own.name.as_str(), &line.text[own.range.clone()], own.properties.len()));
    assert_eq!(parts.collect::<Vec<_>>(), [("wave", "é 2", 1), ("b", "2!", 0), ("pause", "", 1)]);
}

#[test]
fn character_markup_names_the_speaker_and_the_line_before_options_is_tagged() {
    let line = line("[character name=\"Old Osk\"]Osk: [/character]Well?\n-> Yes");
    assert_eq!((line.speaker.as_deref(), line.text.as_str()), (Some("Old Osk"), "Well?"));
    assert_eq!(line.tags, ["lastline"]);
}

#[cfg(feature = "plurals")]
#[test]
fn plurals_and_ordinals_follow_the_language() {
    let forms = r#"zero="0" one="1" two="2" few="f" many="m" other="o""#;
    for (language, kind, numbers, expected) in [
        ("pl", "plural", "1 2 5 22 1.5", "1fmfo"),
        ("ar", "plural", "0 2 3 11 100", "02fmo"),
        ("fr-CA", "plural", "0 1.5 2", "11o"),
        ("ja", "plural", "1 2", "oo"),
        ("fr", "ordinal", "1 2 21", "1oo"),
    ] {
        let script: String = numbers.split(' ').map(|number| format!("[{kind} value={number} {forms}/]")).collect();
        let mut game = Game::new(&script);
        game.runner.set_language(language);
        game.plays(expected);
    }
}
