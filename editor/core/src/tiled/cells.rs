//! A tile layer's numbers: their encodings, and the flips in their highest bits.

use std::io::Read;

use base64::Engine;
use cartouche_formats::map::{Grid, Tile};
use serde_json::Value;

const HORIZONTAL: u32 = 1 << 31;
const VERTICAL: u32 = 1 << 30;
/// On hexes, a sixth of a turn.
const DIAGONAL: u32 = 1 << 29;
const THIRD_OF_A_TURN: u32 = 1 << 28;
/// The bits that say which tile it is.
pub const NUMBER: u32 = THIRD_OF_A_TURN - 1;

/// A rectangle of global tile numbers, row by row.
pub struct Block {
    pub width: usize,
    pub numbers: Vec<u32>,
}

impl Block {
    pub fn print(&self, out: &mut String) {
        let mut digits = itoa::Buffer::new();
        for row in self.numbers.chunks(self.width) {
            for &number in row {
                out.push_str(digits.format(number));
                out.push(',');
            }
            out.push('\n');
        }
        out.truncate(out.len().saturating_sub(2));
    }
}

pub fn flipped(tile: Tile, number: u32, grid: Grid) -> Tile {
    let [horizontal, vertical, diagonal, third] =
        [HORIZONTAL, VERTICAL, DIAGONAL, THIRD_OF_A_TURN].map(|bit| number & bit != 0);
    match grid {
        Grid::Square => Tile { horizontal, vertical, diagonal, ..tile },
        _ => Tile { horizontal, vertical, sixths: u8::from(diagonal) + 2 * u8::from(third), ..tile },
    }
}

/// Hexes have no diagonal flip, and squares no sixths.
pub fn flips(tile: &Tile, grid: Grid) -> u32 {
    let turn = if grid == Grid::Square { [tile.diagonal, false] } else { [tile.sixths & 1 != 0, tile.sixths & 2 != 0] };
    let bits =
        [(tile.horizontal, HORIZONTAL), (tile.vertical, VERTICAL), (turn[0], DIAGONAL), (turn[1], THIRD_OF_A_TURN)];
    bits.into_iter().filter(|(is_set, _)| *is_set).map(|(_, bit)| bit).sum()
}

/// The error is the end of a sentence about the layer.
pub fn decode(data: Value, [encoding, compression]: [&str; 2], count: usize) -> Result<Vec<u32>, String> {
    let bad = |item: &dyn std::fmt::Display| format!("has “{item:.20}” among its tiles, which is no tile's number");
    let numbers = match (data, encoding) {
        (Value::Array(items), _) => items
            .iter()
            .map(|item| item.as_u64().and_then(|own| own.try_into().ok()).ok_or_else(|| bad(item)))
            .collect::<Result<_, _>>()?,
        (Value::String(text), _) if text.trim().is_empty() => Vec::new(),
        (Value::String(text), "csv") => {
            let mut numbers: Vec<u32> = Vec::with_capacity(count);
            for item in text.trim().trim_end_matches(',').as_bytes().split(|&own| own == b',') {
                let digit = |sum: u32, own: &u8| sum.checked_mul(10)?.checked_add(char::from(*own).to_digit(10)?);
                let number =
                    Some(item.trim_ascii()).filter(|own| !own.is_empty()).and_then(|own| own.iter().try_fold(0, digit));
                numbers.push(number.ok_or_else(|| bad(&String::from_utf8_lossy(item.trim_ascii())))?);
            }
            numbers
        }
        (Value::String(mut text), "base64") => {
            text.retain(|own| !own.is_ascii_whitespace());
            let packed = base64::prelude::BASE64_STANDARD
                .decode(text)
                .map_err(|error| format!("is not valid base64: {error}"))?;
            let damaged = |error: &dyn std::fmt::Display| format!("has damaged {compression} data: {error}");
            let reader: Box<dyn Read> = match compression {
                "" => Box::new(&packed[..]),
                "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
                "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
                "zstd" => {
                    Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|error| damaged(&error))?)
                }
                _ => return Err(format!("is compressed with “{compression}”, which is none of zlib, gzip and zstd")),
            };
            let mut bytes: Vec<u8> = Vec::new();
            reader.take(4 * count as u64 + 4).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
            bytes.as_chunks().0.iter().map(|own| u32::from_le_bytes(*own)).collect()
        }
        (Value::Null, _) => Vec::new(),
        _ => return Err(format!("has the encoding “{encoding}”, which is neither csv nor base64")),
    };
    match numbers.len() {
        found if found < count => Err(format!("has {found} tiles, and needs {count}")),
        found if found > count => Err(format!("has more than the {count} tiles that it has room for")),
        _ => Ok(numbers),
    }
}
