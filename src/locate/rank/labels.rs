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
    /// The papers count each flagged test in full, which rewards the code that all tests run. So where the
    /// probabilities follow from those of the lines, each test counts by the square of its own, and together they
    /// never outweigh the tests that really failed.
    pub fn new(matrix: &Matrix, detection: &Detection, treatment: CcTreatment) -> Self {
        let in_full = detection.faults.is_empty();
        let tests = matrix.passing.iter().zip(&detection.probabilities);
        let flagged = tests.filter(|test| *test.1 > detection.threshold);
        let lost: Vec<_> = flagged
            .map(|(&test, p)| (test, if in_full { 1.0 } else { p * p }))
            .collect();
        let total: f64 = lost.iter().map(|test| test.1).sum();
        let scale = if in_full {
            1.0
        } else {
            (matrix.failing.len() as f64 / total).min(1.0)
        };
        let gained = match treatment {
            CcTreatment::Keep => return Self::default(),
            CcTreatment::Trim => Vec::new(),
            CcTreatment::Relabel => lost.iter().map(|&(test, w)| (test, w * scale)).collect(),
        };
        Self { gained, lost }
    }
}
