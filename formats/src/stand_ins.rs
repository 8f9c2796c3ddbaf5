//! Stand-ins: what the game supplies to the scripts, described so that they check and play without it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::settings::read_toml;
use crate::{Diagnostic, FilePath, Value, disk};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StandIns {
    pub functions: IndexMap<String, Function>,
    /// Variables that the game sets itself, with a value for previews. The `$` may be left off.
    pub variables: IndexMap<String, Value>,
    /// The game's own commands. Once some are listed, any other is reported.
    pub commands: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Function {
    #[serde(default)]
    pub parameters: Vec<Type>,
    /// What the function gives in a preview, which also sets its type.
    pub value: Value,
    /// A Yarn expression that gives the result instead, from the arguments `$a`, `$b` and so on.
    pub formula: Option<String>,
    /// A condition on the arguments. Where it is false, the story stops with an error.
    pub requires: Option<String>,
    /// The compiler is not told of the function, and infers its types from its use.
    #[serde(default)]
    pub inferred: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    Bool,
    Number,
    String,
}

impl StandIns {
    /// Reads a file that holds what the manifest's `[stand-ins]` table would.
    pub fn read(file: &FilePath, bytes: &[u8]) -> (Self, Vec<Diagnostic>) {
        let (text, problem) = disk::decode(file, bytes);
        let (stand_ins, mut diagnostics) = read_toml(file, &text);
        diagnostics.extend(problem);
        (stand_ins, diagnostics)
    }

    /// Lays `other` over these.
    pub fn extend(&mut self, other: Self) {
        self.functions.extend(other.functions);
        self.variables.extend(other.variables);
        self.commands.extend(other.commands);
    }
}
