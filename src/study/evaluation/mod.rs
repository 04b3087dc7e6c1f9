//! Measures the fused model beside its baselines, on bugs that it was not trained on.

mod figures;
mod tables;
mod trial;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::corpus::Entry;
use super::folds::{self, Fold, Unit};
use super::training;
use crate::fused::Model;
use crate::fused::train::{Example, train};
use crate::progress;
use figures::Figures;

#[derive(Serialize)]
pub struct Evaluation {
    version: u32,
    bugs: usize,
    protocol: Protocol,
    /// Measured projects that the model had been trained on, which flatters the figures.
    seen_projects: Vec<String>,
    #[serde(flatten)]
    figures: Figures,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case", tag = "name")]
enum Protocol {
    /// Each fold by its projects.
    AcrossProjects {
        folds: Vec<Vec<String>>,
    },
    AcrossBugs {
        folds: usize,
    },
    GivenModel,
}

pub struct Plan<'a> {
    pub folds: usize,
    pub seed: u64,
    pub start: Option<&'a Model>,
    /// Bugs to train on as well. Each is withheld from the fold that measures its project.
    pub extra: &'a [Entry],
}

impl Evaluation {
    pub fn of_model(model: &Model, entries: &[Entry], seed: u64) -> Result<Self> {
        let seen = training::seen_projects(model, entries);
        Self::measure(
            entries,
            &vec![model; entries.len()],
            seed,
            Protocol::GivenModel,
            seen,
        )
    }

    /// Trains a model for each fold.
    pub fn by_folds(entries: &[Entry], plan: &Plan) -> Result<Self> {
        let projects: Vec<&str> = entries.iter().map(Entry::project).collect();
        let (folds, unit) = folds::split(&projects, plan.folds)?;
        let measured = |fold: &Fold| {
            let mut names: Vec<String> = fold.test.iter().map(|&i| projects[i].into()).collect();
            names.sort_unstable();
            names.dedup();
            names
        };
        let models: Vec<Model> = {
            let examples = training::examples(entries, plan.seed)?;
            let extra = training::examples(plan.extra, plan.seed)?;
            let bar = progress::bar("Training folds", folds.len());
            let of_fold = |fold: &Fold| {
                let measured = measured(fold);
                let mut diet: Vec<&Example> = fold.train.iter().map(|&i| &examples[i]).collect();
                diet.extend(extra.iter().filter(|e| !measured.contains(&e.project)));
                train(&diet, plan.start, plan.seed).inspect(|_| bar.inc(1))
            };
            folds.par_iter().map(of_fold).collect::<Result<_>>()?
        };
        let mut model_of = vec![&models[0]; entries.len()];
        for (fold, model) in folds.iter().zip(&models) {
            fold.test.iter().for_each(|&index| model_of[index] = model);
        }
        let protocol = match unit {
            Unit::Project => Protocol::AcrossProjects {
                folds: folds.iter().map(measured).collect(),
            },
            Unit::Bug => Protocol::AcrossBugs { folds: folds.len() },
        };
        let seen = plan
            .start
            .map(|model| training::seen_projects(model, entries));
        Self::measure(
            entries,
            &model_of,
            plan.seed,
            protocol,
            seen.unwrap_or_default(),
        )
    }

    fn measure(
        entries: &[Entry],
        model_of: &[&Model],
        seed: u64,
        protocol: Protocol,
        seen_projects: Vec<String>,
    ) -> Result<Self> {
        let results = training::for_each_bug("Measuring", entries, |index, bug| {
            trial::run(bug, model_of[index], seed)
        })?;
        Ok(Self {
            version: 1,
            bugs: entries.len(),
            protocol,
            seen_projects,
            figures: Figures::new(&results),
        })
    }
}
