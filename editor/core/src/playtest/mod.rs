//! Playtesting without a window: the build that a preview follows, testers' reports and saves, and packing.

mod closed;
mod coverage;
mod inbox;
mod live;
mod markdown;
mod pack;
pub mod presets;
mod saves;

pub use closed::why_closed;
pub use coverage::{Coverage, Split};
pub use inbox::{Inbox, Letter, Progress, date, headline};
pub use live::Live;
pub use pack::{PackError, check_packing, installed_player, pack};
pub use saves::{Fate, check_saves};
