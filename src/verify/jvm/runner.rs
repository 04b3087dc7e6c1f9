//! A JVM that runs tests, launched as the build launched its own.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::{Jvm, Request, Site};
use crate::build::launch::Launch;
use crate::verify::clock::Step;
use crate::verify::scratch::Scratch;

const FOR_THE_FENCE: [&str; 3] = [
    // Otherwise Mockito starts a process to attach its agent.
    "-Djdk.attach.allowAttachSelf=true",
    // Netty's native sockets would go around the JDK's.
    "-Dio.netty.transport.noNative=true",
    "-Dio.grpc.netty.shaded.io.netty.transport.noNative=true",
];

pub struct Runner(Jvm);

/// A test as the recording's hooks named it.
pub struct Selection<'a> {
    pub class: &'a str,
    pub name: &'a str,
    pub key: &'a str,
}

#[derive(Default, Deserialize)]
pub struct Answer {
    /// One for each selection.
    pub results: Vec<TestRun>,
    /// Why a framework could not run at all.
    pub problem: Option<String>,
    pub refused: Vec<String>,
    pub written: Vec<PathBuf>,
    pub read: Vec<String>,
}

#[derive(Deserialize)]
pub struct TestRun {
    /// `passed`, `failed`, `skipped` or `missing`.
    pub outcome: String,
    pub trace: Option<String>,
    pub values: Option<Values>,
}

/// What the watched methods did during a test.
#[derive(Clone, Deserialize, PartialEq)]
pub struct Values {
    pub first: Vec<Observation>,
    pub digest: i64,
    /// False if there were too many calls to look at each.
    pub is_whole: bool,
}

#[derive(Clone, Deserialize, PartialEq)]
pub struct Observation {
    pub method: String,
    /// `returned`, `threw` or `stored`.
    pub event: String,
    pub value: String,
}

impl Runner {
    /// A warm runner loads the project's folders anew for each trial. Any other has the build's very class path.
    pub fn start(launch: &Launch, is_warm: bool, scratch: &Scratch, site: &Site) -> Result<Self> {
        let entries: Vec<_> = launch
            .class_path
            .iter()
            .map(|entry| scratch.path(entry))
            .collect();
        let is_reloaded =
            |entry: &&PathBuf| is_warm && entry.starts_with(scratch.root()) && !entry.is_file();
        let (reloaded, fixed): (Vec<_>, Vec<_>) = entries.iter().partition(is_reloaded);
        let temporary = site.temporary();

        let mut command = Jvm::command(&scratch.path(launch.java_home()));
        command
            .current_dir(scratch.path(launch.folder()))
            .env_clear();
        command.envs(
            launch
                .environment
                .iter()
                .map(|(name, value)| (name, scratch.relocate(value))),
        );
        command
            .env("FAULTLINE_RUN", "off")
            .env("TMPDIR", &temporary);
        if is_warm {
            // A trial is over before the optimising compiler pays off.
            command.arg("-XX:TieredStopAtLevel=1");
        }
        command.args(
            launch
                .arguments()
                .map(|argument| scratch.relocate(argument)),
        );
        command.args(
            FOR_THE_FENCE
                .iter()
                .take(if site.is_fenced { 3 } else { 1 }),
        );
        // A killed JVM would leave its file of performance counters behind.
        command.arg("-XX:+PerfDisableSharedMem");
        command.arg(format!("-Djava.io.tmpdir={}", temporary.display()));
        command.arg(format!("-javaagent:{}", site.runner.display()));
        let class_path = std::env::join_paths(fixed.into_iter().chain([&site.runner]))?;
        if launch.is_java_8() {
            command.arg("-cp").arg(class_path);
        } else {
            // A real class path is longer than Windows allows a command to be.
            let (_, file) = tempfile::Builder::new()
                .prefix("arguments")
                .tempfile_in(&site.folder)?
                .keep()?;
            let quoted = class_path
                .to_string_lossy()
                .replace('\\', r"\\")
                .replace('"', "\\\"");
            std::fs::write(&file, format!("-cp \"{quoted}\""))?;
            command.arg(format!("@{}", file.display()));
        }
        let mut jvm = Jvm::start(command.arg("faultline.runner.Runner"), site)?;

        let mut properties = launch.properties.clone();
        properties
            .values_mut()
            .for_each(|value| *value = scratch.relocate(value));
        properties.retain(|name, _| !name.starts_with("jdk.module.") && name != "java.io.tmpdir");
        properties.insert(
            "java.class.path".to_owned(),
            std::env::join_paths(&entries)?.display().to_string(),
        );
        let homes = [
            launch.properties.get("user.home"),
            launch.environment.get("HOME"),
        ];
        let homes = homes.into_iter().flatten().map(PathBuf::from);
        let system_temporary = [std::env::temp_dir(), "/tmp".into()];
        let set_up = Request::default()
            .with("fenced", site.is_fenced.then_some(true))
            .with("scratch", [as_prefix(&site.folder)])
            .with("checkout", [as_prefix(&site.checkout)])
            .with(
                "temporary",
                system_temporary.map(|folder| as_prefix(&folder)),
            )
            .with(
                "closed",
                homes
                    .chain([site.checkout.clone()])
                    .map(|folder| as_prefix(&folder)),
            )
            .with(
                "property",
                properties
                    .iter()
                    .map(|(name, value)| format!("{name}={value}")),
            )
            .with("reloaded", reloaded.iter().map(|entry| entry.display()));
        jvm.send(set_up);
        Ok(Self(jvm))
    }

    /// `None` if the JVM ended or hung. `keeps_classes` runs the tests in the classes of the last trial.
    pub fn run(
        &mut self,
        tests: &[Selection],
        watched: &[String],
        keeps_classes: bool,
        patience: f64,
        site: &Site,
    ) -> Step<Option<Answer>> {
        let trial = Request::default()
            .with("again", keeps_classes.then_some(true))
            .with("watch", watched)
            .with("class", tests.iter().map(|test| test.class))
            .with("name", tests.iter().map(|test| test.name))
            .with("key", tests.iter().map(|test| test.key));
        self.0.send(trial);
        self.0.answer(patience, &site.clock)
    }
}

fn as_prefix(folder: &Path) -> String {
    let real = dunce::canonicalize(folder).unwrap_or(folder.to_owned());
    format!("{}{MAIN_SEPARATOR}", real.display())
}
