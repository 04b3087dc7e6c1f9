//! Which tests ran which lines, and how often.

use serde::{Deserialize, Serialize};

use super::experiment::Verification;
use super::{Coverage, Program, ProgramBuilder, SourceFile};
use crate::secrets;

/// One run of a test suite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spectrum {
    pub program: Program,
    pub tests: Vec<Test>,
    /// What the user should know about gaps in this data, as whole sentences.
    pub notices: Vec<String>,
    /// What re-running its failing tests showed, one for each shard. Only a recording holds these.
    pub verifications: Vec<Verification>,
}

impl Spectrum {
    /// Masks all that may quote a test.
    pub fn mask_secrets(&mut self) {
        let mut names = secrets::Names::default();
        for test in &mut self.tests {
            names.mask_in(&mut test.class, test.id.iter_mut().chain([&mut test.name]));
            test.trace.iter_mut().for_each(secrets::mask_in);
        }
        self.notices.iter_mut().for_each(secrets::mask_in);
    }

    /// Forgets the lines of every file that `keep` refuses.
    pub fn retain_files(&mut self, keep: impl Fn(&SourceFile) -> bool) {
        if self.program.files.iter().all(&keep) {
            return;
        }
        let mut builder = ProgramBuilder::default();
        let kept = builder.include(&self.program, keep);
        let (program, sorted) = builder.finish();
        self.program = program;
        kept.then(&sorted).apply(&mut self.tests);
    }
}

/// One test, with the outcome of all its attempts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Test {
    /// The binary name, such as `shop.CartTest$Empty`. May be empty.
    pub class: String,
    pub name: String,
    /// Tells apart tests of one class and name. Equal in every run of the same test.
    pub id: Option<String>,
    /// The folder of the test's module, relative to the build's root.
    pub module: Option<String>,
    pub outcome: Outcome,
    pub seconds: Option<f64>,
    /// The printed stack trace of a failure.
    pub trace: Option<String>,
    pub coverage: Coverage,
    pub order: Order,
}

impl Test {
    /// The name without the parameters, arguments or index that frameworks add to it.
    pub fn method_name(&self) -> &str {
        self.name
            .split(['(', '[', '{'])
            .next()
            .unwrap_or_default()
            .trim()
    }

    /// Whether a line of its source looks like its declaration, in Java or in Kotlin.
    pub fn is_declared_in(&self, line: &str) -> bool {
        let method = self.method_name();
        line.contains(&format!(" {method}(")) || line.contains(&format!("`{method}`"))
    }
}

/// A test's class without what a report adds to it, as Surefire's `reportNameSuffix` does in `shop.CartTest(H2)`.
pub fn bare_class(class: &str) -> &str {
    match class.split_once('(') {
        Some((bare, _)) if class.ends_with(')') => bare,
        _ => class,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Passed,
    Failed,
    Skipped,
    /// Failed, and passed on another attempt. Like a skipped test it is no evidence.
    Flaky,
}

impl Outcome {
    /// What a test counts as after another attempt within one execution.
    pub fn after_retry(self, again: Self) -> Self {
        match (self, again) {
            (Self::Skipped, only) | (only, Self::Skipped) => only,
            _ if self == again => self,
            _ => Self::Flaky,
        }
    }
}

/// When a failing test ran its lines. Each list is empty where unknown, else parallel to [`Coverage::lines`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Order {
    /// Each line's place, from 0, when ordered by first execution.
    pub first: Vec<u32>,
    /// The same by last execution.
    pub last: Vec<u32>,
    /// The step of the first execution. A step begins when test code runs after production code.
    pub first_step: Vec<u32>,
    pub last_step: Vec<u32>,
}
