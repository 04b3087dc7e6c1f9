//! DEFACC's generator: class-conditional bit diffusion with a cosine schedule.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use candle_core::Tensor;

use super::{Classes, Generator};
use crate::nn::{self, Dense, Random, Rows, Weights};

const HIDDEN: usize = 96;
/// The network is conditioned on the class and on three functions of the time.
const CONDITIONS: usize = 4;
const SAMPLING_STEPS: usize = 16;

/// A residual network that estimates the clean sample from a noisy one.
pub struct Diffusion {
    entry: Dense,
    blocks: [Dense; 2],
    exit: Dense,
    width: usize,
}

/// How much of the sample and how much noise there is at a time from 0 to 1. Their squares add up to 1.
fn schedule(time: f32) -> (f32, f32) {
    let (noise, signal) = ((time + 0.0002) / 1.00025 * FRAC_PI_2).sin_cos();
    (signal, noise)
}

fn conditions(label: f32, time: f32) -> [f32; CONDITIONS] {
    let (signal, noise) = schedule(time);
    [label, signal, noise, 2.0 * time - 1.0].map(|value| 2.0 * value)
}

impl Diffusion {
    pub fn fit(classes: &Classes, random: &mut Random) -> Result<Self> {
        let width = classes.width();
        let mut weights = Weights::new(random);
        let model = Self {
            entry: weights.dense(width + CONDITIONS, HIDDEN)?,
            blocks: [
                weights.dense(HIDDEN, HIDDEN)?,
                weights.dense(HIDDEN, HIDDEN)?,
            ],
            exit: weights.dense(HIDDEN, width)?,
            width,
        };
        nn::train(&weights.all, classes.schedule(5e-3), &mut || {
            let (clean, labels) = classes.even_batch(random);
            let mut input = random.noise(clean.len(), width + CONDITIONS);
            for ((input, clean), &label) in input.iter_mut().zip(clean.iter()).zip(&labels.values) {
                let time = random.unit();
                let (signal, noise) = schedule(time);
                for (value, clean) in input.iter_mut().zip(clean) {
                    *value = signal * clean + noise * *value;
                }
                input[width..].copy_from_slice(&conditions(label, time));
            }
            Ok(candle_nn::loss::mse(
                &model.denoise(&input.tensor()?)?,
                &clean.tensor()?,
            )?)
        })?;
        Ok(model)
    }

    fn denoise(&self, input: &Tensor) -> Result<Tensor> {
        let mut hidden = self.entry.linear(input)?;
        for block in &self.blocks {
            hidden = (block.relu(&hidden)? + hidden)?;
        }
        self.exit.linear(&hidden)
    }
}

impl Generator for Diffusion {
    /// Samples by DDIM, starting from pure noise.
    fn sample(&self, count: usize, random: &mut Random) -> Result<Rows> {
        let mut state = random.noise(count, self.width + CONDITIONS);
        let mut estimate = Rows::zeros(0, self.width);
        for step in (1..=SAMPLING_STEPS).rev() {
            let [time, next] = [step, step - 1].map(|step| step as f32 / SAMPLING_STEPS as f32);
            let of_cc = conditions(1.0, time);
            state
                .iter_mut()
                .for_each(|row| row[self.width..].copy_from_slice(&of_cc));
            estimate = state
                .through(self.width, &|input| self.denoise(input))?
                .map(|value| value.clamp(-1.0, 1.0));
            let ((signal, noise), (next_signal, next_noise)) = (schedule(time), schedule(next));
            for (state, estimate) in state.iter_mut().zip(estimate.iter()) {
                for (value, clean) in state.iter_mut().zip(estimate) {
                    *value = next_signal * clean + next_noise * (*value - signal * clean) / noise;
                }
            }
        }
        Ok(estimate)
    }
}
