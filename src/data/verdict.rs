//! What locating concludes about a red run. It holds no prose, and says nothing of what may be claimed.
//!
//! Tests go by their index in the spectrum, and lines are numbered as they were when they ran.

use serde::{Deserialize, Serialize};

use super::experiment::{Conclusion, Effect};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// One for each failing test of the case, ascending.
    pub failures: Vec<Failure>,
    pub ranking: Ranking,
    /// Best first. Code without a method's name is left out.
    pub methods: Vec<SuspectMethod>,
    /// One for each passing test of the case, if any line is ranked.
    pub cc: Vec<CcEstimate>,
    /// Each failing test is in exactly one. The proved ones come first, and then the largest.
    pub groups: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub test: usize,
    pub failed_at: Option<TestLine>,
    /// Whether it ran a file that the change under test touches.
    pub ran_change: bool,
    /// `None` also where re-running the test has shown that the sign misleads.
    pub outside_cause: Option<OutsideCause>,
}

/// The line of its own source at which a test failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestLine {
    pub file: String,
    pub line: u32,
    pub source: String,
}

/// Why a test may have failed with production code that is right. The surest come first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OutsideCause {
    /// A service or resource was out of reach.
    Environment(Thrown),
    /// A class was missing or of another version.
    Linkage(Thrown),
    EditedTest {
        file: String,
        line: u32,
    },
    BuildFile(String),
    Resource(String),
    NoProductionCode,
    /// Unlike the others it leaves production code under suspicion: a new test often shows an old bug.
    NewTest,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thrown {
    /// The exception's class without its package.
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// Every line that a failing test ran, best first.
    pub suspects: Vec<Suspect>,
    /// Whether each score is the chance that the line is faulty.
    pub scores_are_probabilities: bool,
    /// How many failing and passing tests it rests on.
    pub failing: usize,
    pub passing: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    /// An index into the program's lines.
    pub line: u32,
    pub score: f64,
    /// One more than the number of lines with a higher score.
    pub rank: u32,
    /// The lines with this score, this one included.
    pub tied: u32,
    pub is_changed: bool,
    /// How many failing and passing tests ran it.
    pub failing: u32,
    pub passing: u32,
    pub formula_ranks: FormulaRanks,
    /// Looked for at the top of a ranking only.
    pub clues: Option<Vec<Clue>>,
}

/// Each formula's rank for a line, before and after relabelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FormulaRanks {
    pub ochiai: [u32; 2],
    pub dstar: [u32; 2],
    pub barinel: [u32; 2],
    pub tarantula: [u32; 2],
}

/// Something that speaks against a line. Where failures offer several of one sort, the least is kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clue {
    InNewFile,
    Changed,
    BesideDeletion,
    NearChange,
    /// These three hold the exception's class without its package.
    CalledThrower(String),
    Threw(String),
    InTrace(String),
    LastLineBefore(Ending),
    OnlyInLastCallBefore(Ending),
    InLastCallBefore(Ending),
    /// The most times that a failing test and a passing one ran it.
    RanOften {
        failing: u64,
        passing: u64,
    },
    NamedLikeTest,
}

/// How a test failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Assertion,
    Exception,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SuspectMethod {
    /// An index into the program's methods.
    pub method: u32,
    /// The sum of its lines' probabilities, or else its best line's score.
    pub score: f64,
    /// An index into the ranking's suspects.
    pub best_suspect: usize,
}

/// Whether a passing test is coincidentally correct: it ran the fault.
#[derive(Clone, Debug, PartialEq)]
pub struct CcEstimate {
    pub test: usize,
    pub probability: f64,
    pub is_flagged: bool,
    /// For a flagged test, the best suspects that it ran, as indexes into the ranking.
    pub suspects: Vec<usize>,
    /// Set where the test is known to have run a culprit.
    pub effect: Option<Effect>,
}

/// Failing tests that seem to share a cause.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Ascending.
    pub tests: Vec<usize>,
    /// What re-running them showed.
    pub conclusion: Option<Conclusion>,
    /// Set where it leaves no production code under suspicion.
    pub outside_cause: Option<OutsideCause>,
    /// The best lines against these failures alone. `None` where no line is to blame, and past the largest groups.
    pub ranking: Option<Ranking>,
}
