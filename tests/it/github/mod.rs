//! Publishing on GitHub, against a mock of its API on loopback, and `init` for workflows and hooks.

#[cfg(unix)]
mod action;
#[cfg(unix)]
mod checkouts;
mod comment;
#[cfg(unix)]
mod expression;
#[cfg(unix)]
mod hook;
#[cfg(unix)]
mod install;
mod mock;
#[cfg(unix)]
mod proofs;
#[cfg(unix)]
mod reusable;
#[cfg(unix)]
mod runner;
#[cfg(unix)]
mod shards;
#[cfg(unix)]
mod stand_ins;
mod text;
mod workflow;
#[cfg(unix)]
mod world;

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::mock::GitHub;
use crate::support::{faultline, output_with, write};

const TOKEN: &str = "ghs_not_a_real_token";

/// The variables of a job on pull request 7 of `shop/cart`, on the server at `url`.
fn on_github(command: &mut Command, url: &str) {
    for name in ["http_proxy", "https_proxy", "all_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command
        .env("GITHUB_SERVER_URL", url)
        // As on GitHub Enterprise Server.
        .env("GITHUB_API_URL", format!("{url}/api/v3"))
        .env("GITHUB_REPOSITORY", "shop/cart")
        .env("GITHUB_WORKFLOW", "ci")
        .env("GITHUB_JOB", "test")
        .env("GITHUB_RUN_ID", "100");
}

/// A step that runs `faultline github` on a report.
struct Step {
    folder: TempDir,
    command: Command,
}

impl Step {
    fn new(github: &GitHub, report: &Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), "report.json", report.to_string());
        write(
            folder.path(),
            "event.json",
            json!({"pull_request": {"number": 7}}).to_string(),
        );
        let mut command = faultline(folder.path());
        on_github(command.args(["github", "report.json"]), &github.url);
        command
            .env("GITHUB_TOKEN", TOKEN)
            .env("GITHUB_EVENT_PATH", "event.json")
            .env("GITHUB_OUTPUT", "outputs")
            .env("GITHUB_STEP_SUMMARY", "summary");
        Self { folder, command }
    }

    fn with(mut self, arguments: &[&str]) -> Self {
        self.command.args(arguments);
        self
    }

    /// The log of a step that must succeed.
    #[track_caller]
    fn run(&mut self) -> String {
        let output = output_with(0, &mut self.command);
        let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            ![&log, &self.file("summary"), &self.file("outputs")]
                .iter()
                .any(|text| text.contains(TOKEN))
        );
        log
    }

    fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

fn red_report() -> Value {
    json!({
        "version": 1, "status": "red", "headline": "1 of 2 tests failed.", "shown": 5, "commit": "0123456789abcdef",
        "totals": {"tests": 2, "passed": 1, "failed": 1, "cc": 1},
        "lines": [{"file": "src/my shop/Cart.java", "line": 42, "rank": 1, "tied": 1, "probability": 0.61, "in_repository": true, "reasons": ["changed here"]}],
        "tests": [
            {"class": "shop.CartTest", "name": "discount", "outcome": "failed", "message": "expected 1"},
            {"class": "shop.CartTest", "name": "empty", "outcome": "passed", "cc": true, "cc_probability": 0.9, "cc_lines": [0]},
        ],
    })
}

fn green_report() -> Value {
    json!({"version": 1, "status": "green", "headline": "All 2 tests passed."})
}
