//! What re-running the failing tests showed. A recording stores it, so its serialised form must stay readable.

use serde::{Deserialize, Serialize};

/// One attempt to establish the causes of a red build. Tests are indexes into its spectrum.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verification {
    pub seconds: f64,
    /// How often tests were run.
    pub trials: usize,
    /// Each failing test that counts is in exactly one.
    pub conclusions: Vec<Conclusion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conclusion {
    pub tests: Vec<usize>,
    pub explanation: Explanation,
    /// False where there is no explanation, or where the budget did not allow the runs that rule out the others.
    pub is_proved: bool,
    /// In the order that they were first made.
    pub experiments: Vec<Experiment>,
    /// From the end of the build until this conclusion.
    pub seconds: f64,
    pub trials: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Explanation {
    /// The tests pass once these hunks are undone.
    Change(Box<Culprit>),
    /// The tests fail in the same way without the change. A new test ran against the old production code.
    Older {
        is_new_test: bool,
        runs: usize,
    },
    /// The tests pass alone, and fail after these.
    Order {
        after: Vec<usize>,
    },
    /// Of the re-runs of unchanged code.
    Flaky {
        passed: usize,
        runs: usize,
    },
    Unknown {
        obstacle: Obstacle,
    },
}

/// Why nothing was established.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Obstacle {
    /// The agent did not note how the test JVM was launched, as when Gradle reused an earlier result.
    NoLaunch,
    BudgetSpent {
        seconds: f64,
    },
    Interrupted,
    /// The fence refused this: `write PATH`, `connect HOST:PORT` or `process NAME`.
    Fenced {
        refused: String,
    },
    /// Re-run unchanged, the test neither passed nor failed as in the build.
    NotReproduced {
        message: String,
    },
    /// The test fails again, and there is no earlier version to compare with.
    NoChange,
    /// Without the change the test fails too, but in another way.
    FailsDifferently {
        is_new_test: bool,
    },
    /// The test is new, and does not compile or exist without the change.
    NeedsChange,
    CannotBuild {
        message: String,
    },
    /// The test also fails with the change undone, but it depends on this, which could not be put back.
    CannotUndo {
        path: String,
    },
    /// The re-runs contradicted each other.
    Inconsistent,
    /// A fault of faultline's or of the machine.
    Fault {
        message: String,
    },
}

/// The smallest part of the change whose undoing was found to make the tests pass.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Culprit {
    /// Likeliest first.
    pub edits: Vec<Edit>,
    /// Edits that are undone with them only so that the project compiles, such as imports.
    pub companions: Vec<Edit>,
    /// Code that the change adds and that `edits` newly call. The faulty line may be there.
    pub callees: Vec<Place>,
    /// Undoes both kinds of edit, in base64 since a source may have any encoding. Left out if it holds a secret.
    pub patch: Option<String>,
    /// Tests that the change adds or edits, and that pass only with the culprit.
    pub relying: Vec<usize>,
    /// The passing tests that ran the culprit. Unknown where it is no code that runs, as for a resource.
    pub lucky: Option<Vec<LuckyTest>>,
}

/// Lines of the tested version. A deletion is at the line after it, and a whole file at line 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// Relative to the repository.
    pub file: String,
    pub line: u32,
    /// The last line.
    pub end: u32,
}

/// What the change did at one place. Long text is cut, and secrets are masked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Edit {
    pub place: Place,
    pub removed: Vec<String>,
    pub added: Vec<String>,
    /// Set where the change added, deleted, renamed or replaced the file as a whole.
    pub whole_file: Option<FileEdit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileEdit {
    Added,
    Deleted,
    RenamedFrom(String),
    Binary,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LuckyTest {
    pub test: usize,
    pub effect: Effect,
}

/// What the culprit did to a test that passed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Effect {
    /// There was no time, or its values change from run to run anyway.
    Unmeasured,
    Unaffected,
    Unnoticed {
        difference: Option<Difference>,
    },
}

/// The first value that differs, each side as a phrase such as `returned 2700`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// Such as `shop.Item.price`.
    pub method: String,
    pub with: String,
    pub without: String,
}

/// All runs of a conclusion's first test under the same conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub condition: Condition,
    /// Whether each run had a JVM of its own.
    pub is_fresh: bool,
    pub passed: usize,
    /// As in the build.
    pub failed: usize,
    /// Failed in another way, hung or did not run.
    pub other: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Condition {
    Unchanged,
    Undone { edits: usize, first: Place },
    After { tests: usize },
}

impl Verification {
    /// Moves it to another spectrum's indexes. A test that has none there is dropped.
    pub fn renumber(&mut self, mut index: impl FnMut(usize) -> Option<usize>) {
        let mut is_moved = |test: &mut usize| index(*test).map(|to| *test = to).is_some();
        for conclusion in &mut self.conclusions {
            conclusion.tests.retain_mut(&mut is_moved);
            match &mut conclusion.explanation {
                Explanation::Order { after } => after.retain_mut(&mut is_moved),
                Explanation::Change(culprit) => {
                    culprit.relying.retain_mut(&mut is_moved);
                    if let Some(lucky) = &mut culprit.lucky {
                        lucky.retain_mut(|one| is_moved(&mut one.test));
                    }
                }
                _ => {}
            }
        }
        self.conclusions.retain(|known| !known.tests.is_empty());
    }
}
