//! What a runner tells the game.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Origin;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Line(Arc<Line>),
    /// When none is open, the next advance goes on past them.
    Options(Vec<Choice>),
    /// The text between `<<` and `>>`, with its values filled in.
    Command(String),
    Finished,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Line {
    pub speaker: Option<String>,
    /// Without the speaker. Values are filled in, and markup is removed.
    pub text: String,
    /// Such as `line:a1b2`.
    pub id: Option<String>,
    /// Every tag but the id, each without its `#`.
    pub tags: Vec<String>,
    /// In the order in which they open.
    pub markup: Vec<Attribute>,
    pub origin: Origin,
    /// What its `{values}` came to, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
    /// The colon after the speaker, with the spaces that the script had around it.
    pub(super) separator: String,
}

/// A piece of markup, such as `[wave size=2]…[/wave]` or `[pause/]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attribute {
    pub name: String,
    /// The bytes of [`Line::text`] that it covers.
    pub range: Range<usize>,
    pub properties: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    pub line: Arc<Line>,
    /// Whether its condition holds, so that it can be chosen.
    pub open: bool,
}

impl Line {
    pub(crate) fn reworded(&self, speaker: Option<String>, text: String, markup: Vec<Attribute>) -> Self {
        Self { speaker, text, markup, ..self.clone() }
    }

    /// Whether options come straight after it.
    pub fn leads_to_options(&self) -> bool {
        self.tags.iter().any(|tag| tag == "lastline")
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.speaker {
            Some(speaker) => write!(f, "{speaker}{}{}", self.separator, self.text),
            None => f.write_str(&self.text),
        }
    }
}
