//! Entities as the renderer's figures.

use cartouche_formats::map::{Entity, Facing, Map};
use cartouche_formats::{Id, Project};

use crate::art::Art;
use crate::render::Figure;

/// How an entity is drawn. Its id picks the variant, so it keeps its look when it is moved.
pub fn figure_of(project: &Project, art: &Art, map: &Map, id: &Id, entity: &Entity) -> Figure {
    Figure {
        sprite: super::sprite_of(project, art, map, entity).into(),
        variant: id.as_str().bytes().map(u32::from).sum(),
        position: map.grid().centre(entity.cell),
        lift: 0.0,
        flipped: entity.facing == Facing::West,
        opacity: 1.0,
        highlight: 0.0,
    }
}

/// Whether an entity is only for designers to see.
pub fn is_marker(art: &Art, entity: &Entity) -> bool {
    art.entity_kind(&entity.kind).is_some_and(|kind| kind.marker)
}
