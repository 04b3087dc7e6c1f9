//! Measures the fused model beside its baselines, on bugs that it was not trained on.

mod figures;
mod scenarios;
mod tables;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::corpus::Entry;
use super::folds::{self, Fold, Grouping};
use super::harness::Harness;
use super::train::examples::{self, Example};
use super::train::fused::{seen_projects, train};
use crate::locate::fused::Model;
use crate::progress;
use figures::Figures;

#[derive(Serialize)]
pub struct Evaluation {
    version: u32,
    bugs: usize,
    protocol: Validation,
    /// Measured projects that the model had been trained on, which flatters the figures.
    seen_projects: Vec<String>,
    #[serde(flatten)]
    figures: Figures,
}

/// How the measured bugs were kept from the model.
#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "name")]
enum Validation {
    /// Lists the projects of each fold.
    AcrossProjects {
        folds: Vec<Vec<String>>,
    },
    AcrossBugs {
        folds: usize,
    },
    GivenModel,
}

impl Evaluation {
    pub fn of_model(harness: &Harness, model: &Model) -> Result<Self> {
        let model_of = vec![model; harness.entries.len()];
        Self::measure(harness, &model_of, Validation::GivenModel, Some(model))
    }

    /// Trains a model for each fold, by adapting `start` or else anew. The `extra` bugs are only trained on, and
    /// each is withheld from the fold that measures its project.
    pub fn by_folds(
        harness: &Harness,
        count: usize,
        start: Option<&Model>,
        extra: &[Entry],
    ) -> Result<Self> {
        let entries = harness.entries;
        let projects: Vec<&str> = entries.iter().map(Entry::project).collect();
        let (folds, grouping) = folds::split(&projects, count)?;
        let measured = |fold: &Fold| {
            let mut names: Vec<String> = fold.test.iter().map(|&i| projects[i].into()).collect();
            names.sort_unstable();
            names.dedup();
            names
        };
        let models: Vec<Model> = {
            let examples = examples::read(harness, entries)?;
            let extra = examples::read(harness, extra)?;
            let bar = progress::bar("Training folds", folds.len());
            let of_fold = |fold: &Fold| {
                let measured = measured(fold);
                let mut training_set: Vec<&Example> =
                    fold.train.iter().map(|&i| &examples[i]).collect();
                training_set.extend(extra.iter().filter(|e| !measured.contains(&e.project)));
                train(&training_set, start, harness.seed).inspect(|_| bar.inc(1))
            };
            folds.par_iter().map(of_fold).collect::<Result<_>>()?
        };
        let mut model_of = vec![&models[0]; entries.len()];
        for (fold, model) in folds.iter().zip(&models) {
            fold.test.iter().for_each(|&index| model_of[index] = model);
        }
        let protocol = match grouping {
            Grouping::Project => Validation::AcrossProjects {
                folds: folds.iter().map(measured).collect(),
            },
            Grouping::Bug => Validation::AcrossBugs { folds: folds.len() },
        };
        Self::measure(harness, &model_of, protocol, start)
    }

    /// `pretrained` is the model that was given, or that the folds' models were adapted from.
    fn measure(
        harness: &Harness,
        model_of: &[&Model],
        protocol: Validation,
        pretrained: Option<&Model>,
    ) -> Result<Self> {
        let entries = harness.entries;
        let results = harness.map("Measuring", entries, |index, subject| {
            scenarios::run(subject, model_of[index])
        })?;
        Ok(Self {
            version: 1,
            bugs: entries.len(),
            protocol,
            seen_projects: pretrained.map_or(Vec::new(), |model| seen_projects(model, entries)),
            figures: Figures::new(&results),
        })
    }
}
