//! Saving, reloading what another program changed, and getting edits back after a crash.

use cartouche_editor::{Edit, Editor, SaveError, operations};
use cartouche_formats::FilePath;

use crate::folder::{Folder, eventually, text};

const MAIN: &str = "story/main.yarn";

fn retype(editor: &mut Editor, old: &str, new: &str) {
    let before = text(editor, MAIN);
    editor.perform("Type", vec![Edit::text_change(&FilePath::new(MAIN), &before, &before.replace(old, new))]).unwrap();
}

/// Polls, as the window does in each frame.
#[track_caller]
fn poll_until(editor: &mut Editor, holds: impl Fn(&Editor) -> bool) {
    eventually(|| {
        editor.poll();
        holds(editor)
    });
}

#[test]
fn an_edited_script_and_an_empty_one_are_both_written_and_nothing_else_is() {
    let folder = Folder::starter();
    let (mut editor, mut expected) = (folder.open(), folder.files());
    retype(&mut editor, "Good day", "Farewell");
    editor.perform("Add", vec![operations::add_script(editor.project(), "empty").unwrap()]).unwrap();
    editor.save().unwrap();
    expected.extend([(MAIN.into(), text(&editor, MAIN).into_bytes()), ("story/empty.yarn".into(), Vec::new())]);
    assert!(folder.files() == expected && editor.unsaved().is_empty());
    editor.undo();
    editor.save().unwrap();
    assert!(!folder.join("story/empty.yarn").exists());
}

#[test]
fn a_change_by_another_program_reloads_and_can_be_undone_but_our_own_save_reloads_nothing() {
    let folder = Folder::starter();
    let mut editor = folder.open();
    retype(&mut editor, "Good day", "Farewell");
    editor.save().unwrap();
    folder.write("story/new.yarn", "title: New\n---\nHi.\n===\n");
    poll_until(&mut editor, |editor| editor.project().scripts().count() == 2);
    folder.change(MAIN, "Farewell", "Goodbye");
    poll_until(&mut editor, |editor| text(editor, MAIN).contains("Goodbye"));
    assert_eq!(
        editor.history().done().collect::<Vec<_>>(),
        ["Type", "Reload story/new.yarn", "Reload story/main.yarn"]
    );
    assert!(editor.unsaved().is_empty());
    editor.undo();
    assert!(text(&editor, MAIN).contains("Farewell") && editor.unsaved().len() == 1);
}

#[test]
fn a_file_changed_on_both_sides_is_not_saved_until_the_user_has_chosen() {
    for (take_disk, kept) in [(true, "Theirs"), (false, "Mine")] {
        let folder = Folder::starter();
        let mut editor = folder.open();
        retype(&mut editor, "Good day", "Mine");
        folder.change(MAIN, "Good day", "Theirs");
        assert!(matches!(editor.save(), Err(SaveError::Conflict(_))) && folder.read(MAIN).contains("Theirs"));
        editor.resolve_conflict(take_disk);
        editor.save().unwrap();
        assert!(folder.read(MAIN).contains(kept) && text(&editor, MAIN).contains(kept));
    }
}

#[test]
fn a_failed_save_names_the_file_and_keeps_the_edits() {
    let folder = Folder::with(&[("cartouche.toml", "format = 1\n"), ("story", "a file where the folder should go")]);
    let mut editor = folder.open();
    editor.perform("Add", vec![operations::add_script(editor.project(), "main").unwrap()]).unwrap();
    let message = editor.save().unwrap_err().to_string();
    assert!(message.contains("story") && editor.unsaved().len() == 1, "{message}");
    std::fs::remove_file(folder.join("story")).unwrap();
    editor.save().unwrap();
    assert_eq!(folder.read(MAIN), "");
}

#[test]
fn edits_that_were_neither_saved_nor_discarded_are_offered_until_answered() {
    let folder = Folder::starter();
    let before = folder.files();
    retype(&mut folder.open(), "Good day", "Unsaved");
    assert!(folder.open().recovery().is_some() && folder.files() == before);

    let mut editor = folder.open();
    editor.resolve_recovery(true).unwrap();
    assert!(text(&editor, MAIN).contains("Unsaved") && editor.unsaved().len() == 1);
    editor.discard();
    drop(editor);
    assert!(folder.open().recovery().is_none() && folder.files() == before);
}

#[test]
#[cfg(unix)]
fn saving_through_a_symbolic_link_keeps_the_link() {
    let (folder, elsewhere) = (Folder::starter(), Folder::with(&[]));
    std::fs::rename(folder.join(MAIN), elsewhere.join("shared.yarn")).unwrap();
    std::os::unix::fs::symlink(elsewhere.join("shared.yarn"), folder.join(MAIN)).unwrap();
    std::os::unix::fs::symlink(folder.path(), elsewhere.join("link")).unwrap();
    let mut editor = Editor::open(&elsewhere.join("link"), Default::default(), || {}).unwrap();
    retype(&mut editor, "Good day", "Linked");
    editor.save().unwrap();
    assert!(elsewhere.read("shared.yarn").contains("Linked") && folder.join(MAIN).is_symlink());
}

#[test]
fn a_replaced_picture_reloads_and_half_of_one_is_a_warning() {
    let folder = Folder::starter();
    let mut editor = folder.open();
    let svg = |side: u32| {
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{side}' height='{side}'><rect width='9' height='9'/></svg>"
        )
    };
    for (bytes, codes) in [(svg(10), vec![]), (svg(20)[..30].into(), vec!["bad-picture"]), (svg(30), vec![])] {
        folder.write("draft.tmp", &bytes);
        std::fs::create_dir_all(folder.join("packs/ours/portraits")).unwrap();
        std::fs::rename(folder.join("draft.tmp"), folder.join("packs/ours/portraits/merchant.svg")).unwrap();
        poll_until(&mut editor, |editor| {
            *editor.art().variants(cartouche_runtime::art::Shelf::Portraits, "merchant")[0].bytes == *bytes.as_bytes()
        });
        editor.settle();
        assert_eq!(editor.analysis().diagnostics.iter().map(|problem| problem.code).collect::<Vec<_>>(), codes);
    }
}
