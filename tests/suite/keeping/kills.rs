//! An editor that is killed at random moments, while it edits and saves.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use cartouche_formats::Project;

use crate::folder::{Folder, cases};

/// The number that the scribe's last edit put in every file. Any that differ are a torn save.
#[track_caller]
fn count(project: &Project) -> u32 {
    let count: u32 = project.map("meadow").unwrap().music.as_deref().map_or(0, |own| own.parse().unwrap());
    let scripts = project.scripts().filter(|(file, _)| file.stem() != "main");
    let found = BTreeSet::from_iter(scripts.map(|(file, script)| (file.stem().to_owned(), script.text().to_owned())));
    let names = (0..6).map(|index| format!("part-{index}")).chain([format!("moved-{count}")]).filter(|_| count > 0);
    assert!(found == names.map(|name| (name, format!("// {count}\n").repeat(2000))).collect(), "torn at {count}");
    assert!(project.documents().all(|(_, document)| !document.is_partial()));
    count
}

#[test]
fn no_kill_tears_a_save_or_loses_one_and_what_is_offered_back_is_whole_and_newer() {
    let (folder, mut random) = (Folder::starter(), fastrand::Rng::with_seed(1));
    let (mut in_a_save, mut restored, mut kept) = (0, 0, 0);
    for _ in 0..cases(12) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_scribe"));
        let mut scribe = command.current_dir(folder.path()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(scribe.stdout.take().unwrap()).lines().map(Result::unwrap);
        // One kill in five falls while it starts up and takes the last edits back.
        let first = (random.u32(..5) > 0).then(|| lines.next().unwrap());
        std::thread::sleep(Duration::from_millis(random.u64(..if first.is_some() { 400 } else { 60 })));
        assert_eq!(scribe.try_wait().unwrap(), None);
        scribe.kill().and_then(|()| scribe.wait()).unwrap();
        let said = Vec::from_iter(first.into_iter().chain(lines));
        let last = |verb: &str| said.iter().rev().find_map(|line| line.strip_prefix(verb)?.parse::<u32>().ok());
        let names = folder.join(".cartouche").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
        let was_saving = names
            .into_iter()
            .any(|path| path.extension().is_some_and(|own| own == "saving") && path.metadata().unwrap().len() > 0);

        let mut editor = folder.open();
        let on_disk = count(editor.project());
        assert!(on_disk >= last("saved ").unwrap_or(0), "a finished save was lost");
        while editor.recovery().is_some() {
            editor.resolve_recovery(true).unwrap();
        }
        let now = count(editor.project());
        assert!(now >= on_disk.max(kept), "{now} came back, with {on_disk} on disk and {kept} before");
        assert!(!was_saving || Some(now) == last("edited "), "the edits of a save that was cut short were lost");
        assert_eq!(folder.join("story").read_dir().unwrap().count(), editor.saved().scripts().count(), "spare files");
        (in_a_save, restored, kept) = (in_a_save + u32::from(was_saving), restored + u32::from(now > on_disk), now);
    }
    println!("{} kills over {kept} edits: {in_a_save} in a save, and {restored} with edits offered back", cases(12));
    assert!(restored > 0);
}
