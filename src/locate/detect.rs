//! What every detector of coincidentally correct (CC) tests is: passing tests that ran the fault.

use anyhow::Result;

use super::Case;

pub trait Detector {
    fn detect(&self, case: &Case) -> Result<Detection>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detection {
    /// Per passing test of the matrix, in its order: how likely it is CC.
    pub probabilities: Vec<f64>,
    /// A test is flagged when its probability is above this.
    pub threshold: f64,
}

impl Detection {
    pub fn nothing(case: &Case) -> Self {
        Self {
            probabilities: vec![0.0; case.matrix.passing.len()],
            threshold: 1.0,
        }
    }

    /// Per passing test of the matrix.
    pub fn flags(&self) -> impl Iterator<Item = bool> + '_ {
        self.probabilities.iter().map(|&p| p > self.threshold)
    }
}
