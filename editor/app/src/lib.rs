//! Cartouche's window and command line. Both are thin: the rules live in the crates beneath.

mod cli;
mod window;

pub use cli::main;
/// For the project's own tests, which drive the window without a display. It is not a stable interface.
#[doc(hidden)]
pub use window::{App, Launch};

/// It keeps freed pages for the next large file, where the system's would ask the kernel for each again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
