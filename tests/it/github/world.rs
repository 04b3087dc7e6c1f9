//! A repository on the mock, and jobs with a shallow checkout of it as `actions/checkout` makes one.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::mock::GitHub;
use super::runner::Job;
use crate::support::{checkout, commit_all, copy_tree, faultline, git, output_with, write};

pub const SOURCE: &str = "src/Cart.java";

pub struct World {
    folder: TempDir,
    pub origin: PathBuf,
    pub github: GitHub,
}

impl World {
    /// A repository whose `main` has one commit with what `fill` writes.
    pub fn new(fill: impl FnOnce(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let origin = folder.path().join("origin");
        write(&origin, "README", "");
        git(&origin, &["init", "--quiet"]);
        fill(&origin);
        commit_all(&origin);
        Self {
            folder,
            origin,
            github: GitHub::start(),
        }
    }

    pub fn commit(&self, path: &str, content: &str) -> String {
        write(&self.origin, path, content);
        commit_all(&self.origin);
        git(&self.origin, &["rev-parse", "HEAD"])
    }

    /// A job with one commit of history.
    pub fn job(&self, revision: &str) -> Job {
        let workspace = tempfile::Builder::new()
            .prefix("work space")
            .tempdir_in(&self.folder)
            .unwrap()
            .keep();
        let commit = git(&self.origin, &["rev-parse", revision]);
        git(&workspace, &["init", "--quiet"]);
        git(
            &workspace,
            &[
                "remote",
                "add",
                "origin",
                &format!("file://{}", self.origin.display()),
            ],
        );
        git(
            &workspace,
            &["fetch", "--quiet", "--depth=1", "origin", &commit],
        );
        git(&workspace, &["checkout", "--quiet", &commit]);
        let mut job = Job::new(&workspace, self.folder.path(), &self.github.url);
        job.variables.insert("GITHUB_SHA", commit);
        job
    }

    /// A job on the merge of the branch `topic` into `main`.
    pub fn pull_request(&self) -> Job {
        git(
            &self.origin,
            &["checkout", "--quiet", "-B", "merge", "main"],
        );
        git(
            &self.origin,
            &["merge", "--quiet", "--no-ff", "--no-edit", "topic"],
        );
        let mut job = self.job("merge");
        let head = git(&self.origin, &["rev-parse", "topic"]);
        job.contexts["github"]["event"]["pull_request"] =
            json!({"number": 7, "head": {"sha": head}});
        job.variables.insert("GITHUB_BASE_REF", "main".into());
        job
    }

    /// The workflow that `init github` writes for the build in `app`.
    pub fn workflow(&self, arguments: &[&str]) -> Value {
        let mut init = faultline(&self.origin.join("app"));
        output_with(0, init.args(["init", "github", "--force"]).args(arguments));
        let path = self.origin.join(".github/workflows/faultline.yml");
        serde_norway::from_slice(&std::fs::read(path).unwrap()).unwrap()
    }

    pub fn with_example(name: &str) -> Self {
        let world =
            Self::new(|origin| copy_tree(&checkout("examples").join(name), &origin.join("app")));
        git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
        world.commit("README", "A change that leaves the bug as it was.");
        world
    }
}

pub fn report(outputs: &Value) -> Value {
    let path = Path::new(outputs["out"].as_str().unwrap()).join("report.json");
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A repository with a spectrum in which every line of [`SOURCE`] is as suspect as the others.
pub fn with_spectrum(failures: usize) -> World {
    World::new(|origin| {
        let lines = json!({"method": [0, 0, 0, 0, 0, 0], "number": [1, 2, 3, 4, 5, 6]});
        let header = json!({"format": "faultline-spectrum", "version": 1, "files": [SOURCE], "methods": [{"file": 0}], "lines": lines});
        let test = |at| {
            format!(
                "{}\n",
                json!({"name": format!("t{at}"), "outcome": "failed", "lines": [0, 1, 2, 3, 4, 5]})
            )
        };
        write(
            origin,
            "run.spectrum.jsonl",
            format!("{header}\n{}", (0..failures).map(test).collect::<String>()),
        );
        write(origin, SOURCE, "a\nb\nc\nd\ne\nf\n");
    })
}

/// The same, with the branch `topic` for a pull request.
pub fn with_red_pull_request() -> World {
    let world = with_spectrum(1);
    git(&world.origin, &["checkout", "--quiet", "-b", "topic"]);
    world.commit("NEWS", "");
    world
}
