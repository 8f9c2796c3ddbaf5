//! TOML files that load as far as they can, and keep their comments when edited.

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, Deserializer};
use toml_edit::{DocumentMut, Key, TableLike};

use crate::merge::{implicit, merge};
use crate::{Diagnostic, FORMAT_VERSION, FilePath, LineIndex, Span};

/// Past this many faults a file is plainly not what it claims to be, and more would only bury the first.
const MOST_FAULTS: usize = 20;

/// A TOML file's text, and what could be understood of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings<T> {
    text: String,
    value: T,
}

impl<T: DeserializeOwned + Default> Settings<T> {
    pub fn read(file: &FilePath, text: String) -> (Self, Vec<Diagnostic>) {
        let (value, diagnostics) = read_toml(file, &text);
        (Self { text, value }, diagnostics)
    }
}

impl<T> Settings<T> {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    /// The text with the key at `path` set to a string, or removed. `None` if the text is not valid TOML.
    #[doc(hidden)]
    pub fn with(&self, path: &[&str], value: Option<&str>) -> Option<String> {
        self.edited(path, |table, key| match (value, table.get_mut(key).and_then(|item| item.as_value_mut())) {
            (Some(value), Some(old)) => {
                let comments = old.decor().clone();
                *old = value.into();
                *old.decor_mut() = comments;
            }
            (Some(value), None) => drop(table.insert(key, toml_edit::value(value))),
            (None, _) => drop(table.remove(key)),
        })
    }

    /// As [`Self::with`], for any value. Of a table, only the keys that differ are written.
    #[doc(hidden)]
    pub fn with_value(&self, path: &[&str], value: &impl Serialize) -> Option<String> {
        let value = toml::Value::try_from(value).ok()?;
        // A biome's grounds, for one, are a table of one-line tables.
        self.edited(path, |table, key| merge(table, key, &value, 4_usize.saturating_sub(path.len())))
    }

    /// The text with the key at `path` given another name, in the same place and with the same comments.
    #[doc(hidden)]
    pub fn renamed(&self, path: &[&str], new: &str) -> Option<String> {
        self.edited(path, |table, old| {
            let keys: Vec<Key> = table.iter().filter_map(|(name, _)| table.key(name).cloned()).collect();
            for key in keys {
                let item = table.remove(&key).unwrap_or_default();
                let key = if key.get() == old { Key::new(new).with_leaf_decor(key.leaf_decor().clone()) } else { key };
                table.entry_format(&key).or_insert(item);
            }
        })
    }

    /// `change` is given the table that holds the key at `path`, and that key.
    fn edited(&self, path: &[&str], change: impl FnOnce(&mut dyn TableLike, &str)) -> Option<String> {
        let (key, tables) = path.split_last()?;
        let mut document: DocumentMut = self.text.parse().ok()?;
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for name in tables {
            table = table.entry(name).or_insert_with(|| implicit().into()).as_table_like_mut()?;
        }
        change(table, key);
        // The printer writes LF and no byte order mark, whatever it read.
        let mark = if self.text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let printed = format!("{mark}{document}");
        Some(if self.text.contains("\r\n") { printed.replace("\r\n", "\n").replace('\n', "\r\n") } else { printed })
    }

    /// Points a diagnostic at the value of the key at `path`.
    #[doc(hidden)]
    pub fn locate(&self, diagnostic: Diagnostic, path: &[&str]) -> Diagnostic {
        let (table, _) = DeTable::parse_recoverable(&self.text);
        let found = path.split_first().and_then(|(first, rest)| {
            rest.iter().try_fold(table.get_ref().get(*first)?, |value, key| value.get_ref().get(*key))
        });
        match found {
            Some(value) => diagnostic.at(&self.text, &LineIndex::new(&self.text), value.span()),
            None => diagnostic,
        }
    }
}

/// Reads `text`, leaving out each key that is at fault and reporting it.
pub(crate) fn read_toml<'a, T: serde::Deserialize<'a> + Default>(
    file: &FilePath,
    text: &'a str,
) -> (T, Vec<Diagnostic>) {
    let report = |code: &'static str, message: String, span: Option<Span>| {
        Diagnostic::error(file, code, message).at(text, &LineIndex::new(text), span.unwrap_or(0..0))
    };
    let (mut table, errors) = DeTable::parse_recoverable(text);
    if let Some(format) = table.get_ref().get("format")
        && let Some(version) = format.get_ref().as_integer()
        && u64::from_str_radix(version.as_str(), version.radix()).is_ok_and(|v| v > FORMAT_VERSION.into())
    {
        let message = format!(
            "This file has format version {version}, and this Cartouche reads up to version \
             {FORMAT_VERSION}. Open it with a newer Cartouche."
        );
        return (T::default(), vec![report(NEWER_FORMAT, message, Some(format.span()))]);
    }
    let mut diagnostics: Vec<Diagnostic> = (errors.iter().take(MOST_FAULTS))
        .map(|error| report("toml", format!("This is not valid TOML: {}.", error.message()), error.span()))
        .collect();
    diagnostics.sort_by_key(|diagnostic| diagnostic.position);
    diagnostics.dedup_by_key(|diagnostic| diagnostic.position.line);
    for _ in 0..MOST_FAULTS {
        let error = match T::deserialize(Deserializer::from(table.clone())) {
            Ok(value) => return (value, diagnostics),
            Err(error) => error,
        };
        let fault = report("bad-setting", format!("This cannot be used: {}.", error.message()), error.span());
        if diagnostics.iter().all(|earlier| earlier.position.line != fault.position.line) {
            diagnostics.push(fault);
        }
        if !error.span().is_some_and(|span| remove_key_at(table.get_mut(), &span)) {
            break;
        }
    }
    (T::default(), diagnostics)
}

pub(crate) const NEWER_FORMAT: &str = "newer-format";

/// Removes the innermost key whose name or value holds `span`.
fn remove_key_at(table: &mut DeTable<'_>, span: &Span) -> bool {
    let holds = |outer: Span| outer.start <= span.start && span.end <= outer.end;
    let removed_inside = table.iter_mut().any(|(_, value)| match value.get_mut() {
        DeValue::Table(inner) => remove_key_at(inner, span),
        _ => false,
    });
    if removed_inside {
        return true;
    }
    let key = table.iter().find(|(key, value)| holds(key.span()) || holds(value.span()));
    key.map(|(key, _)| key.clone()).is_some_and(|key| table.remove(&key).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::Manifest;

    fn read(text: &str) -> (Settings<Manifest>, Vec<Diagnostic>) {
        Settings::read(&FilePath::manifest(), text.into())
    }

    #[test]
    fn a_bad_key_is_reported_and_the_rest_loads() {
        let (settings, problems) = read("name = \"Fen\"\nnmae = 1\n[start]\nmap = 3\nnode = \"Go\"\n");
        assert_eq!(settings.value().name, "Fen");
        assert_eq!(settings.value().start.node.as_deref(), Some("Go"));
        assert_eq!(problems.iter().map(|p| p.position.line).collect::<Vec<_>>(), [2, 4]);
    }

    #[test]
    fn an_edit_keeps_comments_line_ends_and_the_byte_order_mark() {
        let (settings, problems) = read("\u{feff}# ours\r\nname = \"Fen\" # title\r\n");
        assert_eq!(problems, []);
        let edited = settings.with(&["name"], Some("Weir")).unwrap();
        assert_eq!(edited, "\u{feff}# ours\r\nname = \"Weir\" # title\r\n");
    }
}
