//! `cartouche strings` and `cartouche voices`.

use std::path::PathBuf;

use cartouche_editor::operations::{self, OperationError};
use cartouche_editor::story::lines_without_ids;
use cartouche_editor::translation::{self, State};
use cartouche_editor::voices::{Take, Voices};
use cartouche_formats::Project;
use cartouche_runtime::language::is_right_to_left;
use serde_json::json;

use super::source::{self, Source};
use super::{Outcome, Verdict, check};
use crate::window::counted;

#[derive(clap::Subcommand)]
pub(super) enum Strings {
    /// Writes a language's table for translators
    Export {
        #[command(flatten)]
        source: Source,
        /// Such as de or pt-BR
        #[arg(long, value_name = "CODE")]
        language: String,
        /// A .csv, .xlsx or .po file
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Takes a translated table into the project
    Import {
        #[command(flatten)]
        source: Source,
        /// A .csv, .xlsx or .po file
        file: PathBuf,
        /// Such as de or pt-BR
        #[arg(long, value_name = "CODE")]
        language: String,
    },
    /// Says how far each language has come, and lists what is stale or does not match its source
    Status {
        #[command(flatten)]
        source: Source,
        /// Prints it as JSON, with the ids that are missing too
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
pub(super) struct Recordings {
    #[command(flatten)]
    source: Source,
    /// The language of the recordings [default: the story's own]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Writes a recording script for each actor into this folder
    #[arg(long, value_name = "DIR")]
    scripts: Option<PathBuf>,
    /// Notes that the take of a changed line is still right
    #[arg(long, value_name = "ID")]
    accept: Vec<String>,
    /// Prints the lists as JSON
    #[arg(long)]
    json: bool,
}

fn mention_untagged(project: &Project) {
    let count = lines_without_ids(project);
    if count > 0 {
        eprintln!(
            "warning: Without an id, {} had to be left out. “cartouche tag” gives every line one.",
            counted(count, "line")
        );
    }
}

impl Strings {
    pub fn run(self) -> Outcome {
        let (Self::Export { source, .. } | Self::Import { source, .. } | Self::Status { source, .. }) = &self;
        let analysis = source.analyse()?;
        let (build, project) = (&analysis.build, &analysis.build.project);
        match &self {
            Self::Export { language, output, .. } => {
                eprintln!("Wrote {}.", counted(translation::export(build, language, output)?, "text"));
                mention_untagged(project);
                Ok(check::mention(analysis.story_errors()))
            }
            Self::Import { language, file, .. } => {
                let taken = match translation::import(build, language, file) {
                    Err(OperationError::Content(problem)) => return Ok(check::mention([&*problem])),
                    other => other?,
                };
                let (mut changed, summary) = (project.clone(), taken.summary());
                operations::apply(&mut changed, vec![taken.edit])?;
                operations::write_changes(project, &changed)?;
                check::mention(&taken.warnings);
                eprintln!("{summary}");
                is_right_to_left(language).then(|| {
                    eprintln!("This language runs from right to left, which the preview and the player cannot lay out.")
                });
                Ok(Verdict::Sound)
            }
            Self::Status { json, .. } => {
                let (sources, mut report, mut text) = (translation::sources(build), serde_json::Map::new(), Vec::new());
                for (code, _) in project.translations() {
                    let rows = translation::rows(project, &sources, code);
                    let [missing, stale, faulty, done] = translation::tally(rows.iter().map(|row| row.state));
                    let ids = |state: State| {
                        Vec::from_iter(rows.iter().filter(|row| row.state == state).map(|row| &row.source.id))
                    };
                    report.insert(code.into(), json!({ "done": done, "missing": ids(State::Missing), "stale": ids(State::Stale), "mismatched": ids(State::Faulty) }));
                    text.push(format!(
                        "{code}: {done} of {} done, {missing} missing, {stale} stale, {faulty} mismatched",
                        rows.len()
                    ));
                    text.extend(rows.iter().filter_map(|row| match row.state {
                        State::Stale => Some(format!(
                            "  {}: It is marked as doubtful, or its source has changed to “{}”",
                            row.source.id, row.source.text
                        )),
                        State::Faulty => {
                            Some(format!("  {}: {}", row.source.id, translation::fault(row.source, row.text, code)?))
                        }
                        _ => None,
                    }));
                }
                let text = if text.is_empty() { "The project has no translations.".into() } else { text.join("\n") };
                let verdict = check::mention(analysis.diagnostics.iter().filter(|own| own.file.language().is_some()));
                verdict.after_printing(&if *json { format!("{:#}", json!({ "languages": report })) } else { text })
            }
        }
    }
}

impl Recordings {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        let (build, project) = (&analysis.build, &analysis.build.project);
        source::check_language(project, self.language.as_deref())?;
        let survey = || Voices::survey(build, self.language.as_deref().unwrap_or(project.language()));
        let is_accepted = |stem: &str| self.accept.iter().any(|id| id.trim_start_matches("line:") == stem);
        let voices = match survey() {
            Ok(voices) => voices,
            Err(problem) => return Ok(check::mention([&*problem])),
        };
        if let Some(id) =
            self.accept.iter().find(|id| voices.cues.iter().all(|cue| cue.stem() != id.trim_start_matches("line:")))
        {
            anyhow::bail!("No line has the id “{id}”.");
        }
        voices.note(project, |cue| is_accepted(cue.stem()))?;
        let voices = survey().unwrap_or(voices);
        mention_untagged(project);
        if let Some(folder) = &self.scripts {
            let scripts = voices.scripts(project);
            scripts.write(folder)?;
            eprintln!("Wrote {}.", counted(scripts.files.len(), "script"));
            return Ok(Verdict::Sound);
        }
        let [missing, changed] = [true, false].map(|is_missing| {
            Vec::from_iter(
                voices
                    .cues
                    .iter()
                    .filter(|cue| cue.take != Take::Recorded && (cue.take == Take::Missing) == is_missing),
            )
        });
        let recorded = voices.cues.len() - missing.len() - changed.len();
        if self.json {
            let [missing, changed] =
                [missing, changed].map(|cues| Vec::from_iter(cues.iter().map(|cue| &cue.source.id)));
            return Verdict::Sound.after_printing(&format!(
                "{:#}",
                json!({ "recorded": recorded, "missing": missing, "changed": changed, "strays": serde_json::Value::from_iter(voices.strays.iter().map(|(file, why)| (file.as_str(), *why))) })
            ));
        }
        let listed = [("missing", &missing), ("changed", &changed)].into_iter().flat_map(|(state, cues)| {
            cues.iter().map(move |cue| format!("{state}  {}  {}: {}\n", cue.stem(), cue.actor(), cue.words))
        });
        let listed = String::from_iter(
            listed.chain(voices.strays.iter().map(|(file, why)| format!("not played  {file}  {why}\n"))),
        );
        Verdict::Sound.after_printing(&format!(
            "{listed}{recorded} recorded, {} missing, {} changed since recording.",
            missing.len(),
            changed.len()
        ))
    }
}
