//! Battlefields that mirror the land round a cell of an adventure map.

mod deployment;
mod land;
mod lens;
mod works;

use cartouche_formats::map::{Arena, Cell, Grid, LayerId, Map, Shifted};
use cartouche_formats::pack::FieldRules;

use crate::art::{Art, DEEP_WATER, VOID};
use crate::noise;
use crate::world::walking_cost;
use lens::Lens;

/// The columns and rows of scenery at each side: enough to fill any view. Both are even, so hexes keep their shift.
const MARGIN: [u16; 2] = [10, 8];
/// The name of the rules for a biome that has none of its own.
pub const USUAL_RULES: &str = "usual";

/// Where a fight takes place.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub map: &'a Map,
    pub cell: Cell,
    /// Another number gives another field of the same character.
    pub seed: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SiteError {
    #[error("The cell {cell} lies outside the map, which is {width}×{height}.")]
    Outside { cell: Cell, width: u32, height: u32 },
    #[error("The cell {0} is in deep water, where nobody can fight.")]
    DeepWater(Cell),
    #[error("The cell {0} is void, where nobody can fight.")]
    Void(Cell),
}

/// A hex field with its deployment cells, in its scenery. Every deployment cell can be walked to from every other.
pub fn battlefield(art: &Art, site: Site<'_>) -> Result<Map, SiteError> {
    site.check(art)?;
    let rules = site.rules(art);
    let (mut map, lens) =
        mirror(art, site, &rules, Grid::HexRows(Shifted::Odd), rules.size.map(|side| side.clamp(7, 41).into()), None);
    let town = works::build(&mut map, art, &lens, &rules);
    deployment::lay_out(&mut map, art, &lens, &rules, town);
    Ok(map)
}

/// A painted battle map, ready to fight on. What it leaves to its surroundings comes from `site`, or else from its own biome.
pub fn dressed(art: &Art, layout: &Map, site: Option<Site<'_>>) -> Map {
    let (arena, [first, last]) = (layout.battle.unwrap_or_default(), layout.field());
    let middle = Cell::new(first.x.midpoint(last.x), first.y.midpoint(last.y));
    let site = site.filter(|site| site.map.contains(site.cell));
    let plain = plain(layout.get(LayerId::BIOME, middle), layout.seed());
    if first != Cell::default() {
        let mut map = layout.clone();
        site.filter(|_| arena.takes_biome)
            .into_iter()
            .for_each(|site| map.fill(LayerId::BIOME, site.map.get(LayerId::BIOME, site.cell)));
        return map;
    }
    let (is_placed, site) = (site.is_some(), site.unwrap_or(Site { map: &plain, cell: Cell::default(), seed: 0 }));
    let (rules, [across, down]) = (site.rules(art), MARGIN.map(i32::from));
    let edge = || layout.cells().filter(|cell| cell.x == 0 || cell.y == 0 || cell.x == last.x || cell.y == last.y);
    // A layout with water all round it, such as a ship, has the shores of wherever it is.
    let is_afloat = is_placed && edge().all(|cell| land::is_wet(layout, cell));
    let mut rim: Vec<u8> = edge().map(|cell| layout.level(cell)).collect();
    rim.sort_unstable();
    let (mut around, lens) =
        mirror(art, site, &rules, layout.grid(), [layout.width(), layout.height()], Some(rim[rim.len() / 2]));
    works::build(&mut around, art, &lens, &rules);

    // Reframing carries the layout's edges outward, so a river or a road that leaves the field runs on through the scenery.
    let mut map = layout.reframed(Cell::new(-across, -down), around.width(), around.height()).detached();
    map.battle = around.battle;
    map.sky = if is_placed { around.sky.clone() } else { layout.sky.clone() };
    for cell in around.cells() {
        let is_field = around.is_in_field(cell);
        let is_ashore = is_afloat
            && layout
                .grid()
                .distance(cell, Cell::new(cell.x.clamp(across, across + last.x), cell.y.clamp(down, down + last.y)))
                > 1
            && !land::is_wet(&around, cell);
        let runs_on = crate::art::SHARED_GROUNDS.contains(&&**map.get(LayerId::GROUND, cell)) && !is_ashore;
        if (!is_field && !runs_on) || (arena.takes_biome && is_placed) {
            map.set(LayerId::BIOME, cell, around.get(LayerId::BIOME, cell));
        }
        if !is_field && !runs_on {
            [LayerId::GROUND, LayerId::HEIGHT, LayerId::COVER]
                .into_iter()
                .for_each(|layer| drop(map.set(layer, cell, around.get(layer, cell))));
        }
    }
    for (id, entity) in around.entities() {
        if walking_cost(&map, art, entity.cell).is_some() && map.entity(id).is_none() {
            map.replace_entity(id, Some(entity.clone()));
        }
    }
    map
}

/// One cell of level land in a biome, to stand for surroundings of that biome alone.
pub fn plain(biome: &str, seed: u32) -> Map {
    let mut map = Map::new(Grid::Square, 1, 1, seed);
    map.fill(LayerId::BIOME, biome);
    map
}

/// The land alone, for a field of `size`. The site's own height becomes `level`.
fn mirror<'a>(
    art: &Art,
    site: Site<'a>,
    rules: &FieldRules,
    grid: Grid,
    size: [u32; 2],
    level: Option<u8>,
) -> (Map, Lens<'a>) {
    let seed = noise::hash(site.cell.x, site.cell.y, noise::hash(site.seed as i32, 0, site.map.seed()));
    let mut map = Map::new(grid, size[0] + 2 * u32::from(MARGIN[0]), size[1] + 2 * u32::from(MARGIN[1]), seed);
    let mut arena = Arena::default();
    arena.margin = MARGIN;
    (map.battle, map.sky) = (Some(arena), site.map.sky.clone());
    let lens = Lens::new(site, &map);
    land::paint(&mut map, art, &lens, rules, level.unwrap_or(land::USUAL_LEVEL));
    (map, lens)
}

impl Site<'_> {
    pub(crate) fn check(&self, art: &Art) -> Result<(), SiteError> {
        let (cell, is_open) = (self.cell, walking_cost(self.map, art, self.cell).is_some());
        match &**self.map.get(LayerId::GROUND, cell) {
            _ if !self.map.contains(cell) => {
                Err(SiteError::Outside { cell, width: self.map.width(), height: self.map.height() })
            }
            DEEP_WATER if !is_open => Err(SiteError::DeepWater(cell)),
            VOID if !is_open => Err(SiteError::Void(cell)),
            _ => Ok(()),
        }
    }

    fn rules(&self, art: &Art) -> FieldRules {
        let all = &art.definitions().battlefields;
        all.get(&**self.map.get(LayerId::BIOME, self.cell)).or(all.get(USUAL_RULES)).cloned().unwrap_or_default()
    }
}

/// An id that is the same each time, so that a seed gives the same file.
fn id_at(map: &Map, cell: Cell, purpose: u32) -> cartouche_formats::Id {
    format!(
        "f{:07x}",
        (noise::hash(0, purpose as i32, map.seed()) << 14 | (cell.y * 128 + cell.x) as u32 & 0x3fff) & 0xfff_ffff
    )
    .as_str()
    .into()
}
