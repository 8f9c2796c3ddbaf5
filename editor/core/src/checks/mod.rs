//! Everything that can be found wrong with a project without playing it.

mod art;
mod battles;
mod commands;
mod knowledge;
mod living;
mod maps;
mod proof;
mod settings;
mod story;
mod waivers;

use std::sync::Arc;

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::{Diagnostic, FilePath, Project, Value};
use cartouche_runtime::knowledge::Knowledge;
use cartouche_runtime::prove::Scope;
use cartouche_runtime::story::{Program, compile};
use cartouche_runtime::world::Build;

pub use art::CheckedArt;
use art::missing_picture;
pub use proof::{Dead, Findings, Proved};
pub use waivers::{Waived, waive};

use crate::story::{Dilemma, References, StoryMap, Tally};

/// A snapshot of the project, compiled and checked.
#[derive(Debug)]
pub struct Analysis {
    pub build: Build,
    /// Errors first, then by file and place.
    pub diagnostics: Vec<Diagnostic>,
    pub waived: Vec<Waived>,
    pub dilemmas: Vec<Dilemma>,
    pub references: References,
    pub story_map: StoryMap,
    pub tally: Tally,
    compiled: Compiled,
}

#[derive(Clone, Debug)]
struct Compiled {
    stand_ins: StandIns,
    program: Arc<Program>,
    diagnostics: Arc<[Diagnostic]>,
}

impl Analysis {
    /// `extra` stand-ins are laid over the project's own.
    /// With a `previous` analysis of the same scripts, the story is not compiled again.
    pub fn new(project: Project, art: &CheckedArt, extra: &StandIns, previous: Option<&Self>) -> Self {
        let stand_ins = &mut project.stand_ins();
        stand_ins.extend(extra.clone());
        let scripts = |project: &Project| project.scripts().map(|(_, script)| Arc::as_ptr(script)).collect::<Vec<_>>();
        let is_current = |old: &&Self| {
            old.compiled.stand_ins == *stand_ins
                && old.compiled.program.renames() == project.renames()
                && scripts(&old.build.project) == scripts(&project)
        };
        let compiled = previous.filter(is_current).map(|previous| previous.compiled.clone()).unwrap_or_else(|| {
            let (program, diagnostics) = compile(project.scripts(), stand_ins);
            Compiled {
                stand_ins: stand_ins.clone(),
                program: program.with_renames(project.renames()).into(),
                diagnostics: diagnostics.into(),
            }
        });
        let knowledge = Arc::new(Knowledge::read(&project));
        let build = Build::of(project, art.art.clone(), compiled.program.clone(), knowledge.clone());
        let dilemmas = Dilemma::find_all(&build, &knowledge);

        let read = build.project.documents().flat_map(|(_, document)| document.diagnostics());
        let warnings = dilemmas.iter().flat_map(|dilemma| &dilemma.warnings);
        let mut diagnostics: Vec<Diagnostic> =
            read.chain(&*compiled.diagnostics).chain(art.diagnostics()).chain(warnings).cloned().collect();
        maps::check(&build, &mut diagnostics);
        settings::check(&build, &mut diagnostics);
        battles::check(&build, &mut diagnostics);
        commands::check(&build, &mut diagnostics);
        let references = References::gather(&build.project, &build.art);
        story::check(&build, &references, &mut diagnostics);
        let known_at_first = |fact: &str| {
            build.program.variable(fact).is_some_and(|own| own.initial != Some(Value::Bool(false)))
                || stand_ins.variables.keys().any(|name| name.trim_start_matches('$') == &fact[1..])
        };
        knowledge::check(&build.project, &knowledge, &references, known_at_first, &mut diagnostics);
        // Whatever else seems wrong with a file in the middle of a merge follows from that.
        for (file, document) in build.project.documents().filter(|(_, own)| own.has_conflict_markers()) {
            diagnostics.retain(|own| own.file != *file || document.diagnostics().contains(own));
        }
        diagnostics.sort_by(|a, b| (a.severity, &a.file, a.position).cmp(&(b.severity, &b.file, b.position)));
        let waived = waivers::take(&build.project, &mut diagnostics);
        let (story_map, tally) = (StoryMap::of(&build, &knowledge), Tally::of(&build.project));
        Self { build, diagnostics, waived, dilemmas, references, story_map, tally, compiled }
    }

    /// What a proof covers, unless it is told otherwise.
    pub fn scope(&self) -> Scope {
        Scope::new(&self.compiled.stand_ins)
    }

    pub fn error_count(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count()
    }

    /// The errors that lie in scripts, or in the renames that saves follow into them.
    pub fn story_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| {
            diagnostic.is_error() && (diagnostic.file.is_script() || diagnostic.file == FilePath::renames())
        })
    }
}
