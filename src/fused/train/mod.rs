//! Fits a [`Model`] to bugs whose faults are known.

mod calibrate;
mod ranker;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::{Experts, Inputs, Model};
use crate::evidence::change::Touches;
use crate::evidence::{Kinds, Table};
use crate::study::folds;
use ranker::Lesson;

/// Networks that each miss one fold. Their scores on it are what the calibration is fitted to.
const INNER_FOLDS: usize = 4;
/// Networks that see every bug.
const FULL_MEMBERS: usize = 3;

/// How often the expert for blatant faults sees a mutant for each time that it sees a real bug.
const MUTANT_REPEATS: usize = 2;

/// What training keeps of one bug.
pub struct Example {
    pub project: String,
    pub is_mutant: bool,
    /// See [`super::blatancy`].
    pub blatancy: f64,
    /// The same fault under a suite of a few tests.
    pub in_small_suite: Option<Box<Example>>,
    pub evidence: Table,
    /// Per column.
    pub faulty: Vec<bool>,
    /// Changes that the bug might have come with, each with its weight.
    pub changes: Vec<(Touches, f64)>,
    /// A sample of the passing tests: the columns that each ran, and whether it is CC.
    pub passing: Vec<(Vec<u32>, bool)>,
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
    let lessons = lessons(&start.inputs, examples)?;
    let lessons: Vec<&Lesson> = lessons.iter().collect();
    let [subtle, blatant] =
        (start.experts.both()).map(|expert| ranker::adapt(expert, &lessons, seed));
    Ok(Model {
        experts: Experts {
            subtle: subtle?,
            blatant: blatant?,
        },
        ..start.clone()
    })
}

fn lessons<'a>(inputs: &Inputs, examples: &[&'a Example]) -> Result<Vec<Lesson<'a>>> {
    let lesson = |example: &&'a Example| Lesson::new(example, inputs);
    examples.par_iter().map(lesson).collect()
}

fn train_anew(examples: &[&Example], seed: u64) -> Result<Model> {
    let attention: Vec<_> = examples.iter().map(|e| ranker::attention(e)).collect();
    let tables = examples.iter().zip(&attention);
    let tables: Vec<_> = tables.map(|(e, rows)| (&e.evidence, &rows[..])).collect();
    let inputs = Inputs::fit(&tables);
    let lessons = lessons(&inputs, examples)?;

    let projects: Vec<&str> = examples.iter().map(|e| e.project.as_str()).collect();
    let (inner, _) = folds::split(&projects, INNER_FOLDS)?;
    let everything: Vec<usize> = (0..examples.len()).collect();
    let mut diets: Vec<&[usize]> = inner.iter().map(|fold| &fold.train[..]).collect();
    diets.extend([&everything[..]; FULL_MEMBERS]);
    let member = |(number, diet): (usize, &&[usize])| {
        let of_sort = |is_mutant: bool| -> Vec<&Lesson> {
            let chosen = diet.iter().filter(|&&i| examples[i].is_mutant == is_mutant);
            chosen.map(|&index| &lessons[index]).collect()
        };
        let (real, mutants) = (of_sort(false), of_sort(true));
        let mixed = [&real[..], &mutants.repeat(MUTANT_REPEATS)].concat();
        let fit = |lessons: &[&Lesson], side| {
            ranker::fit(inputs.width(), lessons, seed, 2 * number as u64 + side)
        };
        Ok(Experts {
            subtle: fit(if real.is_empty() { &mixed } else { &real }, 0)?,
            blatant: fit(&mixed, 1)?,
        })
    };
    let members: Vec<Experts> =
        (diets.par_iter().enumerate().map(member)).collect::<Result<_>>()?;

    let mut unseen = Vec::new();
    for (fold, member) in inner.iter().zip(&members) {
        for &index in &fold.test {
            let scores = member.scores(&lessons[index].rows, Kinds::ALL)?;
            unseen.push((examples[index], scores));
        }
    }
    Ok(Model {
        projects: Vec::new(),
        experts: Experts::average(&members)?,
        calibration: calibrate::fit(&unseen)?,
        inputs,
    })
}
