//! The trained model behind the `fused` ranker and the `default` detector.
//!
//! Two networks score each line from the run's evidence, the change under test shifts those scores, and a
//! softmax makes them probabilities. A passing test is CC as far as the lines that it ran are faulty.

pub mod experts;
pub mod inputs;
pub mod network;
mod store;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Case;
use super::detect::{Detection, Detector};
use super::evidence::change::Touches;
use super::evidence::{self, Kinds, Scene, Table};
use super::rank::{Labels, Ranker};
use crate::data::CcTreatment;
use crate::nn::ModelFile;
use experts::{Experts, mutant_likeness};
use inputs::Inputs;
use network::Network;

const SHIPPED: &[u8] = include_bytes!("../../../models/fused.safetensors");

/// For subtle faults and for blatant ones. Few tests pass a blatant fault by luck, so a flag needs more.
/// The second pair holds with a change, which leaves less doubt about the line.
const CC_THRESHOLDS: [[f64; 2]; 2] = [[0.25, 0.65], [0.2, 0.3]];

#[derive(Clone)]
pub struct Model {
    /// The projects that it was trained on.
    pub projects: Vec<String>,
    pub inputs: Inputs,
    pub experts: Experts,
    pub calibration: Calibration,
}

/// What is fitted on the scores of bugs that the networks had not seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calibration {
    /// Multiplies the scores of the expert for blatant faults.
    pub gain: f64,
    /// The weight of each feature of the change.
    pub change: BTreeMap<String, f64>,
    /// Multiplies the scores, without a change and with one, so that the first line's probability is honest.
    pub sharpness: [f64; 2],
    /// Bias and slope from the log-odds of a test's share of the fault probability to those of its being CC.
    /// The first pair is for subtle faults, and the second for blatant ones.
    pub cc: [f64; 4],
}

impl Model {
    pub fn shipped() -> Result<Self> {
        Self::from_file(&ModelFile::from_bytes(SHIPPED)?)
    }

    /// The fused model in a file that `train` wrote; `None` if the file holds another kind of model.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let file = ModelFile::read(path)?;
        let model = (file.kind == store::KIND).then(|| Self::from_file(&file));
        let model = model.transpose();
        model.with_context(|| format!("cannot read the model {}", path.display()))
    }

    pub fn infer(&self, case: &Case) -> Result<Detection> {
        let scores = self.scores(case, &evidence::of_lines(&Scene::new(case)), Kinds::ALL)?;
        Ok(self.conclude(case, &scores))
    }

    /// Per column, the log of its odds from the run alone, and from these kinds of evidence only.
    pub fn scores(&self, case: &Case, evidence: &Table, kinds: Kinds) -> Result<Vec<f64>> {
        let scores = self.experts.scores(&self.inputs.rows(evidence)?, kinds)?;
        Ok(experts::blend(
            &scores,
            mutant_likeness(&case.matrix),
            self.calibration.gain,
        ))
    }

    /// Adds the change under test to [`Self::scores`].
    pub fn conclude(&self, case: &Case, scores: &[f64]) -> Detection {
        let (calibration, matrix) = (&self.calibration, &case.matrix);
        let touches = Touches::new(case);
        let scores = calibration.with_change(scores, touches.as_ref());
        let shares = matrix.row_sums(&matrix.passing, &softmax(&scores, 1.0));
        let mutant_likeness = mutant_likeness(matrix);
        let probabilities = shares
            .into_iter()
            .map(|share| calibration.cc(share, mutant_likeness));
        let with_change = usize::from(touches.is_some());
        let [subtle, blatant] = CC_THRESHOLDS[with_change];
        Detection {
            faults: softmax(&scores, calibration.sharpness[with_change]),
            probabilities: probabilities.collect(),
            threshold: (1.0 - mutant_likeness) * subtle + mutant_likeness * blatant,
        }
    }
}

impl Detector for Model {
    fn detect(&self, case: &Case) -> Result<Detection> {
        self.infer(case)
    }
}

/// The model weighs lucky tests by itself, so labels mean nothing to it.
impl Ranker for Model {
    fn score(&self, case: &Case, _: &Labels) -> Result<Vec<f64>> {
        Ok(self.infer(case)?.faults)
    }

    /// Where it was the detector too, its work is done.
    fn rank(&self, case: &Case, detection: &Detection, _: CcTreatment) -> Result<Vec<f64>> {
        match detection.faults.is_empty() {
            true => self.score(case, &Labels::default()),
            false => Ok(detection.faults.clone()),
        }
    }

    fn gives_probabilities(&self) -> bool {
        true
    }
}

impl Calibration {
    pub fn with_change(&self, scores: &[f64], touches: Option<&Touches>) -> Vec<f64> {
        let table = touches.map(|touches| touches.table(&softmax(scores, 1.0)));
        let mut scores = scores.to_vec();
        for feature in table.iter().flat_map(|table| &table.features) {
            let weight = self.change.get(&feature.name).unwrap_or(&0.0);
            for (score, &value) in scores.iter_mut().zip(&feature.values) {
                *score += weight * f64::from(value);
            }
        }
        scores
    }

    /// A test that ran none of the failing tests' lines cannot have run the fault.
    fn cc(&self, share: f64, mutant_likeness: f64) -> f64 {
        let terms = cc_inputs(log_odds(share), mutant_likeness)
            .into_iter()
            .zip(self.cc);
        let log_odds: f64 = terms.map(|(input, weight)| input * weight).sum();
        f64::from(share > 0.0) / (1.0 + libm::exp(-log_odds))
    }
}

pub fn cc_inputs(log_odds: f64, mutant_likeness: f64) -> [f64; 4] {
    let subtlety = 1.0 - mutant_likeness;
    [
        subtlety,
        subtlety * log_odds,
        mutant_likeness,
        mutant_likeness * log_odds,
    ]
}

/// Finite at 0 and at 1.
pub fn log_odds(probability: f64) -> f64 {
    const MARGIN: f64 = 1e-4;
    libm::log((probability + MARGIN) / (1.0 - probability + MARGIN))
}

pub fn softmax(scores: &[f64], sharpness: f64) -> Vec<f64> {
    let best = scores.iter().copied().fold(f64::MIN, f64::max);
    let odds = scores.iter().map(|s| libm::exp((s - best) * sharpness));
    let odds: Vec<f64> = odds.collect();
    let total: f64 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
