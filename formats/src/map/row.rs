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
    symbols: Vec<Symbol>,
    /// Room for a row's symbols, however wide they are.
    cells: Vec<u8>,
    /// Whether no value needs escaping between double quotes.
    is_plain: bool,
    /// The text of the last row printed.
    row: String,
    /// Its values, and room for those of the next.
    indices: [Vec<u16>; 2],
}

/// Its bytes, and how many of them count: none, for a value that the row has not met.
type Symbol = ([u8; 4], u8);

impl<'a> Printer<'a> {
    pub fn new(layer: &'a Layer) -> Self {
        let is_plain = layer.legend().all(|name| !name.contains(|own: char| own.is_control() || "\"\\".contains(own)));
        let (symbols, cells) =
            (vec![Symbol::default(); layer.legend().len()], vec![0; 4 * layer.runs(0).flatten().count()]);
        Self { layer, symbols, cells, is_plain, row: String::new(), indices: Default::default() }
    }

    pub fn print(&mut self, out: &mut String, y: usize) -> fmt::Result {
        self.indices.reverse();
        self.indices[0].clear();
        self.layer.runs(y).for_each(|run| self.indices[0].extend_from_slice(run));
        // Most layers are the same for many rows on end.
        if self.indices[0] != self.indices[1] {
            self.compose();
        }
        match self.is_plain {
            true => writeln!(out, "  \"{}\",", self.row),
            false => writeln!(out, "  {},", toml_edit::Value::from(&self.row)),
        }
    }

    fn compose(&mut self) {
        let (mut met, mut taken, mut spares) = (Vec::<(u16, char)>::new(), Taken::default(), FIRST_SPARE..);
        let (symbols, cells, indices) = (&mut self.symbols[..], &mut self.cells[..], &self.indices[0]);
        for (cell, &index) in cells.iter_mut().zip(indices) {
            let (bytes, count) = &mut symbols[usize::from(index)];
            if *count == 0 {
                let letter = taken.letter_for(self.layer.value(index));
                let symbol = letter.or_else(|| char::from_u32(spares.next()?)).unwrap_or('?');
                *count = symbol.encode_utf8(bytes).len() as u8;
                met.push((index, symbol));
            }
            *cell = bytes[0];
        }
        let length = if met.iter().all(|(_, symbol)| symbol.is_ascii()) {
            indices.len()
        } else {
            indices.iter().fold(0, |length, &index| {
                let (bytes, count) = symbols[usize::from(index)];
                // All four are copied, since a branch on the width would be guessed wrong at every other cell.
                cells[length..][..4].copy_from_slice(&bytes);
                length + usize::from(count)
            })
        };
        self.row.clear();
        self.row.push_str(simdutf8::basic::from_utf8(&cells[..length]).unwrap_or_default());
        let mut gap = "  ";
        for (index, symbol) in met {
            symbols[usize::from(index)] = Symbol::default();
            if !symbol.is_ascii_digit() {
                self.row.push_str(std::mem::replace(&mut gap, " "));
                self.row.push(symbol);
                self.row.push('=');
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
        let row = text.trim();
        let (cells, legend) = row.split_at(memchr::memchr2(b' ', b'\t', row.as_bytes()).unwrap_or(row.len()));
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
        let mut indices: Vec<u16> = Vec::with_capacity(width);
        let mut rest = cells;
        // Each round reads as far as the symbols have meanings, and then gives the next one its own.
        while let Some(symbol) = self.read_known(&mut rest, &mut indices) {
            let index = symbol.is_ascii_digit().then(|| layer.intern(&symbol.to_string())).flatten();
            let index = index.unwrap_or_else(|| {
                fault.get_or_insert_with(|| {
                    (indices.len(), format!("nothing after the cells says what “{symbol}” means"))
                });
                layer.intern(UNREADABLE).unwrap_or_default()
            });
            self.meanings.resize(self.meanings.len().max(symbol as usize + 1), None);
            self.meanings[symbol as usize] = Some(index);
            given.push(symbol as usize);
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

    /// Stops before the first symbol that has no meaning, and returns it.
    fn read_known(&self, rest: &mut &str, indices: &mut Vec<u16>) -> Option<char> {
        let meaning = |code: usize| *self.meanings.get(code)?;
        let mut ascii = [u16::MAX; 256];
        ascii.iter_mut().zip(&self.meanings).take(128).for_each(|(own, index)| *own = index.unwrap_or(u16::MAX));
        // In blocks, so that looking a symbol up takes no branch.
        let start = indices.len();
        for block in rest.as_bytes().as_chunks::<32>().0 {
            let known = block.map(|code| ascii[usize::from(code)]);
            if known.contains(&u16::MAX) {
                break;
            }
            indices.extend_from_slice(&known);
        }
        *rest = &rest[indices.len() - start..];
        for (at, symbol) in rest.char_indices() {
            let Some(index) = meaning(symbol as usize) else {
                *rest = &rest[at..];
                return Some(symbol);
            };
            indices.push(index);
        }
        None
    }
}
