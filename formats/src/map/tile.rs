//! Tiles from a team's own sheet.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What makes a layer one of tiles.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sheet {
    /// A picture in a pack's `tiles` folder.
    pub picture: String,
    /// The width and height of one tile, in pixels.
    pub tile: [u16; 2],
}

impl Sheet {
    pub fn new(picture: &str, tile: [u16; 2]) -> Self {
        Self { picture: picture.into(), tile }
    }
}

/// A cell of a tile layer, written `3,1`, or `3,1dhv` with its flips.
/// It names a column and a row, and not a number, so that a sheet can be widened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    pub column: u16,
    pub row: u16,
    /// Its x and y change places, before the other flips.
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

impl FromStr for Tile {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let place = text.trim_end_matches(['d', 'h', 'v']);
        let ((column, row), flips) = (place.split_once(',').ok_or(())?, &text[place.len()..]);
        let [diagonal, horizontal, vertical] = ['d', 'h', 'v'].map(|flip| flips.contains(flip));
        Ok(Self {
            column: column.parse().map_err(drop)?,
            row: row.parse().map_err(drop)?,
            diagonal,
            horizontal,
            vertical,
        })
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.column, self.row)?;
        let flips = [(self.diagonal, "d"), (self.horizontal, "h"), (self.vertical, "v")];
        flips.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, letter)| f.write_str(letter))
    }
}
