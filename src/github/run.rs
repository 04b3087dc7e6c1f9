//! The workflow run, as GitHub's variables describe it.

use std::fs::OpenOptions;
use std::io::Write;

use anyhow::{Context, Result};
use serde_json::Value;

use super::api::{Api, Failure};

/// The variables that a run outside GitHub lacks are `None`.
pub struct Run {
    /// `owner/name`.
    repository: Option<String>,
    api_url: Option<String>,
    server_url: Option<String>,
    pub id: u64,
    pub attempt: u64,
    pub workflow: String,
    pub job: String,
    pub pull_request: Option<u64>,
    /// The last commit of the pull request's own branch.
    pub pull_request_head: Option<String>,
}

impl Run {
    pub fn from_environment() -> Self {
        let event = variable("GITHUB_EVENT_PATH").and_then(|path| std::fs::read(path).ok());
        let event: Value = event
            .and_then(|json| serde_json::from_slice(&json).ok())
            .unwrap_or_default();
        let url = |name| variable(name).map(|url| url.trim_end_matches('/').to_owned());
        let number = |name| variable(name)?.parse().ok();
        Self {
            repository: variable("GITHUB_REPOSITORY"),
            api_url: url("GITHUB_API_URL"),
            server_url: url("GITHUB_SERVER_URL"),
            id: number("GITHUB_RUN_ID").unwrap_or(0),
            attempt: number("GITHUB_RUN_ATTEMPT").unwrap_or(1),
            workflow: variable("GITHUB_WORKFLOW").unwrap_or_default(),
            job: variable("GITHUB_JOB").unwrap_or_default(),
            pull_request: event["pull_request"]["number"].as_u64(),
            pull_request_head: event["pull_request"]["head"]["sha"]
                .as_str()
                .map(str::to_owned),
        }
    }

    /// `call` gets the repository's path in the API, and may be repeated.
    pub(super) fn call_api<T>(
        &self,
        call: impl Fn(&Api, &str) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let token = variable("GITHUB_TOKEN").ok_or(Failure::Forbidden)?;
        let (Some(api_url), Some(repository)) = (&self.api_url, &self.repository) else {
            let why = "GITHUB_API_URL and GITHUB_REPOSITORY must be set";
            return Err(Failure::Lasting(why.to_owned()));
        };
        Api::new(api_url, &token).retrying(|api| call(api, &format!("/repos/{repository}")))
    }

    /// The job's name as GitHub shows it, such as `jdk17 / test` in a reusable workflow. No variable holds it.
    pub fn job_name(&self, check_run: u64) -> Option<String> {
        let get = |api: &Api, repository: &str| {
            api.get(&format!("{repository}/actions/jobs/{check_run}"))
        };
        Some(self.call_api(get).ok()?.body["name"].as_str()?.to_owned())
    }

    /// The address of a page of the repository.
    pub fn page(&self, path: &str) -> Option<String> {
        Some(format!(
            "{}/{}/{path}",
            self.server_url.as_ref()?,
            self.repository.as_ref()?
        ))
    }

    /// Adds to the step's summary. Outside GitHub, prints it.
    pub fn summarize(&self, markdown: &str) -> Result<()> {
        match variable("GITHUB_STEP_SUMMARY") {
            Some(path) => append(&path, &format!("\n{markdown}")),
            None => Ok(std::io::stdout().write_all(markdown.as_bytes())?),
        }
    }

    pub fn set_output(&self, name: &str, value: &str) -> Result<()> {
        // A line break would begin another output.
        let line = format!("{name}={}\n", value.replace(['\r', '\n'], " "));
        variable("GITHUB_OUTPUT").map_or(Ok(()), |path| append(&path, &line))
    }
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

fn append(path: &str, text: &str) -> Result<()> {
    let file = OpenOptions::new().create(true).append(true).open(path);
    let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
    written.with_context(|| format!("cannot write {path}"))
}
