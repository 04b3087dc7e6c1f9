//! The chosen ranker and detector, with their weights.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::detect::{Detection, Detector};
use super::rank::formula::Formula;
use super::rank::{Labels, Ranker};
use super::{Case, fused};
use crate::data::{CcTreatment, DetectorName, RankerName};
use crate::papers::{self, PaperOptions};

/// What the options and `faultline.toml` ask for.
pub struct Choices {
    pub ranker: Option<RankerName>,
    pub detector: Option<DetectorName>,
    pub cc: Option<CcTreatment>,
    pub model: Option<PathBuf>,
    pub papers: PaperOptions,
}

pub struct Engine {
    pub ranker: RankerName,
    pub detector: DetectorName,
    pub cc: CcTreatment,
    /// Present if the ranker or the detector is the fused model's.
    model: Option<fused::Model>,
    other_ranker: Option<Box<dyn Ranker>>,
    other_detector: Option<Box<dyn Detector>>,
}

/// What an engine makes of one case.
pub struct Verdict {
    /// Per column, from the chosen ranker.
    pub scores: Vec<f64>,
    /// Per column, where the fused model ran.
    pub faults: Option<Vec<f64>>,
    pub detection: Detection,
    /// The labels with flagged tests relabelled, whatever treatment was chosen.
    pub relabelled: Labels,
}

impl Engine {
    pub fn new(choices: Choices) -> Result<Self> {
        let (mut own_model, mut own_detector) = (None, None);
        if let Some(path) = &choices.model {
            own_model = fused::Model::read(path)?;
            if own_model.is_none() {
                let Some(held) = papers::detector_in(path)? else {
                    bail!("{} holds no model from `faultline train`", path.display());
                };
                ensure!(
                    choices.detector.is_none_or(|chosen| chosen == held),
                    "{} holds the detector {}, which is not the one that was asked for",
                    path.display(),
                    crate::text::value_name(&held)
                );
                own_detector = Some((held, path.as_path()));
            }
        }
        let ranker = choices.ranker.unwrap_or_default();
        let detector = own_detector.map_or(choices.detector.unwrap_or_default(), |own| own.0);
        let needs_model = ranker == RankerName::Fused || detector == DetectorName::Default;
        Ok(Self {
            ranker,
            detector,
            cc: choices.cc.unwrap_or_default(),
            model: (needs_model.then(|| own_model.map_or_else(fused::Model::shipped, Ok)))
                .transpose()?,
            other_ranker: match (ranker, Formula::named(ranker)) {
                (RankerName::Fused, _) => None,
                (_, Some(formula)) => Some(Box::new(formula)),
                (network, None) => Some(papers::ranker(network, &choices.papers)?),
            },
            other_detector: match detector {
                DetectorName::Default | DetectorName::None => None,
                name => {
                    let weights = own_detector.map(|own| own.1);
                    Some(papers::detector(name, weights, &choices.papers)?)
                }
            },
        })
    }

    pub fn judge(&self, case: &Case) -> Result<Verdict> {
        let inference = self.model.as_ref().map(|model| model.infer(case));
        let (faults, inferred) = (inference.transpose()?)
            .map(|inference| (inference.faults, inference.detection))
            .unzip();
        let is_default = self.detector == DetectorName::Default;
        let detection = match (&self.other_detector, inferred) {
            (Some(detector), _) if !case.matrix.passing.is_empty() => detector.detect(case)?,
            (_, Some(inferred)) if is_default => inferred,
            _ => Detection::nothing(case),
        };
        let labels = |treatment| match is_default {
            true => fused::labels(case, &detection, treatment),
            false => Labels::new(&case.matrix, &detection, treatment),
        };
        Ok(Verdict {
            scores: match &self.other_ranker {
                Some(ranker) => ranker.score(case, &labels(self.cc))?,
                None => faults.clone().unwrap_or_default(),
            },
            relabelled: labels(CcTreatment::Relabel),
            faults,
            detection,
        })
    }
}
