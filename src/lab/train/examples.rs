//! What the fused model learns from: each bug's evidence and answer, with changes that it might have come with.

use anyhow::Result;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::data::Matrix;
use crate::lab::changes;
use crate::lab::corpus::{Bug, Entry, REGRESSION_DIFF, UNRELATED_DIFF};
use crate::lab::harness::{Harness, Subject};
use crate::locate::Case;
use crate::locate::evidence::change::Touches;
use crate::locate::evidence::{self, Scene, Table};
use crate::locate::fused::experts::mutant_likeness;

const SAMPLED_TESTS: usize = 100;
const SMALL_SUITE: std::ops::Range<usize> = 4..24;
/// How common each sort of red build is taken to be, against one whose small change brought the bug in.
const OLDER_BUG: f64 = 0.5;
const LARGE_CHANGE: f64 = 0.5;
const EDITED_CONSTANT: f64 = 0.1;

/// What training keeps of one bug.
pub struct Example {
    pub project: String,
    pub is_mutant: bool,
    /// See [`mutant_likeness`].
    pub mutant_likeness: f64,
    /// The same fault under a suite of a few tests.
    pub in_small_suite: Option<Box<Example>>,
    pub evidence: Table,
    /// Per column: whether its line is faulty.
    pub faulty: Vec<bool>,
    /// Changes that the bug might have come with, each with its weight.
    pub changes: Vec<(Touches, f64)>,
    /// A sample of the passing tests: the columns that each ran, and whether it is CC.
    pub passing: Vec<(Vec<u32>, bool)>,
}

pub fn read(harness: &Harness, entries: &[Entry]) -> Result<Vec<Example>> {
    harness.map("Reading bugs", entries, |_, subject| example(subject))
}

fn example(subject: &Subject) -> Result<Example> {
    let (bug, mut random) = (subject.bug()?, subject.random());
    let case = bug.case(None);
    let mut example = example_of(bug, &case, &mut random);
    if example.is_mutant {
        let small = small_suite(&case, &mut random);
        example.in_small_suite = Some(Box::new(example_of(bug, &small, &mut random)));
    }

    let mut changes = Vec::new();
    for (diff, weight) in [(REGRESSION_DIFF, 1.0), (UNRELATED_DIFF, OLDER_BUG)] {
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

/// The example of one case, to which the caller adds the changes.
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
        mutant_likeness: mutant_likeness(&case.matrix),
        in_small_suite: None,
        project: bug.entry.project().to_owned(),
        evidence: evidence::of_lines(&Scene::new(case)),
        changes: Vec::new(),
        passing: sample.map(|&(&test, &is_cc)| (row(test), is_cc)).collect(),
        faulty: answer.faulty,
    }
}
