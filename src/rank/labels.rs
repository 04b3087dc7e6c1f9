//! How much each test counts as failing and as passing, once CC tests are dealt with.

use serde::{Deserialize, Serialize};

use crate::detect::Detection;
use crate::spectrum::Matrix;

/// What a formula or a per-run network does with flagged tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CcTreatment {
    /// Count them as failing
    #[default]
    Relabel,
    /// Leave them out
    Trim,
    /// Count them as passing
    Keep,
}

/// A failing test always weighs 1 as failing. A passing test weighs 1 as passing unless it is listed here.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels {
    /// Passing tests, ascending, with the weight that they gain as failing.
    pub gained: Vec<(usize, f64)>,
    /// Passing tests, ascending, with the weight that they lose as passing.
    pub lost: Vec<(usize, f64)>,
}

impl Labels {
    pub fn new(matrix: &Matrix, detection: &Detection, treatment: CcTreatment) -> Self {
        let tests = matrix.passing.iter().zip(detection.flags());
        let flagged: Vec<_> = tests
            .filter(|test| test.1)
            .map(|test| (*test.0, 1.0))
            .collect();
        match treatment {
            CcTreatment::Keep => Self::default(),
            CcTreatment::Trim => Self {
                gained: Vec::new(),
                lost: flagged,
            },
            CcTreatment::Relabel => Self {
                gained: flagged.clone(),
                lost: flagged,
            },
        }
    }
}
