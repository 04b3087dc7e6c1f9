//! Everything that a detector or a ranker may look at.

use crate::data::{Change, ChangedFile, Line, Matrix, Program, Test};
use crate::data::{Outcome, Spectrum};
use crate::repo::Sources;

/// A run with all that is known around it.
pub struct Subject {
    pub spectrum: Spectrum,
    /// Per test, whether `faultline.toml` lists it as known to be red.
    pub ignored: Vec<bool>,
    pub build_failed: bool,
    pub sources: Sources,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// The change under test, or why there is none.
    pub change: Result<Change, String>,
}

impl Subject {
    /// Whether a test that counts has failed.
    pub fn is_red(&self) -> bool {
        let mut tests = self.spectrum.tests.iter().zip(&self.ignored);
        tests.any(|(test, ignored)| test.outcome == Outcome::Failed && !ignored)
    }

    pub fn case(&self) -> Case<'_> {
        let matrix = Matrix::of_tests(&self.spectrum, |test| !self.ignored[test]);
        Case::new(matrix, self.change.as_ref().ok(), &self.sources)
    }
}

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

    /// As if the other failing tests had not run. `tests` must ascend.
    pub fn with_failures(&self, tests: &[usize]) -> Self {
        let keep = |test| {
            tests.binary_search(&test).is_ok() || self.matrix.passing.binary_search(&test).is_ok()
        };
        Self {
            matrix: Matrix::of_tests(self.matrix.spectrum, keep),
            changed_files: self.changed_files.clone(),
            ..*self
        }
    }

    /// For failures that the change is known not to have caused.
    pub fn without_change(self) -> Self {
        Self::new(self.matrix, None, self.sources)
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
