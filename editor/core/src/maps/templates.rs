//! Saved stamps, and templates: stamps of one entity, whose instances can be brought up to date.

use std::collections::BTreeSet;

use cartouche_formats::map::{Entity, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Id, Project};
use cartouche_runtime::art::Art;

use super::Stamp;
use crate::operations::claim;
use crate::{Edit, EditError};

/// The field in which an instance names its template.
pub const TEMPLATE_FIELD: &str = "template";

/// The edit that adds a stamp to the project.
pub fn save_stamp(project: &Project, name: &str, stamp: &Stamp) -> Result<Edit, EditError> {
    Ok(Edit::File { file: claim(project, name, FilePath::stamp(name))?, document: Some(stamp.map().clone().into()) })
}

/// The entity of a stamp that is a template.
pub fn only_entity(stamp: &Map) -> Option<(&Id, &Entity)> {
    stamp.entities().next().filter(|_| stamp.entities().count() == 1 && Stamp::new(stamp).is_landless())
}

/// The edits that make a template like `model`, and its instances on every map too, except where they have values of their own.
pub fn update(project: &Project, art: &Art, name: &str, model: &Entity) -> Result<Vec<Edit>, EditError> {
    let file = FilePath::stamp(name);
    let template = project.document(&file).and_then(|document| only_entity(document.map()?));
    let (id, old) = template.ok_or_else(|| EditError::Refused(format!("There is no template called “{name}”.")))?;
    let fields: BTreeSet<&String> =
        old.fields.keys().chain(model.fields.keys()).filter(|field| *field != TEMPLATE_FIELD).collect();
    let follow = |file: FilePath, id: &Id, entity: &Entity, map: Option<&Map>| {
        let mut new = entity.clone();
        for &field in fields.iter().filter(|&&field| entity.fields.get(field) == old.fields.get(field)) {
            new.fields.remove(field);
            // A reference holds only on the map that has its target.
            let is_reference =
                art.entity_kind(&model.kind).and_then(|kind| kind.fields.get(field)) == Some(&FieldType::Entity);
            let holds = |target: &str| !is_reference || map.is_none_or(|map| map.entity(&target.into()).is_some());
            let value = model.fields.get(field).filter(|value| value.as_text().is_none_or(holds));
            new.fields.extend(value.map(|value| (field.clone(), value.clone())));
        }
        new.size = if entity.size == old.size { model.size } else { entity.size };
        new.rotation = if entity.rotation == old.rotation { model.rotation } else { entity.rotation };
        new.variant = if entity.variant == old.variant { model.variant } else { entity.variant };
        Edit::Entity { file, id: id.clone(), entity: Some(new) }
    };
    let mut edits = vec![follow(file, id, old, None)];
    for (own, map) in project.maps() {
        let instances = map.entities().filter(|(_, entity)| entity.text(TEMPLATE_FIELD) == Some(name));
        edits.extend(instances.map(|(id, entity)| follow(FilePath::map(own), id, entity, Some(map))));
    }
    Ok(edits)
}
