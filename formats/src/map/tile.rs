//! Tiles from a team's own sheet.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What makes a layer one of tiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sheet {
    /// A picture in a pack's `tiles` folder.
    pub picture: String,
    /// The width and height of one tile, in pixels.
    pub tile: [u16; 2],
    /// Pixels round the whole sheet, and between two tiles.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub margin: u16,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub spacing: u16,
}

impl Sheet {
    pub fn new(picture: &str, tile: [u16; 2]) -> Self {
        Self { picture: picture.into(), tile, margin: 0, spacing: 0 }
    }

    /// The pixel at the top left of a tile.
    pub fn corner(&self, column: u16, row: u16) -> [u32; 2] {
        let along = |count: u16, side: u16| {
            u32::from(count)
                .saturating_mul(u32::from(side) + u32::from(self.spacing))
                .saturating_add(self.margin.into())
        };
        [along(column, self.tile[0]), along(row, self.tile[1])]
    }
}

fn is_zero(pixels: &u16) -> bool {
    *pixels == 0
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
