//! Tiled's maps, both ways.
//!
//! TMX is turned into the tree of Tiled's JSON format and back (`tmx`), so that the rest knows one form only.

mod cells;
mod export;
mod import;
mod objects;
mod scenery;
mod shelf;
mod sources;
mod templates;
mod tilesets;
mod tmx;

use cartouche_formats::map::tiling::Rest;
pub(crate) use export::export;
pub(crate) use import::import;
pub use objects::{KINDS, outline};
use serde_json::Value;

/// Reads and takes out the keys of a table. One that is missing, or of the wrong sort, gives the default.
trait Table {
    fn text(&self, key: &str) -> &str;
    fn number(&self, key: &str) -> f64;
    fn take(&mut self, key: &str) -> Value;

    fn take_text(&mut self, key: &str) -> String {
        self.take(key).as_str().unwrap_or_default().into()
    }

    fn take_number(&mut self, key: &str) -> f64 {
        self.take(key).as_f64().unwrap_or_default()
    }

    fn take_tables(&mut self, key: &str) -> Vec<Rest> {
        let items = if let Value::Array(items) = self.take(key) { items } else { Vec::new() };
        items.into_iter().map(table).collect()
    }
}

impl Table for Rest {
    fn text(&self, key: &str) -> &str {
        self.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn number(&self, key: &str) -> f64 {
        self.get(key).and_then(Value::as_f64).unwrap_or_default()
    }

    fn take(&mut self, key: &str) -> Value {
        self.shift_remove(key).unwrap_or_default()
    }
}

fn table(value: Value) -> Rest {
    if let Value::Object(table) = value { table } else { Rest::new() }
}

/// Gives a table those keys of `defaults` that it lacks.
fn fill_in(own: &mut Rest, defaults: Value) {
    table(defaults).into_iter().for_each(|(key, value)| _ = own.entry(key).or_insert(value));
}

/// A whole number is written without a point.
fn number(number: f64) -> Value {
    if number as i64 as f64 == number { (number as i64).into() } else { number.into() }
}
