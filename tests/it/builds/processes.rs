//! `run` as a process: scripts, statuses, signals, and what can go wrong around it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::examples::assert_blames;
use super::project::{Project, assert_says, has_gradle, printed};
use crate::support;

#[test]
fn the_commands_status_and_streams_pass_through() {
    let project = Project::copy("examples/maven");
    let output = project.run(7, &["sh", "-c", "echo to out; echo to err >&2; exit 7"]);
    assert!(
        output.starts_with("to out\n") && output.ends_with("to err\n"),
        "{output}"
    );
    assert_says(
        &project.run(0, &["true"]),
        "started no Maven or Gradle build",
    );
    project.run(137, &["sh", "-c", "kill -KILL $$"]);
    assert_says(
        &project.run(2, &["no-such-tool"]),
        "cannot run no-such-tool",
    );
    project.assert_no_run_is_left();
}

#[test]
fn a_fault_of_ours_leaves_a_green_build_green() {
    let project = Project::copy("examples/maven");
    let mut no_temporary = project.faultline();
    no_temporary.env("TMPDIR", project.temporary().join("missing"));
    let output = printed(0, no_temporary.args(["run", "--", "echo", "built"]));
    assert_says(&output, "built faultline: cannot prepare the recording");

    let no_out = ["run", "--out", "pom.xml/out", "--", "echo", "built"];
    assert_says(
        &printed(0, project.faultline().args(no_out)),
        "cannot write reports",
    );

    support::write(&project.root, "out/faultline.recording", "the user's");
    printed(
        0,
        project
            .faultline()
            .args(["run", "--out", "out", "--", "true"]),
    );
    assert_eq!(project.read("out/faultline.recording"), "the user's");
}

#[test]
fn a_signal_reaches_the_build() {
    let project = Project::copy("examples/maven");
    for signal in ["INT", "TERM"] {
        let script =
            format!("trap 'exit 42' {signal}; echo ready; for i in $(seq 600); do sleep 0.1; done");
        let mut command = project.faultline();
        command.args(["run", "--", "sh", "-c", &script]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        let kill = format!("kill -{signal} {}", child.id());
        printed(0, Command::new("sh").args(["-c", &kill]));
        assert_eq!(child.wait().unwrap().code(), Some(42));
        project.assert_no_run_is_left();
    }
}

/// Each run is a script that sets MAVEN_OPTS and builds in a subfolder, and both write to one `--out`.
#[test]
fn two_scripts_at_once_do_not_mix() {
    let project = Project::copy("examples/maven");
    for copy in ["one", "other"] {
        support::copy_tree(
            &support::checkout("examples/maven"),
            &project.root.join(copy),
        );
    }
    std::thread::scope(|threads| {
        for copy in ["one", "other"] {
            let script =
                format!("export MAVEN_OPTS=-XX:TieredStopAtLevel=1; cd {copy}; mvn -B test");
            let project = &project;
            threads.spawn(move || {
                let output = project.run(1, &["sh", "-c", &script]);
                assert_says(&output, "1 of 8 tests failed");
                assert_says(&output, &format!("{copy}/src/main/java/shop/Item.java:23"));
            });
        }
    });
    let tests = project.spectrum("target/faultline").tests;
    assert_eq!(tests.len(), 8);
    assert!(tests.iter().all(|test| test.module == tests[0].module));
}

#[test]
fn a_script_that_calls_gradle_is_recorded() {
    if !has_gradle() {
        return;
    }
    let project = Project::copy("examples/gradle");
    project.run(1, &["sh", "-c", "gradle test"]);
    let source = "src/main/java/library/Loan.java";
    assert_blames(
        &project.report("build/faultline"),
        source,
        34,
        "threeDaysLate",
    );
}

/// A limit on file size, set for the test JVM alone, makes its writes fail as a full disk would.
#[test]
fn a_full_disk_loses_only_the_tests_after_it() {
    let project = Project::copy("examples/maven");
    let java = which::which("java").unwrap();
    let script = format!(
        "#!/bin/sh\ntrap '' XFSZ\nulimit -f 4\nexec '{}' -XX:-UsePerfData \"$@\"\n",
        java.display()
    );
    support::write(project.scratch.path(), "bin/java", script);
    let limited = project.scratch.path().join("bin/java");
    fs::set_permissions(
        &limited,
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    project.edit(
        "src/main/java/shop/Item.java",
        "unitPrice / 10 * quantity",
        "price / 10",
    );

    let output = project.run(
        0,
        &["mvn", "-B", "test", &format!("-Djvm={}", limited.display())],
    );
    assert_says(&output, "Tests run: 8, Failures: 0");
    assert_says(&output, "recording ends early");
    assert_says(&output, "that faultline did not record");
    let kept = project.spectrum("target/faultline").tests;
    assert!((1..8).contains(&kept.len()), "{kept:?}");
}
