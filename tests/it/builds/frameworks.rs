//! Every test framework, under Maven and under Gradle.

use faultline::data::Spectrum;

use super::comments;
use super::project::{Project, assert_says, has_gradle};

pub const FIXTURE: &str = "tests/projects/frameworks";

#[track_caller]
pub fn check(project: &Project, out: &str, context: &str) -> Spectrum {
    let spectrum = project.spectrum(out);
    comments::check(&project.root, &spectrum, context);
    assert_eq!(spectrum.notices, [""; 0], "{context}");
    spectrum
}

#[test]
fn maven_records_every_framework() {
    let project = Project::copy(FIXTURE);
    let output = project.run(0, &["mvn", "-B", "-T2", "test"]);
    let spectrum = check(&project, "target/faultline", &output);

    let test = |name: &str| {
        spectrum
            .tests
            .iter()
            .find(|test| test.name == name)
            .unwrap()
    };
    let failing = test("failsInItsSecondStep");
    let line = |index: &u32| spectrum.program.lines[*index as usize];
    let lines: Vec<_> = failing.coverage.lines().iter().map(line).collect();
    let numbers: Vec<_> = lines.iter().map(|line| line.number).collect();
    assert_eq!(numbers, [5, 6, 7, 9, 13, 17]);
    assert_eq!(failing.order.first, [0, 1, 2, 4, 3, 5]);
    assert_eq!(failing.order.last, [0, 2, 1, 3, 5, 4]);
    assert_eq!(failing.order.first_step, [0, 0, 0, 0, 0, 1]);
    assert_eq!(failing.order.last_step, [0, 0, 0, 0, 1, 1]);
    // `return one() + 1`: a call, a constant, an addition and a return.
    assert_eq!((lines[5].ops, lines[5].size), (16 | 1024 | 64 | 2, 4));
    let trace = test("wrapsTheException").trace.as_deref().unwrap();
    assert_says(trace, "Caused by: java.lang.NullPointerException");
    // Surefire calls the other test's `getMessage`, which is production code, when it reports the failure.
    assert_eq!(test("plain").coverage.lines().len(), 1);
    assert_eq!(test("inner").class, "app.StagesTest$Inside");
    let mut assumptions =
        (spectrum.tests.iter()).filter(|test| ["assumes", "skips"].contains(&&*test.name));
    assert!(assumptions.all(|test| {
        test.trace
            .as_ref()
            .is_some_and(|reason| reason.contains("Exception"))
    }));

    let stopped = project.run(
        1,
        &[
            "mvn",
            "-B",
            "test",
            "-Dmaven.test.failure.ignore=false",
            "-pl",
            "junit3,testng",
        ],
    );
    assert_says(&stopped, "2 of 3 tests failed");
    assert_says(&stopped, "stopped before the tests of testng.");
}

#[test]
fn gradle_records_every_framework_and_keeps_its_cache_hits() {
    if !has_gradle() {
        return;
    }
    let project = Project::copy(FIXTURE);
    let out = ["run", "--out", "build/faultline", "--", "gradle"];
    let gradle = |tasks: &[&str]| {
        let mut command = project.faultline();
        command
            .args(out)
            .args(["--console=plain", "--build-cache", "--configuration-cache"]);
        super::project::printed(0, command.args(tasks))
    };
    let first = gradle(&["test"]);
    let executed = check(&project, "build/faultline", &first);

    let again = gradle(&["test"]);
    assert_says(&again, "Reusing configuration cache");
    assert_says(&again, ":jupiter:test UP-TO-DATE");
    assert!(project.spectrum("build/faultline") == executed);

    let cleaned = gradle(&["clean", "test"]);
    assert_says(&cleaned, ":jupiter:test FROM-CACHE");
    assert!(project.spectrum("build/faultline") == executed);

    // The reused configuration must record into the new run, and leave out the task's earlier recording.
    project.edit(
        "junit3/src/main/java/app/Stages.java",
        "6 / divisor",
        "4 / divisor",
    );
    project.edit(
        "junit3/src/test/java/app/StagesTest.java",
        "failed: testFails;",
        "passed: testFails\n// is failed:",
    );
    let edited = gradle(&["test"]);
    assert_says(&edited, "Reusing configuration cache");
    assert_says(&edited, ":jupiter:test UP-TO-DATE");
    check(&project, "build/faultline", &edited);
}
