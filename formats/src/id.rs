//! Random ids, so that things added on two branches never collide.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The lasting name of an entity, a line or a project.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(Arc<str>);

impl Id {
    /// A fresh id: a letter, then seven letters or digits.
    pub fn random() -> Self {
        Self::drawn_from(&mut fastrand::Rng::new())
    }

    pub(crate) fn drawn_from(random: &mut fastrand::Rng) -> Self {
        let first = random.lowercase();
        let text: String = std::iter::once(first).chain((0..7).map(|_| random.digit(36))).collect();
        Self(text.into())
    }

    /// A number that follows from the id, to draw lots with.
    #[doc(hidden)]
    pub fn lot(&self) -> u32 {
        self.0.bytes().map(u32::from).sum()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
