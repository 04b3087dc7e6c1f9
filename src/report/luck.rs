//! What is worth saying of the passing tests that ran a cause.
//!
//! Most of them merely have input that does not trigger the fault, so only a measured one is told to change.

use serde::{Deserialize, Serialize};

use super::{CcKind, Report, TestResult, percent};
use crate::text::{self, count};

const LISTED_UNNOTICED: usize = 50;
const LISTED_GUESSES: usize = 3;
const VERY_LIKELY: f64 = 0.8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Luck {
    /// A sentence that counts them.
    pub title: String,
    pub statements: Vec<String>,
    /// The few that are worth a look.
    pub listed: Vec<ListedTest>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListedTest {
    /// An index into `Report::tests`.
    pub test: usize,
    /// A phrase to put after its name.
    pub note: String,
}

impl Luck {
    pub(super) fn of(report: &Report) -> Option<Self> {
        let with = |keep: &dyn Fn(&TestResult) -> bool| -> Vec<usize> {
            let tests = report.tests.iter().zip(0..);
            tests
                .filter(|(test, _)| test.cc && keep(test))
                .map(|it| it.1)
                .collect()
        };
        let unnoticed = with(&|test| test.cc_kind == Some(CcKind::Unnoticed));
        let unaffected = with(&|test| test.cc_kind == Some(CcKind::Unaffected)).len();
        let unmeasured = with(&|test| test.cc_kind.is_none() && test.cc_known).len();
        let mut guessed = with(&|test| !test.cc_known);
        let probability = |test: usize| report.tests[test].cc_probability;
        guessed.sort_by(|&a, &b| probability(b).total_cmp(&probability(a)));

        let mut sentences = Vec::new();
        let they = |tests: usize| {
            if tests == 1 {
                ("it", "its")
            } else {
                ("they", "their")
            }
        };
        if let tests @ 1.. = unnoticed.len() {
            let (they, their) = they(tests);
            sentences.push(format!("{} passed by luck.", count(tests, "test")));
            sentences.push(format!(
                "The change altered a value that {they} got, and {they} did not notice. Strengthen {their} assertions."
            ));
        }
        if unaffected > 0 {
            sentences.push(format!(
                "{} ran the change with input that it makes no difference to, and can stay as written.",
                count(unaffected, "passing test")
            ));
        }
        if unmeasured > 0 {
            sentences.push(format!(
                "{} ran the change, and its effect there was not measured.",
                count(unmeasured, "passing test")
            ));
        }
        if let Some(&least) = guessed.last() {
            let likely = if probability(least) < 0.5 {
                "may have run"
            } else {
                "probably ran"
            };
            sentences.push(format!(
                "{} {likely} the fault and passed by luck.",
                count(guessed.len(), "test")
            ));
            sentences.push("That is a guess, and most such tests just have input that does not trigger the fault.".to_owned());
        }
        let very_likely = guessed
            .into_iter()
            .take_while(|&test| probability(test) >= VERY_LIKELY);
        let listed =
            (unnoticed.into_iter().take(LISTED_UNNOTICED)).chain(very_likely.take(LISTED_GUESSES));
        let listed = listed.map(|test| ListedTest {
            test,
            note: report.luck_of(&report.tests[test]),
        });
        let mut sentences = sentences.into_iter();
        Some(Self {
            title: sentences.next()?,
            statements: sentences.collect(),
            listed: listed.collect(),
        })
    }
}

impl Report {
    /// What to tell the reader of one test's result. Nothing for a test that is known to be fine, or was not measured.
    pub fn luck_advice(&self, test: &TestResult) -> Option<String> {
        let note = self.luck_of(test);
        match test.cc_kind {
            Some(CcKind::Unnoticed) => Some(format!(
                "This test passed by luck: {note}. Strengthen its assertions."
            )),
            None if test.cc && !test.cc_known => Some(format!(
                "This test may have passed by luck: it is {note}. Its input may just not trigger the fault."
            )),
            _ => None,
        }
    }

    /// What is known of a flagged test, as a phrase to put after its name.
    pub fn luck_of(&self, test: &TestResult) -> String {
        match (test.cc_kind, &test.cc_difference) {
            (Some(CcKind::Unnoticed), Some(it)) => {
                format!(
                    "{} {} with the change, and {} without it",
                    it.method, it.with, it.without
                )
            }
            (Some(CcKind::Unnoticed), None) => {
                "got another value with the change than without it".to_owned()
            }
            (Some(CcKind::Unaffected), _) => {
                "ran the change with input that it makes no difference to".to_owned()
            }
            (None, _) if test.cc_known => {
                "ran the change, and its effect was not measured".to_owned()
            }
            (None, _) => {
                let line = test.cc_lines.first().and_then(|&line| self.lines.get(line));
                let ran =
                    line.map(|it| format!("; it ran {}:{}", text::file_name(&it.file), it.line));
                format!(
                    "{} likely to have run the fault{}",
                    percent(test.cc_probability),
                    ran.unwrap_or_default()
                )
            }
        }
    }
}
