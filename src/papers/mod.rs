//! The systems of the two papers.

use std::path::Path;

use anyhow::{Result, bail};

use crate::detect::{Detector, DetectorName};
use crate::rank::{Ranker, RankerName};

// The options that `run` and `analyze` take for these systems.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct PaperOptions {}

/// The detector that a model file holds, if it holds one of these.
pub fn detector_in(_model: &Path) -> Result<Option<DetectorName>> {
    Ok(None)
}

/// With the weights in `model`, or else the shipped ones.
pub fn detector(
    name: DetectorName,
    _model: Option<&Path>,
    _options: &PaperOptions,
) -> Result<Box<dyn Detector>> {
    bail!("the detector {name:?} is not built yet")
}

pub fn ranker(name: RankerName, _options: &PaperOptions) -> Result<Box<dyn Ranker>> {
    bail!("the ranker {name:?} is not built yet")
}
