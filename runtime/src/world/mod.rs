//! The rules of the world: where the party can walk, and what happens when it meets someone.

pub(crate) mod arguments;
pub(crate) mod build;
mod buildings;
pub(crate) mod changes;
mod clock;
mod directing;
mod fight;
#[cfg(feature = "render")]
mod figure;
mod fog;
mod game;
mod input;
mod levels;
mod life;
mod matchup;
pub(crate) mod meeting;
mod notice;
mod party;
mod paths;
mod profile;
pub(crate) mod roaming;
mod skirmish;
mod state;
mod talk;
mod walking;
mod watch;
mod whim;

pub use arguments::{Commands, Direction};
pub use build::Build;
pub use buildings::{Misfit, cells_of, doorstep, misfit, plan};
use cartouche_formats::map::{Entity, LayerId, Map};
use cartouche_formats::pack::{EntityKind, FieldType, Unit};
use cartouche_formats::{Colour, Project, Value};
pub use clock::{STEPS_PER_SECOND, Stride};
pub use fight::{BATTLE_WON, Fight};
#[cfg(feature = "render")]
pub use figure::{figure_in_play, figure_of, flames, is_marker};
pub use game::{Game, Start};
pub use input::{Input, Move, Sight};
pub use life::{Actor, Behaviour};
pub use matchup::{FightError, Matchup};
pub use notice::{Notice, NoticeKind};
pub use party::Party;
pub use paths::{Reached, Search, TENTHS, Terrain};
pub use profile::{Checkpoint, Profile, Statistics, Unlocked};
pub use skirmish::{Fighter, Happening, SCAN_CELLS, SKIRMISH_FIELD, Skirmish};
pub use state::State;
pub use talk::{Said, Talk};
pub use walking::{GROUND_COST, Land, find_path, step_cost, walking_cost};
pub use watch::{Watch, range_of};

use crate::art::Art;

/// The kind of entity that marks where the party begins.
#[doc(hidden)]
pub const START_KIND: &str = "start";
/// The kind of entity that stands for the cells which hold its id in the `region` layer.
#[doc(hidden)]
pub const REGION_KIND: &str = "region";
/// The kind of entity that is any one sprite, such as a tree that has been pinned.
#[doc(hidden)]
pub const PROP_KIND: &str = "prop";
/// The kind of entity that attacks the party, or is attacked by it.
pub const ENCOUNTER_KIND: &str = "encounter";
/// The field that names the item without which the party cannot pass.
pub const NEEDS_FIELD: &str = "needs";
/// The field that `<<burn>>` sets.
const BURNING_FIELD: &str = "burning";
/// The field that replaces the sprite of an entity's kind.
#[doc(hidden)]
pub const SPRITE_FIELD: &str = "sprite";

/// Whether the party must walk round an entity. Its own `blocks` field overrules its kind, and whoever goes about makes way.
#[doc(hidden)]
pub fn blocks(art: &Art, entity: &Entity) -> bool {
    match entity.fields.get("blocks") {
        _ if Behaviour::of(entity).is_some() => false,
        Some(Value::Bool(blocks)) => *blocks,
        _ => art.entity_kind(&entity.kind).is_none_or(|kind| kind.blocks),
    }
}

/// The text of an entity's first field of this type.
#[doc(hidden)]
pub fn field<'a>(kind: &EntityKind, entity: &'a Entity, wanted: FieldType) -> Option<&'a str> {
    kind.fields.iter().filter(|&(_, own)| *own == wanted).find_map(|(name, _)| entity.text(name))
}

/// The sprite that stands for an entity: its character's figure, or its kind's sprite in that biome.
pub fn sprite_of<'a>(project: &'a Project, art: &'a Art, map: &Map, entity: &'a Entity) -> &'a str {
    let Some(kind) = art.entity_kind(&entity.kind) else { return &entity.kind };
    let character = field(kind, entity, FieldType::Character).and_then(|name| project.character(name));
    let in_biome = kind.biomes.get(&**map.get(LayerId::BIOME, entity.cell));
    let usual = character
        .and_then(|character| character.figure.as_ref())
        .or(unit_of(art, entity).map(|unit| &unit.sprite))
        .or(in_biome)
        .unwrap_or(&kind.sprite);
    entity.text(SPRITE_FIELD).unwrap_or(usual)
}

/// The unit that a troop is of, or that leads an encounter's army.
#[doc(hidden)]
pub fn unit_of<'a>(art: &'a Art, entity: &Entity) -> Option<&'a Unit> {
    let (pack, kind) = (art.definitions(), art.entity_kind(&entity.kind).filter(|kind| !kind.marker)?);
    let leader = || Some(pack.armies.get(field(kind, entity, FieldType::Army)?)?.stacks.first()?.unit.as_str());
    pack.units.get(field(kind, entity, FieldType::Unit).or_else(leader)?)
}

/// The colours of the attacker and the defender, where no faction gives one.
#[doc(hidden)]
pub const SIDE_COLOURS: [Colour; 2] = [Colour([0x3a, 0x6c, 0xc8]), Colour([0xc8, 0x3c, 0x38])];

/// What to call an entity: its character, its name or its kind.
pub fn name_of(entity: &Entity) -> String {
    entity.text("character").or(entity.text("name")).map_or_else(
        || {
            crate::knowledge::label(
                [SPRITE_FIELD, "unit"]
                    .iter()
                    .find_map(|field| entity.text(field))
                    .or(entity.text("army").filter(|_| entity.kind == ENCOUNTER_KIND))
                    .unwrap_or(&entity.kind),
            )
        },
        String::from,
    )
}
