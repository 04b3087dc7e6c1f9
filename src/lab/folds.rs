//! Splits bugs so that no project is in both training and test.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::corpus::Entry;

pub const DEFAULT_COUNT: usize = 4;

/// The bugs to train on and those to measure, as ascending indexes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// What stays together in a fold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Project,
    Bug,
}

/// At most `count` folds of whole projects.
pub fn by_project(entries: &[Entry], count: usize) -> Result<Vec<Fold>> {
    let projects: Vec<&str> = entries.iter().map(Entry::project).collect();
    let (folds, grouping) = split(&projects, count)?;
    ensure!(
        grouping == Grouping::Project,
        "measuring across projects needs at least two projects"
    );
    Ok(folds)
}

/// From each bug's project, at most `count` folds: of whole projects, or of bugs if there is only one project.
/// To even out the folds, the projects are dealt out from the largest down, each to the fold that is then smallest.
pub fn split(projects: &[&str], count: usize) -> Result<(Vec<Fold>, Grouping)> {
    ensure!(
        projects.len() > 1 && count > 1,
        "holding bugs out needs at least two bugs and two folds"
    );
    let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, project) in projects.iter().enumerate() {
        by_name.entry(project).or_default().push(index);
    }
    let (mut groups, grouping): (Vec<Vec<usize>>, _) = match by_name.len() {
        1 => (
            (0..projects.len()).map(|bug| vec![bug]).collect(),
            Grouping::Bug,
        ),
        _ => (by_name.into_values().collect(), Grouping::Project),
    };
    groups.sort_by_key(|bugs| Reverse(bugs.len()));
    let mut tests = vec![Vec::new(); count.min(groups.len())];
    for bugs in groups {
        if let Some(smallest) = tests.iter_mut().min_by_key(|test| test.len()) {
            smallest.extend(bugs);
        }
    }
    let fold = |test| Fold::holding_out(test, projects.len());
    Ok((tests.into_iter().map(fold).collect(), grouping))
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
