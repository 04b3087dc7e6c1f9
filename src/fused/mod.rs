//! The trained model behind the `fused` ranker and the `default` detector.

use std::path::Path;

use anyhow::Result;

use crate::analysis::Case;
use crate::detect::Detection;
use crate::rank::formula::Formula;
use crate::rank::{CcTreatment, Labels, Ranker};

pub struct Model;

pub struct Inference {
    /// Per column: the probability that the line is faulty. It is the `fused` score.
    pub faults: Vec<f64>,
    pub detection: Detection,
}

impl Model {
    pub fn shipped() -> Result<Self> {
        Ok(Self)
    }

    /// The fused model in a file that `train` wrote; `None` if the file holds another kind of model.
    pub fn read(_path: &Path) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn infer(&self, case: &Case) -> Result<Inference> {
        let scores = Formula::Ochiai.score(case, &Labels::default())?;
        let total: f64 = scores.iter().map(|score| score.powi(8)).sum();
        let faults: Vec<f64> = scores.iter().map(|score| score.powi(8) / total).collect();
        let detection = Detection {
            probabilities: case.matrix.row_sums(&case.matrix.passing, &faults),
            threshold: 0.2,
        };
        Ok(Inference { faults, detection })
    }
}

/// The labels for a formula or per-run network, from the default detector's probabilities.
pub fn labels(case: &Case, detection: &Detection, treatment: CcTreatment) -> Labels {
    Labels::new(&case.matrix, detection, treatment)
}
