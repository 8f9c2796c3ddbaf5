//! The art that a project sees: the built-in pack, with the project's own packs laid over it.

mod load;
mod portraits;

use std::collections::BTreeMap;
use std::sync::Arc;

use cartouche_formats::FilePath;
use cartouche_formats::pack::{Biome, Cover, CoverLook, EntityKind, Ground, PackFile, Sprite};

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
    /// The variants of each picture, in the order of their files' names.
    pictures: BTreeMap<(Shelf, String), Vec<Picture>>,
}

/// The folder of a pack in which a picture lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Shelf {
    Sprites,
    Portraits,
    Backdrops,
}

/// An SVG or PNG file, not yet decoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    pub file: FilePath,
    pub bytes: Arc<[u8]>,
    pub is_built_in: bool,
}

impl Art {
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
    pub fn ground_after<'a>(&'a self, ground: &'a str, from: &str, to: &str) -> &'a str {
        let role = self.ground(from, ground).and_then(|(name, _)| self.biome(from)?.grounds.get_index_of(name));
        let moved = role.zip(self.biome(to)).and_then(|(role, to)| to.grounds.get_index(role).or(to.grounds.first()));
        moved.or(self.ground(to, ground)).map_or(ground, |(name, _)| name)
    }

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
    pub fn sprite(&self, name: &str) -> Sprite {
        self.definitions.sprites.get(name).copied().unwrap_or_default()
    }

    /// The variants of a picture: none if it is missing.
    pub fn variants(&self, shelf: Shelf, name: &str) -> &[Picture] {
        self.pictures.get(&(shelf, name.into())).map_or(&[], Vec::as_slice)
    }

    pub fn pictures(&self, shelf: Shelf) -> impl Iterator<Item = (&str, &[Picture])> {
        let on_shelf = self.pictures.iter().filter(move |((own, _), _)| *own == shelf);
        on_shelf.map(|((_, name), variants)| (name.as_str(), variants.as_slice()))
    }
}
