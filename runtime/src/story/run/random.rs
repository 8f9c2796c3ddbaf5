//! Random numbers that are the same on every machine, and whose whole state fits in a save.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Random {
    seed: u64,
    draws: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: 0 }
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        const STEPS: u32 = 1 << f32::MANTISSA_DIGITS;
        self.below(STEPS.into()) as f32 / STEPS as f32
    }

    pub fn below(&mut self, bound: u64) -> u64 {
        let mut stream = ChaCha8Rng::seed_from_u64(self.seed);
        stream.set_word_pos(2 * u128::from(self.draws));
        self.draws = self.draws.wrapping_add(1);
        ((u128::from(stream.next_u64()) * u128::from(bound)) >> 64) as u64
    }
}
