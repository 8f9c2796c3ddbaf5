//! What each kind of paint does to a cell.

use cartouche_formats::map::{Cell, HIGHEST, LayerId, Map, Name};
use cartouche_formats::pack::Shape;
use cartouche_runtime::art::{Art, DEEP_WATER, NO_COVER, ROAD, VOID, WATER};
use cartouche_runtime::knowledge::words;

/// What the brush holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Biome(String),
    /// A ground as `biome` calls it. Each cell takes its own biome's ground of that role.
    Ground {
        biome: String,
        name: String,
    },
    Cover(String),
    Height(u8),
    Raise,
    Lower,
    /// An entity of this kind, which stands for a member of the cast if one is named.
    Entity {
        kind: String,
        character: Option<String>,
    },
}

type Changes = Vec<(LayerId, Cell, Name)>;

impl Paint {
    /// The layer that it is mainly about; `None` for an entity.
    pub fn layer(&self) -> Option<LayerId> {
        match self {
            Self::Biome(_) => Some(LayerId::BIOME),
            Self::Ground { .. } => Some(LayerId::GROUND),
            Self::Cover(_) => Some(LayerId::COVER),
            Self::Height(_) | Self::Raise | Self::Lower => Some(LayerId::HEIGHT),
            Self::Entity { .. } => None,
        }
    }

    /// What using it does, as in "paint trees".
    pub fn action(&self) -> String {
        match self {
            Self::Biome(name) => format!("paint the {} biome", words(name)),
            Self::Ground { name, .. } | Self::Cover(name) => format!("paint {}", words(name)),
            Self::Height(level) => format!("set the height to {level}"),
            Self::Raise => "raise the ground".into(),
            Self::Lower => "lower the ground".into(),
            Self::Entity { kind, character } => format!("place {}", character.clone().unwrap_or_else(|| words(kind))),
        }
    }

    /// The paint of this same sort that a cell holds.
    pub fn picked(&self, map: &Map, cell: Cell) -> Self {
        let at = |layer: LayerId| map.get(layer, cell).to_string();
        match self {
            Self::Biome(_) => Self::Biome(at(LayerId::BIOME)),
            Self::Height(_) | Self::Raise | Self::Lower => Self::Height(map.level(cell)),
            Self::Cover(_) | Self::Entity { .. } if at(LayerId::COVER) != NO_COVER => Self::Cover(at(LayerId::COVER)),
            _ => Self::Ground { biome: at(LayerId::BIOME), name: at(LayerId::GROUND) },
        }
    }

    pub(super) fn apply(&self, map: &Map, art: &Art, cell: Cell, changes: &mut Changes) {
        let at = |layer: LayerId| &**map.get(layer, cell);
        let mut set = |layer: LayerId, value: &str| {
            if at(layer) != value {
                changes.push((layer, cell, value.into()));
            }
        };
        let is_open = |ground: &str| matches!(ground, WATER | DEEP_WATER | VOID);
        let is_deck = |cover: &str| art.cover(cover).is_some_and(|cover| cover.shape == Shape::Deck);
        let deck = || art.covers().find(|(name, _)| is_deck(name)).map(|(name, _)| name.as_str());
        match self {
            Self::Biome(biome) => {
                set(LayerId::GROUND, art.ground_after(at(LayerId::GROUND), at(LayerId::BIOME), biome));
                set(LayerId::BIOME, biome);
            }
            // A road that is drawn across water crosses it by a bridge.
            Self::Ground { name, .. }
                if name == ROAD
                    && is_open(at(LayerId::GROUND))
                    && let Some(deck) = deck() =>
            {
                set(LayerId::COVER, deck);
            }
            Self::Ground { biome, name } => {
                set(LayerId::GROUND, art.ground_after(name, biome, at(LayerId::BIOME)));
                // Nothing grows on a road or in water, and a bridge needs something to cross.
                if if is_deck(at(LayerId::COVER)) { !is_open(name) } else { is_open(name) || name == ROAD } {
                    set(LayerId::COVER, NO_COVER);
                }
            }
            // A wood that is painted over a lake or a road grows round it.
            Self::Cover(cover) => {
                let is_built = art.cover(cover).is_none_or(|cover| matches!(cover.shape, Shape::Deck | Shape::Masonry));
                if is_built || !(is_open(at(LayerId::GROUND)) || at(LayerId::GROUND) == ROAD) {
                    set(LayerId::COVER, cover);
                }
            }
            Self::Height(level) => set(LayerId::HEIGHT, &level.min(&HIGHEST).to_string()),
            Self::Raise => set(LayerId::HEIGHT, &(map.level(cell) + 1).min(HIGHEST).to_string()),
            Self::Lower => set(LayerId::HEIGHT, &map.level(cell).saturating_sub(1).to_string()),
            Self::Entity { .. } => {}
        }
    }

    /// What the eraser removes while this paint is held, in words.
    pub(super) fn erases(&self) -> &'static str {
        match self {
            Self::Ground { .. } => "water, roads and other ground",
            Self::Height(_) | Self::Raise | Self::Lower => "hills",
            Self::Entity { .. } => "people and places",
            Self::Biome(_) | Self::Cover(_) => "trees and other cover",
        }
    }

    /// The paint that undoes this sort at a cell; `None` for entities.
    pub(super) fn eraser(&self, map: &Map, art: &Art, cell: Cell) -> Option<Self> {
        match self {
            Self::Ground { .. } => {
                let biome = map.get(LayerId::BIOME, cell).to_string();
                let name = art.biome(&biome)?.grounds.first()?.0.clone();
                Some(Self::Ground { biome, name })
            }
            Self::Height(_) | Self::Raise | Self::Lower => Some(Self::Height(super::tools::PLAIN_LEVEL)),
            Self::Biome(_) | Self::Cover(_) => Some(Self::Cover(NO_COVER.into())),
            Self::Entity { .. } => None,
        }
    }
}
