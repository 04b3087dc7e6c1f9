//! Makes the ranker and the detector that the options and `faultline.toml` name.

use anyhow::{Result, bail, ensure};

use super::options::ReportOptions;
use crate::config::Config;
use crate::data::{DetectorName, EngineNames, RankerName};
use crate::locate::detect::NoDetector;
use crate::locate::rank::formula::Formula;
use crate::locate::{Engine, fused};
use crate::{papers, text};

pub fn choose(options: &ReportOptions, config: &Config) -> Result<Engine> {
    let mut detector = options.detector.or(config.detector);
    let (mut model, mut detector_file) = (None, None);
    if let Some(path) = options.model.as_deref().or(config.model.as_deref()) {
        model = fused::Model::read(path)?;
        if model.is_none() {
            let Some(held) = papers::detector_in(path)? else {
                bail!("{} holds no model from `faultline train`", path.display());
            };
            ensure!(
                detector.is_none_or(|chosen| chosen == held),
                "{} holds the detector {}, which is not the one that was asked for",
                path.display(),
                text::value_name(&held)
            );
            (detector, detector_file) = (Some(held), Some(path));
        }
    }
    let names = EngineNames {
        ranker: options.ranker.or(config.ranker).unwrap_or_default(),
        detector: detector.unwrap_or_default(),
        cc: options.cc.or(config.cc).unwrap_or_default(),
    };
    let mut fused = || {
        let loaded = model.take().map_or_else(fused::Model::shipped, Ok)?;
        anyhow::Ok(Box::new(model.insert(loaded).clone()))
    };
    Ok(Engine {
        names,
        ranker: match (names.ranker, Formula::named(names.ranker)) {
            (RankerName::Fused, _) => fused()?,
            (_, Some(formula)) => Box::new(formula),
            (network, None) => papers::ranker(network, &options.papers)?,
        },
        detector: match names.detector {
            DetectorName::Default => fused()?,
            DetectorName::None => Box::new(NoDetector),
            name => papers::detector(name, detector_file, &options.papers)?,
        },
    })
}
