//! Writes a value into a TOML document, touching only what differs.

use toml_edit::{InlineTable, Item, Table, TableLike};

/// Sets `key` to `new`. Tables that are made `depth` or fewer levels down get a header, and deeper ones are inline.
pub(crate) fn merge(table: &mut dyn TableLike, key: &str, new: &toml::Value, depth: usize) {
    let item = table.entry(key).or_insert(Item::None);
    if let toml::Value::Table(new) = new {
        if !item.is_table_like() {
            *item = if depth > 0 {
                Item::Table(if new.is_empty() { Table::new() } else { implicit() })
            } else {
                toml_edit::value(InlineTable::new())
            };
        }
        let depth = if item.is_table() { depth.saturating_sub(1) } else { 0 };
        let Some(inner) = item.as_table_like_mut() else { return };
        let gone: Vec<String> =
            inner.iter().map(|(key, _)| key.to_owned()).filter(|key| !new.contains_key(key)).collect();
        gone.iter().for_each(|key| drop(inner.remove(key)));
        // An empty table is what a missing one means.
        let is_wanted = |value: &toml::Value| value.as_table().is_none_or(|table| !table.is_empty());
        for (key, value) in new {
            if is_wanted(value) || inner.contains_key(key) {
                merge(inner, key, value, depth);
            }
        }
        return;
    }
    let mut value = converted(new);
    if let Some(old) = item.as_value() {
        if is_same(old, &value) {
            return;
        }
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

/// A table whose header is printed only if it has keys of its own.
pub(crate) fn implicit() -> Table {
    let mut table = Table::new();
    table.set_implicit(true);
    table
}

fn converted(value: &toml::Value) -> toml_edit::Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => (*number).into(),
        // Settings are single precision, and 0.7 should not be written 0.699999988.
        toml::Value::Float(number) => (*number as f32).to_string().parse::<f64>().unwrap_or(*number).into(),
        toml::Value::Boolean(flag) => (*flag).into(),
        toml::Value::Datetime(moment) => (*moment).into(),
        toml::Value::Array(items) => items.iter().map(converted).collect(),
        toml::Value::Table(table) => table.iter().map(|(key, value)| (key, converted(value))).collect(),
    }
}

fn is_same(old: &toml_edit::Value, new: &toml_edit::Value) -> bool {
    let number = |value: &toml_edit::Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    match (old.as_array(), new.as_array()) {
        (Some(old), Some(new)) => old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_same(old, new)),
        _ if number(new).is_some() => number(old) == number(new),
        _ if new.is_str() => old.as_str() == new.as_str(),
        _ => old.to_string().trim() == new.to_string().trim(),
    }
}
