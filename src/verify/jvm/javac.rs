//! A JVM that compiles Java with the build's own options.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;

use super::{Jvm, Request, Site};
use crate::build::description::Compilation;
use crate::data::experiment::Obstacle;
use crate::verify::change::CompileError;
use crate::verify::clock::{Step, quoted};
use crate::verify::scratch::Scratch;

/// Options that only judge the code, or that belong to the JVM and not to the compiler.
const DROPPED: [&str; 7] = [
    "-Werror",
    "-Xlint",
    "-Xdoclint",
    "-Xplugin",
    "-Xep",
    "-J",
    "-proc:full",
];
/// Options that we set ourselves, or that concern modules, with the value that follows each.
const DROPPED_WITH_VALUE: [&str; 8] = [
    "-d",
    "-s",
    "-h",
    "--module-path",
    "--patch-module",
    "--module-version",
    "--add-reads",
    "-Xmaxerrs",
];

pub struct Javac {
    jvm: Jvm,
    /// Requests that only warm the compiler, whose answers have not been read.
    unanswered: usize,
}

#[derive(Deserialize)]
struct Compiled {
    #[serde(default)]
    errors: Vec<CompileError>,
    problem: Option<String>,
}

impl Javac {
    pub fn start(java_home: &Path, compilation: &Compilation, site: &Site) -> Result<Self> {
        let jars = [
            site.runner.clone(),
            site.runner.with_file_name("faultline-agent.jar"),
            // Java 8 keeps the compiler here.
            java_home.join("../lib/tools.jar"),
        ];
        let mut command = Jvm::command(java_home);
        command.args([
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+PerfDisableSharedMem",
            "-Xms256m",
        ]);
        command.args(
            compilation
                .options
                .iter()
                .filter_map(|option| option.strip_prefix("-J")),
        );
        command.arg(format!("-Djava.io.tmpdir={}", site.folder.display()));
        command
            .current_dir(&site.folder)
            .arg("-cp")
            .arg(std::env::join_paths(jars)?);
        let jvm = Jvm::start(command.arg("faultline.runner.Javac"), site)?;
        Ok(Self { jvm, unanswered: 0 })
    }

    /// Starts compiling files of the checkout, as the scratch copy now shows them, into a new folder.
    pub fn submit(
        &mut self,
        compilation: &Compilation,
        sources: &[PathBuf],
        scratch: &Scratch,
        site: &Site,
    ) -> Result<PathBuf> {
        let folder = tempfile::Builder::new()
            .prefix("classes")
            .tempdir_in(&site.folder)?
            .keep();
        let copied = |paths: &[PathBuf]| -> Vec<_> {
            paths
                .iter()
                .map(|path| scratch.path(path).display().to_string())
                .collect()
        };
        let class_path = [
            std::slice::from_ref(&compilation.output),
            &compilation.class_path,
        ]
        .concat();
        let mut options = vec![
            "-Xmaxerrs".to_owned(),
            "1000".to_owned(),
            "-implicit:none".to_owned(),
        ];
        let mut given = compilation.options.iter();
        while let Some(option) = given.next() {
            if DROPPED_WITH_VALUE.contains(&&**option) {
                given.next();
            } else if !DROPPED.iter().any(|dropped| option.starts_with(dropped)) {
                options.push(scratch.relocate(option));
            }
        }
        let request = Request::default()
            .with("compilation", [compilation.output.display()])
            .with("encoding", &compilation.encoding)
            .with("class_path", copied(&class_path))
            .with(
                "processor_path",
                copied(
                    compilation
                        .processor_path
                        .as_ref()
                        .unwrap_or(&compilation.class_path),
                ),
            )
            .with("processor", &compilation.processors)
            .with("option", options)
            .with("source", copied(sources))
            .with("classes", [folder.display()])
            .with("generated", [folder.display()]);
        self.jvm.send(request);
        self.unanswered += 1;
        Ok(folder)
    }

    /// Waits for the errors of the last submission.
    pub fn errors(&mut self, site: &Site) -> Step<Vec<CompileError>> {
        let mut last = None;
        for _ in 0..std::mem::take(&mut self.unanswered) {
            last = self.jvm.answer::<Compiled>(f64::INFINITY, &site.clock)?;
        }
        let problem = |message: &str| Obstacle::CannotBuild {
            message: quoted(message),
        };
        match last {
            Some(Compiled {
                problem: None,
                mut errors,
            }) => {
                errors
                    .iter_mut()
                    .for_each(|error| error.file = error.file.replace('\\', "/"));
                Ok(errors)
            }
            Some(Compiled {
                problem: Some(trace),
                ..
            }) => Err(problem(trace.lines().next().unwrap_or_default())),
            None => Err(problem("the compiler's JVM ended")),
        }
    }
}
