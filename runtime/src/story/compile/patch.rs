//! Brings a program up to date by compiling only the nodes that an edit has touched.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use cartouche_formats::stand_ins::StandIns;
use cartouche_formats::yarn::{Kind, Node, Script};
use cartouche_formats::{Diagnostic, Project};

use super::{Report, Source, declarations, infer, lower, nodes, smart};
use crate::story::Program;

/// What an edit has changed.
#[derive(Default)]
struct Patch<'a> {
    /// Each with the index of its body.
    touched: Vec<(usize, Source<'a>)>,
    /// Those of them whose declarations differ.
    declaring: Vec<Source<'a>>,
    /// The variables that the edited nodes declared before.
    declared: HashSet<&'a str>,
    report: Report,
}

impl Program {
    /// A program that plays `new`, if this one plays `old`. It is for a preview: it keeps the nodes and variables that
    /// were deleted, and misses errors that lie between nodes. `None` where the whole story must be compiled: after an
    /// error, or a change to a variable's type, an enum, a node group's members or the stand-ins.
    pub fn patched(self: &Arc<Self>, old: &Project, new: &Project) -> Option<Arc<Self>> {
        let (stand_ins, blank) = (new.stand_ins(), Script::parse(String::new()));
        let (mut program, mut patch) = (Some(self.clone()).filter(|_| old.stand_ins() == stand_ins)?, Patch::default());
        for (file, script) in
            new.scripts().filter(|(file, own)| old.script(file).is_none_or(|old| !Arc::ptr_eq(old, own)))
        {
            let before = old.script(file).map_or(&blank, |script| &**script);
            let (gone, come) = script.changes_since(before);
            let (gone, come) = (&before.nodes()[gone], &script.nodes()[come]);
            if gone
                .iter()
                .any(|node| ![0, before.titled(node.title()).len()].contains(&script.titled(node.title()).len()))
            {
                return None;
            }
            // Another program's edit has every node parsed anew, so their texts are compared.
            let [were, are] = [(before, gone), (script, come)]
                .map(|(own, nodes)| HashSet::<&str>::from_iter(nodes.iter().map(|node| own.slice(&node.span))));
            let edited = gone.iter().filter(|node| !are.contains(before.slice(&node.span)));
            patch.declared.extend(edited.flat_map(|node| variables(before, node)));
            let edited = come.iter().filter(|node| !were.contains(script.slice(&node.span)));
            for title in edited.map(Node::title).collect::<BTreeSet<&str>>() {
                let [were, are] = [before, script].map(|script| {
                    Vec::from_iter(script.titled(title).iter().map(|&index| Source {
                        file,
                        script,
                        node: &script.nodes()[index],
                    }))
                });
                patch.add(&mut program, &were, are)?;
            }
        }
        if *program.renames != *new.renames() {
            Arc::make_mut(&mut program).renames = new.renames().into();
        }
        if !patch.declaring.is_empty() {
            patch.declare(Arc::make_mut(&mut program), &stand_ins)?;
        }
        if !patch.touched.is_empty() {
            lower::lower(patch.touched, Arc::make_mut(&mut program), &mut patch.report);
        }
        (!patch.report.diagnostics.iter().any(Diagnostic::is_error)).then_some(program)
    }
}

impl<'a> Patch<'a> {
    /// Takes the nodes of one title in one script, as they were and as they are.
    fn add(&mut self, program: &mut Arc<Program>, were: &[Source<'a>], are: Vec<Source<'a>>) -> Option<()> {
        let title = Some(are.first()?.node.title()).filter(|title| !title.is_empty())?;
        let differ = |part: fn(Source<'a>) -> Vec<String>| {
            !were.iter().copied().flat_map(part).eq(are.iter().copied().flat_map(part))
        };
        if !are.iter().all(|source| source.node.is_sound())
            || program.titles.get(title).map_or(0, Vec::len) != were.len()
            || (!were.is_empty() && (were.len() != are.len() || differ(entrances)))
            || differ(|source| rows(source, |kind| matches!(kind, Kind::Enum { .. })))
        {
            return None;
        }
        if differ(|source| rows(source, |kind| matches!(kind, Kind::Declare { .. }))) {
            self.declared.extend(were.iter().flat_map(|source| variables(source.script, source.node)));
            self.declaring.extend(&are);
        }
        if were.is_empty() {
            nodes::collect(&are, Arc::make_mut(program), &mut self.report);
        }
        self.touched.extend(program.titles.get(title)?.iter().map(|way| way.to).zip(are));
        Some(())
    }

    /// Each variable keeps its slot and its type, so the nodes that were not touched still hold.
    fn declare(&mut self, program: &mut Program, stand_ins: &StandIns) -> Option<()> {
        let before = program.symbols.clone();
        let is_taken = |name: &str| {
            stand_ins.variables.keys().any(|own| own.trim_start_matches('$') == &name[1..])
                || (!self.declared.contains(name) && before.slots.get(name).is_some_and(|slot| slot.variable.declared))
        };
        let mut names = self.declaring.iter().flat_map(|source| variables(source.script, source.node));
        // The types of a function with no stand-in come from every use of it.
        if names.any(is_taken) || before.functions.values().any(|function| function.stand_in.is_none()) {
            return None;
        }
        let symbols = Arc::make_mut(&mut program.symbols);
        let smart_variables = declarations::collect(&self.declaring, &StandIns::default(), symbols, &mut self.report);
        infer::infer(&[], &smart_variables, symbols, &mut self.report);
        smart::define(&smart_variables, symbols, &mut self.report);
        let mut slots = before.slots.values().zip(symbols.slots.values());
        slots.all(|(old, new)| (old.holds, old.is_smart()) == (new.holds, new.is_smart())).then_some(())
    }
}

fn variables<'a>(script: &'a Script, node: &'a Node) -> impl Iterator<Item = &'a str> {
    node.statements().filter_map(|own| {
        if let Kind::Declare { variable, .. } = &own.kind { Some(script.slice(variable)) } else { None }
    })
}

/// A node's statements of one sort, each with the node's kind, which makes an item of a variable.
fn rows(source: Source<'_>, is_wanted: fn(&Kind) -> bool) -> Vec<String> {
    let wanted = source.node.statements().filter(|own| is_wanted(&own.kind));
    wanted.map(|own| format!("{:?} {}", source.node.value("kind"), source.slice(&own.span).trim())).collect()
}

/// The headers that say how a node is entered and counted.
fn entrances(source: Source<'_>) -> Vec<String> {
    let node = source.node;
    vec![format!("{:?}", (node.value("subtitle"), node.value("tracking"), node.value("when").is_some()))]
}
