//! What the trained detectors know of a passing test.

pub mod coverage;
pub mod expert;
mod focal;
mod hub;
mod java;
mod mlcci;
mod roberta;
mod scale;
pub mod semantic;

use anyhow::Result;

pub use scale::{Encoding, Scale};
pub use semantic::{Encoder, EncoderId};

use super::grid::Grid;
use crate::data::DetectorName;
use crate::locate::Case;
use crate::nn::Rows;

/// One run in one detector's terms.
pub struct Features {
    /// Indexes into the passing tests: those that share a line with a failing test. No other is ever flagged.
    pub candidates: Vec<usize>,
    /// Per candidate. CORE's are its expert features, then the inputs of its coverage and semantic networks.
    pub rows: Rows,
}

impl Features {
    pub fn new(case: &Case, detector: DetectorName, encoder: &Encoder) -> Result<Self> {
        let matrix = &case.matrix;
        let shares_a_line = |&index: &usize| matrix.row(matrix.passing[index]).next().is_some();
        let candidates: Vec<usize> = (0..matrix.passing.len()).filter(shares_a_line).collect();
        let tests: Vec<usize> = candidates.iter().map(|&i| matrix.passing[i]).collect();
        let grid = Grid::of_passing_tests(matrix);
        let rows = match detector {
            _ if tests.is_empty() => Rows::zeros(0, Self::width(detector, encoder.width())),
            DetectorName::Mlcci => mlcci::features(&grid, &tests)?,
            DetectorName::Core => expert::features(&grid, &tests)?
                .beside(&coverage::profiles(&grid, &tests)?)
                .beside(&encoder.encode(case, &tests)?),
            _ => expert::features(&grid, &tests)?,
        };
        Ok(Self { candidates, rows })
    }

    pub fn width(detector: DetectorName, encoder_width: usize) -> usize {
        match detector {
            DetectorName::Mlcci => mlcci::WIDTH,
            DetectorName::Core => expert::WIDTH + coverage::PROFILE_WIDTH + encoder_width,
            _ => expert::WIDTH,
        }
    }
}
