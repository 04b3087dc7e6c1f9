//! Splits bugs so that no project is in both training and test.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::corpus::Entry;

pub const DEFAULT_COUNT: usize = 4;

/// Indexes of entries, ascending.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// What stays together in a fold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Project,
    Bug,
}

/// At most `count` folds of whole projects.
pub fn by_project(entries: &[Entry], count: usize) -> Result<Vec<Fold>> {
    let projects: Vec<&str> = entries.iter().map(Entry::project).collect();
    let (folds, unit) = split(&projects, count)?;
    ensure!(
        unit == Unit::Project,
        "measuring across projects needs at least two projects"
    );
    Ok(folds)
}

/// From each bug's project, at most `count` folds: of whole projects, or of bugs if there is only one project.
/// From the largest down, each joins the smallest fold.
pub fn split(projects: &[&str], count: usize) -> Result<(Vec<Fold>, Unit)> {
    ensure!(
        projects.len() > 1 && count > 1,
        "holding bugs out needs at least two bugs and two folds"
    );
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, project) in projects.iter().enumerate() {
        by_name.entry(project).or_default().push(index);
    }
    let (mut units, unit): (Vec<Vec<usize>>, _) = match by_name.len() {
        1 => (
            (0..projects.len()).map(|bug| vec![bug]).collect(),
            Unit::Bug,
        ),
        _ => (by_name.into_values().collect(), Unit::Project),
    };
    units.sort_by_key(|bugs| Reverse(bugs.len()));
    let mut tests = vec![Vec::new(); count.min(units.len())];
    for bugs in units {
        if let Some(smallest) = tests.iter_mut().min_by_key(|test| test.len()) {
            smallest.extend(bugs);
        }
    }
    let fold = |test| Fold::holding_out(test, projects.len());
    Ok((tests.into_iter().map(fold).collect(), unit))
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
