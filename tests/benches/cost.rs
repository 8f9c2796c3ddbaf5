//! What a program costs to run.

use std::path::Path;
use std::process::Command;

use anyhow::ensure;

pub const CARTOUCHE: &str = env!("CARGO_BIN_EXE_cartouche-tested");

/// The CPU seconds and the peak megabytes of a program, as GNU time counts them.
pub fn measure(folder: &Path, program: &str, arguments: &str) -> anyhow::Result<[f64; 2]> {
    let mut time = Command::new("/usr/bin/time");
    time.current_dir(folder).env("QT_QPA_PLATFORM", "offscreen").args(["-f", "%U %S %M", "-o", ".cost", program]);
    let output = time.args(arguments.split(' ')).output()?;
    ensure!(output.status.success(), "{program} {arguments}: {}", String::from_utf8_lossy(&output.stderr));
    let cost = std::fs::read_to_string(folder.join(".cost"))?;
    let cost: Vec<f64> = cost.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    Ok([cost[0] + cost[1], cost[2] / 1024.0])
}

/// The median of each figure of some rounds.
pub fn medians<const N: usize>(
    count: usize,
    round: impl FnMut(usize) -> anyhow::Result<[f64; N]>,
) -> anyhow::Result<[f64; N]> {
    let mut rounds: Vec<[f64; N]> = (0..count).map(round).collect::<Result<_, _>>()?;
    Ok(std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[count / 2][column]
    }))
}
