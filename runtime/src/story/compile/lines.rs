//! Checks that line ids are unique, and that each shadow line repeats its source.

use std::collections::HashMap;

use cartouche_formats::Span;
use cartouche_formats::yarn::Line;

use super::{Report, Source, statements};

pub(super) fn check(sources: &[Source<'_>], report: &mut Report) {
    let lines =
        || statements(sources).flat_map(|(source, statement)| statement.lines().map(move |line| (source, line)));
    let mut by_id: HashMap<&str, (Source<'_>, &Line)> = HashMap::new();
    for (source, line) in lines() {
        let Some((span, id)) = tag(source, line, "line:") else { continue };
        if let Some((first, first_line)) = by_id.get(id) {
            let message = format!(
                "The line at {} already has this id. Remove it here, or change it.",
                first.place(&first_line.text)
            );
            report.error(source, span, "duplicate-line-id", message);
        } else {
            by_id.insert(id, (source, line));
        }
    }
    for (source, line) in lines() {
        let Some((span, id)) = tag(source, line, "shadow:") else { continue };
        let message = match by_id.get(id) {
            None => format!("No line has the id #line:{id}. Correct this tag, or remove it."),
            Some(_) if line.parts.iter().any(|part| part.expression().is_some()) => {
                "A line with {values} cannot be a shadow. Remove this tag.".into()
            }
            Some((original, shadowed)) if original.slice(&shadowed.text) != source.slice(&line.text) => {
                format!("A shadow must say exactly what its source says: “{}”.", original.slice(&shadowed.text))
            }
            Some(_) => continue,
        };
        report.error(source, span, "invalid-shadow", message);
    }
}

/// A line's first tag with this prefix, and what follows the prefix.
fn tag<'a>(source: Source<'a>, line: &'a Line, prefix: &str) -> Option<(&'a Span, &'a str)> {
    line.tags.iter().find_map(|span| Some((span, source.slice(span).strip_prefix(prefix)?)))
}
