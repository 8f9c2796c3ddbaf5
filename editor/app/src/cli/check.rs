//! `cartouche check`, and the printing of diagnostics.

use std::io::{self, IsTerminal};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use cartouche_formats::{Diagnostic, Project};

use super::source::Source;
use super::{Outcome, Verdict};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Check {
    #[command(flatten)]
    source: Source,
    /// Prints the diagnostics as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        let errors = analysis.error_count();
        let report = if self.json {
            serde_json::to_string_pretty(&serde_json::json!({ "diagnostics": analysis.diagnostics }))?
        } else {
            let excerpts =
                analysis.diagnostics.iter().map(|problem| excerpt(&analysis.build.project, problem) + "\n\n");
            let warnings = counted(analysis.diagnostics.len() - errors, "warning");
            format!("{}{}, {warnings}.", excerpts.collect::<String>(), counted(errors, "error"))
        };
        Verdict::of(errors > 0).after_printing(&report)
    }
}

/// The message over the line at fault, or over its place alone where there is no line to show.
pub(super) fn excerpt(project: &Project, problem: &Diagnostic) -> String {
    let renderer = if io::stdout().is_terminal() { Renderer::styled() } else { Renderer::plain() };
    let level = if problem.is_error() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&problem.message).id(problem.code);
    let (file, position) = (problem.file.as_str(), problem.position);
    let line = project.script(&problem.file).zip(problem.span.as_ref()).and_then(|(script, span)| {
        let text = script.text().get(script.line_start(span.start)..)?.trim_start_matches('\u{feff}');
        let from = span.start.checked_sub(script.text().len() - text.len())?;
        let text = text.split(['\r', '\n']).next()?;
        (from <= text.len()).then(|| (text, from..(from + span.len()).min(text.len())))
    });
    renderer.render(&[match line {
        Some((text, span)) => title.element(
            Snippet::source(text).path(file).line_start(position.line).annotation(AnnotationKind::Primary.span(span)),
        ),
        None => title.element(Origin::path(file).line(position.line).char_column(position.column)),
    }])
}

/// Prints diagnostics to standard error, one to a line, and says whether any is an error.
pub(super) fn mention<'a>(problems: impl IntoIterator<Item = &'a Diagnostic>) -> Verdict {
    let mut has_errors = false;
    for problem in problems {
        eprintln!("{}: {problem}", if problem.is_error() { "error" } else { "warning" });
        has_errors |= problem.is_error();
    }
    Verdict::of(has_errors)
}
