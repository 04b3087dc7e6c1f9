//! The `junit.xml` that we write.

use faultline::data::Outcome;
use faultline::formats::junit;
use serde_json::json;

use crate::support::{analyze, write};

#[test]
fn junit_xml_keeps_real_outcomes_and_carries_the_findings() {
    let name = "a<b>&\"c\" ]]> \u{1b}[31m\u{0}\u{ffff}";
    let rows = [
        json!({"format": "faultline-spectrum", "version": 1, "files": ["Cart.java"], "methods": [{"file": 0}], "lines": {"method": [0], "number": [7]}}),
        json!({"class": "T", "name": name, "outcome": "failed", "lines": [0], "seconds": 1e300, "trace": "x.Oops: <no>\n\tat T.t(T.java:1)"}),
        json!({"class": "T", "name": "lucky", "outcome": "passed", "lines": [0], "seconds": 0.25}),
        json!({"class": "T", "name": "again", "outcome": "flaky", "lines": [0]}),
        json!({"class": "U", "name": "off", "outcome": "skipped", "lines": []}),
    ];
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "run.spectrum.jsonl",
        rows.map(|row| format!("{row}\n")).concat(),
    );
    assert_eq!(
        analyze(folder.path(), &[".", "--out", "out"])["tests"][1]["cc"],
        true
    );
    let xml = std::fs::read_to_string(folder.path().join("out/junit.xml")).unwrap();
    assert!(!xml.contains(['\u{1b}', '\u{0}', '\u{ffff}']));
    assert_eq!(
        xml.matches("name=\"faultline.cc\" value=\"true\"").count(),
        1
    );
    assert!(
        xml.contains("passed by luck")
            && xml.contains("name=\"faultline.suspect.1\" value=\"Cart.java:7\"")
    );

    // Under another name, the file is read as any runner's would be.
    write(
        folder.path(),
        "theirs.xml",
        xml.replacen("faultline report", "theirs", 1),
    );
    let mut cases = Vec::new();
    junit::read(&folder.path().join("theirs.xml"), |case| cases.push(case)).unwrap();
    let outcomes: Vec<_> = cases.iter().map(|case| case.outcome).collect();
    assert_eq!(
        outcomes,
        [
            Outcome::Failed,
            Outcome::Passed,
            Outcome::Flaky,
            Outcome::Skipped
        ]
    );
    assert_eq!(cases[0].name, "a<b>&\"c\" ]]> ");
    assert_eq!(cases[1].seconds, Some(0.25));
    let text = cases[0].trace.as_deref().unwrap();
    assert!(text.find("Cart.java:7").unwrap() < text.find("x.Oops: <no>").unwrap());
}
