//! A row of cells as one line of text: a symbol for each cell, then what the symbols mean.
//!
//! Each row carries its own legend, so that two branches which paint different rows share no line.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use super::{Layer, UNREADABLE};

pub(super) fn print(layer: &Layer, y: usize) -> String {
    let mut symbols: Vec<Option<char>> = vec![None; layer.legend().len()];
    let mut taken: HashSet<char> = HashSet::new();
    let (mut cells, mut legend) = (String::new(), String::new());
    for index in layer.row(y) {
        cells.push(*symbols[usize::from(index)].get_or_insert_with(|| {
            let name = layer.value(index);
            if let [digit @ b'0'..=b'9'] = name.as_bytes() {
                return char::from(*digit);
            }
            let symbol = candidates(name).find(|&symbol| taken.insert(symbol)).unwrap_or('?');
            let _ = write!(legend, " {symbol}={name}");
            symbol
        }));
    }
    if legend.is_empty() { cells } else { format!("{cells} {legend}") }
}

/// Symbols for a value, those that recall it first.
fn candidates(name: &str) -> impl Iterator<Item = char> {
    let blank = matches!(name, "none" | "auto").then_some('.');
    let own = name.chars().filter(char::is_ascii_alphabetic).flat_map(|c| [c, c.to_ascii_uppercase()]);
    blank.into_iter().chain(own).chain('a'..='z').chain('A'..='Z').chain('\u{4e00}'..='\u{9fff}')
}

/// Reads a row into `layer`. Returns the first fault, with the column of the cell that it concerns.
pub(super) fn read(layer: &mut Layer, y: usize, width: usize, text: &str) -> Option<(usize, String)> {
    let mut words = text.split_whitespace();
    let cells = words.next().unwrap_or_default();
    let mut fault: Option<(usize, String)> = None;
    let mut legend: HashMap<char, &str> = HashMap::new();
    for word in words {
        let mut characters = word.chars();
        match (characters.next(), characters.as_str().strip_prefix('=')) {
            (Some(symbol), Some(name)) if !name.is_empty() && *legend.entry(symbol).or_insert(name) == name => {}
            _ => fault = fault.or(Some((0, format!("“{word}” should give one symbol one meaning, as in “g=grass”")))),
        }
    }
    let mut ascii: [Option<u16>; 128] = [None; 128];
    let mut indices: Vec<u16> = Vec::with_capacity(width);
    for (x, symbol) in cells.chars().take(width).enumerate() {
        let known = ascii.get(symbol as usize).copied().flatten();
        let index = known.or_else(|| match legend.get(&symbol) {
            Some(name) => layer.intern(name),
            None if symbol.is_ascii_digit() => layer.intern(&symbol.to_string()),
            None => None,
        });
        if let Some(slot) = ascii.get_mut(symbol as usize) {
            *slot = index;
        }
        indices.push(index.unwrap_or_else(|| {
            fault.get_or_insert_with(|| (x, format!("nothing after the cells says what “{symbol}” means")));
            layer.intern(UNREADABLE).unwrap_or_default()
        }));
    }
    let count = cells.chars().count();
    if count != width {
        fault = Some((count.min(width), format!("it has {count} cells, and the map is {width} wide")));
        indices.resize(width, layer.intern(UNREADABLE).unwrap_or_default());
    }
    layer.set_row(y, &indices);
    fault
}
