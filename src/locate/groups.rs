//! Splits failing tests by cause.
//!
//! A cause is a line that every test of its group ran, and that fails an unknown share of the tests that run it.
//! Failures are split only where several such lines make the outcomes far more likely than one does.

use super::Case;

/// Past this many first guesses, the remaining failures stay together.
const MAX_GUESSES: usize = 12;
/// The log of the odds against one more cause: among tests of one class, and otherwise.
const SECOND_CAUSE_IN_CLASS: f64 = -4.0;
const SECOND_CAUSE: f64 = -1.5;
/// How much likelier a changed line is to be a cause.
const CHANGED_WEIGHT: f64 = 30.0;
/// Tests that fail together are much alike, so any number of them counts as no more evidence than this many.
const INDEPENDENT_FAILURES: f64 = 8.0;

struct Group {
    tests: Vec<usize>,
    /// The columns that all of them ran, ascending.
    shared: Vec<usize>,
}

/// Ascending tests per cause, the largest group first. Empty where one cause explains the failures.
pub fn separate(case: &Case) -> Vec<Vec<usize>> {
    let mut groups = first_guess(case);
    let weight = |column| {
        let line = case.line(column);
        match case.changed_file(line.file) {
            Some(file) if file.adds(line.number) || file.deletes_beside(line.number) => {
                CHANGED_WEIGHT
            }
            _ => 1.0,
        }
    };
    let weights: Vec<f64> = (0..case.matrix.columns()).map(weight).collect();
    while groups.len() > 1 {
        let alone: Vec<f64> = groups
            .iter()
            .map(|g| g.log_evidence(case, &weights))
            .collect();
        let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
        let gains = pairs.map(|(a, b)| {
            let apart = alone[a] + alone[b] + groups[a].log_odds_beside(&groups[b], case);
            (
                groups[a].joined(&groups[b]).log_evidence(case, &weights) - apart,
                a,
                b,
            )
        });
        let best = gains
            .filter(|pair| pair.0 > 0.0)
            .max_by(|x, y| x.0.total_cmp(&y.0));
        let Some((_, a, b)) = best else { break };
        let absorbed = groups.remove(b);
        groups[a] = groups[a].joined(&absorbed);
    }
    if groups.len() < 2 {
        return Vec::new();
    }
    groups.sort_by_key(|group| (std::cmp::Reverse(group.tests.len()), group.tests[0]));
    groups.into_iter().map(|group| group.tests).collect()
}

/// The tests that ran Ochiai's best line are a group; then the same again for the failures that are left.
fn first_guess(case: &Case) -> Vec<Group> {
    let matrix = &case.matrix;
    let mut left = matrix.failing.clone();
    left.retain(|&test| matrix.row(test).next().is_some());
    let mut runs_left = matrix.failing_runs.clone();
    let mut groups = Vec::new();
    while !left.is_empty() {
        let score = |column: usize| {
            let failing = f64::from(runs_left[column]);
            failing * failing / (failing + f64::from(matrix.passing_runs[column])).max(1.0)
        };
        let best = (0..matrix.columns()).max_by(|&a, &b| score(a).total_cmp(&score(b)));
        let is_last = groups.len() + 1 == MAX_GUESSES;
        let belongs =
            |test: &mut usize| is_last || best.is_some_and(|best| matrix.ran(*test, best));
        let tests: Vec<usize> = left.extract_if(.., belongs).collect();
        let before = runs_left.clone();
        for column in tests.iter().flat_map(|&test| matrix.row(test)) {
            runs_left[column] -= 1;
        }
        let all_ran =
            |&column: &usize| (before[column] - runs_left[column]) as usize == tests.len();
        let shared = (0..matrix.columns()).filter(all_ran).collect();
        groups.push(Group { tests, shared });
    }
    groups
}

impl Group {
    fn joined(&self, other: &Self) -> Self {
        let mut tests = [&self.tests[..], &other.tests[..]].concat();
        tests.sort_unstable();
        let mut shared = self.shared.clone();
        shared.retain(|column| other.shared.binary_search(column).is_ok());
        Self { tests, shared }
    }

    /// The log of the chance that one line fails just these of the tests that run it.
    fn log_evidence(&self, case: &Case, weights: &[f64]) -> f64 {
        let worth = (INDEPENDENT_FAILURES / case.matrix.failing.len() as f64).min(1.0);
        let failing = worth * self.tests.len() as f64;
        let log_beta = |&column: &usize| {
            let passing = worth * f64::from(case.matrix.passing_runs[column]);
            libm::lgamma(failing + 1.0) + libm::lgamma(passing + 1.0)
                - libm::lgamma(failing + passing + 2.0)
                + weights[column].ln()
        };
        let logs: Vec<f64> = self.shared.iter().map(log_beta).collect();
        let Some(largest) = logs.iter().copied().reduce(f64::max) else {
            return f64::NEG_INFINITY;
        };
        let sum: f64 = logs.iter().map(|log| (log - largest).exp()).sum();
        largest + (sum / weights.iter().sum::<f64>()).ln()
    }

    fn log_odds_beside(&self, other: &Self, case: &Case) -> f64 {
        let class = |&test: &usize| case.test(test).class.as_str();
        let classes: rustc_hash::FxHashSet<&str> = self.tests.iter().map(class).collect();
        match other.tests.iter().any(|test| classes.contains(class(test))) {
            true => SECOND_CAUSE_IN_CLASS,
            false => SECOND_CAUSE,
        }
    }
}
