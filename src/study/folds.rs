//! Splits bugs so that no project is in both training and test.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::corpus::Entry;

pub const DEFAULT_COUNT: usize = 4;

/// Indexes of entries, ascending.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// At most `count` folds of whole projects. From the largest down, each project joins the smallest fold.
pub fn by_project(entries: &[Entry], count: usize) -> Result<Vec<Fold>> {
    let mut projects: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate() {
        projects.entry(entry.project()).or_default().push(index);
    }
    ensure!(
        projects.len() > 1 && count > 1,
        "measuring across projects needs at least two projects and two folds"
    );
    let mut projects: Vec<Vec<usize>> = projects.into_values().collect();
    projects.sort_by_key(|bugs| Reverse(bugs.len()));
    let mut tests = vec![Vec::new(); count.min(projects.len())];
    for bugs in projects {
        if let Some(smallest) = tests.iter_mut().min_by_key(|test| test.len()) {
            smallest.extend(bugs);
        }
    }
    let fold = |test| Fold::holding_out(test, entries.len());
    Ok(tests.into_iter().map(fold).collect())
}

impl Fold {
    /// Trains on all of `0..total` but `test`.
    pub fn holding_out(mut test: Vec<usize>, total: usize) -> Self {
        test.sort_unstable();
        let train = (0..total).filter(|index| test.binary_search(index).is_err());
        Self {
            train: train.collect(),
            test,
        }
    }
}
