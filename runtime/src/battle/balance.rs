//! Fights one battle many times, with the computer on both sides.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use cartouche_formats::map::Cell;

use super::{Battle, Command, Event, Outcome, Side};
use crate::parallel;

/// Lets another thread watch the fighting, and stop it.
#[derive(Debug, Default)]
pub struct Progress {
    fought: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    pub fn fought(&self) -> u32 {
        self.fought.load(Ordering::Relaxed)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    pub runs: u32,
    /// The attacker's, then the defender's. The rest were stalemates.
    pub wins: [u32; 2],
    /// How many battles ended in each round.
    pub rounds: BTreeMap<u32, u32>,
    /// How many soldiers of each side fell on each cell.
    pub fallen: BTreeMap<Cell, [u64; 2]>,
}

/// A share, with Wilson's 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Rate {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

impl Tally {
    /// Fights on `threads` threads, or with `None` on all cores. The result depends on the seed alone.
    pub fn of(battle: &Battle, runs: u32, seed: u64, threads: Option<usize>, progress: &Progress) -> Self {
        const BATCH: u32 = 10;
        let batches: Vec<u32> = (0..runs).step_by(BATCH as usize).collect();
        let fight = |&first: &u32| {
            let mut tally = Self::default();
            for run in (first..runs.min(first.saturating_add(BATCH)))
                .take_while(|_| !progress.is_cancelled.load(Ordering::Relaxed))
            {
                tally.fight(battle.reseeded(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(run.into())));
                progress.fought.fetch_add(1, Ordering::Relaxed);
            }
            tally
        };
        let tallies = threads
            .map_or_else(|| parallel::map(&batches, fight), |threads| parallel::map_on(threads, &batches, fight));
        tallies.into_iter().fold(Self::default(), Self::joined)
    }

    fn fight(&mut self, mut battle: Battle) {
        let mut seen: Vec<(Cell, u32)> = battle.stacks().iter().map(|stack| (stack.cell, stack.health)).collect();
        while let Some(command) = battle.suggestion() {
            // Defending is always allowed, so the battle moves on whatever was suggested.
            for event in battle.command(&command).or_else(|_| battle.command(&Command::Defend)).unwrap_or_default() {
                match event {
                    Event::Moved { stack, path } => seen[stack].0 = path[path.len() - 1],
                    Event::Shifted { stack, cell } => seen[stack].0 = cell,
                    Event::Summoned { cell, health, .. } => seen.push((cell, health)),
                    Event::Healed { stack, health, .. } => seen[stack].1 = health,
                    Event::Hurt { stack, health, .. } => {
                        let (own, before) = (&battle.stacks()[stack], std::mem::replace(&mut seen[stack].1, health));
                        self.fallen.entry(seen[stack].0).or_default()[own.side as usize] +=
                            u64::from(own.count_at(before) - own.count_at(health));
                    }
                    _ => {}
                }
            }
        }
        self.runs += 1;
        *self.rounds.entry(battle.round()).or_default() += 1;
        if let Some(Outcome::Won(side)) = battle.outcome() {
            self.wins[side as usize] += 1;
        }
    }

    fn joined(mut self, other: Self) -> Self {
        self.runs += other.runs;
        self.wins = [0, 1].map(|side| self.wins[side] + other.wins[side]);
        other.rounds.into_iter().for_each(|(round, count)| *self.rounds.entry(round).or_default() += count);
        for (cell, fallen) in other.fallen {
            let own = self.fallen.entry(cell).or_default();
            *own = [0, 1].map(|side| own[side] + fallen[side]);
        }
        self
    }

    pub fn stalemates(&self) -> u32 {
        self.runs - self.wins[0] - self.wins[1]
    }

    pub fn win_rate(&self, side: Side) -> Rate {
        const Z: f64 = 1.96;
        let runs = f64::from(self.runs.max(1));
        let rate = f64::from(self.wins[side as usize]) / runs;
        let (middle, spread) =
            (rate + Z * Z / (2.0 * runs), Z * (rate * (1.0 - rate) / runs + Z * Z / (4.0 * runs * runs)).sqrt());
        let [low, high] = [middle - spread, middle + spread].map(|end| (end / (1.0 + Z * Z / runs)).clamp(0.0, 1.0));
        Rate { rate, low, high }
    }

    pub fn mean_rounds(&self) -> f64 {
        self.rounds.iter().map(|(&round, &count)| f64::from(round) * f64::from(count)).sum::<f64>()
            / f64::from(self.runs.max(1))
    }
}
