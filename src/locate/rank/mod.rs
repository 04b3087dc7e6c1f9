//! What every ranker of lines is, and how ties are counted.

pub mod formula;
mod labels;

use anyhow::Result;

pub use labels::Labels;

use super::Case;
use super::detect::Detection;
use crate::data::CcTreatment;

pub trait Ranker {
    /// A finite score per column of the matrix. Higher is more suspicious.
    fn score(&self, case: &Case, labels: &Labels) -> Result<Vec<f64>>;

    /// The scores once the tests that a detector flagged have been dealt with.
    fn rank(&self, case: &Case, detection: &Detection, treatment: CcTreatment) -> Result<Vec<f64>> {
        self.score(case, &Labels::new(&case.matrix, detection, treatment))
    }

    /// Whether a score is the chance that its line is faulty.
    fn gives_probabilities(&self) -> bool {
        false
    }
}

/// A place in a ranking. Tied entries share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// One more than the number of better entries.
    pub rank: u32,
    /// The entries with this score, this one included.
    pub tied: u32,
}

/// Indexes from the best score down, with ties in their given order.
pub fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

/// The place of each score.
pub fn places(scores: &[f64]) -> Vec<Place> {
    let mut places = vec![Place::default(); scores.len()];
    let mut rank = 1;
    for tie in best_first(scores).chunk_by(|&a, &b| scores[a] == scores[b]) {
        let tied = tie.len() as u32;
        for &index in tie {
            places[index] = Place { rank, tied };
        }
        rank += tied;
    }
    places
}
