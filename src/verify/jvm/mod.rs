//! The JVMs that verification starts, and the line to them. `Channel.java` describes what goes over it.

mod javac;
mod runner;

use std::fmt::Display;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Instant;

use anyhow::Result;
use serde::de::DeserializeOwned;

pub use javac::Javac;
pub use runner::{Answer, Observation, Runner, Selection, Values};

use super::clock::{Clock, Step, TICK};
use crate::build::janitor::{Guarded, Janitor};

const MARK: &[u8] = b"\x01faultline ";

/// What every process of a verification is started with.
pub struct Site {
    pub janitor: Janitor,
    pub clock: Clock,
    pub checkout: PathBuf,
    /// The folders of the build and its modules, and all that is on the tests' class paths.
    pub used: Vec<PathBuf>,
    /// The run's private folder, which holds `folder`.
    pub run: PathBuf,
    /// Holds the scratch copies, and all else that we write.
    pub folder: PathBuf,
    /// The runner's jar, which has the agent's beside it.
    pub runner: PathBuf,
    pub is_fenced: bool,
}

impl Site {
    /// Where the tests' temporary files go.
    pub fn temporary(&self) -> PathBuf {
        self.folder.join("tmp")
    }
}

#[derive(Default)]
struct Request(Vec<u8>);

impl Request {
    fn with(mut self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        for value in values {
            self.0.extend(
                format!("{name}={value}")
                    .replace('\0', "")
                    .bytes()
                    .chain([0]),
            );
        }
        self
    }
}

struct Jvm {
    process: Guarded,
    answers: Receiver<Vec<u8>>,
}

impl Jvm {
    fn command(java_home: &Path) -> Command {
        let mut command = Command::new(java_home.join("bin/java"));
        (command.stdin(Stdio::piped()).stdout(Stdio::piped())).stderr(Stdio::null());
        command
    }

    fn start(command: &mut Command, site: &Site) -> Result<Self> {
        // The options in these are among the arguments of a launch already.
        for variable in ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"] {
            command.env_remove(variable);
        }
        let mut process = site.janitor.spawn(command)?;
        let output = process.child.stdout.take().into_iter();
        let (sender, answers) = mpsc::channel();
        std::thread::spawn(move || {
            for line in
                output.flat_map(|output| BufReader::new(output).split(b'\n').map_while(Result::ok))
            {
                if let Some(answer) = line.strip_prefix(MARK) {
                    sender.send(answer.to_vec()).ok();
                }
            }
        });
        Ok(Self { process, answers })
    }

    /// If the JVM has died, that shows when its answer is awaited.
    fn send(&mut self, request: Request) {
        if let Some(pipe) = &mut self.process.child.stdin {
            pipe.write_all(&[&request.0[..], &[0]].concat()).ok();
        }
    }

    /// `None` if the JVM ends, or takes longer than `patience` seconds.
    fn answer<T: DeserializeOwned>(&self, patience: f64, clock: &Clock) -> Step<Option<T>> {
        let start = Instant::now();
        while start.elapsed().as_secs_f64() < patience {
            match self.answers.recv_timeout(TICK) {
                Ok(answer) => {
                    return Ok(Some(
                        serde_json::from_slice(&answer).map_err(anyhow::Error::from)?,
                    ));
                }
                Err(RecvTimeoutError::Timeout) => clock.check()?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(None)
    }
}
