//! A proof, and what it says of a project that may have been edited since: its findings, and the content that is dead.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::yarn::{Expression, Kind as Form, Node, Statement};
use cartouche_formats::{Diagnostic, Project, Span};
use cartouche_runtime::knowledge::Knowledge;
use cartouche_runtime::prove::{Control, Finding, Kind, Proof, Scope, prove};
use cartouche_runtime::world::Build;

use super::{Waived, waivers};
use crate::story::{CardId, Source, phrase, plain_words};

pub struct Proved {
    project: Project,
    proof: Proof,
}

pub struct Findings {
    /// Without what has been waived.
    pub proof: Proof,
    pub waived: Vec<Waived>,
    pub dead: HashMap<CardId, Dead>,
}

/// What no playthrough reaches in one card.
#[derive(Default)]
pub struct Dead {
    pub is_whole: bool,
    /// By their places among a card's `lines`, `exits` and `weighed`.
    pub lines: Vec<bool>,
    pub exits: Vec<bool>,
    pub weighed: Vec<bool>,
    spans: Vec<Span>,
}

impl Proved {
    /// The story must have no errors.
    pub fn new(build: &Build, scope: &Scope, control: &Control) -> Self {
        Self { project: build.project.clone(), proof: prove(build, scope, control) }
    }

    /// Each finding follows its text through later edits, and is dropped with it.
    pub fn findings(&self, project: &Project, knowledge: &Knowledge) -> Findings {
        let (mut proof, mut waived, mut dead) = (self.proof.clone(), Vec::new(), HashMap::<CardId, Dead>::new());
        proof.findings.retain_mut(|finding| {
            let reworded = || {
                let (file, script, _, line) = finding.line.as_ref()?.find(project)?;
                (*file == finding.warning.file).then(|| script.locate(finding.warning.clone(), &line.text))
            };
            let Some(warning) = self.carry(&finding.warning, project).or_else(reworded) else { return false };
            finding.warning = warning;
            if let Some((card, node)) = home(project, &finding.warning) {
                dead.entry(card).or_default().add(node, finding);
            }
            let own = waivers::take(project, &mut vec![finding.warning.clone()]);
            let is_kept = own.is_empty();
            waived.extend(own);
            is_kept
        });
        dead.retain(|card, own| {
            let script = project.script(&card.file).filter(|_| !own.spans.is_empty());
            if let Some((script, index)) = script.and_then(|script| Some((script, card.index(script)?))) {
                own.mark(Source { file: &card.file, script }, index, knowledge);
            }
            own.is_whole || !own.spans.is_empty()
        });
        Findings { proof, waived, dead }
    }

    fn carry(&self, warning: &Diagnostic, project: &Project) -> Option<Diagnostic> {
        let (Some(span), Some((card, old_node))) = (&warning.span, home(&self.project, warning)) else {
            return Some(warning.clone());
        };
        let (old, new) = self.project.script(&card.file).zip(project.script(&card.file))?;
        if Arc::ptr_eq(old, new) {
            return Some(warning.clone());
        }
        let (node, text) = (card.node(new)?, old.text().get(span.clone())?);
        let span = if old_node.header("title").is_some_and(|title| title.value == *span) {
            node.header("title")?.value.clone()
        } else {
            // From the end, since a waiver above it repeats the text.
            let later = old.text().get(span.end..old_node.span.end)?.rmatches(text).count();
            let start = node.span.start + new.slice(&node.span).rmatch_indices(text).nth(later)?.0;
            start..start + text.len()
        };
        Some(new.locate(warning.clone(), &span))
    }
}

fn home<'a>(project: &'a Project, warning: &Diagnostic) -> Option<(CardId, &'a Node)> {
    let script = project.script(&warning.file)?;
    let card = CardId::at(&warning.file, script, warning.span.as_ref()?.start)?;
    card.node(script).map(|node| (card, node))
}

impl Findings {
    /// Quotes conditions in plain words, and lines without their markup, as the cards show them.
    pub fn in_words(mut self, project: &Project, knowledge: &Knowledge) -> Self {
        let waived = self.waived.iter_mut().map(|own| &mut own.warning);
        for warning in self.proof.findings.iter_mut().map(|own| &mut own.warning).chain(waived) {
            let Some((script, span)) = project.script(&warning.file).zip(warning.span.as_ref()) else { continue };
            let written = script.text().get(span.clone()).unwrap_or_default();
            let words = match Expression::parse(written) {
                Ok(condition) if written.contains(['$', '(']) => phrase::condition(written, &condition, knowledge),
                _ => plain_words(written),
            };
            warning.message = warning.message.replace(&format!("“{written}”"), &format!("“{words}”"));
        }
        self
    }

    /// Those that do not merely follow from another.
    pub fn chief(&self) -> impl Iterator<Item = &Finding> {
        self.proof.findings.iter().filter(|own| !own.is_sequel)
    }
}

impl Dead {
    pub fn has(&self, offset: usize) -> bool {
        self.is_whole || self.spans.iter().any(|span| span.contains(&offset))
    }

    fn add(&mut self, node: &Node, finding: &Finding) {
        let Some(span) = finding.warning.span.as_ref().filter(|_| !self.is_whole) else { return };
        match finding.kind {
            Kind::DeadNode | Kind::LostEnding => self.is_whole = true,
            Kind::Unreachable => {
                let groups = node.statements().filter(|own| matches!(own.kind, Form::Options(_)));
                let option = groups.flat_map(Statement::choices).find(|own| own.line.text.start == span.start);
                self.spans.push(option.map_or(span.clone(), |option| option.span()));
            }
            Kind::AlwaysFalse => {
                let mut branches = node.statements().flat_map(|own| match &own.kind {
                    Form::Branches { branches, .. } => &branches[..],
                    _ => &[],
                });
                let branch = branches.find(|own| own.row.span.contains(&span.start));
                self.spans.extend(branch.and_then(|own| Some(own.row.span.start..own.body.last()?.span.end)));
            }
            _ => {}
        }
    }

    fn mark(&mut self, source: Source<'_>, index: usize, knowledge: &Knowledge) {
        let (card, node) = (source.card(index, knowledge), &source.script.nodes()[index]);
        let spoken = node.statements().filter(|own| !matches!(own.kind, Form::Options(_)));
        self.lines = spoken.flat_map(Statement::lines).map(|line| self.has(line.text.start)).collect();
        [self.exits, self.weighed] =
            [&card.exits, &card.weighed].map(|exits| exits.iter().map(|exit| self.has(exit.offset())).collect());
    }
}
