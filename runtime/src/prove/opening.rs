//! How play begins, and what a game that hosts the story may do to it.

use std::collections::HashSet;

use cartouche_formats::yarn::Node;
use cartouche_formats::{FilePath, yarn::Script};

use super::Scope;
use crate::knowledge::Knowledge;
use crate::story::code::{Instruction, Target};
use crate::world::{Build, Start};

pub struct Opening {
    pub starts: Vec<Start>,
    /// The nodes that the game may start whenever no talk is running.
    pub entries: Vec<String>,
    /// The slots of the variables that the game sets.
    pub game_variables: Vec<usize>,
}

/// Each node, in the order of the program's bodies.
pub fn sources(build: &Build) -> impl Iterator<Item = (&FilePath, &Script, &Node)> {
    build.project.scripts().flat_map(|(file, script)| script.nodes().iter().map(move |node| (file, &**script, node)))
}

/// Whether a node is meant to be played, and is no note, topic, quest or the like.
pub fn is_played(node: &Node) -> bool {
    node.value("style") != Some("note") && node.value("kind").is_none_or(|kind| !Knowledge::KINDS.contains(&kind))
}

impl Opening {
    pub fn of(build: &Build, scope: &Scope) -> Self {
        let has_world = build.first_map().is_some();
        let is_hosted = !has_world && (build.project.manifest().is_none() || build.first_node().is_none());
        let entries = match &scope.starts[..] {
            [] if is_hosted => roots(build),
            [_, _, ..] if !has_world => scope.starts.clone(),
            _ => Vec::new(),
        };
        let has_own = scope.starts.is_empty() && (has_world || build.first_node().is_some());
        let nodes = if entries.is_empty() { &scope.starts } else { &entries };
        let starts =
            has_own.then_some(Start::Beginning).into_iter().chain(nodes.iter().cloned().map(Start::Node)).collect();
        let names = scope.game_variables.iter().map(|name| format!("${}", name.trim_start_matches('$')));
        let slots = names.filter_map(|name| build.program.symbols.slots.get_index_of(&name));
        Self {
            starts,
            entries,
            game_variables: slots.filter(|&slot| !build.program.symbols.slots[slot].is_smart()).collect(),
        }
    }
}

/// The titles that no other leads to.
fn roots(build: &Build) -> Vec<String> {
    let program = &build.program;
    let mut led_to: HashSet<&str> = HashSet::new();
    for body in &program.bodies {
        for instruction in &body.code {
            if let Instruction::Jump(Target::Title(title)) | Instruction::Detour(Target::Title(title)) = instruction {
                led_to.extend(
                    program
                        .titles
                        .get_index(*title)
                        .map(|(title, _)| title.as_str())
                        .filter(|title| *title != body.title),
                );
            }
        }
    }
    let roots = sources(build).filter(|(.., node)| is_played(node) && led_to.insert(node.title()));
    roots.map(|(.., node)| node.title().into()).collect()
}
