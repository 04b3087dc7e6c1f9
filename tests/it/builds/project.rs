//! A copy of an example or a fixture, and what a build of it leaves.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use faultline::data::Spectrum;
use faultline::formats::spectrum_file;
use serde_json::Value;
use tempfile::TempDir;

use crate::support;

/// Builds this short are over before the optimising compiler pays off.
const QUICK_JVM: &str = "-XX:TieredStopAtLevel=1";

pub struct Project {
    pub root: PathBuf,
    pub scratch: TempDir,
}

impl Project {
    /// In a folder whose name tries the quoting of every tool on the way.
    pub fn copy(from: &str) -> Self {
        Self::copy_as(from, "Bob's (2nd) shop=a,b & c")
    }

    pub fn copy_as(from: &str, name: &str) -> Self {
        let scratch = TempDir::new().unwrap();
        let parent = dunce::canonicalize(scratch.path()).unwrap();
        let root = parent.join(name);
        support::copy_tree(&support::checkout(from), &root);
        Self { root, scratch }
    }

    /// Gives the command a cache folder and a temporary folder of its own.
    pub fn isolate(&self, command: &mut Command) {
        fs::create_dir_all(self.temporary()).unwrap();
        // Stopping Gradle's daemon would stop the developer's own too, so it expires instead.
        let gradle = format!(
            "-Dorg.gradle.daemon.idletimeout=20000 -Dorg.gradle.jvmargs={QUICK_JVM} {QUICK_JVM}"
        );
        command
            .current_dir(&self.root)
            .env("XDG_CACHE_HOME", self.scratch.path().join("my cache"))
            .env("TMPDIR", self.temporary())
            .env("MAVEN_OPTS", QUICK_JVM)
            .env("GRADLE_OPTS", gradle);
    }

    pub fn temporary(&self) -> PathBuf {
        self.scratch.path().join("tmp")
    }

    pub fn faultline(&self) -> Command {
        let mut command = support::faultline(&self.root);
        self.isolate(&mut command);
        command
    }

    /// All that `faultline run -- words` printed, once it has exited with `status`.
    #[track_caller]
    pub fn run(&self, status: i32, words: &[&str]) -> String {
        printed(status, self.faultline().args(["run", "--"]).args(words))
    }

    pub fn report(&self, out: &str) -> Value {
        serde_json::from_str(&self.read(&format!("{out}/report.json"))).unwrap()
    }

    /// The recording in `out`, exported from a copy of that folder alone.
    pub fn spectrum(&self, out: &str) -> Spectrum {
        let elsewhere = TempDir::new().unwrap();
        support::copy_tree(
            &self.root.join(out).join("."),
            &elsewhere.path().join("out"),
        );
        let mut export = support::faultline(elsewhere.path());
        support::stdout_with(
            0,
            export.args(["export", "out", "--to", "a.spectrum.jsonl"]),
        );
        spectrum_file::read(&elsewhere.path().join("a.spectrum.jsonl")).unwrap()
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from}");
        support::write(&self.root, path, text.replace(from, to));
    }

    #[track_caller]
    pub fn assert_no_run_is_left(&self) {
        let names = fs::read_dir(self.temporary()).unwrap();
        let mut names = names.map(|entry| entry.unwrap().file_name());
        assert!(!names.any(|name| name.to_string_lossy().starts_with("faultline")));
    }
}

#[track_caller]
pub fn printed(status: i32, command: &mut Command) -> String {
    let output = support::output_with(status, command);
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

#[track_caller]
pub fn assert_says(output: &str, expected: &str) {
    // The summary wraps its sentences.
    let unwrapped = output.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        unwrapped.contains(expected),
        "no {expected:?} in:\n{output}"
    );
}

/// False after saying that the test is skipped.
pub fn has_gradle() -> bool {
    let found = which::which("gradle").is_ok();
    if !found {
        support::skip("needs gradle on the PATH");
    }
    found
}

/// The PATH with `first` before it, and without any other faultline.
pub fn path_with(first: Option<&Path>) -> OsString {
    let path = std::env::var_os("PATH").unwrap();
    let name = format!("faultline{}", std::env::consts::EXE_SUFFIX);
    let others = std::env::split_paths(&path).filter(|folder| !folder.join(&name).exists());
    std::env::join_paths(first.map(Path::to_owned).into_iter().chain(others)).unwrap()
}
