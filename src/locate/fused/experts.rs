//! Two networks, for two sorts of fault, and how far each is believed in a run.
//!
//! A bug that slipped past the suite fails a test or two, and many passing tests run it. A fresh slip fails most
//! tests that run it. One network that learns both is worse at each.

use anyhow::Result;

use super::inputs::Rows;
use super::network::Network;
use crate::data::Matrix;
use crate::locate::evidence::Kinds;

#[derive(Clone)]
pub struct Experts {
    /// Trained on real bugs.
    pub subtle: Network,
    /// Trained on mutants as well.
    pub blatant: Network,
}

/// From 0 to 1, how much the run looks like a mutant's or a fresh slip's. It rises as more tests fail and fewer pass.
/// Stored models were trained with this very curve.
pub fn mutant_likeness(matrix: &Matrix) -> f64 {
    let (failing, passing) = (matrix.failing.len() as f64, matrix.passing.len() as f64);
    let odds = libm::pow(failing, 1.35) / 9.0 + (24.0 / (passing + 1.0)).powi(2);
    odds / (1.0 + odds)
}

pub fn blend([subtle, blatant]: &[Vec<f64>; 2], mutant_likeness: f64, gain: f64) -> Vec<f64> {
    let mix = |(subtle, blatant): (&f64, &f64)| {
        (1.0 - mutant_likeness) * subtle + mutant_likeness * gain * blatant
    };
    subtle.iter().zip(blatant).map(mix).collect()
}

impl Experts {
    pub const NAMES: [&str; 2] = ["subtle", "blatant"];

    pub fn both(&self) -> [&Network; 2] {
        [&self.subtle, &self.blatant]
    }

    pub fn average(members: &[Self]) -> Result<Self> {
        let average = |side: usize| {
            Network::average(&members.iter().map(|m| m.both()[side]).collect::<Vec<_>>())
        };
        Ok(Self {
            subtle: average(0)?,
            blatant: average(1)?,
        })
    }

    pub fn scores(&self, rows: &Rows, kinds: Kinds) -> Result<[Vec<f64>; 2]> {
        let (subtle, blatant) = rayon::join(
            || self.subtle.scores(rows, kinds),
            || self.blatant.scores(rows, kinds),
        );
        Ok([subtle?, blatant?])
    }
}
