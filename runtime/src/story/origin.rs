//! Names a line or an option in a way that outlasts edits.

use cartouche_formats::renames::{Named, Rename};
use cartouche_formats::yarn::{self, Node, Script};
use cartouche_formats::{FilePath, Project};
use serde::{Deserialize, Serialize};

use super::landmark::full_hash;
use super::renaming::respelt;

/// Where a line is written. It is known by its id or, without one, by its node and its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    pub node: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<String>,
    /// As the script has it, with its speaker.
    pub text: String,
    /// How many lines of its node stand before it with the same text.
    #[serde(skip_serializing_if = "is_zero")]
    twins: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Origin {
    #[doc(hidden)]
    pub fn of(script: &Script, node: &Node, line: &yarn::Line) -> Self {
        let (text, id) = (script.slice(&line.text), script.line_id(line));
        let is_twin = |other: &&yarn::Line| other.text.start < line.text.start && script.slice(&other.text) == text;
        Self::new(node.title(), id, text, if id.is_some() { 0 } else { node.lines().filter(is_twin).count() })
    }

    pub(super) fn new(node: &str, id: Option<&str>, text: &str, twins: usize) -> Self {
        Self { node: node.into(), id: id.map(String::from), text: text.into(), twins }
    }

    /// Whether both are one line, which may have been reworded, moved or given an id in between.
    pub fn is(&self, other: &Self) -> bool {
        match (&self.id, &other.id) {
            (Some(own), Some(other)) => own == other,
            (None, None) if self.twins != other.twins => false,
            _ => self.node == other.node && self.text == other.text,
        }
    }

    /// The line, as the project has it now.
    #[doc(hidden)]
    pub fn find<'a>(&self, project: &'a Project) -> Option<(&'a FilePath, &'a Script, &'a Node, &'a yarn::Line)> {
        let within = |(file, script, node): (&'a FilePath, &'a Script, &'a Node)| {
            let is_near = |line: &&yarn::Line| {
                script.slice(&line.text) == self.text
                    || (self.id.is_some() && script.line_id(line) == self.id.as_deref())
            };
            let line = node.lines().filter(is_near).find(|line| Self::of(script, node, line).is(self))?;
            Some((file, script, node, line))
        };
        let mut at_home = project.scripts().flat_map(|(file, script)| {
            script.titled(&self.node).iter().map(move |&index| (file, &**script, &script.nodes()[index]))
        });
        at_home.find_map(within).or_else(|| {
            let id = self.id.as_deref()?;
            project.scripts().find_map(|(file, script)| {
                let mut nodes = script.text().match_indices(id).filter_map(|(at, _)| script.node_near(at));
                nodes.find_map(|index| within((file, script, &script.nodes()[index])))
            })
        })
    }

    /// A number for the line and its words, so that a reworded line counts as unread. Any reader of JSON keeps it exactly.
    pub(crate) fn reading(&self) -> u64 {
        full_hash(format!("{}\n{}", self.id.as_ref().unwrap_or(&self.node), self.text).as_bytes()) >> 12
    }

    #[doc(hidden)]
    pub fn follow(&mut self, rename: &Rename) {
        rename.follow(Named::Node, &mut self.node);
        self.text = respelt(&self.text, rename);
    }
}
