//! Rankers that train a network on the run to tell failing tests from passing ones, and then ask it about virtual
//! tests that each run one line or block.

pub mod blocks;
mod shapes;

use anyhow::Result;

use self::blocks::VirtualTests;
use self::shapes::Network;
use super::grid::{Cells, Grid};
use crate::data::{Matrix, RankerName};
use crate::locate::Case;
use crate::locate::rank::{Labels, Ranker};
use crate::nn::{self, Dropout, Random, Rows, Schedule, Weights};

/// A batch has this many failing and as many passing tests.
const HALF_BATCH: usize = 16;
/// Groups of lines beyond these, the least suspicious by Ochiai, rank last.
const MAX_GROUPS: usize = 1024;
const MAX_GROUPS_OF_COUNT_DNN: usize = 8192;

pub struct PerRun {
    pub name: RankerName,
    /// Only `count-dnn` looks at `cells` and `virtual_tests`.
    pub cells: Cells,
    pub virtual_tests: VirtualTests,
    pub seed: u64,
}

impl Ranker for PerRun {
    fn score(&self, case: &Case, labels: &Labels) -> Result<Vec<f64>> {
        let matrix = &case.matrix;
        if matrix.columns() == 0 {
            return Ok(Vec::new());
        }
        match self.name {
            RankerName::CountDnn => {
                let fitted = Fitted::new(self.name, matrix, self.cells, labels, self.seed)?;
                fitted.of_blocks(&self.virtual_tests.blocks(matrix))
            }
            _ => Fitted::new(self.name, matrix, Cells::Coverage, labels, self.seed)?.of_groups(),
        }
    }
}

/// A network that has learned one run.
pub struct Fitted<'a> {
    grid: Grid<'a>,
    network: Box<dyn Network>,
    /// Per group, the input when a test runs each of its lines once.
    inputs: Vec<f32>,
}

impl<'a> Fitted<'a> {
    /// The matrix must have a column.
    pub fn new(
        name: RankerName,
        matrix: &'a Matrix<'a>,
        cells: Cells,
        labels: &Labels,
        seed: u64,
    ) -> Result<Self> {
        let by_blocks = name == RankerName::CountDnn;
        let limit = if by_blocks {
            MAX_GROUPS_OF_COUNT_DNN
        } else {
            MAX_GROUPS
        };
        let grid = Grid::new(matrix, cells, labels).keeping(limit, &|_| true);
        // Blocks cut across groups, so there a group's input is the sum over its lines, as if they shared one weight.
        let sizes = grid
            .groups
            .iter()
            .map(|group| if by_blocks { group.size as f32 } else { 1.0 });
        let typical =
            (sizes.clone().map(|size| size * size).sum::<f32>() / grid.groups.len() as f32).sqrt();
        let inputs: Vec<f32> = sizes.map(|size| size / typical).collect();

        let random = &mut Random::new(seed);
        let mut weights = Weights::new(random);
        let network = shapes::build(name, inputs.len(), &mut weights)?;
        let mut dropout = Dropout::new(0.25, random);
        let (failing, passing) = WeightedSampler::both(matrix, labels);
        nn::train(
            &weights.all,
            Schedule::new(network.steps(), 1e-3),
            &mut || {
                let mut tests = failing.draw(random);
                tests.extend(passing.draw(random));
                let fails: Vec<bool> = (0..tests.len()).map(|index| index < HALF_BATCH).collect();
                let mut rows = grid.rows(&tests);
                for row in rows.iter_mut() {
                    row.iter_mut()
                        .zip(&inputs)
                        .for_each(|(cell, input)| *cell *= input);
                }
                nn::cross_entropy(&network.logits(&rows.tensor()?, &mut dropout)?, &fails)
            },
        )?;
        Ok(Self {
            grid,
            network,
            inputs,
        })
    }

    /// The score of each column, with one virtual test for each group.
    fn of_groups(&self) -> Result<Vec<f64>> {
        let mut blocks = vec![Vec::new(); self.inputs.len()];
        for column in 0..self.grid.matrix.columns() {
            if let Some(group) = self.grid.group_of(column) {
                blocks[group].push(column);
            }
        }
        self.of_blocks(&blocks)
    }

    /// Per column, the logit of failure of the virtual test that runs just its block. A sigmoid would round the best into ties.
    pub fn of_blocks(&self, blocks: &[Vec<usize>]) -> Result<Vec<f64>> {
        // Equal virtual tests are asked once, so that they tie exactly.
        let groups_of = |block: &Vec<usize>| {
            block
                .iter()
                .filter_map(|&column| self.grid.group_of(column))
                .collect()
        };
        let tests: Vec<Vec<usize>> = blocks.iter().map(groups_of).collect();
        let mut different: Vec<&Vec<usize>> =
            tests.iter().filter(|groups| !groups.is_empty()).collect();
        different.sort_unstable();
        different.dedup();
        let mut logits: Vec<f32> = Vec::new();
        for tests in different.chunks(64) {
            let mut rows = Rows::zeros(tests.len(), self.inputs.len());
            for (row, groups) in rows.iter_mut().zip(tests) {
                for &group in *groups {
                    row[group] += self.inputs[group] / self.grid.groups[group].size as f32;
                }
            }
            logits.extend(
                rows.through(1, &|input| self.network.logits(input, &mut Dropout::off()))?
                    .values,
            );
        }
        let last = logits.iter().copied().fold(0.0, f32::min) - 1.0;
        let mut scores = vec![f64::from(last); self.grid.matrix.columns()];
        for (block, groups) in blocks.iter().zip(&tests) {
            if let Ok(index) = different.binary_search(&groups) {
                block
                    .iter()
                    .for_each(|&column| scores[column] = logits[index].into());
            }
        }
        Ok(scores)
    }
}

/// Draws tests by their weight in one class.
struct WeightedSampler {
    /// Each test with the sum of the weights up to and including its own.
    tests: Vec<(usize, f64)>,
}

impl WeightedSampler {
    /// The samplers of the failing and of the passing class.
    fn both(matrix: &Matrix, labels: &Labels) -> (Self, Self) {
        let mut left = vec![1.0; matrix.spectrum.tests.len()];
        labels
            .lost
            .iter()
            .for_each(|&(test, lost)| left[test] -= lost);
        let failing = matrix
            .failing
            .iter()
            .map(|&test| (test, 1.0))
            .chain(labels.gained.iter().copied());
        let passing = matrix.passing.iter().map(|&test| (test, left[test]));
        (Self::new(failing.collect()), Self::new(passing.collect()))
    }

    fn new(mut tests: Vec<(usize, f64)>) -> Self {
        tests.retain(|test| test.1 > 0.0);
        for index in 1..tests.len() {
            tests[index].1 += tests[index - 1].1;
        }
        Self { tests }
    }

    /// Half a batch, or nothing if the class is empty.
    fn draw(&self, random: &mut Random) -> Vec<usize> {
        let Some(&(_, total)) = self.tests.last() else {
            return Vec::new();
        };
        let points = (0..HALF_BATCH).map(|_| f64::from(random.unit()) * total);
        points
            .map(|point| self.tests[self.tests.partition_point(|test| test.1 < point)].0)
            .collect()
    }
}
