//! What a Cartouche project keeps on disk: the manifest, the cast, maps, art packs and Yarn
//! scripts. Reading never fails on content: it returns what it understood, with diagnostics.
//!
//! What these pages show is stable. What they hide serves Cartouche's own editor and player, and may change.

pub mod cast;
mod colour;
#[doc(hidden)]
pub mod command;
mod diagnostic;
#[doc(hidden)]
pub mod disk;
mod document;
mod id;
pub mod look;
pub mod manifest;
pub mod map;
mod merge;
pub mod pack;
mod path;
mod project;
#[doc(hidden)]
pub mod renames;
mod settings;
pub mod stand_ins;
#[doc(hidden)]
pub mod strings;
mod value;
pub mod yarn;
mod yarn_project;

pub use colour::Colour;
pub use diagnostic::{Diagnostic, LineIndex, Position, Severity, Span, did_you_mean};
#[doc(inline)]
pub use disk::DiskError;
pub use document::{Content, Document};
pub use glam;
pub use id::Id;
pub use path::{FilePath, NameError, check_file_name, is_language_code};
pub use project::{Layout, OpenError, Project};
pub use settings::Settings;
pub use value::Value;
pub use yarn_project::YarnProject;

/// The version of the project, map and pack files that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
