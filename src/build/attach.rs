//! Starts the user's command so that its Maven and Gradle builds load our extension or script.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::tools::Tools;
use super::{Tool, gradle_settings, maven};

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
        let extensions = || maven::extensions_option(&tools.maven_extension, root, &self.arguments);
        match self.tool {
            Some(Tool::Maven) => {
                let is_replaced =
                    |word: &&OsString| word.to_string_lossy().starts_with(maven::EXTENSIONS);
                command.arg(extensions());
                command.args(self.arguments.iter().filter(|word| !is_replaced(word)));
            }
            Some(Tool::Gradle) => {
                command.arg("--init-script").arg(&tools.gradle_script);
                command.args(&self.arguments);
            }
            None => {
                let option = extensions();
                for (variable, value) in maven::variables(&option, root) {
                    append(&mut command, variable, &value);
                }
                // Where this fails, the report says that no build was recorded.
                if let Ok(path) = maven::path_with_mvnd_shim(&option, run) {
                    command.env("PATH", path);
                }
                let launcher = format!("\"-javaagent:{}=gradle-launcher\"", tools.agent.display());
                append(&mut command, "GRADLE_OPTS", &launcher);
                command.env("FAULTLINE_INIT_SCRIPT", &tools.gradle_script);
                command.args(&self.arguments);
            }
        }
        command
    }
}

fn append(command: &mut Command, variable: &str, option: &str) {
    let mut value = env::var_os(variable).unwrap_or_default();
    value.push(" ");
    value.push(option);
    command.env(variable, value);
}
