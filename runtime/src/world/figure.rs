//! Entities as the renderer's figures.

use cartouche_formats::map::{Entity, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Id, Project};

use super::SPRITE_FIELD;
use crate::art::Art;
use crate::render::Figure;

/// How an entity is drawn. Unless it names a variant, its id picks one, so it keeps its look when it is moved.
pub fn figure_of(project: &Project, art: &Art, map: &Map, id: &Id, entity: &Entity) -> Figure {
    let kind = art.entity_kind(&entity.kind);
    let field = |wanted: FieldType| super::field(kind?, entity, wanted);
    let hands = kind
        .into_iter()
        .flat_map(|kind| &kind.fields)
        .filter(|(name, own)| **own == FieldType::Sprite && *name != SPRITE_FIELD);
    let of_faction = super::unit_of(art, entity)
        .and_then(|unit| art.definitions().factions.get(&unit.faction))
        .map(|faction| faction.colour);
    let of_side = crate::battle::Side::of(entity).map(|side| super::SIDE_COLOURS[side as usize]);
    Figure {
        variant: entity.variant.unwrap_or_else(|| id.lot()),
        facing: entity.facing,
        size: entity.size,
        rotation: entity.rotation,
        team: field(FieldType::Colour).and_then(|colour| colour.parse().ok()).or(of_faction).or(of_side),
        clip: field(FieldType::Clip).unwrap_or_default().into(),
        holds: hands.filter_map(|(point, _)| Some((point.clone(), entity.text(point)?.into()))).collect(),
        emitter: field(FieldType::Emitter).map(String::from),
        ..Figure::new(super::sprite_of(project, art, map, entity), map.grid().centre(entity.cell) + entity.offset)
    }
}

/// As [`figure_of`], for players. Of a marker they see only what it gives off.
pub fn figure_in_play(project: &Project, art: &Art, map: &Map, id: &Id, entity: &Entity) -> Option<Figure> {
    let figure = figure_of(project, art, map, id, entity);
    if is_marker(art, entity) {
        figure.emitter.is_some().then_some(Figure { opacity: 0.0, ..figure })
    } else {
        Some(figure)
    }
}

/// Whether an entity is only for designers to see.
pub fn is_marker(art: &Art, entity: &Entity) -> bool {
    art.entity_kind(&entity.kind).is_some_and(|kind| kind.marker)
}
