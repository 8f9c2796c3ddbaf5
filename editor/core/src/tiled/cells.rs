//! A tile layer's numbers: their encodings, and the flips in their highest bits.

use std::io::Read;
use std::sync::LazyLock;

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
        // Each with its comma, and its length. All eight bytes are copied, which spares a branch on that.
        static LOW: LazyLock<Vec<([u8; 8], usize)>> = LazyLock::new(|| {
            let spell =
                |text: String| (std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)), text.len());
            (0..4096).map(|number| spell(format!("{number},"))).collect()
        });
        let (low, mut digits, mut line) = (&LOW[..], itoa::Buffer::new(), Vec::<u8>::new());
        for row in self.numbers.chunks(self.width) {
            line.clear();
            for &number in row {
                match low.get(number as usize) {
                    Some((bytes, length)) => {
                        line.extend_from_slice(bytes);
                        line.truncate(line.len() - bytes.len() + length);
                    }
                    None => line.extend(digits.format(number).bytes().chain([b','])),
                }
            }
            out.extend([str::from_utf8(&line).unwrap_or_default(), "\n"]);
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

/// The error is the first item that is no number.
fn csv(text: &str, count: usize) -> Result<Vec<u32>, &str> {
    let (mut numbers, mut start) = (Vec::<u32>::with_capacity(count), 0);
    while start <= text.len() {
        let rest = &text.as_bytes()[start..];
        let (number, length) = match rest.first_chunk().and_then(short_number) {
            Some(short) => short,
            None => {
                let item = text[start..].split(',').next().unwrap_or_default();
                let digits = item.trim_ascii();
                (digits.parse().ok().filter(|_| !digits.starts_with('+')).ok_or(digits)?, item.len())
            }
        };
        numbers.push(number);
        start += length + 1;
    }
    Ok(numbers)
}

/// From one to four digits before a comma, and how many they are, read all at once.
fn short_number(bytes: &[u8; 8]) -> Option<(u32, usize)> {
    let values = u64::from_le_bytes(*bytes) ^ 0x3030_3030_3030_3030;
    let non_digits = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
    let length = non_digits.trailing_zeros() as usize / 8;
    ((1..=4).contains(&length) && bytes[length] == b',').then(|| {
        let [a, b, c, d] = ((values as u32) << (8 * (4 - length))).to_le_bytes().map(u32::from);
        (1000 * a + 100 * b + 10 * c + d, length)
    })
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
        (Value::String(text), "csv") => csv(text.trim().trim_end_matches(','), count).map_err(|item| bad(&item))?,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_printed_and_read_back() {
        let numbers = Vec::from_iter((0..12_000).chain([99_999, HORIZONTAL | 7, u32::MAX, 0]));
        let mut text = String::new();
        Block { width: 7, numbers: numbers.clone() }.print(&mut text);
        assert!(text.starts_with("0,1,2,3,4,5,6,\n7,8,") && text.ends_with("4294967295,0"));
        assert_eq!(csv(&text, 0), Ok(numbers));
    }

    #[test]
    fn an_item_that_is_no_number_is_named() {
        for item in ["", "1 2", "+1", "-1", "1:", "/1", "1é", "4294967296"] {
            assert_eq!(csv(&format!("1,{item},3,4,5,6,7"), 0), Err(item));
        }
    }
}
