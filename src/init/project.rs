//! The project that a workflow or hook is written for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::build::Tool;
use crate::repo::Checkout;
use crate::text;

pub struct Project {
    /// The root of the git checkout or, outside one, the build's folder.
    pub checkout: PathBuf,
    /// The build's folder relative to `checkout`. Empty where they are the same.
    pub folder: String,
    /// The test command, quoted for a POSIX shell.
    pub command: String,
    pub tool: Tool,
}

impl Project {
    /// The build in `folder`, tested by `command` or else by its tool's usual one.
    pub fn find(folder: &Path, command: &[String]) -> Result<Self> {
        let folder = dunce::canonicalize(folder)?;
        let checkout =
            Checkout::discover(&folder).and_then(|git| dunce::canonicalize(git.root()).ok());
        let checkout = checkout.unwrap_or(folder.clone());
        let named = (command.iter()).find(|word| word.contains("mvn") || word.contains("gradle"));
        let tool = match named {
            Some(word) if word.contains("gradle") => Tool::Gradle,
            Some(_) => Tool::Maven,
            None => Tool::of(&folder).unwrap_or(Tool::Maven),
        };
        let command = match command {
            [] => format!("{} test", tool.launcher(&folder)),
            // `-- "mvn verify"` is a command line, not a program with a space in its name.
            [line] if !folder.join(line).is_file() => line.clone(),
            words => words
                .iter()
                .map(|word| text::shell_word(word))
                .collect::<Vec<_>>()
                .join(" "),
        };
        ensure!(
            !command.contains(char::is_control),
            "the test command must be one line"
        );
        Ok(Self {
            folder: text::slashed(
                folder
                    .strip_prefix(&checkout)
                    .context("the folder lies outside its checkout")?,
            ),
            checkout,
            command,
            tool,
        })
    }
}
