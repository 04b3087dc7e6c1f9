//! Suites, other engines, earlier agents and weavers.

use super::comments;
use super::project::{Project, assert_says, has_gradle, printed};

/// Recording alone is under test, and these builds have many failures to verify.
fn record(project: &Project, status: i32, words: &[&str]) -> String {
    let run = ["run", "--verify", "off", "--out", "out", "--"];
    let output = printed(status, project.faultline().args(run).args(words));
    let spectrum = project.spectrum("out");
    comments::check(&project.root, &spectrum, &output);
    assert_eq!(spectrum.notices, [""; 0], "{output}");
    for line in &spectrum.program.lines {
        let file = &spectrum.program.files[line.file as usize];
        let source = project.read(file.source.as_deref().unwrap());
        assert!(line.number as usize <= source.lines().count(), "{file:?}");
    }
    output
}

fn check_styles(properties: &[&str]) {
    // Surefire 2 cannot start a JVM in a folder with an apostrophe.
    let project = Project::copy_as("tests/projects/styles", "my lift");
    let mvn = ["mvn", "-B", "test", "-Dmaven.test.failure.ignore"];
    record(&project, 0, &[&mvn, properties].concat());
    assert_says(
        &project.read("out/report.json"),
        "engines/src/test/resources/app/lifts.feature",
    );
    let methods = project.spectrum("out").program.methods;
    let names: Vec<_> = methods.iter().filter_map(|it| it.name.as_deref()).collect();
    assert!(names.contains(&"above"), "{names:?}");
}

#[test]
fn suites_engines_agents_and_weavers() {
    check_styles(&[]);
}

#[test]
#[ignore = "takes minutes"]
fn the_same_on_junit_6() {
    check_styles(&["-Djupiter.version=6.1.3"]);
}

#[test]
#[ignore = "takes minutes"]
fn scalatest() {
    if has_gradle() {
        record(
            &Project::copy("tests/projects/scala"),
            1,
            &["gradle", "test"],
        );
    }
}
