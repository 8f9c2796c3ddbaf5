//! Warnings that the team has waived, each with its reason.
//!
//! One in a card is waived by a header of that card, `waive: CODE SUBJECT -- REASON`, where the subject is the text
//! that the warning points at. Any other is waived in the manifest.

use cartouche_formats::yarn::Node;
use cartouche_formats::{Diagnostic, FilePath, Project};

use crate::story::{Source, header_value};
use crate::{Edit, EditError, settings};

const BEFORE_REASON: &str = " -- ";

#[derive(Clone, Debug)]
pub struct Waived {
    pub warning: Diagnostic,
    pub reason: String,
}

/// The card that a warning stands in, if any, and what a waiver calls the warning.
fn name<'a>(project: &'a Project, warning: &'a Diagnostic) -> (Option<(Source<'a>, &'a Node)>, String) {
    let in_card = || {
        let (script, span) = project.script(&warning.file).zip(warning.span.as_ref())?;
        let node = &script.nodes()[script.node_near(span.start)?];
        let is_title = node.header("title").is_some_and(|title| title.value == *span);
        let subject = if is_title { "" } else { script.text().get(span.clone())? };
        Some((
            Some((Source { file: &warning.file, script }, node)),
            header_value(&format!("{} {subject}", warning.code)),
        ))
    };
    in_card().unwrap_or_else(|| (None, format!("{}: {}", warning.file, warning.message)))
}

fn reason_in<'a>(header: &'a str, name: &str) -> Option<&'a str> {
    header.strip_prefix(name)?.strip_prefix(BEFORE_REASON)
}

/// Takes the waived warnings out of `diagnostics`.
pub(super) fn take(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Waived> {
    let mut waived: Vec<Waived> = Vec::new();
    diagnostics.retain(|warning| {
        let reason = match name(project, warning) {
            _ if warning.is_error() => None,
            (Some((_, node)), name) => node.values("waive").find_map(|header| reason_in(header, &name)),
            (None, name) => {
                project.manifest().and_then(|manifest| manifest.value().waived.get(&name)).map(String::as_str)
            }
        };
        waived.extend(reason.map(|reason| Waived { warning: warning.clone(), reason: reason.into() }));
        reason.is_none()
    });
    waived
}

/// Waives a warning that was found in `project` as it is now or, with no `reason`, brings it back.
pub fn waive(project: &Project, warning: &Diagnostic, reason: Option<&str>) -> Result<Edit, EditError> {
    if warning.is_error() || reason.is_some_and(|reason| reason.trim().is_empty()) {
        return Err(EditError::Refused("Only a warning can be waived, and it needs a reason.".into()));
    }
    match (name(project, warning), reason) {
        ((Some((source, node)), name), Some(reason)) => {
            Ok(source.add_header(node, "waive", &format!("{name}{BEFORE_REASON}{reason}")))
        }
        ((Some((source, node)), name), None) => {
            let mut headers = node.headers.iter().filter(|header| header.key == "waive");
            let header = headers.find(|header| reason_in(source.script.slice(&header.value), &name).is_some());
            header.map(|header| source.remove(&header.line)).ok_or_else(|| EditError::Stale(warning.file.clone()))
        }
        ((None, name), _) => settings::set(project, &FilePath::manifest(), &["waived", &name], reason),
    }
}
