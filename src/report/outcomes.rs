//! What the tests' outcomes say by themselves, before any line is ranked.

use super::{FailureDetail, Report, Status, TestResult, Totals, failure};
use crate::data::{Outcome, Test};
use crate::locate::Subject;
use crate::text::{self, count, thousands};

const TRACE_CHARACTERS: usize = 20_000;

/// The report without lines and flags. It reads no coverage, and is complete unless it is red.
pub fn report(subject: &Subject) -> Report {
    let tests = subject.spectrum.tests.iter().zip(&subject.ignored);
    let tests: Vec<_> = tests
        .map(|(test, &is_listed)| result(test, is_listed))
        .collect();
    let with = |outcome| tests.iter().filter(|test| test.outcome == outcome).count();
    let totals = Totals {
        tests: tests.len(),
        passed: with(Outcome::Passed),
        failed: with(Outcome::Failed),
        skipped: with(Outcome::Skipped),
        flaky: with(Outcome::Flaky),
        ignored: tests.iter().filter(|test| test.ignored).count(),
        cc: 0,
    };
    let (status, headline) = headline(&totals, subject.build_failed);
    Report {
        status,
        totals,
        tests,
        ..Report::inconclusive(&headline, subject.spectrum.notices.clone())
    }
}

fn headline(totals: &Totals, build_failed: bool) -> (Status, String) {
    let asides = [
        (totals.ignored, "known to be red"),
        (totals.flaky, "flaky"),
        (totals.skipped, "skipped"),
    ];
    let asides: Vec<_> = (asides.iter().filter(|aside| aside.0 > 0))
        .map(|(number, kind)| format!("{} {kind}", thousands(*number)))
        .collect();
    let aside = match asides.is_empty() {
        true => String::new(),
        false => format!(" ({})", asides.join(", ")),
    };
    let (failed, tests) = (thousands(totals.failed), count(totals.tests, "test"));
    let passed = count(totals.passed, "test");
    match () {
        () if totals.failed > totals.ignored => {
            (Status::Red, format!("{failed} of {tests} failed{aside}."))
        }
        () if totals.tests == totals.skipped => (
            Status::Inconclusive,
            format!("No test ran{aside}, so there is nothing to rank."),
        ),
        () if totals.ignored > 0 => (
            Status::Inconclusive,
            format!("{passed} passed{aside}, and no other failed. There is nothing to rank."),
        ),
        () if build_failed => (
            Status::Inconclusive,
            format!(
                "{passed} passed{aside} and none failed, so the build failed for another reason: see its output."
            ),
        ),
        () => (
            Status::Green,
            format!("{passed} passed{aside} and none failed. There is nothing to rank."),
        ),
    }
}

fn result(test: &Test, is_listed: bool) -> TestResult {
    let trace = test
        .trace
        .as_deref()
        .filter(|trace| !trace.trim().is_empty());
    TestResult {
        class: test.class.clone(),
        name: test.name.clone(),
        module: test.module.clone(),
        outcome: test.outcome,
        seconds: test.seconds,
        ignored: test.outcome == Outcome::Failed && is_listed,
        message: trace.and_then(failure::message),
        failure: trace.and_then(FailureDetail::of),
        trace: trace.map(|trace| text::shortened(trace, TRACE_CHARACTERS)),
        ..TestResult::default()
    }
}
