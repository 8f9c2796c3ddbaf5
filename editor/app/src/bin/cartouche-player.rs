//! Plays a project in a window. It calls only the runtime, as a shipped game would.

use std::path::PathBuf;
use std::process::ExitCode;

use cartouche_formats::Project;
use cartouche_runtime::player;
use cartouche_runtime::world::{Build, Start};
use clap::Parser;

/// Plays a Cartouche project.
#[derive(Parser)]
#[command(name = "cartouche-player", version)]
struct Arguments {
    /// A project folder, a folder of .yarn files, or one .yarn file
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Makes the random numbers the same on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let play = || -> anyhow::Result<()> {
        let (build, diagnostics) = Build::new(Project::open(&arguments.path)?);
        diagnostics.iter().filter(|problem| problem.is_error()).for_each(|problem| eprintln!("error: {problem}"));
        Ok(player::play(build, Start::Beginning, arguments.seed.unwrap_or_else(|| fastrand::u64(..)))?)
    };
    play().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}
