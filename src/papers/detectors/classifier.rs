//! A trained detector's classifier: a network or MLCCI's forest, and the threshold above which it flags a test.

use anyhow::{Context, Result};

use super::Target;
use super::forest::Forest;
use super::network::{CcNetwork, EMBEDDING};
use crate::detect::DetectorName;
use crate::nn::{ModelFile, Random, Rows};
use crate::papers::augment::Classes;

/// The papers' threshold: they take the likelier class.
pub const EVEN_ODDS: f32 = 0.5;

pub struct Classifier {
    estimator: Estimator,
    /// Gives the best F1 on the real training samples. Even odds flag too few without an augmenter, and too many with one.
    pub threshold: f32,
}

impl Classifier {
    pub fn fit(
        detector: DetectorName,
        target: Target,
        classes: &Classes,
        aligned: bool,
        seed: u64,
    ) -> Result<Self> {
        let estimator = Estimator::fit(detector, target, classes, aligned, seed)?;
        let (genuine, cc) = (
            estimator.probabilities(&classes.genuine)?,
            estimator.probabilities(&classes.cc)?,
        );
        let f1 = |threshold: &f32| {
            let above = |all: &[f32]| all.iter().filter(|p| *p > threshold).count() as f32;
            above(&cc)
                / (above(&cc) + classes.genuine_weight * above(&genuine) + cc.len() as f32).max(1.0)
        };
        // Thresholds are tried from the edges inward, so that a tie goes to the one nearest to even odds.
        let steps = (0..25).rev().flat_map(|step| [step, -step]);
        let thresholds = steps.map(|step| EVEN_ODDS + step as f32 / 50.0);
        let threshold = thresholds
            .max_by(|a, b| f1(a).total_cmp(&f1(b)))
            .unwrap_or(EVEN_ODDS);
        Ok(Self {
            estimator,
            threshold,
        })
    }

    pub fn probabilities(&self, rows: &Rows) -> Result<Vec<f32>> {
        self.estimator.probabilities(rows)
    }

    pub fn save(&self, file: &mut ModelFile) -> Result<()> {
        file.insert("threshold", &[1], vec![self.threshold]);
        self.estimator.save(file)
    }

    pub fn restore(
        file: &ModelFile,
        detector: DetectorName,
        width: usize,
        aligned: bool,
    ) -> Result<Self> {
        let threshold = file.array("threshold")?.values.first();
        Ok(Self {
            threshold: *threshold.context("its `threshold` is damaged")?,
            estimator: Estimator::restore(file, detector, width, aligned)?,
        })
    }
}

enum Estimator {
    Network(CcNetwork),
    /// With alignment, the forest also sees that network's embedding.
    Forest(Forest, Option<CcNetwork>),
}

impl Estimator {
    fn fit(
        detector: DetectorName,
        target: Target,
        classes: &Classes,
        aligned: bool,
        seed: u64,
    ) -> Result<Self> {
        let random = &mut Random::new(seed);
        let network = untrained(detector, classes.width(), random)?;
        if detector != DetectorName::Mlcci {
            network.fit(target, classes, aligned, random)?;
            return Ok(Self::Network(network));
        }
        let network = aligned.then_some(network);
        if let Some(network) = &network {
            network.fit(target, classes, aligned, random)?;
        }
        let (rows, is_cc) = classes.all();
        let forest = Forest::fit(
            target,
            &with_embedding(&rows, network.as_ref())?,
            &is_cc,
            random,
        );
        Ok(Self::Forest(forest, network))
    }

    fn probabilities(&self, rows: &Rows) -> Result<Vec<f32>> {
        match self {
            Self::Network(network) => network.probabilities(rows),
            Self::Forest(forest, network) => {
                Ok(forest.probabilities(&with_embedding(rows, network.as_ref())?))
            }
        }
    }

    fn save(&self, file: &mut ModelFile) -> Result<()> {
        if let Self::Forest(forest, _) = self {
            forest.save(file);
        }
        match self {
            Self::Network(network) | Self::Forest(_, Some(network)) => {
                network.weights.save(file, "classifier")
            }
            Self::Forest(_, None) => Ok(()),
        }
    }

    fn restore(
        file: &ModelFile,
        detector: DetectorName,
        width: usize,
        aligned: bool,
    ) -> Result<Self> {
        let network = || -> Result<CcNetwork> {
            let network = untrained(detector, width, &mut Random::new(0))?;
            network.weights.restore(file, "classifier")?;
            Ok(network)
        };
        Ok(match detector {
            DetectorName::Mlcci if aligned => {
                Self::Forest(Forest::restore(file, width + EMBEDDING)?, Some(network()?))
            }
            DetectorName::Mlcci => Self::Forest(Forest::restore(file, width)?, None),
            _ => Self::Network(network()?),
        })
    }
}

fn untrained(detector: DetectorName, width: usize, random: &mut Random) -> Result<CcNetwork> {
    match detector {
        DetectorName::Neuralccd => CcNetwork::neuralccd(random),
        _ => CcNetwork::plain(width, random),
    }
}

fn with_embedding(rows: &Rows, network: Option<&CcNetwork>) -> Result<Rows> {
    let Some(network) = network else {
        return Ok(rows.clone());
    };
    let embedding = rows.through(EMBEDDING, &|input| network.embed(input))?;
    // The embedding is 0 or more, and the forest takes values from -1 to 1.
    Ok(rows.beside(&embedding.map(|value| 1.0 - 2.0 / (1.0 + 2.0 * value))))
}
