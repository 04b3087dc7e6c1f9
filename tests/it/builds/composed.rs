//! Code of the project that reaches the tests from another build, or from a cache.

use std::fs;
use std::process::Command;

use super::comments;
use super::matrix::{listed_in, unpack_maven};
use super::project::{Project, assert_says, has_gradle, path_with, printed};
use crate::support;

const FIXTURE: &str = "tests/projects/composed";

fn record(project: &Project, words: &[&str]) -> String {
    let run = ["run", "--verify", "off", "--out", "out", "--"];
    printed(1, project.faultline().args(run).args(words))
}

#[track_caller]
fn check(project: &Project, out: &str, output: &str) -> Vec<String> {
    let spectrum = project.spectrum(out);
    comments::check(&project.root, &spectrum, output);
    let first = &project.report(out)["lines"][0];
    assert_eq!(first["file"], "rules/src/main/java/rules/Fines.java");
    spectrum.notices
}

#[test]
fn gradle_records_an_included_build_with_isolated_projects_and_after_init() {
    if !has_gradle() {
        return;
    }
    let project = Project::copy(FIXTURE);
    fs::remove_file(project.root.join("pom.xml")).unwrap();
    let isolated = "-Dorg.gradle.unsafe.isolated-projects=true";
    let output = record(&project, &["gradle", "test", isolated]);
    assert_says(&output, "Configuration cache entry stored.");
    assert_eq!(check(&project, "out", &output), [""; 0]);

    printed(0, project.faultline().args(["init", "gradle"]));
    support::write(&project.root, "faultline.toml", "verify = \"off\"\n");
    let binary = project.faultline().get_program().to_owned();
    let mut gradle = Command::new(which::which("gradle").unwrap());
    project.isolate(&mut gradle);
    gradle.env("PATH", path_with(std::path::Path::new(&binary).parent()));
    let output = printed(1, gradle.arg("test"));
    assert_eq!(check(&project, "build/faultline", &output), [""; 0]);
}

#[test]
fn maven_records_a_module_from_its_build_cache() {
    let project = Project::copy(FIXTURE);
    let mvn = unpack_maven(&project, "3.9.16");
    let cache = project.scratch.path().join("build-cache");
    let cache = format!("-Dmaven.build.cache.location={}", cache.display());
    let words = [mvn.to_str().unwrap(), "-B", "package", &cache];
    let output = record(&project, &words);
    assert_eq!(check(&project, "out", &output), [""; 0]);

    fs::remove_dir_all(project.root.join("rules/target")).unwrap();
    let output = record(&project, &words);
    assert!(!project.root.join("rules/target/classes").exists());
    let notices = check(&project, "out", &output);
    assert_eq!(notices.len(), 1, "{notices:?}");
    assert_says(&notices[0], "The tests of rules did not run, as Maven's");
}

#[test]
#[ignore = "takes minutes"]
fn gradle_versions() {
    for gradle in listed_in("FAULTLINE_TEST_GRADLES") {
        let project = Project::copy(FIXTURE);
        let output = record(&project, &[gradle.to_str().unwrap(), "test"]);
        assert_eq!(check(&project, "out", &output), [""; 0]);
    }
}

#[test]
#[cfg(unix)]
fn the_extension_keeps_its_path_so_that_mvnd_can_reuse_its_daemon() {
    let project = Project::copy(FIXTURE);
    let given = |cache: &str| {
        let mut run = project.faultline();
        run.env("XDG_CACHE_HOME", project.scratch.path().join(cache));
        run.args(["run", "--", "./mvnd", "test"]).output().unwrap();
        project.read("given")
    };
    support::write(&project.root, "mvnd", "#!/bin/sh\necho \"$1\" > given\n");
    printed(
        0,
        Command::new("chmod")
            .arg("+x")
            .arg(project.root.join("mvnd")),
    );
    assert!(given("cache").ends_with("faultline-maven.jar\n"));
    assert_eq!(given("cache"), given("cache"));
    // MAVEN_OPTS could not carry this one.
    assert!(!given("my cache").contains(' '));
}
