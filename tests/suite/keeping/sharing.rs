//! A project that another editor, or git, works on too.

use cartouche_editor::{Edit, EditError, SaveError};
use cartouche_formats::FilePath;
use cartouche_formats::map::{Cell, LayerId, Map};

use super::{MAIN, poll_until, retype};
use crate::folder::{Folder, text};

#[test]
fn two_editors_notice_each_other_and_neither_is_offered_the_others_edits() {
    let folder = Folder::starter();
    let mut first = folder.open();
    retype(&mut first, "Good day", "First");
    folder.wait_for_journal("First");
    assert_eq!(first.other_editors(), 0);
    let mut second = folder.open();
    assert!(second.other_editors() == 1 && second.recovery().is_none());
    assert_eq!(second.poll(), ["Another editor has this project open too. Each reloads what the other saves."]);
    poll_until(&mut first, |editor| editor.other_editors() == 1);

    retype(&mut second, "Good day", "Second");
    second.save().unwrap();
    drop(second);
    poll_until(&mut first, |editor| editor.other_editors() == 0 && editor.conflict().is_some());
    drop(first);
    let mut third = folder.open();
    third.resolve_recovery(true).unwrap();
    assert!(text(&third, MAIN).contains("First") && folder.read(MAIN).contains("Second"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_editor_that_is_killed_is_no_longer_counted() {
    let folder = Folder::starter();
    let (mut editor, mut scribe) = (folder.open(), std::process::Command::new(env!("CARGO_BIN_EXE_scribe")));
    let mut scribe = scribe.current_dir(folder.path()).stdout(std::process::Stdio::null()).spawn().unwrap();
    poll_until(&mut editor, |editor| editor.other_editors() == 1);
    scribe.kill().and_then(|()| scribe.wait()).unwrap();
    poll_until(&mut editor, |editor| editor.other_editors() == 0);
}

#[test]
fn the_edits_of_an_editor_that_dies_are_offered_to_one_that_is_open_and_can_wait() {
    let folder = Folder::starter();
    let (mut dying, mut living) = (folder.open(), folder.open());
    retype(&mut dying, "Good day", "Theirs");
    retype(&mut living, "Good day", "Ours");
    folder.wait_for_journal("Theirs");
    drop(dying);
    poll_until(&mut living, |editor| editor.recovery().is_some());
    assert_eq!(
        Vec::from_iter(living.recovery().unwrap().files().map(|(file, _, fit)| (file, fit))),
        [(&FilePath::new(MAIN), cartouche_editor::Fit::Clashes)]
    );
    living.put_off_recovery();
    living.discard();
    drop(living);
    let mut next = folder.open();
    next.resolve_recovery(true).unwrap();
    assert!(text(&next, MAIN).contains("Theirs"));
}

#[test]
fn two_editors_strokes_on_one_map_can_both_stay_unless_they_clash() {
    let paint = |editor: &mut cartouche_editor::Editor, x: i32, cover: &str| {
        let mut map = Map::clone(editor.project().map("meadow").unwrap());
        map.set(LayerId::COVER, Cell::new(x, 2), cover);
        editor.perform("Paint", vec![Edit::map(&FilePath::map("meadow"), map)]).unwrap();
    };
    for (x, can_combine) in [(5, true), (4, false)] {
        let folder = Folder::starter();
        let (mut first, mut second) = (folder.open(), folder.open());
        paint(&mut first, 4, "crops");
        paint(&mut second, x, "rocks");
        second.save().unwrap();
        poll_until(&mut first, |editor| editor.conflict().is_some());
        assert_eq!([first.can_combine_conflict(), first.combine_conflict().is_ok()], [can_combine; 2]);
        assert_eq!(first.save().is_ok(), can_combine);
        let map = folder.open().project().map("meadow").unwrap().clone();
        let covers = [4, 5].map(|x| map.get(LayerId::COVER, Cell::new(x, 2)).to_string());
        assert_eq!(covers, if can_combine { ["crops", "rocks"] } else { ["rocks", "none"] });
    }
}

#[test]
fn a_checkout_reloads_and_a_file_with_conflict_markers_is_reported_and_left_alone() {
    let folder = Folder::starter();
    let git = |commands: &[&str]| commands.iter().for_each(|words| _ = folder.git(".", words).succeeded());
    git(&["init -qb main", "add .", "commit -qm first", "checkout -qb other"]);
    folder.change(MAIN, "Good day", "Theirs");
    git(&["mv maps/meadow.toml maps/field.toml", "commit -qam theirs", "checkout -q main"]);
    folder.change(MAIN, "Good day", "Ours");
    git(&["commit -qam ours"]);

    let mut editor = folder.open();
    for (branch, words, map) in [("other", "Theirs", "field"), ("main", "Ours", "meadow")] {
        git(&[&format!("checkout -q {branch}")]);
        poll_until(&mut editor, |editor| {
            let maps = Vec::from_iter(editor.project().maps().map(|(name, _)| name));
            maps == [map]
                && editor.project().document(&FilePath::new(MAIN)).is_some_and(|own| own.text().contains(words))
        });
        assert!(editor.unsaved().is_empty() && editor.conflict().is_none());
    }

    retype(&mut editor, "Ours", "Unsaved");
    assert_eq!(folder.git(".", "merge other").status, 1);
    let marked = folder.read(MAIN);
    poll_until(&mut editor, |editor| editor.is_conflict_merging());
    editor.resolve_conflict(true);
    editor.settle();
    let faults = Vec::from_iter(editor.analysis().diagnostics.iter().filter(|own| own.file.as_str() == MAIN));
    let [fault] = faults[..] else { panic!("{faults:?}") };
    assert_eq!(marked.lines().nth(fault.position.line - 1), Some("<<<<<<< HEAD"));
    let edit = Edit::text_change(&FilePath::new(MAIN), &marked, "");
    assert!(matches!(editor.perform("Type", vec![edit]), Err(EditError::Merging(_))));
    while !text(&editor, MAIN).contains("Unsaved") {
        editor.undo().unwrap();
    }
    assert!(matches!(editor.save(), Err(SaveError::Merging(_))));
    assert_eq!((folder.run("tag .").status, folder.read(MAIN)), (1, marked));
}

#[test]
fn conflict_markers_are_named_in_every_kind_of_file() {
    let folder = Folder::starter();
    folder.write("strings/de.csv", "id,text\n");
    for (file, bytes) in folder.files() {
        folder.write(&file, [b"<<<<<<< HEAD\r\n", &bytes[..], b"=======\r\n>>>>>>> other\r\n"].concat());
    }
    let editor = folder.open();
    let codes =
        editor.project().documents().map(|(_, own)| Vec::from_iter(own.diagnostics().iter().map(|own| own.code)));
    assert_eq!(Vec::from_iter(codes), vec![["merge-conflict"]; folder.files().len()]);
}

#[test]
fn edits_on_offer_take_in_what_is_typed_while_they_wait() {
    let folder = Folder::starter();
    let mut dying = folder.open();
    retype(&mut dying, "Good day", "Theirs");
    folder.wait_for_journal("Theirs");
    drop(dying);
    let mut living = folder.open();
    retype(&mut living, "An empty meadow", "Ours");
    living.resolve_recovery(true).unwrap();
    assert!(["Theirs", "Ours"].iter().all(|own| text(&living, MAIN).contains(own)));
}
