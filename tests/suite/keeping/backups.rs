//! The backups that saving keeps.

use std::time::{Duration, SystemTime};

use cartouche_editor::{Backup, Restoring, Stock, operations};
use cartouche_formats::FilePath;

use super::{MAIN, retype};
use crate::folder::{Folder, texts};

#[test]
fn each_backup_gives_back_the_project_as_it_was() {
    let folder = Folder::starter();
    let mut editor = folder.open();
    let mut states = vec![texts(&editor)];
    retype(&mut editor, "Good day", "Farewell");
    editor.save().unwrap();
    states.push(texts(&editor));
    let added = operations::add_script(editor.project(), "added").unwrap();
    editor
        .perform("Edit", vec![added, operations::remove_file(editor.project(), &FilePath::map("meadow")).unwrap()])
        .unwrap();
    editor.save().unwrap();
    states.push(texts(&editor));
    editor.keeps_backups = false;
    retype(&mut editor, "Farewell", "Goodbye");
    editor.save().unwrap();
    drop(editor);

    let mut editor = folder.open();
    let (backups, present) = (Backup::list(editor.project()), Stock::of(editor.project()));
    assert_eq!(Vec::from_iter(backups.iter().map(|own| own.was_saved)), [true, true, false]);
    let effects = Vec::from_iter(backups[2].differences(&present).into_values());
    assert_eq!(effects, [Restoring::BringsBack, Restoring::Removes, Restoring::Changes]);
    for (backup, state) in backups.iter().zip(states.iter().rev()) {
        editor.perform("Restore", backup.restore(backup.differences(&present).keys()).unwrap()).unwrap();
        assert!(texts(&editor) == *state);
        editor.undo();
    }
}

#[test]
fn old_backups_thin_out_and_their_texts_go_with_them() {
    let folder = Folder::starter();
    let save = |numbers: std::ops::Range<u32>| {
        let mut editor = folder.open();
        for number in numbers {
            retype(&mut editor, "Good day", &format!("Good day {number}"));
            editor.save().unwrap();
        }
    };
    let named = |extension: &str| {
        let paths = folder.join(".cartouche/backups").read_dir().unwrap().map(|entry| entry.unwrap().path());
        std::collections::BTreeSet::from_iter(paths.filter(|path| path.extension().unwrap() == extension))
    };
    save(0..4);
    // The first five become one of 40 days ago, and two each of five and of three days ago.
    let today = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() / 86_400;
    for (index, (path, days)) in named("json").iter().zip([40, 5, 5, 3, 3]).enumerate() {
        let mut backup: Backup = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        backup.time = SystemTime::UNIX_EPOCH + Duration::from_secs((today - days) * 86_400 + index as u64);
        std::fs::write(path, serde_json::to_vec(&backup).unwrap()).unwrap();
    }
    save(4..24);
    let backups = Backup::list(folder.open().project());
    let seconds = |own: &Backup| own.time.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs() % 86_400;
    assert_eq!(Vec::from_iter(backups[20..].iter().map(seconds)), [4, 2]);
    assert_eq!(named("gz").len(), 22 + folder.files().len() - 1);
    assert!(backups.iter().all(|own| own.restore([&FilePath::new(MAIN)]).is_ok()));
}
