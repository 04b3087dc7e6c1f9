//! Runs the steps of the real `action.yml`, and of a workflow around it, as GitHub's runner would.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use regex::Regex;
use serde_json::{Value, json};

use super::expression::{expand, holds};
use super::{TOKEN, on_github};
use crate::support::{checkout, faultline};

/// Of each level. All the steps of a composite action share them.
const MAX_ANNOTATIONS: usize = 10;
static CHECK_RUNS: AtomicU64 = AtomicU64::new(1);

pub struct Job {
    pub workspace: PathBuf,
    /// Holds `artifacts` and `caches`, which outlive a job.
    pub storage: PathBuf,
    pub url: String,
    pub action_path: PathBuf,
    /// Whether a workflow can check out the Action's repository.
    pub can_get_action: bool,
    /// `github`, `job`, `matrix` and `vars`.
    pub contexts: Value,
    pub variables: BTreeMap<&'static str, String>,
}

#[derive(Default)]
pub struct Finished {
    pub status: i32,
    pub log: String,
    pub summary: String,
    pub outputs: Value,
}

impl Finished {
    /// The lines of the log that become annotations, with the problem matchers of setup-java in place.
    pub fn annotations(&self) -> Vec<&str> {
        let annotated = Regex::new(
            r"^(?:::(error|warning|notice)[ :]|[^:]+:\d+: (warning|error): |\[(WARNING|ERROR)\] .*\.java:\[)",
        )
        .unwrap();
        let mut counts = BTreeMap::<String, usize>::new();
        let is_shown = |line: &&str| {
            annotated.captures(line).is_some_and(|found| {
                let level = found.iter().skip(1).flatten().next().unwrap();
                let count = counts.entry(level.as_str().to_lowercase()).or_default();
                *count += 1;
                *count <= MAX_ANNOTATIONS
            })
        };
        self.log.lines().filter(is_shown).collect()
    }
}

impl Job {
    /// A job on github.com. GitHub's own actions treat a host under `.localhost` alike.
    pub fn new(workspace: &Path, storage: &Path, url: &str) -> Self {
        let workflow = "shop/cart/.github/workflows/ci.yml@refs/heads/main";
        let event = json!({"repository": {"default_branch": "main"}});
        Self {
            workspace: workspace.to_owned(),
            storage: storage.to_owned(),
            url: url.to_owned(),
            action_path: checkout(""),
            can_get_action: true,
            contexts: json!({
                "github": {"token": TOKEN, "workflow_ref": workflow, "event": event},
                "job": {"check_run_id": CHECK_RUNS.fetch_add(1, Ordering::Relaxed), "workflow_ref": workflow},
            }),
            variables: BTreeMap::from([
                ("GITHUB_REF_NAME", "main".into()),
                ("GITHUB_RUN_ATTEMPT", "1".into()),
                (
                    "GITHUB_SERVER_URL",
                    url.replace("127.0.0.1", "github.localhost"),
                ),
                ("GITHUB_SHA", String::new()),
            ]),
        }
    }

    /// Uses the Action with these inputs and, unless they say otherwise, the binary under test.
    pub fn run(&self, with: Value) -> Finished {
        let action: Value =
            serde_norway::from_slice(&fs::read(checkout("action.yml")).unwrap()).unwrap();
        let mut contexts = self.contexts.clone();
        for (name, input) in action["inputs"].as_object().unwrap() {
            contexts["inputs"][name] = expand(&input["default"], &contexts).into();
        }
        contexts["inputs"]["binary"] = faultline(&self.workspace).get_program().to_str().into();
        for (name, value) in with.as_object().unwrap() {
            assert!(action["inputs"].get(name).is_some(), "no input {name}");
            contexts["inputs"][name] = expand(value, &contexts).into();
        }
        // A composite action has none of these.
        for name in ["vars", "needs", "secrets"] {
            contexts[name] = Value::Null;
        }
        let mut finished = self.run_steps(&action["runs"]["steps"], &mut contexts);
        let outputs = action["outputs"].as_object().unwrap().iter();
        finished.outputs = outputs
            .map(|(name, output)| (name, expand(&output["value"], &contexts)))
            .collect();
        finished
    }

    /// Runs one job of a workflow. Its outputs are those of the Action.
    pub fn run_workflow(&self, job: &Value) -> Finished {
        self.run_steps(&job["steps"], &mut self.contexts.clone())
    }

    fn run_steps(&self, steps: &Value, contexts: &mut Value) -> Finished {
        let temp = tempfile::tempdir_in(&self.storage).unwrap().keep();
        fs::write(temp.join("event"), contexts["github"]["event"].to_string()).unwrap();
        let mut all = Finished::default();
        for step in steps.as_array().unwrap() {
            // Before any condition, as the runner resolves every action when the job is set up.
            let uses = step["uses"].as_str().map(pinned);
            let is_due = (step["if"].as_str()).is_none_or(|condition| holds(condition, contexts));
            if all.status != 0 || !is_due {
                continue;
            }
            let one = match uses {
                Some(None) => self.run(step["with"].clone()),
                Some(Some(name)) => {
                    self.stand_in(name, |input| expand(&step["with"][input], contexts))
                }
                None => self.shell(step, contexts, &temp),
            };
            if let Some(id) = step["id"].as_str() {
                let outcome = if one.status == 0 {
                    "success"
                } else {
                    "failure"
                };
                contexts["steps"][id] = json!({"outputs": one.outputs, "outcome": outcome});
            }
            if uses == Some(None) {
                all.outputs = one.outputs;
            }
            all.log += &one.log;
            all.summary += &one.summary;
            all.status = if step["continue-on-error"] == true {
                0
            } else {
                one.status
            };
        }
        assert!(!all.log.contains(TOKEN), "{}", all.log);
        all
    }

    fn shell(&self, step: &Value, contexts: &Value, temp: &Path) -> Finished {
        let script = step["run"].as_str().unwrap();
        assert!(
            !script.contains("${{"),
            "inputs may reach the shell through the environment only"
        );
        let mut command = Command::new("bash");
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GITHUB_")) {
            command.env_remove(name);
        }
        on_github(&mut command, &self.url);
        let [outputs, summary] = ["outputs", "summary"].map(|name| temp.join(name));
        for file in [&outputs, &summary] {
            fs::write(file, "").unwrap();
        }
        let folder = expand(&step["working-directory"], contexts);
        command
            .args(["--noprofile", "--norc", "-eo", "pipefail", "-c"])
            .arg(format!("exec 2>&1; {script}"))
            .current_dir(self.workspace.join(folder))
            .envs([
                ("RUNNER_OS", "Linux"),
                ("RUNNER_ARCH", "X64"),
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ])
            .env("RUNNER_TEMP", temp)
            .env("GITHUB_WORKSPACE", &self.workspace)
            .env("GITHUB_ACTION_PATH", &self.action_path)
            .env("GITHUB_EVENT_PATH", temp.join("event"))
            .env("GITHUB_OUTPUT", &outputs)
            .env("GITHUB_STEP_SUMMARY", &summary)
            .envs(&self.variables);
        for (name, value) in step["env"].as_object().into_iter().flatten() {
            command.env(name, expand(value, contexts));
        }
        let output = command.output().unwrap();
        let outputs = fs::read_to_string(outputs).unwrap();
        Finished {
            status: output.status.code().unwrap(),
            log: String::from_utf8_lossy(&output.stdout).into_owned(),
            summary: fs::read_to_string(summary).unwrap(),
            outputs: (outputs.lines().map(|line| line.split_once('=').unwrap())).collect(),
        }
    }
}

/// The action's name, or `None` for a local one. As in the strictest organisations, a tag is refused.
pub fn pinned(uses: &str) -> Option<&str> {
    let (name, reference) = uses.split_once('@')?;
    let is_commit = reference.len() == 40 && reference.bytes().all(|c| c.is_ascii_hexdigit());
    assert!(is_commit, "{uses} is not pinned to a commit");
    Some(name)
}
