//! The packed game, run with the project gone.

use std::collections::BTreeMap;
use std::process::Command;

use cartouche_runtime::save::{Occasion, Report};
use cartouche_runtime::world::{Game, Start};

use super::{build, sample, story, wander};
use crate::folder::{Folder, Ran};

fn pack(project: &Folder, out: &Folder, more: &[&str]) -> Ran {
    let (player, folder) = (env!("CARGO_BIN_EXE_cartouche-player-tested"), out.join("build"));
    Ran::of(project.command(&["pack", ".", "--player", player, "-o"]).arg(folder).args(more))
}

fn run(out: &Folder, arguments: &[&str]) -> Ran {
    let mut command = Command::new(out.join("build/cartouche-player"));
    Ran::of(command.args(arguments).current_dir(out.path()).env("XDG_DATA_HOME", out.join("data")))
}

#[test]
fn the_sample_plays_from_its_start_to_each_ending_in_the_packed_player() {
    let (project, out) = (sample(), Folder::with(&[]));
    pack(&project, &out, &[]).succeeded();
    let (build, mut runs) = (build(&project), BTreeMap::<String, Report>::new());
    for seed in 0..2000 {
        let mut game = Game::new(build.clone(), &Start::Beginning, seed);
        while game.ending().is_none() {
            wander(&mut game, 1);
        }
        runs.entry(game.ending().unwrap().into()).or_insert_with(|| Report::new(&game, Occasion::Run, "", ""));
        if runs.len() == 4 {
            break;
        }
    }
    drop(project);
    assert_eq!(Vec::from_iter(runs.keys()), ["AndUs", "EelWinter", "TwelveHearths", "WhatTheWeirDid"]);
    for (ending, report) in runs {
        report.write(&out.join("a.report")).unwrap();
        assert_eq!(
            run(&out, &["--replay", "a.report"]).succeeded(),
            format!("The replay ends at the ending {ending}.\n")
        );
        assert_eq!(report.stamp + "\n", out.read("build/game/stamp.txt"));
    }
}

#[test]
fn packing_checks_first_offers_ids_and_leaves_saves_for_the_next_build() {
    let (project, out) = (story("a\nb\n<<jump Nowhere>>"), Folder::with(&[]));
    pack(&project, &out, &[]).failed(1, "There is no node “Nowhere”");
    project.change("story/test.yarn", "<<jump Nowhere>>", "c");
    project.write("story/spare.yarn", "title: Spare\n---\n===\n");
    project.write("reports/private.report", "");
    pack(&project, &out, &[]).failed(0, "There is no id on 3 lines");
    assert_eq!(run(&out, &["--autoplay", "1"]).succeeded(), "1: the line “b” in Test\n");

    std::fs::remove_file(project.join("story/spare.yarn")).unwrap();
    project.change("story/test.yarn", "\na\n", "\nnew\na\n");
    pack(&project, &out, &["--tag"]).failed(0, "Gave ids to 4 lines");
    assert_eq!(out.read("build/game/story/test.yarn"), project.read("story/test.yarn"));
    assert!(!out.join("build/game/story/spare.yarn").exists() && !out.join("build/game/reports").exists());
    assert_eq!(run(&out, &["--autoplay", "1"]).succeeded(), "2: the line “c” in Test\n");
}

#[test]
fn a_folder_that_holds_other_things_or_lies_in_the_project_is_refused() {
    let (project, out) = (Folder::starter(), Folder::with(&[("build/game/mine.txt", "")]));
    pack(&project, &out, &[]).failed(2, "holds other files");
    pack(&project, &project, &[]).failed(2, "lies inside the project");
    project.run("pack . -o .out --player nothing").failed(2, "There is no player at nothing");
    assert_eq!(out.files().len(), 1);
}

#[test]
fn a_pack_that_is_refused_has_tagged_nothing() {
    let folder = Folder::with(&[("a.yarn", "title: Start\n---\nHello.\n===\n")]);
    let before = folder.files();
    folder.run("pack . -o .out --tag").failed(2, "Only a project can be packed");
    assert_eq!(folder.files(), before);
}
