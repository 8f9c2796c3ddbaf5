//! Merges two people's edits to one map: cell by cell, entity by entity and field by field.

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_formats::Id;
use cartouche_formats::map::tiling::Tiling;
use cartouche_formats::map::{BLANK, Cell, Entity, LayerId, Map};
use cartouche_runtime::world::name_of;
use indexmap::IndexSet;

/// How many of a layer's clashing cells are named.
const MOST_CELLS_NAMED: usize = 12;
/// To find where a resized map lies on the old one: the most places that are tried, and cells that are compared at each.
const MOST_PLACES: i32 = 4096;
const MOST_SAMPLES: usize = 1024;

pub struct Merged {
    /// Where the two clash, it has ours.
    pub map: Map,
    pub clashes: Vec<String>,
}

/// The one that has changed; `None` if both have, and differ.
fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

struct Clashes(Vec<String>);

impl Clashes {
    fn settle<T: PartialEq + Clone>(&mut self, what: &str, all: [T; 3]) -> T {
        let ours = all[1].clone();
        pick(all).unwrap_or_else(|| {
            self.0.push(format!("Both changed {what}."));
            ours
        })
    }
}

pub fn merge(base: &Map, ours: &Map, theirs: &Map) -> Merged {
    let mut clashes = Clashes(Vec::new());
    let Some(maps) = align([base, ours, theirs], &mut clashes) else {
        let clash = "Both edited the map, and it is not clear where its new edges lie, so nothing of theirs was taken.";
        return Merged { map: ours.clone(), clashes: vec![clash.into()] };
    };
    let (all, mut map) = (maps.each_ref(), maps[1].clone());
    map.set_seed(clashes.settle("the seed", all.map(Map::seed)));
    map.sky.hour = clashes.settle("the hour", all.map(|own| own.sky.hour));
    map.sky.weather = clashes.settle("the weather", all.map(|own| own.sky.weather.clone()));
    map.music = clashes.settle("the music", all.map(|own| own.music.clone()));
    map.sight = clashes.settle("the fog of war", all.map(|own| own.sight));
    map.battle = clashes.settle("the battle's settings", all.map(|own| own.battle));
    map.room = clashes.settle("the room's settings", all.map(|own| &own.room)).clone();
    map.level = clashes.settle("what the level is built from", all.map(|own| &own.level)).clone();
    map.tiling = tiling(all.map(|own| own.tiling.as_ref()), &mut clashes);
    layers(&mut map, all, &mut clashes);
    for id in BTreeSet::from_iter(all.iter().flat_map(|own| own.entities().map(|(id, _)| id))) {
        map.replace_entity(id, entity(id, all.map(|own| own.entity(id)), &mut clashes));
    }
    Merged { map, clashes: clashes.0 }
}

/// All three in one frame. `None` if both have resized it, and not alike, or a resizing cannot be placed.
fn align(all: [&Map; 3], clashes: &mut Clashes) -> Option<[Map; 3]> {
    let frame = |map: &Map| (map.grid(), map.width(), map.height());
    let ([base, ours, theirs], wanted) = (all, pick(all.map(frame))?);
    if frame(base) == wanted || (ours == theirs) {
        return Some(if ours == theirs { [ours, ours, ours] } else { all }.map(Map::clone));
    }
    let corners = IndexSet::<Option<Cell>>::from_iter(
        [ours, theirs].into_iter().filter(|own| frame(own) == wanted).map(|own| corner(base, own)),
    );
    let corner = corners[0].filter(|_| corners.len() == 1)?;
    let moved = |map: &Map| if frame(map) == wanted { map.clone() } else { map.reframed(corner, wanted.1, wanted.2) };
    let maps = all.map(moved);
    if let Some(other) = [ours, theirs].into_iter().find(|own| frame(own) != wanted) {
        let is_cut_off = |cell: &Cell| !maps[0].contains(Cell::new(cell.x - corner.x, cell.y - corner.y));
        let is_edited = |cell: &Cell| {
            other.layers().any(|(_, layer)| {
                base.find_layer(layer.name()).map_or(BLANK, |id| base.get(id, *cell)) != &**layer.get(*cell)
            })
        };
        let added = other.entities().filter(|(id, _)| base.entity(id).is_none()).map(|(_, own)| own.cell);
        let lost = other.cells().filter(is_cut_off).filter(is_edited).chain(added.filter(is_cut_off)).count();
        clashes.0.extend((lost > 0).then(|| format!("One side cut off cells that the other edited: {lost} of them.")));
    }
    Some(maps)
}

/// The cell of `base` at which `resized` begins, if one place fits better than any other.
fn corner(base: &Map, resized: &Map) -> Option<Cell> {
    let shifts = base.entities().filter_map(|(id, old)| {
        resized.entity(id).map(|new| Cell::new(old.cell.x - new.cell.x, old.cell.y - new.cell.y))
    });
    let shifts = Vec::from_iter(shifts);
    let [across, down] =
        [[base.width(), resized.width()], [base.height(), resized.height()]].map(|[old, new]| old as i32 - new as i32);
    let between = |change: i32| {
        (change.min(0)..=change.max(0)).take(if (across.abs() + 1) * (down.abs() + 1) > MOST_PLACES {
            0
        } else {
            usize::MAX
        })
    };
    let places = between(down)
        .flat_map(|y| between(across).map(move |x| Cell::new(x, y)))
        .chain(shifts.iter().copied().take(64));
    let samples = Vec::from_iter(base.cells().step_by(((base.width() * base.height()) as usize / MOST_SAMPLES) | 1));
    let shared = Vec::from_iter(base.layers().filter_map(|(id, layer)| Some((id, resized.find_layer(layer.name())?))));
    let misfit = |corner: Cell| {
        let moved = samples
            .iter()
            .map(|&old| (old, Cell::new(old.x - corner.x, old.y - corner.y)))
            .filter(|(_, new)| resized.contains(*new));
        let cells =
            moved.filter(|&(old, new)| shared.iter().any(|&(a, b)| base.get(a, old) != resized.get(b, new))).count();
        cells + 8 * shifts.iter().filter(|own| **own != corner).count()
    };
    let fits_grid = |corner: &Cell| Map::new(base.grid(), 1, 1, 0).reframed(*corner, 1, 1).grid() == resized.grid();
    let mut scored =
        Vec::from_iter(IndexSet::<Cell>::from_iter(places).into_iter().filter(fits_grid).map(|own| (misfit(own), own)));
    scored.sort();
    scored.first().filter(|(best, _)| scored.get(1).is_none_or(|(next, _)| next > best)).map(|(_, corner)| *corner)
}

fn tiling(all: [Option<&Arc<Tiling>>; 3], clashes: &mut Clashes) -> Option<Arc<Tiling>> {
    let ([Some(base), Some(ours), Some(theirs)], None) = (all, pick(all)) else {
        return clashes.settle("what the map keeps of Tiled", all).cloned();
    };
    let keys = |tiling: &Tiling| Vec::from_iter(tiling.layers.iter().map(|own| own.key.clone()));
    let all = [base, ours, theirs].map(|own| &**own);
    let lead = if clashes.settle("the list of layers", all.map(keys)) == keys(ours) { ours } else { theirs };
    let mut merged = Tiling::clone(ours);
    merged.rest = clashes.settle("the map's properties from Tiled", all.map(|own| &own.rest)).clone();
    merged.tilesets = IndexSet::<String>::from_iter([&*ours.tilesets, &theirs.tilesets].concat()).into_iter().collect();
    merged.templates.extend(theirs.templates.clone());
    merged.layers.clone_from(&lead.layers);
    for own in &mut merged.layers {
        if let [Some(base), Some(ours), Some(theirs)] =
            all.map(|tiling| tiling.layers.iter().find(|other| other.key == own.key))
        {
            *own = clashes.settle(&format!("the settings of the layer {}", own.key), [base, ours, theirs]).clone();
        }
    }
    Some(merged.into())
}

fn layers(map: &mut Map, all: [&Map; 3], clashes: &mut Clashes) {
    let names = all.map(|own| Vec::from_iter(own.layers().map(|(_, layer)| layer.name())));
    let is_reordered = |side: usize| {
        !names[side]
            .iter()
            .filter(|own| names[0].contains(own))
            .eq(names[0].iter().filter(|own| names[side].contains(own)))
    };
    let lead = if is_reordered(2) && !is_reordered(1) { [2, 1] } else { [1, 2] };
    let added: Vec<LayerId> = map.layers().map(|(id, _)| id).filter(|id| !id.is_standard()).collect();
    for last in added.into_iter().rev() {
        map.remove_layer(last);
    }
    for name in IndexSet::<&str>::from_iter(lead.iter().flat_map(|&side| names[side].iter().copied())) {
        let own = all.map(|map| Some(map.layer(map.find_layer(name)?)));
        let own = match own {
            [Some(old), None, Some(kept)] | [Some(old), Some(kept), None] if kept == old => continue,
            [Some(_), None, kept @ Some(_)] | [Some(_), kept @ Some(_), None] => {
                clashes.0.push(format!("One side removed the layer {name}, and the other painted in it. It is kept."));
                [None, kept, None]
            }
            own => own,
        };
        let id: LayerId = map.add_layer(
            name,
            clashes.settle(&format!("the sheet of the layer {name}"), own.map(|own| own?.sheet())).cloned(),
        );
        let mut cells: Vec<Cell> = Vec::new();
        for cell in map.cells().take(if id.is_standard() && own[0] == own[2] { 0 } else { usize::MAX }) {
            let values = own.map(|layer| layer.map_or(BLANK, |layer| layer.get(cell)));
            cells.extend(pick(values).is_none().then_some(cell));
            map.set(id, cell, pick(values).unwrap_or(values[1]));
        }
        if !cells.is_empty() {
            let named = Vec::from_iter(cells.iter().take(MOST_CELLS_NAMED).map(|cell| format!("({cell})"))).join(" ");
            let more = cells
                .len()
                .checked_sub(MOST_CELLS_NAMED + 1)
                .map(|more| format!(" and {} more", more + 1))
                .unwrap_or_default();
            clashes.0.push(format!("Both painted the {name} layer at {named}{more}."));
        }
    }
}

fn entity(id: &Id, all: [Option<&Entity>; 3], clashes: &mut Clashes) -> Option<Entity> {
    if let Some(picked) = pick(all) {
        return picked.cloned();
    }
    let kept = all[1].or(all[2])?;
    let who = format!("{} ({id}) at ({})", name_of(kept), kept.cell);
    let [Some(base), Some(ours), Some(theirs)] = all else {
        clashes.0.push(if all[0].is_some() {
            format!("One side removed {who}, and the other changed it. It is kept.")
        } else {
            format!("Both added {who}.")
        });
        return Some(kept.clone());
    };
    let (all, mut own, of) = ([base, ours, theirs], ours.clone(), |what: &str| format!("the {what} of {who}"));
    own.kind = clashes.settle(&of("kind"), all.map(|own| &own.kind)).clone();
    (own.cell, own.offset) = clashes.settle(&of("place"), all.map(|own| (own.cell, own.offset)));
    own.facing = clashes.settle(&of("facing"), all.map(|own| own.facing));
    own.size = clashes.settle(&of("size"), all.map(|own| own.size));
    own.rotation = clashes.settle(&of("rotation"), all.map(|own| own.rotation));
    own.variant = clashes.settle(&of("variant"), all.map(|own| own.variant));
    own.object = clashes.settle(&of("shape"), all.map(|own| &own.object)).clone();
    let fields = BTreeSet::from_iter(all.iter().flat_map(|own| own.fields.keys())).into_iter();
    own.fields = fields
        .filter_map(|name| {
            Some((
                name.clone(),
                clashes.settle(&of(&format!("field “{name}”")), all.map(|own| own.fields.get(name)))?.clone(),
            ))
        })
        .collect();
    Some(own)
}
