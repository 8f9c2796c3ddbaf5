//! Brings a program up to date by compiling only the nodes that an edit has touched, and those whose meaning it changes.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::{Kind, Node, Script};
use cartouche_formats::{Diagnostic, Project};

use super::redeclare::Redeclaration;
use super::{Report, Source, lower, nodes};
use crate::story::Program;

/// An edit, by the titles of the nodes that differ.
pub(super) struct Patch<'a> {
    pub old: &'a Project,
    pub new: &'a Project,
    /// As they were, and as they are.
    pub stand_ins: [StandIns; 2],
    pub titles: BTreeSet<&'a str>,
}

/// How much is worked out again. Each costs more than the last, and is tried when that leaves errors.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Lines,
    Declarations,
    /// Also the types of the undeclared variables and functions that the edited nodes use.
    Inference,
}

impl Program {
    /// A program that plays `new`, if this one plays `old`; `None` if the edit has errors. It is for a preview: it
    /// keeps the nodes and variables that were deleted, and misses some errors that lie between nodes.
    #[doc(hidden)]
    pub fn patched(self: &Arc<Self>, old: &Project, new: &Project) -> Option<Arc<Self>> {
        let patch = Patch { old, new, stand_ins: [old.stand_ins(), new.stand_ins()], titles: edited_titles(old, new) };
        let mut edited = patch.titles.iter().flat_map(|title| members(new, title));
        if !edited.all(|source| source.node.is_sound() && !source.node.title().is_empty()) {
            return None;
        }
        let declares = patch.stand_ins[0] != patch.stand_ins[1]
            || patch.titles.iter().any(|title| patch.differs(title, declarations));
        let mut depths = [Depth::Lines, Depth::Declarations, Depth::Inference].into_iter().skip(declares.into());
        let mut program = depths.find_map(|depth| patch.apply(self.clone(), depth))?;
        if *program.renames != *new.renames() {
            Arc::make_mut(&mut program).renames = new.renames().into();
        }
        Some(program)
    }
}

impl<'a> Patch<'a> {
    fn apply(&self, mut shared: Arc<Program>, depth: Depth) -> Option<Arc<Program>> {
        if self.titles.is_empty() && depth == Depth::Lines {
            return Some(shared);
        }
        let (program, mut titles, mut report) = (Arc::make_mut(&mut shared), self.titles.clone(), Report::default());
        if depth != Depth::Lines {
            let redeclared = Redeclaration::of(self, &program.symbols, depth == Depth::Inference);
            (program.symbols, titles, report) = (redeclared.symbols.into(), redeclared.titles, redeclared.report);
        }
        let mut touched: Vec<(usize, Source<'a>)> = Vec::new();
        for title in titles {
            let are = members(self.new, title);
            let ways = program.titles.get(title).map_or(0, Vec::len);
            if !are.is_empty() && (ways != are.len() || self.differs(title, entrances)) {
                // Play that stands in a former member must look for its place again.
                let former = Arc::make_mut(&mut program.titles).get_mut(title).map(std::mem::take);
                former.into_iter().flatten().for_each(|way| program.bodies[way.to] = Arc::default());
                nodes::collect(&are, program, &mut report);
            }
            touched.extend(program.titles.get(title).into_iter().flatten().map(|way| way.to).zip(are));
        }
        lower::lower(touched, program, &mut report);
        (!report.diagnostics.iter().any(Diagnostic::is_error)).then_some(shared)
    }

    fn differs(&self, title: &str, part: fn(Source<'a>) -> Vec<String>) -> bool {
        let [were, are] = [self.old, self.new].map(|project| members(project, title).into_iter().flat_map(part));
        !were.eq(are)
    }
}

/// Every node of a title.
pub(super) fn members<'a>(project: &'a Project, title: &str) -> Vec<Source<'a>> {
    let sources = project.scripts().flat_map(|(file, script)| {
        script.titled(title).iter().map(move |&index| Source { file, script, node: &script.nodes()[index] })
    });
    sources.collect()
}

fn edited_titles<'a>(old: &'a Project, new: &'a Project) -> BTreeSet<&'a str> {
    let mut titles: BTreeSet<&str> = BTreeSet::new();
    for (one, other) in [(old, new), (new, old)] {
        let alone = one.scripts().filter(|(file, _)| other.script(file).is_none());
        titles.extend(alone.flat_map(|(_, script)| script.nodes()).map(Node::title));
    }
    for (file, script) in new.scripts() {
        let Some(before) = old.script(file).filter(|before| !Arc::ptr_eq(before, script)) else { continue };
        let (gone, come) = script.changes_since(before);
        // Another program's edit has every node parsed anew, so their texts are compared.
        let [were, are] = [(before, gone), (script, come)].map(|(own, range): (&'a Arc<Script>, _)| {
            HashSet::<(&str, &str)>::from_iter(
                own.nodes()[range].iter().map(|node: &Node| (node.title(), own.slice(&node.span))),
            )
        });
        titles.extend(were.symmetric_difference(&are).map(|(title, _)| *title));
    }
    titles
}

/// A node's variables and enums, each with the node's kind, which makes an item of a variable.
fn declarations(source: Source<'_>) -> Vec<String> {
    let wanted = source.node.statements().filter(|own| matches!(own.kind, Kind::Declare { .. } | Kind::Enum { .. }));
    wanted.map(|own| format!("{:?} {}", source.node.value("kind"), source.slice(&own.span).trim())).collect()
}

/// The headers that say how a node is entered and counted.
fn entrances(source: Source<'_>) -> Vec<String> {
    let node = source.node;
    vec![format!("{:?}", (node.value("subtitle"), node.value("tracking"), node.value("when").is_some()))]
}
