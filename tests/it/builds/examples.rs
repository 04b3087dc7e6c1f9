//! The examples, as a new user meets them.

use std::fs;

use serde_json::Value;

use super::project::{Project, assert_says, has_gradle};
use crate::support;

const ITEM: &str = "src/main/java/shop/Item.java";

#[track_caller]
pub fn assert_blames(report: &Value, file: &str, line: u32, lucky: &str) {
    let lines = &report["lines"];
    assert_eq!(
        (&lines[0]["file"], &lines[0]["line"]),
        (&file.into(), &line.into())
    );
    assert!(lines[0]["score"].as_f64() > lines[1]["score"].as_f64());
    let tests = report["tests"].as_array().unwrap().iter();
    let (lucky, others): (Vec<_>, Vec<_>) = tests.partition(|test| test["name"] == lucky);
    assert_eq!(lucky[0]["cc"], true);
    let probability = |test: &Value| test["cc_probability"].as_f64();
    assert!(
        others
            .iter()
            .all(|other| probability(other) < probability(lucky[0]))
    );
}

#[test]
fn the_maven_example_goes_from_red_to_green() {
    let project = Project::copy("examples/maven");
    support::write(&project.root, ".gitignore", "target/*\n!target/faultline\n");
    support::git(&project.root, &["init", "--quiet"]);
    support::commit_all(&project.root);

    let red = project.run(1, &["mvn", "-B", "clean", "test"]);
    assert_says(&red, "Tests run: 8, Failures: 1");
    assert_says(&red, &format!("{ITEM}:23"));
    assert!(!red.contains("WARNING"), "{red}");
    let report = project.report("target/faultline");
    assert_blames(&report, ITEM, 23, "bulkDiscountOnRoundPrice");
    assert_eq!(support::git(&project.root, &["status", "--short"]), "");
    assert_eq!(
        support::analyze(&project.root, &[])["lines"],
        report["lines"]
    );

    // Surefire's XML of the other seven tests is still there, and must not be mistaken for this run's.
    let alone = project.run(1, &["mvn", "-B", "test", "-Dtest=CartTest#*OddPrice"]);
    assert_says(&alone, "1 of 1 test failed");
    assert!(!alone.contains("did not record"), "{alone}");
    assert_ne!(project.report("target/faultline")["lines"][0], Value::Null);

    project.edit(ITEM, "unitPrice / 10 * quantity", "price / 10 +");
    assert_says(
        &project.run(1, &["mvn", "-B", "test"]),
        "The code did not compile",
    );
    assert_eq!(project.report("target/faultline")["lines"][0], Value::Null);
    assert_eq!(
        support::analyze(&project.root, &[])["tests"][0],
        Value::Null
    );

    project.edit(ITEM, "price / 10 +", "price / 10");
    assert_says(&project.run(0, &["mvn", "-B", "test"]), "8 tests passed");
    let green = project.spectrum("target/faultline");
    assert!(
        green
            .tests
            .iter()
            .all(|test| !test.coverage.lines().is_empty())
    );
    assert_eq!(
        fs::read_dir(project.root.join("target/faultline"))
            .unwrap()
            .count(),
        8
    );
    project.assert_no_run_is_left();
}

#[test]
fn maven_builds_without_tests_say_why() {
    let project = Project::copy("examples/maven");
    assert_says(
        &project.run(0, &["mvn", "-B", "validate"]),
        "The build ran no tests",
    );
    assert_says(
        &project.run(0, &["mvn", "-B", "surefire:test", "-DskipTests"]),
        "skipped its tests",
    );
    assert_says(
        &project.run(0, &["mvn", "-B", "surefire:test"]),
        "found no tests",
    );
}

#[test]
fn the_gradle_example_blames_the_faulty_line() {
    if !has_gradle() {
        return;
    }
    let project = Project::copy("examples/gradle");
    let source = "src/main/java/library/Loan.java";
    assert_says(
        &project.run(1, &["gradle", "clean", "test"]),
        &format!("{source}:34"),
    );
    assert_blames(
        &project.report("build/faultline"),
        source,
        34,
        "threeDaysLate",
    );

    project.edit(source, ".getDays()", ".days()");
    assert_says(
        &project.run(1, &["gradle", "test"]),
        "The code did not compile",
    );
    project.assert_no_run_is_left();
}
