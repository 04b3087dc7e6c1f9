//! The versions that `docs/compatibility.md` lists. `cargo test --release --test it matrix -- --include-ignored` runs all.

use std::path::PathBuf;
use std::process::Command;

use super::comments;
use super::frameworks::{FIXTURE, check};
use super::project::{Project, printed};
use crate::support;

pub const OLDEST: &[&str] = &[
    "surefire.version=2.22.2",
    "jupiter.version=5.5.2",
    "platform.version=1.5.2",
    "junit4.version=4.12",
    "testng.version=7.5.1",
];
pub const NEWEST: &[&str] = &[
    "surefire.version=3.7.0",
    "jupiter.version=6.1.3",
    "platform.version=6.1.3",
    "junit3.version=4.13.2",
    "testng.version=7.13.0",
];

/// `flag` sets a property: `-D` for Maven, `-P` for Gradle.
fn build(project: &Project, command: &[&str], flag: &str, properties: &[&str]) {
    let mut faultline = project.faultline();
    faultline
        .args(["run", "--verify", "off", "--out", "out", "--"])
        .args(command)
        .arg("test");
    faultline.args(
        properties
            .iter()
            .map(|property| format!("{flag}{property}")),
    );
    let output = printed(0, &mut faultline);
    check(
        project,
        "out",
        &format!("{output}\n{command:?} {properties:?}"),
    );
}

fn maven(version: Option<&str>, properties: &[&str]) {
    // Surefire 2 cannot start a JVM in a folder with an apostrophe.
    let project = Project::copy_as(FIXTURE, "my shop");
    let mvn = version.map_or("mvn".into(), |version| unpack_maven(&project, version));
    build(&project, &[mvn.to_str().unwrap(), "-B"], "-D", properties);
}

/// The `mvn` of this version, beside the project.
pub fn unpack_maven(project: &Project, version: &str) -> PathBuf {
    let mut unpack = Command::new(which::which("mvn").unwrap());
    project.isolate(&mut unpack);
    unpack.current_dir(project.scratch.path()).args([
        "-B",
        "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:unpack",
        &format!("-Dartifact=org.apache.maven:apache-maven:{version}:zip:bin"),
        "-DoutputDirectory=.",
    ]);
    printed(0, &mut unpack);
    (project.scratch.path()).join(format!("apache-maven-{version}/bin/mvn"))
}

/// The paths that a variable lists, or none after saying that the test is skipped.
pub fn listed_in(variable: &str) -> Vec<PathBuf> {
    let list = std::env::var_os(variable);
    if list.is_none() {
        support::skip(&format!("needs {variable}"));
    }
    list.iter().flat_map(std::env::split_paths).collect()
}

#[test]
fn oldest_libraries() {
    maven(None, OLDEST);
}

#[test]
fn newest_libraries() {
    maven(Some("3.9.16"), NEWEST);
}

#[test]
#[ignore = "takes minutes"]
fn maven_and_surefire_versions() {
    maven(Some("3.8.7"), &[]);
    maven(
        Some("3.9.16"),
        &[&["surefire.version=3.6.1"], &NEWEST[1..]].concat(),
    );
    maven(Some("4.0.0-rc-4"), &[]);
}

#[test]
#[ignore = "takes minutes"]
fn test_jvms() {
    for java in listed_in("FAULTLINE_TEST_JAVAS") {
        // The last TestNG that runs on Java 8.
        maven(
            None,
            &[&format!("jvm={}", java.display()), "testng.version=7.5.1"],
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn gradle_versions() {
    for gradle in listed_in("FAULTLINE_TEST_GRADLES") {
        for libraries in [&[], NEWEST] {
            let command = [gradle.to_str().unwrap(), "--configuration-cache"];
            build(&Project::copy(FIXTURE), &command, "-P", libraries);
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn spring_boot() {
    let project = Project::copy("tests/projects/spring");
    for version in ["3.5.7", "4.2.1"] {
        let pom = project.read("pom.xml");
        support::write(&project.root, "pom.xml", pom.replace("3.5.7", version));
        let output = project.run(1, &["mvn", "-B", "clean", "test"]);
        comments::check(
            &project.root,
            &project.spectrum("target/faultline"),
            &output,
        );
        // The tests of the context that failed have one cause.
        let report = project.report("target/faultline");
        let findings = report["findings"].as_array().unwrap().iter();
        let sizes = findings.map(|finding| finding["tests"].as_array().unwrap().len());
        let mut sizes: Vec<_> = sizes.collect();
        sizes.sort();
        assert_eq!(sizes, [1, 2], "{output}");
    }
}
