//! The model as a file.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Calibration, Experts, Inputs, Model, Network};
use crate::nn::ModelFile;

pub const KIND: &str = "fused";

#[derive(Serialize, Deserialize)]
struct Settings {
    projects: Vec<String>,
    inputs: Inputs,
    calibration: Calibration,
}

impl Model {
    pub fn to_file(&self) -> Result<ModelFile> {
        let settings = Settings {
            projects: self.projects.clone(),
            inputs: self.inputs.clone(),
            calibration: self.calibration.clone(),
        };
        let mut file = ModelFile::new(KIND, &settings)?;
        for (expert, network) in Experts::NAMES.iter().zip(self.experts.both()) {
            for (name, tensor) in Network::NAMES.iter().zip(&network.0) {
                file.insert_tensor(&format!("{expert}.{name}"), tensor)?;
            }
        }
        Ok(file)
    }

    pub(super) fn from_file(file: &ModelFile) -> Result<Self> {
        let settings: Settings = file.settings()?;
        let [subtle, blatant] = Experts::NAMES.map(|expert| {
            let tensor = |name| file.tensor(&format!("{expert}.{name}"));
            let [hidden, bias, output, linear] = Network::NAMES.map(tensor);
            let network = Network([hidden?, bias?, output?, linear?]);
            network.check(settings.inputs.width()).map(|()| network)
        });
        let Calibration {
            gain,
            change,
            sharpness,
            cc,
        } = &settings.calibration;
        let mut numbers = change
            .values()
            .chain(sharpness)
            .chain(cc)
            .chain(std::slice::from_ref(gain));
        ensure!(
            settings.inputs.are_sound()
                && numbers.all(|number| number.abs() < 1e6)
                && sharpness.iter().all(|&sharpness| sharpness > 0.0),
            "the model's settings are damaged"
        );
        Ok(Self {
            projects: settings.projects,
            inputs: settings.inputs,
            experts: Experts {
                subtle: subtle?,
                blatant: blatant?,
            },
            calibration: settings.calibration,
        })
    }
}
