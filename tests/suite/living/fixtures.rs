//! A set of rooms and a field to fight on, for the tests and the benchmarks.

use std::path::Path;

use cartouche_formats::map::room::{Connector, Place, Room, Storey};
use cartouche_formats::map::{Cell, Entity, Facing, Grid, LayerId, Map};
use cartouche_formats::{FilePath, Value, disk};

const MANIFEST: &str = r#"format = 1
name = "Trial"
start = { map = "field", army = "ours" }
spawns.clutter = { barrel = 3, bones = 1, nothing = 1 }
spawns.guards = { theirs = 1 }
"#;
const ITEMS: [&str; 3] = ["red_key", "blue_key", "coin"];

pub fn write(folder: &Path, maps: impl IntoIterator<Item = (String, Map)>, story: &str) -> Result<(), disk::DiskError> {
    let items = ITEMS
        .iter()
        .enumerate()
        .map(|(index, own)| format!("title: Item{index}\nkind: item\n---\n<<declare ${own} = 0>>\n===\n"));
    disk::write(&folder.join("cartouche.toml"), MANIFEST.as_bytes())?;
    disk::write(&folder.join("story/main.yarn"), (String::from_iter(items) + story).as_bytes())?;
    armies(folder, [6, 4], "")?;
    maps.into_iter().try_for_each(|(name, map)| disk::write(&FilePath::map(&name).under(folder), map.text().as_bytes()))
}

/// So many of the units `our` and `their`, which are militia with the keys that are `given`.
pub fn armies(folder: &Path, [ours, theirs]: [u16; 2], given: &str) -> Result<(), disk::DiskError> {
    let given = if given.is_empty() { "units.our = { health = 12 }\nunits.their = { health = 8 }" } else { given };
    let text = format!(
        "format = 1\n{given}\narmies.ours.stacks = [{{ unit = \"our\", count = {ours} }}]\narmies.theirs.stacks = [{{ unit = \"their\", count = {theirs} }}]\n"
    );
    disk::write(&folder.join("packs/own/pack.toml"), text.as_bytes())
}

/// Open grass with a start, and entities by their ids.
pub fn meadow(side: u32, start: Cell, entities: impl IntoIterator<Item = (&'static str, Entity)>) -> Map {
    let mut map = Map::new(Grid::Square, side, side, 1);
    for (id, entity) in entities.into_iter().chain([("start", Entity::new("start", start))]) {
        map.replace_entity(&id.into(), Some(entity));
    }
    map
}

pub fn skirmishers(cell: Cell) -> Entity {
    let mut entity = Entity::new("encounter", cell).with("army", "theirs");
    entity.fields.insert("skirmish".into(), Value::Bool(true));
    entity
}

/// A walled room of 9 × 9. Each word of `doors` is a wall's letter, and then `l` or `r` for a place off the centre,
/// `^` for the middle height, or `v` for a high vent.
pub fn room(doors: &str, tag: &str) -> Map {
    let (mut map, mut room) = (Map::new(Grid::Square, 9, 9, 1), Room::default());
    map.fill(LayerId::HEIGHT, "1");
    map.cells()
        .filter(|cell| cell.x % 8 == 0 || cell.y % 8 == 0)
        .for_each(|cell| _ = map.set(LayerId::COVER, cell, "wall"));
    for word in doors.split_whitespace() {
        let has = |letter: char| word[1..].contains(letter);
        let connector = Connector {
            wall: Facing::ALL["nesw".find(&word[..1]).unwrap_or(0)],
            place: Place::ALL[1 + usize::from(has('r')) - usize::from(has('l'))],
            height: Storey::ALL[usize::from(has('^')) + 2 * usize::from(has('v'))],
            kind: if has('v') { "vent" } else { "door" }.into(),
        };
        let (cell, level) = (connector.cell(&map), connector.height.level());
        if !has('v') {
            map.set(LayerId::COVER, cell, "none");
            map.set(LayerId::HEIGHT, cell, &level.to_string());
            let inside = Grid::Square.cell_at(Grid::Square.centre(cell) - connector.wall.way());
            map.set(LayerId::HEIGHT, inside, &level.min(2).to_string());
        }
        room.connectors.push(connector);
    }
    for (id, table, x, y) in [("a", "clutter", 2, 3), ("b", "clutter", 4, 1), ("c", "guards", 2, 6)] {
        map.replace_entity(&id.into(), Some(Entity::new("spawn", Cell::new(x, y)).with("table", table)));
    }
    (room.rotates, room.mirrors, room.tags) = (true, true, Vec::from_iter(tag.split_whitespace().map(String::from)));
    map.room = Some(room.into());
    map
}

/// With doors off the centre and upstairs, and vents.
pub fn rooms() -> Vec<(String, Map)> {
    let plain =
        ["n", "nl", "n^", "n s", "n e", "n e s", "n e s w", "nl s", "nl er", "n^ s", "n^ e^ w", "n ev", "n s wv"];
    let all = plain.map(|own| (own, "")).into_iter().chain([("n e", "start"), ("s", "objective")]);
    let mut cap = room("nv", "");
    cap.fill(LayerId::COVER, "wall");
    ["a", "b", "c"].into_iter().for_each(|id| _ = cap.replace_entity(&id.into(), None));
    let named = all.map(|(doors, tag)| (format!("{tag} {}", doors.replace('^', "u")).trim().into(), room(doors, tag)));
    named.chain([("cap".into(), cap), ("field".into(), meadow(8, Cell::new(1, 1), []))]).collect()
}
