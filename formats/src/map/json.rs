//! A map as JSON, for other engines.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Cell, LayerId, Map};

impl Map {
    /// `walking_cost` gives the rules that a map cannot know by itself: `None` for a cell that is not passable.
    pub fn to_json(&self, name: &str, walking_cost: impl Fn(Cell) -> Option<u32>) -> String {
        let named = |id: LayerId| self.json_layer(|cell| &**self.get(id, cell));
        let mut layers = json!({
            "biome": named(LayerId::BIOME),
            "ground": named(LayerId::GROUND),
            "cover": named(LayerId::COVER),
            "height": self.json_layer(|cell| self.level(cell)),
            "passable": self.json_layer(|cell| walking_cost(cell).is_some()),
            "cost": self.json_layer(|cell| walking_cost(cell).unwrap_or(0)),
        });
        for (id, layer) in self.layers().filter(|(id, _)| *id >= LayerId::REGION) {
            if !id.is_standard() || !layer.is_all(id.blank()) {
                layers[layer.name()] = named(id);
            }
            if let Some(sheet) = layer.sheet() {
                layers[layer.name()]["sheet"] = json!(sheet);
            }
        }
        let entities = self.entities().map(|(id, entity)| {
            let Cell { x, y } = entity.cell;
            let mut json = json!({"id": id, "kind": entity.kind, "x": x, "y": y, "facing": entity.facing, "fields": entity.fields});
let extras = [
("offset", (entity.offset != glam::Vec2::ZERO).then(|| entity.offset.to_array().map(short).into())),
("size", (entity.size != 1.0).then(|| short(entity.size))),
("rotation", (entity.rotation != 0.0).then(|| short(entity.rotation))),
("variant", entity.variant.map(Value::from)),
];
extras.into_iter().filter_map(|(key, value)| Some((key, value?))).for_each(|(key, value)| json[key] = value);
json
});
        let (grid, shifted) = self.grid.names();
        let mut map = json!({"name": name, "grid": grid});
        if let Some(shifted) = shifted {
            map["shifted"] = shifted.into();
        }
        map["width"] = self.width.into();
        map["height"] = self.height.into();
        map["hour"] = short(self.sky.hour);
        if let Some(weather) = &self.sky.weather {
            map["weather"] = (**weather).into();
        }
        map["layers"] = layers;
        map["entities"] = entities.collect();
        format!("{map}\n")
    }

    fn json_layer<T: Ord + std::hash::Hash + Into<Value>>(&self, value: impl Fn(Cell) -> T) -> Value {
        let mut legend: IndexSet<T> = self.cells().map(&value).collect();
        legend.sort();
        let cells: Value = self.cells().map(|cell| legend.get_index_of(&value(cell))).collect();
        json!({"legend": legend.into_iter().collect::<Value>(), "cells": cells})
    }
}

/// With no more digits than a single-precision number has.
fn short(number: f32) -> Value {
    number.to_string().parse::<f64>().unwrap_or_default().into()
}
