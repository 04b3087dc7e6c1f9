//! Files that the tools themselves wrote, against their known readings.

use faultline::data::{Outcome, Spectrum};
use faultline::formats::junit;

use super::{described, imported};
use crate::support::{analyze, corpus_data, write};

#[test]
fn junit_cases_are_counted_whatever_the_headers_say() {
    let Some(folder) = corpus_data("formats/junit-xml") else {
        return;
    };
    for (name, expected) in [
        ("flaky", [2, 0, 0, 1]),
        ("circle", [8, 2, 0, 0]),
        ("single-error", [1, 1, 0, 0]),
        ("rerun", [1, 1, 0, 0]),
        ("string-utils", [5, 2, 1, 0]),
        ("android-kotlin", [6, 2, 0, 0]),
        ("nested-suites", [5, 0, 0, 0]),
        ("pytest", [5, 1, 1, 0]),
        ("failsafe-summary", [0; 4]),
    ] {
        let mut outcomes = Vec::new();
        junit::read(&folder.join(format!("{name}.xml")), |case| {
            outcomes.push(case.outcome)
        })
        .unwrap();
        let with = |wanted| {
            outcomes
                .iter()
                .filter(|&&outcome| outcome == wanted)
                .count()
        };
        assert_eq!(
            [
                outcomes.len(),
                with(Outcome::Failed),
                with(Outcome::Skipped),
                with(Outcome::Flaky)
            ],
            expected,
            "{name}"
        );
    }
}

#[test]
fn ochiai_equals_gzoltars_own_ranking() {
    let Some(folder) = corpus_data("formats/gzoltar-1.7/Lang-1") else {
        return;
    };
    let out = tempfile::tempdir().unwrap();
    let report = analyze(
        out.path(),
        &[
            folder.to_str().unwrap(),
            "--ranker",
            "ochiai",
            "--detector",
            "none",
        ],
    );
    let ours = report["lines"].as_array().unwrap().iter();
    let mut ours: Vec<_> = ours
        .map(|line| format!("{} {:.9}", line["line"], line["score"].as_f64().unwrap()))
        .collect();
    let ranking = std::fs::read_to_string(folder.join("ochiai.ranking.csv")).unwrap();
    let rows = ranking
        .lines()
        .skip(1)
        .map(|row| row.rsplit_once(':').unwrap().1.split_once(';').unwrap());
    let scored = rows
        .map(|(line, score)| (line, score.parse::<f64>().unwrap()))
        .filter(|row| row.1 > 0.0);
    let mut theirs: Vec<_> = scored
        .map(|(line, score)| format!("{line} {score:.9}"))
        .collect();
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs);
}

#[test]
fn old_gzoltar_lcov_and_gcov_equal_their_spectra() {
    let Some(data) = corpus_data("formats") else {
        return;
    };
    let expected = "totinfo-9/expected.spectrum.jsonl";
    for (paths, spectrum) in [
        (&["gzoltar-old"][..], "../defects4j/Chart-5"),
        (&["totinfo-9/tests.info", "totinfo-9/results.xml"], expected),
        (&["totinfo-9/gcov", "totinfo-9/results.xml"], expected),
    ] {
        assert_eq!(
            described(&imported(&data, paths)),
            described(&imported(&data, &[spectrum])),
            "{paths:?}"
        );
    }
}

#[test]
fn reports_have_the_lines_that_their_tools_count() {
    let Some(data) = corpus_data("formats") else {
        return;
    };
    let entries = |spectrum: &Spectrum| {
        spectrum
            .tests
            .iter()
            .map(|test| test.coverage.lines().len())
            .sum::<usize>()
    };
    assert_eq!(entries(&imported(&data, &["teamscale"])), 24);
    for (sample, expected) in [
        ("jacoco-xml/codingstyle.xml", (294, 323)),
        ("cobertura/php.xml", (63, 82)),
        ("gcov-json/serverconnection.gcov.json.gz", (376, 647)),
        ("lcov/large-counts.info", (1, 2)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(
            folder.path(),
            "t",
            std::fs::read(data.join(sample)).unwrap(),
        );
        write(
            folder.path(),
            "results.xml",
            "<testsuite><testcase name='t'/></testsuite>",
        );
        let spectrum = imported(folder.path(), &["."]);
        assert_eq!(
            (entries(&spectrum), spectrum.program.lines.len()),
            expected,
            "{sample}"
        );
    }
}
