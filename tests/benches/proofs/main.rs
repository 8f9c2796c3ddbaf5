//! Proves campaigns of growing size, each in a process of its own, for its CPU time and its peak memory.
//! The peer is compiling the same script. `proofs write HUBS FILE` only writes a campaign.

mod campaign;

use std::collections::BTreeSet;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use cartouche_formats::Project;
use cartouche_runtime::prove::{Control, Kind, Scope, prove};
use cartouche_runtime::world::Build;

fn measure(hubs: usize, gates: bool) -> anyhow::Result<()> {
    let (folder, campaign) = (tempfile::tempdir()?, campaign::campaign(hubs, gates, 1)?);
    std::fs::write(folder.path().join("campaign.yarn"), &campaign.script)?;
    let began = Instant::now();
    let (build, _) = Build::new(Project::open(folder.path())?);
    let (compiling, mut scope) = (began.elapsed().as_secs_f64(), Scope::new(&Default::default()));
    (scope.starts, scope.time) = (vec!["Start".into()], Duration::from_secs(3600));
    let proof = prove(&build, &scope, &Control::default());
    let dead = proof.findings.iter().filter(|own| own.kind == Kind::Unreachable).filter_map(|own| own.line_id.clone());
    ensure!(
        proof.is_complete && BTreeSet::from_iter(dead) == campaign.planted,
        "it did not find exactly the planted lines"
    );
    // Linux counts both in files: nanoseconds on a core, and kilobytes.
    let nanoseconds: f64 =
        std::fs::read_to_string("/proc/self/schedstat")?.split(' ').next().context("no CPU time")?.parse()?;
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak: f64 =
        status.split("VmHWM:").nth(1).and_then(|rest| rest.split_whitespace().next()).context("no peak")?.parse()?;
    println!(
        "{hubs} hubs{}: {} variables, {} lines and options in {} lines of text, {} planted. {:.2} CPU s, {:.0} times compiling; {:.0} MB",
        if gates { ", gated" } else { "" },
        build.program.variables().count(),
        proof.lines[1],
        campaign.script.lines().count(),
        campaign.planted.len(),
        nanoseconds / 1e9,
        nanoseconds / 1e9 / compiling,
        peak / 1024.0,
    );
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|own| own != "--bench").collect();
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["write", hubs, file] => Ok(std::fs::write(file, campaign::campaign(hubs.parse()?, false, 1)?.script)?),
        [hubs, gates] => measure(hubs.parse()?, gates.parse()?),
        _ => ["false", "true"]
            .into_iter()
            .flat_map(|gates| ["40", "80", "200", "400"].map(|hubs| [hubs, gates]))
            .try_for_each(|own| {
                ensure!(Command::new(std::env::current_exe()?).args(own).status()?.success(), "a campaign failed");
                Ok(())
            }),
    }
}
