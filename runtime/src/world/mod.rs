//! The rules of the world: where the party can walk, and what happens when it meets someone.

#[cfg(feature = "render")]
mod figure;
mod game;
mod notice;
mod party;
mod walking;

use cartouche_formats::Project;
use cartouche_formats::map::{Entity, LayerId, Map};
use cartouche_formats::pack::{EntityKind, FieldType};
#[cfg(feature = "render")]
pub use figure::{figure_of, is_marker};
pub use game::{Build, Game, Start, Talk};
pub use notice::{Notice, NoticeKind};
pub use party::Party;
pub use walking::{find_path, walking_cost};

use crate::art::Art;

/// The kind of entity that marks where the party begins.
pub const START_KIND: &str = "start";

/// The text of an entity's first field of this type.
pub fn field<'a>(kind: &EntityKind, entity: &'a Entity, wanted: FieldType) -> Option<&'a str> {
    kind.fields.iter().filter(|&(_, own)| *own == wanted).find_map(|(name, _)| entity.text(name))
}

/// The sprite that stands for an entity: its character's figure, or its kind's sprite in that biome.
pub fn sprite_of<'a>(project: &'a Project, art: &'a Art, map: &Map, entity: &'a Entity) -> &'a str {
    let Some(kind) = art.entity_kind(&entity.kind) else { return &entity.kind };
    let character = field(kind, entity, FieldType::Character).and_then(|name| project.character(name));
    let in_biome = kind.biomes.get(&**map.get(LayerId::BIOME, entity.cell));
    character.and_then(|character| character.figure.as_ref()).or(in_biome).unwrap_or(&kind.sprite)
}

/// What to call an entity: its character, its name or its kind.
pub fn name_of(entity: &Entity) -> String {
    entity.text("character").or(entity.text("name")).map_or_else(|| crate::knowledge::label(&entity.kind), String::from)
}
