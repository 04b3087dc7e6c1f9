//! NeuralCCD, MLCCI, CORE and TriCoCo, and their model files.

pub mod classifier;
mod forest;
mod network;
pub mod space;
pub mod tricoco;

use anyhow::{Context, Result, bail, ensure};
use candle_core::Tensor;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use self::classifier::Classifier;
use self::space::Space;
use self::tricoco::Tricoco;
use super::PaperOptions;
use super::augment::{Augmenter, Classes};
use super::features::{Encoder, EncoderId, Encoding, Features};
use crate::data::DetectorName;
use crate::locate::Case;
use crate::locate::detect::{Detection, Detector};
use crate::nn::{ModelFile, Random, Rows};
use crate::text::value_name;

/// In the order of the DEFACC paper's tables.
pub const ALL: [DetectorName; 4] = [
    DetectorName::Neuralccd,
    DetectorName::Mlcci,
    DetectorName::Core,
    DetectorName::Tricoco,
];

/// What a detector is trained for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Bugs that it has not seen. One bug's tests are much alike, so training must guard against overfitting.
    OtherBugs,
    /// Other tests of the bug that it is trained on, where a close fit is wanted.
    SameBug,
}

impl Target {
    /// A batch with noise on it that hides which bug a test is of.
    fn blurred(self, mut batch: Rows, spread: f32, random: &mut Random) -> Result<Tensor> {
        if self == Self::OtherBugs {
            let noise = random.noise(batch.len(), batch.width).values;
            batch
                .values
                .iter_mut()
                .zip(noise)
                .for_each(|(value, noise)| *value += spread * noise);
        }
        batch.tensor()
    }
}

/// How a detector was trained. Its model file holds this.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recipe {
    pub augmenter: Augmenter,
    pub encoding: Encoding,
    pub encoder: EncoderId,
    pub seed: u64,
}

impl Recipe {
    /// Trains a detector on rows of [`Features`]. TriCoCo learns on each run, so its file holds only the recipe.
    pub fn train(&self, detector: DetectorName, rows: &Rows, is_cc: &[bool]) -> Result<ModelFile> {
        let mut file = ModelFile::new(&value_name(&detector), self)?;
        if detector == DetectorName::Tricoco {
            return Ok(file);
        }
        ensure!(
            is_cc.contains(&true) && is_cc.contains(&false),
            "there is nothing to learn from: the bugs need passing tests that ran a faulty line, and ones that ran only other lines of a failing test"
        );
        let space = Space::fit(
            detector,
            Target::OtherBugs,
            self.encoding,
            rows,
            is_cc,
            self.seed,
        )?;
        let classes = Classes::new(&space.place(rows)?, is_cc);
        let classes = self.augmenter.balance(&classes, self.encoding, self.seed)?;
        space.save(&mut file)?;
        Classifier::fit(
            detector,
            Target::OtherBugs,
            &classes,
            self.augmenter.aligns(),
            self.seed,
        )?
        .save(&mut file)?;
        Ok(file)
    }
}

pub fn name_in(file: &ModelFile) -> Option<DetectorName> {
    DetectorName::from_str(&file.kind, false)
        .ok()
        .filter(|name| ALL.contains(name))
}

pub fn shipped(name: DetectorName, options: &PaperOptions) -> Result<Box<dyn Detector>> {
    let bytes: &[u8] = match name {
        DetectorName::Neuralccd => include_bytes!("../../../models/neuralccd.safetensors"),
        DetectorName::Mlcci => include_bytes!("../../../models/mlcci.safetensors"),
        DetectorName::Core => include_bytes!("../../../models/core.safetensors"),
        DetectorName::Tricoco => include_bytes!("../../../models/tricoco.safetensors"),
        DetectorName::Default | DetectorName::None => {
            bail!("`{}` is no detector of the papers", value_name(&name))
        }
    };
    let detector = restore(name, &ModelFile::from_bytes(bytes)?, options);
    detector.with_context(|| format!("cannot use the shipped {}", value_name(&name)))
}

pub fn restore(
    name: DetectorName,
    file: &ModelFile,
    options: &PaperOptions,
) -> Result<Box<dyn Detector>> {
    let recipe: Recipe = file.settings()?;
    if name == DetectorName::Tricoco {
        let seed = options.seed.unwrap_or(recipe.seed);
        return Ok(Box::new(Tricoco {
            augmenter: recipe.augmenter,
            seed,
        }));
    }
    let encoder = Encoder::reopen(&recipe.encoder, options.encoder.as_deref())?;
    let space = Space::restore(file, name, recipe.encoding, encoder.width())?;
    let classifier = Classifier::restore(file, name, space.width, recipe.augmenter.aligns())?;
    Ok(Box::new(Trained {
        name,
        encoder,
        space,
        classifier,
    }))
}

struct Trained {
    name: DetectorName,
    encoder: Encoder,
    space: Space,
    classifier: Classifier,
}

impl Detector for Trained {
    fn detect(&self, case: &Case) -> Result<Detection> {
        let features = Features::new(case, self.name, &self.encoder)?;
        let found = self
            .classifier
            .probabilities(&self.space.place(&features.rows)?)?;
        let mut probabilities = vec![0.0; case.matrix.passing.len()];
        for (candidate, probability) in features.candidates.into_iter().zip(found) {
            probabilities[candidate] = probability.into();
        }
        Ok(Detection::new(
            probabilities,
            self.classifier.threshold.into(),
        ))
    }
}
