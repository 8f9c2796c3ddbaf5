//! Never losing work: saves, crashes, backups, other editors and old files.

mod backups;
mod desktop;
mod formats;
mod kills;
mod saving;
mod sharing;

use cartouche_editor::{Edit, Editor};
use cartouche_formats::FilePath;
pub use formats::fixtures;

use crate::folder::{eventually, text};

const MAIN: &str = "story/main.yarn";

fn retype(editor: &mut Editor, old: &str, new: &str) {
    let before = text(editor, MAIN);
    editor.perform("Type", vec![Edit::text_change(&FilePath::new(MAIN), &before, &before.replace(old, new))]).unwrap();
}

/// Polls, as the window does in each frame.
#[track_caller]
fn poll_until(editor: &mut Editor, holds: impl Fn(&Editor) -> bool) {
    eventually(|| {
        editor.poll();
        holds(editor)
    });
}
