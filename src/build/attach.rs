//! Starts the user's command so that its Maven and Gradle builds load our extension or script.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::tools::Tools;
use super::{Tool, gradle_settings};
use crate::text;

const EXTENSIONS: &str = "-Dmaven.ext.class.path=";

pub struct BuildCommand {
    program: PathBuf,
    arguments: Vec<OsString>,
    /// `None` for a script, which may start either.
    tool: Option<Tool>,
}

impl BuildCommand {
    pub fn new(words: &[OsString]) -> Result<Self> {
        let (name, arguments) = words.split_first().context("no command was given")?;
        let program = which::which(name).ok().with_context(|| {
            let why = match Path::new(name).is_file() {
                true => "it is not executable, or needs ./ before it",
                false if name.to_string_lossy().contains(' ') => {
                    "no such command (give its words separately, without quotes around them)"
                }
                false => "no such command",
            };
            format!("cannot run {}: {why}", name.display())
        })?;
        let tool = Tool::started_by(&program);
        Ok(Self {
            program,
            arguments: arguments.to_vec(),
            tool,
        })
    }

    /// The canonical folder that modules and sources are named relative to.
    pub fn root(&self) -> Result<PathBuf> {
        let here = dunce::canonicalize(".").context("cannot read the current folder")?;
        let named = match self.tool {
            Some(Tool::Maven) => self.option("-f", "--file"),
            Some(Tool::Gradle) => self.option("-p", "--project-dir"),
            None => None,
        };
        let mut folder = (named.and_then(|path| dunce::canonicalize(path).ok())).unwrap_or(here);
        if folder.is_file() {
            folder.pop();
        }
        let settings = gradle_settings(&folder).filter(|_| self.tool == Some(Tool::Gradle));
        Ok((settings.as_deref().and_then(Path::parent)).map_or(folder, Path::to_owned))
    }

    fn option(&self, short: &str, long: &str) -> Option<&OsStr> {
        let mut words = self.arguments.iter();
        while let Some(word) = words.next() {
            if word == short || word == long {
                return words.next().map(OsString::as_os_str);
            }
            let joined = word
                .to_str()
                .and_then(|word| word.strip_prefix(long)?.strip_prefix('='));
            if let Some(value) = joined {
                return Some(value.as_ref());
            }
        }
        None
    }

    /// As the user typed it.
    pub fn plain(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    pub fn recording(&self, run: &Path, tools: &Tools, root: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.env("FAULTLINE_RUN", run);
        let extensions = || {
            let separator = if cfg!(windows) { ';' } else { ':' };
            let theirs = self
                .own_extensions(root)
                .map(|theirs| format!("{separator}{theirs}"));
            let ours = tools.maven_extension.display();
            format!("{EXTENSIONS}{ours}{}", theirs.unwrap_or_default())
        };
        match self.tool {
            Some(Tool::Maven) => {
                let is_replaced = |word: &&OsString| word.to_string_lossy().starts_with(EXTENSIONS);
                command.arg(extensions());
                command.args(self.arguments.iter().filter(|word| !is_replaced(word)));
            }
            Some(Tool::Gradle) => {
                command.arg("--init-script").arg(&tools.gradle_script);
                command.args(&self.arguments);
            }
            None => {
                // mvn and mvnw pass this to Java like MAVEN_OPTS, which scripts often overwrite.
                let quote = if cfg!(windows) { "\"" } else { "" };
                append(
                    &mut command,
                    "MAVEN_DEBUG_OPTS",
                    &format!("{quote}{}{quote}", extensions()),
                );
                let launcher = format!("\"-javaagent:{}=gradle-launcher\"", tools.agent.display());
                append(&mut command, "GRADLE_OPTS", &launcher);
                command.env("FAULTLINE_INIT_SCRIPT", &tools.gradle_script);
                command.args(&self.arguments);
            }
        }
        command
    }

    /// The extensions that the build loads without us. Maven takes one list only, so ours must repeat it.
    fn own_extensions(&self, root: &Path) -> Option<String> {
        let settings = root
            .ancestors()
            .map(|folder| folder.join(".mvn"))
            .find(|folder| folder.is_dir());
        let file = |name: &str| {
            let bytes = std::fs::read(settings.as_ref()?.join(name)).ok()?;
            let text = text::decode(&bytes);
            let lines = text.lines().filter(|line| !line.starts_with('#'));
            Some(lines.collect::<Vec<_>>().join("\n"))
        };
        let variable = |name: &str| env::var(name).ok();
        // In Maven's order of precedence.
        let others = [
            variable("MAVEN_ARGS"),
            file("maven.config"),
            variable("MAVEN_OPTS"),
            file("jvm.config"),
            variable("JAVA_TOOL_OPTIONS"),
        ];
        let others = (others.iter().flatten()).flat_map(|text| text.split_whitespace().rev());
        let typed = self.arguments.iter().rev().filter_map(|word| word.to_str());
        let mut words = typed.chain(others).map(|word| word.trim_start_matches('"'));
        let list = words.find_map(|word| word.strip_prefix(EXTENSIONS))?;
        Some(list.trim_matches('"').to_owned())
    }
}

fn append(command: &mut Command, variable: &str, option: &str) {
    let mut value = env::var_os(variable).unwrap_or_default();
    value.push(" ");
    value.push(option);
    command.env(variable, value);
}
