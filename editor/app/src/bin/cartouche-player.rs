//! Plays a project in a window. It calls only the runtime, as a shipped game would.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use cartouche_formats::{Project, check_file_name};
use cartouche_runtime::player;
use cartouche_runtime::save::{Home, Report, Session};
use cartouche_runtime::world::{Build, NoticeKind, Start};
use clap::Parser;

/// Plays a Cartouche project, from where its profile left off.
#[derive(Parser)]
#[command(name = "cartouche-player", version)]
struct Arguments {
    /// A project folder, a folder of .yarn files, or one .yarn file [default: the folder `game` beside this program, or .]
    path: Option<PathBuf>,
    /// Makes the random numbers of a new game the same on every run
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The profile to play [default: the last one played]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Keeps saves and reports here, and not in the user's data folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Makes this many moves by itself, with no window, and prints where each leads
    #[arg(long, value_name = "MOVES")]
    autoplay: Option<u64>,
    /// Plays a report again, with no window, and prints where it ends
    #[arg(long, value_name = "FILE", conflicts_with = "autoplay")]
    replay: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::from(2)
    })
}

fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let packed = || Some(std::env::current_exe().ok()?.with_file_name("game")).filter(|folder| folder.is_dir());
    let (build, diagnostics) = Build::new(Project::open(&arguments.path.or_else(packed).unwrap_or(".".into()))?);
    diagnostics.iter().filter(|problem| problem.is_error()).for_each(|problem| eprintln!("error: {problem}"));
    if let Some(path) = arguments.replay {
        return replay(&build, &path);
    }
    let home = arguments.data.map_or_else(|| Home::of(&build.project), Home::at);
    // The machine's play must not go into a person's save.
    let usual = || arguments.autoplay.map_or_else(|| home.preferences().profile, |_| "Autoplay".into());
    let profile = arguments.profile.unwrap_or_else(usual);
    check_file_name(&profile)?;
    let session = Session::open(
        build,
        home,
        &profile,
        &Start::Beginning,
        arguments.seed.unwrap_or_else(|| fastrand::u32(..).into()),
    );
    match arguments.autoplay {
        Some(moves) => autoplay(session, moves)?,
        None => player::play(session)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn replay(build: &Build, path: &Path) -> anyhow::Result<ExitCode> {
    let replay = Report::read(path, &build.project)?.replay(build);
    match &replay.parting {
        Some(parting) => println!("{parting}"),
        None => println!("The replay ends at {}.", replay.game.sight()),
    }
    Ok(ExitCode::from(u8::from(replay.parting.is_some())))
}

fn autoplay(mut session: Session, moves: u64) -> anyhow::Result<()> {
    for _ in 0..moves {
        if let Err(filed) = session.frame(|game| game.input(game.whim())) {
            return Err(anyhow!("The game crashed. Its report is {}.", filed?.display()));
        }
        let game = &mut session.game;
        let problems = game.take_notices().into_iter().filter(|own| own.kind == NoticeKind::Problem);
        problems.for_each(|problem| eprintln!("warning: {}", problem.text));
        if writeln!(std::io::stdout(), "{}: {}", game.profile().statistics.moves, game.sight()).is_err() {
            break;
        }
    }
    session.close().map_err(|error| anyhow!(error))
}
