//! The one report that every output renders. Serialised, it is `report.json`; `docs/reports.md` describes it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Details, FailureDetail, Finding, Luck, VerificationTotals};
use crate::data::experiment::Difference;
use crate::data::{CcTreatment, DetectorName, Outcome, RankerName};
use crate::data::{EngineNames, FormulaRanks, TestLine};
use crate::secrets;

pub const VERSION: u32 = 1;

/// All text in it can come from the user's tests, and a renderer must escape it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub version: u32,
    /// `faultline` and its version.
    pub generator: String,
    pub status: Status,
    /// What happened, in a sentence or two, such as "2 of 412 tests failed."
    pub headline: String,
    /// One for each cause. Each failing test that counts is in exactly one.
    pub findings: Vec<Finding>,
    /// What re-running the failing tests cost, if they were re-run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<VerificationTotals>,
    /// What a summary says of the passing tests that ran a cause, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck: Option<Luck>,
    /// Reasons to doubt the ranking. A summary shows [`Self::general_cautions`], since the findings say the rest.
    pub cautions: Vec<String>,
    /// Whether every failure seems to lie outside production code, or is flaky or due to order. No line then has a probability.
    pub cause_elsewhere: bool,
    /// Gaps in the data. They are shown after it.
    pub notices: Vec<String>,
    pub ranker: RankerName,
    pub detector: DetectorName,
    pub cc: CcTreatment,
    /// Which change was used as evidence, or why none was, as a sentence.
    pub change: String,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// The folder that commands are to be run in, relative to the repository. Empty for its root.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub build_root: String,
    pub totals: Totals,
    /// How many of `lines` a summary shows.
    pub shown: usize,
    /// Every line that a failing test ran, best first.
    pub lines: Vec<RankedLine>,
    /// The best methods, best first.
    pub methods: Vec<RankedMethod>,
    /// Where the failures seem to have separate causes, each cause's tests and suspects. Else empty.
    pub groups: Vec<FailureGroup>,
    /// Every test, in input order.
    pub tests: Vec<TestResult>,
    /// What only the HTML page shows.
    #[serde(skip)]
    pub details: Details,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Tests failed. `lines` is still empty if they ran no production code.
    Red,
    Green,
    /// No test result is known, or the build failed for another reason. The headline says why.
    #[default]
    Inconclusive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Totals {
    pub tests: usize,
    pub passed: usize,
    /// The ignored ones included.
    pub failed: usize,
    pub skipped: usize,
    pub flaky: usize,
    /// Failing tests that `faultline.toml` lists as known to be red.
    pub ignored: usize,
    pub cc: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RankedLine {
    /// Relative to the repository if `in_repository`, else the package path.
    pub file: String,
    pub line: u32,
    pub score: f64,
    /// One more than the number of lines with a higher score.
    pub rank: u32,
    /// The lines with this score, this one included.
    pub tied: u32,
    /// The chance that the line is faulty, where the ranker gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<f64>,
    /// Such as `Cart.total`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    pub in_repository: bool,
    #[serde(skip_serializing_if = "is_false")]
    pub changed: bool,
    /// Whether it was edited or deleted after the run. `line` is then where it was, and `source` what ran.
    #[serde(skip_serializing_if = "is_false")]
    pub rewritten: bool,
    /// How many failing tests ran it.
    pub failing: u32,
    pub passing: u32,
    /// Each formula's rank for it, before and after relabelling.
    pub ranks: FormulaRanks,
    /// The line's text, trimmed. Top lines only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Why it is suspect, as phrases to join with semicolons. Top lines only.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RankedMethod {
    pub name: String,
    /// The sum of its lines' probabilities, or else its best line's score.
    pub score: f64,
    /// Its best line, as an index into `Report::lines`.
    pub best_line: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FailureGroup {
    /// Indexes into `Report::tests`.
    pub tests: Vec<usize>,
    /// Its top lines, ranked against these failures alone.
    pub lines: Vec<RankedLine>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestResult {
    pub class: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<String>,
    /// The real outcome. Relabelling never changes it.
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// Whether it is flagged as coincidentally correct.
    pub cc: bool,
    pub cc_probability: f64,
    /// Whether it ran a cause that experiments found, so that `cc` is no estimate.
    #[serde(skip_serializing_if = "is_false")]
    pub cc_known: bool,
    /// What a proved cause did to it, where that was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cc_kind: Option<CcKind>,
    /// For an unnoticed one, the first value that differs, where it is printable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cc_difference: Option<Difference>,
    /// For a flagged test, the best suspects that it ran, as indexes into `Report::lines`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cc_lines: Vec<usize>,
    /// Listed in `faultline.toml` as known to be red, and no evidence.
    #[serde(skip_serializing_if = "is_false")]
    pub ignored: bool,
    /// The failure in one line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<FailureDetail>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<String>,
    /// The line of the test at which it failed, where its source is in the repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_at: Option<TestLine>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CcKind {
    /// The fault gave the test a different value or state, and it passed anyway.
    Unnoticed,
    /// Its input does not trigger the fault.
    Unaffected,
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}

impl Report {
    /// A report that holds nothing but why.
    pub fn inconclusive(headline: &str, notices: Vec<String>) -> Self {
        Self {
            version: VERSION,
            generator: concat!("faultline ", env!("CARGO_PKG_VERSION")).to_owned(),
            headline: headline.to_owned(),
            notices,
            ..Self::default()
        }
    }

    pub fn made_by(self, names: EngineNames, commit: Option<String>) -> Self {
        let EngineNames {
            ranker,
            detector,
            cc,
        } = names;
        Self {
            ranker,
            detector,
            cc,
            commit,
            ..self
        }
    }

    /// A copy without the parts that can be long.
    pub fn without_lists(&self) -> Self {
        Self {
            generator: self.generator.clone(),
            headline: self.headline.clone(),
            findings: self.findings.clone(),
            luck: self.luck.clone(),
            build_root: self.build_root.clone(),
            cautions: self.cautions.clone(),
            notices: self.notices.clone(),
            change: self.change.clone(),
            commit: self.commit.clone(),
            methods: self.methods.clone(),
            groups: self.groups.clone(),
            lines: Vec::new(),
            tests: Vec::new(),
            details: Details::default(),
            ..*self
        }
    }

    /// Masks all that may quote a test.
    pub fn mask_secrets(&mut self) {
        let mut names = secrets::Names::default();
        for test in &mut self.tests {
            names.mask_in(&mut test.class, [&mut test.name]);
            test.message.iter_mut().for_each(secrets::mask_in);
            test.failure
                .iter_mut()
                .for_each(FailureDetail::mask_secrets);
            if let Some(trace) = &mut test.trace
                && let Cow::Owned(masked) = secrets::mask(trace)
            {
                // The details are cut from the trace, and a cut may have split the secret.
                test.failure = FailureDetail::of(&masked);
                *trace = masked;
            }
            let values = test.cc_difference.iter_mut();
            (values.flat_map(|it| [&mut it.with, &mut it.without])).for_each(secrets::mask_in);
        }
        let lucky = self.luck.iter_mut().flat_map(|luck| &mut luck.listed);
        lucky.for_each(|lucky| secrets::mask_in(&mut lucky.note));
        self.findings.iter_mut().for_each(Finding::mask_secrets);
        let grouped = self.groups.iter_mut().flat_map(|group| &mut group.lines);
        (self.lines.iter_mut().chain(grouped))
            .flat_map(|line| &mut line.reasons)
            .chain(&mut self.cautions)
            .chain(&mut self.notices)
            .for_each(secrets::mask_in);
    }

    /// The lines that a summary shows.
    pub fn top_lines(&self) -> &[RankedLine] {
        &self.lines[..self.shown.min(self.lines.len())]
    }

    /// The test whose failure stands for a finding's.
    pub fn first_test(&self, finding: &Finding) -> Option<&TestResult> {
        self.tests.get(*finding.tests.first()?)
    }

    /// Failing tests but for the known-red ones.
    pub fn failing_tests(&self) -> impl Iterator<Item = &TestResult> {
        (self.tests.iter()).filter(|test| test.outcome == Outcome::Failed && !test.ignored)
    }
}

impl RankedLine {
    /// `path:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    /// `61%`, or the score where there is no probability.
    pub fn score_label(&self) -> String {
        match self.probability {
            Some(probability) => percent(probability),
            None if self.score >= 1e12 => "max".to_owned(),
            None if self.score.abs() >= 100.0 => format!("{:.0}", self.score),
            None => format!("{:.3}", self.score),
        }
    }
}

impl TestResult {
    /// Its label and its message.
    pub fn failure_in_one_line(&self) -> Option<String> {
        Some(format!("{}: {}", self.label(), self.message.as_ref()?))
    }

    /// `CartTest.discount`: the class without its package, and the name.
    pub fn label(&self) -> String {
        match self.class.rsplit('.').next() {
            Some(class) if !class.is_empty() => {
                format!("{}.{}", class.replace('$', "."), self.name)
            }
            _ => self.name.clone(),
        }
    }
}

/// A probability in whole percent, never claiming certainty.
pub fn percent(probability: f64) -> String {
    match (probability * 100.0).round() {
        ..1.0 => "<1%".to_owned(),
        whole => format!("{}%", whole.min(99.0)),
    }
}
