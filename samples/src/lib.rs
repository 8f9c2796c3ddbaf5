//! Sample games: ordinary project folders, embedded so that an installed binary has them.

use include_dir::{Dir, DirEntry, include_dir};

static GAMES: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/games");

/// A file's path from its project's folder, with `/` between the parts, and its content.
pub type File = (String, &'static [u8]);

/// *High Water*, the sample game.
pub fn high_water() -> Vec<File> {
    files("high-water")
}

/// The small working project that a new one begins as.
pub fn starter() -> Vec<File> {
    files("starter")
}

fn files(game: &str) -> Vec<File> {
    let mut pending: Vec<&DirEntry<'static>> = GAMES.get_entry(game).into_iter().collect();
    let mut files: Vec<File> = Vec::new();
    while let Some(entry) = pending.pop() {
        let parts: Vec<_> = entry.path().iter().skip(1).map(|part| part.to_string_lossy()).collect();
        if parts.iter().all(|part| !part.starts_with('.')) {
            pending.extend(entry.children());
            files.extend(entry.as_file().map(|file| (parts.join("/"), file.contents())));
        }
    }
    files.sort();
    files
}
