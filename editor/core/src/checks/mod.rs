//! Everything that can be found wrong with a project without playing it.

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
use cartouche_runtime::art::{Art, Channel, Shelf};
use cartouche_runtime::knowledge::Knowledge;
use cartouche_runtime::prove::Scope;
use cartouche_runtime::story::{Program, compile};
use cartouche_runtime::world::Build;
use cartouche_runtime::{audio, render};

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
    pub knowledge: Arc<Knowledge>,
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

/// A project's art, with what is wrong in its packs.
pub struct CheckedArt {
    pub art: Arc<Art>,
    of_pictures: Vec<Diagnostic>,
    of_definitions: Vec<Diagnostic>,
}

impl CheckedArt {
    pub fn load(project: &Project) -> Self {
        Self { art: Arc::default(), of_pictures: Vec::new(), of_definitions: Vec::new() }.reloaded(project, |_| true)
    }

    /// Reads and checks again only the files that were touched, and those that were at fault.
    pub(crate) fn reloaded(&self, project: &Project, is_touched: impl Fn(&FilePath) -> bool) -> Self {
        let is_stale = |file: &FilePath| is_touched(file) || self.of_pictures.iter().any(|fault| fault.file == *file);
        let (art, diagnostics) = self.art.reloaded(project, is_stale);
        let (of_definitions, mut of_pictures): (Vec<Diagnostic>, Vec<Diagnostic>) =
            diagnostics.into_iter().partition(|fault| fault.file.pack_name().is_some());
        let pictures = Shelf::ALL.iter().flat_map(|&shelf| art.pictures(shelf)).flat_map(|(_, variants)| variants);
        for picture in pictures.filter(|picture| !picture.is_built_in && is_stale(&picture.file)) {
            if let Err(error) = render::natural_size(picture) {
                of_pictures.push(Diagnostic::warning(&picture.file, "bad-picture", error.to_string()));
            }
        }
        for (_, sound) in Channel::BOTH
            .into_iter()
            .flat_map(|channel| art.sounds(channel))
            .filter(|(_, own)| !own.is_built_in && is_stale(&own.file))
        {
            of_pictures.extend(
                audio::check(sound).err().map(|error| Diagnostic::warning(&sound.file, "bad-sound", error.to_string())),
            );
        }
        Self { art: art.into(), of_pictures, of_definitions }
    }

    /// The same pictures, with what the project's packs define now.
    pub(crate) fn redefined(&self, project: &Project) -> Self {
        let (art, of_definitions) = self.art.redefined(project);
        Self { art: art.into(), of_pictures: self.of_pictures.clone(), of_definitions }
    }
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
        let build =
            Build { project, art: art.art.clone(), program: compiled.program.clone(), knowledge: knowledge.clone() };
        let dilemmas = Dilemma::find_all(&build, &knowledge);

        let read = build.project.documents().flat_map(|(_, document)| document.diagnostics());
        let warnings = dilemmas.iter().flat_map(|dilemma| &dilemma.warnings);
        let mut diagnostics: Vec<Diagnostic> = read
            .chain(&*compiled.diagnostics)
            .chain(&art.of_pictures)
            .chain(&art.of_definitions)
            .chain(warnings)
            .cloned()
            .collect();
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
        diagnostics.sort_by(|a, b| (a.severity, &a.file, a.position).cmp(&(b.severity, &b.file, b.position)));
        let waived = waivers::take(&build.project, &mut diagnostics);
        let (story_map, tally) = (StoryMap::of(&build, &knowledge), Tally::of(&build.project));
        Self { build, diagnostics, waived, knowledge, dilemmas, references, story_map, tally, compiled }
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

/// The message for a picture that no pack has, if this one is such.
fn missing_picture(art: &Art, shelf: Shelf, name: &str) -> Option<String> {
    let folder = shelf.folder();
    art.variants(shelf, name).is_empty().then(|| {
        let guess = cartouche_formats::did_you_mean(name, art.pictures(shelf).map(|(name, _)| name));
        format!("There is no picture “{name}”. Add {name}.png or {name}.svg to the {folder} folder of a pack.{guess}")
    })
}
