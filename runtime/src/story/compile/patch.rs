//! Brings a program up to date by compiling only the nodes that an edit has touched.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use cartouche_formats::yarn::{Kind, Node, Script};
use cartouche_formats::{Diagnostic, Project};

use super::{Report, Source, lower, nodes};
use crate::story::Program;

impl Program {
    /// The program of `new`, if this is that of `old`. `None` where the whole story must be compiled: after an error,
    /// or a change to a declaration, a title or the set of scripts. It does not look for line ids used twice.
    pub fn patched(self: &Arc<Self>, old: &Project, new: &Project) -> Option<Arc<Self>> {
        if !old.scripts().map(|(file, _)| file).eq(new.scripts().map(|(file, _)| file))
            || old.stand_ins() != new.stand_ins()
            || *self.renames != *new.renames()
        {
            return None;
        }
        let (mut program, mut report) = (self.clone(), Report::default());
        let mut touched: Vec<(usize, Source<'_>)> = Vec::new();
        for ((_, before), (file, script)) in old.scripts().zip(new.scripts()).filter(|(a, b)| !Arc::ptr_eq(a.1, b.1)) {
            let (gone, come) = script.changes_since(before);
            let (gone, come) = (&before.nodes()[gone], &script.nodes()[come]);
            // Another program's edit has every node parsed anew, so their texts are compared.
            let texts: HashMap<&str, &Node> = gone.iter().map(|node| (before.slice(&node.span), node)).collect();
            let edited = come.iter().filter(|node| !texts.contains_key(script.slice(&node.span)));
            if gone.iter().any(|node| script.titled(node.title()).len() != before.titled(node.title()).len()) {
                return None;
            }
            for title in edited.map(Node::title).collect::<BTreeSet<&str>>() {
                let [were, are] =
                    [before, script].map(|own| own.titled(title).iter().map(|&index| &own.nodes()[index]));
                let sources: Vec<Source<'_>> = are.clone().map(|node| Source { file, script, node }).collect();
                let declared = |own: &Script, nodes: &mut dyn Iterator<Item = &Node>| {
                    nodes.flat_map(|node| declarations(own, node)).collect::<Vec<String>>()
                };
                if title.is_empty()
                    || !are.clone().all(Node::is_sound)
                    || program.titles.get(title).map_or(0, Vec::len) != were.len()
                    || (were.len() != are.len() && were.len() > 0)
                    || declared(before, &mut were.clone()) != declared(script, &mut are.clone())
                {
                    return None;
                }
                if were.len() == 0 {
                    nodes::collect(&sources, Arc::make_mut(&mut program), &mut report);
                }
                touched.extend(program.titles.get(title)?.iter().map(|way| way.to).zip(sources));
            }
        }
        if !touched.is_empty() {
            lower::lower(touched, Arc::make_mut(&mut program), &mut report);
        }
        (!report.diagnostics.iter().any(Diagnostic::is_error)).then_some(program)
    }
}

/// What a node tells the rest of the story, beside its title.
fn declarations(script: &Script, node: &Node) -> Vec<String> {
    let rows = node.statements().filter(|own| matches!(own.kind, Kind::Declare { .. } | Kind::Enum { .. }));
    let kind = node.value("kind").unwrap_or_default();
    let rows = rows.map(|own| format!("{kind} {}", script.slice(&own.span).trim()));
    let headers = ["subtitle", "tracking"].into_iter().filter_map(|key| Some(format!("{key}: {}", node.value(key)?)));
    rows.chain(headers).chain(node.value("when").map(|_| "when".into())).collect()
}
