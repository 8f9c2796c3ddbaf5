//! The fixed step on which a map lives, and the strides that are measured in it.

use cartouche_formats::map::{Cell, Facing, Grid};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Behaviour, Game, Input};

pub const STEPS_PER_SECOND: u16 = 10;

/// Where someone is, and the stride that brings them there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stride {
    pub cell: Cell,
    pub facing: Facing,
    from: Cell,
    /// In steps: what is left of it, and the whole.
    steps: [u8; 2],
}

impl Stride {
    pub(super) fn at(cell: Cell, facing: Facing) -> Self {
        Self { cell, facing, from: cell, steps: [0; 2] }
    }

    pub fn is_under_way(self) -> bool {
        self.steps[0] > 0
    }

    /// Returns whether it is over.
    pub(super) fn advance(&mut self) -> bool {
        self.steps[0] = self.steps[0].saturating_sub(1);
        !self.is_under_way()
    }

    /// `pace` is the steps that a cell takes. A diagonal takes longer.
    pub(super) fn go(&mut self, grid: Grid, to: Cell, pace: u8) {
        let length = if grid.neighbours(self.cell).any(|own| own == to) { pace } else { pace + pace.div_ceil(3) };
        self.face(grid, to);
        (self.from, self.cell, self.steps) = (self.cell, to, [length; 2]);
    }

    pub(super) fn face(&mut self, grid: Grid, toward: Cell) {
        if toward != self.cell {
            self.facing = Facing::along(grid.centre(toward) - grid.centre(self.cell));
        }
    }

    /// `part` is [`Game::part_of_step`].
    pub fn position(self, grid: Grid, part: f32) -> Vec2 {
        let left = (f32::from(self.steps[0]) - part).max(0.0) / f32::from(self.steps[1].max(1));
        grid.centre(self.cell).lerp(grid.centre(self.from), left)
    }
}

impl Game {
    /// Whether anything happens by itself as time passes. Nothing does during a talk or a hex battle.
    pub fn is_alive(&self) -> bool {
        let has_life = || self.world.skirmish.is_some() || self.entities().any(|(_, own)| Behaviour::of(own).is_some());
        self.talk.is_none() && self.fight.is_none() && self.world.ending.is_none() && has_life()
    }

    /// How much of the next step has passed, from 0 to 1. It only smooths what is drawn.
    pub fn part_of_step(&self) -> f32 {
        self.part_of_step
    }

    pub(super) fn pass(&mut self, seconds: f32) {
        if self.is_alive() {
            let steps = self.part_of_step + seconds * f32::from(STEPS_PER_SECOND);
            self.part_of_step = steps.fract();
            (0..steps as u16).for_each(|_| _ = self.input(Input::Wait(1)));
        }
    }

    pub(super) fn wait(&mut self, steps: u8) -> bool {
        let mut taken = 0;
        while taken < steps && self.is_alive() {
            taken += 1;
            self.step_skirmish();
            self.step_life();
        }
        taken > 0
    }
}
