//! `cartouche.toml`: what makes a folder a project.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::command::Sort;
use crate::look::Look;
use crate::stand_ins::StandIns;
use crate::{FORMAT_VERSION, Id, Value};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Manifest {
    format: u32,
    /// Tells this project's saves from another's.
    pub id: Option<Id>,
    pub name: String,
    /// A tag such as `en-GB`, which picks the dictionary and the rules for plurals.
    pub language: Option<String>,
    pub saliency: Saliency,
    pub start: Start,
    pub look: Look,
    pub stand_ins: StandIns,
    /// The team's own commands, each with the names and sorts of its arguments, in order.
    pub commands: IndexMap<String, IndexMap<String, Sort>>,
    /// Sets of variables to begin a preview with, by name. The variables have no `$`.
    pub presets: IndexMap<String, IndexMap<String, Value>>,
    /// The tables that spawn points draw from: each thing with its weight.
    pub spawns: IndexMap<String, IndexMap<String, u16>>,
    /// The reason for each warning that is waived outside a card.
    pub waived: IndexMap<String, String>,
}

/// How one of the open items of a line group or a node group is chosen. The best is the one with most conditions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Saliency {
    First,
    Best,
    /// The least often seen; of those, the best; of those, the first.
    #[default]
    BestLeastRecentlySeen,
    /// As the last, but with ties drawn by lot.
    RandomBestLeastRecentlySeen,
    Random,
}

/// Where play begins.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Start {
    /// The map on which the party stands.
    pub map: Option<String>,
    /// The node that plays first.
    pub node: Option<String>,
    /// The character whose figure stands for the party.
    pub leader: Option<String>,
    /// The army that fights for the party.
    pub army: Option<String>,
}

impl Manifest {
    /// The text of a manifest with a fresh id and no start.
    #[doc(hidden)]
    pub fn new_text(name: &str) -> String {
        let name = toml::Value::from(name);
        format!("format = {FORMAT_VERSION}\nid = \"{}\"\nname = {name}\n", Id::random())
    }
}
