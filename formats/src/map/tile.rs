//! Tiles from a team's own sheet.

use std::fmt;
use std::str::FromStr;

use glam::{Mat2, Vec2};
use serde::{Deserialize, Serialize};

use super::Name;
use super::tiling::is_default;
use crate::pack::Part;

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
    #[serde(default, skip_serializing_if = "is_default")]
    pub margin: u16,
    #[serde(default, skip_serializing_if = "is_default")]
    pub spacing: u16,
}

impl Sheet {
    pub fn new(picture: &str, tile: [u16; 2]) -> Self {
        Self { picture: picture.into(), tile, margin: 0, spacing: 0 }
    }

    pub fn part(&self, column: u16, row: u16) -> Part {
        Part { picture: self.picture.clone(), corner: self.corner(column, row), size: self.tile.map(u32::from) }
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

/// A cell of a tile layer, written `3,1`, or `cave:3,1dhv` with a tileset and flips.
/// It names a column and a row, and not a number, so that a sheet can be widened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile {
    /// A tileset of a pack. Without one, it is from its layer's sheet.
    pub set: Option<Name>,
    pub column: u16,
    pub row: u16,
    /// Its x and y change places, before the other flips.
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
    /// Sixths of a turn clockwise, after the flips, from 0 to 3. Each is written `r`.
    pub sixths: u8,
}

impl Tile {
    /// Only a tileset's tile is turned by a sixth: one of a layer's own sheet fills a box, and stays as it is.
    #[doc(hidden)]
    pub fn turned(&self, turn: glam::Mat2) -> Self {
        let (wanted, sixths) = (turn * self.turn(), if self.set.is_some() { 3 } else { 1 });
        let mut ways = (0..8 * sixths).map(|way: u8| {
            let [horizontal, vertical, diagonal] = [1, 2, 4].map(|bit| way & bit != 0);
            Self { horizontal, vertical, diagonal, sixths: way / 8, ..self.clone() }
        });
        ways.find(|way| way.turn().abs_diff_eq(wanted, 0.01)).unwrap_or_else(|| self.clone())
    }

    /// Takes a place in its picture to where it is drawn, both from the middle and with y down.
    pub fn turn(&self) -> Mat2 {
        let sign = |is_flipped: bool| if is_flipped { -1.0 } else { 1.0 };
        let swap = if self.diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        Mat2::from_angle(f32::from(self.sixths) * std::f32::consts::FRAC_PI_3)
            * Mat2::from_diagonal(Vec2::new(sign(self.horizontal), sign(self.vertical)))
            * swap
    }
}

impl FromStr for Tile {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (set, text) = text.rsplit_once(':').map_or((None, text), |(set, text)| (Some(set.into()), text));
        let place = text.trim_end_matches(['d', 'h', 'v', 'r']);
        let ((column, row), flips) = (place.split_once(',').ok_or(())?, &text[place.len()..]);
        let [diagonal, horizontal, vertical] = ['d', 'h', 'v'].map(|flip| flips.contains(flip));
        let (column, row) = (column.parse().map_err(drop)?, row.parse().map_err(drop)?);
        Ok(Self { set, column, row, diagonal, horizontal, vertical, sixths: flips.matches('r').count().min(3) as u8 })
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.set.iter().try_for_each(|set| write!(f, "{set}:"))?;
        write!(f, "{},{}", self.column, self.row)?;
        let flips = [(self.diagonal, "d"), (self.horizontal, "h"), (self.vertical, "v")];
        flips.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, letter)| f.write_str(letter))?;
        (0..self.sixths).try_for_each(|_| f.write_str("r"))
    }
}
