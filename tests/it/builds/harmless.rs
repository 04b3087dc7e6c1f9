//! Builds that pass plainly, and must pass when they are recorded.

use std::process::Command;

use super::comments;
use super::matrix::listed_in;
use super::project::{Project, assert_says, has_gradle, printed};
use crate::support;

/// The fixture, with methods on either side of the 8,000 bytes that HotSpot compiles.
fn project() -> Project {
    let project = Project::copy("tests/projects/harmless");
    let branches = |lines| -> String {
        let line = |n| format!("if (a == {n}) s++;\n");
        (0..lines).map(line).collect()
    };
    let source = format!(
        "package harmless;\nclass Large {{\n\
         static int huge(int a) {{\nint s = 0;\n{}return s;\n}}\n\
         static int branches(int a) {{\nint s = 0;\n{}return s; // not in the program\n}}\n\
         static int calls(int a) {{\n{}return a; // ran by nearTheCompilersLimit\n}}\n}}\n",
        branches(6000),
        branches(700),
        "a = Math.abs(a);\n".repeat(1200),
    );
    support::write(&project.root, "src/main/java/harmless/Large.java", source);
    project
}

fn passes_with_and_without(options: &[&str]) {
    let project = project();
    let words = [&["mvn", "-B", "test"], options].concat();
    let heap = || project.read("heap.txt").parse::<i64>().unwrap();
    let mut plain = Command::new(which::which("mvn").unwrap());
    project.isolate(&mut plain);
    printed(0, plain.args(&words[1..]));
    let plain_heap = heap();

    let output = project.run(0, &words);
    let added = heap() - plain_heap;
    assert!(added < 2_500_000, "20,000 classes cost {added} bytes");
    let spectrum = project.spectrum("target/faultline");
    assert_eq!(spectrum.tests.len(), 12, "{output}");
    comments::check(&project.root, &spectrum, &output);
    let notices = spectrum.notices.join("\n");
    assert_eq!(spectrum.notices.len(), 2, "{notices}");
    assert_says(&notices, "limit on a method: harmless.Large.huge.");
    assert_says(&notices, "compiles a method: harmless.Large.branches.");
}

#[test]
fn tests_of_stack_heap_threads_and_options_stay_green() {
    passes_with_and_without(&[]);
}

#[test]
#[ignore = "takes minutes"]
fn they_stay_green_on_other_jvms() {
    for java in listed_in("FAULTLINE_TEST_JAVAS") {
        let version = printed(0, Command::new(&java).arg("-version"));
        // The fixture needs Java 17.
        if !version.contains("version \"1.8") && !version.contains("version \"11") {
            passes_with_and_without(&[&format!("-Djvm={}", java.display())]);
        }
    }
}

#[test]
fn a_gradle_builds_own_options_are_respected() {
    if !has_gradle() {
        return;
    }
    let project = project();
    std::fs::remove_file(project.root.join("pom.xml")).unwrap();
    let output = project.run(0, &["gradle", "test", "--configuration-cache"]);
    let spectrum = project.spectrum("build/faultline");
    assert_eq!(spectrum.tests.len(), 2, "{output}");
}

#[cfg(unix)]
#[test]
fn a_limit_on_file_size_changes_no_status() {
    let project = Project::copy("examples/maven");
    let faultline = project.faultline();
    let status_under = |limit: &str, build: &str| {
        let mut shell = Command::new("sh");
        project.isolate(&mut shell);
        shell.args(["-c", &format!("{limit}; exec \"$0\" run -- sh -c \"$1\"")]);
        let output = shell.arg(faultline.get_program()).arg(build).output();
        output.unwrap().status.code()
    };
    // The agent cannot be unpacked.
    assert_eq!(status_under("ulimit -f 45", "exit 0"), Some(0));
    assert_eq!(status_under("ulimit -f 45", "exit 3"), Some(3));
    // Nor can the error be printed.
    assert_eq!(status_under("ulimit -f 0; exec >log 2>&1", "true"), Some(0));

    // The build's own large write ends as it would without us: by the signal, or with an error if that is ignored.
    let write = "exec head -c 100000 /dev/zero >large";
    let killed = Some(128 + libc::SIGXFSZ);
    assert_eq!(status_under("ulimit -f 45", write), killed);
    assert_eq!(status_under("ulimit -f 45; trap '' XFSZ", write), Some(1));

    // With the agent unpacked, the tests are recorded and it is the report that does not fit.
    assert_eq!(status_under("true", "true"), Some(0));
    let maven = "mvn -B -q test -Dmaven.test.failure.ignore";
    assert_eq!(status_under("ulimit -f 80", maven), Some(0));
    assert_eq!(project.spectrum("target/faultline").tests.len(), 8);
    assert!(!project.root.join("target/faultline/report.html").exists());
    project.assert_no_run_is_left();
}
