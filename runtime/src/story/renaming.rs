//! Follows a rename through the bits of script that saves hold.

use cartouche_formats::Id;
use cartouche_formats::renames::{Named, Rename};

/// The renames that are not among those `seen`, oldest first.
pub(crate) fn unseen(all: &[Rename], seen: &[Id]) -> Vec<Rename> {
    all.iter().filter(|rename| !seen.contains(&rename.id)).cloned().collect()
}

/// What leads from one list of renames to another, in which some may have been undone.
pub(crate) fn between(old: &[Rename], new: &[Rename]) -> Vec<Rename> {
    let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    old[shared..].iter().rev().map(Rename::reversed).chain(new[shared..].iter().cloned()).collect()
}

/// A line or a command, as a rename leaves it.
pub(super) fn respelt(text: &str, rename: &Rename) -> String {
    let is_command = text.starts_with("<<");
    match rename.kind {
        // `<<give>>` and `<<take>>` name a variable without its `$`.
        Named::Variable if is_command => {
            replace_word(text, rename.old.trim_start_matches('$'), rename.new.trim_start_matches('$'))
        }
        Named::Variable => replace_word(text, &rename.old, &rename.new),
        _ if is_command => replace_word(text, &rename.old, &rename.new),
        Named::Character => match text.strip_prefix(&rename.old).filter(|rest| rest.trim_start().starts_with(':')) {
            Some(rest) => format!("{}{rest}", rename.new),
            None => text.into(),
        },
        _ => text.into(),
    }
}

pub(super) fn replace_word(text: &str, old: &str, new: &str) -> String {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let (mut result, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(old).filter(|_| !old.is_empty()) {
        if (old.starts_with('$') || !text[..at].ends_with(is_letter)) && !text[at + old.len()..].starts_with(is_letter)
        {
            result.extend([&text[done..at], new]);
            done = at + old.len();
        }
    }
    result + &text[done..]
}
