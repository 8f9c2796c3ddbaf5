//! `cartouche pack` and `cartouche saves`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::ensure;
use cartouche_editor::playtest::{self, Fate};
use cartouche_editor::{operations, settings, story};
use cartouche_formats::FilePath;
use cartouche_formats::stand_ins::StandIns;

use super::source::{Source, analyse};
use super::{Outcome, Verdict, check};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Pack {
    #[command(flatten)]
    source: Source,
    /// A new or empty folder, or one that was packed before
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The player to put in it, such as one built for another platform [default: the one beside this program]
    #[arg(long, value_name = "FILE")]
    player: Option<PathBuf>,
    /// First gives an id to each line that has none, without asking
    #[arg(long)]
    tag: bool,
}

#[derive(clap::Args)]
pub(super) struct Saves {
    #[command(flatten)]
    source: Source,
    /// The folder that holds the saves, at any depth
    dir: PathBuf,
}

impl Pack {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        if let Verdict::ContentHasErrors =
            check::mention(analysis.diagnostics.iter().filter(|problem| problem.is_error()))
        {
            eprintln!("Nothing was packed.");
            return Ok(Verdict::ContentHasErrors);
        }
        let player = self.player.unwrap_or_else(playtest::installed_player);
        playtest::check_packing(&analysis, &player, &self.output)?;
        let (mut project, tags) = (analysis.build.project.clone(), story::tag_lines(&analysis.build.project));
        let (lacking, lines) = (cartouche_editor::story::lines_without_ids(&project), counted(tags.len(), "line"));
        if lacking > 0 && (self.tag || offer(&counted(lacking, "line"))?) {
            operations::apply(&mut project, tags)?;
            operations::write_changes(&analysis.build.project, &project)?;
            eprintln!("Gave ids to {lines}.");
        }
        // The packed game has no command line to be told its stand-ins on.
        let extra = self.source.stand_ins()?;
        if extra != StandIns::default() {
            let mut all = project.stand_ins();
            all.extend(extra);
            let edit = settings::set_value(&project, &FilePath::manifest(), &["stand-ins"], &all)?;
            operations::apply(&mut project, vec![edit])?;
        }
        let program = playtest::pack(&analyse(project, StandIns::default()), &player, &self.output)?;
        eprintln!("Packed the game. Run {} to play it.", program.display());
        Ok(Verdict::Sound)
    }
}

/// Asks whether to add ids, if there is someone to ask.
fn offer(lines: &str) -> io::Result<bool> {
    eprintln!("warning: There is no id on {lines}. Saves follow a line through edits more surely with one.");
    if !io::stdin().is_terminal() {
        eprintln!("Pack with --tag to add them.");
        return Ok(false);
    }
    eprint!("Add them to the scripts now? [y/N] ");
    Ok(io::stdin().lines().next().transpose()?.is_some_and(|answer| answer.trim().to_lowercase().starts_with('y')))
}

impl Saves {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        if let Verdict::ContentHasErrors = check::mention(analysis.story_errors()) {
            return Ok(Verdict::ContentHasErrors);
        }
        let fates = playtest::check_saves(&analysis.build, &self.dir);
        ensure!(!fates.is_empty(), "There is no save in {}. A save's name ends in .json.", self.dir.display());
        let lines = fates.iter().map(|(file, fate)| match fate {
            Fate::Resumes(text) => format!("ok      {file}: {text}\n"),
            Fate::Moves(text) => format!("moved   {file}: {text}\n"),
            Fate::Refused(text) => format!("REFUSED {text}\n"),
        });
        let has_faults = fates.iter().any(|(_, fate)| !matches!(fate, Fate::Resumes(_)));
        Verdict::of(has_faults).after_printing(lines.collect::<String>().trim_end())
    }
}
