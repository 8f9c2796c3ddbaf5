//! The values that story variables, stand-ins and entity fields hold.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected true, false, a number or a text in quotes")]
pub enum Value {
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
}

impl Value {
    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Number(value) if value as i64 as f64 == value => serializer.serialize_i64(value as i64),
            Self::Number(value) => serializer.serialize_f64(value),
            Self::Text(ref text) => serializer.serialize_str(text),
        }
    }
}

/// Prints as Yarn does: `True`, `False`, and numbers at single precision.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(true) => f.write_str("True"),
            Self::Bool(false) => f.write_str("False"),
            // Adding zero turns a negative zero into a plain one.
            Self::Number(value) => write!(f, "{}", *value as f32 + 0.0),
            Self::Text(text) => f.write_str(text),
        }
    }
}
