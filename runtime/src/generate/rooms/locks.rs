//! Bars the way to the objective, and leaves each key where it is reached before its lock.

use std::collections::{BTreeSet, HashMap, HashSet};

use cartouche_formats::map::room::Level;
use cartouche_formats::map::{Cell, Entity, Facing, Grid};

use super::RoomError;
use super::assemble::Site;
use super::furnish::{KEY_KIND, LOCK_KIND};
use super::layout::Layout;
use crate::knowledge::words;
use crate::world::{NEEDS_FIELD, SPRITE_FIELD};

/// The rooms on the way to the objective that are entered by one door which nothing goes round, each with that door's cell and wall.
fn narrows(site: &Site<'_>, layout: &Layout) -> Vec<(usize, Cell, Facing)> {
    let mut way =
        Vec::from_iter(std::iter::successors(layout.objective, |&own| (own > 0).then(|| layout.parents[own])));
    way.reverse();
    let places = HashMap::<usize, usize>::from_iter(way.iter().enumerate().map(|(place, &room)| (room, place)));
    let (mut seen, mut farthest, mut found) = (HashSet::<usize>::from_iter(way.iter().copied()), 0, Vec::new());
    for (place, pair) in way.windows(2).enumerate() {
        let mut pending = vec![pair[0]];
        while let Some(room) = pending.pop() {
            for &(next, _) in layout.links[room].iter().filter(|(next, _)| [room, *next] != *pair) {
                farthest = farthest.max(places.get(&next).copied().unwrap_or(0));
                pending.extend(seen.insert(next).then_some(next));
            }
        }
        let (lot, back) = (&site.lots[pair[1]], layout.links[pair[1]].iter().find(|(next, _)| *next == pair[0]));
        let floor = &lot.room.floor;
        let connectors = floor.map.room.iter().flat_map(|room| &room.connectors).filter(|own| floor.is_open(own));
        let wall = back.map_or(Facing::North, |(_, side)| Facing::ALL[*side]);
        let doors = Vec::from_iter(connectors.filter(|own| Facing::along(lot.outer_way(own.wall.way())) == wall));
        if let ([door], true) = (&doors[..], farthest <= place) {
            found.push((pair[1], door.cell(floor.map), wall));
        }
    }
    found
}

pub(super) fn lock(site: &mut Site<'_>, level: &Level, layout: &Layout) -> Result<(), RoomError> {
    let (narrows, count) = (narrows(site, layout), level.keys.len());
    if let Some(key) = level.keys.get(narrows.len()) {
        return Err(RoomError::NoLock(words(key)));
    }
    for (index, key) in level.keys.iter().enumerate() {
        // The last lock bars the last narrow, and the others share the way out evenly.
        let (room, cell, wall) = narrows[(index + 1) * narrows.len() / count - 1];
        let sprite = if matches!(wall, Facing::East | Facing::West) { "portcullis-side" } else { "" };
        site.lots[room].add("lock", Entity::new(LOCK_KIND, cell).with(NEEDS_FIELD, key).with(SPRITE_FIELD, sprite));
    }
    hide_keys(site, level, layout)
}

/// Walks the level as a player would. Wherever that stops at locks with no key, one is left in the rooms behind.
/// A lock whose key no room gives, and that is not the level's, is the story's to open.
fn hide_keys(site: &mut Site<'_>, level: &Level, layout: &Layout) -> Result<(), RoomError> {
    let (mut floor, mut locks, mut gifts) =
        (HashMap::new(), HashMap::<Cell, String>::new(), HashMap::<Cell, String>::new());
    for lot in &site.lots {
        for entity in lot.room.entities.values() {
            locks.extend(entity.text(NEEDS_FIELD).map(|item| (lot.outer(entity.cell), item.into())));
            gifts.extend(site.build.gift_of(entity).map(|item| (lot.outer(entity.cell), item.into())));
        }
    }
    let rooms =
        site.build.project.maps().filter(|(_, map)| map.room.as_ref().is_some_and(|room| room.set == level.set));
    let given = rooms.flat_map(|(_, map)| map.entities()).filter_map(|(_, own)| site.build.gift_of(own));
    let ours = HashSet::<&str>::from_iter(given.chain(level.keys.iter().map(String::as_str)));
    locks.retain(|_, item| ours.contains(item.as_str()));
    for (index, lot) in site.lots.iter().enumerate().filter(|_| !locks.is_empty()) {
        floor.extend(
            lot.room.floor.cells.iter().map(|&cell| (lot.outer(cell), (index, lot.room.floor.map.level(cell)))),
        );
    }
    let mut pending = Vec::from_iter(site.start().filter(|cell| floor.contains_key(cell)));
    let (mut reached, mut held) = (HashSet::<Cell>::from_iter(pending.clone()), HashSet::<String>::new());
    let (mut barred, mut entered, mut opened) = (BTreeSet::<Cell>::new(), indexmap::IndexMap::<usize, usize>::new(), 0);
    loop {
        while let Some(cell) = pending.pop() {
            let (room, height) = floor[&cell];
            entered.entry(room).or_insert(opened);
            held.extend(gifts.get(&cell).cloned());
            for next in Grid::Square
                .neighbours(cell)
                .filter(|next| floor.get(next).is_some_and(|own| own.1.abs_diff(height) <= 1))
            {
                match locks.contains_key(&next) {
                    _ if reached.contains(&next) => {}
                    true => _ = barred.insert(next),
                    false => pending.extend(reached.insert(next).then_some(next)),
                }
            }
        }
        // Rooms with open edges can let the party round a lock.
        if let Some(key) = level
            .keys
            .iter()
            .find(|key| !held.contains(*key))
            .filter(|_| layout.objective.is_some_and(|own| entered.contains_key(&own)))
        {
            return Err(RoomError::NoLock(words(key)));
        }
        let Some(&lock) = barred.iter().find(|cell| held.contains(&locks[*cell])).or(barred.first()) else {
            return Ok(());
        };
        let item = &locks[&lock];
        if held.insert(item.clone()) {
            let (gate, mut rooms) = (site.lots[floor[&lock].0].piece.at, Vec::from_iter(entered.iter()));
            rooms.sort_by_cached_key(|&(&room, &zone)| {
                let is_bare_end = room > 0 && layout.links[room].len() == 1 && !site.lots[room].has_find(site.build);
                std::cmp::Reverse((is_bare_end, zone, room > 0, Grid::Square.distance(site.lots[room].piece.at, gate)))
            });
            let nook = |room: usize| site.lots[room].room.nook(|cell| reached.contains(&site.lots[room].outer(cell)));
            let found = rooms.into_iter().find_map(|(&room, _)| Some((room, nook(room)?)));
            let (room, cell) = found.ok_or_else(|| RoomError::NoLock(words(item)))?;
            site.lots[room].add("key", Entity::new(KEY_KIND, cell).with("gives", item));
        }
        barred.remove(&lock);
        reached.insert(lock);
        (pending, opened) = (vec![lock], opened + 1);
    }
}
