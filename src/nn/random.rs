//! Seeded chance for weights, noise and batches. Candle's own generator cannot be seeded on a CPU.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::Rows;

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A generator of its own, so that what one part draws does not shift another's draws.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.random())
    }

    /// A number in `0.0..1.0`.
    pub fn unit(&mut self) -> f32 {
        self.0.random()
    }

    /// An index in `0..end`, which must not be empty.
    pub fn below(&mut self, end: usize) -> usize {
        self.0.random_range(0..end)
    }

    /// `count` indexes in `0..end`, with repeats.
    pub fn draw(&mut self, end: usize, count: usize) -> Vec<usize> {
        (0..count).map(|_| self.below(end)).collect()
    }

    /// At most `count` different indexes in `0..end`, in random order.
    pub fn pick(&mut self, end: usize, count: usize) -> Vec<usize> {
        let mut all: Vec<usize> = (0..end).collect();
        all.shuffle(&mut self.0);
        all.truncate(count);
        all
    }

    /// Standard normal noise.
    pub fn noise(&mut self, rows: usize, width: usize) -> Rows {
        let values = (0..rows * width).map(|_| self.0.sample::<f32, _>(StandardNormal));
        Rows::new(width, values.collect())
    }
}
