//! The three ways to split the data into what a detector learns from and what it is measured on.

use anyhow::{Result, ensure};

use crate::lab::corpus::Entry;
use crate::lab::folds::{self, Fold};
use crate::lab::train::detectors::LabelledTests;
use crate::nn::Random;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    /// Other projects, which is what a new user gets
    #[default]
    AcrossProjects,
    /// Other bugs of the same project
    AcrossBugs,
    /// Other tests of the same bug, which needs the fault known
    InsideBug,
}

/// One training, and the bugs that it is measured on.
pub struct Split {
    pub bugs: Fold,
    /// For [`Protocol::InsideBug`]: the index of the held-out part of the bug's tests, and the number of parts.
    pub part: Option<(usize, usize)>,
}

impl Protocol {
    /// `entries` are grouped by project, and shuffled within it.
    pub fn splits(self, entries: &[Entry], count: usize) -> Result<Vec<Split>> {
        ensure!(count > 1, "a study needs at least two folds");
        let whole = |bugs| Split { bugs, part: None };
        let all: Vec<usize> = (0..entries.len()).collect();
        let mut splits = Vec::new();
        match self {
            Self::AcrossProjects => {
                splits.extend(folds::by_project(entries, count)?.into_iter().map(whole))
            }
            Self::AcrossBugs => {
                for project in all.chunk_by(|&a, &b| entries[a].project() == entries[b].project()) {
                    let name = entries[project[0]].project();
                    ensure!(
                        project.len() > 1,
                        "measuring across bugs needs two of each project, and {name} has one"
                    );
                    for fold in 0..count.min(project.len()) {
                        let (test, train) = project
                            .iter()
                            .partition(|&&bug| (bug - project[0]) % count == fold);
                        splits.push(whole(Fold { train, test }));
                    }
                }
            }
            Self::InsideBug => {
                for bug in all {
                    let bugs = Fold {
                        train: vec![bug],
                        test: vec![bug],
                    };
                    splits.extend((0..count).map(|part| Split {
                        bugs: bugs.clone(),
                        part: Some((part, count)),
                    }));
                }
            }
        }
        Ok(splits)
    }
}

impl Split {
    /// The training set, and the held-out tests of each bug of `self.bugs.test`.
    pub fn examples(
        &self,
        bugs: &[&LabelledTests],
        seed: u64,
    ) -> (LabelledTests, Vec<LabelledTests>) {
        let Some((part, parts)) = self.part else {
            let training: Vec<LabelledTests> = self
                .bugs
                .train
                .iter()
                .map(|&bug| bugs[bug].for_training(seed))
                .collect();
            let held_out = self.bugs.test.iter().map(|&bug| bugs[bug].clone());
            return (LabelledTests::pool(&training, seed), held_out.collect());
        };
        let bug = bugs[self.bugs.test[0]];
        let places = Random::new(seed).pick(bug.len(), bug.len());
        let (held_out, training): (Vec<usize>, Vec<usize>) =
            (0..bug.len()).partition(|&test| places[test] % parts == part);
        (
            LabelledTests::pool([&bug.select(&training)], seed),
            vec![bug.select(&held_out)],
        )
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::lab::corpus::Truth;
    use crate::nn::Rows;

    #[test]
    fn every_test_is_held_out_once_from_a_training_set_that_its_protocol_allows() {
        let entry = |project: &str| Entry {
            name: String::new(),
            folder: Default::default(),
            truth: Truth {
                project: project.into(),
                ..Truth::default()
            },
        };
        let entries = ["a", "a", "a", "b", "b", "b"].map(entry);
        // A test is its number: ten to a bug, and thirty to a project.
        let numbered = |bug: u8| LabelledTests {
            rows: Rows::new(1, (0..10).map(|test| f32::from(10 * bug + test)).collect()),
            is_cc: vec![false; 10],
        };
        let bugs = [0, 1, 2, 3, 4, 5].map(numbered);
        for (protocol, (apart, together)) in
            Protocol::value_variants()
                .iter()
                .zip([(30, 60), (10, 30), (1, 10)])
        {
            let mut held_out = Vec::new();
            for split in protocol.splits(&entries, 2).unwrap() {
                let (training, tests) = split.examples(&bugs.each_ref(), 1);
                assert!(training.len() > 0);
                for test in tests
                    .iter()
                    .flat_map(|bug| &bug.rows.values)
                    .map(|&test| test as usize)
                {
                    held_out.push(test);
                    let mut seen = training.rows.values.iter().map(|&seen| seen as usize);
                    assert!(
                        seen.all(|seen| seen / apart != test / apart
                            && seen / together == test / together)
                    );
                }
            }
            held_out.sort_unstable();
            assert_eq!(held_out, (0..60).collect::<Vec<_>>());
        }
    }
}
