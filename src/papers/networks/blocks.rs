//! What a virtual test runs.

use crate::data::Matrix;
use crate::papers::grid::{Cells, fingerprints};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum VirtualTests {
    /// One line each
    Statements,
    /// Neighbouring lines that the same tests ran
    CoverageBlocks,
    /// Neighbouring lines that each test ran equally often
    #[default]
    CountBlocks,
}

impl VirtualTests {
    /// The columns of each virtual test.
    pub fn blocks(self, matrix: &Matrix) -> Vec<Vec<usize>> {
        let columns: Vec<usize> = (0..matrix.columns()).collect();
        let prints = match self {
            Self::Statements => (0..columns.len() as u64).collect(),
            Self::CoverageBlocks => fingerprints(matrix, Cells::Coverage),
            Self::CountBlocks => fingerprints(matrix, Cells::Counts),
        };
        let file = |line: u32| matrix.spectrum.program.lines[line as usize].file;
        let together = |&a: &usize, &b: &usize| {
            let (first, second) = (matrix.lines[a], matrix.lines[b]);
            prints[a] == prints[b] && first + 1 == second && file(first) == file(second)
        };
        columns.chunk_by(together).map(<[usize]>::to_vec).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::papers::grid::spectrum_of;

    #[test]
    fn counts_split_a_block_that_coverage_keeps_whole() {
        let spectrum = spectrum_of(1, &[&[1, 2, 2, 2, 1], &[1, 3, 3, 1, 0], &[0, 1, 1, 1, 1]]);
        let sizes = |kind: VirtualTests| -> Vec<usize> {
            kind.blocks(&Matrix::new(&spectrum))
                .iter()
                .map(Vec::len)
                .collect()
        };
        assert_eq!(sizes(VirtualTests::Statements), [1; 5]);
        assert_eq!(sizes(VirtualTests::CoverageBlocks), [1, 3, 1]);
        assert_eq!(sizes(VirtualTests::CountBlocks), [1, 2, 1, 1]);
    }
}
