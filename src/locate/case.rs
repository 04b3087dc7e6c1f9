//! Everything that a detector or a ranker may look at.

use crate::data::{Change, ChangedFile, Line, Matrix, Program, Test};
use crate::repo::Sources;

/// One red run. Live builds and corpus entries become the same `Case`; it never holds the answer.
pub struct Case<'a> {
    pub matrix: Matrix<'a>,
    pub change: Option<&'a Change>,
    pub sources: &'a Sources,
    /// Per file of the program.
    changed_files: Vec<Option<&'a ChangedFile>>,
}

impl<'a> Case<'a> {
    pub fn new(matrix: Matrix<'a>, change: Option<&'a Change>, sources: &'a Sources) -> Self {
        let program = &matrix.spectrum.program;
        let changed_files = change.map(|change| change.by_file(program, sources));
        Self {
            matrix,
            change,
            sources,
            changed_files: changed_files.unwrap_or_default(),
        }
    }

    pub fn program(&self) -> &'a Program {
        &self.matrix.spectrum.program
    }

    pub fn test(&self, test: usize) -> &'a Test {
        &self.matrix.spectrum.tests[test]
    }

    pub fn line(&self, column: usize) -> &'a Line {
        &self.program().lines[self.matrix.lines[column] as usize]
    }

    /// How one of the program's files changed, if it did.
    pub fn changed_file(&self, file: u32) -> Option<&'a ChangedFile> {
        self.changed_files.get(file as usize).copied().flatten()
    }
}
