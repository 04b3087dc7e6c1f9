//! `init maven` and `init gradle`, followed by plain builds.

use std::path::Path;
use std::process::Command;

use super::examples::assert_blames;
use super::project::{Project, assert_says, has_gradle, path_with, printed};
use crate::support;

/// What a plain build printed, on a machine with faultline or without.
#[track_caller]
fn plain(project: &Project, status: i32, is_installed: bool, words: &[&str]) -> String {
    let faultline = project.faultline();
    let folder = Path::new(faultline.get_program()).parent();
    let mut command = Command::new(which::which(words[0]).unwrap());
    project.isolate(&mut command);
    command.env("PATH", path_with(folder.filter(|_| is_installed)));
    printed(status, command.args(&words[1..]))
}

fn init(project: &Project, arguments: &[&str]) -> String {
    printed(0, project.faultline().arg("init").args(arguments))
}

#[test]
fn plain_maven_reports_after_init() {
    let project = Project::copy("examples/maven");
    support::write(&project.root, ".mvn/jvm.config", "-Xss2m\n");
    assert_says(
        &init(&project, &["maven"]),
        "Wrote .mvn/faultline-maven.jar",
    );
    assert_says(&init(&project, &["maven"]), "is up to date");

    let without = plain(&project, 1, false, &["mvn", "-B", "test"]);
    assert_says(&without, "Tests run: 8, Failures: 1");
    assert!(
        !without.contains("faultline") && !without.contains("WARNING"),
        "{without}"
    );

    let source = "src/main/java/shop/Item.java";
    assert_says(
        &plain(&project, 1, true, &["mvn", "-B", "test"]),
        &format!("{source}:23"),
    );
    // A build without tests says nothing, and leaves the report alone.
    assert!(!plain(&project, 0, true, &["mvn", "-B", "validate"]).contains("faultline"));
    assert_blames(
        &project.report("target/faultline"),
        source,
        23,
        "bulkDiscountOnRoundPrice",
    );

    let both = project.run(1, &["mvn", "-B", "test"]);
    assert_eq!(both.matches("1 of 8 tests failed").count(), 1, "{both}");
    assert_eq!(project.spectrum("target/faultline").notices, [""; 0]);
    project.assert_no_run_is_left();

    init(&project, &["maven", "--undo"]);
    assert_eq!(project.read(".mvn/jvm.config"), "-Xss2m\n");
    assert!(!project.root.join(".mvn/faultline-maven.jar").exists());

    support::write(
        &project.root,
        ".mvn/maven.config",
        "-Dmaven.ext.class.path=spy.jar",
    );
    let refusal = support::refusal(project.faultline().args(["init", "maven"]));
    assert_says(&refusal, "already sets maven.ext.class.path");
}

#[test]
fn plain_gradle_reports_after_init() {
    if !has_gradle() {
        return;
    }
    let project = Project::copy("examples/gradle");
    let settings = project.read("settings.gradle.kts");
    let test = ["gradle", "test", "--configuration-cache"];
    init(&project, &["gradle"]);

    let without = plain(&project, 1, false, &test);
    assert_says(&without, "7 tests completed, 1 failed");
    assert!(!without.contains("faultline"), "{without}");

    let source = "src/main/java/library/Loan.java";
    let with = plain(&project, 1, true, &test);
    assert_says(&with, "Reusing configuration cache");
    assert_says(&with, &format!("{source}:34"));
    assert_blames(
        &project.report("build/faultline"),
        source,
        34,
        "threeDaysLate",
    );

    init(&project, &["gradle", "--undo"]);
    assert_eq!(project.read("settings.gradle.kts"), settings);
    assert!(!project.root.join("gradle").exists());

    std::fs::remove_file(project.root.join("settings.gradle.kts")).unwrap();
    support::write(
        &project.root,
        "settings.gradle",
        "rootProject.name = 'library'",
    );
    init(&project, &["gradle"]);
    assert_says(&plain(&project, 1, true, &test), &format!("{source}:34"));
    let both = project.run(1, &test);
    assert_eq!(both.matches("1 of 7 tests failed").count(), 1, "{both}");
    assert_eq!(project.spectrum("build/faultline").notices, [""; 0]);
    project.assert_no_run_is_left();
}

#[test]
fn plain_builds_prove_the_cause_after_init() {
    let maven = (
        "src/main/java/shop/Item.java",
        "unitPrice / 10 * quantity",
        "price / 10",
    );
    let gradle = (
        "src/main/java/library/Loan.java",
        "Period.between(due, returned).getDays()",
        "returned.toEpochDay() - due.toEpochDay()",
    );
    for (tool, command, out, (source, wrong, right)) in [
        ("maven", "mvn", "target", maven),
        ("gradle", "gradle", "build", gradle),
    ] {
        if tool == "gradle" && !has_gradle() {
            return;
        }
        let project = Project::copy(&format!("examples/{tool}"));
        init(&project, &[tool]);
        support::write(&project.root, "faultline.toml", "verify-budget = 600");
        support::write(&project.root, ".gitignore", "target\nbuild\n.gradle\n");
        project.edit(source, wrong, right);
        support::git(&project.root, &["init", "--quiet"]);
        support::commit_all(&project.root);
        project.edit(source, right, wrong);

        assert_says(
            &plain(&project, 1, true, &[command, "test"]),
            "This change breaks",
        );
        let finding = &project.report(&format!("{out}/faultline"))["findings"][0];
        assert_eq!(
            (&finding["proved"], &finding["places"][0]["file"]),
            (&true.into(), &source.into())
        );
        project.assert_no_run_is_left();
    }
}
