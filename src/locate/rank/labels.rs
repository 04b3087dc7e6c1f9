//! How much each test counts as failing and as passing, once CC tests are dealt with.

use crate::data::{CcTreatment, Matrix};
use crate::locate::detect::Detection;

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
