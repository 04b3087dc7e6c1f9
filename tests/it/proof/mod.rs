//! Verification, on real builds. A build takes seconds, so each has many failures with causes of their own.

mod causes;
#[cfg(unix)]
mod fence;
mod frameworks;
#[cfg(target_os = "linux")]
mod stopping;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::builds::project::Project;
use crate::support;

const BILL: &str = "src/main/java/inn/Bill.java";
const RATES: &str = "src/main/java/inn/Rates.java";
/// Far more than is needed, so that a busy machine changes no result.
const AMPLE_BUDGET: [&str; 2] = ["--verify-budget", "600"];

/// A fixture, committed, so that every edit from now on is the change under test.
fn committed(project: Project) -> Project {
    support::write(&project.root, ".gitignore", "target/\nbuild/\n.gradle/\n");
    support::git(&project.root, &["init", "--quiet"]);
    support::commit_all(&project.root);
    project
}

/// `tests/projects/causes`, with the two folders outside it that its tests write to.
struct Inn {
    project: Project,
    home: PathBuf,
    counts: PathBuf,
}

impl Inn {
    fn new() -> Self {
        let project = committed(Project::copy("tests/projects/causes"));
        let (home, counts) = (
            project.scratch.path().join("home"),
            project.temporary().join("counts"),
        );
        for folder in [&home, &counts] {
            std::fs::create_dir_all(folder).unwrap();
        }
        Self {
            project,
            home,
            counts,
        }
    }

    /// `faultline run` with these options, on the tests that `maven` names.
    fn command(&self, options: &[&str], maven: &[&str]) -> Command {
        let mut command = self.project.faultline();
        command
            .env("HOME_OF_TEST", &self.home)
            .env("COUNTS_OF_TEST", &self.counts);
        command
            .arg("run")
            .args(options)
            .args(["--", "mvn", "-B", "test"])
            .args(maven);
        command
    }

    fn findings(&self) -> Findings {
        Findings(self.project.report("target/faultline"))
    }
}

struct Findings(Value);

impl Findings {
    fn all(&self) -> &[Value] {
        self.0["findings"].as_array().unwrap()
    }

    /// The names of the tests that a list of indexes stands for, without their parameter types.
    fn names(&self, indexes: &Value) -> Vec<String> {
        let types = regex::Regex::new(r"\b\(.*\)").unwrap();
        let name = |index: &Value| {
            self.0["tests"][index.as_u64().unwrap() as usize]["name"]
                .as_str()
                .unwrap()
        };
        let indexes = indexes.as_array().into_iter().flatten();
        indexes
            .map(|index| types.replace(name(index), "").into_owned())
            .collect()
    }

    #[track_caller]
    fn of(&self, test: &str) -> &Value {
        let holds = |finding: &&Value| {
            self.names(&finding["tests"])
                .iter()
                .any(|name| name == test)
        };
        let found: Vec<_> = self.all().iter().filter(holds).collect();
        assert_eq!(found.len(), 1, "{test} in {:#}", self.0["findings"]);
        found[0]
    }

    /// A finding in a few words: its kind, a `?` if it is not proved, and the places or polluters of a proof.
    fn gist(&self, finding: &Value) -> String {
        let kind = finding["kind"].as_str().unwrap();
        if finding["proved"] == false {
            return format!("{kind}?");
        }
        let place = |place: &Value| {
            let file = Path::new(place["file"].as_str().unwrap())
                .file_name()
                .unwrap();
            format!("{}:{}", file.display(), place["line"])
        };
        let mut details = self.names(&finding["after"]);
        details.extend(
            finding["places"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|_| kind == "change")
                .map(place),
        );
        details.sort();
        [vec![kind.to_owned()], details].concat().join(" ")
    }

    #[track_caller]
    fn assert_are(&self, expected: &[(&str, &str)]) {
        let found: BTreeMap<_, _> = expected
            .iter()
            .map(|pair| (pair.0, self.gist(self.of(pair.0))))
            .collect();
        let expected: BTreeMap<_, _> = expected
            .iter()
            .map(|pair| (pair.0, pair.1.to_owned()))
            .collect();
        assert_eq!(found, expected, "{:#}", self.0["findings"]);
    }

    fn test(&self, name: &str) -> &Value {
        self.0["tests"]
            .as_array()
            .unwrap()
            .iter()
            .find(|test| test["name"] == name)
            .unwrap()
    }
}
