//! `renames.toml`: the names that things once had, so that saves can follow them.

use serde::{Deserialize, Serialize};

use crate::Id;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Renames {
    pub renamed: Vec<Rename>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Rename {
    /// A save lists those that it has followed, since a name can be used again.
    pub id: Id,
    pub kind: Named,
    /// A variable's names have their `$`.
    pub old: String,
    pub new: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Named {
    Node,
    Variable,
    Map,
    Character,
}

impl Rename {
    pub fn new(kind: Named, old: &str, new: &str) -> Self {
        Self { id: Id::random(), kind, old: old.into(), new: new.into() }
    }

    /// Its table in the file.
    pub fn text(&self) -> String {
        format!("[[renamed]]\n{}", toml::to_string(self).unwrap_or_default())
    }

    pub fn reversed(&self) -> Self {
        Self { old: self.new.clone(), new: self.old.clone(), ..self.clone() }
    }

    /// Changes `name`, if it is the one that was renamed.
    pub fn follow(&self, kind: Named, name: &mut String) {
        if self.kind == kind && *name == self.old {
            name.clone_from(&self.new);
        }
    }
}
