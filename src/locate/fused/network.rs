//! Scores a line: one hidden layer beside a linear path.

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use rand::Rng;
use rand_distr::{Distribution, Normal};
use rustc_hash::FxHashMap;

use super::inputs::Rows;
use crate::locate::evidence::Kinds;

/// Lines per forward pass, which bounds its memory.
const CHUNK: usize = 512;

/// The weights in the order of [`Network::NAMES`].
#[derive(Clone)]
pub struct Network(pub [Tensor; 4]);

impl Network {
    pub const NAMES: [&str; 4] = ["hidden", "bias", "output", "linear"];

    pub fn random(inputs: usize, units: usize, random: &mut impl Rng) -> Result<Self> {
        let mut draw = |shape: (usize, usize), gain: f32| -> Result<Tensor> {
            let normal = Normal::new(0.0, gain / (shape.0 as f32).sqrt())?;
            let values = normal.sample_iter(&mut *random).take(shape.0 * shape.1);
            Ok(Tensor::from_vec(values.collect(), shape, &Device::Cpu)?)
        };
        Ok(Self([
            draw((inputs, units), 0.5)?,
            draw((1, units), 0.0)?,
            draw((units, 1), 0.3)?,
            draw((inputs, 1), 0.0)?,
        ]))
    }

    pub fn check(&self, inputs: usize) -> Result<()> {
        let units = self.0[1].elem_count();
        let shapes = [[inputs, units], [1, units], [units, 1], [inputs, 1]];
        let fits = self
            .0
            .iter()
            .zip(shapes)
            .all(|(t, shape)| t.dims() == shape);
        ensure!(fits && units > 0, "its weights do not fit its features");
        Ok(())
    }

    /// One wide network whose score is the mean of the members' scores.
    pub fn average(members: &[&Self]) -> Result<Self> {
        let parts = |index: usize| members.iter().map(|m| &m.0[index]).collect::<Vec<_>>();
        Ok(Self([
            Tensor::cat(&parts(0), 1)?.contiguous()?,
            Tensor::cat(&parts(1), 1)?,
            (Tensor::cat(&parts(2), 0)? / members.len() as f64)?,
            Tensor::stack(&parts(3), 0)?.mean(0)?,
        ]))
    }

    /// One score per row of `inputs`.
    pub fn forward(&self, inputs: &Tensor) -> Result<Tensor> {
        let [hidden, bias, output, linear] = &self.0;
        let units = inputs.matmul(hidden)?.broadcast_add(bias)?.relu()?;
        Ok((units.matmul(output)? + inputs.matmul(linear)?)?.squeeze(1)?)
    }

    pub fn scores(&self, rows: &Rows, kinds: Kinds) -> Result<Vec<f64>> {
        let width = self.0[0].dim(0)?;
        let mut inputs = Vec::with_capacity(rows.count * width);
        rows.write(0..rows.count, kinds, || 1.0, &mut inputs);
        let mut scores: Vec<f32> = Vec::with_capacity(rows.count);
        for chunk in inputs.chunks(CHUNK * width) {
            let chunk = Tensor::from_slice(chunk, (chunk.len() / width, width), &Device::Cpu)?;
            scores.extend(self.forward(&chunk)?.to_vec1::<f32>()?);
        }
        ensure!(
            scores.iter().all(|s| s.is_finite()),
            "the model's weights are damaged"
        );
        // Rounding in a matrix product depends on the row's place, and lines with equal evidence must tie.
        let mut known = FxHashMap::default();
        let tied = |(row, score): (&[f32], f32)| {
            let bits: Vec<u32> = row.iter().map(|value| (value + 0.0).to_bits()).collect();
            f64::from(*known.entry(bits).or_insert(score))
        };
        Ok(inputs.chunks(width).zip(scores).map(tied).collect())
    }
}
