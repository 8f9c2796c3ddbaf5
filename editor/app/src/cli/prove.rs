//! `cartouche prove`.

use std::time::Duration;

use cartouche_editor::checks::{Findings, Proved};
use cartouche_runtime::prove::{self, Control, Finding, Kind, Path, Proof};
use cartouche_runtime::world::Start;
use serde_json::json;

use super::source::{self, Source};
use super::{Outcome, Verdict, check};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Prove {
    #[command(flatten)]
    source: Source,
    /// The node to begin at. Given more than once, it names nodes that the game may start at any time
    #[arg(long, value_name = "NODE")]
    start: Vec<String>,
    /// What is not settled in this time is reported as unknown
    #[arg(long, value_name = "N", default_value = "60", value_parser = parse_seconds)]
    seconds: Duration,
    /// Fails on any finding that is not waived, and on whatever is unknown
    #[arg(long)]
    strict: bool,
    /// Prints the findings as JSON
    #[arg(long)]
    json: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = text.parse().ok().filter(|seconds: &f64| *seconds >= 0.0);
    seconds
        .map(|seconds| Duration::from_secs_f64(seconds.min(YEAR)))
        .ok_or("give a number of seconds, from 0 up".into())
}

impl Prove {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        source::check_starts(&analysis, &self.start)?;
        // What is proved of a story with lines missing says nothing of the real one.
        if let Verdict::ContentHasErrors = check::mention(analysis.diagnostics.iter().filter(|own| own.is_error())) {
            let report = if self.json {
                json!({ "complete": false, "findings": [] }).to_string()
            } else {
                "Nothing is proved until the errors are mended.".into()
            };
            return Verdict::ContentHasErrors.after_printing(&report);
        }
        let mut scope = analysis.scope();
        (scope.starts, scope.time) = (self.start, self.seconds);
        let proved = Proved::new(&analysis.build, &scope, &Control::default());
        let Findings { proof, waived, .. } = proved.findings(&analysis.build.project, &analysis.build.knowledge);
        let report = if self.json {
            let findings: Vec<serde_json::Value> = proof.findings.iter().map(to_json).collect();
            let [traps, leaks] = [proof.no_traps, proof.no_leaks].map(|verdict| verdict.map(name));
            serde_json::to_string_pretty(
                &json!({ "complete": proof.is_complete, "no_traps": traps, "no_leaks": leaks, "findings": findings }),
            )?
        } else {
            let excerpts = proof.findings.iter().filter(|own| !own.is_sequel).map(|own| {
                let replay = own.path.as_ref().map(replay).unwrap_or_default();
                format!("{}{replay}\n\n", check::excerpt(&analysis.build.project, &own.warning))
            });
            excerpts.collect::<String>() + &summary(&proof, waived.len())
        };
        Verdict::of(proof.findings.iter().any(|own| self.strict || matches!(own.kind, Kind::Trap | Kind::Leak)))
            .after_printing(&report)
    }
}

fn name(verdict: prove::Verdict) -> &'static str {
    match verdict {
        prove::Verdict::Proved => "proved",
        prove::Verdict::Refuted => "refuted",
        prove::Verdict::Unknown => "unknown",
    }
}

fn start_of(path: &Path) -> Option<&str> {
    if let Start::Node(node) = &path.start { Some(node) } else { None }
}

fn to_json(finding: &Finding) -> serde_json::Value {
    let (warning, path) = (&finding.warning, finding.path.as_ref());
    json!({
        "kind": finding.kind.name(),
        "message": warning.message,
        "node": finding.node,
        "line_id": finding.line_id,
        "choices": path.map_or(&[][..], |path| &path.choices),
        "file": warning.file,
        "line": warning.position.line,
        "column": warning.position.column,
        "path": path.map(|path| json!({ "start": start_of(path), "seed": path.seed, "only_choices": path.is_only_choices() })),
    })
}

fn replay(path: &Path) -> String {
    let start = start_of(path).map(|node| format!(" --start {node}")).unwrap_or_default();
    let choices: Vec<String> = path.choices.iter().map(usize::to_string).collect();
    match path.is_only_choices() {
        true => format!("\n  To see it: play --text{start} --seed {} --choose={}", path.seed, choices.join(",")),
        false => {
            let options = String::from_iter(path.options().map(|own| format!("\n    {}: {}", own.node, own.text)));
            format!(
                "\n  To see it, click it among the editor's problems.{}{options}",
                if options.is_empty() { "" } else { " Its choices are:" }
            )
        }
    }
}

fn summary(proof: &Proof, waived: usize) -> String {
    let claim = |subject: &str, verdict: Option<prove::Verdict>, absent: &str| {
        let answer = verdict.map_or(absent, |own| ["proved to be none", "unknown", "found"][own as usize]);
        format!("{subject}: {answer}.\n")
    };
    let listed = || proof.findings.iter().filter(|own| !own.is_sequel);
    let unknown = listed().filter(|own| own.kind == Kind::Unknown).count();
    let entries = (!proof.entries.is_empty()).then(|| {
        format!(
            "The game is taken to start any of these at any time: {}. --start names others.\n",
            proof.entries.join(", ")
        )
    });
    format!(
        "{}Lines and options reached: {} of {}.\n{}{}{}, {unknown} unknown, {waived} waived.",
        entries.unwrap_or_default(),
        proof.lines[0],
        proof.lines[1],
        claim("Traps", proof.no_traps, "not asked, as no node has “tags: ending”"),
        claim("Leaks", proof.no_leaks, "not asked, as no line has an #assumes tag"),
        counted(listed().count() - unknown, "finding"),
    )
}
