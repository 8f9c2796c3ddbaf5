//! The art that a project sees: the built-in pack, with the project's own packs laid over it.

mod bytes;
mod load;
mod portraits;
mod sounds;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

pub use bytes::Bytes;
use cartouche_formats::FilePath;
use cartouche_formats::pack::{Biome, Cover, CoverLook, EntityKind, Ground, PackFile, Sprite};
pub use sounds::{Channel, SOUND_EXTENSIONS, Sound};

/// The grounds that every biome has beside its own.
pub const SHARED_GROUNDS: [&str; 4] = [ROAD, WATER, DEEP_WATER, VOID];
pub const ROAD: &str = "road";
pub const WATER: &str = "water";
pub const DEEP_WATER: &str = "deep-water";
pub const VOID: &str = "void";
/// The cover of a bare cell.
pub const NO_COVER: &str = "none";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Art {
    definitions: PackFile,
    pictures: Arc<BTreeMap<Shelf, Pictures>>,
    sounds: Arc<BTreeMap<(Channel, String), Sound>>,
}

/// The variants of each picture, in the order of their numbers.
type Pictures = BTreeMap<String, Vec<Picture>>;

/// The extensions of the files that can be pictures.
#[doc(hidden)]
pub const PICTURE_EXTENSIONS: [&str; 4] = ["svg", "png", "aseprite", "ase"];

/// The folder of a pack in which a picture lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Shelf {
    Sprites,
    Portraits,
    Backdrops,
    /// Sheets for tile layers.
    Tiles,
}

impl Shelf {
    pub const ALL: &[Self] = &[Self::Sprites, Self::Portraits, Self::Backdrops, Self::Tiles];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Sprites => "sprites",
            Self::Portraits => "portraits",
            Self::Backdrops => "backdrops",
            Self::Tiles => "tiles",
        }
    }
}

/// An SVG, PNG or Aseprite file, not yet decoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    pub file: FilePath,
    pub bytes: Bytes,
    pub is_built_in: bool,
}

impl Picture {
    /// The extension of `file` tells the format.
    pub fn new(file: FilePath, bytes: Bytes) -> Self {
        Self { file, bytes, is_built_in: false }
    }
}

impl Art {
    /// What all the packs define, laid over one another.
    pub fn definitions(&self) -> &PackFile {
        &self.definitions
    }

    /// Whether both have the same pictures, whatever they define.
    #[doc(hidden)]
    pub fn shares_pictures(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pictures, &other.pictures) || self.pictures == other.pictures
    }

    pub fn biomes(&self) -> impl Iterator<Item = (&String, &Biome)> {
        self.definitions.biomes.iter()
    }

    pub fn biome(&self, name: &str) -> Option<&Biome> {
        self.definitions.biomes.get(name)
    }

    /// The ground that `name` means in a biome, with its name there. Another biome's ground means
    /// the one with the same role here. `None` for a shared ground and for an unknown one.
    pub fn ground(&self, biome: &str, name: &str) -> Option<(&String, &Ground)> {
        let own = self.biome(biome)?;
        own.grounds.get_key_value(name).or_else(|| {
            let role = self.biomes().find_map(|(_, other)| other.grounds.get_index_of(name))?;
            own.grounds.get_index(role).or(own.grounds.first())
        })
    }

    /// What a cell's ground is called once the cell has moved from one biome to another.
    #[doc(hidden)]
    pub fn ground_after<'a>(&'a self, ground: &'a str, from: &str, to: &str) -> &'a str {
        let role = self.ground(from, ground).and_then(|(name, _)| self.biome(from)?.grounds.get_index_of(name));
        let moved = role.zip(self.biome(to)).and_then(|(role, to)| to.grounds.get_index(role).or(to.grounds.first()));
        moved.or(self.ground(to, ground)).map_or(ground, |(name, _)| name)
    }

    #[doc(hidden)]
    pub fn has_ground(&self, name: &str) -> bool {
        SHARED_GROUNDS.contains(&name) || self.biomes().any(|(_, biome)| biome.grounds.contains_key(name))
    }

    pub fn covers(&self) -> impl Iterator<Item = (&String, &Cover)> {
        self.definitions.covers.iter()
    }

    pub fn cover(&self, name: &str) -> Option<&Cover> {
        self.definitions.covers.get(name)
    }

    pub fn cover_look(&self, biome: &str, cover: &str) -> Option<&CoverLook> {
        let usual = &self.cover(cover)?.look;
        Some(self.biome(biome).and_then(|biome| biome.covers.get(cover)).unwrap_or(usual))
    }

    pub fn entity_kinds(&self) -> impl Iterator<Item = (&String, &EntityKind)> {
        self.definitions.entities.iter()
    }

    pub fn entity_kind(&self, name: &str) -> Option<&EntityKind> {
        self.definitions.entities.get(name)
    }

    /// How the sprite of this name stands.
    pub fn sprite(&self, name: &str) -> &Sprite {
        static USUAL: LazyLock<Sprite> = LazyLock::new(Sprite::default);
        self.definitions.sprites.get(name).unwrap_or(&USUAL)
    }

    /// The names of the sprites. `knight.walk` is a clip of `knight`, and is left out.
    pub fn sprites(&self) -> impl Iterator<Item = &str> {
        let is_part = |name: &str| {
            name.split_once('.')
                .is_some_and(|(whole, _)| !self.variants(Shelf::Sprites, without_variant(whole).0).is_empty())
        };
        self.pictures(Shelf::Sprites).map(|(name, _)| name).filter(move |name| !is_part(name))
    }

    /// The variants of a picture: none if it is missing.
    pub fn variants(&self, shelf: Shelf, name: &str) -> &[Picture] {
        self.pictures.get(&shelf).and_then(|pictures| pictures.get(name)).map_or(&[], Vec::as_slice)
    }

    pub fn pictures(&self, shelf: Shelf) -> impl Iterator<Item = (&str, &[Picture])> {
        self.pictures.get(&shelf).into_iter().flatten().map(|(name, variants)| (name.as_str(), variants.as_slice()))
    }
}

/// The name of the picture in a file of this stem, and its number: `oak-2` is a variant of `oak`.
#[doc(hidden)]
pub fn without_variant(stem: &str) -> (&str, u32) {
    stem.rsplit_once('-').and_then(|(name, number)| Some((name, number.parse().ok()?))).unwrap_or((stem, 0))
}
