//! The matrix with identical columns merged, which is what every system here computes on.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::data::Matrix;
use crate::locate::rank::formula::{Formula, Tally};
use crate::locate::rank::{Labels, best_first};
use crate::nn::Rows;

const NO_GROUP: u32 = u32::MAX;

/// What a cell of the matrix holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Cells {
    /// How often the test ran the line
    #[default]
    Counts,
    /// Whether the test ran the line
    Coverage,
}

/// Columns that are equal in every test.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    /// The first of these columns.
    pub column: usize,
    pub size: usize,
    pub tally: Tally,
}

pub struct Grid<'a> {
    pub matrix: &'a Matrix<'a>,
    pub groups: Vec<Group>,
    cells: Cells,
    /// The group of each column.
    group_of: Vec<u32>,
    /// Per line of the program: the group whose first column it is.
    leads: Vec<u32>,
}

impl<'a> Grid<'a> {
    /// The groups are in source order.
    pub fn new(matrix: &'a Matrix<'a>, cells: Cells, labels: &Labels) -> Self {
        let prints = fingerprints(matrix, cells);
        let mut groups: Vec<Group> = Vec::new();
        let mut known = FxHashMap::default();
        let mut group_of = Vec::new();
        for (column, tally) in Tally::of_columns(matrix, labels).into_iter().enumerate() {
            let group = *known.entry(prints[column]).or_insert(groups.len());
            match groups.get_mut(group) {
                Some(group) => group.size += 1,
                None => groups.push(Group {
                    column,
                    size: 1,
                    tally,
                }),
            }
            group_of.push(group as u32);
        }
        Self::of_groups(matrix, cells, groups, group_of)
    }

    /// The groups that tell passing tests apart: those that at least one of them ran.
    pub fn of_passing_tests(matrix: &'a Matrix<'a>) -> Self {
        let all = Self::new(matrix, Cells::Coverage, &Labels::default());
        all.keeping(usize::MAX, &|tally| tally.passing_ran > 0.0)
    }

    fn of_groups(
        matrix: &'a Matrix<'a>,
        cells: Cells,
        groups: Vec<Group>,
        group_of: Vec<u32>,
    ) -> Self {
        let mut leads = vec![NO_GROUP; matrix.spectrum.program.lines.len()];
        for (index, group) in (0..).zip(&groups) {
            leads[matrix.lines[group.column] as usize] = index;
        }
        Self {
            matrix,
            groups,
            cells,
            group_of,
            leads,
        }
    }

    /// Only the `limit` most suspicious of the groups that `accept` takes, still in source order.
    pub fn keeping(&self, limit: usize, accept: &dyn Fn(Tally) -> bool) -> Self {
        let mut kept = best_first(&self.ochiai());
        kept.retain(|&group| accept(self.groups[group].tally));
        kept.truncate(limit);
        kept.sort_unstable();
        let renumber = |&old: &u32| {
            kept.binary_search(&(old as usize))
                .map_or(NO_GROUP, |new| new as u32)
        };
        let groups = kept.iter().map(|&group| self.groups[group]).collect();
        Self::of_groups(
            self.matrix,
            self.cells,
            groups,
            self.group_of.iter().map(renumber).collect(),
        )
    }

    /// The Ochiai score of each group.
    pub fn ochiai(&self) -> Vec<f64> {
        let score = |group: &Group| Formula::Ochiai.apply(group.tally);
        self.groups.iter().map(score).collect()
    }

    pub fn group_of(&self, column: usize) -> Option<usize> {
        let group = self.group_of[column];
        (group != NO_GROUP).then_some(group as usize)
    }

    /// A row per test and a cell per group, of which there must be one. A count is `log2(1 + count)`, so once is 1.
    pub fn rows(&self, tests: &[usize]) -> Rows {
        let mut rows = Rows::zeros(tests.len(), self.groups.len());
        for (row, &test) in rows.iter_mut().zip(tests) {
            let coverage = &self.matrix.spectrum.tests[test].coverage;
            for (position, &line) in coverage.lines().iter().enumerate() {
                if let Some(cell) = row.get_mut(self.leads[line as usize] as usize) {
                    *cell = match self.cells {
                        Cells::Coverage => 1.0,
                        Cells::Counts => (1.0 + coverage.count(position) as f32).log2(),
                    };
                }
            }
        }
        rows
    }

    /// Per test, the sum of the rows of `weights` whose groups it ran.
    pub fn sums(&self, tests: &[usize], weights: &Rows) -> Result<Rows> {
        let mut sums = Rows::zeros(0, weights.width);
        let weights = weights.tensor()?;
        for tests in tests.chunks(256) {
            sums = sums.above(&Rows::from_tensor(
                &self.rows(tests).tensor()?.matmul(&weights)?,
            )?);
        }
        Ok(sums)
    }
}

/// Per column, a number that two columns share when they are equal, and otherwise once in 2^64.
pub fn fingerprints(matrix: &Matrix, cells: Cells) -> Vec<u64> {
    let mut prints = vec![0u64; matrix.spectrum.program.lines.len()];
    for &test in matrix.failing.iter().chain(&matrix.passing) {
        let (coverage, salt) = (&matrix.spectrum.tests[test].coverage, mix(test as u64 + 1));
        let mut add = |line: u32, print: u64| prints[line as usize] ^= print;
        match cells {
            Cells::Coverage => coverage.lines().iter().for_each(|&line| add(line, salt)),
            Cells::Counts => coverage
                .hits()
                .for_each(|(line, count)| add(line, mix(salt ^ count))),
        }
    }
    matrix
        .lines
        .iter()
        .map(|&line| prints[line as usize])
        .collect()
}

/// SplitMix64's finaliser.
fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

/// One file with a line per count, and a test per row. The first `failing` tests fail.
#[cfg(test)]
pub fn spectrum_of(failing: usize, counts: &[&[u64]]) -> crate::data::Spectrum {
    use crate::data::*;
    let mut builder = ProgramBuilder::default();
    let file = builder.file(SourceFile::new("shop/Cart.java"));
    let method = builder.method(Method {
        file,
        ..Method::default()
    });
    for number in 1..=counts[0].len() {
        builder.bare_line(method, number as u32);
    }
    let test = |(index, row): (usize, &&[u64])| Test {
        outcome: if index < failing {
            Outcome::Failed
        } else {
            Outcome::Passed
        },
        coverage: Coverage::from_hits(
            (0..)
                .zip(row.iter().copied())
                .filter(|hit| hit.1 > 0)
                .collect(),
        ),
        ..Test::default()
    };
    Spectrum {
        verifications: Vec::new(),
        program: builder.finish().0,
        tests: counts.iter().enumerate().map(test).collect(),
        notices: Vec::new(),
    }
}
