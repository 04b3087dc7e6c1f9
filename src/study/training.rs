//! From a corpus to a fused model.

use std::hash::BuildHasher;

use anyhow::Result;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::changes;
use super::corpus::{Bug, Diff, Entry};
use crate::analysis::Case;
use crate::evidence::change::Touches;
use crate::evidence::{self, Scene};
use crate::fused::train::Example;
use crate::fused::{self, Model};
use crate::progress;
use crate::spectrum::Matrix;

/// With fewer bugs than this, a model trained anew is worse than the shipped one.
const ENOUGH_BUGS: usize = 300;
const SAMPLED_TESTS: usize = 100;
const SMALL_SUITE: std::ops::Range<usize> = 4..24;
/// How common each sort of red build is taken to be, against one whose small change brought the bug in.
const OLDER_BUG: f64 = 0.5;
const LARGE_CHANGE: f64 = 0.5;
const EDITED_CONSTANT: f64 = 0.1;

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

pub fn examples(entries: &[Entry], seed: u64) -> Result<Vec<Example>> {
    for_each_bug("Reading bugs", entries, |_, bug| example(bug, seed))
}

/// Loads each bug in turn, in parallel.
pub fn for_each_bug<T: Send>(
    message: &str,
    entries: &[Entry],
    work: impl Fn(usize, &Bug) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let bar = progress::bar(message, entries.len());
    let of_entry = |(index, entry): (usize, &Entry)| {
        let done = work(index, &entry.load()?);
        bar.inc(1);
        done
    };
    entries.par_iter().enumerate().map(of_entry).collect()
}

/// A generator that does not depend on which other bugs there are.
pub fn random_for(bug: &Bug, seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(FxBuildHasher.hash_one((seed, &bug.entry.name)))
}

fn example(bug: &Bug, seed: u64) -> Result<Example> {
    let mut random = random_for(bug, seed);
    let case = bug.case(None);
    let mut example = example_of(bug, &case, &mut random);
    if example.is_mutant {
        let small = small_suite(&case, &mut random);
        example.in_small_suite = Some(Box::new(example_of(bug, &small, &mut random)));
    }

    let mut changes = Vec::new();
    for (diff, weight) in [(Diff::Regression, 1.0), (Diff::Unrelated, OLDER_BUG)] {
        if let Some(change) = bug.entry.change(diff)? {
            let large = changes::enlarge(&bug.case(Some(&change)), &mut random);
            changes.extend([(change, weight), (large, weight * LARGE_CHANGE)]);
        }
    }
    if let Some(fault) = example.faulty.iter().position(|&faulty| faulty)
        && !changes.is_empty()
    {
        changes.push((changes::edit_constant(&case, fault), EDITED_CONSTANT));
    }
    let touches = |(change, weight)| Some((Touches::new(&bug.case(Some(&change)))?, weight));

    example.changes = changes.into_iter().filter_map(touches).collect();
    Ok(example)
}

/// A few tests of one failing test's class, as a young project has.
fn small_suite<'a>(case: &Case<'a>, random: &mut ChaCha8Rng) -> Case<'a> {
    let matrix = &case.matrix;
    let failing = matrix.failing.choose(random).copied();
    let class = failing.map(|test| &case.test(test).class);
    let tests = matrix.failing.iter().chain(&matrix.passing).copied();
    let siblings: Vec<usize> = tests
        .filter(|&t| Some(&case.test(t).class) == class)
        .collect();
    let size = random.random_range(SMALL_SUITE);
    let kept: Vec<usize> = siblings
        .sample(random, size)
        .copied()
        .chain(failing)
        .collect();
    let matrix = Matrix::of_tests(matrix.spectrum, |test| kept.contains(&test));
    Case::new(matrix, None, case.sources)
}

/// With no changes.
fn example_of(bug: &Bug, case: &Case, random: &mut ChaCha8Rng) -> Example {
    let answer = bug.answer(&case.matrix);
    // A test that ran no column is never flagged, so there is nothing to learn from it.
    let passing = case.matrix.passing.iter().zip(&answer.cc);
    let passing: Vec<_> = passing
        .filter(|test| case.matrix.row(*test.0).next().is_some())
        .collect();
    let row = |test: usize| case.matrix.row(test).map(|column| column as u32).collect();
    let sample = passing.sample(random, SAMPLED_TESTS);
    Example {
        is_mutant: bug.entry.truth.mutant.is_some(),
        blatancy: fused::blatancy(&case.matrix),
        in_small_suite: None,
        project: bug.entry.project().to_owned(),
        evidence: evidence::of_lines(&Scene::new(case)),
        changes: Vec::new(),
        passing: sample.map(|&(&test, &is_cc)| (row(test), is_cc)).collect(),
        faulty: answer.faulty,
    }
}
