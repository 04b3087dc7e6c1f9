//! Makes one spectrum of other tools' per-test coverage reports and the test results beside them.

use std::path::Path;

use anyhow::{Result, bail};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::collect::{Collector, Identity};
use super::find::{FileKind, Found};
use super::outcomes::{self, Unmatched};
use super::{HOW_TO_RECORD, clover, cobertura, coverage_py, gcov, jacoco, lcov, listed, teamscale};
use crate::data::{Spectrum, Test};
use crate::formats::input;
use crate::progress;
use crate::text::count;

/// Files are read in this many parts whatever the number of threads, so that the result is the same everywhere.
const PARTS: usize = 8;

/// `None` if no report could be read. Fails if the reports are whole but none is known to be a test's.
pub fn read(
    reports: &[&Found],
    results: &[&Path],
    problems: &mut Vec<String>,
) -> Result<Option<Spectrum>> {
    let bar = progress::bar("Reading coverage", reports.len());
    let read_part = |part: &[&Found]| {
        let mut collector = Collector::default();
        let read = |report: &&Found| {
            bar.inc(1);
            let read = collector.all_or_nothing(|collector| read_one(report, collector));
            read.err().map(|error| format!("{error:#}"))
        };
        let problems: Vec<_> = part.iter().filter_map(read).collect();
        (collector, problems)
    };
    let part_size = reports.len().div_ceil(PARTS).max(1);
    let (parts, failures): (_, Vec<_>) = reports.par_chunks(part_size).map(read_part).unzip();
    problems.extend(failures.into_iter().flatten());
    let (program, collected) = Collector::finish(parts);
    if collected.is_empty() {
        return Ok(None);
    }

    let (mut complete, mut unmatched) = (Vec::new(), Vec::new());
    for (test, identity) in collected {
        match identity {
            Identity::Complete => complete.push(test),
            Identity::Names(names) => unmatched.push(Unmatched {
                names,
                coverage: test.coverage,
            }),
        }
    }
    let (mut tests, mut notices) = (join_attempts(complete), Vec::new());
    if !unmatched.is_empty() {
        let matched = outcomes::match_up(unmatched, outcomes::read_cases(results, problems));
        if tests.is_empty() && matched.is_empty() {
            return explain(reports, &matched);
        }
        // Beside tests with outcomes of their own, the other results are most likely those same tests.
        let mut found = matched.into_tests(tests.is_empty(), &mut notices);
        found.splice(..0, tests);
        tests = found;
    }
    let mut spectrum = Spectrum {
        verifications: Vec::new(),
        program,
        tests,
        notices,
    };
    if reports
        .iter()
        .any(|report| report.kind == FileKind::Teamscale)
    {
        teamscale::acquit_test_code(&mut spectrum);
    }
    Ok(Some(spectrum))
}

fn read_one(report: &Found, collector: &mut Collector) -> Result<()> {
    let names = outcomes::names_from_path(&report.path);
    input::read(&report.path, |bytes| match report.kind {
        FileKind::Teamscale => teamscale::read(bytes, collector),
        FileKind::CoveragePy => coverage_py::read(bytes, collector),
        FileKind::Lcov => lcov::read(bytes, names, collector),
        FileKind::Gcov => gcov::read(bytes, names, collector),
        FileKind::Jacoco => jacoco::read(bytes, names, collector),
        FileKind::Cobertura => cobertura::read(bytes, names, collector),
        FileKind::Clover => clover::read(bytes, names, collector),
        _ => bail!("it is no coverage report"),
    })
}

/// One test for each name, flaky if its attempts disagree.
fn join_attempts(attempts: Vec<Test>) -> Vec<Test> {
    let (mut tests, mut index): (Vec<Test>, _) = (Vec::new(), FxHashMap::default());
    for again in attempts {
        let at = *index
            .entry((again.class.clone(), again.name.clone()))
            .or_insert(tests.len());
        let Some(known) = tests.get_mut(at) else {
            tests.push(again);
            continue;
        };
        known.outcome = known.outcome.after_retry(again.outcome);
        known.trace = known.trace.take().or(again.trace);
        known.coverage = outcomes::union(vec![std::mem::take(&mut known.coverage), again.coverage]);
    }
    tests
}

fn explain<T>(reports: &[&Found], matched: &outcomes::Matched) -> Result<T> {
    let paths: Vec<_> = reports
        .iter()
        .map(|report| report.path.display().to_string())
        .collect();
    let paths = match &paths[..] {
        [only] => only.clone(),
        all => format!("{} and {}", all[0], count(all.len() - 1, "other file")),
    };
    if !matched.ambiguous.is_empty() {
        bail!(
            "the coverage in {paths} fits several different test results ({}): name it after the test's class and name",
            listed(&matched.ambiguous)
        );
    }
    let is_by_test = [FileKind::Teamscale, FileKind::CoveragePy].contains(&reports[0].kind);
    if matched.nameless.len() == 1 && !is_by_test {
        bail!(
            "{paths} is one coverage report for a whole suite, and cannot be split by test. {HOW_TO_RECORD}"
        );
    }
    let cause = match matched.cases.first() {
        None => "no JUnit XML says which tests failed: name its file or folder too".to_owned(),
        Some(case) => format!(
            "none is named after a test in the JUnit XML: the coverage has names like {:?}, and the tests like {:?}",
            matched.nameless[0],
            format!("{}.{}", case.class, case.name)
        ),
    };
    bail!(
        "found {} in {paths}, but {cause}.\nA report for a whole suite or module cannot be split by test. {HOW_TO_RECORD}",
        count(matched.nameless.len(), "coverage record")
    )
}
