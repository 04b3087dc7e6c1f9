//! The account of one test's runs, which a report shows as the evidence for its conclusion.

use std::collections::BTreeSet;

use super::change::{PieceSet, Pieces};
use super::failure::Ending;
use crate::data::experiment::{Condition, Experiment};

#[derive(Default)]
pub struct Log {
    pub experiments: Vec<Experiment>,
    /// For each experiment, what was undone, which tests ran first, and whether the JVM was fresh.
    conditions: Vec<(PieceSet, Vec<usize>, bool)>,
}

impl Log {
    pub fn note(
        &mut self,
        undone: &PieceSet,
        after: &[usize],
        is_fresh: bool,
        ending: Ending,
        pieces: &Pieces,
    ) {
        let exact = (undone.clone(), after.to_vec(), is_fresh);
        let at = self
            .conditions
            .iter()
            .position(|known| *known == exact)
            .unwrap_or_else(|| {
                let condition = summary(undone, after, pieces);
                self.experiments.push(Experiment {
                    condition,
                    is_fresh,
                    passed: 0,
                    failed: 0,
                    other: 0,
                });
                self.conditions.push(exact);
                self.conditions.len() - 1
            });
        let experiment = &mut self.experiments[at];
        match ending {
            Ending::Passed => experiment.passed += 1,
            Ending::Same | Ending::Alike => experiment.failed += 1,
            Ending::Different | Ending::Absent => experiment.other += 1,
        }
    }

    /// The experiments with the test alone and nothing undone.
    pub fn unchanged(&self) -> impl Iterator<Item = &Experiment> {
        self.experiments
            .iter()
            .filter(|known| known.condition == Condition::Unchanged)
    }

    /// How often the test has failed as in the build.
    pub fn failures(&self) -> usize {
        self.experiments.iter().map(|known| known.failed).sum()
    }
}

fn summary(undone: &PieceSet, after: &[usize], pieces: &Pieces) -> Condition {
    match undone
        .iter()
        .min_by_key(|&&piece| pieces.all[piece].is_import)
    {
        Some(&first) => Condition::Undone {
            edits: BTreeSet::from_iter(undone.iter().map(|&piece| pieces.all[piece].hunk)).len(),
            first: pieces.places(first).remove(0),
        },
        None if after.is_empty() => Condition::Unchanged,
        None => Condition::After { tests: after.len() },
    }
}
