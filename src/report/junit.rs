//! `junit.xml`: every real outcome, with the findings where CI viewers show them.
//!
//! Viewers show a failure's text, and most show `system-out`. Properties carry the same for scripts.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestRerun, TestSuite, XmlString};
use rustc_hash::FxHashMap;

use super::{RankedLine, Report, TestResult, percent};
use crate::spectrum::Outcome;
use crate::spectrum::trace::Trace;

/// The root element's name, by which an import knows this file for ours.
pub const NAME: &str = "faultline report";
/// Every failure repeats its suspects, so a large `--top` must not multiply the file's size.
const MAX_SUSPECTS: usize = 10;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut suspects_of = FxHashMap::default();
    for group in &report.groups {
        suspects_of.extend(group.tests.iter().map(|&test| (test, &group.lines[..])));
    }
    let (mut suites, mut index) = (Vec::new(), FxHashMap::default());
    for (at, test) in report.tests.iter().enumerate() {
        let suite = *index.entry((&test.module, &test.class)).or_insert_with(|| {
            let mut suite = TestSuite::new(xml(if test.class.is_empty() {
                "tests"
            } else {
                &test.class
            }));
            suite.add_properties(
                test.module
                    .iter()
                    .map(|module| ("module".into(), xml(module))),
            );
            suites.push(suite);
            suites.len() - 1
        });
        let suspects = suspects_of.get(&at).copied().unwrap_or(report.top_lines());
        suites[suite].add_test_case(case(
            report,
            test,
            &suspects[..suspects.len().min(MAX_SUSPECTS)],
        ));
    }
    for suite in &mut suites {
        suite.time = suite
            .test_cases
            .iter()
            .filter_map(|case| case.time)
            .reduce(Duration::saturating_add);
    }
    let mut document = quick_junit::Report::new(NAME);
    document.add_test_suites(suites);
    Ok(document.serialize(out)?)
}

fn case(report: &Report, test: &TestResult, suspects: &[RankedLine]) -> TestCase {
    let suspects = if test.outcome == Outcome::Failed && !test.ignored {
        suspects
    } else {
        &[]
    };
    let mut case = TestCase::new(xml(&test.name), status(test, suspects));
    case.set_classname(xml(&test.class));
    case.time = test
        .seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    for (line, place) in suspects.iter().zip(1..) {
        case.add_property((
            format!("faultline.suspect.{place}").into(),
            xml(&line.location()),
        ));
    }
    if test.ignored {
        case.add_property(("faultline.ignored", "true"));
    }
    if test.cc {
        case.add_property(("faultline.cc", "true"));
        case.add_property((
            "faultline.cc_probability",
            &*format!("{:.3}", test.cc_probability),
        ));
        let ran = test.cc_lines.iter().filter_map(|&at| report.lines.get(at));
        let ran: String = ran.map(describe).collect();
        case.set_system_out(xml(&format!(
            "faultline: this test probably passed by luck (coincidentally correct, {}). Strengthen its assertions.\n{}{ran}",
            percent(test.cc_probability),
            if ran.is_empty() { "" } else { "It ran these suspect lines and did not notice:\n" }
        )));
    }
    case
}

fn status(test: &TestResult, suspects: &[RankedLine]) -> TestCaseStatus {
    let trace = test.trace.as_deref().unwrap_or_default();
    let parsed = Trace::parse(trace);
    let exception = parsed
        .exceptions
        .first()
        .map(|e| e.kind)
        .filter(|kind| !kind.is_empty());
    let message = test.message.as_deref().map(xml);
    match test.outcome {
        Outcome::Passed => TestCaseStatus::success(),
        Outcome::Skipped => TestCaseStatus::skipped(),
        Outcome::Flaky => {
            let mut attempt = TestRerun::new(NonSuccessKind::Failure);
            (attempt.message, attempt.ty) = (message, exception.map(xml));
            attempt.stack_trace = test.trace.as_deref().map(xml);
            let mut status = TestCaseStatus::success();
            status.add_rerun(attempt);
            status
        }
        Outcome::Failed => TestCaseStatus::NonSuccess {
            kind: NonSuccessKind::Failure,
            message,
            ty: exception.map(xml),
            // Before the trace, since viewers cut long text off.
            description: Some(xml(&match suspects {
                [] => trace.to_owned(),
                _ => format!(
                    "faultline suspects:\n{}\n{trace}",
                    suspects.iter().map(describe).collect::<String>()
                ),
            })),
            reruns: Default::default(),
        },
    }
}

fn describe(line: &RankedLine) -> String {
    let source = line.source.as_deref().unwrap_or_default();
    let text = format!(
        "  {:>3} {} ({})  {source}",
        line.rank_label(),
        line.location(),
        line.score_label()
    );
    format!("{}\n", text.trim_end())
}

/// [`XmlString`] drops tabs and control characters, but keeps two more that XML forbids.
fn xml(text: &str) -> XmlString {
    XmlString::new(
        text.replace('\t', "    ")
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"),
    )
}
