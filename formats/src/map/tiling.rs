//! What a map keeps of Tiled's: its measures in pixels, its tree of layers, and its objects.
//!
//! What Cartouche draws has a type. The rest stands as Tiled's JSON has it, and goes back out as it came in.

use std::collections::BTreeMap;

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Cell, Grid, Map};

/// Keys and values of Tiled's JSON format.
pub type Rest = serde_json::Map<String, serde_json::Value>;

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tiling {
    /// The box around a cell, and the length of a hex's side, in pixels.
    pub tile: [u16; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub side: u16,
    /// Tiled's column and row for the map's first cell.
    #[serde(skip_serializing_if = "is_default")]
    pub first: [i32; 2],
    pub tilesets: Vec<String>,
    pub rest: Rest,
    /// From the lowest up, each group before what it holds.
    #[serde(skip_serializing_if = "is_default")]
    pub layers: Vec<Stratum>,
    /// By the names of their files. An object's `template` is one of these, and the object holds all that it inherits.
    #[serde(skip_serializing_if = "is_default")]
    pub templates: BTreeMap<String, Template>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Template {
    /// As a cell of a tile layer has it.
    #[serde(skip_serializing_if = "is_default")]
    pub tile: Option<String>,
    pub rest: Rest,
}

/// A layer of Tiled's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Stratum {
    /// Unlike any other's. That of a layer of tiles is the name of the map's layer.
    pub key: String,
    pub holds: Holds,
    /// The key of its group.
    #[serde(skip_serializing_if = "is_default")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    pub opacity: f64,
    /// In pixels.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: [f64; 2],
    /// In a pack's `tiles` folder.
    #[serde(skip_serializing_if = "is_default")]
    pub picture: String,
    pub rest: Rest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    #[default]
    Tiles,
    Objects,
    Picture,
    Layers,
}

/// What an entity keeps of the object that it was. The entity stands at its middle.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Object {
    /// The key of its layer, and its place in that.
    pub layer: String,
    pub order: u32,
    /// In pixels: where it was, to the last digit, and its width and height.
    pub at: [f64; 2],
    pub size: [f64; 2],
    /// As a cell of a tile layer has it.
    #[serde(skip_serializing_if = "is_default")]
    pub tile: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    pub rest: Rest,
}

/// How a layer is drawn, with all that its groups add.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Higher ones are drawn later.
    pub depth: u32,
    /// Red, green, blue and opacity, from 0 to 1. A hidden layer has no opacity.
    pub tint: [f32; 4],
    /// In pixels.
    pub offset: Vec2,
}

impl Default for Stratum {
    fn default() -> Self {
        let (key, holds, group, hidden, offset, picture, rest) = Default::default();
        Self { key, holds, group, hidden, opacity: 1.0, offset, picture, rest }
    }
}

impl Stratum {
    pub fn new(key: &str, holds: Holds) -> Self {
        Self { key: key.into(), holds, ..Self::default() }
    }

    /// As Tiled shows it.
    pub fn name(&self) -> &str {
        self.rest.get("name").and_then(|name| name.as_str()).unwrap_or(&self.key)
    }

    fn tint(&self) -> [f32; 4] {
        let digits = self.rest.get("tintcolor").and_then(|own| own.as_str()).map(|own| own.trim_start_matches('#'));
        let opaque =
            |digits: &str| Some(u32::from_str_radix(digits, 16).ok()? | if digits.len() > 6 { 0 } else { 0xff << 24 });
        let [alpha, red, green, blue] =
            digits.and_then(opaque).unwrap_or(u32::MAX).to_be_bytes().map(|own| f32::from(own) / 255.0);
        [red, green, blue, if self.hidden { 0.0 } else { alpha * self.opacity as f32 }]
    }
}

impl Tiling {
    /// How far apart columns and rows are, in pixels.
    pub fn pitch(&self, grid: Grid) -> DVec2 {
        // Tiled rounds a hex's box down to even numbers.
        let ([width, height], side) = (self.tile.map(|own| i32::from(own & !1)), i32::from(self.side));
        let pitch = match grid {
            Grid::Square => self.tile.map(i32::from),
            Grid::HexRows(_) => [width, (height - side) / 2 + side],
            Grid::HexColumns(_) => [(width - side) / 2 + side, height],
        };
        pitch.map(|own| f64::from(own.max(1))).into()
    }

    /// The size of a pixel, in the units of [`Grid::centre`].
    pub fn scale(&self, grid: Grid) -> DVec2 {
        grid.pitch().as_dvec2() / self.pitch(grid)
    }

    /// The pixel at the origin of [`Grid::centre`].
    fn origin(&self, grid: Grid) -> DVec2 {
        DVec2::from(self.tile.map(f64::from)) / 2.0 + DVec2::from(self.first.map(f64::from)) * self.pitch(grid)
    }

    pub fn world_from_pixels(&self, grid: Grid, pixels: DVec2) -> DVec2 {
        (pixels - self.origin(grid)) * self.scale(grid)
    }

    pub fn pixels_from_world(&self, grid: Grid, world: DVec2) -> DVec2 {
        world / self.scale(grid) + self.origin(grid)
    }

    pub(super) fn follow_frame(&mut self, corner: Cell) {
        self.first = [self.first[0].saturating_add(corner.x), self.first[1].saturating_add(corner.y)];
    }
}

impl Map {
    /// The layers as Tiled would have them now. The map's tile layers fill the places that tile layers had, in the map's
    /// own order, and those that are new come last.
    #[doc(hidden)]
    pub fn strata(&self) -> Vec<Stratum> {
        self.placed().into_iter().map(|(_, own)| own).collect()
    }

    fn placed(&self) -> Vec<(u32, Stratum)> {
        let kept = self.tiling.iter().flat_map(|tiling| &tiling.layers);
        let stratum = |name: &str| kept.clone().find(|own| own.key == name && own.holds == Holds::Tiles);
        let tiled = || self.layers().filter(|(_, layer)| layer.sheet().is_some()).map(|(_, layer)| layer.name());
        let mut layers = tiled().map(|name| stratum(name).cloned().unwrap_or_else(|| Stratum::new(name, Holds::Tiles)));
        let placed = (0..).zip(kept.clone()).filter_map(|(depth, own)| match own.holds {
            Holds::Tiles if tiled().all(|name| name != own.key) => None,
            Holds::Tiles => Some((depth, Stratum { group: own.group.clone(), ..layers.next()? })),
            _ => Some((depth, own.clone())),
        });
        let mut strata = Vec::from_iter(placed);
        strata.extend((kept.clone().count() as u32..).zip(layers));
        strata
    }

    /// Each of [`Self::strata`], with how it is drawn.
    #[doc(hidden)]
    pub fn finishes(&self) -> Vec<(Stratum, Finish)> {
        let finished = |(depth, own): (u32, Stratum)| {
            let finish = self.finish_at(depth, &own);
            (own, finish)
        };
        self.placed().into_iter().map(finished).collect()
    }

    /// A layer of objects, with how it is drawn.
    #[doc(hidden)]
    pub fn finish(&self, key: &str) -> Option<(&Stratum, Finish)> {
        let (depth, own) = (0..).zip(&self.tiling.as_ref()?.layers).find(|(_, own)| own.key == key)?;
        Some((own, self.finish_at(depth, own)))
    }

    fn finish_at(&self, depth: u32, stratum: &Stratum) -> Finish {
        let mut below = self.tiling.iter().flat_map(|tiling| tiling.layers.iter().take(depth as usize)).rev();
        let groups =
            std::iter::successors(Some(stratum), |own| below.find(|group| Some(&group.key) == own.group.as_ref()));
        groups.fold(Finish { depth, tint: [1.0; 4], offset: Vec2::ZERO }, |finish, own| Finish {
            tint: (glam::Vec4::from(finish.tint) * glam::Vec4::from(own.tint())).into(),
            offset: finish.offset + DVec2::from(own.offset).as_vec2(),
            depth,
        })
    }
}
