//! The stamps that every project has: a village, a farm and a fort. Each takes the biome and the height that it is laid on.

use std::sync::LazyLock;

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Grid, LayerId, Map};
use cartouche_runtime::art::ROAD;

use super::stamp::SHAPE;
use super::{PLAIN_LEVEL, Stamp};

const VILLAGE: &str = "
   ...C...
 .h...=...h.
......=......
.h..I.=.S..h.
......=l.....
=============
....w.=......
 .h...=.M.h.
 ...h.=.....
  ....=...";

const FARM: &str = r#"
.B..h..m.
.........
=========
..y.=..c.
+++.=.+++
+"".=.""+
+"".=.""+
++++=++++"#;

const FORT: &str = "
#########
#...K...#
#...=...#
#.S.=.w.#
#...=...#
#.b.=.b.#
#...=...#
####G####
   .=.";

#[rustfmt::skip]
const KINDS: [(char, &str); 13] = [
    ('B', "barn"), ('C', "chapel"), ('I', "inn"), ('K', "keep"), ('M', "market"), ('S', "smithy"), ('b', "banner"),
    ('c', "cart"), ('h', "house"), ('l', "lamp"), ('m', "mill"), ('w', "well"), ('y', "haystack"),
];
const COVERS: [(char, &str); 4] = [('"', "crops"), ('+', "fence"), ('#', "wall"), ('G', "gateway")];

pub static SETTLEMENTS: LazyLock<[(&str, Stamp); 3]> =
    LazyLock::new(|| [("Village", VILLAGE), ("Farm", FARM), ("Fort", FORT)].map(|(name, plan)| (name, stamp(plan))));

/// A space is no part of it, `=` is road, and `.` is cleared ground.
fn stamp(plan: &str) -> Stamp {
    let rows = Vec::from_iter(plan.lines().skip(1));
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(1);
    let mut map = Map::new(Grid::Square, width as u32, rows.len() as u32, 0);
    map.fill(LayerId::HEIGHT, &PLAIN_LEVEL.to_string());
    let shape = map.add_layer(SHAPE, None);
    let signs =
        (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, sign)| (Cell::new(x, y), sign)));
    for (cell, sign) in signs.filter(|(_, sign)| *sign != ' ') {
        let meaning = |legend: &[(char, &'static str)]| legend.iter().find(|own| own.0 == sign).map(|own| own.1);
        map.set(shape, cell, "1");
        matches!(sign, '=' | 'G').then(|| map.set(LayerId::GROUND, cell, ROAD));
        meaning(&COVERS).map(|cover| map.set(LayerId::COVER, cell, cover));
        if let Some(kind) = meaning(&KINDS) {
            map.replace_entity(&Id::from(&*format!("{kind}-{}-{}", cell.x, cell.y)), Some(Entity::new(kind, cell)));
        }
    }
    Stamp::of_layers(&map, &["ground", "cover"])
}
