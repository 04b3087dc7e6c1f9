//! The coverage features: a CNN over the failing tests' lines in order of suspicion, which fits any program.

use anyhow::Result;
use candle_core::{DType, Device, Tensor};

use crate::locate::rank::best_first;
use crate::nn::{Convolution, Rows, Stack, Weights};
use crate::papers::grid::Grid;

pub const WIDTH: usize = 64;

const POSITIONS: usize = 64;
/// The most suspicious groups have a position each. The others share ever wider ones.
const SINGLE: usize = 32;
const CHANNELS: usize = 2;
const FILTERS: usize = 16;
pub const PROFILE_WIDTH: usize = POSITIONS * CHANNELS;

/// Per test and position: how much of it the test ran, from -1 to 1, and the root of the suspicion that it ran there.
pub fn profiles(grid: &Grid, tests: &[usize]) -> Result<Rows> {
    let ochiai = grid.ochiai();
    let count = ochiai.len();
    let suspicion = |group: usize| (grid.groups[group].size as f64 * ochiai[group].powi(2)) as f32;
    let all_suspicion: f32 = (0..count).map(suspicion).sum();
    let mut weights = Rows::zeros(count, PROFILE_WIDTH);
    let mut sizes = [0.0; POSITIONS];
    for (rank, group) in best_first(&ochiai).into_iter().enumerate() {
        let position = position(rank, count);
        sizes[position] += 1.0;
        let cells = &mut weights.values[group * PROFILE_WIDTH + position * CHANNELS..];
        (cells[0], cells[1]) = (1.0, suspicion(group) / all_suspicion);
    }
    let mut profiles = grid.sums(tests, &weights)?;
    for (cells, &size) in profiles
        .values
        .chunks_exact_mut(CHANNELS)
        .zip(sizes.iter().cycle())
    {
        cells[0] = (2.0 * cells[0] - size) / f32::max(size, 1.0);
        cells[1] = 4.0 * cells[1].sqrt();
    }
    Ok(profiles)
}

fn position(rank: usize, count: usize) -> usize {
    if rank < SINGLE || count <= POSITIONS {
        return rank;
    }
    let along = (rank as f64 / SINGLE as f64).log(count as f64 / SINGLE as f64);
    rank.min(SINGLE + (along * (POSITIONS - SINGLE) as f64) as usize)
}

/// Two convolutions with max-pooling, a dense layer and an output layer.
pub struct Network {
    convolutions: [Convolution; 2],
    /// Adds up each filter over the positions, since a position means nothing in another bug.
    pool: Tensor,
    dense: Stack,
}

impl Network {
    pub fn new(weights: &mut Weights) -> Result<Self> {
        let identity = (Tensor::eye(FILTERS, DType::F32, &Device::Cpu)? / 4.0)?;
        Ok(Self {
            pool: identity.repeat((POSITIONS / 4, 1))?,
            convolutions: [
                weights.convolution(CHANNELS, 8)?,
                weights.convolution(8, FILTERS)?,
            ],
            dense: weights.stack(&[FILTERS, WIDTH, WIDTH])?,
        })
    }

    pub fn apply(&self, profiles: &Tensor) -> Result<Tensor> {
        let [first, second] = &self.convolutions;
        let filtered = second.apply(&first.apply(profiles)?)?;
        self.dense.linear(&filtered.matmul(&self.pool)?)
    }
}
