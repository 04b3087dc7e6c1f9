//! Trains the papers' detectors, on passing tests whose true labels are known.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::data::DetectorName;
use crate::lab::cache::Cache;
use crate::lab::corpus::Entry;
use crate::lab::harness::{Harness, Subject};
use crate::nn::{ModelFile, Random, Rows};
use crate::papers::augment::Augmenter;
use crate::papers::detectors::Recipe;
use crate::papers::features::{Encoder, Encoding, Features, semantic};

const TRAINING: &str = "Detectors of the papers";

/// The most tests of one bug in a training set, so that a few large suites do not drown the other bugs.
const MAX_PER_BUG: usize = 200;
const MAX_IN_ALL: usize = 12_000;

// What `train` takes for the papers' detectors.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct TrainOptions {
    /// How to make up for how few tests are CC
    #[arg(long, value_enum, default_value_t, help_heading = TRAINING)]
    augment: Augmenter,

    /// What a feature is to the augmenter and the classifier
    #[arg(long, value_enum, default_value_t, help_heading = TRAINING)]
    features: Encoding,

    /// CORE's semantic encoder: words, unixcoder, OWNER/NAME on Hugging Face, or a folder [default: words]
    #[arg(long, value_name = "NAME", help_heading = TRAINING)]
    encoder: Option<String>,

    /// Keep each bug's features here, for the next training
    #[arg(long, value_name = "DIR", help_heading = TRAINING)]
    cache: Option<PathBuf>,
}

impl TrainOptions {
    pub fn is_set(&self) -> bool {
        *self != Self::default()
    }
}

pub fn train(
    entries: &[Entry],
    detector: DetectorName,
    seed: u64,
    options: &TrainOptions,
) -> Result<ModelFile> {
    ensure!(
        options.encoder.is_none() || detector == DetectorName::Core,
        "only `--detector core` has an --encoder"
    );
    let encoder = open_encoder(options.encoder.as_deref(), entries)?;
    let harness = Harness {
        cache: Cache::new(options.cache.clone()),
        ..Harness::new(entries, seed)
    };
    let bugs = match detector {
        DetectorName::Tricoco => Vec::new(),
        _ => harness.survey(None, |subject| {
            Ok(LabelledTests::of(subject, detector, &encoder)?.for_training(seed))
        })?,
    };
    let pool = LabelledTests::pool(bugs.iter().map(|bug| &bug.found), seed);
    let recipe = Recipe {
        augmenter: options.augment,
        encoding: options.features,
        encoder: encoder.id,
        seed,
    };
    recipe.train(detector, &pool.rows, &pool.is_cc)
}

/// Opens the encoder, after checking that the bugs have the source that it reads.
pub fn open_encoder(name: Option<&str>, entries: &[Entry]) -> Result<Encoder> {
    if let Some(name) = name.filter(|name| *name != semantic::BUILT_IN) {
        for entry in entries {
            ensure!(
                entry.folder.join("source").is_dir(),
                "the encoder {name} reads source code, and {} has no source folder, as `faultline export --fixed-by` writes it",
                entry.folder.display()
            );
        }
    }
    Encoder::open(name)
}

/// Passing tests as rows of one detector's features, and whether each is CC.
#[derive(Clone)]
pub struct LabelledTests {
    pub rows: Rows,
    pub is_cc: Vec<bool>,
}

impl LabelledTests {
    /// The bug's tests that could be flagged: see [`Features::candidates`].
    pub fn of(subject: &Subject, detector: DetectorName, encoder: &Encoder) -> Result<Self> {
        let cache = &subject.harness.cache;
        let encoder_key = if detector == DetectorName::Core {
            &encoder.id.sha256
        } else {
            ""
        };
        let key = format!("{} {detector:?} {encoder_key}", subject.key);
        let restore = |bytes: Vec<u8>| {
            let file = ModelFile::from_bytes(&bytes).ok()?;
            let rows = Rows::new(
                Features::width(detector, encoder.width()),
                file.array("rows").ok()?.values.clone(),
            );
            Some(Self {
                rows,
                is_cc: file.settings().ok()?,
            })
        };
        if let Some(known) = cache.read("features", &key).and_then(restore) {
            return Ok(known);
        }
        let (case, answer) = subject.case()?;
        let Features { candidates, rows } = Features::new(&case, detector, encoder)?;
        let is_cc: Vec<bool> = candidates.iter().map(|&test| answer.cc[test]).collect();
        let mut file = ModelFile::new("features", &is_cc)?;
        file.insert("rows", &[rows.len(), rows.width], rows.values.clone());
        cache.write("features", &key, &file.to_bytes()?)?;
        Ok(Self { rows, is_cc })
    }

    pub fn len(&self) -> usize {
        self.is_cc.len()
    }

    pub fn select(&self, indexes: &[usize]) -> Self {
        Self {
            rows: self.rows.select(indexes),
            is_cc: indexes.iter().map(|&index| self.is_cc[index]).collect(),
        }
    }

    pub fn at_most(&self, count: usize, seed: u64) -> Self {
        self.select(&Random::new(seed).pick(self.len(), count))
    }

    /// What one bug adds to a training set of several.
    pub fn for_training(&self, seed: u64) -> Self {
        self.at_most(MAX_PER_BUG, seed)
    }

    /// Joins several bugs' tests into one training set.
    pub fn pool<'a>(parts: impl IntoIterator<Item = &'a Self>, seed: u64) -> Self {
        let mut all = Self {
            rows: Rows::zeros(0, 1),
            is_cc: Vec::new(),
        };
        for part in parts {
            all.rows.width = part.rows.width;
            all.rows.values.extend(&part.rows.values);
            all.is_cc.extend(&part.is_cc);
        }
        all.at_most(MAX_IN_ALL, seed)
    }
}
