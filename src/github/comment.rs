//! Keeps one comment on the pull request for each job.

use std::time::Duration;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use ureq::http::Method;

use super::Run;
use super::api::{Api, Failure};
use super::run::variable;

const ATTEMPTS: u32 = 3;
/// Kept short, since waiting uses up a runner's paid minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MAX_PAGES: usize = 100;

pub struct Comment<'a> {
    /// Equal in every run of one job, and in no other job.
    pub identity: &'a str,
    pub markdown: &'a str,
    /// Whether it is worth a new comment. An earlier one is updated in any case.
    pub is_news: bool,
}

pub enum Posted {
    At(String),
    /// There was nothing to report, or a later run has already commented.
    Needless,
    NoToken,
    ReadOnly,
    Failed(String),
}

impl Comment<'_> {
    pub fn post(&self, run: &Run, pull_request: u64) -> Posted {
        let Some(token) = variable("GITHUB_TOKEN") else {
            return Posted::NoToken;
        };
        let (Some(api_url), Some(repository)) = (&run.api_url, &run.repository) else {
            return Posted::Failed("GITHUB_API_URL and GITHUB_REPOSITORY must be set".to_owned());
        };
        let api = Api::new(api_url, &token);
        let issues = format!("/repos/{repository}/issues");
        let mut attempt = 0;
        loop {
            attempt += 1;
            // Each attempt looks again, since a request that seemed to fail may have made the comment.
            match self.try_post(&api, &issues, pull_request, run.id) {
                Ok(posted) => return posted,
                Err(Failure::Forbidden) => return Posted::ReadOnly,
                Err(Failure::Passing { wait, .. })
                    if attempt < ATTEMPTS && wait <= Some(LONGEST_WAIT) =>
                {
                    std::thread::sleep(wait.unwrap_or(Duration::from_secs(attempt.into())));
                }
                Err(Failure::Passing { why, .. } | Failure::Lasting(why)) => {
                    return Posted::Failed(why);
                }
            }
        }
    }

    fn try_post(
        &self,
        api: &Api,
        issues: &str,
        pull_request: u64,
        run: u64,
    ) -> Result<Posted, Failure> {
        let digest = Sha256::digest(self.identity);
        let key: String = digest[..8]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let mark = format!("<!-- faultline {key} run ");
        let body = json!({ "body": format!("{mark}{run} -->\n{}", self.markdown) });
        let comments = format!("{issues}/{pull_request}/comments");
        let reply = match find_own(api, &comments, &mark)? {
            None if self.is_news => api.write(Method::POST, &comments, &body)?,
            None => return Ok(Posted::Needless),
            Some(earlier) => {
                let text = earlier["body"]
                    .as_str()
                    .and_then(|text| text.strip_prefix(&mark));
                let its_run = text.and_then(|text| text.split(' ').next()?.parse().ok());
                // A slow run of an older commit must not overwrite the verdict on a newer one.
                if run > 0 && its_run > Some(run) {
                    return Ok(Posted::Needless);
                }
                let id = earlier["id"].as_u64().unwrap_or_default();
                api.write(Method::PATCH, &format!("{issues}/comments/{id}"), &body)?
            }
        };
        Ok(Posted::At(
            reply.body["html_url"]
                .as_str()
                .unwrap_or_default()
                .to_owned(),
        ))
    }
}

/// The comment with this mark that we wrote. Anybody can copy the mark into one of theirs.
fn find_own(api: &Api, comments: &str, mark: &str) -> Result<Option<Value>, Failure> {
    let mut own_login = None;
    let mut page = format!("{comments}?per_page=100");
    for _ in 0..MAX_PAGES {
        let reply = api.get(&page)?;
        let listed = reply
            .body
            .as_array()
            .ok_or_else(|| Failure::Lasting("the answer is no list of comments".to_owned()))?;
        for comment in listed.iter().filter(|c| {
            c["body"]
                .as_str()
                .is_some_and(|text| text.starts_with(mark))
        }) {
            let author = &comment["user"];
            if author["type"] == "Bot" || author["login"] == "github-actions[bot]" {
                return Ok(Some(comment.clone()));
            }
            if own_login.is_none() {
                // GitHub names a user only for a personal token.
                own_login = Some(match api.get("/user") {
                    Err(Failure::Forbidden) => Value::Null,
                    user => user?.body["login"].take(),
                });
            }
            if author["login"].is_string() && own_login.as_ref() == Some(&author["login"]) {
                return Ok(Some(comment.clone()));
            }
        }
        match reply.next {
            Some(next) => page = next,
            None => return Ok(None),
        }
    }
    Err(Failure::Lasting(format!(
        "the pull request has more than {MAX_PAGES} pages of comments"
    )))
}
