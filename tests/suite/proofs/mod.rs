//! The prover, and random playthroughs.

#[path = "../../benches/proofs/campaign.rs"]
mod campaign;
mod commands;
mod language;
mod sample;
mod stories;
mod worlds;

use std::collections::BTreeSet;

use cartouche_runtime::prove::{Control, Kind, Proof, Scope, prove};
use cartouche_runtime::story::Origin;
use cartouche_runtime::world::Build;

use crate::folder::Folder;
use crate::playtests::build;

/// A bare folder, whose script begins with the body of `Start`.
pub fn script(text: &str) -> Folder {
    Folder::with(&[("a.yarn", &format!("title: Start\n---\n{text}\n===\n"))])
}

/// A bare folder is played once, from `Start`. The time is only there to end a failure.
pub fn scope(build: &Build) -> Scope {
    let mut scope = Scope::new(&build.project.stand_ins());
    scope.starts.extend(build.project.manifest().is_none().then(|| "Start".into()));
    scope.time *= 10;
    scope
}

pub fn proof(folder: &Folder) -> Proof {
    let build = build(folder);
    prove(&build, &scope(&build), &Control::default())
}

pub fn ids(proof: &Proof, kind: Kind) -> BTreeSet<String> {
    proof.findings.iter().filter(|own| own.kind == kind).filter_map(|own| own.line_id.clone()).collect()
}

pub fn messages(proof: &Proof) -> Vec<&str> {
    proof.findings.iter().filter(|own| !own.is_sequel).map(|own| &*own.warning.message).collect()
}

/// The first line that has these words.
pub fn line(build: &Build, words: &str) -> Origin {
    let mut nodes =
        build.project.scripts().flat_map(|(_, script)| script.nodes().iter().map(move |node| (script, node)));
    nodes
        .find_map(|(script, node)| {
            Some(Origin::of(script, node, node.lines().find(|own| script.slice(&own.text).contains(words))?))
        })
        .unwrap()
}

#[test]
fn a_campaign_is_proved_completely_and_exactly_its_planted_lines_are_found() {
    for gates in [false, true] {
        let campaign = campaign::campaign(40, gates, 7).unwrap();
        let proof = proof(&Folder::with(&[("a.yarn", &campaign.script)]));
        assert_eq!((ids(&proof, Kind::Unreachable), campaign.planted.len()), (campaign.planted.clone(), 10));
        assert!(proof.is_complete && proof.lines[0] + 10 == proof.lines[1], "{:?}", messages(&proof));
    }
}
