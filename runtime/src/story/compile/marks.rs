//! Names the marks that count how often a `once` or an item of a group was played.
//!
//! Saves hold these names, so they come from what the script says and not from where it says it.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::yarn::{Line, Statement};
use indexmap::IndexMap;

use super::Source;

pub(super) struct Marks {
    /// Each name, with the one that it would have without an id.
    pub names: Arc<IndexMap<String, String>>,
    repeats: HashMap<String, usize>,
}

impl Marks {
    /// Those that are among `names` keep their places.
    pub fn new(names: Arc<IndexMap<String, String>>) -> Self {
        Self { names, repeats: HashMap::new() }
    }

    pub fn line(&mut self, source: Source<'_>, line: &Line) -> usize {
        self.by_line(source, "", Some(line))
    }

    /// A `<<once>>` block is known by its first line.
    pub fn block(&mut self, source: Source<'_>, body: &[Statement]) -> usize {
        self.by_line(source, "once ", first_line(body))
    }

    /// A member of a node group is known by its subtitle, or else by its first line.
    pub fn member(&mut self, source: Source<'_>) -> usize {
        match source.node.value("subtitle").filter(|subtitle| !subtitle.is_empty()) {
            Some(subtitle) => self.add(None, format!("{}.{subtitle}", source.node.title())),
            None => self.by_line(source, "when ", first_line(&source.node.body)),
        }
    }

    fn by_line(&mut self, source: Source<'_>, prefix: &str, line: Option<&Line>) -> usize {
        let id = line.and_then(|line| source.script.line_id(line)).map(|id| format!("{prefix}{id}"));
        let text = line.map_or("", |line| source.slice(&line.text));
        self.add(id, format!("{prefix}{}: {text}", source.node.title()))
    }

    fn add(&mut self, id: Option<String>, text: String) -> usize {
        let text = self.distinct(text);
        let name = id.map_or_else(|| text.clone(), |id| self.distinct(id));
        self.names.get_index_of(&name).unwrap_or_else(|| Arc::make_mut(&mut self.names).insert_full(name, text).0)
    }

    fn distinct(&mut self, name: String) -> String {
        match *self.repeats.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} #{count}"),
        }
    }
}

fn first_line(body: &[Statement]) -> Option<&Line> {
    Statement::walk(body).flat_map(Statement::lines).next()
}
