//! The little of GitHub's REST API that publishing needs.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde_json::Value;
use ureq::http::{Method, Request, Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::text;

const TIMEOUT: Duration = Duration::from_secs(20);
/// What GitHub asks for where it limits the rate and names no time.
const DEFAULT_WAIT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 3;
/// Kept short, since waiting uses up a runner's paid minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Api {
    agent: Agent,
    base: String,
    token: String,
}

pub enum Failure {
    /// The token may not do this, as on a pull request from a fork.
    Forbidden,
    /// Worth another try: after `wait` where GitHub names a time.
    Passing {
        why: String,
        wait: Option<Duration>,
    },
    Lasting(String),
}

pub struct Reply {
    pub body: Value,
    /// The path of the next page.
    pub next: Option<String>,
}

impl Api {
    pub fn new(base: &str, token: &str) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("faultline/", env!("CARGO_PKG_VERSION")))
            // An Enterprise server's certificate is often signed by its company.
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .build(),
            );
        Self {
            agent: config.build().into(),
            base: base.to_owned(),
            token: token.trim().to_owned(),
        }
    }

    /// Tries again after a passing failure.
    pub fn retrying<T>(&self, call: impl Fn(&Self) -> Result<T, Failure>) -> Result<T, Failure> {
        for attempt in 1..ATTEMPTS {
            match call(self) {
                Err(Failure::Passing { wait, .. }) if wait <= Some(LONGEST_WAIT) => {
                    std::thread::sleep(wait.unwrap_or(Duration::from_secs(attempt.into())));
                }
                result => return result,
            }
        }
        call(self)
    }

    pub fn get(&self, path: &str) -> Result<Reply, Failure> {
        self.send(Method::GET, path, ())
    }

    pub fn write(&self, method: Method, path: &str, body: &Value) -> Result<Reply, Failure> {
        self.send(method, path, body.to_string())
    }

    fn send(
        &self,
        method: Method,
        path: &str,
        body: impl ureq::AsSendBody,
    ) -> Result<Reply, Failure> {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.base))
            .header("Authorization", format!("Bearer {}", self.token))
            .header("Accept", "application/vnd.github+json")
            .header("Content-Type", "application/json")
            .body(body)
            .map_err(|_| {
                Failure::Lasting("the token or the API's address is malformed".to_owned())
            })?;
        let passing = |error: ureq::Error| Failure::Passing {
            why: self.printable(&error.to_string()),
            wait: None,
        };
        let mut response = self.agent.run(request).map_err(passing)?;
        let body = response
            .body_mut()
            .with_config()
            .limit(64 << 20)
            .read_to_vec()
            .map_err(passing)?;
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let status = response.status();
        if status.is_success() {
            return Ok(Reply {
                body,
                next: self.next_page(&response)?,
            });
        }
        let message = body["message"].as_str().unwrap_or_default();
        let why = self.printable(&format!("GitHub answered {status}. {message}"));
        let wait = rate_limit_wait(&response, message);
        Err(match status {
            _ if wait.is_some() || status.is_server_error() => Failure::Passing { why, wait },
            // GitHub hides what a token may not read.
            StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => Failure::Forbidden,
            _ => Failure::Lasting(why),
        })
    }

    /// A path, so that the token never follows a link to another server.
    fn next_page(&self, response: &Response<Body>) -> Result<Option<String>, Failure> {
        let links = header(response, "link").unwrap_or_default();
        let Some(next) = links.split(',').find(|link| link.contains("rel=\"next\"")) else {
            return Ok(None);
        };
        let url = next.split(['<', '>']).nth(1).unwrap_or_default();
        match url
            .strip_prefix(&self.base)
            .filter(|path| path.starts_with('/'))
        {
            Some(path) => Ok(Some(path.to_owned())),
            None => Err(Failure::Lasting(
                "the next page of comments lies outside GITHUB_API_URL".to_owned(),
            )),
        }
    }

    fn printable(&self, message: &str) -> String {
        text::one_line(&message.replace(&self.token, "***"), 300)
    }
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn rate_limit_wait(response: &Response<Body>, message: &str) -> Option<Duration> {
    let seconds = |name| Some(Duration::from_secs(header(response, name)?.parse().ok()?));
    let until_reset = || {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok()?;
        let reset = seconds("x-ratelimit-reset")?.saturating_sub(now);
        (header(response, "x-ratelimit-remaining") == Some("0")).then_some(reset)
    };
    let is_limited =
        response.status() == StatusCode::TOO_MANY_REQUESTS || message.contains("rate limit");
    seconds("retry-after")
        .or_else(until_reset)
        .or(is_limited.then_some(DEFAULT_WAIT))
}
