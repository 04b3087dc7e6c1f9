//! The systems of the two papers: `docs/papers.md` describes them, and `docs/studies.md` measures them.

pub mod augment;
pub mod detectors;
pub mod features;
pub mod grid;
pub mod networks;

use std::path::Path;

use anyhow::{Context, Result};

use self::grid::Cells;
use self::networks::PerRun;
use self::networks::blocks::VirtualTests;
use crate::data::{DetectorName, RankerName};
use crate::locate::Case;
use crate::locate::detect::{Detection, Detector, NoDetector};
use crate::locate::rank::Ranker;
use crate::nn::ModelFile;

const HEADING: &str = "Systems of the papers";

// The options that `run` and `analyze` take for these systems.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PaperOptions {
    /// What count-dnn learns from
    #[arg(long, value_enum, default_value_t, hide_short_help = true, help_heading = HEADING)]
    trained_on: Cells,

    /// What each of count-dnn's virtual tests runs
    #[arg(long, value_enum, default_value_t, hide_short_help = true, help_heading = HEADING)]
    virtual_tests: VirtualTests,

    /// Seeds the networks that learn on this run [default: 1]
    #[arg(long, value_name = "N", hide_short_help = true, help_heading = HEADING)]
    seed: Option<u64>,

    /// Where the encoder that --model names is now, if it has moved
    #[arg(long, value_name = "DIR", hide_short_help = true, help_heading = HEADING)]
    encoder: Option<String>,
}

impl PaperOptions {
    pub fn with_seed(seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..Self::default()
        }
    }
}

/// The detector that a model file holds, if it holds one of these.
pub fn detector_in(model: &Path) -> Result<Option<DetectorName>> {
    Ok(detectors::name_in(&ModelFile::read(model)?))
}

/// With the weights in `model`, or else the shipped ones.
pub fn detector(
    name: DetectorName,
    model: Option<&Path>,
    options: &PaperOptions,
) -> Result<Box<dyn Detector>> {
    let detector = match model {
        None => detectors::shipped(name, options)?,
        Some(path) => detectors::restore(name, &ModelFile::read(path)?, options)
            .with_context(|| format!("cannot use the model {}", path.display()))?,
    };
    Ok(Box::new(UnlessAllFail(detector)))
}

/// These detectors need a passing test to work on.
struct UnlessAllFail(Box<dyn Detector>);

impl Detector for UnlessAllFail {
    fn detect(&self, case: &Case) -> Result<Detection> {
        match case.matrix.passing.is_empty() {
            true => NoDetector.detect(case),
            false => self.0.detect(case),
        }
    }
}

pub fn ranker(name: RankerName, options: &PaperOptions) -> Result<Box<dyn Ranker>> {
    Ok(Box::new(PerRun {
        name,
        cells: options.trained_on,
        virtual_tests: options.virtual_tests,
        seed: options.seed.unwrap_or(1),
    }))
}
