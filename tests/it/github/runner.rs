//! Runs the steps of the real `action.yml` as GitHub's runner would. Folders stand in for its caches and artifacts.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::{TOKEN, on_github};
use crate::support::{checkout, copy_tree, faultline};

pub struct Job {
    pub workspace: PathBuf,
    /// Holds `artifacts` and `caches`, which outlive a job.
    pub storage: PathBuf,
    pub url: String,
    /// `github` and `matrix`.
    pub contexts: Value,
    pub variables: BTreeMap<&'static str, String>,
}

pub struct Finished {
    pub status: i32,
    pub log: String,
    pub summary: String,
    pub outputs: Value,
}

impl Job {
    pub fn new(workspace: &Path, storage: &Path, url: &str) -> Self {
        Self {
            workspace: workspace.to_owned(),
            storage: storage.to_owned(),
            url: url.to_owned(),
            contexts: json!({"github": {"token": TOKEN, "event": {"repository": {"default_branch": "main"}}}}),
            variables: BTreeMap::from([
                ("GITHUB_REF_NAME", "main".into()),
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
        let temp = tempfile::tempdir_in(&self.storage).unwrap().keep();
        fs::write(temp.join("event"), contexts["github"]["event"].to_string()).unwrap();
        let (mut status, mut log) = (0, String::new());
        for step in action["runs"]["steps"].as_array().unwrap() {
            if status != 0
                || !step["if"]
                    .as_str()
                    .is_none_or(|condition| holds(condition, &contexts))
            {
                continue;
            }
            let (code, outputs) = match step["uses"].as_str() {
                Some(uses) => (
                    0,
                    self.stand_in(uses, |name| expand(&step["with"][name], &contexts)),
                ),
                None => self.shell(step, &contexts, &temp, &mut log),
            };
            if let Some(id) = step["id"].as_str() {
                contexts["steps"][id] = json!({"outputs": outputs, "outcome": if code == 0 { "success" } else { "failure" }});
            }
            status = if step["continue-on-error"] == true {
                0
            } else {
                code
            };
        }
        assert!(!log.contains(TOKEN), "{log}");
        let outputs = action["outputs"].as_object().unwrap().iter();
        Finished {
            status,
            log,
            summary: fs::read_to_string(temp.join("summary")).unwrap_or_default(),
            outputs: outputs
                .map(|(name, output)| (name, expand(&output["value"], &contexts)))
                .collect(),
        }
    }

    fn shell(&self, step: &Value, contexts: &Value, temp: &Path, log: &mut String) -> (i32, Value) {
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
        fs::write(temp.join("outputs"), "").unwrap();
        command
            .args([
                "--noprofile",
                "--norc",
                "-eo",
                "pipefail",
                "-c",
                &format!("exec 2>&1; {script}"),
            ])
            .current_dir(
                self.workspace
                    .join(expand(&step["working-directory"], contexts)),
            )
            .envs([
                ("RUNNER_OS", "Linux"),
                ("RUNNER_ARCH", "X64"),
                ("GIT_CONFIG_GLOBAL", "/dev/null"),
            ])
            .env("RUNNER_TEMP", temp)
            .env("GITHUB_ACTION_PATH", checkout(""))
            .env("GITHUB_EVENT_PATH", temp.join("event"))
            .env("GITHUB_OUTPUT", temp.join("outputs"))
            .env("GITHUB_STEP_SUMMARY", temp.join("summary"))
            .envs(&self.variables);
        for (name, value) in step["env"].as_object().unwrap() {
            command.env(name, expand(value, contexts));
        }
        let output = command.output().unwrap();
        *log += &String::from_utf8_lossy(&output.stdout);
        let outputs = fs::read_to_string(temp.join("outputs")).unwrap();
        (
            output.status.code().unwrap(),
            outputs
                .lines()
                .map(|line| line.split_once('=').unwrap())
                .collect(),
        )
    }

    fn stand_in(&self, uses: &str, input: impl Fn(&str) -> String) -> Value {
        let (artifacts, cache) = (
            self.storage.join("artifacts"),
            self.storage.join("caches").join(input("key")),
        );
        let store = |file: &Path, to: PathBuf| {
            fs::create_dir_all(to.parent().unwrap()).unwrap();
            fs::copy(file, to).unwrap();
        };
        match uses.split_once('@').unwrap().0 {
            "actions/cache/restore" => {
                return json!({"cache-hit": fs::copy(cache, input("path")).is_ok()});
            }
            "actions/cache/save" => store(Path::new(&input("path")), cache),
            "actions/upload-artifact" => {
                for file in input("path").lines().map(Path::new) {
                    store(
                        file,
                        artifacts
                            .join(input("name"))
                            .join(file.file_name().unwrap()),
                    );
                }
                return json!({"artifact-url": format!("{}/artifacts/{}", self.url, input("name"))});
            }
            "actions/download-artifact" => {
                let pattern = globset::Glob::new(&input("pattern"))
                    .unwrap()
                    .compile_matcher();
                for artifact in artifacts
                    .read_dir()
                    .unwrap()
                    .flatten()
                    .filter(|a| pattern.is_match(a.file_name()))
                {
                    copy_tree(
                        &artifact.path(),
                        &Path::new(&input("path")).join(artifact.file_name()),
                    );
                }
            }
            other => panic!("no stand-in for {other}"),
        }
        Value::Null
    }
}

fn expand(template: &Value, contexts: &Value) -> String {
    let expression = Regex::new(r"\$\{\{ (.*?) \}\}").unwrap();
    let template = as_text(template);
    expression
        .replace_all(&template, |found: &Captures| evaluate(&found[1], contexts))
        .into_owned()
}

fn holds(condition: &str, contexts: &Value) -> bool {
    condition.split(" && ").all(
        |comparison| match comparison.split(' ').collect::<Vec<_>>()[..] {
            [left, operator @ ("==" | "!="), right] => {
                (evaluate(left, contexts) == right.trim_matches('\'')) == (operator == "==")
            }
            _ => panic!("cannot evaluate {comparison}"),
        },
    )
}

fn evaluate(expression: &str, contexts: &Value) -> String {
    match expression {
        "toJSON(matrix)" => format!("{:#}", contexts["matrix"]),
        path => as_text(path.split('.').fold(contexts, |value, key| &value[key])),
    }
}

fn as_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
