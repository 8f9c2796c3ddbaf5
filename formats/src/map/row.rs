//! A row of cells as one line of text: a symbol for each cell, then what the symbols mean.
//!
//! Each row carries its own legend, so that two branches which paint different rows share no line.

use std::fmt::{self, Write};

use super::{Layer, UNREADABLE};

/// Symbols for a row that has more values than there are letters.
const FIRST_SPARE: u32 = 0x4e00;

pub(super) struct Printer<'a> {
    layer: &'a Layer,
    /// For each value, its symbol in the row being printed.
    symbols: Vec<Option<char>>,
    /// Whether no value needs escaping between double quotes.
    is_plain: bool,
    /// The text of the last row printed, and which that was.
    row: String,
    printed: Option<usize>,
}

impl<'a> Printer<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        let is_plain = layer.legend().all(|name| !name.contains(|own: char| own.is_control() || "\"\\".contains(own)));
        Self { layer, symbols: vec![None; layer.legend().len()], is_plain, row: String::new(), printed: None }
    }

    pub fn print(&mut self, out: &mut String, y: usize) -> fmt::Result {
        // Most layers are the same for many rows on end.
        if self.printed.replace(y).is_none_or(|last| self.layer.runs(last).ne(self.layer.runs(y))) {
            self.compose(y);
        }
        match self.is_plain {
            true => writeln!(out, "  \"{}\",", self.row),
            false => writeln!(out, "  {},", toml_edit::Value::from(&self.row)),
        }
    }

    fn compose(&mut self, y: usize) {
        let (mut met, mut taken, mut spares) = (Vec::<u16>::new(), Taken::default(), FIRST_SPARE..);
        self.row.clear();
        for run in self.layer.runs(y) {
            for &index in run {
                self.row.push(*self.symbols[usize::from(index)].get_or_insert_with(|| {
                    met.push(index);
                    taken.letter_for(self.layer.value(index)).or_else(|| char::from_u32(spares.next()?)).unwrap_or('?')
                }));
            }
        }
        let mut gap = "  ";
        for index in met {
            if let Some(symbol) = self.symbols[usize::from(index)].take().filter(|own| !own.is_ascii_digit()) {
                self.row.push_str(std::mem::replace(&mut gap, " "));
                self.row.extend([symbol, '=']);
                self.row.push_str(self.layer.value(index));
            }
        }
    }
}

/// A bit for each ASCII symbol that a row has used.
#[derive(Default)]
struct Taken(u128);

impl Taken {
    /// A digit stands for itself. Any other value gets a free letter, one that recalls it if it can.
    fn letter_for(&mut self, name: &str) -> Option<char> {
        const LETTERS: u128 = (((1 << 26) - 1) << b'a') | (((1 << 26) - 1) << b'A');
        let blank = match name.as_bytes() {
            [digit @ b'0'..=b'9'] => return Some(char::from(*digit)),
            b"none" | b"auto" => Some(b'.'),
            _ if self.0 & LETTERS == LETTERS => return None,
            _ => None,
        };
        let own = name.bytes().filter(u8::is_ascii_alphabetic).flat_map(|own| [own, own.to_ascii_uppercase()]);
        let letter =
            blank.into_iter().chain(own).chain(b'a'..=b'z').chain(b'A'..=b'Z').find(|own| self.0 >> own & 1 == 0)?;
        self.0 |= 1 << letter;
        Some(letter.into())
    }
}

/// Reads the rows of one layer.
#[derive(Default)]
pub(super) struct Reader<'a> {
    /// The last row that had no fault, with its cells.
    last: (&'a str, Vec<u16>),
    /// By its code, what each symbol means in the row being read.
    meanings: Vec<Option<u16>>,
}

impl<'a> Reader<'a> {
    /// Returns the first fault, with the column of the cell that it concerns.
    pub fn read(&mut self, layer: &mut Layer, y: usize, width: usize, text: &'a str) -> Option<(usize, String)> {
        if text == self.last.0 && self.last.1.len() == width {
            layer.set_row(y, &self.last.1);
            return None;
        }
        let (cells, legend) = text.trim_start().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
        let (mut fault, mut given): (Option<(usize, String)>, Vec<usize>) = (None, Vec::new());
        for word in legend.split_ascii_whitespace() {
            let mut characters = word.chars();
            let symbol = characters.next().map_or(0, |symbol| symbol as usize);
            let index = characters
                .as_str()
                .strip_prefix('=')
                .filter(|name| !name.is_empty())
                .and_then(|name| layer.intern(name));
            self.meanings.resize(self.meanings.len().max(symbol + 1), None);
            given.push(symbol);
            if index.is_none_or(|index| *self.meanings[symbol].get_or_insert(index) != index) {
                fault = fault.or(Some((0, format!("“{word}” should give one symbol one meaning, as in “g=grass”"))));
            }
        }
        let (mut indices, mut digits): (Vec<u16>, [Option<u16>; 10]) = (Vec::with_capacity(width), [None; 10]);
        for symbol in cells.chars() {
            let index = match (self.meanings.get(symbol as usize), symbol.to_digit(10)) {
                (Some(&Some(index)), _) => Some(index),
                (_, Some(digit)) => {
                    let known = &mut digits[digit as usize];
                    *known = known.or_else(|| layer.intern(&symbol.to_string()));
                    *known
                }
                _ => None,
            };
            indices.push(index.unwrap_or_else(|| {
                fault.get_or_insert_with(|| {
                    (indices.len(), format!("nothing after the cells says what “{symbol}” means"))
                });
                layer.intern(UNREADABLE).unwrap_or_default()
            }));
        }
        given.into_iter().for_each(|symbol| self.meanings[symbol] = None);
        if indices.len() != width {
            fault = Some((
                indices.len().min(width),
                format!("it has {} cells, and the map is {width} wide", indices.len()),
            ));
            indices.resize(width, layer.intern(UNREADABLE).unwrap_or_default());
        }
        layer.set_row(y, &indices);
        if fault.is_none() {
            self.last = (text, indices);
        }
        fault
    }
}
