//! Things that stand on a map: people, buildings and markers.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Cell;
use super::tiling::Object;
use crate::Value;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// An entity kind of an art pack, which gives it a sprite and says what its fields mean.
    pub kind: String,
    pub cell: Cell,
    pub facing: Facing,
    /// From the middle of its cell, in cells.
    pub offset: Vec2,
    /// Multiplies its sprite's size.
    pub size: f32,
    /// Degrees, clockwise.
    pub rotation: f32,
    /// Which of its sprite's variants it has, from 0. Without one, its id decides.
    pub variant: Option<u32>,
    pub fields: BTreeMap<String, Value>,
    /// Of an entity that came from Tiled.
    pub object: Option<Arc<Object>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Facing {
    North,
    #[default]
    East,
    South,
    West,
}

impl Entity {
    pub fn new(kind: &str, cell: Cell) -> Self {
        Self {
            kind: kind.into(),
            cell,
            facing: Facing::default(),
            offset: Vec2::ZERO,
            size: 1.0,
            rotation: 0.0,
            variant: None,
            fields: BTreeMap::new(),
            object: None,
        }
    }

    /// Sets a text field. An empty text removes it.
    pub fn with(mut self, field: &str, text: &str) -> Self {
        match text {
            "" => self.fields.remove(field),
            _ => self.fields.insert(field.into(), text.into()),
        };
        self
    }

    /// A text field that is not empty.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.fields.get(field)?.as_text().filter(|text| !text.is_empty())
    }
}
