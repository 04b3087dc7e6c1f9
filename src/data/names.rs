//! The ways to locate a fault, as options, settings and reports name them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EngineNames {
    pub ranker: RankerName,
    pub detector: DetectorName,
    pub cc: CcTreatment,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RankerName {
    /// The trained model: a probability per line from all the evidence
    #[default]
    Fused,
    Ochiai,
    Dstar,
    Barinel,
    Tarantula,
    /// A perceptron, trained on this run
    Mlp,
    /// A convolutional network, trained on this run
    Cnn,
    /// A recurrent network, trained on this run
    Rnn,
    /// A network on execution counts, trained on this run
    CountDnn,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DetectorName {
    /// Calibrated, from the fault probabilities of the lines that a test ran
    #[default]
    Default,
    /// Flag nothing
    None,
    /// A network on 30 expert features
    Neuralccd,
    /// A random forest
    Mlcci,
    /// A triplet network, trained on this run
    Tricoco,
    /// A network on expert, coverage and semantic features
    Core,
}

/// What a formula or a per-run network does with flagged tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CcTreatment {
    /// Count them as failing
    #[default]
    Relabel,
    /// Leave them out
    Trim,
    /// Count them as passing
    Keep,
}
