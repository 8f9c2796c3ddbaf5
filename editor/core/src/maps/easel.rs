//! The copy of a map that a tool draws on, behind the limits that the designer has set.

use std::collections::BTreeSet;

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, LayerId, Map};
use cartouche_runtime::art::Art;
use cartouche_runtime::knowledge::words;

use super::PLAIN_LEVEL;

/// What the entities are called where layers are listed, hidden and locked.
pub const ENTITIES: &str = "entities";

/// What the tools may change. Layers are named, so that the limits carry from map to map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    /// The only layer that changes.
    pub layer: Option<String>,
    /// A layer, and what a cell must hold in it to change.
    pub under: Option<(String, String)>,
    pub locked: BTreeSet<String>,
    /// What cannot be seen is not changed either.
    pub hidden: BTreeSet<String>,
}

impl Limits {
    pub fn allows(&self, layer: &str) -> bool {
        // Single trees are a part of the cover.
        let layer = if layer == "felled" { "cover" } else { layer };
        self.layer.as_ref().is_none_or(|only| only == layer)
            && !self.locked.contains(layer)
            && !self.hidden.contains(layer)
    }

    /// Why a layer cannot be changed, if so.
    pub fn refusal(&self, layer: &str) -> Option<String> {
        let name = words(layer);
        match &self.layer {
            _ if self.allows(layer) => None,
            Some(only) if only != layer => {
                Some(format!("The tools are limited to the {} layer, and this changes {name}.", words(only)))
            }
            _ if self.locked.contains(layer) => Some(format!("The {name} layer is locked. Unlock it in Layers.")),
            _ => Some(format!("The {name} layer is hidden. Show it in Layers.")),
        }
    }

    /// Whether a cell holds what the tools are limited to.
    pub(super) fn admits(&self, map: &Map, cell: Cell) -> bool {
        let holds = |(layer, value): &(String, String)| {
            map.find_layer(layer).is_some_and(|layer| **map.get(layer, cell) == **value)
        };
        map.contains(cell) && self.under.as_ref().is_none_or(holds)
    }

    /// The map without its hidden layers.
    pub fn shown(&self, map: &Map) -> Map {
        let mut shown = map.clone();
        for layer in self.hidden.iter().filter_map(|name| map.find_layer(name)) {
            shown.fill(layer, &if layer == LayerId::HEIGHT { PLAIN_LEVEL.to_string() } else { layer.blank().into() });
        }
        shown
    }
}

pub(super) struct Easel<'a> {
    pub map: Map,
    pub art: &'a Art,
    pub limits: &'a Limits,
}

impl<'a> Easel<'a> {
    /// A copy shares its cells with the original until they change.
    pub fn new(map: &Map, art: &'a Art, limits: &'a Limits) -> Self {
        Self { map: map.clone(), art, limits }
    }

    pub fn at(&self, layer: LayerId, cell: Cell) -> &str {
        self.map.get(layer, cell)
    }

    pub fn set(&mut self, layer: LayerId, cell: Cell, value: &str) {
        if self.at(layer, cell) != value && self.limits.allows(self.map.layer(layer).name()) {
            self.map.set(layer, cell, value);
            if layer == LayerId::COVER {
                self.map.set(LayerId::FELLED, cell, LayerId::FELLED.blank());
            }
        }
    }

    pub fn put(&mut self, id: &Id, entity: Entity) {
        if self.limits.allows(ENTITIES) && self.map.contains(entity.cell) {
            self.map.replace_entity(id, Some(entity));
        }
    }

    /// A region's cells go with it.
    pub fn remove(&mut self, id: &Id) {
        if self.limits.allows(ENTITIES) && self.map.replace_entity(id, None).is_some() {
            let Some(index) = self.map.layer(LayerId::REGION).legend().position(|name| **name == *id.as_str()) else {
                return;
            };
            for cell in self.map.cells() {
                if self.map.layer(LayerId::REGION).index(cell) == index {
                    self.map.set(LayerId::REGION, cell, LayerId::REGION.blank());
                }
            }
        }
    }

    /// Leaves a cell as a new map of its biome has it.
    pub fn clear(&mut self, cell: Cell) {
        let plain = self.art.biome(self.at(LayerId::BIOME, cell)).and_then(|biome| biome.grounds.first());
        self.set(LayerId::GROUND, cell, plain.map_or(LayerId::GROUND.blank(), |(name, _)| name));
        self.set(LayerId::HEIGHT, cell, &PLAIN_LEVEL.to_string());
        let others: Vec<LayerId> =
            self.map.layers().map(|(layer, _)| layer).filter(|&layer| layer > LayerId::HEIGHT).collect();
        others.into_iter().for_each(|layer| self.set(layer, cell, layer.blank()));
    }
}
