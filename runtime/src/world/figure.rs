//! Entities as the renderer's figures.

use cartouche_formats::map::{Entity, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{Id, Project};
use glam::{DVec2, Vec2};

use super::SPRITE_FIELD;
use crate::art::Art;
use crate::render::{Figure, Flat};

/// How an entity is drawn. Unless it names a variant, its id picks one, so it keeps its look when it is moved.
#[doc(hidden)]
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
    let shape = entity.object.as_ref().filter(|own| own.tile.is_none() && is_marker(art, entity));
    let pin = shape.map(|own| !own.hidden && map.finish(&own.layer).is_none_or(|(_, finish)| finish.tint[3] > 0.0));
    let to_middle = super::plan(art, entity).map_or(Vec2::ZERO, |[middle, _]| middle);
    Figure {
        variant: entity.variant.unwrap_or_else(|| id.lot()),
        facing: entity.facing,
        // A shape from Tiled has a small pin, and none while its layer is hidden.
        size: if pin.is_some() { 0.5 } else { entity.size },
        opacity: if pin == Some(false) { 0.0 } else { 1.0 },
        rotation: entity.rotation,
        team: field(FieldType::Colour).and_then(|colour| colour.parse().ok()).or(of_faction).or(of_side),
        clip: field(FieldType::Clip).unwrap_or_default().into(),
        holds: hands.filter_map(|(point, _)| Some((point.clone(), entity.text(point)?.into()))).collect(),
        emitter: field(FieldType::Emitter).map(String::from),
        flat: flat_of(map, entity),
        ..Figure::new(
            super::sprite_of(project, art, map, entity),
            map.grid().centre(entity.cell) + entity.offset + to_middle,
        )
    }
}

fn flat_of(map: &Map, entity: &Entity) -> Option<Flat> {
    let object = entity.object.as_ref()?;
    let (tile, size) = (object.tile.as_ref()?.parse().ok()?, DVec2::from(object.size));
    let scale =
        map.tiling.as_ref().map_or(DVec2::splat(size.max_element().max(1.0).recip()), |own| own.scale(map.grid()));
    let mut flat =
        Flat { tile, size: (size * scale).as_vec2(), shift: Vec2::ZERO, depth: (u32::MAX, 0), tint: [1.0; 4] };
    if let Some((stratum, finish)) = map.finish(&object.layer) {
        let is_by_index = stratum.rest.get("draworder").is_some_and(|own| own == "index");
        let foot = (map.grid().centre(entity.cell) + entity.offset).y + flat.size.y * entity.size / 2.0;
        let row = if is_by_index { 0 } else { (foot * 256.0).round() as i64 };
        (flat.shift, flat.tint) = (finish.offset * scale.as_vec2(), finish.tint);
        flat.depth = (finish.depth, (row << 24) + i64::from(object.order));
    }
    flat.tint[3] *= f32::from(!object.hidden);
    Some(flat)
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

/// Unseen figures that give off the fire and the smoke of an entity that burns.
pub fn flames(art: &Art, figure: &Figure, entity: &Entity) -> Vec<Figure> {
    if entity.fields.get(super::BURNING_FIELD) != Some(&cartouche_formats::Value::Bool(true)) {
        return Vec::new();
    }
    let reach = super::plan(art, entity).map_or(Vec2::splat(0.3), |[_, reach]| reach);
    let source = |index: u32, emitter: &str, offset: Vec2, size: f32| Figure {
        variant: figure.variant.wrapping_add(index),
        opacity: 0.0,
        size,
        emitter: Some(emitter.into()),
        ..Figure::new(&figure.sprite, figure.position + offset)
    };
    let count = (reach.x * 2.0).ceil() as u32;
    let along = |index: u32| {
        Vec2::new((index as f32 + 0.5) / count as f32 * 1.6 - 0.8, 0.15 + 0.5 * (index % 2) as f32) * reach
    };
    let blazes = (0..count).map(|index| source(index, "blaze", along(index), 0.7 + reach.x * 0.35));
    blazes.chain([source(count, "pall", Vec2::NEG_Y * 0.1, 0.7 + reach.x * 0.3)]).collect()
}

/// Whether an entity is only for designers to see.
#[doc(hidden)]
pub fn is_marker(art: &Art, entity: &Entity) -> bool {
    art.entity_kind(&entity.kind).is_some_and(|kind| kind.marker)
}
