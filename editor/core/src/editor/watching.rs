//! Hears from the system when a file in the project's folder is touched.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use cartouche_formats::FilePath;
use notify_debouncer_full::notify::{self, EventKindMask, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{Config, DebounceEventResult, Debouncer, NoCache, new_debouncer_opt};

use super::Message;
use super::seat::SEAT;

pub(super) type Watcher = Debouncer<RecommendedWatcher, NoCache>;

/// Long enough for a program that saves by delete and rename to finish.
const QUIET: Duration = Duration::from_millis(200);

pub(super) fn watch(root: &Path, report: Arc<dyn Fn(Message) + Send + Sync>) -> notify::Result<Watcher> {
    let folder = root.to_owned();
    let handler = move |result: DebounceEventResult| {
        let mut files: Vec<FilePath> = Vec::new();
        for event in result.iter().flatten() {
            let paths = event.paths.iter().chain(event.need_rescan().then_some(&folder));
            files.extend(paths.filter_map(|path| FilePath::within(&folder, path)));
        }
        if files.iter().any(|file| file.has_extension(SEAT)) {
            report(Message::Seats);
        }
        files.retain(|file| !file.as_str().starts_with('.'));
        if !files.is_empty() {
            report(Message::Touched(files));
        }
    };
    // All that shows of an editor's death is that its seat is closed after writing.
    let kinds = notify::Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
    let config = Config::default().with_timeout(QUIET).with_notify_config(kinds);
    let mut watcher: Watcher = new_debouncer_opt(config, handler, NoCache)?;
    watcher.watch(root, RecursiveMode::Recursive)?;
    Ok(watcher)
}
