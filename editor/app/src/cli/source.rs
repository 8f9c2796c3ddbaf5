//! The arguments that name what to read, and the reading of it.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
use cartouche_editor::checks::{Analysis, CheckedArt};
use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::{FilePath, Project, did_you_mean, disk};
use cartouche_runtime::language::PSEUDO;
use cartouche_runtime::story::stand_in_fault;
use cartouche_runtime::world::Build;

#[derive(clap::Args)]
pub(super) struct Source {
    /// A project folder, a folder of .yarn files, or one .yarn file
    path: PathBuf,
    /// A TOML file that describes the game's own functions, commands and variables
    #[arg(long, value_name = "FILE")]
    stand_ins: Option<PathBuf>,
}

impl Source {
    pub fn stand_ins(&self) -> anyhow::Result<StandIns> {
        read_stand_ins(self.stand_ins.as_deref())
    }

    pub fn analyse(&self) -> anyhow::Result<Analysis> {
        Ok(analyse(Project::open(&self.path)?, self.stand_ins()?))
    }
}

pub(super) fn analyse(project: Project, extra: StandIns) -> Analysis {
    let art = CheckedArt::load(&project);
    Analysis::new(project, &art, &extra, None)
}

pub(super) fn check_starts<'a>(analysis: &Analysis, nodes: impl IntoIterator<Item = &'a String>) -> anyhow::Result<()> {
    let program = &analysis.build.program;
    let Some(node) = nodes.into_iter().find(|node| !program.has_node(node)) else { return Ok(()) };
    super::check::mention(analysis.story_errors());
    bail!("There is no node “{node}”.{}", did_you_mean(node, program.titles()))
}

pub(super) fn check_language(project: &Project, language: Option<&str>) -> anyhow::Result<()> {
    let is_known = |code: &&str| project.translation(code).is_some() || [PSEUDO, project.language()].contains(code);
    let Some(code) = language.filter(|code| !is_known(code)) else { return Ok(()) };
    let known = Vec::from_iter([project.language()].into_iter().chain(project.translations().map(|(code, _)| code)));
    bail!("The story is not translated into “{code}”. Its languages are: {}.", known.join(", "))
}

pub(super) fn first_node(build: &Build) -> anyhow::Result<String> {
    let titles: Vec<&str> = build.program.titles().take(8).collect();
    let advice = || anyhow!("No node is set to play first. Name one with --start, such as: {}.", titles.join(", "));
    build.first_node().ok_or_else(advice)
}

pub(super) fn read_stand_ins(path: Option<&Path>) -> anyhow::Result<StandIns> {
    let Some(path) = path else { return Ok(StandIns::default()) };
    let (stand_ins, problems) = StandIns::read(&FilePath::new(&path.to_string_lossy()), &disk::read(path)?);
    if let Some(problem) = problems.iter().find(|problem| problem.is_error()) {
        bail!("{problem}");
    }
    if let Some(fault) = stand_ins.functions.iter().find_map(|(name, function)| stand_in_fault(name, function)) {
        bail!("{}: {fault}", path.display());
    }
    Ok(stand_ins)
}
