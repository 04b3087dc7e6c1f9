//! The networks that tell CC tests from genuine ones. Their first layers are DEFACC's alignment encoder.

use anyhow::Result;
use candle_core::Tensor;

use super::Target;
use crate::nn::{self, Random, Rows, Schedule, Stack, Weights};
use crate::papers::augment::{Classes, alignment};
use crate::papers::features::expert::{self, FORMULAS};

const BATCH: usize = 64;
pub const EMBEDDING: usize = 64;

pub struct CcNetwork {
    pub weights: Weights,
    /// NeuralCCD has one branch for each kind of expert feature.
    branches: Vec<Stack>,
    encoder: Stack,
    head: Stack,
}

impl CcNetwork {
    pub fn neuralccd(random: &mut Random) -> Result<Self> {
        let mut weights = Weights::new(random);
        let branches = (0..3).map(|_| weights.stack(&[FORMULAS, 15, FORMULAS]));
        Ok(Self {
            branches: branches.collect::<Result<_>>()?,
            encoder: weights.stack(&[expert::WIDTH, 45, 67])?,
            head: weights.stack(&[67, 45, 30, 1])?,
            weights,
        })
    }

    /// DEFACC's alignment network, with a linear head.
    pub fn plain(width: usize, random: &mut Random) -> Result<Self> {
        let mut weights = Weights::new(random);
        Ok(Self {
            branches: Vec::new(),
            encoder: weights.stack(&[width, 128, EMBEDDING])?,
            head: weights.stack(&[EMBEDDING, 1])?,
            weights,
        })
    }

    /// Trains the network. `classes` must not be empty.
    pub fn fit(
        &self,
        target: Target,
        classes: &Classes,
        aligned: bool,
        random: &mut Random,
    ) -> Result<()> {
        let (rows, is_cc) = classes.all();
        let mut aligning = random.fork();
        // Only real samples set the number of steps, so that no augmenter gains by training for longer.
        let steps = ((classes.genuine.len() + classes.cc.len()) / 8).clamp(120, 400);
        nn::train(&self.weights.all, Schedule::new(steps, 3e-3), &mut || {
            let batch = random.draw(rows.len(), BATCH);
            let labels: Vec<bool> = batch.iter().map(|&row| is_cc[row]).collect();
            let batch = target.blurred(rows.select(&batch), 1.0, random)?;
            let loss = nn::cross_entropy(&self.logits(&batch)?, &labels)?;
            match aligned {
                true => alignment::added_to(loss, classes, &mut aligning, &|rows| self.embed(rows)),
                false => Ok(loss),
            }
        })
    }

    pub fn embed(&self, input: &Tensor) -> Result<Tensor> {
        if self.branches.is_empty() {
            return self.encoder.relu(input);
        }
        let parts = self
            .branches
            .iter()
            .zip(input.chunk(self.branches.len(), 1)?);
        let parts: Vec<Tensor> = parts
            .map(|(branch, part)| branch.relu(&part))
            .collect::<Result<_>>()?;
        self.encoder.relu(&Tensor::cat(&parts, 1)?)
    }

    fn logits(&self, input: &Tensor) -> Result<Tensor> {
        self.head.linear(&self.embed(input)?)
    }

    pub fn probabilities(&self, rows: &Rows) -> Result<Vec<f32>> {
        Ok(rows
            .through(1, &|input| self.logits(input))?
            .map(nn::sigmoid)
            .values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alignment_lowers_mmd_and_the_classes_stay_apart() -> Result<()> {
        let mut random = Random::new(1);
        let mut around = |centre: [f32; 4]| {
            let mut rows = random.noise(200, 4).map(|noise| noise / 10.0);
            rows.values
                .iter_mut()
                .zip(centre.iter().cycle())
                .for_each(|(value, centre)| *value += centre);
            rows
        };
        let classes = Classes {
            genuine: around([-0.5, 0.0, 0.0, 0.0]),
            cc: around([0.5, 0.5, 0.5, 0.0]),
            generated: around([0.5, -0.5, 0.0, 0.5]),
            genuine_weight: 1.0,
        };
        let both = classes.cc.clone().above(&classes.generated).tensor()?;
        let mmd_after = |aligned: bool| -> Result<f32> {
            let random = &mut Random::new(2);
            let classifier = CcNetwork::plain(4, random)?;
            classifier.fit(Target::SameBug, &classes, aligned, random)?;
            assert!(
                classifier
                    .probabilities(&classes.cc)?
                    .iter()
                    .all(|&p| p > 0.5)
            );
            assert!(
                classifier
                    .probabilities(&classes.genuine)?
                    .iter()
                    .all(|&p| p < 0.5)
            );
            Ok(alignment::mmd(&classifier.embed(&both)?)?.to_scalar()?)
        };
        let (without, with) = (mmd_after(false)?, mmd_after(true)?);
        assert!(with < without / 5.0, "{without} {with}");
        Ok(())
    }
}
