//! Editing without a window: the open project and its history, the map tools, edits to the story,
//! the checks, and the operations that the window and the command line share.

pub mod balance;
pub mod checks;
mod edit;
mod editor;
pub mod export;
pub mod git;
mod history;
pub mod maps;
pub mod operations;
pub mod packs;
pub mod plan;
pub mod playtest;
pub mod settings;
pub mod spelling;
pub mod story;
pub mod tiled;
pub mod translation;
pub mod voices;
mod worker;

pub use edit::{Edit, EditError, Place, Spot};
pub use editor::{Backup, Editor, Fit, Recovery, Restoring, SaveError, Stock};
pub use history::History;
