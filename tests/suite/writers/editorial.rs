//! Statuses, comments, waivers and moods.

use cartouche_editor::checks::waive;
use cartouche_editor::story::{self, Block, CardId, Source};
use cartouche_editor::{EditError, operations};

use super::{change, codes};
use crate::folder::{Folder, text};
use crate::story_edits::{card, edited, line};

#[test]
fn a_locked_card_refuses_edits_to_its_text_but_can_be_moved_commented_on_and_unlocked() {
    let script = "title: A\nstatus: locked\n---\nHi.\n<<jump B>>\n===\ntitle: B\n---\nEnd.\n===\n";
    let folder = Folder::with(&[("a.yarn", script)]);
    let (editor, refused) = (&mut folder.open(), Err(EditError::LockedCard("A".into())));
    assert_eq!(change(editor, "A", |_, source, node| vec![source.set_words(line(node, 0), "Ho.")]), refused);
    assert_eq!(change(editor, "A", |_, source, node| vec![source.add_option(&Block::of(node))]), refused);
    for title in ["A", "B"] {
        let deleted = change(editor, title, |editor, source, _| {
            story::delete_cards(editor.project(), editor.knowledge(), &[CardId::new(source.file, title)])
        });
        assert_eq!(deleted, refused);
    }
    let file = Source::all(editor.project()).next().unwrap().file;
    assert_eq!(operations::remove_file(editor.project(), file).map(drop), refused);
    assert_eq!(text(editor, "a.yarn"), script);

    change(editor, "A", |_, source, node| source.move_cards([(node, [1.0, 2.0])])).unwrap();
    change(editor, "A", |_, source, node| vec![source.add_header(node, "comment", "Why?")]).unwrap();
    change(editor, "A", |_, source, node| vec![source.set_header(node, "status", "review")]).unwrap();
    change(editor, "A", |_, source, node| vec![source.set_words(line(node, 0), "Ho.")]).unwrap();
    assert!(text(editor, "a.yarn").starts_with("title: A\nstatus: review\nposition: 1,2\ncomment: Why?\n---\nHo.\n"));
}

#[test]
fn a_comment_is_kept_whole_and_can_be_resolved_and_reopened() {
    let folder = Folder::with(&[("a.yarn", &card("Hi.\n"))]);
    let (editor, typed) = (&mut folder.open(), "See https://example.com/#a: 門\n=== {too} long");
    change(editor, "A", |_, source, node| vec![source.add_header(node, "comment", typed)]).unwrap();
    for is_resolved in [true, false] {
        change(editor, "A", |_, source, node| source.comments(node).map(|own| source.toggle_comment(&own)).collect())
            .unwrap();
        let (source, node) = Source::find(editor.project(), "A").unwrap();
        let comments: Vec<_> = source.comments(node).map(|own| (own.text.to_owned(), own.is_resolved)).collect();
        assert_eq!((comments, codes(editor)), (vec![(typed.replace('\n', " "), is_resolved)], vec![]));
    }
}

#[test]
fn a_warning_is_waived_alone_with_its_reason_and_can_be_brought_back() {
    let folder = Folder::starter();
    folder.write("story/b.yarn", "title: B\n---\n<<call one()>>\n<<call two()>>\n===\n");
    folder.change("characters.toml", "\"merchant\"", "\"nobody\"");
    let mut editor = folder.open();
    let warnings = editor.analysis().diagnostics.clone();
    assert_eq!(codes(&editor), ["missing-picture", "unknown-function", "unknown-function"]);
    assert!(waive(editor.project(), &warnings[1], Some(" ")).is_err());
    let edits = warnings[..2].iter().map(|own| waive(editor.project(), own, Some("Due in May")).unwrap()).collect();
    editor.perform("Waive", edits).unwrap();
    change(&mut editor, "B", |_, source, node| vec![source.add_header(node, "color", "red")]).unwrap();
    editor.save().unwrap();
    let report = folder.run("check .").succeeded();
    assert!(report.contains("two") && !report.contains("nobody") && report.contains("1 warning"), "{report}");

    let waived = editor.analysis().waived.clone();
    assert_eq!(waived.iter().map(|own| own.reason.as_str()).collect::<Vec<_>>(), ["Due in May"; 2]);
    let edits = waived.iter().map(|own| waive(editor.project(), &own.warning, None).unwrap()).collect();
    editor.perform("Warn again", edits).unwrap();
    editor.settle();
    assert_eq!(codes(&editor).len(), 3);
}

#[test]
fn a_mood_is_a_tag_that_chooses_the_portrait() {
    let set = |body: &str, mood: Option<&str>| {
        edited(&card(body), |_, source, node| source.set_tag(line(node, 0), "mood:", mood).into_iter().collect())
    };
    assert_eq!(set("Ann: Hi.// why\n", Some("very sad")), card("Ann: Hi. #mood:very-sad // why\n"));
    assert_eq!(set("Ann: Hi. #mood:sad #loud\n", None), card("Ann: Hi. #loud\n"));

    let cast = "[Ann]\nportrait = \"merchant\"\nmoods = { masked = \"surveyor\" }\n";
    let folder = Folder::with(&[("a.yarn", &card("")), ("characters.toml", cast)]);
    let editor = folder.open();
    let faces = ["loud", "mood:angry", "mood:masked", "mood:unheard-of", "portrait:surveyor"]
        .map(|tag| editor.art().face(editor.project().character("Ann"), [tag]).unwrap());
    assert_eq!(faces, ["merchant", "merchant.angry", "surveyor", "merchant", "surveyor"]);
}

#[test]
fn a_row_after_a_way_out_is_warned_of() {
    let warnings = |body: &str| codes(&Folder::with(&[("a.yarn", &card(body))]).open());
    assert_eq!(warnings("-> Go\n    <<jump B>>\n    Lost.\n    Lost too.\n"), ["never-played"]);
    assert_eq!(warnings("-> Go\n    <<jump B>>\nKept.\n<<stop>>\n// why\n<<declare $a = 1>>\n"), [""; 0]);
}
