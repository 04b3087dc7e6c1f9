//! Normalisation and binarisation.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::nn::{ModelFile, Moments, Rows};

/// Below this, a column's spread is rounding noise.
const MIN_SPREAD: f64 = 1e-5;

/// What a normalised feature is to the augmenter and the classifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Encoding {
    /// A number from -1 to 1
    #[default]
    Real,
    /// Above its mean or not, as in the DEFACC paper
    Bits,
}

impl Encoding {
    /// The nearest value that a feature can have. Bits are -1 and 1.
    pub fn snap(self, value: f32) -> f32 {
        match self {
            Self::Real => value.clamp(-1.0, 1.0),
            Self::Bits if value > 0.0 => 1.0,
            Self::Bits => -1.0,
        }
    }
}

/// Each column's mean and standard deviation.
pub struct Scale {
    means: Vec<f32>,
    /// One over the deviation, or 0 for a constant column.
    factors: Vec<f32>,
}

impl Scale {
    pub fn fit(rows: &Rows) -> Self {
        let of_column = |column: usize| {
            let Moments { mean, deviation } =
                Moments::of(rows.iter().map(|row| (row[column], 1.0)));
            let varies = deviation > MIN_SPREAD * mean.abs().max(1.0);
            let factor = if varies { deviation.recip() } else { 0.0 };
            (mean as f32, factor as f32)
        };
        let (means, factors) = (0..rows.width).map(of_column).unzip();
        Self { means, factors }
    }

    /// Scales down the columns from `start` on, which leaves their bits as they are.
    pub fn soften(&mut self, start: usize, by: f32) {
        self.factors[start..]
            .iter_mut()
            .for_each(|factor| *factor *= by);
    }

    /// The z-scores of rows among themselves.
    pub fn within(rows: Rows) -> Rows {
        Self::fit(&rows).z_scores(rows)
    }

    fn z_scores(&self, mut rows: Rows) -> Rows {
        for row in rows.iter_mut() {
            for ((value, mean), factor) in row.iter_mut().zip(&self.means).zip(&self.factors) {
                *value = (*value - mean) * factor;
            }
        }
        rows
    }

    /// Z-scores, squeezed to lie from -1 to 1 with their order and sign kept.
    pub fn encode(&self, rows: Rows, encoding: Encoding) -> Rows {
        self.z_scores(rows)
            .map(|z| encoding.snap(z / (1.0 + z * z).sqrt()))
    }

    pub fn save(&self, file: &mut ModelFile) {
        let values = [&self.means[..], &self.factors].concat();
        file.insert("scale", &[2, self.means.len()], values);
    }

    pub fn restore(file: &ModelFile, width: usize) -> Result<Self> {
        let array = file.array("scale")?;
        ensure!(array.shape == [2, width], "its `scale` is damaged");
        Ok(Self {
            means: array.values[..width].to_vec(),
            factors: array.values[width..].to_vec(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bit_says_whether_a_value_is_above_its_columns_mean() {
        let rows = Rows::new(2, vec![1.0, 7.0, 2.0, 7.0, 90.0, 7.0]);
        let bits = Scale::fit(&rows).encode(rows, Encoding::Bits);
        assert_eq!(bits.values, [-1.0, -1.0, -1.0, -1.0, 1.0, -1.0]);
    }
}
