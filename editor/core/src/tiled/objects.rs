//! Tiled's objects as entities, and back.

use cartouche_formats::Value as Field;
use cartouche_formats::map::tiling::{Object, Rest, Tiling};
use cartouche_formats::map::{Cell, Entity, Facing, Grid, Tile};
use cartouche_formats::pack::Tileset;
use cartouche_runtime::art::Art;
use glam::{DVec2, Vec2, dvec2};
use serde_json::{Value, json};

use super::{Table, fill_in, number, table};

/// The kinds of a shape and of a tile, where no pack has a kind of the object's class.
pub const KINDS: [&str; 2] = ["object", "tile"];
const NAME: &str = "name";
const CLASS: &str = "class";
/// In cells. A map's file holds no more.
const FARTHEST: f64 = 25_000.0;

pub fn property(name: &str, value: Value) -> Rest {
    let sort = match &value {
        Value::Bool(_) => "bool",
        Value::Number(own) if own.as_i64().is_some_and(|own| i32::try_from(own).is_ok()) => "int",
        Value::Number(_) => "float",
        Value::Object(_) => "class",
        Value::Array(_) => "list",
        _ => "string",
    };
    table(json!({ "name": name, "type": sort, "value": value }))
}

/// Gives an object each key that Tiled's JSON always has.
pub fn complete(own: &mut Rest) {
    fill_in(
        own,
        json!({ "name": "", "type": "", "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": true }),
    );
}

pub fn inherit(own: &mut Rest, mut template: Rest) {
    let mut properties = own.take_tables("properties");
    let inherited = template.take_tables("properties").into_iter();
    let inherited =
        Vec::from_iter(inherited.filter(|other| properties.iter().all(|own| own.text("name") != other.text("name"))));
    properties.extend(inherited);
    template.shift_remove("id");
    template.retain(|key, _| key != "type" || !own.contains_key(CLASS));
    fill_in(own, template.into());
    own.insert("properties".into(), properties.into());
}

/// From the point that Tiled places an object by, to its middle.
fn to_middle(size: DVec2, degrees: f32, set: Option<&Tileset>) -> DVec2 {
    let alignment = set.map_or("topleft", |set| set.tiled.text("objectalignment"));
    let part = |[low, high]: [&str; 2]| {
        if alignment.contains(low) {
            0.0
        } else if alignment.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    let anchor = if ["", "unspecified"].contains(&alignment) {
        DVec2::Y
    } else {
        dvec2(part(["left", "right"]), part(["top", "bottom"]))
    };
    DVec2::from_angle(f64::from(degrees).to_radians()).rotate((0.5 - anchor) * size)
}

fn place(pixels: DVec2, (tiling, grid): (&Tiling, Grid)) -> (Cell, Vec2) {
    let world = tiling
        .world_from_pixels(grid, pixels)
        .map(|own| if own.is_finite() { own.clamp(-FARTHEST, FARTHEST) } else { 0.0 })
        .as_vec2();
    let cell = grid.cell_at(world);
    (cell, ((world - grid.centre(cell)) * 1024.0).round() / 1024.0)
}

pub fn entity(
    mut own: Rest,
    (layer, order): (&str, u32),
    tile: Option<(Tile, &Tileset)>,
    frame: (&Tiling, Grid),
    art: &Art,
) -> Entity {
    let mut object = Object::default();
    (object.layer, object.order, object.hidden) = (layer.into(), order, own.take("visible") == false);
    (object.at, object.size) =
        (["x", "y"].map(|key| own.take_number(key)), ["width", "height"].map(|key| own.take_number(key)));
    if let Some(part) = tile.as_ref().and_then(|(tile, set)| set.part([tile.column, tile.row])) {
        object.size =
            [0, 1].map(|axis| if object.size[axis] == 0.0 { part.size[axis].into() } else { object.size[axis] });
    }
    let rotation = Some(own.take_number("rotation") as f32).filter(|own| own.is_finite()).unwrap_or_default();
    let (cell, offset) = place(
        DVec2::from(object.at) + to_middle(object.size.into(), rotation, tile.as_ref().map(|(_, set)| *set)),
        frame,
    );
    let class =
        [own.take_text("type"), own.take_text(CLASS)].into_iter().find(|own| !own.is_empty()).unwrap_or_default();
    let is_ours = art.entity_kind(&class).is_some() && !KINDS.contains(&class.as_str());
    let mut entity = Entity::new(if is_ours { &class } else { KINDS[usize::from(tile.is_some())] }, cell);
    entity = entity.with(NAME, &own.take_text("name")).with(CLASS, if is_ours { "" } else { &class });
    (entity.offset, entity.rotation) = (offset, rotation);
    // Of a property that becomes a field, only a type that its value does not tell is kept.
    let mut properties = own.take_tables("properties");
    properties.retain_mut(|own| {
        let name = own.text("name").to_owned();
        let field = own.get("value").and_then(|value| serde_json::from_value::<Field>(value.clone()).ok());
        let Some(field) = field.filter(|_| ![NAME, CLASS].contains(&name.as_str())) else { return true };
        let is_plain = own.len() == 3 && property(&name, json!(field)).text("type") == own.text("type");
        entity.fields.insert(name, field);
        own.take("value");
        !is_plain
    });
    own.extend((!properties.is_empty()).then(|| ("properties".into(), properties.into())));
    (object.tile, object.rest) = (tile.map(|(tile, _)| tile.to_string()), own);
    entity.object = Some(object.into());
    entity
}

/// The name, the class and the properties of any entity.
pub fn described(entity: &Entity) -> Rest {
    let mut own = entity.object.as_ref().map(|object| object.rest.clone()).unwrap_or_default();
    let (mut properties, kept): (Vec<Rest>, Vec<Rest>) =
        own.take_tables("properties").into_iter().partition(|own| own.contains_key("value"));
    let is_plain = KINDS.contains(&entity.kind.as_str());
    let is_attribute = |(name, value): &(&String, &Field)| {
        value.as_text().is_some() && (*name == NAME || (is_plain && *name == CLASS))
    };
    for (name, value) in entity.fields.iter().filter(|field| !is_attribute(field)) {
        let mut made = property(name, json!(value));
        let is_numeric = |sort: &str| ["int", "float", "object"].contains(&sort);
        let known = kept
            .iter()
            .find(|own| own.text("name") == name && is_numeric(own.text("type")) == is_numeric(made.text("type")));
        made.extend(known.cloned().unwrap_or_default());
        properties.push(made);
    }
    own.insert("name".into(), entity.text(NAME).unwrap_or_default().into());
    own.insert("type".into(), if is_plain { entity.text(CLASS).unwrap_or_default() } else { &entity.kind }.into());
    own.extend((!properties.is_empty()).then(|| ("properties".into(), properties.into())));
    own
}

/// The corners of an object that is a shape, in order, in the units of `Grid::centre`. A closed one ends where it began.
pub fn outline(map: &cartouche_formats::map::Map, entity: &Entity) -> Vec<Vec2> {
    let Some((object, tiling)) = entity.object.as_ref().filter(|own| own.tile.is_none()).zip(map.tiling.as_ref())
    else {
        return Vec::new();
    };
    let half = DVec2::from(object.size) / 2.0;
    let points = |key: &str| {
        Some(Vec::from_iter(
            object
                .rest
                .get(key)?
                .as_array()?
                .iter()
                .filter_map(Value::as_object)
                .map(|own| dvec2(own.number("x"), own.number("y")) - half),
        ))
    };
    let corners: Vec<DVec2> = match (points("polygon"), points("polyline")) {
        (Some(closed), _) => closed.iter().chain(closed.first()).copied().collect(),
        (_, Some(open)) => open,
        _ if half == DVec2::ZERO => Vec::new(),
        _ if object.rest.contains_key("ellipse") => {
            (0..=32).map(|step| DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 32.0) * half).collect()
        }
        _ => [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|corner| DVec2::from(corner) * half)
            .into(),
    };
    let (turn, middle) = (
        DVec2::from_angle(f64::from(entity.rotation).to_radians()) * f64::from(entity.size),
        map.grid().centre(entity.cell) + entity.offset,
    );
    corners.into_iter().map(|corner| middle + (turn.rotate(corner) * tiling.scale(map.grid())).as_vec2()).collect()
}

/// Its tile, flipped if the entity faces west.
pub fn shown_tile(entity: &Entity, object: &Object) -> Option<Tile> {
    let tile: Tile = object.tile.as_ref()?.parse().ok()?;
    Some(Tile { horizontal: tile.horizontal != (entity.facing == Facing::West), ..tile })
}

/// An object that has not been moved is written where it was, to the last digit. `shift` is taken from its place.
pub fn placed(entity: &Entity, object: &Object, set: Option<&Tileset>, frame: (&Tiling, Grid), shift: DVec2) -> Rest {
    let size = DVec2::from(object.size) * f64::from(entity.size);
    let (reach, (tiling, grid)) = (to_middle(size, entity.rotation, set), frame);
    let at = match place(DVec2::from(object.at) + reach, frame) == (entity.cell, entity.offset) {
        true => object.at.into(),
        false => {
            tiling
                .pixels_from_world(grid, (grid.centre(entity.cell) + entity.offset).as_dvec2())
                .map(|own| (own * 8.0).round() / 8.0)
                - reach
        }
    } - shift;
    let [x, y, width, height] = [at.x, at.y, size.x, size.y].map(number);
    let rotation = number(entity.rotation.to_string().parse().unwrap_or_default());
    table(json!({ "x": x, "y": y, "width": width, "height": height, "rotation": rotation, "visible": !object.hidden }))
}
