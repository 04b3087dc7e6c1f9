//! What the tests share.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

/// The binary, started in `folder` with none of a CI service's variables.
pub fn faultline(folder: &Path) -> Command {
    // CI points this at the binary that `cargo install` made.
    let installed = std::env::var_os("FAULTLINE_TEST_BINARY");
    let mut command = Command::new(installed.unwrap_or(env!("CARGO_BIN_EXE_faultline").into()));
    command.current_dir(folder);
    for (name, _) in std::env::vars_os() {
        if name.to_string_lossy().starts_with("GITHUB_") {
            command.env_remove(name);
        }
    }
    command
}

/// Standard output of a command that must exit with `status`.
#[track_caller]
pub fn stdout_with(status: i32, command: &mut Command) -> String {
    String::from_utf8_lossy(&output_with(status, command).stdout).into_owned()
}

/// Standard error of a command that must be refused with status 2.
#[track_caller]
pub fn refusal(command: &mut Command) -> String {
    String::from_utf8_lossy(&output_with(2, command).stderr).into_owned()
}

#[track_caller]
pub fn output_with(status: i32, command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert_eq!(
        output.status.code(),
        Some(status),
        "{command:?}\n{}\n{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    output
}

/// `report.json` from `faultline analyze` with these arguments.
#[track_caller]
pub fn analyze(folder: &Path, arguments: &[&str]) -> Value {
    let mut command = faultline(folder);
    command
        .args(["analyze", "--format", "json"])
        .args(arguments);
    serde_json::from_str(&stdout_with(0, &mut command)).unwrap()
}

/// A path in this checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the data that lies beside the checkout, or `None` after saying that the test is skipped.
/// FAULTLINE_TEST_WITHOUT_CORPUS allows this one reason to skip where FAULTLINE_TEST_ALL forbids all others.
pub fn corpus_data(path: &str) -> Option<PathBuf> {
    let found = checkout("../shared/data").join(path);
    if !found.exists() {
        let why = format!("needs {path} from the corpus");
        match std::env::var_os("FAULTLINE_TEST_WITHOUT_CORPUS") {
            Some(_) => say_skipped(&why),
            None => skip(&why),
        }
    }
    found.exists().then_some(found)
}

/// Says that the current test is skipped. Where FAULTLINE_TEST_ALL is set, as in CI, it fails instead.
pub fn skip(why: &str) {
    assert!(
        std::env::var_os("FAULTLINE_TEST_ALL").is_none(),
        "this test {why}"
    );
    say_skipped(why);
}

pub fn say_skipped(why: &str) {
    let thread = std::thread::current();
    // Written directly, since the harness captures `eprintln!`.
    let mut stderr = std::io::stderr();
    writeln!(
        stderr,
        "skipped {}: {why}",
        thread.name().unwrap_or("a test")
    )
    .unwrap();
}

pub fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// Copies a project, leaving out what building it in place has left.
pub fn copy_tree(from: &Path, to: &Path) {
    let is_source = |entry: &walkdir::DirEntry| {
        !["target", "build", ".gradle"]
            .iter()
            .any(|name| entry.file_name() == *name)
    };
    for entry in walkdir::WalkDir::new(from)
        .into_iter()
        .filter_entry(is_source)
    {
        let entry = entry.unwrap();
        let copy = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(copy).unwrap();
        } else {
            std::fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// Runs git apart from the user's own settings, and returns what it printed.
#[track_caller]
pub fn git(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    command.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "init.defaultBranch=main",
    ]);
    stdout_with(0, command.args(arguments))
        .trim_end()
        .to_owned()
}

pub fn commit_all(folder: &Path) {
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--quiet", "--message", "Work"]);
}

/// Seeded settings for a property test.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
