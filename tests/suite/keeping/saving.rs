//! Saving, reloading what another program changed, and getting edits back after a crash.

use cartouche_editor::{Editor, SaveError, operations};

use super::{MAIN, poll_until, retype};
use crate::folder::{Folder, Ran, text};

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

/// Every file, hidden or not.
fn count_files(folder: &std::path::Path) -> usize {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries.map(|path| if path.is_dir() { count_files(&path) } else { 1 }).sum()
}

#[test]
fn a_read_only_file_stops_the_whole_save_and_keeps_the_edits() {
    let folder = Folder::starter();
    let (mut editor, before) = (folder.open(), folder.files());
    retype(&mut editor, "Good day", "Farewell");
    editor.perform("Add", vec![operations::add_script(editor.project(), "added").unwrap()]).unwrap();
    let usual = folder.join(MAIN).metadata().unwrap().permissions();
    let mut locked = usual.clone();
    locked.set_readonly(true);
    std::fs::set_permissions(folder.join(MAIN), locked).unwrap();
    let message = editor.save().unwrap_err().to_string();
    assert!(message.contains("main.yarn: the file is read-only. Nothing was saved"), "{message}");
    assert_eq!((folder.files() == before, count_files(&folder.join("story")), editor.unsaved().len()), (true, 1, 2));
    std::fs::set_permissions(folder.join(MAIN), usual).unwrap();
    editor.save().unwrap();
    assert!(folder.read(MAIN).contains("Farewell") && folder.join("story/added.yarn").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_room_or_a_read_only_folder_no_file_of_many_changes() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    let script = |title: &str, lines: usize| format!("title: {title}\n---\n{}===\n", "Words.\n".repeat(lines));
    let folder = Folder::with(&[("a.yarn", &script("A", 1)), ("late/z.yarn", &script("Z", 2000))]);
    let before = folder.files();
    // A limit on a file's size fails a write part of the way, as a full disk does.
    Ran::of(&mut folder.command_after("trap '' XFSZ; ulimit -f 40; exec", &["tag", "."]))
        .failed(2, "z.yarn: File too large");
    assert_eq!((folder.files() == before, count_files(folder.path())), (true, 2));

    let set_mode = |mode: u32| std::fs::set_permissions(folder.join("late"), PermissionsExt::from_mode(mode)).unwrap();
    let is_root = folder.path().metadata().unwrap().uid() == 0;
    set_mode(0o555);
    let prefix = if is_root { "exec setpriv --bounding-set=-dac_override --inh-caps=-all" } else { "exec" };
    let ran = Ran::of(&mut folder.command_after(prefix, &["tag", "."]));
    set_mode(0o755);
    ran.failed(2, "z.yarn: Permission denied");
    assert_eq!((folder.files() == before, count_files(folder.path())), (true, 2));
}

#[test]
fn a_save_that_was_cut_short_is_taken_back_except_where_a_file_has_changed_since() {
    let step = |file: &str, existed: bool, new: Option<(usize, u32)>| serde_json::json!({ "file": file, "existed": existed, "new": new });
    // The length and the CRC-32 of “// new”.
    let new = Some((6, 0x30399cfc));
    let plan = serde_json::json!([
        step("swapped.yarn", true, new),
        step("added.yarn", false, new),
        step("removed.yarn", true, None),
        step("retyped.yarn", true, new),
        step("waiting.yarn", true, new),
        step("../outside.yarn", false, new),
    ]);
    let folder = Folder::with(&[("game/.cartouche/x.saving", &plan.to_string()), ("outside.yarn", "// new")]);
    for (file, text) in [("swapped", "new"), ("added", "new"), ("retyped", "later"), ("waiting", "old")] {
        folder.write(&format!("game/{file}.yarn"), format!("// {text}"));
    }
    [0, 2, 3, 4].iter().for_each(|index| folder.write(&format!("game/.x-{index}.old"), "// old"));
    folder.write("game/.x-4.new", "// new");
    folder.run("check game").succeeded();
    let files = folder.files().into_iter().map(|(file, bytes)| format!("{file} {}", String::from_utf8(bytes).unwrap()));
    let expected = [
        "game/removed.yarn // old",
        "game/retyped.yarn // later",
        "game/swapped.yarn // old",
        "game/waiting.yarn // old",
        "outside.yarn // new",
    ];
    assert_eq!((Vec::from_iter(files), count_files(folder.path())), (expected.map(String::from).into(), 5));
}

#[test]
fn a_folder_that_is_only_opened_is_left_as_it_was() {
    let folder = Folder::with(&[("a.yarn", "title: A\n---\n===\n")]);
    drop(folder.open());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
