//! Keeps one comment on the pull request for each job.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use ureq::http::Method;

use super::Run;
use super::api::{Api, Failure};
use super::run::variable;

const MAX_PAGES: usize = 100;

pub struct Comment<'a> {
    /// Equal in every run of one job, and as far as can be told in no other job.
    pub identity: &'a str,
    /// Different for every job and every run of it.
    pub check_run: Option<u64>,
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
        if variable("GITHUB_TOKEN").is_none() {
            return Posted::NoToken;
        }
        // Each attempt looks again, since a request that seemed to fail may have made the comment.
        let post = |api: &Api, repository: &str| {
            self.try_post(api, &format!("{repository}/issues"), pull_request, run)
        };
        match run.call_api(post) {
            Ok(posted) => posted,
            Err(Failure::Forbidden) => Posted::ReadOnly,
            Err(Failure::Passing { why, .. } | Failure::Lasting(why)) => Posted::Failed(why),
        }
    }

    fn try_post(
        &self,
        api: &Api,
        issues: &str,
        pull_request: u64,
        run: &Run,
    ) -> Result<Posted, Failure> {
        let digest = Sha256::digest(self.identity);
        let key: String = digest[..8]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let mark = format!("<!-- faultline {key} run ");
        let this_attempt = format!("{mark}{} attempt {} job ", run.id, run.attempt);
        let this_job = format!("{this_attempt}{} -->", self.check_run.unwrap_or_default());
        // Calls of a reusable workflow can share an identity. Each then keeps off what another has just written.
        let is_free = |text: &str| {
            text.starts_with(&mark)
                && (!text.starts_with(&this_attempt) || text.starts_with(&this_job))
        };
        let body = json!({ "body": format!("{this_job}\n{}", self.markdown) });
        let comments = format!("{issues}/{pull_request}/comments");
        let reply = match find_own(api, &comments, is_free)? {
            None if self.is_news => api.write(Method::POST, &comments, &body)?,
            None => return Ok(Posted::Needless),
            Some(earlier) => {
                let text = earlier["body"]
                    .as_str()
                    .and_then(|text| text.strip_prefix(&mark));
                let its_run = text.and_then(|text| text.split(' ').next()?.parse().ok());
                // A slow run of an older commit must not overwrite the verdict on a newer one.
                if run.id > 0 && its_run > Some(run.id) {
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

/// The first comment with a wanted text that we wrote. Anybody can copy our mark into one of theirs.
fn find_own(
    api: &Api,
    comments: &str,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Option<Value>, Failure> {
    let mut own_login = None;
    let mut page = format!("{comments}?per_page=100");
    for _ in 0..MAX_PAGES {
        let reply = api.get(&page)?;
        let listed = reply
            .body
            .as_array()
            .ok_or_else(|| Failure::Lasting("the answer is no list of comments".to_owned()))?;
        for comment in listed
            .iter()
            .filter(|c| c["body"].as_str().is_some_and(&is_wanted))
        {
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
