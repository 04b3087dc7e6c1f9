//! The classic spectrum formulas.

use anyhow::Result;

use super::{Labels, Ranker};
use crate::data::{Matrix, RankerName};
use crate::locate::Case;

/// Stands in for DStar's division by zero: above any other score, and finite as JSON needs.
const DSTAR_CEILING: f64 = 1e15;

/// How many tests ran one line, and how many there are. Relabelling can make these fractions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub failing_ran: f64,
    pub passing_ran: f64,
    pub failing: f64,
    pub passing: f64,
}

impl Tally {
    /// Per column of the matrix.
    pub fn of_columns(matrix: &Matrix, labels: &Labels) -> Vec<Self> {
        let total = |weights: &[(usize, f64)]| weights.iter().map(|w| w.1).sum::<f64>();
        let failing = matrix.failing.len() as f64 + total(&labels.gained);
        let passing = (matrix.passing.len() as f64 - total(&labels.lost)).max(0.0);
        let lost = matrix.column_sums(&labels.lost);
        let gained = match labels.gained == labels.lost {
            true => lost.clone(),
            false => matrix.column_sums(&labels.gained),
        };
        let tally = |column: usize| Self {
            failing_ran: f64::from(matrix.failing_runs[column]) + gained[column],
            passing_ran: (f64::from(matrix.passing_runs[column]) - lost[column]).max(0.0),
            failing,
            passing,
        };
        (0..matrix.columns()).map(tally).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    Ochiai,
    DStar,
    Barinel,
    Tarantula,
}

impl Formula {
    pub const ALL: [Self; 4] = [Self::Ochiai, Self::DStar, Self::Barinel, Self::Tarantula];

    pub fn named(name: RankerName) -> Option<Self> {
        match name {
            RankerName::Ochiai => Some(Self::Ochiai),
            RankerName::Dstar => Some(Self::DStar),
            RankerName::Barinel => Some(Self::Barinel),
            RankerName::Tarantula => Some(Self::Tarantula),
            _ => None,
        }
    }

    /// Each is one division of exact products, so that equal fractions give equal scores and tie.
    pub fn apply(self, tally: Tally) -> f64 {
        let Tally {
            failing_ran,
            passing_ran,
            failing,
            passing,
        } = tally;
        if failing_ran <= 0.0 {
            return 0.0;
        }
        let square = failing_ran * failing_ran;
        match self {
            Self::Ochiai => (square / (failing * (failing_ran + passing_ran))).sqrt(),
            Self::DStar => {
                (square / (passing_ran + (failing - failing_ran).max(0.0))).min(DSTAR_CEILING)
            }
            Self::Barinel => failing_ran / (failing_ran + passing_ran),
            Self::Tarantula if passing_ran <= 0.0 => 1.0,
            Self::Tarantula => {
                failing_ran * passing / (failing_ran * passing + passing_ran * failing)
            }
        }
    }

    pub fn scores(self, tallies: &[Tally]) -> Vec<f64> {
        tallies.iter().map(|&tally| self.apply(tally)).collect()
    }
}

impl Ranker for Formula {
    fn score(&self, case: &Case, labels: &Labels) -> Result<Vec<f64>> {
        Ok(self.scores(&Tally::of_columns(&case.matrix, labels)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(failing_ran: u32, passing_ran: u32, failing: u32, passing: u32) -> Tally {
        Tally {
            failing_ran: failing_ran.into(),
            passing_ran: passing_ran.into(),
            failing: failing.into(),
            passing: passing.into(),
        }
    }

    #[test]
    fn formulas_match_values_worked_by_hand() {
        let scores = Formula::ALL.map(|formula| formula.apply(tally(2, 2, 4, 16)));
        assert_eq!(scores, [0.5, 1.0, 0.5, 0.8]);
    }

    #[test]
    fn nothing_outranks_a_line_of_all_failing_and_no_passing_tests() {
        for formula in Formula::ALL {
            for (failing, passing) in [(1, 0), (3, 0), (1, 5), (6, 9), (1_000_000, 1)] {
                let best = formula.apply(tally(failing, 0, failing, passing));
                assert!(best.is_finite());
                for failing_ran in [1, failing.max(2) - 1, failing] {
                    for passing_ran in 0..=passing {
                        assert!(
                            formula.apply(tally(failing_ran, passing_ran, failing, passing))
                                <= best
                        );
                    }
                }
            }
        }
    }
}
