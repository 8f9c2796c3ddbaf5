//! Checks that line ids are unique, and that each shadow line repeats its source.

use cartouche_formats::Span;
use cartouche_formats::yarn::Line;
use foldhash::{HashMap, HashMapExt};

use super::{Report, Source};

pub(super) fn check(sources: &[Source<'_>], report: &mut Report) {
    let mut by_id: HashMap<&str, (&Source<'_>, &Line)> =
        HashMap::with_capacity(sources.iter().map(|source| source.node.body.len()).sum());
    let mut shadows: Vec<(Source<'_>, &Line, (&Span, &str))> = Vec::new();
    for source in sources {
        source.node.lines().for_each(|line| {
            shadows.extend(tag(*source, line, "shadow:").map(|tag| (*source, line, tag)));
            let Some((span, id)) = tag(*source, line, "line:") else { return };
            let (first, first_line) = *by_id.entry(id).or_insert((source, line));
            if !std::ptr::eq(first_line, line) {
                let place = first.place(&first_line.text);
                let message = format!("The line at {place} already has this id. Remove it here, or change it.");
                report.error(*source, span, "duplicate-line-id", message);
            }
        });
    }
    for (source, line, (span, id)) in shadows {
        let message = match by_id.get(id) {
            None => format!("No line has the id #line:{id}. Correct this tag, or remove it."),
            Some(_) if line.values().next().is_some() => {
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
