//! Spell checking and word counts.

use std::sync::Arc;

use cartouche_editor::Editor;
use cartouche_editor::operations::Template;
use cartouche_editor::spelling::{self, Dictionary, Speller};
use cartouche_editor::story::Count;

use crate::folder::{Folder, text};
use crate::story_edits::card;

fn speller(editor: &Editor, language: &str) -> Speller {
    let dictionary = Dictionary::load(editor.project().root(), language).unwrap();
    Speller::new(Arc::new(dictionary), spelling::own_words(editor.project()))
}

fn unknown(editor: &Editor, language: &str) -> Vec<String> {
    speller(editor, language).check(editor.project()).into_iter().map(|own| own.word).collect()
}

#[test]
fn english_passes_with_the_cast_and_the_word_list_and_code_is_not_read() {
    let body = "Zyx: Ione’s colour isn't a color, Quellwater. [wavy]Recieve[/wavy] {$gld} 3rd 門 teh #mood:grr\n";
    let files = [("a.yarn", &*card(body)), ("characters.toml", "[Ione]\n"), ("words.txt", "\u{feff}quellwater\r\nzeb")];
    let folder = Folder::with(&files);
    let mut editor = folder.open();
    assert_eq!(unknown(&editor, "en"), ["Recieve", "teh"]);
    assert_eq!(unknown(&editor, "en-US"), ["colour", "Recieve", "teh"]);
    assert!(speller(&editor, "en").suggest("Recieve").contains(&"Receive".into()));
    editor.perform("Learn", vec![spelling::add_word(editor.project(), "teh")]).unwrap();
    assert_eq!(text(&editor, "words.txt"), "\u{feff}quellwater\r\nteh\r\nzeb");
    assert_eq!(unknown(&editor, "en"), ["Recieve"]);
}

#[test]
fn a_project_brings_its_own_dictionary_in_the_encoding_that_it_names() {
    let folder = Folder::with(&[("a.yarn", &card("Łąka łąki laka.\n"))]);
    folder.write("dictionaries/xx_YY.aff", b"SET ISO8859-2\nSFX A Y 1\nSFX A a i a\n");
    folder.write("dictionaries/xx_YY.dic", b"2\n\xb3\xb1ka/A\nend\n");
    assert_eq!(unknown(&folder.open(), "xx"), ["laka"]);

    let fault = |language: &str| Dictionary::load(folder.path(), language).err().unwrap().to_string();
    assert!(fault("zz").contains("no dictionary for “zz”"));
    folder.write("dictionaries/xx_YY.dic", "not a count\n");
    assert!(fault("xx-YY").contains("xx_YY.dic is not a Hunspell dictionary"));
}

#[test]
fn the_sample_has_no_unknown_word() {
    assert_eq!(unknown(&Folder::of(Template::Sample).open(), "en"), [""; 0]);
}

#[test]
fn words_are_counted_by_speaker_and_by_file_without_code_or_notes() {
    let first = "title: A\n---\nAnn: It’s [b]two[/b] {1 + 1} now. #tag\n<<wait 1>>\n-> Go on\n    Bo: 止まれ\n===\n";
    let second = "title: B\n---\nAnn: Yes.\n===\ntitle: N\nstyle: note\n---\nNot played.\n===\n";
    let folder = Folder::with(&[("a.yarn", first), ("b.yarn", second)]);
    let editor = folder.open();
    let (tally, pair) = (&editor.analysis().tally, |count: &Count| (count.lines, count.words));
    let speakers: Vec<_> = tally.by_speaker.iter().map(|(name, count)| (name.as_deref(), pair(count))).collect();
    assert_eq!(speakers, [(Some("Ann"), (2, 4)), (Some("Bo"), (1, 3)), (None, (1, 2))]);
    assert_eq!(tally.by_file.iter().map(|(_, count)| pair(count)).collect::<Vec<_>>(), [(3, 8), (1, 1)]);
}
