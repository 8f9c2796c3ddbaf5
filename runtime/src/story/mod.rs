//! Compiles Yarn scripts and plays them.
//!
//! [`compile`] turns scripts into a [`Program`], which never changes. A [`Runner`] holds one playthrough
//! of it, and the game pulls [`Event`]s from the runner.

pub(crate) mod builtin;
pub(crate) mod code;
mod compile;
mod event;
mod landmark;
pub(crate) mod markup;
mod origin;
mod plurals;
mod program;
pub(crate) mod renaming;
mod run;
mod stand_in;
pub(crate) mod symbols;

pub use cartouche_formats::manifest::Saliency;
pub use compile::compile;
pub use event::{Attribute, Choice, Event, Line};
pub(crate) use landmark::full_hash;
pub use origin::Origin;
pub use program::Program;
pub(crate) use run::Spot;
#[cfg(feature = "prove")]
pub(crate) use run::{Ask, Watch};
pub use run::{Resumed, RunError, Runner, Snapshot};
pub use stand_in::stand_in_fault;
pub use symbols::Variable;

#[cfg(test)]
mod tests;
