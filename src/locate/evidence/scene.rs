//! What several kinds of evidence need, worked out once.

use std::hash::Hash;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Kind, Kinds, log, share};
use crate::data::{Line, Test};
use crate::locate::Case;
use crate::locate::rank::Labels;
use crate::locate::rank::formula::{Formula, Tally};

/// More failing tests than this add time, and nothing new about traces, names or order.
const MAX_WITNESSES: usize = 24;

pub struct Scene<'a> {
    pub case: &'a Case<'a>,
    /// Per column.
    pub ochiai: Vec<f64>,
    /// The failing tests that are looked at one by one.
    pub witnesses: Vec<&'a Test>,
    /// Per passing test: how much it resembles the failing ones, from 0 to 1.
    pub likeness: Vec<f64>,
    pub methods: Groups,
    pub files: Groups,
}

impl<'a> Scene<'a> {
    pub fn new(case: &'a Case<'a>) -> Self {
        let columns = 0..case.matrix.columns();
        let tallies = Tally::of_columns(&case.matrix, &Labels::default());
        Self {
            case,
            ochiai: Formula::Ochiai.scores(&tallies),
            witnesses: witnesses(case),
            likeness: likeness(case),
            methods: Groups::new(columns.clone().map(|column| case.line(column).method)),
            files: Groups::new(columns.map(|column| case.line(column).file)),
        }
    }

    pub fn columns(&self) -> usize {
        self.case.matrix.columns()
    }

    pub fn available(&self) -> Kinds {
        let (case, matrix) = (self.case, &self.case.matrix);
        let program = case.program();
        let any_line = |has: &dyn Fn(u32) -> bool| matrix.lines.iter().any(|&line| has(line));
        let any_witness = |has: fn(&Test) -> bool| self.witnesses.iter().any(|test| has(test));
        let has = |kind: &Kind| match kind {
            Kind::Spectrum | Kind::Context => true,
            Kind::Methods => any_line(&|line| program.method_of(line).name.is_some()),
            Kind::Instructions => any_line(&|line| program.lines[line as usize].size > 0),
            Kind::Counts => any_witness(|test| test.coverage.has_counts()),
            Kind::Trace => any_witness(|test| test.trace.as_ref().is_some_and(|t| !t.is_empty())),
            Kind::Names => any_witness(|test| !test.class.is_empty()),
            Kind::Order => any_witness(|t| !t.order.first.is_empty() && !t.order.last.is_empty()),
        };
        let present = Kind::OPTIONAL.into_iter().filter(has);
        present.fold(Kind::Spectrum | Kind::Context, |all, kind| all | kind)
    }

    /// The share of the failing tests that ran the line.
    pub fn failing_share(&self, column: usize) -> f64 {
        let matrix = &self.case.matrix;
        share(matrix.failing_runs[column], matrix.failing.len() as f64)
    }

    /// The log of how many passing tests ran the line.
    pub fn log_passing(&self, column: usize) -> f64 {
        log(self.case.matrix.passing_runs[column])
    }

    /// The executable line `offset` places on in the same file, with its column if a failing test ran it.
    pub fn beside(&self, column: usize, offset: i32) -> Option<(&'a Line, Option<usize>)> {
        let index = self.case.matrix.lines[column].checked_add_signed(offset)?;
        let line = self.case.program().lines.get(index as usize)?;
        (line.file == self.case.line(column).file).then(|| (line, self.case.matrix.column(index)))
    }

    /// The columns of a failing test, parallel to its coverage.
    pub fn columns_of(&self, witness: &Test) -> Vec<usize> {
        let lines = witness.coverage.lines().iter();
        lines
            .filter_map(|&line| self.case.matrix.column(line))
            .collect()
    }
}

/// Orders tests whatever order they ran in.
pub fn identity(test: &Test) -> impl Ord + '_ {
    (&test.class, &test.name, &test.id, &test.module)
}

fn witnesses<'a>(case: &Case<'a>) -> Vec<&'a Test> {
    let failing = case.matrix.failing.iter().map(|&test| case.test(test));
    let mut tests: Vec<_> = failing.filter(|t| !t.coverage.lines().is_empty()).collect();
    tests.sort_by_key(|test| (test.coverage.lines().len(), identity(test)));
    let stride = tests.len().div_ceil(MAX_WITNESSES).max(1);
    tests.into_iter().step_by(stride).collect()
}

/// The share of the failing tests' lines that a test ran, where rare lines weigh more, lessened by its other lines.
fn likeness(case: &Case) -> Vec<f64> {
    let matrix = &case.matrix;
    let (failing, passing) = (matrix.failing.len() as f64, matrix.passing.len() as f64);
    let mut weights = vec![0.0f32; case.program().lines.len()];
    let (mut total, mut usual_size) = (0.0, 0.0);
    for (column, &line) in matrix.lines.iter().enumerate() {
        let failing_share = f64::from(matrix.failing_runs[column]) / failing;
        let rarity = log((passing + 1.0) / f64::from(matrix.passing_runs[column] + 1));
        weights[line as usize] = (failing_share * rarity * rarity) as f32;
        total += f64::from(weights[line as usize]);
        usual_size += failing_share;
    }
    let of_test = |&test: &usize| {
        let lines = case.test(test).coverage.lines();
        let common: f32 = lines.iter().map(|&line| weights[line as usize]).sum();
        share(common, total) * share(usual_size, lines.len() as f64).min(1.0).sqrt()
    };
    matrix.passing.par_iter().map(of_test).collect()
}

/// Columns by what they belong to, such as their method.
pub struct Groups {
    /// Per column, its group.
    pub of: Vec<usize>,
    /// Per group, its columns, ascending.
    pub members: Vec<Vec<usize>>,
}

impl Groups {
    pub fn new<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Self {
        let mut known = FxHashMap::default();
        let (mut of, mut members) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (column, key) in keys.enumerate() {
            let group = *known.entry(key).or_insert_with(|| {
                members.push(Vec::new());
                members.len() - 1
            });
            members[group].push(column);
            of.push(group);
        }
        Self { of, members }
    }

    /// The columns in the group of this one.
    pub fn around(&self, column: usize) -> &[usize] {
        &self.members[self.of[column]]
    }

    /// Works out `value` once per group, and gives it to each of its columns.
    pub fn each<T: Copy, F: Fn(&[usize]) -> T>(
        &self,
        value: F,
    ) -> impl Fn(usize) -> T + use<'_, T, F> {
        let values: Vec<T> = self.members.iter().map(|group| value(group)).collect();
        move |column| values[self.of[column]]
    }

    /// The largest `value` in each column's group.
    pub fn max(&self, value: impl Fn(usize) -> f64) -> impl Fn(usize) -> f64 {
        self.each(move |group| group.iter().map(|&c| value(c)).fold(f64::MIN, f64::max))
    }

    pub fn min(&self, value: impl Fn(usize) -> f64) -> impl Fn(usize) -> f64 {
        self.each(move |group| group.iter().map(|&c| value(c)).fold(f64::MAX, f64::min))
    }

    pub fn mean(&self, value: impl Fn(usize) -> f64) -> impl Fn(usize) -> f64 {
        self.each(move |group| group.iter().map(|&c| value(c)).sum::<f64>() / group.len() as f64)
    }
}

/// Per column, the mean of `N` values over the tests that have a say about it.
pub struct Means<const N: usize>(Vec<([f64; N], f64)>);

impl<const N: usize> Means<N> {
    pub fn new(columns: usize) -> Self {
        Self(vec![([0.0; N], 0.0); columns])
    }

    pub fn note(&mut self, column: usize, values: [f64; N]) {
        let (sums, count) = &mut self.0[column];
        sums.iter_mut().zip(values).for_each(|(sum, v)| *sum += v);
        *count += 1.0;
    }

    /// A column for which no test gave a value is left at 0.
    pub fn add_to(&self, table: &mut super::Table, features: [(&str, Kinds); N]) {
        for (index, (name, needs)) in features.into_iter().enumerate() {
            table.add(name, needs, |c| share(self.0[c].0[index], self.0[c].1));
        }
    }
}
