//! Who takes part in a skirmish, and where each begins.

use cartouche_formats::Id;
use cartouche_formats::map::{Cell, Entity, Facing};
use glam::Vec2;

use super::{Fighter, Skirmish};
use crate::battle::Side;
use crate::noise::Dice;
use crate::world::clock::Stride;
use crate::world::{Game, Matchup};

/// Of one army. In a larger one, each fighter stands for several soldiers.
const MOST_FIGHTERS: usize = 250;
/// Bystanders join from this many cells away.
const EARSHOT: u32 = 10;

impl Game {
    /// Returns whether it could begin. If not, the player is told why, and it counts as lost.
    pub(in crate::world) fn begin_skirmish(&mut self, id: &Id, encounter: &Entity) -> bool {
        let (Some(map), Some(party), art) = (self.land.clone(), self.world.party.clone(), self.build.art.clone())
        else {
            return false;
        };
        let armies = match self.build.setup(&Matchup::of_encounter(encounter), None) {
            Ok(setup) => setup.armies,
            Err(error) => {
                self.complain(format!("The skirmish cannot begin. {error}"));
                self.record(false);
                return false;
            }
        };
        let (grid, mut fighters) = (map.grid(), Vec::<Fighter>::new());
        for (id, entity) in
            self.entities().filter(|(id, own)| grid.distance(self.cell_of(id, own), party.cell) <= EARSHOT)
        {
            let unit =
                entity.text("unit").or(Some(&entity.kind)).filter(|unit| art.definitions().units.contains_key(*unit));
            if let Some((unit, side)) = unit.zip(Side::of(entity)) {
                let stride = Stride::at(self.cell_of(id, entity), entity.facing);
                fighters.push(Fighter { entity: Some(id.clone()), ..Fighter::new(&art, unit, 1, side, stride) });
            }
        }
        let sizes = armies.each_ref().map(|army| army.iter().map(|own| usize::from(own.count)).sum::<usize>());
        let entities = || fighters.iter().filter_map(|own| own.entity.as_ref()).chain([id]);
        let arena = self.survey(party.cell, sizes.iter().map(|own| own.min(&MOST_FIGHTERS)).sum(), entities());
        fighters.retain(|own| arena.cells.contains(&own.stride.cell));
        let way =
            (grid.centre(self.cell_of(id, encounter)) - grid.centre(party.cell)).try_normalize().unwrap_or(Vec2::X);
        let mut free = Vec::from_iter(
            arena.cells.iter().copied().skip(1).filter(|&cell| fighters.iter().all(|own| own.stride.cell != cell)),
        );
        let room = (free.len() / 4).clamp(1, MOST_FIGHTERS);
        let mut wounded = Vec::from_iter(self.world.skirmish.take().into_iter().flat_map(|own| own.fighters));
        wounded.retain(|own| own.side == Side::Attacker && own.entity.is_none() && own.health > 0);
        let steps = arena.distances([0].into_iter());
        for ((side, mut army), size) in Side::BOTH.into_iter().zip(armies).zip(sizes) {
            let (squad, ahead) =
                (size.div_ceil(room).clamp(1, u16::MAX.into()) as u16, if side == Side::Attacker { way } else { -way });
            let anchor = grid.centre(party.cell) - ahead * (1.5 + (size.min(room) as f32).sqrt() / 2.0) + way / 2.0;
            // A cell that is near only as the crow flies, behind a wall, comes late.
            let remoteness = |cell: Cell| {
                let detour = u32::from(steps[arena.place(cell)]).saturating_sub(grid.distance(cell, party.cell));
                (grid.centre(cell).distance(anchor) * 16.0) as u32 + detour * 16
            };
            free.sort_by_cached_key(|&cell| std::cmp::Reverse((remoteness(cell), cell)));
            army.sort_by_key(|own| art.definitions().units.get(&own.unit).is_some_and(|unit| unit.range > 0));
            let counts = |count: u16| (0..count.div_ceil(squad)).map(move |index| squad.min(count - index * squad));
            let squads = Vec::from_iter(army.iter().flat_map(|own| counts(own.count).map(|count| (&own.unit, count))));
            let mut cells = free.split_off(free.len().saturating_sub(squads.len()));
            // Those who shoot stand behind.
            cells.sort_by_key(|&cell| (grid.centre(cell).dot(ahead) * 16.0) as i32);
            for (unit, count) in squads {
                let mut own = Fighter::new(
                    &art,
                    unit,
                    count,
                    side,
                    Stride::at(cells.pop().unwrap_or(party.cell), Facing::along(ahead)),
                );
                if side == Side::Attacker {
                    own.practice = self.world.practice.get(unit).copied().unwrap_or_default();
                    let old = wounded.iter().position(|old| (&old.unit, old.count) == (unit, count));
                    own.health = old.map_or(own.health, |old| wounded.swap_remove(old).health);
                }
                fighters.push(own);
            }
        }
        self.world.fought = self.world.fought.saturating_add(1);
        let dice = Dice::new(party.cell, self.world.seed as u32, self.world.fought);
        self.world.party.iter_mut().for_each(|party| party.path.clear());
        (self.arena, self.happenings) = Default::default();
        self.world.skirmish = Some(Skirmish {
            fighters,
            rally: None,
            outcome: None,
            steps: 0,
            encounter: id.clone(),
            middle: party.cell,
            last_blow: 0,
            dice,
        });
        true
    }
}
