//! Learning to pick a right row from a list. Every part of the model is trained this way.

use anyhow::Result;
use candle_core::{DType, Device, Tensor, Var};

use crate::nn::{self, Schedule};

/// Keeps every exponential finite.
const SCORE_LIMIT: f32 = 30.0;

/// Lists of rows, end to end.
#[derive(Default)]
pub struct Lists {
    /// The features, row by row. The caller fills it in step with [`Self::push`].
    pub inputs: Vec<f32>,
    offsets: Vec<f32>,
    right: Vec<f32>,
    list_of: Vec<u32>,
    weights: Vec<f32>,
}

impl Lists {
    /// Adds a list. Each row has an offset to its score and says whether it is right, as at least one must be.
    pub fn push(&mut self, rows: impl IntoIterator<Item = (f64, bool)>, weight: f64) {
        for (offset, right) in rows {
            self.offsets.push(offset as f32);
            self.right.push(right.into());
            self.list_of.push(self.weights.len() as u32);
        }
        self.weights.push(weight as f32);
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn into_batch(self) -> Result<Batch> {
        let (rows, device) = (self.offsets.len(), &Device::Cpu);
        let width = self.inputs.len() / rows;
        Ok(Batch {
            inputs: Tensor::from_vec(self.inputs, (rows, width), device)?,
            offsets: Tensor::new(self.offsets, device)?,
            right: Tensor::new(self.right, device)?,
            list_of: Tensor::new(self.list_of, device)?,
            weights: Tensor::new(self.weights, device)?,
        })
    }
}

pub struct Batch {
    pub inputs: Tensor,
    offsets: Tensor,
    right: Tensor,
    list_of: Tensor,
    weights: Tensor,
}

impl Batch {
    /// Minus the log of the chance of picking a right row, summed over the lists by their weights.
    /// With `evenness` above 0 it also asks that the right rows share that chance.
    pub fn loss(&self, scores: &Tensor, evenness: f64) -> Result<Tensor> {
        let per_list = |values: &Tensor| {
            self.weights
                .zeros_like()?
                .index_add(&self.list_of, values, 0)
        };
        let scores = (scores + &self.offsets)?.clamp(-SCORE_LIMIT, SCORE_LIMIT)?;
        let odds = scores.exp()?;
        let any_right = per_list(&(&odds * &self.right)?)?.log()?;
        let each_right = (per_list(&(&scores * &self.right)?)? / per_list(&self.right)?)?;
        let right = ((any_right * (1.0 - evenness))? + (each_right * evenness)?)?;
        Ok(((per_list(&odds)?.log()? - right)? * &self.weights)?.sum_all()?)
    }
}

/// The weights of a linear score, regularised towards `prior`.
pub fn fit_linear(lists: Lists, prior: &[f64]) -> Result<Vec<f64>> {
    const PULL: f64 = 0.3;
    if lists.is_empty() {
        return Ok(prior.to_vec());
    }
    let batch = lists.into_batch()?;
    let prior = Tensor::new(prior, &Device::Cpu)?
        .to_dtype(DType::F32)?
        .unsqueeze(1)?;
    let weights = Var::from_tensor(&prior)?;
    nn::train(
        std::slice::from_ref(&weights),
        Schedule::new(200, 0.2),
        &mut || {
            let scores = batch.inputs.matmul(&weights)?.squeeze(1)?;
            let pull = (weights.sub(&prior)?.sqr()?.sum_all()? * PULL)?;
            Ok((batch.loss(&scores, 0.0)? + pull)?)
        },
    )?;
    Ok(weights.squeeze(1)?.to_dtype(DType::F64)?.to_vec1()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_linear_fit_recovers_the_odds() {
        let mut lists = Lists::default();
        for (marked_is_right, weight) in [(true, 900.0), (false, 100.0)] {
            lists.inputs.extend([1.0, 0.0]);
            lists.push([(0.0, marked_is_right), (0.0, !marked_is_right)], weight);
        }
        let weights = fit_linear(lists, &[0.0]).unwrap();
        assert!((weights[0] - 9f64.ln()).abs() < 0.05, "{weights:?}");
    }
}
