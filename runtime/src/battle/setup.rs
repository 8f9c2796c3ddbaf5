//! Reads a battle from a map and two armies.

use std::sync::Arc;

use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::pack::Recruit;
use cartouche_formats::{Id, Value, did_you_mean};

use super::{Battle, Board, EVENT_KIND, Phase, Side, Stack, TROOP_KIND};
use crate::art::Art;
use crate::noise::Dice;
use crate::world::Terrain;

/// Who fights where. The map's own troops stand where they are, and the armies are deployed beside them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Setup {
    pub map: Map,
    /// The attacker's, then the defender's.
    pub armies: [Vec<Recruit>; 2],
    /// Added to the offence and defence of each side's army.
    pub levels: [u32; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[doc(hidden)]
pub enum SetupError {
    #[error("The field has more than {} cells. Make it smaller, or give more of it to the scenery.", Board::LARGEST)]
    TooLarge,
    #[error("There is no unit “{name}”.{hint}")]
    UnknownUnit { name: String, hint: String },
    #[error("There is no army “{name}”.{hint}")]
    UnknownArmy { name: String, hint: String },
    #[error("The {} has no deployment cells on open ground. Paint some, from Entities in the palette.", .0.name())]
    NoDeployment(Side),
    #[error("The {} has {stacks} stacks, and free deployment cells for only {cells}.", side.name())]
    Crowded { side: Side, stacks: usize, cells: usize },
    #[error("The {} has nobody to fight with. Give it an army, or place troops for it.", .0.name())]
    Nobody(Side),
    #[error("The troop at {0} stands outside the field, on an obstacle or on another troop.")]
    Misplaced(Cell),
}

/// When a scripted event happens.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Cue {
    Round(u32),
    Death(Id),
    /// A stack of this side, or of either, enters a cell.
    Entry(Cell, Option<Side>),
}

fn number(entity: &Entity, field: &str) -> Option<f64> {
    if let Some(Value::Number(number)) = entity.fields.get(field) {
        Some(*number).filter(|number| *number >= 1.0)
    } else {
        None
    }
}

impl Setup {
    pub fn new(map: Map, armies: [Vec<Recruit>; 2]) -> Self {
        Self { map, armies, levels: [0; 2] }
    }

    /// The stacks of a pack's army; none for no name.
    pub fn army(art: &Art, name: Option<&str>) -> Result<Vec<Recruit>, SetupError> {
        let (Some(name), armies) = (name, &art.definitions().armies) else { return Ok(Vec::new()) };
        let unknown = || SetupError::UnknownArmy {
            name: name.into(),
            hint: did_you_mean(name, armies.keys().map(String::as_str)),
        };
        armies.get(name).map(|army| army.stacks.clone()).ok_or_else(unknown)
    }
}

impl Battle {
    /// A battle in deployment, with the armies already set out.
    #[doc(hidden)]
    pub fn new(setup: &Setup, art: Arc<Art>, seed: u64) -> Result<Self, SetupError> {
        let board = Board::new(&setup.map, &art).ok_or(SetupError::TooLarge)?;
        let units = &art.definitions().units;
        let muster = |name: &str, count: Option<u16>, side: Side, cell: Cell| {
            let unknown = || SetupError::UnknownUnit {
                name: name.into(),
                hint: did_you_mean(name, units.keys().map(String::as_str)),
            };
            units
                .get(name)
                .map(|unit| Stack::new(name, unit, count.unwrap_or(unit.count.max(1)), side, cell))
                .ok_or_else(unknown)
        };
        let mut placed: Vec<(&Id, &Entity)> = setup.map.entities().collect();
        placed.sort_by_key(|(_, entity)| entity.cell);
        let mut stacks: Vec<Stack> = Vec::new();
        for &(id, entity) in placed.iter().filter(|(_, entity)| entity.kind == TROOP_KIND) {
            if board.cost(entity.cell).is_none() || stacks.iter().any(|other| other.cell == entity.cell) {
                return Err(SetupError::Misplaced(entity.cell));
            }
            let count = number(entity, "count").map(|count| count as u16);
            let stack = muster(entity.text("unit").unwrap_or_default(), count, Side::of_troop(entity), entity.cell)?;
            stacks.push(Stack { entity: Some(id.clone()), ..stack });
        }
        for side in Side::BOTH {
            let army = setup.armies[side as usize].iter().filter(|recruit| recruit.count > 0);
            let army = army.map(|recruit| muster(&recruit.unit, Some(recruit.count), side, Cell::default()));
            let army = army
                .map(|stack| Ok(Stack { level: setup.levels[side as usize], ..stack? }))
                .collect::<Result<Vec<Stack>, SetupError>>()?;
            stacks.extend(army);
        }
        let cues = placed.iter().filter(|(_, entity)| entity.kind == EVENT_KIND).filter_map(|(_, entity)| {
            let cue = entity
                .text("death")
                .map(|id| Cue::Death(id.into()))
                .or(number(entity, "round").map(|round| Cue::Round(round as u32)));
            Some((cue.unwrap_or(Cue::Entry(entity.cell, Side::of(entity))), entity.text("talk")?.into()))
        });
        let mut battle = Self {
            board: board.into(),
            art: art.clone(),
            stacks,
            phase: Phase::Deploying,
            round: 0,
            waiting: Vec::new(),
            has_moved: false,
            has_cast: false,
            essence: [0; 2],
            last_blood: 0,
            cues: cues.collect(),
            dice: dice(seed),
            events: Vec::new(),
        };
        Side::BOTH.into_iter().try_for_each(|side| battle.set_out(side))?;
        Ok(battle)
    }

    /// The same battle, with other throws.
    #[doc(hidden)]
    pub fn reseeded(&self, seed: u64) -> Self {
        Self { dice: dice(seed), ..self.clone() }
    }

    /// The same battle, with each side on the other's ground: its deployment cells, and where its troops stood.
    #[doc(hidden)]
    pub fn swapped(&self) -> Result<Self, SetupError> {
        let mut battle = self.clone();
        let posts = |side: Side| self.stacks.iter().filter(move |stack| stack.side == side).map(|stack| stack.cell);
        battle.stacks.iter_mut().for_each(|stack| stack.cell = Cell::new(i32::MIN, i32::MIN));
        for side in Side::BOTH {
            let ground: Vec<Cell> = posts(side.other()).collect();
            // Troops may have been placed with no deployment cells round them.
            let near = self.board.reach(ground[0], u64::MAX, |_| false).into_iter().map(|reached| reached.cell);
            let mut cells: Vec<Cell> = ground.iter().chain(self.board.deployment(side.other())).copied().collect();
            cells.extend(near.filter(|cell| posts(side).all(|own| own != *cell)).take(self.stacks.len() * 2));
            let mut seen = std::collections::HashSet::new();
            cells.retain(|&cell| seen.insert(cell) && battle.stack_at(cell).is_none());
            cells.truncate(posts(side).count());
            battle.place(side, cells, posts(side).collect(), |_| true)?;
        }
        Ok(battle)
    }

    fn set_out(&mut self, side: Side) -> Result<(), SetupError> {
        if self.stacks.iter().all(|stack| stack.side != side) {
            return Err(SetupError::Nobody(side));
        }
        let is_taken = |cell: &Cell| {
            self.stacks
                .iter()
                .any(|stack| stack.cell == *cell && (stack.entity.is_some() || (stack.side as usize) < side as usize))
        };
        let cells = self.board.deployment(side).iter().copied().filter(|cell| !is_taken(cell)).collect();
        let troops =
            self.stacks.iter().filter(|stack| stack.side != side && stack.entity.is_some()).map(|stack| stack.cell);
        let foes = self.board.deployment(side.other()).iter().copied().chain(troops).collect();
        self.place(side, cells, foes, |stack| stack.entity.is_none())
    }

    /// Those who shoot stand high and at the back, and the rest spread along the front.
    fn place(
        &mut self,
        side: Side,
        mut cells: Vec<Cell>,
        foes: Vec<Cell>,
        is_free: fn(&Stack) -> bool,
    ) -> Result<(), SetupError> {
        let mut army: Vec<&mut Stack> =
            self.stacks.iter_mut().filter(|stack| stack.side == side && is_free(stack)).collect();
        if army.len() > cells.len() {
            return Err(if self.board.deployment(side).is_empty() {
                SetupError::NoDeployment(side)
            } else {
                SetupError::Crowded { side, stacks: army.len(), cells: cells.len() }
            });
        }
        army.sort_by_key(|stack| stack.unit.range == 0);
        let (board, mut taken) = (&self.board, Vec::<Cell>::new());
        for stack in army {
            let worth = |&index: &usize| {
                let cell = cells[index];
                let away = foes.iter().map(|&foe| board.grid().distance(cell, foe) as i32).sum::<i32>() * 4
                    / foes.len().max(1) as i32;
                let crowd = taken.iter().filter(|&&other| board.grid().distance(cell, other) == 1).count() as i32;
                i32::from(board.level(cell)) * 6 - crowd * 5 + if stack.unit.range > 0 { away / 2 } else { -away }
            };
            let best = (0..cells.len()).max_by_key(worth).unwrap_or(0);
            stack.cell = cells.remove(best);
            taken.push(stack.cell);
        }
        Ok(())
    }
}

fn dice(seed: u64) -> Dice {
    Dice::new(Cell::new(seed as i32, (seed >> 32) as i32), 0, 0)
}
