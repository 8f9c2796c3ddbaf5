//! Tilesets, which any tile layer can take tiles from.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::map::tiling::{Rest, is_default};
use crate::map::{Sheet, Tile};

/// One picture that is cut into a grid, or a collection of `parts`. Tiles are numbered row by row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tileset {
    /// In a pack's `tiles` folder.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: String,
    pub tile: [u16; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub margin: u16,
    #[serde(skip_serializing_if = "is_default")]
    pub spacing: u16,
    /// What the numbers of its tiles go by. It stays as it is when the picture is widened.
    #[serde(skip_serializing_if = "is_default")]
    pub columns: u16,
    /// Pixels to the right and down that each tile is drawn at.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: [i32; 2],
    /// By the tile's number.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: IndexMap<String, Part>,
    /// By the tile's number: that of each frame, with its milliseconds.
    #[serde(skip_serializing_if = "is_default")]
    pub animations: IndexMap<String, Vec<[u32; 2]>>,
    #[serde(skip_serializing_if = "is_default")]
    pub tiled: Rest,
}

/// A rectangle of a picture, in pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    pub picture: String,
    #[serde(skip_serializing_if = "is_default")]
    pub corner: [u32; 2],
    pub size: [u32; 2],
}

impl Tileset {
    /// `None` for a collection.
    pub fn sheet(&self) -> Option<Sheet> {
        let sheet = || Sheet { margin: self.margin, spacing: self.spacing, ..Sheet::new(&self.picture, self.tile) };
        (!self.picture.is_empty()).then(sheet)
    }

    fn row_length(&self) -> u32 {
        if self.columns == 0 { 1 << 16 } else { self.columns.into() }
    }

    /// `None` for a tile in a column that has been added since the tiles were numbered.
    pub fn number(&self, tile: &Tile) -> Option<u32> {
        (u32::from(tile.column) < self.row_length())
            .then(|| u32::from(tile.row) * self.row_length() + u32::from(tile.column))
    }

    /// The column and the row of a number.
    pub fn place(&self, number: u32) -> Option<[u16; 2]> {
        Some([(number % self.row_length()) as u16, (number / self.row_length()).try_into().ok()?])
    }

    pub fn part(&self, [column, row]: [u16; 2]) -> Option<Part> {
        match self.sheet() {
            Some(sheet) => Some(sheet.part(column, row)),
            None => self.parts.get(&self.number(&Tile { column, row, ..Tile::default() })?.to_string()).cloned(),
        }
    }

    /// Each with its milliseconds. A still tile has none.
    pub fn frames(&self, tile: &Tile) -> impl Iterator<Item = (Part, u32)> {
        let frames = self.number(tile).and_then(|number| self.animations.get(&number.to_string()));
        frames.into_iter().flatten().filter_map(|&[number, time]| Some((self.part(self.place(number)?)?, time)))
    }
}
