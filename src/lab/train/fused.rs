//! Fits the fused [`Model`] to bugs whose faults are known.

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::calibrate;
use super::examples::Example;
use super::network::{self, TrainingList};
use crate::lab::corpus::Entry;
use crate::lab::folds;
use crate::locate::evidence::Kinds;
use crate::locate::fused::Model;
use crate::locate::fused::experts::Experts;
use crate::locate::fused::inputs::Inputs;

/// With fewer bugs than this, a model trained anew is worse than the shipped one.
const ENOUGH_BUGS: usize = 300;
/// This many members of the ensemble are each trained without one fold. The calibration is fitted to their scores on it.
const INNER_FOLDS: usize = 4;
/// This many further members are trained on every bug.
const FULL_MEMBERS: usize = 3;

/// How often the expert for blatant faults sees a mutant for each time that it sees a real bug.
const MUTANT_REPEATS: usize = 2;

/// What training begins with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Start {
    /// Adapt the shipped model
    Shipped,
    /// Random weights
    Scratch,
}

/// The model to adapt, if any. Unasked, it is the shipped one for a small corpus of projects that it never saw.
pub fn starting_model(start: Option<Start>, entries: &[Entry]) -> Result<Option<Model>> {
    if start == Some(Start::Scratch) || (start.is_none() && entries.len() >= ENOUGH_BUGS) {
        return Ok(None);
    }
    let shipped = Model::shipped()?;
    Ok((start.is_some() || seen_projects(&shipped, entries).is_empty()).then_some(shipped))
}

/// The projects of these entries that the model was trained on.
pub fn seen_projects(model: &Model, entries: &[Entry]) -> Vec<String> {
    let is_here = |project: &&String| entries.iter().any(|entry| entry.project() == *project);
    model.projects.iter().filter(is_here).cloned().collect()
}

/// Trains anew, or adapts `start`, which keeps its calibration.
pub fn train(examples: &[&Example], start: Option<&Model>, seed: u64) -> Result<Model> {
    let all = examples
        .iter()
        .flat_map(|&e| [Some(e), e.in_small_suite.as_deref()])
        .flatten();
    let examples: Vec<&Example> = all.filter(|e| e.faulty.contains(&true)).collect();
    ensure!(
        !examples.is_empty(),
        "there is nothing to learn from: in no bug did a failing test run a faulty line"
    );
    let mut model = match start {
        Some(start) => adapt(start, &examples, seed)?,
        None => train_anew(&examples, seed)?,
    };
    (model.projects).extend(examples.iter().map(|example| example.project.clone()));
    model.projects.sort_unstable();
    model.projects.dedup();
    Ok(model)
}

fn adapt(start: &Model, examples: &[&Example], seed: u64) -> Result<Model> {
    let lists = training_lists(&start.inputs, examples)?;
    let lists: Vec<&TrainingList> = lists.iter().collect();
    let [subtle, blatant] =
        (start.experts.both()).map(|expert| network::adapt(expert, &lists, seed));
    Ok(Model {
        experts: Experts {
            subtle: subtle?,
            blatant: blatant?,
        },
        ..start.clone()
    })
}

fn training_lists<'a>(inputs: &Inputs, examples: &[&'a Example]) -> Result<Vec<TrainingList<'a>>> {
    let list = |example: &&'a Example| TrainingList::new(example, inputs);
    examples.par_iter().map(list).collect()
}

fn train_anew(examples: &[&Example], seed: u64) -> Result<Model> {
    let chances: Vec<_> = examples
        .iter()
        .map(|e| network::sampling_chances(e))
        .collect();
    let tables = examples.iter().zip(&chances);
    let tables: Vec<_> = tables.map(|(e, rows)| (&e.evidence, &rows[..])).collect();
    let inputs = Inputs::fit(&tables);
    let lists = training_lists(&inputs, examples)?;

    let projects: Vec<&str> = examples.iter().map(|e| e.project.as_str()).collect();
    let (inner, _) = folds::split(&projects, INNER_FOLDS)?;
    let everything: Vec<usize> = (0..examples.len()).collect();
    let mut training_sets: Vec<&[usize]> = inner.iter().map(|fold| &fold.train[..]).collect();
    training_sets.extend([&everything[..]; FULL_MEMBERS]);
    let member = |(number, bugs): (usize, &&[usize])| {
        let of_sort = |is_mutant: bool| -> Vec<&TrainingList> {
            let chosen = bugs.iter().filter(|&&i| examples[i].is_mutant == is_mutant);
            chosen.map(|&index| &lists[index]).collect()
        };
        let (real, mutants) = (of_sort(false), of_sort(true));
        let mixed = [&real[..], &mutants.repeat(MUTANT_REPEATS)].concat();
        let fit = |lists: &[&TrainingList], side| {
            network::fit(inputs.width(), lists, seed, 2 * number as u64 + side)
        };
        Ok(Experts {
            subtle: fit(if real.is_empty() { &mixed } else { &real }, 0)?,
            blatant: fit(&mixed, 1)?,
        })
    };
    let members: Vec<Experts> =
        (training_sets.par_iter().enumerate().map(member)).collect::<Result<_>>()?;

    let mut held_out = Vec::new();
    for (fold, member) in inner.iter().zip(&members) {
        for &index in &fold.test {
            let scores = member.scores(&lists[index].rows, Kinds::ALL)?;
            held_out.push((examples[index], scores));
        }
    }
    Ok(Model {
        projects: Vec::new(),
        experts: Experts::average(&members)?,
        calibration: calibrate::fit(&held_out)?,
        inputs,
    })
}
