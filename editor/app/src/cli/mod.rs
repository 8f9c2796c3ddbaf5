//! The command line: its arguments, and the exit status that each outcome gives.

mod battles;
mod check;
mod desktop;
mod exchange;
mod generate;
mod languages;
mod maps;
mod play;
mod playtest;
mod prove;
mod rooms;
mod simulate;
mod source;
mod story;
mod test;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cartouche_editor::export;
use cartouche_editor::operations::{self, Template};
use cartouche_formats::did_you_mean;
use clap::{CommandFactory, Parser, Subcommand};

use crate::window;

/// An editor for story-driven tactics games. With no command, it opens its window.
#[derive(Parser)]
#[command(name = "cartouche", version, args_conflicts_with_subcommands = true)]
#[command(
    after_help = "Exit status: 0 for success, 1 where the content has errors, 2 where the command could not run."
)]
struct Arguments {
    /// A project folder, a folder of .yarn files, or one .yarn file [default: the last one opened]
    path: Option<PathBuf>,
    /// Opens your own copy of the sample game
    #[arg(long, conflicts_with = "path")]
    sample: bool,
    /// A TOML file that describes the game's own functions, commands and variables
    #[arg(long, value_name = "FILE")]
    stand_ins: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Makes a small working project
    New {
        /// A new or empty folder
        dir: PathBuf,
        /// Makes a copy of the sample game instead
        #[arg(long)]
        sample: bool,
    },
    /// Lists what is wrong with a project
    Check(check::Check),
    /// Plays the game in a window, or its story in the terminal
    Play(play::Play),
    /// Plays stories against their test plans and kept runs
    Test(test::Test),
    /// Finds what no playthrough can reach, traps and leaked secrets
    Prove(prove::Prove),
    /// Plays at random many times, and counts the endings
    Simulate(simulate::Simulate),
    /// Gives an id to each line that has none
    Tag(story::Tag),
    /// Renames a node or a $variable, with every reference
    Rename(story::Rename),
    /// Draws a map to a PNG file
    Render(maps::Render),
    /// Makes new content from a seed
    #[command(subcommand)]
    Generate(generate::Generate),
    /// Adds the battle map for a fight at a cell of an adventure map
    Battlefield(battles::Battlefield),
    /// Fights a battle many times, and reports who wins
    Balance(battles::Balance),
    /// Adds a Tiled or Wesnoth map to a project
    Import(exchange::Import),
    /// Writes a map for Tiled, as JSON or as a picture; or the whole project, as JSON or for an engine
    Export(exchange::Export),
    /// Prints the schema of the JSON export
    Schema {
        /// Prints its reference page instead
        #[arg(long)]
        markdown: bool,
    },
    /// Merges two people's edits to a map, as a git merge driver
    Merge(exchange::Merge),
    /// Sends texts out for translation, and takes them back
    #[command(subcommand)]
    Strings(languages::Strings),
    /// Lists the lines whose recordings are missing or out of date, or writes the actors' scripts
    Voices(languages::Recordings),
    /// Writes the whole story as a page to read
    Screenplay(exchange::Screenplay),
    /// Makes a folder that a playtester can run without the editor
    Pack(playtest::Pack),
    /// Checks a folder of testers' saves against the present story
    Saves(playtest::Saves),
    /// Prints a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Adds Cartouche, with its icon, to the application menu of a Linux desktop
    DesktopEntry(desktop::Entry),
}

/// How a command that could run has ended.
#[derive(Clone, Copy)]
enum Verdict {
    Sound = 0,
    ContentHasErrors = 1,
}

type Outcome = anyhow::Result<Verdict>;

impl Verdict {
    fn of(has_errors: bool) -> Self {
        if has_errors { Self::ContentHasErrors } else { Self::Sound }
    }

    /// Prints a report. A reader that stops early must not turn a failure into a pass.
    fn after_printing(self, report: &str) -> Outcome {
        match writeln!(std::io::stdout(), "{report}") {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(self),
        }
    }
}

/// Runs `cartouche` with the process's arguments.
pub fn main() -> ExitCode {
    // Clap would take a misspelt command for the editor's PATH.
    if let Some(first) = std::env::args_os().nth(1).filter(|first| !Path::new(first).exists()) {
        let (first, command) = (first.to_string_lossy(), Arguments::command());
        let guess = did_you_mean(&first, command.get_subcommands().map(|own| own.get_name()));
        if !guess.is_empty() && !first.starts_with('-') && command.find_subcommand(&*first).is_none() {
            eprintln!("error: “{first}” is neither a command nor a path.{guess}");
            return ExitCode::from(2);
        }
    }
    match run(Arguments::parse()) {
        Ok(verdict) => ExitCode::from(verdict as u8),
        // The reader has seen enough, as `head` has.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|io| io.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> Outcome {
    match arguments.command {
        None => {
            let stand_ins = source::read_stand_ins(arguments.stand_ins.as_deref())?;
            window::open(arguments.path, arguments.sample, stand_ins).map(|()| Verdict::Sound)
        }
        Some(Command::New { dir, sample }) => {
            operations::create_project(&dir, if sample { Template::Sample } else { Template::Starter })?;
            eprintln!("Made a project in {}.", dir.display());
            Ok(Verdict::Sound)
        }
        Some(Command::Check(check)) => check.run(),
        Some(Command::Play(play)) => play.run(),
        Some(Command::Test(test)) => test.run(),
        Some(Command::Prove(prove)) => prove.run(),
        Some(Command::Simulate(simulate)) => simulate.run(),
        Some(Command::Tag(tag)) => tag.run(),
        Some(Command::Rename(rename)) => rename.run(),
        Some(Command::Render(render)) => render.run(),
        Some(Command::Generate(generate)) => generate.run(),
        Some(Command::Battlefield(battlefield)) => battlefield.run(),
        Some(Command::Balance(balance)) => balance.run(),
        Some(Command::Import(import)) => import.run(),
        Some(Command::Export(export)) => export.run(),
        Some(Command::Schema { markdown: true }) => Verdict::Sound.after_printing(export::reference().trim_end()),
        Some(Command::Schema { .. }) => Verdict::Sound.after_printing(&format!("{:#}", export::schema())),
        Some(Command::Merge(merge)) => merge.run(),
        Some(Command::Strings(strings)) => strings.run(),
        Some(Command::Voices(voices)) => voices.run(),
        Some(Command::Screenplay(screenplay)) => screenplay.run(),
        Some(Command::Pack(pack)) => pack.run(),
        Some(Command::Saves(saves)) => saves.run(),
        Some(Command::Completions { shell }) => {
            let mut script: Vec<u8> = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cartouche", &mut script);
            Verdict::Sound.after_printing(&String::from_utf8(script)?)
        }
        Some(Command::DesktopEntry(entry)) => entry.run(),
    }
}
