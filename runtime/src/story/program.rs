//! A compiled story.

use std::ops::Range;
use std::sync::Arc;

use cartouche_formats::renames::Rename;
use cartouche_formats::yarn::Expression;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::code::{Formula, Instruction, Way};
use super::compile::condition;
use super::landmark::Landmark;
use super::symbols::{Symbols, Type, Variable};

/// Every node of a story, ready to play. A clone shares all its parts.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The ways into each title: one for a plain node, and one for each member of a node group.
    pub(crate) titles: Arc<IndexMap<String, Vec<Way>, RandomState>>,
    pub(crate) bodies: Vec<Arc<Body>>,
    pub(crate) symbols: Arc<Symbols>,
    /// The names under which visits are counted: `Title` and `Title.Subtitle`.
    pub(crate) visits: Arc<IndexSet<String, RandomState>>,
    /// The name of each mark, with the name that it had before its line was given an id.
    pub(crate) marks: Arc<IndexMap<String, String>>,
    pub(crate) renames: Arc<[Rename]>,
}

/// One node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub title: String,
    pub code: Vec<Instruction>,
    /// In the order of `code`.
    pub landmarks: Vec<Landmark>,
    /// A block comes after those nested in it.
    pub blocks: Vec<Block>,
    /// The visit counts that go up when play leaves it.
    pub visits: Vec<usize>,
    pub is_ending: bool,
}

/// What plays under one option, one item of a line group, or one branch.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    /// The index of the landmark at its start.
    pub opener: usize,
    /// Its instructions. The last goes to the end of the group.
    pub code: Range<usize>,
}

impl Program {
    /// Tells it of its project's renames, which a [`super::Snapshot`] then follows.
    #[doc(hidden)]
    pub fn with_renames(self, renames: &[Rename]) -> Self {
        Self { renames: renames.into(), ..self }
    }

    #[doc(hidden)]
    pub fn renames(&self) -> &[Rename] {
        &self.renames
    }

    pub fn has_node(&self, title: &str) -> bool {
        self.titles.contains_key(title)
    }

    /// In the order of the scripts. A node group is listed once.
    pub fn titles(&self) -> impl Iterator<Item = &str> {
        self.titles.keys().map(String::as_str)
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.symbols.slots.values().map(|slot| &slot.variable)
    }

    /// Finds a variable by its name, which includes the `$`.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.symbols.slots.get(name).map(|slot| &slot.variable)
    }

    /// The cases that a variable can hold, each as `Enum.Case` with its raw value; none unless it holds an enum.
    pub fn cases(&self, variable: &str) -> Vec<(String, cartouche_formats::Value)> {
        let Some(Type::Enum(index)) = self.symbols.slots.get(variable).map(|slot| slot.holds) else {
            return Vec::new();
        };
        let name = &self.symbols.enums.keys()[index];
        self.symbols.enums[index].iter().map(|(case, raw)| (format!("{name}.{case}"), raw.clone())).collect()
    }

    /// Checks a condition that stands alone, such as an entity's. The error is a sentence for the user.
    #[doc(hidden)]
    pub fn check_condition(&self, text: &str) -> Result<(), String> {
        self.condition(text).map(drop)
    }

    pub(crate) fn condition(&self, text: &str) -> Result<Formula, String> {
        condition(&self.symbols, &Expression::parse(text).map_err(|fault| fault.message)?)
    }
}
