//! Checks the arguments of commands, and the headers that name the same sorts of things.

use cartouche_formats::command::Sort;
use cartouche_formats::{Diagnostic, Span};
use cartouche_runtime::world::{Build, Commands};

use crate::story::{Source, command_span};

pub(super) fn check(build: &Build, diagnostics: &mut Vec<Diagnostic>) {
    let (commands, is_project) = (Commands::of(build), build.project.manifest().is_some());
    for Source { file, script } in Source::all(&build.project).filter(|_| is_project) {
        let mut warn = |code: &'static str, message: String, span: Span| {
            diagnostics.push(script.locate(Diagnostic::warning(file, code, message), &span));
        };
        for node in script.nodes() {
            for whole in node.statements().filter_map(|statement| command_span(script, statement)) {
                let Some(direction) = commands.parse(script.slice(&whole)) else { continue };
                for (message, part) in commands.faults(&direction) {
                    let code = if direction.signature.name == "battle" { "unknown-battle" } else { "bad-argument" };
                    warn(
                        code,
                        message,
                        part.map_or(whole.clone(), |part| whole.start + part.start..whole.start + part.end),
                    );
                }
            }
            let is_hub = node.value("kind") == Some("hub");
            for (key, sort, code) in [("music", Sort::Music, "unknown-music"), ("map", Sort::Map, "unknown-map")] {
                if let Some(header) =
                    node.header(key).filter(|header| !header.value.is_empty() && (is_hub || key != "map"))
                    && let Some(message) = commands.misfit(sort, script.slice(&header.value))
                {
                    warn(code, message, header.value.clone());
                }
            }
        }
    }
}
