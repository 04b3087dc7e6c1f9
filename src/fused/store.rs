//! The model as a file.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Calibration, Inputs, Model, Network};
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
        for (name, tensor) in Network::NAMES.iter().zip(&self.network.0) {
            file.insert_tensor(name, tensor)?;
        }
        Ok(file)
    }

    pub(super) fn from_file(file: &ModelFile) -> Result<Self> {
        let settings: Settings = file.settings()?;
        let [hidden, bias, output, linear] = Network::NAMES.map(|name| file.tensor(name));
        let network = Network([hidden?, bias?, output?, linear?]);
        network.check(settings.inputs.width())?;
        let Calibration {
            change,
            sharpness,
            cc,
        } = &settings.calibration;
        let mut numbers = change.values().chain(sharpness).chain(cc);
        ensure!(
            settings.inputs.are_sound()
                && numbers.all(|number| number.abs() < 1e6)
                && sharpness.iter().all(|&sharpness| sharpness > 0.0),
            "the model's settings are damaged"
        );
        Ok(Self {
            projects: settings.projects,
            inputs: settings.inputs,
            network,
            calibration: settings.calibration,
        })
    }
}
