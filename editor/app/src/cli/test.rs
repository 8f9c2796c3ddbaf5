//! `cartouche test`: plays stories against their test plans.

use std::path::{Path, PathBuf};

use cartouche_editor::checks::Analysis;
use cartouche_editor::plan;
use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::{FilePath, Project, disk};
use cartouche_runtime::save::{REPORT_EXTENSION, RUN_EXTENSION, Report};

use super::source::{analyse, read_stand_ins};
use super::{Outcome, Verdict};

#[derive(clap::Args)]
pub(super) struct Test {
    /// Each .testplan or .run is played against the project that holds it, or else the script of the same name. A folder stands for all that it holds
    #[arg(required = true, value_name = "PLAN")]
    plans: Vec<PathBuf>,
    /// A TOML file that describes the game's own functions, commands and variables
    #[arg(long, value_name = "FILE")]
    stand_ins: Option<PathBuf>,
    /// Decides the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Test {
    pub fn run(self) -> Outcome {
        let stand_ins = read_stand_ins(self.stand_ins.as_deref())?;
        let (mut report, mut failed) = (String::new(), 0);
        let plans = self.plans.iter().map(|path| plans_at(path)).collect::<anyhow::Result<Vec<_>>>()?.concat();
        for path in &plans {
            let (bytes, analysis) = (disk::read(path)?, story_of(path, &stand_ins)?);
            let mut faults: Vec<String> = analysis.story_errors().map(ToString::to_string).collect();
            let file = FilePath::new(&path.to_string_lossy());
            if faults.is_empty()
                && [RUN_EXTENSION, REPORT_EXTENSION].iter().any(|extension| file.has_extension(extension))
            {
                let run = Report::read(path, &analysis.build.project)?;
                faults.extend(run.replay(&analysis.build).parting.map(|parting| parting.to_string()));
            } else if faults.is_empty() {
                let played = plan::run(&file, &bytes, &analysis.build, self.seed);
                faults.extend(played.err().map(|fault| fault.to_string()));
            }
            report += &format!("{} {}\n", if faults.is_empty() { "ok    " } else { "FAILED" }, path.display());
            report.extend(faults.iter().map(|fault| format!("  {fault}\n")));
            failed += usize::from(!faults.is_empty());
        }
        Verdict::of(failed > 0).after_printing(&format!("{report}{} passed, {failed} failed.", plans.len() - failed))
    }
}

fn plans_at(path: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let files = disk::list(path, path)
        .into_iter()
        .filter(|file| file.has_extension("testplan") || file.has_extension(RUN_EXTENSION));
    let plans: Vec<PathBuf> = files.map(|file| file.under(path)).collect();
    anyhow::ensure!(!plans.is_empty(), "There is no .testplan or .{RUN_EXTENSION} file in {}.", path.display());
    Ok(plans)
}

/// The project that holds the plan, or else the script of its name, or else the scripts of its folder.
fn story_of(plan: &Path, stand_ins: &StandIns) -> anyhow::Result<Analysis> {
    let plan = std::path::absolute(plan)?;
    let (script, mut folders) = (plan.with_extension("yarn"), plan.ancestors().skip(1).peekable());
    let folder = folders.peek().copied().unwrap_or(&plan);
    let project = folders.find(|folder| FilePath::manifest().under(folder).is_file());
    let open = |path: &Path| anyhow::Ok(analyse(Project::open(path)?, stand_ins.clone()));
    match project {
        None => open(if script.is_file() { &script } else { folder }),
        Some(project) => {
            let whole = open(project)?;
            // A script with a start of its own, which clashes with the project's, is a story by itself.
            if script.is_file() && whole.story_errors().next().is_some() { open(&script) } else { Ok(whole) }
        }
    }
}
