//! Gestures on cards, as the text that each must write.

use cartouche_editor::story::phrase::{self, Effect};
use cartouche_editor::story::{self, Block, CardId, CardKind, Source, back_to_front};
use cartouche_editor::{Edit, Editor};
use cartouche_formats::FilePath;
use cartouche_formats::yarn::{Line, Node};

use crate::folder::{Folder, text, without_ids};

/// The script after `edit` is made in its first node. It must have no errors, and undo must give it back.
#[track_caller]
pub fn edited(script: &str, edit: impl FnOnce(&Editor, Source<'_>, &Node) -> Vec<Edit>) -> String {
    let folder = Folder::with(&[("a.yarn", script)]);
    let mut editor = folder.open();
    let source = Source::all(editor.project()).next().unwrap();
    let edits = edit(&editor, source, &source.script.nodes()[0]);
    editor.perform("Edit", back_to_front(edits)).unwrap();
    editor.settle();
    let after = text(&editor, "a.yarn");
    assert_eq!(
        editor.analysis().story_errors().collect::<Vec<_>>(),
        Vec::<&cartouche_formats::Diagnostic>::new(),
        "{after}"
    );
    editor.undo();
    assert_eq!(text(&editor, "a.yarn"), script);
    without_ids(&after)
}

pub fn card(body: &str) -> String {
    format!("title: A\n---\n{body}===\n\ntitle: B\n---\nEnd.\n===\n")
}

pub fn line(node: &Node, index: usize) -> &Line {
    node.statements().flat_map(|statement| statement.lines()).nth(index).unwrap()
}

#[test]
fn wiring_an_exit_writes_a_jump_where_that_way_ends() {
    let wire = |body: &str, exit: usize| {
        edited(&card(body), |editor, source, node| {
            vec![source.wire(&source.exits(node, editor.knowledge())[exit], "B")]
        })
    };
    assert_eq!(wire("Hi.\n", 0), card("Hi.\n<<jump B>>\n"));
    assert_eq!(wire("-> Yes\n-> No\n", 0), card("-> Yes\n    <<jump B>>\n-> No\n"));
    assert_eq!(wire("-> Yes\n\tFine.\n-> No\n", 1), card("-> Yes\n\tFine.\n-> No\n\t<<jump B>>\n"));
    assert_eq!(wire("<<detour A>> // why\nHi.\n", 0), card("<<detour B>> // why\nHi.\n"));
}

#[test]
fn unwiring_keeps_the_comment_beside_a_jump() {
    let unwire = |body: &str| {
        edited(&card(body), |editor, source, node| {
            source.unwire(&source.exits(node, editor.knowledge())[0]).into_iter().collect()
        })
    };
    assert_eq!(unwire("-> Yes\n    <<jump B>>\n"), card("-> Yes\n"));
    assert_eq!(unwire("Hi.\n<<jump B>> // keep\n"), card("Hi.\n // keep\n"));
}

#[test]
fn an_edit_leaves_other_lines_and_the_line_ends_as_they_were() {
    let script = "\u{feff}title: A\r\nmood: odd\r\n---\r\nStranger: Halt.   // keep\r\nMe: No. #tag\r\n===";
    let after = edited(script, |_, source, node| {
        let mut edits = source.move_cards([(node, [10.4, -20.0])]);
        edits.extend([source.set_words(line(node, 1), "Never."), source.add_option(&Block::of(node))]);
        edits
    });
    assert_eq!(
        after,
        "\u{feff}title: A\r\nmood: odd\r\nposition: 10,-20\r\n---\r\nStranger: Halt.   // keep\r\nMe: Never. #tag\r\n-> …\r\n==="
    );
}

#[test]
fn whatever_is_typed_plays_as_typed() {
    for typed in [
        "-> go",
        "=> go",
        "===",
        "---",
        "#1 fan",
        "see http://a.b",
        "<<jump B>>",
        "a } b {",
        "Note: this",
        "title: X",
        "back\\slash",
        "門 🐉",
        "[sic",
    ] {
        let script = edited(&card("Old.\n"), |_, source, node| vec![source.set_words(line(node, 0), typed)]);
        assert_eq!(story::shown_words(script.lines().nth(2).unwrap()), typed);
        assert_eq!(
            Folder::with(&[("a.yarn", &script)]).run("play . --text --start A").succeeded(),
            format!("{typed}\n"),
            "{script}"
        );
    }
}

#[test]
fn a_first_option_takes_over_the_jump_that_ended_its_card() {
    let after = edited(&card("Hi.\n<<jump B>>\n"), |_, source, node| vec![source.add_option(&Block::of(node))]);
    assert_eq!(after, card("Hi.\n-> …\n    <<jump B>>\n"));
}

#[test]
fn deleting_a_card_removes_the_wires_to_it() {
    let after = edited(&card("-> Yes\n    <<jump B>>\n-> No\n"), |editor, source, _| {
        story::delete_cards(editor.project(), editor.knowledge(), &[CardId::new(source.file, "B")])
    });
    assert_eq!(after, "title: A\n---\n-> Yes\n-> No\n===\n");
}

#[test]
fn deleting_a_card_keeps_the_variables_that_other_cards_use() {
    let used = "<<enum Tide>>\n    <<case Low>>\n<<endenum>>\n/// In coins.\n<<declare $gold = 5>>\n\
                <<declare $rich = $gold > 3>>\n<<declare $tide = Tide.Low>>\n";
    let body = "Rich: {$rich}.\n<<set $tide to .Low>>\n===\n";
    let script = format!("title: A\n---\n{used}<<declare $spare = 1>>\nHi.\n===\n\ntitle: B\n---\n{body}");
    let after = edited(&script, |editor, source, _| {
        story::delete_cards(editor.project(), editor.knowledge(), &[CardId::new(source.file, "A")])
    });
    assert_eq!(after.trim_start(), format!("title: B\n---\n{used}{body}"));
}

#[test]
fn a_duplicate_has_its_own_title_and_line_ids() {
    let after = edited(&card("<<declare $a = 1>>\nHi. #line:one\n"), |editor, source, _| {
        vec![
            source.paste_cards(editor.project(), &source.copy_cards(&[CardId::new(source.file, "A")]), None).unwrap().1,
        ]
    });
    assert!(after.ends_with("===\n\ntitle: A2\n---\nHi.\n===\n"), "{after}");
}

#[test]
fn a_new_fact_joins_its_topics_total() {
    let script = "title: Tides\nkind: topic\n---\n<<declare $moon = false>>\n/// All told.\n<<declare $tides = number($moon)>>\n===\n";
    let after = edited(script, |editor, source, _| {
        story::add_fact(editor.project(), &source, "Tides", "Saw the chart!").unwrap().1
    });
    let total = "<<declare $saw_the_chart = false>>\n/// All told.\n<<declare $tides = number($moon) + number($saw_the_chart)>>\n";
    assert!(after.contains(total), "{after}");
}

#[test]
fn conditions_and_effects_read_as_words() {
    let topic = "title: EnemyWeapons\nkind: topic\ntiers: rumour 1, informed 3\n---\n<<declare $saw_the_blade = false>>\n<<declare $enemy_weapons = 3 * number($saw_the_blade)>>\n===\n";
    let folder = Folder::with(&[("a.yarn", topic)]);
    let editor = folder.open();
    let words = |condition: &str| phrase::condition_text(condition, editor.knowledge());
    assert_eq!(words("$enemy_weapons >= 3"), "Enemy weapons: informed");
    assert_eq!(words("!$saw_the_blade && ($a || $b > 2)"), "does not know: saw the blade and (a or b > 2)");
    assert_eq!(Effect::Learns("$saw_the_blade").phrase(), "learns: saw the blade");
    assert_eq!(phrase::both(Some("$a or $b"), "$c"), "($a or $b) and $c");
}

#[test]
fn every_kind_of_new_card_is_free_of_errors() {
    for kind in [
        CardKind::Talk,
        CardKind::Dilemma,
        CardKind::Topic,
        CardKind::Goal,
        CardKind::Hub,
        CardKind::Ending,
        CardKind::Note,
    ] {
        let after = edited("title: A\n---\nHi.\n===", |_, source, _| {
            vec![story::add_card(&source, kind, "New", Some([1.0, 2.0]), Some("Ann"))]
        });
        let script = cartouche_formats::yarn::Script::parse(after);
        let cards = Source { file: &FilePath::new("a.yarn"), script: &script }.cards(&Default::default());
        assert_eq!((cards[1].kind, cards[1].position), (kind, Some([1.0, 2.0])));
    }
}

#[test]
fn a_moral_choice_warns_of_each_way_to_be_a_poor_one() {
    let warnings = |first: &str, later: &str| {
        let script = format!(
            "title: Goals\nkind: goal\n---\n<<declare $village = 0>>\n<<declare $crown = 0>>\n<<declare $opened = false>>\n===\n\
             title: Granary\nkind: dilemma\n---\n-> Open\n    <<set $opened to true>>\n    <<set $village += 2>>\n{first}\
             -> Seal\n    <<set $village -= 2>>\n<<jump Night>>\n===\n{later}"
        );
        let folder = Folder::with(&[("a.yarn", &script)]);
        let dilemma = folder.open().analysis().dilemmas[0].clone();
        (
            dilemma.warnings.iter().map(|warning| warning.code).collect::<Vec<_>>(),
            dilemma.consequences.iter().map(|own| own.text.clone()).collect::<Vec<_>>(),
        )
    };
    let cost = "    <<set $crown -= 1>>\n";
    let later = |night: &str, camp: &str| {
        format!("title: Night\n---\n{night}\n<<jump Camp>>\n===\ntitle: Camp\nkind: hub\n---\n{camp}\n===\n")
    };
    let (remembered, plain) = ("We ate. <<if $opened>>", "Quiet.");
    assert_eq!(warnings(cost, &later(plain, remembered)), (vec![], vec!["We ate.".to_owned()]));
    assert_eq!(warnings("", &later(plain, remembered)).0, ["dilemma-easy"]);
    assert_eq!(warnings(cost, &later(plain, plain)).0, ["dilemma-forgotten"]);
    assert_eq!(warnings(cost, &later(remembered, plain)).0, ["dilemma-short-lived"]);
    assert_eq!(
        warnings(&format!("{cost}{}", "    Feast.\n".repeat(9)), &later(plain, remembered)).0,
        ["dilemma-lopsided"]
    );
}
