//! Fog of war: the cells that the party has seen.

use std::collections::BTreeMap;

use cartouche_formats::map::Cell;
use serde::{Deserialize, Serialize};

use super::Game;

/// For each row, the first and last column of each stretch, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Explored(BTreeMap<i32, Vec<[i32; 2]>>);

impl Explored {
    fn contains(&self, cell: Cell) -> bool {
        self.0.get(&cell.y).is_some_and(|row| row.iter().any(|&[first, last]| (first..=last).contains(&cell.x)))
    }

    fn insert(&mut self, cell: Cell) {
        let row = self.0.entry(cell.y).or_default();
        let touching = row.extract_if(.., |&mut [first, last]| first <= cell.x + 1 && last >= cell.x - 1);
        let joined = touching.fold([cell.x; 2], |[first, last], own| [first.min(own[0]), last.max(own[1])]);
        row.insert(row.partition_point(|own| own[0] < joined[0]), joined);
    }
}

impl Game {
    /// Whether the party's map is under fog.
    pub fn has_fog(&self) -> bool {
        !self.world.is_revealed && self.map().is_some_and(|map| map.sight.is_some())
    }

    #[doc(hidden)]
    pub fn is_revealed(&self) -> bool {
        self.world.is_revealed
    }

    /// Whether a cell of the party's map is clear of fog.
    pub fn has_seen(&self, cell: Cell) -> bool {
        let changes = || self.world.changes.get(&self.party()?.map);
        !self.has_fog() || changes().is_some_and(|changes| changes.explored.contains(cell))
    }

    /// Lifts the fog around the party, and around whatever the camera has been sent to.
    pub(super) fn look_around(&mut self) {
        let Some(((party, map), sight)) = self.party().zip(self.map()).zip(self.map().and_then(|map| map.sight)) else {
            return;
        };
        let (name, grid, eyes) = (party.map.clone(), map.grid(), [Some(party.cell), self.world.focus]);
        let explored = &mut self.changes_on(&name).explored;
        eyes.into_iter()
            .flatten()
            .flat_map(|eye| grid.disc(eye, f32::from(sight) + 0.5))
            .for_each(|cell| explored.insert(cell));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_join_when_they_meet() {
        let mut explored = Explored::default();
        [5, 1, 3, 2, 2].into_iter().for_each(|x| explored.insert(Cell::new(x, 7)));
        assert_eq!(explored.0[&7], [[1, 3], [5, 5]]);
        assert!(explored.contains(Cell::new(3, 7)) && !explored.contains(Cell::new(4, 7)));
    }
}
