//! The sample game, High Water, is free of faults and can be played to each of its endings.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use cartouche_formats::Project;
use cartouche_runtime::story::{Event, Runner, compile};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const ENDINGS: [&str; 4] = ["AndUs", "EelWinter", "TwelveHearths", "WhatTheWeirDid"];

fn open() -> Project {
    Project::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples/games/high-water")).unwrap()
}

/// The values of one field, over every entity of every map.
fn fields<'a>(project: &'a Project, field: &str) -> Vec<&'a str> {
    project.maps().flat_map(|(_, map)| map.entities()).filter_map(|(_, entity)| entity.text(field)).collect()
}

#[test]
fn it_has_no_diagnostics() {
    let project = open();
    let (program, mut diagnostics) = compile(project.scripts(), &project.stand_ins());
    diagnostics.extend(project.documents().flat_map(|(_, document)| document.diagnostics()).cloned());
    diagnostics.extend(project.scripts().flat_map(|(file, script)| script.diagnostics(file)));
    assert_eq!(diagnostics, []);
    for condition in fields(&project, "when") {
        assert_eq!(program.check_condition(condition), Ok(()));
    }
}

#[test]
fn random_playthroughs_all_end_and_between_them_show_every_line_and_ending() {
    let project = open();
    let program = Arc::new(compile(project.scripts(), &project.stand_ins()).0);
    let talks = ["talk", "won", "lost"].map(|field| fields(&project, field)).concat();
    let mut endings: BTreeSet<&str> = BTreeSet::new();
    let mut unseen: BTreeSet<&str> = BTreeSet::new();
    for (_, script) in project.scripts() {
        let lines = script
            .nodes()
            .iter()
            .filter(|node| node.value("kind") != Some("quest"))
            .flat_map(|node| node.statements())
            .flat_map(|statement| statement.lines());
        unseen.extend(lines.filter_map(|line| script.line_id(line)));
    }
    for seed in 0..1000 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        let mut runner = Runner::new(program.clone(), seed);
        runner.start(&project.start().node.unwrap()).unwrap();
        let ending = (0..10_000).find_map(|_| {
            let shown = match runner.advance().unwrap() {
                Event::Line(line) => line,
                Event::Options(choices) => {
                    let open: Vec<usize> = (0..choices.len()).filter(|&index| choices[index].open).collect();
                    let index = open[below(open.len())];
                    runner.choose(index).unwrap();
                    choices[index].line.clone()
                }
                Event::Command(_) => {
                    runner.set("$battle_won", cartouche_formats::Value::Bool(below(2) == 0)).unwrap();
                    return None;
                }
                Event::Finished => {
                    let reached =
                        ENDINGS.into_iter().find(|title| runner.test(&format!("visited({title:?})")).unwrap());
                    runner.start(talks[below(talks.len())]).unwrap();
                    return reached;
                }
            };
            unseen.remove(shown.id.as_deref().unwrap_or_default());
            None
        });
        endings.insert(ending.unwrap_or_else(|| panic!("seed {seed} reaches no ending")));
    }
    assert_eq!(Vec::from_iter(endings), ENDINGS);
    assert_eq!(unseen, BTreeSet::new());
}
