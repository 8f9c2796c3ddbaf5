//! Cartouche's window and command line. Both are thin: the rules live in the crates beneath.

mod cli;
mod window;

pub use cli::main;
/// For the project's own tests, which drive the window without a display. It is not a stable interface.
#[doc(hidden)]
pub use window::{App, Launch};
