//! A trained detector's classifier: a network or MLCCI's forest, and the threshold above which it flags a test.

use anyhow::{Context, Result};

use super::Target;
use super::forest::Forest;
use super::network::{CcNetwork, EMBEDDING};
use crate::data::DetectorName;
use crate::nn::{ModelFile, Random, Rows};
use crate::papers::augment::Classes;

/// The papers' threshold: they take the likelier class.
pub const EVEN_ODDS: f32 = 0.5;

pub struct Classifier {
    /// Decides, unless there is a forest. MLCCI has one only with alignment, to give the forest its embedding.
    network: Option<CcNetwork>,
    forest: Option<Forest>,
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
        let random = &mut Random::new(seed);
        let mut fitted = Self::untrained(detector, classes.width(), aligned, random)?;
        if let Some(network) = &fitted.network {
            network.fit(target, classes, aligned, random)?;
        }
        if detector == DetectorName::Mlcci {
            let (rows, is_cc) = classes.all();
            let rows = fitted.with_embedding(&rows)?;
            fitted.forest = Some(Forest::fit(target, &rows, &is_cc, random));
        }
        fitted.threshold = fitted.best_threshold(classes)?;
        Ok(fitted)
    }

    fn untrained(
        detector: DetectorName,
        width: usize,
        aligned: bool,
        random: &mut Random,
    ) -> Result<Self> {
        let network = match detector {
            DetectorName::Neuralccd => CcNetwork::neuralccd(random)?,
            _ => CcNetwork::plain(width, random)?,
        };
        Ok(Self {
            network: (aligned || detector != DetectorName::Mlcci).then_some(network),
            forest: None,
            threshold: EVEN_ODDS,
        })
    }

    fn best_threshold(&self, classes: &Classes) -> Result<f32> {
        let genuine = self.probabilities(&classes.genuine)?;
        let cc = self.probabilities(&classes.cc)?;
        let f1 = |threshold: &f32| {
            let above = |all: &[f32]| all.iter().filter(|p| *p > threshold).count() as f32;
            let flagged = above(&cc) + classes.genuine_weight * above(&genuine);
            above(&cc) / (flagged + cc.len() as f32).max(1.0)
        };
        // Thresholds are tried from the edges inward, so that a tie goes to the one nearest to even odds.
        let steps = (0..25).rev().flat_map(|step| [step, -step]);
        let thresholds = steps.map(|step| EVEN_ODDS + step as f32 / 50.0);
        let best = thresholds.max_by(|a, b| f1(a).total_cmp(&f1(b)));
        Ok(best.unwrap_or(EVEN_ODDS))
    }

    pub fn probabilities(&self, rows: &Rows) -> Result<Vec<f32>> {
        if let Some(forest) = &self.forest {
            return Ok(forest.probabilities(&self.with_embedding(rows)?));
        }
        let network = self.network.as_ref();
        network
            .expect("only a forest can do without it")
            .probabilities(rows)
    }

    fn with_embedding(&self, rows: &Rows) -> Result<Rows> {
        let Some(network) = &self.network else {
            return Ok(rows.clone());
        };
        let embedding = rows.through(EMBEDDING, &|input| network.embed(input))?;
        // The embedding is 0 or more, and the forest takes values from -1 to 1.
        Ok(rows.beside(&embedding.map(|value| 1.0 - 2.0 / (1.0 + 2.0 * value))))
    }

    pub fn save(&self, file: &mut ModelFile) -> Result<()> {
        file.insert("threshold", &[1], vec![self.threshold]);
        self.forest.iter().for_each(|forest| forest.save(file));
        (self.network.iter()).try_for_each(|network| network.weights.save(file, "classifier"))
    }

    pub fn restore(
        file: &ModelFile,
        detector: DetectorName,
        width: usize,
        aligned: bool,
    ) -> Result<Self> {
        let mut restored = Self::untrained(detector, width, aligned, &mut Random::new(0))?;
        let threshold = file.array("threshold")?.values.first();
        restored.threshold = *threshold.context("its `threshold` is damaged")?;
        if detector == DetectorName::Mlcci {
            let embedding = if aligned { EMBEDDING } else { 0 };
            restored.forest = Some(Forest::restore(file, width + embedding)?);
        }
        if let Some(network) = &restored.network {
            network.weights.restore(file, "classifier")?;
        }
        Ok(restored)
    }
}
