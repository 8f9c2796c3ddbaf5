//! A project, a save and a report of each format version. They are never changed, and must always open.

use std::path::{Path, PathBuf};

use cartouche_editor::checks::{Analysis, CheckedArt};
use cartouche_formats::{FORMAT_VERSION, Project};
use cartouche_runtime::save::{Report, Save};
use cartouche_runtime::world::Game;
use serde_json::Value;

use crate::folder::{Folder, Ran};

pub fn fixtures(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("fixtures/format-{version}"))
}

/// A later version may add keys, but must keep each that was there.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => {
            then.iter().filter(|(key, _)| *key != "format").for_each(|(key, own)| assert_holds(&now[key], own, key))
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            now.iter().zip(then).for_each(|(now, then)| assert_holds(now, then, place))
        }
        _ => assert_eq!(now, then, "in {place}"),
    }
}

#[test]
fn the_files_of_every_version_open_whole() {
    for folder in (1..=FORMAT_VERSION).map(fixtures) {
        let json = |path: PathBuf| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
        let (project, out) = (Project::open(&folder.join("project")).unwrap(), Folder::with(&[]));
        let analysis = Analysis::new(project.clone(), &CheckedArt::load(&project), &Default::default(), None);
        assert_eq!(Vec::from_iter(analysis.diagnostics.iter().filter(|own| own.is_error())), Vec::<&_>::new());
        Ran::of(out.command(&["export", "-o", "project.json"]).arg(project.root())).succeeded();
        assert_holds(&json(out.join("project.json")), &json(folder.join("project.json")), "the project");

        let save = Save::read(&folder.join("save.json"), &project).unwrap();
        save.write(&out.join("save.json")).unwrap();
        assert_holds(&json(out.join("save.json")), &json(folder.join("save.json")), "the save");
        let report = Report::read(&folder.join("played.report"), &project).unwrap();
        report.write(&out.join("played.report")).unwrap();
        assert_holds(&json(out.join("played.report")), &json(folder.join("played.report")), "the report");

        // The save was made at the report's last move.
        let replay = report.replay(&analysis.build);
        assert_eq!((replay.parting, Game::load(analysis.build, &save).sight()), (None, report.sight));
    }
}
