//! What every detector of coincidentally correct (CC) tests is: passing tests that ran the fault.

use anyhow::Result;

use super::Case;

pub trait Detector {
    fn detect(&self, case: &Case) -> Result<Detection>;
}

pub struct NoDetector;

impl Detector for NoDetector {
    fn detect(&self, case: &Case) -> Result<Detection> {
        Ok(Detection::new(vec![0.0; case.matrix.passing.len()], 1.0))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detection {
    /// Per passing test of the matrix, in its order: how likely it is CC.
    pub probabilities: Vec<f64>,
    /// A test is flagged when its probability is above this.
    pub threshold: f64,
    /// Per column, the chance that the line is faulty, from a detector whose probabilities follow from that. Else empty.
    pub faults: Vec<f64>,
}

impl Detection {
    /// From a detector that knows nothing of where the fault is.
    pub fn new(probabilities: Vec<f64>, threshold: f64) -> Self {
        Self {
            probabilities,
            threshold,
            faults: Vec::new(),
        }
    }

    /// Per passing test of the matrix.
    pub fn flags(&self) -> impl Iterator<Item = bool> + '_ {
        self.probabilities.iter().map(|&p| p > self.threshold)
    }
}
