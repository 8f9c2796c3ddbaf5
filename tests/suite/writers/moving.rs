//! Moving rows within a card and out of it, and cards from script to script.

use cartouche_editor::story::{Block, CardId, Source};
use cartouche_formats::yarn::Kind;

use super::{change, codes};
use crate::folder::{Folder, text, without_ids};
use crate::story_edits::{card, edited};

const NEW: (&str, Option<[f32; 2]>) = ("New", None);

fn with_new(body: &str, new: &str) -> String {
    format!("{}\ntitle: New\n---\n{new}===\n", card(body))
}

#[test]
fn a_row_takes_the_indentation_of_the_place_that_it_is_moved_to() {
    let after = edited(&card("<<if true>>\n\tOne. // keep\n<<endif>>\n-> Yes\n\tTwo.\n"), |_, source, node| {
        source.move_rows(&node.body[0].span, &node.body[1].choices()[0].body[0].span, true).unwrap()
    });
    assert_eq!(after, card("-> Yes\n\tTwo.\n\t<<if true>>\n\t\tOne. // keep\n\t<<endif>>\n"));
}

#[test]
fn splitting_a_card_jumps_to_its_second_half_or_detours_if_play_must_come_back() {
    for (is_detoured_to, verb) in [(false, "jump"), (true, "detour")] {
        let after = edited(&card("One.\nTwo.\n-> Yes\n    Three.\n"), |_, source, node| {
            source.extract(node, &Block::of(node), node.body[1].span.start, NEW, is_detoured_to).unwrap()
        });
        assert_eq!(after, with_new(&format!("One.\n<<{verb} New>>\n"), "Two.\n-> Yes\n    Three.\n"));
    }
}

#[test]
fn a_branch_that_is_made_a_card_plays_as_before() {
    for (inner, tail, verb) in
        [("Good.\n", "", "jump"), ("Good.\n", "After.\n", "detour"), ("<<jump B>>\n", "After.\n", "jump")]
    {
        let before = card(&format!("-> Yes\n    {inner}-> No\n{tail}"));
        let after = edited(&before, |_, source, node| {
            let choice = &node.body[0].choices()[0];
            source.extract(node, &Block::under(&choice.row, &choice.body), 0, NEW, false).unwrap()
        });
        assert_eq!(after, with_new(&format!("-> Yes\n    <<{verb} New>>\n-> No\n{tail}"), inner));
        let [before, after] = [before, after]
            .map(|script| Folder::with(&[("a.yarn", &script)]).run("play . --text --start A --choose 1").succeeded());
        assert_eq!(before, after);
    }
}

#[test]
fn rows_that_could_not_return_from_another_card_stay() {
    edited(&card("<<if true>>\n    <<return>>\n<<endif>>\nAfter.\n"), |_, source, node| {
        let Kind::Branches { branches, .. } = &node.body[0].kind else { panic!() };
        let refusal = source.extract(node, &Block::under(&branches[0].row, &branches[0].body), 0, NEW, true);
        assert!(refusal.unwrap_err().to_string().contains("go back to the card that detoured here"));
        vec![source.set_header(node, "color", "red")]
    });
}

const FIRST: &str = "title: A\nposition: 10,10\n---\n<<declare $n = 1>>\nHi 🐉. #line:hi\n<<jump B>>\n===\n\n\
    title: B\nposition: 410,60\n---\n{$n}\n<<jump Far>>\n===\n";
const SECOND: &str = "\u{feff}title: Far\r\n---\r\nEnd.\r\n===";

/// The second script, after both cards of the first have been copied or cut, and pasted into it.
fn pasted(cuts: bool) -> String {
    let folder = Folder::with(&[("a.yarn", FIRST), ("b.yarn", SECOND)]);
    let mut editor = folder.open();
    let source = Source::all(editor.project()).next().unwrap();
    let cards = ["A", "B"].map(|title| CardId::new(source.file, title));
    let clipboard = source.copy_cards(&cards);
    change(&mut editor, "A", |_, source, _| if cuts { source.cut_cards(&cards) } else { Vec::new() }).unwrap();
    change(&mut editor, "Far", |editor, source, _| {
        vec![source.paste_cards(editor.project(), &clipboard, Some([100.0, 0.0])).unwrap().1]
    })
    .unwrap();
    assert_eq!(codes(&editor), [""; 0]);
    text(&editor, "b.yarn")
}

fn after_second(cards: &str) -> String {
    let moved = cards.replace("10,10", "100,0").replace("410,60", "500,50");
    format!("{SECOND}\r\n\r\n{}", moved.replace('\n', "\r\n"))
}

#[test]
fn cards_that_are_cut_and_pasted_in_another_script_keep_their_titles_and_ids() {
    assert_eq!(pasted(true), after_second(FIRST));
}

#[test]
fn copies_get_their_own_titles_and_are_wired_to_each_other() {
    let copies = FIRST.replace(": A", ": A2").replace(" B", " B2").replace("<<declare $n = 1>>\n", "");
    assert_eq!(without_ids(&pasted(false)), without_ids(&after_second(&copies)));
}
