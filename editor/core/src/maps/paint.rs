//! What each kind of paint does to a cell.

use cartouche_formats::Value;
use cartouche_formats::map::{Cell, Entity, Facing, HIGHEST, LayerId, Map, Tile};
use cartouche_formats::pack::Shape;
use cartouche_runtime::art::{Art, DEEP_WATER, NO_COVER, ROAD, VOID, WATER};
use cartouche_runtime::battle::{DEPLOYMENT_KIND, Side, TROOP_KIND};
use cartouche_runtime::knowledge::words;
use glam::Mat2;

use super::easel::Easel;
use super::{ENTITIES, PLAIN_LEVEL};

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
    /// The height of the cell where the stroke begins.
    Flatten,
    Smooth,
    /// A value in a layer that is not seen in play: a rule, a region, or a team's own data.
    Value {
        layer: String,
        value: String,
    },
    Tile {
        layer: String,
        tile: Tile,
    },
    /// An entity of this kind, with the character, unit or side that it stands for.
    Entity {
        kind: String,
        preset: Option<String>,
    },
}

impl Paint {
    /// The layer that it is mainly about.
    pub fn layer_name(&self) -> &str {
        match self {
            Self::Biome(_) => "biome",
            Self::Ground { .. } => "ground",
            Self::Cover(_) => "cover",
            Self::Height(_) | Self::Raise | Self::Lower | Self::Flatten | Self::Smooth => "height",
            Self::Value { layer, .. } | Self::Tile { layer, .. } => layer,
            Self::Entity { .. } => ENTITIES,
        }
    }

    pub fn is_entity(&self) -> bool {
        matches!(self, Self::Entity { .. })
    }

    /// Whether it is an entity that is put down one at a time, and not painted over an area.
    pub fn is_placed(&self) -> bool {
        matches!(self, Self::Entity { kind, .. } if kind != DEPLOYMENT_KIND)
    }

    /// The entity that it would put on a cell. A troop joins the side on whose half of the map it stands.
    pub fn entity(&self, map: &Map, art: &Art, cell: Cell) -> Option<Entity> {
        let Self::Entity { kind, preset } = self else { return None };
        let mut entity = Entity::new(kind, cell).with(preset_field(kind), preset.as_deref().unwrap_or_default());
        if let Some(unit) = art.definitions().units.get(entity.text("unit").unwrap_or_default()) {
            let side = if cell.x * 2 < map.width() as i32 - 1 { Side::Attacker } else { Side::Defender };
            entity.fields.insert("count".into(), Value::Number(unit.count.into()));
            entity.facing = if side == Side::Attacker { Facing::East } else { Facing::West };
            entity = entity.with("side", side.name());
        }
        Some(entity)
    }

    /// What using it does, as in "paint trees".
    pub fn action(&self) -> String {
        match self {
            Self::Biome(name) => format!("paint the {} biome", words(name)),
            Self::Ground { name, .. } | Self::Cover(name) => format!("paint {}", words(name)),
            Self::Height(level) => format!("set the height to {level}"),
            Self::Raise => "raise the ground".into(),
            Self::Lower => "lower the ground".into(),
            Self::Flatten => "flatten the ground".into(),
            Self::Smooth => "smooth the ground".into(),
            Self::Value { layer, .. } if layer == "region" => "paint a region".into(),
            Self::Value { layer, value } => format!("set {} to {value}", words(layer)),
            Self::Tile { .. } => "lay tiles".into(),
            Self::Entity { kind, preset } => match preset {
                Some(side) if kind == DEPLOYMENT_KIND => format!("paint the {side}'s deployment"),
                Some(unit) if kind == TROOP_KIND => format!("place a troop: {}", words(unit)),
                _ => format!("place {}", preset.clone().unwrap_or_else(|| words(kind))),
            },
        }
    }

    /// The paint of this same sort that a cell holds.
    pub fn picked(&self, map: &Map, cell: Cell) -> Self {
        let at = |layer: LayerId| map.get(layer, cell).to_string();
        let own = map.find_layer(self.layer_name());
        match (self, own.map(at)) {
            (Self::Biome(_), Some(name)) => Self::Biome(name),
            _ if own == Some(LayerId::HEIGHT) => Self::Height(map.level(cell)),
            (Self::Value { layer, .. }, Some(value)) => Self::Value { layer: layer.clone(), value },
            (Self::Tile { layer, tile }, Some(value)) => {
                Self::Tile { layer: layer.clone(), tile: value.parse().unwrap_or_else(|()| tile.clone()) }
            }
            (Self::Cover(_) | Self::Entity { .. }, _) if at(LayerId::COVER) != NO_COVER => {
                Self::Cover(at(LayerId::COVER))
            }
            _ => Self::Ground { biome: at(LayerId::BIOME), name: at(LayerId::GROUND) },
        }
    }

    pub(super) fn turned(&self, turn: Mat2) -> Self {
        match self {
            Self::Tile { layer, tile } => Self::Tile { layer: layer.clone(), tile: tile.turned(turn) },
            _ => self.clone(),
        }
    }

    /// `before` is the map as the stroke found it, so that going over a cell again changes nothing more.
    pub(super) fn apply(&self, easel: &mut Easel<'_>, before: &Map, cell: Cell) {
        let (art, at) = (easel.art, |layer: LayerId| &**before.get(layer, cell));
        let mut set = |layer: LayerId, value: &str| easel.set(layer, cell, value);
        let level = |level: u8| level.min(HIGHEST).to_string();
        match self {
            Self::Biome(biome) => {
                set(LayerId::GROUND, art.ground_after(at(LayerId::GROUND), at(LayerId::BIOME), biome));
                set(LayerId::BIOME, biome);
            }
            // A road that is drawn across water crosses it by a bridge.
            Self::Ground { name, .. }
                if name == ROAD
                    && is_open(at(LayerId::GROUND))
                    && let Some(deck) = deck(art) =>
            {
                set(LayerId::COVER, deck);
            }
            // A road goes through a wall or a fence by a gate.
            Self::Ground { name, .. }
                if name == ROAD
                    && let Some(gate) = gate_in(art, at(LayerId::COVER)) =>
            {
                set(LayerId::GROUND, ROAD);
                set(LayerId::COVER, gate);
            }
            Self::Cover(cover)
                if at(LayerId::GROUND) == ROAD
                    && let Some(gate) = gate_in(art, cover) =>
            {
                set(LayerId::COVER, gate)
            }
            Self::Ground { biome, name } => {
                set(LayerId::GROUND, art.ground_after(name, biome, at(LayerId::BIOME)));
                // Nothing grows on a road or in water, and a bridge needs something to cross.
                if if is_deck(art, at(LayerId::COVER)) { !is_open(name) } else { is_open(name) || name == ROAD } {
                    set(LayerId::COVER, NO_COVER);
                }
            }
            // A wood that is painted over a lake or a road grows round it.
            Self::Cover(cover) => {
                let is_built = art
                    .cover(cover)
                    .is_none_or(|cover| matches!(cover.shape, Shape::Deck | Shape::Masonry | Shape::Fence));
                if is_built || !(is_open(at(LayerId::GROUND)) || at(LayerId::GROUND) == ROAD) {
                    set(LayerId::COVER, cover);
                }
            }
            Self::Height(own) => set(LayerId::HEIGHT, &level(*own)),
            Self::Raise => set(LayerId::HEIGHT, &level(before.level(cell) + 1)),
            Self::Lower => set(LayerId::HEIGHT, &level(before.level(cell).saturating_sub(1))),
            Self::Smooth => {
                let around: Vec<f32> = before.grid().disc(cell, 1.5).map(|near| before.level(near).into()).collect();
                set(LayerId::HEIGHT, &level((around.iter().sum::<f32>() / around.len() as f32).round() as u8));
            }
            Self::Value { layer, value } => before.find_layer(layer).into_iter().for_each(|layer| set(layer, value)),
            Self::Tile { layer, tile } => {
                before.find_layer(layer).into_iter().for_each(|layer| set(layer, &tile.to_string()))
            }
            Self::Flatten | Self::Entity { .. } => {}
        }
    }

    /// What the eraser removes while this paint is held, in words.
    pub(super) fn erases(&self) -> String {
        match self.layer_name() {
            "ground" => "water, roads and other ground".into(),
            "height" => "hills".into(),
            "biome" | "cover" => "trees and other cover".into(),
            ENTITIES => "people and places".into(),
            layer => format!("from the {} layer", words(layer)),
        }
    }

    /// The paint that undoes this sort at a cell; `None` for entities.
    pub(super) fn eraser(&self, map: &Map, art: &Art, cell: Cell) -> Option<Self> {
        Some(match map.find_layer(self.layer_name())? {
            LayerId::GROUND => {
                let biome = map.get(LayerId::BIOME, cell).to_string();
                Self::Ground { name: art.biome(&biome)?.grounds.first()?.0.clone(), biome }
            }
            LayerId::HEIGHT => Self::Height(PLAIN_LEVEL),
            LayerId::BIOME | LayerId::COVER => Self::Cover(NO_COVER.into()),
            layer => Self::Value { layer: self.layer_name().into(), value: layer.blank().into() },
        })
    }
}

pub(super) fn is_open(ground: &str) -> bool {
    matches!(ground, WATER | DEEP_WATER | VOID)
}

/// The gate of a wall or a fence, or itself if it is such a gate.
fn gate_in<'a>(art: &'a Art, cover: &'a str) -> Option<&'a str> {
    let is_gate = || art.covers().any(|(_, own)| own.gate.as_deref() == Some(cover));
    art.cover(cover)?.gate.as_deref().or_else(|| is_gate().then_some(cover))
}

pub(super) fn is_deck(art: &Art, cover: &str) -> bool {
    art.cover(cover).is_some_and(|cover| cover.shape == Shape::Deck)
}

/// The cover that a bridge is made of.
pub(super) fn deck(art: &Art) -> Option<&str> {
    art.covers().map(|(name, _)| name.as_str()).find(|name| is_deck(art, name))
}

/// The field that an entity of this kind takes from the palette.
pub(super) fn preset_field(kind: &str) -> &'static str {
    match kind {
        DEPLOYMENT_KIND => "side",
        TROOP_KIND => "unit",
        _ => "character",
    }
}
