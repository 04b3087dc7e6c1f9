//! `faultline init github`.

use std::path::Path;
use std::process::Command;

use crate::support::{
    checkout, copy_tree, faultline, git, output_with, refusal, skip, stdout_with, write,
};

const WORKFLOW: &str = ".github/workflows/faultline.yml";

fn init(folder: &Path, arguments: &[&str]) -> String {
    stdout_with(
        0,
        faultline(folder).args(["init", "github"]).args(arguments),
    )
}

fn workflow(root: &Path) -> String {
    std::fs::read_to_string(root.join(WORKFLOW)).unwrap()
}

#[test]
fn it_is_safe_to_repeat_keeps_edits_and_can_be_undone() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    assert!(
        init(root, &["--dry-run"]).starts_with("Would write") && !root.join(".github").exists()
    );
    let said = init(root, &[]);
    assert!(said.starts_with("Wrote .github"), "{said}");
    match option_env!("FAULTLINE_CLONED_FROM") {
        Some(source) => assert!(source.split('@').all(|part| workflow(root).contains(part))),
        None => assert!(said.contains("only runs the tests"), "{said}"),
    }
    assert!(init(root, &[]).contains("is up to date"));
    assert!(init(root, &["--undo"]).starts_with("Removed") && !root.join(".github").exists());
    assert!(init(root, &["--undo"]).contains("nothing to undo"));

    write(root, WORKFLOW, "name: mine\n");
    assert!(init(root, &[]).starts_with("Kept") && init(root, &["--undo"]).starts_with("Kept"));
    assert_eq!(workflow(root), "name: mine\n");
    init(
        root,
        &[
            "--force",
            "--action",
            "acme/tools/faultline@v1",
            "--",
            "mvn",
            "verify",
            "-Dname=it's: #1",
        ],
    );
    let parsed: serde_json::Value = serde_norway::from_str(&workflow(root)).unwrap();
    assert_eq!(
        parsed["jobs"]["test"]["steps"][2]["with"]["run"],
        r"mvn verify '-Dname=it'\''s: #1'"
    );
    init(root, &["--undo", "--force"]);
    assert!(!root.join(WORKFLOW).exists());
    assert!(
        refusal(faultline(root).args(["init", "github", "--action", "faultline"]))
            .contains("OWNER/REPOSITORY@REF")
    );
}

#[test]
fn it_finds_the_build_its_jdk_and_a_reference_that_is_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    git(root, &["init", "--quiet"]);
    write(
        root,
        "back end/build.gradle.kts",
        "java.toolchain.languageVersion = JavaLanguageVersion.of(25)",
    );
    write(root, "back end/gradlew", "");
    write(
        root,
        ".github/workflows/old.yml",
        "steps:\n  - uses: acme/faultline@v0.1.0\n",
    );
    init(&root.join("back end"), &[]);
    for line in [
        "uses: acme/faultline@v0.1.0",
        "run: ./gradlew test",
        "working-directory: back end",
        "java-version: \"25\"",
    ] {
        assert!(
            workflow(root).contains(line),
            "{line} in {}",
            workflow(root)
        );
    }
}

#[test]
fn it_picks_a_java_that_the_gradle_wrapper_runs_on() {
    let toolchain =
        |java| format!("java.toolchain.languageVersion = JavaLanguageVersion.of({java})");
    for (gradle, script, expected) in [
        ("6.9.4", String::new(), "11"),
        ("7.6", String::new(), "17"),
        (
            "8.4",
            "sourceCompatibility = JavaVersion.VERSION_1_8".into(),
            "17",
        ),
        ("8.10.2", String::new(), "21"),
        ("8.14", toolchain(25), "25\n21\n"),
        ("9.1.0", toolchain(25), "25"),
        ("9.1.0", toolchain(11), "11\n21\n"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "build.gradle", script);
        let url = format!("distributionUrl=https\\://example.com/gradle-{gradle}-bin.zip\r\n");
        write(
            folder.path(),
            "gradle/wrapper/gradle-wrapper.properties",
            url,
        );
        init(folder.path(), &["--action", "./"]);
        let parsed: serde_json::Value = serde_norway::from_str(&workflow(folder.path())).unwrap();
        assert_eq!(
            parsed["jobs"]["test"]["steps"][1]["with"]["java-version"], expected,
            "{gradle}"
        );
    }
}

#[test]
fn it_suits_an_unusual_branch_and_a_wrapper_that_is_not_executable() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    git(root, &["init", "--quiet", "--initial-branch=2.x"]);
    write(root, "mvnw", "");
    git(root, &["add", "mvnw"]);
    init(root, &["--action", "./"]);
    for line in ["branches: ['2.x']", "run: bash ./mvnw -B test"] {
        assert!(workflow(root).contains(line), "{}", workflow(root));
    }
}

#[cfg(unix)]
#[test]
fn the_release_pins_its_actions() {
    let release = std::fs::read_to_string(checkout(".github/workflows/release.yml")).unwrap();
    let uses = release
        .split("uses: ")
        .skip(1)
        .flat_map(|rest| rest.split_whitespace().next());
    assert_eq!(uses.flat_map(super::runner::pinned).count(), 4);
}

/// With the Action in the repository, actionlint checks its metadata and the inputs that are passed to it too.
#[test]
fn every_workflow_passes_actionlint() {
    if which::which("actionlint").is_err() {
        return skip("needs actionlint");
    }
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    git(root, &["init", "--quiet"]);
    let lint = |arguments: &[&str]| {
        init(root, arguments);
        output_with(0, Command::new("actionlint").current_dir(root));
    };
    lint(&["--shards", "3"]);
    std::fs::copy(checkout("action.yml"), root.join("action.yml")).unwrap();
    copy_tree(&checkout(".github"), &root.join(".github"));
    lint(&["--force"]);
    lint(&["--force", "--shards", "3"]);
    assert!(workflow(root).contains("uses: ./\n"));
}

#[test]
fn the_manual_lists_every_input_and_output() {
    let read = |path| std::fs::read_to_string(checkout(path)).unwrap();
    let action: serde_json::Value = serde_norway::from_str(&read("action.yml")).unwrap();
    let manual = read("docs/github-action.md");
    for name in ["inputs", "outputs"]
        .iter()
        .flat_map(|part| action[part].as_object().unwrap().keys())
    {
        assert!(manual.contains(&format!("\n| `{name}` |")), "{name}");
    }
}
