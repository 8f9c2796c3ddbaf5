//! Gives each node a body, and gathers nodes under their titles.

use std::collections::HashSet;
use std::sync::Arc;

use cartouche_formats::Span;
use foldhash::{HashMap, HashMapExt};

use super::{Report, Source};
use crate::story::Program;
use crate::story::code::{Guard, Way};
use crate::story::program::Body;

/// A node that is refused its title still has a body, so that its lines are checked.
pub(super) fn collect(sources: &[Source<'_>], program: &mut Program, report: &mut Report) {
    let mut firsts: HashMap<&str, (Source<'_>, &Span)> = HashMap::new();
    let mut taken: HashSet<usize> = HashSet::new();
    for &source in sources {
        let (title, index) = (source.node.title(), program.bodies.len());
        program.bodies.push(Body { title: title.into(), ..Body::default() }.into());
        let Some(header) = source.node.header("title").filter(|_| !title.is_empty()) else { continue };
        if let Some(&(first, first_span)) = firsts.get(title) {
            if !(is_member(first) && is_member(source)) {
                let advice = if is_member(first) || is_member(source) {
                    "Give every node of the group a “when:” header, or rename one."
                } else {
                    "Rename one of them."
                };
                let message = format!("There is already a node “{title}”, at {}. {advice}", first.place(first_span));
                report.error(source, &header.value, "duplicate-node", message);
                continue;
            }
        } else {
            firsts.insert(title, (source, &header.value));
        }
        Arc::make_mut(&mut program.titles)
            .entry(title.into())
            .or_default()
            .push(Way { guard: Guard::default(), to: index });
        let visits = visits(source, program, &mut taken, report);
        Arc::make_mut(&mut program.bodies[index]).visits = visits;
    }
}

pub(super) fn is_member(source: Source<'_>) -> bool {
    source.node.header("when").is_some()
}

/// `taken` has the counts that other members' subtitles name.
fn visits(source: Source<'_>, program: &mut Program, taken: &mut HashSet<usize>, report: &mut Report) -> Vec<usize> {
    let title = source.node.title();
    let mut visits = vec![Arc::make_mut(&mut program.visits).insert_full(title.into()).0];
    if let Some(header) = source.node.header("subtitle").filter(|header| is_member(source) && !header.value.is_empty())
    {
        let subtitle = source.slice(&header.value);
        match Arc::make_mut(&mut program.visits).insert_full(format!("{title}.{subtitle}")) {
            (index, _) if taken.insert(index) => visits.push(index),
            _ => {
                let message = format!("Another node of “{title}” has the subtitle “{subtitle}”. Change one of them.");
                report.error(source, &header.value, "duplicate-subtitle", message);
            }
        }
    }
    if source.node.value("tracking") == Some("never") { Vec::new() } else { visits }
}
