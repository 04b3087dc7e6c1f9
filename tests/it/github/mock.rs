//! As much of GitHub as a pull request's comments, a job's name and a release's files need.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use super::TOKEN;

const ISSUES: &str = "/api/v3/repos/shop/cart/issues";
const PAGE_SIZE: usize = 100;

pub struct GitHub {
    pub url: String,
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    pub comments: Vec<Value>,
    /// `METHOD path`.
    pub requests: Vec<String>,
    /// Answers for the next requests with these methods, in place of the usual ones.
    pub script: VecDeque<(&'static str, Answer)>,
    pub is_read_only: bool,
    /// The person whose token it is, where it is not the workflow's.
    pub user: Option<&'static str>,
    /// The name of each job that the token may read, by its check run.
    pub jobs: HashMap<String, String>,
    pub files: HashMap<String, Vec<u8>>,
}

#[derive(Clone, Default)]
pub struct Answer {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    pub body: Vec<u8>,
    /// The request takes effect all the same.
    pub is_late: bool,
}

impl Answer {
    pub fn new(status: u16, body: Value) -> Self {
        Self {
            status,
            body: body.to_string().into(),
            ..Self::default()
        }
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }
}

impl GitHub {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let state = Arc::new(Mutex::new(State::default()));
        let github = Self {
            url: url.clone(),
            server: server.clone(),
            state: state.clone(),
        };
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let answer = state.lock().unwrap().answer(&url, &mut request);
                let mut response = Response::from_data(answer.body).with_status_code(answer.status);
                for (name, value) in answer.headers {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                request.respond(response).unwrap();
            }
        });
        github
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn comments(&self) -> Vec<String> {
        let state = self.state();
        state
            .comments
            .iter()
            .map(|comment| comment["body"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl State {
    pub fn add_comment(&mut self, author: Option<&str>, body: &str) -> Value {
        let id = self.comments.len();
        let user = json!({"login": author.unwrap_or("github-actions[bot]"), "type": if author.is_some() { "User" } else { "Bot" }});
        self.comments.push(
            json!({"id": id, "body": body, "user": user, "html_url": format!("comment-{id}")}),
        );
        self.comments[id].clone()
    }

    fn answer(&mut self, url: &str, request: &mut Request) -> Answer {
        let method = request.method().to_string();
        self.requests.push(format!("{method} {}", request.url()));
        match self.script.pop_front_if(|scripted| scripted.0 == method) {
            Some((_, answer)) => {
                if answer.is_late {
                    self.serve(url, &method, request);
                }
                answer
            }
            None => self.serve(url, &method, request),
        }
    }

    fn serve(&mut self, url: &str, method: &str, request: &mut Request) -> Answer {
        let refusal = |status, message| Answer::new(status, json!({"message": message}));
        let path = request.url().to_owned();
        if let Some(file) = self.files.get(&path) {
            return Answer {
                status: 200,
                body: file.clone(),
                ..Answer::default()
            };
        }
        let is_token = |header: &Header| {
            header.field.equiv("Authorization") && header.value == format!("Bearer {TOKEN}")
        };
        if !request.headers().iter().any(is_token) {
            return refusal(401, "Bad credentials");
        }
        let sent: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let body = sent["body"].as_str().unwrap_or_default();
        let job = path.strip_prefix("/api/v3/repos/shop/cart/actions/jobs/");
        if let Some(name) = job.and_then(|id| self.jobs.get(id)) {
            return Answer::new(200, json!({"name": name}));
        }
        match (method, path.strip_prefix(ISSUES).unwrap_or(&path)) {
            ("GET", "/api/v3/user") if self.user.is_some() => {
                Answer::new(200, json!({"login": self.user}))
            }
            ("GET", list) if list.starts_with("/7/comments?per_page=100") => {
                let page: usize = list
                    .split_once("&page=")
                    .map_or(1, |query| query.1.parse().unwrap());
                let comments = self
                    .comments
                    .chunks(PAGE_SIZE)
                    .nth(page - 1)
                    .unwrap_or_default();
                let link = |page, relation| {
                    format!(
                        "<{url}{ISSUES}/7/comments?per_page=100&page={page}>; rel=\"{relation}\""
                    )
                };
                let next = (self.comments.len() > page * PAGE_SIZE)
                    .then(|| format!(", {}", link(page + 1, "next")));
                Answer::new(200, json!(comments))
                    .header("Link", link(1, "first") + &next.unwrap_or_default())
            }
            _ if self.is_read_only || method == "GET" => {
                refusal(403, "Resource not accessible by integration")
            }
            _ if body.chars().count() > 65_536 => refusal(422, "Body is too long"),
            ("POST", "/7/comments") => Answer::new(201, self.add_comment(self.user, body)),
            ("PATCH", comment) => {
                let id: usize = comment.strip_prefix("/comments/").unwrap().parse().unwrap();
                self.comments[id]["body"] = body.into();
                Answer::new(200, self.comments[id].clone())
            }
            _ => refusal(404, "Not Found"),
        }
    }
}
