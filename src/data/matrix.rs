//! The part of a spectrum that can explain its failures: passing and failing tests against the lines that failing ones ran.

use rayon::prelude::*;

use super::{Outcome, Spectrum};

const NO_COLUMN: u32 = u32::MAX;

/// Sums are made in this many parts whatever the number of threads, so that rounding is the same everywhere.
const PARTS: usize = 16;

/// A view: it copies no coverage. Tests go by their index in the spectrum, lines by their column.
pub struct Matrix<'a> {
    pub spectrum: &'a Spectrum,
    /// Ascending, as is `passing`.
    pub failing: Vec<usize>,
    pub passing: Vec<usize>,
    /// The line of each column, ascending: every line that a failing test ran.
    pub lines: Vec<u32>,
    /// Per column, how many failing tests ran it.
    pub failing_runs: Vec<u32>,
    /// Per column, how many passing tests ran it.
    pub passing_runs: Vec<u32>,
    column_of: Vec<u32>,
}

impl<'a> Matrix<'a> {
    /// Over every passing and failing test.
    pub fn new(spectrum: &'a Spectrum) -> Self {
        Self::of_tests(spectrum, |_| true)
    }

    /// Over the passing and failing tests whose index `keep` accepts.
    pub fn of_tests(spectrum: &'a Spectrum, keep: impl Fn(usize) -> bool) -> Self {
        let with = |outcome| -> Vec<usize> {
            (0..spectrum.tests.len())
                .filter(|&test| spectrum.tests[test].outcome == outcome && keep(test))
                .collect()
        };
        let (failing, passing) = (with(Outcome::Failed), with(Outcome::Passed));
        let failing_runs = runs_per_line(spectrum, &failing);
        let lines: Vec<u32> = (0..failing_runs.len() as u32)
            .filter(|&line| failing_runs[line as usize] > 0)
            .collect();
        let mut column_of = vec![NO_COLUMN; failing_runs.len()];
        for (column, &line) in lines.iter().enumerate() {
            column_of[line as usize] = column as u32;
        }
        let by_column = |runs: Vec<u32>| lines.iter().map(|&line| runs[line as usize]).collect();
        Self {
            spectrum,
            failing_runs: by_column(failing_runs),
            passing_runs: by_column(runs_per_line(spectrum, &passing)),
            failing,
            passing,
            lines,
            column_of,
        }
    }

    pub fn columns(&self) -> usize {
        self.lines.len()
    }

    /// The column of a line, if a failing test ran it.
    #[inline]
    pub fn column(&self, line: u32) -> Option<usize> {
        let column = self.column_of[line as usize];
        (column != NO_COLUMN).then_some(column as usize)
    }

    /// The columns that a test ran, ascending.
    pub fn row(&self, test: usize) -> impl Iterator<Item = usize> + '_ {
        let lines = self.spectrum.tests[test].coverage.lines();
        lines.iter().filter_map(|&line| self.column(line))
    }

    pub fn ran(&self, test: usize, column: usize) -> bool {
        let coverage = &self.spectrum.tests[test].coverage;
        coverage.position(self.lines[column]).is_some()
    }

    /// Per column, the summed weight of the given `(test, weight)` pairs that ran it.
    pub fn column_sums(&self, weighted: &[(usize, f64)]) -> Vec<f64> {
        let sums = sum_per_line(self.spectrum, weighted, |&pair| pair);
        self.lines.iter().map(|&line| sums[line as usize]).collect()
    }

    /// Per test of `tests`, the summed weight of the columns that it ran.
    pub fn row_sums(&self, tests: &[usize], column_weights: &[f64]) -> Vec<f64> {
        let mut line_weights = vec![0.0; self.column_of.len()];
        for (&line, &weight) in self.lines.iter().zip(column_weights) {
            line_weights[line as usize] = weight;
        }
        let sum = |&test: &usize| {
            let lines = self.spectrum.tests[test].coverage.lines().iter();
            lines.fold(0.0, |sum, &line| sum + line_weights[line as usize])
        };
        tests.par_iter().map(sum).collect()
    }
}

fn runs_per_line(spectrum: &Spectrum, tests: &[usize]) -> Vec<u32> {
    sum_per_line(spectrum, tests, |&test| (test, 1))
}

fn sum_per_line<I: Sync, W: Copy + Default + Send + std::ops::AddAssign>(
    spectrum: &Spectrum,
    items: &[I],
    weighted_test: impl Fn(&I) -> (usize, W) + Sync,
) -> Vec<W> {
    let zeros = || vec![W::default(); spectrum.program.lines.len()];
    let sum_part = |part: &[I]| {
        let mut sums = zeros();
        for (test, weight) in part.iter().map(&weighted_test) {
            for &line in spectrum.tests[test].coverage.lines() {
                sums[line as usize] += weight;
            }
        }
        sums
    };
    let part_size = items.len().div_ceil(PARTS).max(512);
    let parts: Vec<_> = items.par_chunks(part_size).map(sum_part).collect();
    let add = |mut total: Vec<W>, part: Vec<W>| {
        total
            .iter_mut()
            .zip(part)
            .for_each(|(sum, add)| *sum += add);
        total
    };
    parts.into_iter().reduce(add).unwrap_or_else(zeros)
}
